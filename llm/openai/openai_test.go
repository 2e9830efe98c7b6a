package openai_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/openai"
)

func ExampleNew() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices":[{"message":{"content":"A canned reply."}}]}`)
	}))
	defer server.Close()

	model, _ := openai.New(openai.Config{Model: "llama3", BaseURL: server.URL + "/v1"})
	resp, err := llm.Retry{Model: model}.Generate(context.Background(),
		llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "How much?"}}})
	fmt.Println(resp.Text, err)
	// Output: A canned reply. <nil>
}

const key = "sk-test-secret"

type reply = fakeserver.Reply

var (
	hello = llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "hi"}}}
	fine  = reply{Body: `{"choices":[{"message":{"content":"ok"}}]}`}
)

func open(t *testing.T, replies ...reply) (llm.Model, *fakeserver.Server) {
	server := fakeserver.Canned(t, replies...)
	model, err := openai.New(openai.Config{Model: "m", APIKey: key, BaseURL: server.URL + "/v1"})
	if err != nil {
		t.Fatal(err)
	}
	return model, server
}

func TestExactRequests(t *testing.T) {
	t.Setenv("OPENAI_ORG_ID", "org-from-environment")
	model, server := open(t, fine)
	full := llm.Request{System: "s", Messages: []llm.Message{{Role: llm.User, Text: "a"}, {Role: llm.Assistant, Text: "b"}, {Role: llm.User, Text: "c"}},
		Sampling: llm.Sampling{Temperature: new(0.0), TopP: new(0.5), MaxTokens: 9}, Schema: `{"type":"object"}`}
	for i, c := range []struct {
		req  llm.Request
		want string
	}{
		{hello, `{"model":"m","messages":[{"role":"user","content":"hi"}]}`},
		{full, `{"model":"m","messages":[{"role":"system","content":"s"},{"role":"user","content":"a"},{"role":"assistant","content":"b"},{"role":"user","content":"c"}],` +
			`"temperature":0,"top_p":0.5,"max_tokens":9,"response_format":{"type":"json_schema","json_schema":{"name":"reply","strict":true,"schema":{"type":"object"}}}}`},
	} {
		if _, err := model.Generate(t.Context(), c.req); err != nil {
			t.Fatal(err)
		}
		got := server.Requests()[i]
		if got.Body != c.want || got.Path != "/v1/chat/completions" || got.Header.Get("Authorization") != "Bearer "+key || got.Header.Get("OpenAI-Organization") != "" {
			t.Errorf("got %+v\nwant body %s", got, c.want)
		}
	}
}

