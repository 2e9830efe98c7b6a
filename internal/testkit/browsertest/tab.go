package browsertest

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// Tab is a browser of its own, which a test uses as a person would.
type Tab struct {
	t   *testing.T
	ctx context.Context
	// name begins the names of its screenshots.
	name string
}

// NewTab starts a browser whose window has a width. With no browser, it skips the test.
func NewTab(t *testing.T, name string, width int64) *Tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(find(t)),
		chromedp.Flag("host-resolver-rules", loopbackOnly), chromedp.Flag("disable-component-update", true),
		chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, closeBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); closeBrowser() })
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(width, 800)); err != nil {
		t.Fatal(err)
	}
	return &Tab{t, ctx, name}
}

const patience = 90 * time.Second

func (tab *Tab) do(what string, action chromedp.Action[chromedp.Void]) *Tab {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, action); err != nil {
		tab.t.Fatalf("%s: %s: %v", tab.name, what, err)
	}
	return tab
}

// Open loads an address.
func (tab *Tab) Open(url string) *Tab { return tab.do(url, chromedp.Navigate(url)) }

// Reload loads the page again.
func (tab *Tab) Reload() *Tab { return tab.do("reload", chromedp.Reload()) }

// Await waits for a JavaScript expression to be true, on this page or on one that follows it.
func (tab *Tab) Await(expression string) *Tab {
	tab.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		script := `document.readyState === "complete" && Boolean(` + expression + `)`
		if holds, _ := chromedp.Run(tab.ctx, chromedp.Evaluate[bool](script)); holds { // it fails while a page loads
			return tab
		}
	}
	tab.t.Fatalf("%s: %s never held on:\n%s", tab.name, expression, tab.Eval("document.body.innerText"))
	return tab
}

// Sees waits for the page to show a text.
func (tab *Tab) Sees(text string) *Tab {
	tab.t.Helper()
	return tab.Await("document.body.innerText.includes(" + strconv.Quote(text) + ")")
}

// Eval returns the value of a JavaScript expression as text.
func (tab *Tab) Eval(expression string) string {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		tab.t.Fatalf("%s: %s: %v", tab.name, expression, err)
	}
	return value
}

// Keys moves the focus to an element once it can be used, and presses keys. "\r" is Enter.
func (tab *Tab) Keys(selector, keys string) *Tab {
	tab.t.Helper()
	element := "document.querySelector(" + strconv.Quote(selector) + ")"
	tab.Await(element + `.checkVisibility() && ` + element + `.ariaDisabled !== "true"`).Eval(element + ".focus()")
	return tab.do(selector, chromedp.KeyEvent(keys))
}

// Press presses a button with the keyboard.
func (tab *Tab) Press(selector string) *Tab { tab.t.Helper(); return tab.Keys(selector, "\r") }

// faults lists what would trouble a phone or a screen reader.
const faults = `[
	document.documentElement.scrollWidth > innerWidth && "it scrolls sideways",
	document.querySelectorAll("h1").length !== 1 && "it has not one heading",
	!(document.title && document.documentElement.lang) && "it has no title or language",
	...[...document.querySelectorAll("input:not([type=hidden]), select, textarea, output")].map(
		field => !field.labels.length && !field.hasAttribute("aria-labelledby") && field.name + " has no label"),
	...[...document.querySelectorAll("button")].map(b => b.checkVisibility() && !b.innerText && b.id + " has no name"),
].filter(Boolean)`

// Inspect checks the page's layout and labels. If HAGGLE_SCREENSHOTS names a folder, it also saves a picture there.
func (tab *Tab) Inspect(page string) *Tab {
	tab.t.Helper()
	if found := tab.Eval(faults); found != "" {
		tab.t.Errorf("%s, %s: %s", tab.name, page, found)
	}
	if folder := os.Getenv("HAGGLE_SCREENSHOTS"); folder != "" {
		picture, err := chromedp.Run(tab.ctx, chromedp.FullScreenshot(100))
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, tab.name+"-"+page+".png"), picture, 0o600)
		}
		if err != nil {
			tab.t.Error(err)
		}
	}
	return tab
}
