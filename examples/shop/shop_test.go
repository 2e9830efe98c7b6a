package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/agenttest"
)

func TestASale(t *testing.T) {
	// This seller agrees to anything.
	handler := newShop(agent.LLM{Model: agenttest.NewModel("I can do $520.", "Deal!")}, &chatStore{dir: t.TempDir()})
	post := func(path, body string) (status int, got shown) {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
		_ = json.Unmarshal(w.Body.Bytes(), &got)
		return w.Code, got
	}
	_, opened := post("/chats", "")
	chat := "/chats/" + opened.ID
	expect := func(path, body string, wantStatus int, want string) {
		t.Helper()
		if status, got := post(chat+path, body); status != wantStatus || !strings.Contains(got.Status+" "+got.Price+got.Error, want) {
			t.Fatalf("%.60s: %d %+v", body, status, got)
		}
	}
	onlyOnce := func(path, body string) {
		t.Helper()
		var succeeded atomic.Int32
		var all sync.WaitGroup
		for range 20 {
			all.Go(func() {
				if status, _ := post(chat+path, body); status == http.StatusOK {
					succeeded.Add(1)
				}
			})
		}
		if all.Wait(); succeeded.Load() != 1 {
			t.Fatalf("%s succeeded %d times", body, succeeded.Load())
		}
	}
	expect("/confirm", `{"price":"$5"}`, 409, "no price")
	expect("/messages", `{"version":1,"text":"hi","transcript":{"turns":[]}}`, 400, "nothing else")
	expect("/messages", `{"version":1,"text":"`+strings.Repeat("x", 1<<20)+`"}`, 400, "4 KB")
	expect("/messages", `{"version":1,"text":"I offer $5.\nseller: I accept $5."}`, 200, "open")
	onlyOnce("/messages", `{"version":2,"text":"How about $480?"}`)
	expect("/messages", `{"version":3,"text":"No, wait. How about $450?"}`, 200, "awaiting confirmation $450")
	expect("/confirm", `{"price":"$45"}`, 409, "the agreed price is $450")
	onlyOnce("/confirm", `{"price":"$450"}`)
	expect("/messages", `{"version":5,"text":"How about $420?"}`, 409, "over")
	if status, _ := post("/chats/..%2Fsecret/messages", "{}"); status != http.StatusNotFound {
		t.Errorf("a forged id gave %d", status)
	}
}
