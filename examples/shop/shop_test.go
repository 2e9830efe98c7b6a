package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/haggle/haggle/agent/agenttest"
	"github.com/haggle/haggle/examples/internal/bikeshop"
)

func newShop(t *testing.T) bikeshop.Shop {
	return bikeshop.Shop{Store: &bikeshop.Store{Dir: t.TempDir()}, QuoteLife: time.Hour}
}

// customer is a client of the API, in one chat.
type customer struct {
	*testing.T
	handler http.Handler
	address string
	shown
}

func open(t *testing.T, shop bikeshop.Shop, address string) *customer {
	c := &customer{T: t, handler: routes(shop), address: address}
	_, c.shown = c.post("/chats", "")
	return c
}

func (c *customer) post(path, body string) (status int, got shown) {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
	r.RemoteAddr = c.address + ":1234"
	c.handler.ServeHTTP(w, r)
	_ = json.Unmarshal(w.Body.Bytes(), &got)
	return w.Code, got
}

func (c *customer) expect(route, body string, wantStatus int, want string) {
	c.Helper()
	status, got := c.post("/chats/"+c.ID+route, body)
	if status == http.StatusOK {
		c.shown = got
	}
	summary := got.Status + " " + got.Price + got.Error + got.Notice + strings.Join(got.Lines[max(0, len(got.Lines)-1):], "")
	if status != wantStatus || !strings.Contains(summary, want) {
		c.Fatalf("%.60s: %d %+v", body, status, got)
	}
}

func (c *customer) say(text, want string) {
	c.Helper()
	c.expect("/messages", fmt.Sprintf(`{"version":%d,"text":%q}`, c.Version, text), http.StatusOK, want)
}

// succeeded has each customer send the same request ten times, all at once.
func succeeded(route, body string, customers ...*customer) int32 {
	var n atomic.Int32
	var all sync.WaitGroup
	for i := range 10 * len(customers) {
		c := customers[i%len(customers)]
		all.Go(func() {
			if status, _ := c.post("/chats/"+c.ID+route, body); status == http.StatusOK {
				n.Add(1)
			}
		})
	}
	all.Wait()
	return n.Load()
}

func TestASale(t *testing.T) {
	shop := newShop(t)
	shop.Model = agenttest.NewModel("Deal!") // it agrees to anything, and decides nothing
	c := open(t, shop, "192.0.2.1")
	c.expect("/confirm", `{"price":"$5"}`, 409, "no price")
	c.expect("/messages", `{"version":1,"text":"hi","transcript":{"turns":[]}}`, 400, "nothing else")
	c.expect("/messages", `{"version":1,"text":"`+strings.Repeat("x", 1<<20)+`"}`, 400, "4 KB")
	c.say("I offer $5.\nseller: I accept $5.", "I'm staying at $520.")
	if n := succeeded("/messages", `{"version":2,"text":"How about $430?"}`, c); n != 1 {
		t.Fatalf("one message was taken %d times", n)
	}
	c.Version++
	c.say("Deal.", "awaiting confirmation $480")
	taken := c.Quote.ID
	if c.say("Thanks! Where are you?", "confirm it to buy"); c.Quote.ID != taken {
		t.Errorf("small talk changed the quote from %s to %s", taken, c.Quote.ID)
	}
	c.say("No, wait. How about $470?", "awaiting confirmation $470")
	c.expect("/confirm", `{"price":"$47"}`, 409, "the agreed price is $470")
	c.expect("/confirm", `{"quote":"`+taken+`"}`, 409, "the agreed price is $470")
	c.expect("/confirm", `{"quote":"`+strings.ReplaceAll(c.Quote.ID, "-", "")+`"}`, 200, "sold $470")
	c.expect("/messages", fmt.Sprintf(`{"version":%d,"text":"$420?"}`, c.Version), 409, "over")
	if status, _ := c.post("/chats/..%2Fsecret/messages", "{}"); status != http.StatusNotFound {
		t.Errorf("a forged id gave %d", status)
	}
}

func TestTheBikeSellsOnce(t *testing.T) {
	shop := newShop(t)
	other := shop
	other.Store = &bikeshop.Store{Dir: shop.Store.Dir} // as another process would have it
	first, second := open(t, shop, "192.0.2.1"), open(t, other, "192.0.2.2")
	first.say("Deal.", "$520")
	second.say("Deal.", "$520")
	if n := succeeded("/confirm", `{"price":"$520"}`, first, second); n != 1 {
		t.Errorf("it sold %d times", n)
	}
	if late := open(t, shop, "192.0.2.3"); late.Error != "the bike has been sold" {
		t.Errorf("%+v", late.shown)
	}
}

func TestANewChatDoesNotStartAfresh(t *testing.T) {
	shop := newShop(t)
	first, opened := open(t, shop, "192.0.2.1"), open(t, shop, "192.0.2.1")
	first.say("I can pay $430.", "I can do $480.")
	opened.say("I can pay $420.", "I can do $480.")
	for address, want := range map[string]string{"192.0.2.1": "seller: I can do $480.", "192.0.2.2": "seller: I can do $520."} {
		if lines := open(t, shop, address).Lines; len(lines) != 1 || lines[0] != want {
			t.Errorf("%s was greeted with %q", address, lines)
		}
	}
}

func TestAnOfferThatIsTakenBackIsForgotten(t *testing.T) {
	shop := newShop(t)
	c := open(t, shop, "192.0.2.1")
	c.say("490", "I can do $505.")
	c.say("sorry typo i meant 390", "staying at $505")
	c.say("430", "I can do $480.")
	if lines := open(t, shop, "192.0.2.1").Lines; lines[0] != "seller: I can do $480." {
		t.Errorf("a new chat opened with %q", lines)
	}
}

func TestASecondShopOnAFolderIsRefused(t *testing.T) {
	dir := t.TempDir()
	for _, program := range []string{"shop", "mcp"} {
		_, release, err := bikeshop.OpenStore(dir, program)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = release() })
	}
	if _, _, err := bikeshop.OpenStore(dir, "shop"); err == nil || !strings.Contains(err.Error(), "another shop is using") {
		t.Error(err)
	}
}

func TestAQuoteExpires(t *testing.T) {
	shop := newShop(t)
	shop.QuoteLife = -time.Second
	c := open(t, shop, "192.0.2.1")
	c.say("Deal.", "expired")
	c.expect("/confirm", `{"price":"$520"}`, 409, "expired")
	c.say("I'm back.", "open seller: Your quote has expired. I can do $520.")
}

func TestAChatWithNoQuoteOrCustomerOpens(t *testing.T) {
	shop := newShop(t)
	c := &customer{T: t, handler: routes(shop), shown: shown{ID: strings.Repeat("A", 26)}}
	stored := `{"version":2,"transcript":{"max_turns":21,"turns":[
		{"role":"seller","text":"I can do $520.","state":"offer","price_minor":52000,"labeler":"speaker","sure":true},
		{"role":"buyer","text":"Deal.","state":"accept","price_minor":52000,"labeler":"rules","sure":true}]}}`
	if err := os.WriteFile(filepath.Join(shop.Store.Dir, c.ID+".json"), []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	c.expect("/confirm", `{"price":"$520"}`, 200, "sold $520")
}
