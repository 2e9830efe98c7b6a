package provider_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/provider"
)

func TestEachClaudeIsAskedToThinkInItsOwnWay(t *testing.T) {
	for _, c := range []struct{ model, effort, want string }{
		{"claude-sonnet-5-5", "none", `{"type":"between_tools"}`},
		{"claude-haiku-5-5", "none", `{"type":"disabled"}`},
		{"claude-sonnet-5-20261001", "none", `{"type":"disabled"}`},
		{"claude-sonnet-5-5", "low", `{"effort":"low"}`},
		{"claude-opus-4-8", "low", `{"type":"adaptive"}{"effort":"low"}`},
		{"claude-sonnet-4-6", "high", `{"type":"adaptive"}{"effort":"high"}`},
		{"claude-haiku-4-5-20251001", "low", `{"type":"enabled","budget_tokens":2048}`},
		{"claude-sonnet-4-20250514", "high", `{"type":"enabled","budget_tokens":6000}`},
		{"claude-haiku-4-5", "", ``},
	} {
		model, server := serve(t, "anthropic:"+c.model, message)
		_, err := model.Generate(t.Context(), asking(llm.Sampling{ReasoningEffort: c.effort, MaxTokens: 8000}))
		var sent map[string]json.RawMessage
		_ = json.Unmarshal([]byte(server.Requests()[0].Body), &sent)
		if got := string(sent["thinking"]) + string(sent["output_config"]); err != nil || got != c.want || sent["stream"] != nil {
			t.Errorf("%s at %q was sent %s: %v", c.model, c.effort, got, err)
		}
	}
}

func stream(events ...string) reply {
	return reply{Header: map[string]string{"Content-Type": "text/event-stream"}, Body: "data: " + strings.Join(events, "\n\ndata: ") + "\n\n"}
}

func TestALongReplyIsStreamed(t *testing.T) {
	events := []string{
		`{"type":"message_start","message":{"model":"c","content":[],"usage":{"input_tokens":9,"output_tokens":1,"speed":"fast"}}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"Hm."}}`,
		`{"type":"ping"}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"text","text":""}}`,
		`{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"I can do $5"}}`,
		`{"type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":"20."}}`,
		`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":7}}`,
		`{"type":"message_stop"}`,
	}
	model, _ := serve(t, "anthropic:m", stream(events...))
	got, err := model.Generate(t.Context(), asking(llm.Sampling{}))
	want := llm.Response{Text: "I can do $520.", Reasoning: "Hm.", Model: "c", ServiceTier: "fast", Usage: &llm.Usage{Input: 9, Output: 7}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}

	for says, broken := range map[string]reply{
		"cut off":        stream(events[:6]...),
		"Overloaded":     stream(events[0], `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`),
		"over the limit": stream(events[0], strings.Repeat(`{"type":"ping","pad":"`+strings.Repeat("x", 1<<20)+`"}`+"\n\ndata: ", 17)),
	} {
		model, _ := serve(t, "anthropic:m", broken)
		got, err := model.Generate(t.Context(), asking(llm.Sampling{}))
		if failure, ok := errors.AsType[*llm.Error](err); !ok || !strings.Contains(failure.Message, says) || got.Text != "" {
			t.Errorf("got %+v, %v; want %q", got, err, says)
		}
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// No connection is made. A cluster's own server is seldom on loopback, or behind TLS.
func TestTheSDKsTakeNothingFromTheEnvironmentAndReachAPlainServer(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
		t.Setenv(name, "from-the-environment")
	}
	for name, answer := range map[string]reply{"compat:m": completion, "anthropic:m": message} {
		var sent strings.Builder
		client := &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			_ = r.Header.Write(&sent)
			return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(answer.Body))}, nil
		})}
		model, _ := provider.Open(name, provider.Options{BaseURL: "http://node.invalid:8000/v1", ServerKey: "its-own-key", HTTPClient: client})
		if _, err := model.Generate(t.Context(), hello); err != nil || !strings.Contains(sent.String(), "its-own-key") || strings.Contains(sent.String(), "environment") {
			t.Errorf("%s: %v\n%s", name, err, &sent)
		}
	}
}
