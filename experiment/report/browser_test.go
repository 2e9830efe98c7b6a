package report_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/internal/testkit/browsertest"
	"github.com/haggle/haggle/prompt"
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
found.push(all('#reader .ending').length + ' endings');
choose('ending', 'agreed');
found.push(all('#reader .ending')[0].textContent, all('#reader h3 a')[0].hash.slice(0, 18));
const window = this.contentWindow, output = document.querySelector('output');
window.location.hash = 'ending=breakdown';
window.dispatchEvent(new Event('popstate'));
found.push(page.getElementById('ending').value + page.getElementById('condition').value, all('#reader .ending')[0].textContent);
window.navigator.clipboard.writeText = async (text) => found.push(text.trim().slice(0, 17));
all('.copy button').slice(0, 2).forEach((button) => button.click());
window.dispatchEvent(new Event('beforeprint'));
found.push('cut on paper ' + all('td').some((cell) => cell.getBoundingClientRect().right > page.body.getBoundingClientRect().right + 1));
found.push('saves ' + all('a.save')[0].href.slice(0, 18));
output.textContent = found.join('; ');
"></iframe><output></output>`

// inBrowser returns the output of a driver, which finds the report's page at /report.
func inBrowser(t *testing.T, r *report.Report, driver string) string {
	t.Helper()
	var page bytes.Buffer
	if err := r.WriteHTML(&page); err != nil {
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
	return browsertest.Output(t, server.URL)
}

func TestPageInChromium(t *testing.T) {
	want := "listed 8; plots true,true,true,true,true; fits true; as text true; reasoning folded true; persona true; " +
		"1. seller: offer $200 · by rules; 1 found; 0 found; 0 endings; They agreed at $165.; #trial=baseline%2F; " +
		"breakdown; No deal: the buyer walked away.; condition\tplanned; \\begin{table}[htb; cut on paper false; saves data:image/svg+xml"
	if got := inBrowser(t, build(t, report.Options{}, hostileRun()), driver); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// measurer opens every table at two widths, and names those that are cut off.
const measurer = `<output></output><script>
const found = [];
function measure(frame) {
  const page = frame.contentDocument, width = frame.clientWidth;
  for (const folded of page.querySelectorAll('details')) { folded.open = true; folded.dispatchEvent(new Event('toggle')); }
  const cut = [...page.querySelectorAll('table')].filter((table) =>
    [...table.querySelectorAll('td')].some((cell) => cell.getBoundingClientRect().right > width));
  found.push(width + ': ' + page.querySelectorAll('table').length + ' tables, cut off [' + cut.map((t) => t.className) + '], first ' +
    page.querySelector('h2').textContent);
  document.querySelector('output').textContent = found.sort().join('; ');
}
</script><iframe src="/report" style="width:1280px;border:0" onload="measure(this)"></iframe>
<iframe src="/report" style="width:390px;border:0" onload="measure(this)"></iframe>`

func TestNoTableIsCutOff(t *testing.T) {
	cells, _ := midpoint.Design("m", midpoint.Cells(), dataset.Examples(), prompt.Wording{})
	cells.Repeats = 2
	r := build(t, report.Options{}, hostileRun(), invented(cells, slices.Repeat([]dialogue.Money{230_000, 226_000}, 51)...))
	want := fmt.Sprintf("1280: %d tables, cut off [], first Findings; 390: %[1]d tables, cut off [], first Findings", len(r.Tables))
	if got := inBrowser(t, r, measurer); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