func TestReplies(t *testing.T) {
	for body, want := range map[string]llm.Response{
		`{"model":"m-1","choices":[{"message":{"content":"hi"}}],"usage":{"prompt_tokens":9,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":4}}}`: {
			Text: "hi", Model: "m-1", Usage: &llm.Usage{Input: 9, Cached: 4, Output: 2}},
		`{"choices":[{"message":{"content":"hi"}}],"usage":{"prompt_tokens":9,"completion_tokens":2,"total_tokens":30}}`: {
			Text: "hi", Usage: &llm.Usage{Input: 9, Output: 21, Reasoning: 19}},
		`{"service_tier":"flex","choices":[{"message":{"content":"hi"}}],"usage":{"prompt_tokens":9,"completion_tokens":7,` +
			`"prompt_tokens_details":{"cached_tokens":4,"cache_write_tokens":3},"completion_tokens_details":{"reasoning_tokens":5}}}`: {
			Text: "hi", ServiceTier: "flex", Usage: &llm.Usage{Input: 9, Cached: 4, CacheWritten: 3, Output: 7, Reasoning: 5}},
		`{"model":"m","provider":"Host","choices":[{"message":{"content":"hi"}}],"usage":{"cost":0.25}}`: {
			Text: "hi", Model: "m via Host", Cost: new(0.25)},
		`{"choices":[{"message":{"content":"hi"}}],"usage":{"cost":0.25,"is_byok":true,"cost_details":{"upstream_inference_cost":5}}}`: {
			Text: "hi", Cost: new(5.25)},
		`{"service_tier":"default","choices":[{"message":{"content":"hi"}}],"usage":{"cost":{"total_cost":1}}}`: {Text: "hi"},
		`{"error":null,"choices":[{"message":{"content":"hi"}}],"usage":null}`:                                  {Text: "hi"},
		`{"choices":[{"message":{"content":"hi","reasoning_content":"r"}}]}`:                                    {Text: "hi", Reasoning: "r"},
		`{"choices":[{"message":{"content":"hi","reasoning":"r"}}]}`:                                            {Text: "hi", Reasoning: "r"},
		`{"choices":[{"message":{"content":"r</think>hi"}}]}`:                                                   {Text: "hi", Reasoning: "r"},
		`{"choices":[{"message":{"content":[{"type":"text","text":"hi"}]}}]}`:                                   {Text: "hi"},
		`{"choices":[{"message":{"content":"hi th"},"finish_reason":"length"}]}`:                                {Text: "hi th", Truncated: true},
	} {
		model, _ := open(t, reply{Body: body})
		got, err := model.Generate(t.Context(), hello)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", body, err, diff)
		}
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		reply reply
		kind  llm.Kind
		says  string
		wait  time.Duration
	}{
		{reply{Body: `null`}, llm.Unavailable, "not a chat completion", 0},
		{reply{Body: `{"choices":[]}`}, llm.Unavailable, "not a chat completion", 0},
		{reply{Body: `<html>proxy</html>`}, llm.Unavailable, "proxy", 0},
		{reply{Body: `{"choices":[{"message":{"content":null}}]}`}, llm.Unavailable, "content filter", 0},
		{reply{Body: `{"choices":[{"mess`, CutOff: true}, llm.Unavailable, "cut off", 0},
		{reply{Body: `{"choices":[{"message":{"content":""},"finish_reason":"length"}]}`}, llm.OutOfRoom, "raise the limit", 0},
		{reply{Body: `{"choices":[{"message":{"refusal":"I won't"}}]}`}, llm.Refused, "I won't", 0},
		{reply{Body: `{"choices":[{"message":{"content":""},"finish_reason":"content_filter"}]}`}, llm.Refused, "content_filter", 0},
		{reply{Status: 400, Body: `{"error":{"code":"content_filter","message":"no"}}`}, llm.Refused, "no", 0},
		{reply{Body: `{"error":{"code":429,"message":"slow"}}`}, llm.RateLimited, "slow", 0},
		{reply{Body: `{"error":{"code":402,"message":"pay"}}`}, llm.OutOfQuota, "pay", 0},
		{reply{Body: `{"error":"engine crashed"}`}, llm.Unavailable, "engine crashed", 0},
		{reply{Body: `{"choices":[{"message":{"content":"par"},"error":{"code":502,"message":"upstream"}}]}`}, llm.Unavailable, "upstream", 0},
		{reply{Status: 503, Body: `{"error":"loading"}`}, llm.Unavailable, "(HTTP 503): loading", 0},
		{reply{Status: 503}, llm.Unavailable, "503", 0},
		{reply{Status: 400, Body: `{"object":"error","message":"maximum context length is 4096"}`}, llm.Overflow, "4096", 0},
		{reply{Status: 500, Body: `{"error":{"message":"the request exceeds the available context size"}}`}, llm.Overflow, "500", 0},
		{reply{Status: 429, Body: `{"error":{"type":"insufficient_quota","message":"plan"}}`}, llm.OutOfQuota, "plan", 0},
		{reply{Status: 429, Body: `{"error":{"code":"insufficient_quota","message":"plan"}}`}, llm.OutOfQuota, "plan", 0},
		{reply{Status: 429, Body: `[{"error":{"code":429,"message":"You exceeded your current quota","details":[{"retryDelay":"7s"}]}}]`}, llm.RateLimited, "quota", 7 * time.Second},
		{reply{Status: 429, Header: map[string]string{"Retry-After": "3"}}, llm.RateLimited, "429", 3 * time.Second},
		{reply{Status: 429, Header: map[string]string{"Retry-After": "1", "Retry-After-Ms": "20"}}, llm.RateLimited, "429", 20 * time.Millisecond},
		{reply{Status: 401, Body: `{"error":{"message":"bad key ` + key + `\u001b[2J"}}`}, llm.Unauthorized, "bad key [key] [2J", 0},
		{reply{Status: 400, Body: `[{"error":{"code":400,"message":"API key not valid."}}]`}, llm.Unauthorized, "not valid", 0},
		{reply{Status: 404, Body: `{"error":{"message":"model 'm' not found"}}`}, llm.UnknownModel, "not found", 0},
		{reply{Status: 400, Body: `{"error":{"message":"m is not a valid model ID"}}`}, llm.UnknownModel, "valid model", 0},
		{reply{Status: 307, Header: map[string]string{"Location": "/elsewhere"}}, llm.UnknownModel, "307", 0},
		{reply{Status: 422, Body: `{"detail":"odd"}`}, llm.BadRequest, "odd", 0},
	} {
		model, server := open(t, c.reply)
		_, err := model.Generate(t.Context(), hello)
		failure, ok := errors.AsType[*llm.Error](err)
		if !ok || failure.Kind != c.kind || !strings.Contains(err.Error(), c.says) || failure.RetryAfter != c.wait {
			t.Errorf("%+v: got %#v, want %q saying %q", c.reply, err, c.kind, c.says)
		}
		if n := len(server.Requests()); n != 1 {
			t.Errorf("%+v: %d requests; the SDK must not retry", c.reply, n)
		}
	}
}

