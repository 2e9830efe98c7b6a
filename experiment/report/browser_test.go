package report_test

import (
	"bytes"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/haggle/haggle/experiment/report"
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
	browser, err := exec.LookPath("chromium")
	if err != nil {
		if browser, err = exec.LookPath("google-chrome"); err != nil {
			t.Skip("neither chromium nor google-chrome is on the PATH")
		}
	}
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
	// Not t.TempDir: the browser's helpers may still be writing when it exits.
	profile, err := os.MkdirTemp("", "haggle-browser") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	arguments := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + profile, "--dump-dom", server.URL}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox")
	}
	dom, err := exec.CommandContext(t.Context(), browser, arguments...).Output()
	match := regexp.MustCompile(`<output>(.*)</output>`).FindSubmatch(dom)
	if err != nil || match == nil {
		t.Fatalf("%v\n%s", err, dom)
	}
	want := "listed 8; plots true,true,true,true; fits true; as text true; reasoning folded true; persona true; " +
		"1. seller: offer $200 · by rules; 1 found; 0 found; saves data:image/svg+xml"
	if got := html.UnescapeString(string(match[1])); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
