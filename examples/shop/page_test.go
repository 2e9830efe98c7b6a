package main

import (
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/haggle/haggle/examples/internal/bikeshop"
	"github.com/haggle/haggle/internal/testkit/browsertest"
	"github.com/haggle/haggle/llm"
)

// parrot is a voice that says its move as it was given, after a word of its own.
type parrot struct{}

func (parrot) Generate(_ context.Context, req llm.Request) (llm.Response, error) {
	price := regexp.MustCompile(`\$\d+`).FindAllString(req.Messages[0].Text, -1)
	if len(price) == 0 {
		return llm.Response{Text: "?"}, nil
	}
	return llm.Response{Text: "Squawk. I can do " + price[len(price)-1] + "."}, nil
}

// The driver's image keeps the browser waiting until it has finished.
const driverPage = `<!doctype html><output></output><img src="/wait"><script src="/driver.js"></script>`

func TestPageInChromium(t *testing.T) {
	for name, c := range map[string]struct {
		width  string
		model  llm.Model
		answer string
	}{
		"phone":              {"360", nil, "I can only quote the listing"},
		"phone with a model": {"360", parrot{}, "Squawk"},
		"desktop":            {"1280", nil, "I can only quote the listing"},
	} {
		t.Run(name, func(t *testing.T) {
			shop, mux, done := newShop(t), http.NewServeMux(), make(chan struct{})
			shop.Model = c.model
			finish := sync.OnceFunc(func() { close(done) })
			mux.Handle("/", routes(shop))
			mux.Handle("/driver.js", http.FileServer(http.Dir("testdata")))
			mux.HandleFunc("/driver", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, driverPage) })
			mux.HandleFunc("/wait", func(http.ResponseWriter, *http.Request) { <-done })
			mux.HandleFunc("/done", func(http.ResponseWriter, *http.Request) { finish() })
			server := httptest.NewServer(mux)
			defer server.Close()
			defer finish()
			want := regexp.MustCompile(`^as text true; ` + c.answer + `.*; both arrived true; offered 1; Buy for \$480; ` +
				`local time true; It is yours for \$480. Your order is \d{3}-\d{3}.; You have bought it for \$480. See your order.$`)
			if got := browsertest.Output(t, server.URL+"/driver?"+c.width); !want.MatchString(got) {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

// visitor is a browser with no script.
type visitor struct {
	*testing.T
	client     http.Client
	site, path string
}

func visit(t *testing.T, shop bikeshop.Shop) *visitor {
	server := httptest.NewServer(routes(shop))
	t.Cleanup(server.Close)
	v := &visitor{T: t, site: server.URL, path: "/talk"}
	v.client.Jar, _ = cookiejar.New(nil)
	v.expect(http.MethodGet, "/", "")
	return v
}

// expect returns the path at which a request ends, once it has found each of the texts there.
func (v *visitor) expect(method, path, form string, texts ...string) string {
	v.Helper()
	request, _ := http.NewRequestWithContext(v.Context(), method, v.site+path, strings.NewReader(form))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(request)
	if err != nil {
		v.Fatal(err)
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	_, page, _ := strings.Cut(string(data), "</style>")
	for _, text := range texts {
		if absent, mustLack := strings.CutPrefix(text, "!"); strings.Contains(page, absent) == mustLack {
			v.Fatalf("%s %s: want %q in %s", path, form, text, page)
		}
	}
	return response.Request.URL.Path
}

// submit sends a form of the chat. A text that starts with ! must not be on the page.
func (v *visitor) submit(form string, texts ...string) {
	v.Helper()
	v.path = v.expect(http.MethodPost, v.path, form, texts...)
}

const noNotice = `!role="alert"`

func TestASecondTapOrMessageIsNoFault(t *testing.T) {
	v := visit(t, newShop(t))
	first := v.expect(http.MethodPost, "/talk", "version=1&text=430")
	v.submit("version=1&text=430", "I can do $480.", noNotice, `name="version" value="2"`)
	if v.path != first {
		t.Errorf("two taps made %s and %s", first, v.path)
	}
	v.submit("version=2&text=440", "I can do $470.")
	v.submit("version=2&text=is+it+red", "440\nis it red", noNotice)
	v.submit("version=1&text=yes", "newer messages", `value="yes"`, "!Buy for")
	v.submit("version=3&act=accept&amount=480", "price is $470", "!Buy for")
	v.submit("version=4&act=offer&amount=NaN", "give a price")
	for range 2 {
		v.submit("version=4&act=accept&amount=470", "Buy for $470", noNotice)
	}
	v.submit("version=5&text=where+are+you", "Collect it from the shop, any day but Sunday.\n\nWe have a deal", noNotice)
	for range 2 {
		v.submit("price="+url.QueryEscape("$470"), "It is yours", noNotice)
	}
}

func TestAQuickYesTakesNoPriceThatWasNotSeen(t *testing.T) {
	v := visit(t, newShop(t))
	v.submit("version=1&text=430", "I can do $480.")
	v.submit("version=1&text=deal", "!Buy for")
	v.submit("version=3&act=offer&amount=440")
	v.submit("version=3&text=deal", "!Buy for")
}

func TestAConditionInAQuickSecondMessageCounts(t *testing.T) {
	v := visit(t, newShop(t))
	v.submit("version=1&text=deal", "Buy for $520")
	v.submit("version=1&text=see+you+saturday", "Buy for $520")
	v.submit("version=1&text=if+you+deliver", "as listed", "!Buy for")
}

func TestAnExpiredQuoteIsRenewedWithOneTap(t *testing.T) {
	shop := newShop(t)
	shop.QuoteLife = -time.Second
	v := visit(t, shop)
	v.submit("version=1&act=offer&amount=430")
	v.submit("version=2&act=offer&amount=472", "Renew at $472", `name="amount" value="472"`)
	shop.QuoteLife = time.Hour
	later := visit(t, shop)
	later.path = v.path
	later.submit("version=3&act=offer&amount=472", "Buy for $472")
	later.submit("version=4&act=breakdown", "The deal is off", "!Buy for")
}

func TestTheHomePageKnowsHowThingsStand(t *testing.T) {
	shop := newShop(t)
	buyer, other := visit(t, shop), visit(t, shop)
	other.submit("version=1&text=430")
	other.expect(http.MethodGet, "/", "", "Your price is $480", other.path)
	abandoned := buyer.expect(http.MethodPost, "/talk", "text=hello")
	buyer.submit("text=deal")
	buyer.submit("price="+url.QueryEscape("$520"), "It is yours")
	for _, path := range []string{"/", abandoned} {
		buyer.expect(http.MethodGet, path, "", "You have bought it for $520", buyer.path, "!has been sold")
	}
	for _, path := range []string{"/", other.path} {
		other.expect(http.MethodGet, path, "", "This bike has been sold", "!<form", "!"+buyer.path)
	}
}
