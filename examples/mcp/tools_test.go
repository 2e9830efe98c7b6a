package main

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/haggle/haggle/examples/internal/bikeshop"
)

// connect starts a server on a folder, as a new process would.
func connect(t *testing.T, dir, customer string) *mcp.ClientSession {
	near, far := mcp.NewInMemoryTransports()
	server := newServer(bikeshop.Shop{Store: &bikeshop.Store{Dir: dir}, QuoteLife: time.Hour}, customer)
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "buyer", Version: "1"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func TestAnAgentBuysTheBikeThoughTheServerRestartsAtEachStep(t *testing.T) {
	dir := t.TempDir()
	var last standing
	for _, step := range []struct {
		customer, tool, arguments, want string
		fails                           bool
	}{
		{"a", "look", `{}`, `"price":520`, false},
		{"a", "offer", `{"price":100}`, `"price":520`, false},
		{"a", "offer", `{"price":-5}`, "no price", true},
		{"a", "offer", `{"price":"cheap"}`, "price", true},
		{"a", "offer", `{"price":430}`, `"price":480`, false},
		{"a", "accept", `{"price":430}`, "the seller's price is 480", true},
		{"a", "confirm", `{"quote":"forged"}`, "no price has been agreed", true},
		{"a", "leave", `{}`, `"status":"breakdown"`, false},
		{"a", "offer", `{"price":440}`, `"price":470`, false},
		{"a", "accept", `{"price":470}`, `"status":"awaiting confirmation"`, false},
		{"a", "confirm", `{"quote":"QUOTE"}`, `"status":"sold"`, false},
		{"a", "offer", `{"price":420}`, "over", true},
		{"a", "look", `{}`, `"order":"`, false},
		{"b", "look", `{}`, `"status":"sold out"`, false},
		{"b", "offer", `{"price":520}`, "has been sold", true},
	} {
		arguments := json.RawMessage(strings.ReplaceAll(step.arguments, "QUOTE", last.Quote))
		result, err := connect(t, dir, step.customer).CallTool(t.Context(), &mcp.CallToolParams{Name: step.tool, Arguments: arguments})
		if err != nil {
			t.Fatalf("%+v: %v", step, err)
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError != step.fails || !strings.Contains(text, step.want) {
			t.Fatalf("%+v: %s", step, text)
		}
		if !step.fails && json.Unmarshal([]byte(text), &last) != nil {
			t.Fatalf("%+v: %s", step, text)
		}
	}
}

func TestOnlyLookIsMarkedAsReading(t *testing.T) {
	list, err := connect(t, t.TempDir(), "a").ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != 5 {
		t.Fatal(list, err)
	}
	for _, tool := range list.Tools {
		if tool.Annotations.ReadOnlyHint != (tool.Name == "look") {
			t.Errorf("%s: %+v", tool.Name, tool.Annotations)
		}
	}
}
