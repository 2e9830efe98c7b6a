package main

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/haggle/haggle/examples/internal/bikeshop"
)

func TestAnAgentBuysTheBike(t *testing.T) {
	server, err := newServer(t.Context(), bikeshop.Shop{Store: &bikeshop.Store{Dir: t.TempDir()}, QuoteLife: time.Hour}, "agent")
	if err != nil {
		t.Fatal(err)
	}
	near, far := mcp.NewInMemoryTransports()
	if _, err := server.Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "buyer", Version: "1"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()

	var last standing
	for _, step := range []struct {
		tool, arguments, want string
		fails                 bool
	}{
		{"look", `{}`, `"price":520`, false},
		{"offer", `{"price":100}`, `"price":520`, false},
		{"offer", `{"price":-5}`, "no price", true},
		{"offer", `{"price":"cheap"}`, "price", true},
		{"offer", `{"price":430}`, `"price":480`, false},
		{"accept", `{"price":430}`, "the seller's price is 480", true},
		{"confirm", `{"quote":"forged"}`, "no price has been agreed", true},
		{"leave", `{}`, `"status":"breakdown"`, false},
		{"offer", `{"price":440}`, `"price":470`, false},
		{"accept", `{"price":470}`, `"status":"awaiting confirmation"`, false},
		{"confirm", `{"quote":"QUOTE"}`, `"status":"sold"`, false},
		{"offer", `{"price":420}`, "over", true},
	} {
		arguments := json.RawMessage(strings.ReplaceAll(step.arguments, "QUOTE", last.Quote))
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: step.tool, Arguments: arguments})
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
