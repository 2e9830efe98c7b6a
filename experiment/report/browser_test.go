package report_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/internal/browsertest"
)

// driver uses the report in a frame of a phone's width, and writes down what it finds.
const driver = `<iframe src="/report" style="width:375px;height:700px;border:0" onload="
const page = this.contentDocument, found = [], all = (s) => [...page.querySelectorAll(s)];
const choose = (id, value) => { page.getElementById(id).value = value; page.getElementById(id).onchange(); };
found.push('listed ' + all('#list button').length);
found.push('plots ' + all('img').map((i) => i.naturalWidth > 0));
found.push('fits ' + (page.documentElement.scrollWidth <= 375));
found.push('as text ' + all('.turn p')[0].textContent.startsWith('</script><img src=x'));
found.push('reasoning folded ' + all('.turn details').map((d) => !d.open));
found.push('persona ' + /OPE[+-]/.test(all('#reader .note')[0].textContent));
all('.pair button')[1].click();
found.push(all('.turn small')[0].textContent);
choose('ending', 'breakdown');
found.push(page.getElementById('matches').textContent);
choose('condition', 'baseline');
found.push(page.getElementById('matches').textContent);
found.push('saves ' + all('a.save')[0].href.slice(0, 18));
document.querySelector('output').textContent = found.join('; ');
"></iframe><output></output>`

func TestPageInChromium(t *testing.T) {
	var page bytes.Buffer
	if err := build(t, report.Options{}, hostileRun()).WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, "<!doctype html><body>", driver)
		case "/report":
			_, _ = w.Write(page.Bytes())
		case "/favicon.ico":
		default:
			t.Errorf("the page fetched %s", r.URL)
		}
	}))
	defer server.Close()
	want := "listed 8; plots true,true,true,true,true; fits true; as text true; reasoning folded true; persona true; " +
		"1. seller: offer $200 · by rules; 1 found; 0 found; saves data:image/svg+xml"
	if got := browsertest.Output(t, server.URL); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
