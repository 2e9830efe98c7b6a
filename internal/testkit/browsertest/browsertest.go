// Package browsertest opens a test's own page in a real browser.
package browsertest

import (
	"html"
	"os"
	"os/exec"
	"regexp"
	"testing"
)

var output = regexp.MustCompile(`<output>(.*)</output>`)

// Output returns what the page at url leaves in its <output> element. With no browser, it skips the test.
func Output(t *testing.T, url string) string {
	t.Helper()
	browser := find(t)
	// Not t.TempDir: the browser's helpers may still be writing when it exits.
	profile, err := os.MkdirTemp("", "haggle-browser") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(profile)
	arguments := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=" + loopbackOnly,
		"--user-data-dir=" + profile, "--dump-dom", url,
	}
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox")
	}
	dom, err := exec.CommandContext(t.Context(), browser, arguments...).Output()
	match := output.FindSubmatch(dom)
	if err != nil || match == nil {
		t.Fatalf("%v\n%s", err, dom)
	}
	return html.UnescapeString(string(match[1]))
}

const loopbackOnly = "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

func find(t *testing.T) string {
	browser, err := exec.LookPath("chromium")
	if err != nil {
		browser, err = exec.LookPath("google-chrome")
	}
	if err != nil {
		t.Skip("neither chromium nor google-chrome is on the PATH")
	}
	return browser
}
