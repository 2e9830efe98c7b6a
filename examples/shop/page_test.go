package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/haggle/haggle/internal/testkit/browsertest"
)

// driver buys the bike in a frame of the given width, one step for each page that loads.
// Its image keeps the browser waiting until it has finished.
const driver = `<!doctype html><output></output><img src="/wait"><script>
const hostile = '<img src=x onerror="top.ran=1"></li><b>' + 'w'.repeat(200), found = [];
const say = (text) => (page) => { page.querySelector('[name=text]').value = text; page.querySelector('#say button').click(); };
const steps = [
  say(hostile),
  (page) => { found.push('as text ' + (page.querySelector('.buyer').textContent === hostile && !page.querySelector('img, b') && !top.ran)); say('I can pay $430.')(page); },
  say('Deal.'),
  (page) => { found.push(page.querySelector('#buy button').textContent); page.querySelector('#buy button').click(); },
  (page) => { document.querySelector('output').textContent = [...found, page.querySelector('.card').textContent].join('; '); fetch('/done'); },
];
function next(frame) {
  const page = frame.contentDocument;
  if (page.documentElement.scrollWidth > page.documentElement.clientWidth) found.push('too wide');
  try { steps.shift()(page); } catch (error) { document.querySelector('output').textContent = error; fetch('/done'); }
}
</script><iframe src="/" style="width:%dpx;height:700px;border:0" onload="next(this)"></iframe>`

func TestPageInChromium(t *testing.T) {
	for name, width := range map[string]int{"phone": 360, "desktop": 1280} {
		t.Run(name, func(t *testing.T) {
			mux, done := http.NewServeMux(), make(chan struct{})
			finish := sync.OnceFunc(func() { close(done) })
			mux.Handle("/", routes(newShop(t)))
			mux.HandleFunc("/driver", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, driver, width) })
			mux.HandleFunc("/wait", func(http.ResponseWriter, *http.Request) { <-done })
			mux.HandleFunc("/done", func(http.ResponseWriter, *http.Request) { finish() })
			server := httptest.NewServer(mux)
			defer server.Close()
			defer finish()
			const want = "as text true; Buy for $480; It is yours for $480. Your order is "
			if got := browsertest.Output(t, server.URL+"/driver"); !strings.HasPrefix(got, want) {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}