func TestRefusedSettingsAreDroppedOnceAndReported(t *testing.T) {
	refuse := func(message string) reply { return reply{Status: 400, Body: `{"error":{"message":"` + message + `"}}`} }
	model, server := open(t, refuse("'max_tokens' is not supported with this model"), refuse("'temperature' does not support 0.2"),
		refuse("'response_format.type' must be 'text'"), fine)
	req := hello
	req.Sampling, req.Schema = llm.Sampling{Temperature: new(0.2), MaxTokens: 9}, "{}"
	for range 2 {
		resp, err := model.Generate(t.Context(), req)
		if diff := cmp.Diff([]string{"temperature", "response_format"}, resp.Dropped); diff != "" || err != nil {
			t.Fatal(diff, err)
		}
	}
	sent := server.Requests()
	if want := `{"model":"m","messages":[{"role":"user","content":"hi"}],"max_completion_tokens":9}`; len(sent) != 5 || sent[4].Body != want {
		t.Errorf("%d requests, the last %s", len(sent), sent[len(sent)-1].Body)
	}
}

func TestAnAttemptHasADeadline(t *testing.T) {
	server := fakeserver.Start(t, func(int, fakeserver.Request) reply { <-t.Context().Done(); return fine })
	model, _ := openai.New(openai.Config{Model: "m", BaseURL: server.URL, Timeout: time.Millisecond})
	_, err := model.Generate(t.Context(), hello)
	if failure, ok := errors.AsType[*llm.Error](err); !ok || !failure.Retryable() || !strings.Contains(err.Error(), "timeout") {
		t.Errorf("got %v", err)
	}
}

func TestConnectionsAreReusedAcrossWaves(t *testing.T) {
	const width, waves = 40, 5
	var opened atomic.Int32
	var arrived [waves]sync.WaitGroup
	var wave atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		all := &arrived[wave.Load()]
		all.Done()
		all.Wait()
		fine.Write(w)
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	model, _ := openai.New(openai.Config{Model: "m", BaseURL: server.URL})
	for i := range waves {
		arrived[i].Add(width)
		wave.Store(int32(i))
		var calls sync.WaitGroup
		for range width {
			calls.Go(func() {
				if _, err := model.Generate(t.Context(), hello); err != nil {
					t.Error(err)
				}
			})
		}
		calls.Wait()
	}
	if n := opened.Load(); n > 2*width {
		t.Errorf("%d connections for %d waves of %d", n, waves, width)
	}
}
