package provider_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/provider"
)

// The replies here are modelled on each provider's docs and bug reports.

type reply = fakeserver.Reply

var (
	completion = reply{Body: `{"choices":[{"message":{"content":"ok"}}]}`}
	message    = reply{Body: `{"stop_reason":"end_turn","content":[{"type":"text","text":"ok"}]}`}
)

func serve(t *testing.T, name string, replies ...reply) (llm.Model, *fakeserver.Server) {
	t.Helper()
	server := fakeserver.Canned(t, replies...)
	model, err := provider.Open(name, provider.Options{BaseURL: server.URL + "/v1"})
	if err != nil {
		t.Fatal(err)
	}
	return model, server
}

func asking(s llm.Sampling) llm.Request { return llm.Request{Messages: hello.Messages, Sampling: s} }

func problem(status int, fields string) reply {
	return reply{Status: status, Body: `{"error":{` + fields + `}}`}
}

func after(seconds string, r reply) reply {
	r.Header = map[string]string{"Retry-After": seconds}
	return r
}

func TestFailuresGetTheirKinds(t *testing.T) {
	type failure struct {
		model string
		reply reply
		kind  llm.Kind
		says  string
	}
	cases := map[string]failure{
		"OpenAI's output limit": {"openai:m", problem(400,
			`"code":null,"message":"Could not finish the message because max_tokens or model output limit was reached."`), llm.OutOfRoom, "output limit"},
		"flex is full": {"openai:m", after("300", problem(429, `"type":"resource_unavailable","code":"flex_unavailable"`)), llm.NoCapacity, "429"},
		"Anthropic's spend cap": {"anthropic:m", problem(429,
			`"type":"rate_limit_error","message":"cap","details":{"error_code":"enforced_spend_limit_reached"}`), llm.OutOfQuota, "cap"},
		"Anthropic's rate limit": {"anthropic:m", problem(429, `"type":"rate_limit_error","message":"slow"`), llm.RateLimited, "slow"},
		"Anthropic overloaded":   {"anthropic:m", problem(529, `"type":"overloaded_error","message":"busy"`), llm.Unavailable, "busy"},
		"Claude refuses a chain of thought": {"anthropic:m",
			reply{Body: `{"content":[],"stop_reason":"refusal","stop_details":{"category":"reasoning_extraction"}}`}, llm.Refused, "turn chain_of_thought off"},
		"a proxy's page": {"anthropic:m", reply{Body: "<html>"}, llm.Unavailable, "not a message"},
		"OpenRouter holds credit": {"openrouter:m", after("2", problem(402,
			`"code":402,"message":"wait","metadata":{"reason":"in_flight_budget_exhausted","limit_source":"openrouter_in_flight_budget"}`)), llm.RateLimited, "wait"},
		"OpenRouter's credit is spent": {"openrouter:m", problem(402, `"message":"pay","metadata":{"limit_source":"openrouter_credits"}`), llm.OutOfQuota, "pay"},
		"OpenRouter's key is spent":    {"openrouter:m", problem(402, `"message":"pay","metadata":{"limit_source":"openrouter_key_limit"}`), llm.OutOfQuota, "pay"},
		"a host's words as text": {"openrouter:m", problem(429,
			`"message":"Provider returned error","metadata":{"raw":"limited upstream","provider_name":"Host"}`), llm.RateLimited, "error: Host: limited upstream"},
		"a host's words as JSON": {"openrouter:m", problem(400,
			`"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"prompt is too long\"}}"}`), llm.Overflow, "error: prompt is too long"},
		"no host matches": {"openrouter:m", problem(404, `"message":"No endpoints found"`), llm.UnknownModel, "No endpoints"},
		"Groq's bad JSON": {"compat:m", problem(400,
			`"message":"Generated JSON does not match the schema.","type":"invalid_request_error","code":"json_validate_failed"`), llm.Unavailable, "JSON"},
		"Groq's flex is full": {"compat:m", problem(498, `"code":"capacity_exceeded"`), llm.NoCapacity, "498"},
		"vLLM's context": {"compat:m", problem(400,
			`"message":"This model's maximum context length is 4096 tokens. However, you requested 4096 output tokens"`), llm.Overflow, "4096"},
	}
	for _, code := range []string{"credit_balance_exhausted", "organization_usage_limit_exceeded",
		"organization_spend_limit_exceeded", "project_spend_limit_exceeded", "api_key_spend_limit_exceeded"} {
		cases[code] = failure{"openai:m", problem(429, `"code":"`+code+`","message":"see billing"`), llm.OutOfQuota, "see billing"}
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			model, server := serve(t, c.model, c.reply)
			req := hello
			req.Schema = "{}"
			_, err := model.Generate(t.Context(), req)
			got, ok := errors.AsType[*llm.Error](err)
			if !ok || got.Kind != c.kind || !strings.Contains(err.Error(), c.says) || len(server.Requests()) != 1 {
				t.Errorf("got %v in %d requests, want %q saying %q", err, len(server.Requests()), c.kind, c.says)
			}
		})
	}
}

func TestAnUnfinishedReplyIsNoTurnAndKeepsItsUsage(t *testing.T) {
	chat := func(text, reason string) string {
		return fmt.Sprintf(`{"choices":[{"message":{"content":%q},"finish_reason":%q}],"usage":{"prompt_tokens":9,"completion_tokens":2}}`, text, reason)
	}
	claude := func(content, reason string) string {
		return fmt.Sprintf(`{"content":[%s],"stop_reason":%q,"usage":{"input_tokens":9,"output_tokens":2}}`, content, reason)
	}
	for _, c := range []struct {
		model, body string
		want        llm.Kind
	}{
		{"compat:m", chat("I can do $5", "insufficient_system_resource"), llm.Unavailable},
		{"compat:m", chat("I can do $5", "aborted"), llm.Unavailable},
		{"compat:m", chat("I can do $5", "repetition"), llm.Unavailable},
		{"compat:m", chat("I can do $5", "network_error"), llm.Unavailable},
		{"compat:m", chat("I can do $5", "a reason not yet invented"), llm.Unavailable},
		{"compat:m", chat("I can do $5", "sensitive"), llm.Refused},
		{"compat:m", chat("I can do $5", "RECITATION"), llm.Refused},
		{"anthropic:m", claude(`{"type":"text","text":"{"}`, "schema_enforcement_failed"), llm.Unavailable},
		{"compat:m", chat("", "stop"), llm.Unavailable},
		{"compat:m", `{"error":{"code":502,"message":"x"},"usage":{"prompt_tokens":9,"completion_tokens":2}}`, llm.Unavailable},
		{"anthropic:m", claude(`{"type":"text","text":"I can do $5"}`, "model_context_window_exceeded"), llm.Overflow},
		{"anthropic:m", claude("", "end_turn"), llm.Unavailable},
		{"anthropic:m", claude("", "refusal"), llm.Refused},
		{"anthropic:m", claude(`{"type":"thinking","thinking":""}`, "max_tokens"), llm.OutOfRoom},
	} {
		model, _ := serve(t, c.model, reply{Body: c.body})
		resp, err := model.Generate(t.Context(), hello)
		failure, ok := errors.AsType[*llm.Error](err)
		if !ok || failure.Kind != c.want || resp.Text != "" || !cmp.Equal(resp.Usage, &llm.Usage{Input: 9, Output: 2}) {
			t.Errorf("%s: got %+v, %v; want %q", c.body, resp, err, c.want)
		}
	}
}

func TestSettingsAreSentInEachFormat(t *testing.T) {
	const (
		chat   = `{"model":"m","messages":[{"role":"user","content":"hi"}],`
		claude = `{"model":"m","messages":[{"role":"user","content":[{"type":"text","text":"hi","cache_control":{"type":"ephemeral"}}]}],`
	)
	withSchema := asking(llm.Sampling{ReasoningEffort: "low", MaxTokens: 9})
	withSchema.Schema = `{"type":"object"}`
	for _, c := range []struct {
		model string
		req   llm.Request
		want  string
	}{
		{"compat:m", asking(llm.Sampling{ReasoningEffort: "none", ServiceTier: "flex"}), chat + `"reasoning_effort":"none","service_tier":"flex"}`},
		{"openrouter:m", asking(llm.Sampling{ExtraBody: `{"provider":{"order":["a"],"allow_fallbacks":false}}`}),
			`{"messages":[{"role":"user","content":"hi"}],"model":"m","provider":{"order":["a"],"allow_fallbacks":false}}`},
		{"anthropic:m", asking(llm.Sampling{}), claude + `"max_tokens":64000,"stream":true}`},
		{"anthropic:m", asking(llm.Sampling{ReasoningEffort: "none"}), claude + `"max_tokens":64000,"stream":true,"thinking":{"type":"disabled"}}`},
		{"anthropic:m", withSchema, claude + `"max_tokens":9,"output_config":{"effort":"low","format":{"type":"json_schema","schema":{"type":"object"}}}}`},
	} {
		model, server := serve(t, c.model, reply{Status: 500})
		_, _ = model.Generate(t.Context(), c.req)
		if got := server.Requests()[0].Body; got != c.want {
			t.Errorf("sent %s\nwant %s", got, c.want)
		}
	}
}

func TestAnthropicsBlocksAndUsage(t *testing.T) {
	model, server := serve(t, "anthropic:m", reply{Body: `{"model":"m-1","stop_reason":"end_turn","content":[
		{"type":"redacted_thinking","data":"x"},{"type":"thinking","thinking":"hmm"},{"type":"text","text":"$5"}],
		"usage":{"input_tokens":10,"cache_read_input_tokens":20,"cache_creation_input_tokens":3,"output_tokens":7,
		"output_tokens_details":{"thinking_tokens":4},"service_tier":"standard"}}`})
	got, err := model.Generate(t.Context(), hello)
	want := llm.Response{Text: "$5", Reasoning: "hmm", Model: "m-1", Usage: &llm.Usage{Input: 33, Cached: 20, CacheWritten: 3, Output: 7, Reasoning: 4}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if sent := server.Requests()[0]; sent.Path != "/v1/messages" || sent.Header.Get("Anthropic-Version") == "" {
		t.Errorf("%+v", sent)
	}
}

func TestAnOlderClaudeGetsItsOwnLimit(t *testing.T) {
	model, server := serve(t, "anthropic:m", problem(400, `"message":"max_tokens: 64000 > 8192, which is the maximum allowed"`), message)
	for range 2 {
		if _, err := model.Generate(t.Context(), asking(llm.Sampling{})); err != nil {
			t.Fatal(err)
		}
	}
	if sent := server.Requests(); len(sent) != 3 || !strings.Contains(sent[2].Body, `"max_tokens":8192`) {
		t.Errorf("%+v", sent)
	}
}

func TestARefusedEffortOrTierIsNeverDropped(t *testing.T) {
	for _, c := range []struct {
		model, refusal string
		sampling       llm.Sampling
	}{
		{"openai:m", "Unsupported value: 'reasoning_effort' does not support 'none'", llm.Sampling{ReasoningEffort: "none"}},
		{"openai:m", "Invalid service_tier argument", llm.Sampling{ServiceTier: "flex"}},
		{"anthropic:m", "thinking.type.disabled is not supported for this model", llm.Sampling{ReasoningEffort: "none"}},
		{"anthropic:m", "", llm.Sampling{ServiceTier: "flex"}},
	} {
		model, _ := serve(t, c.model, problem(400, `"message":"`+c.refusal+`"`), completion)
		_, err := model.Generate(t.Context(), asking(c.sampling))
		if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Kind != llm.BadSetting || !failure.Fatal() {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestTemperatureIsDroppedOnlyWhileReasoning(t *testing.T) {
	for name, fine := range map[string]reply{"openai:m": completion, "anthropic:m": message} {
		model, server := serve(t, name, problem(400, `"message":"'temperature' is not supported with this reasoning_effort"`), fine)
		reasoned, err := model.Generate(t.Context(), asking(llm.Sampling{Temperature: new(0.0), ReasoningEffort: "high"}))
		plain, plainErr := model.Generate(t.Context(), asking(llm.Sampling{Temperature: new(0.0), ReasoningEffort: "none"}))
		if err != nil || plainErr != nil || len(reasoned.Dropped) != 1 || len(plain.Dropped) != 0 || !strings.Contains(server.Requests()[2].Body, "temperature") {
			t.Errorf("%s: %+v, %v; %+v, %v", name, reasoned, err, plain, plainErr)
		}
	}
}

// silent is a server that never answers.
type silent struct{}

func (silent) RoundTrip(req *http.Request) (*http.Response, error) {
	<-req.Context().Done()
	return nil, req.Context().Err()
}

func TestFlexGetsALongDeadline(t *testing.T) {
	for tier, want := range map[string]time.Duration{"": 5 * time.Minute, "flex": 15 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			model, _ := provider.Open("ollama:m", provider.Options{HTTPClient: &http.Client{Transport: silent{}}})
			start := time.Now()
			if _, err := model.Generate(t.Context(), asking(llm.Sampling{ServiceTier: tier})); err == nil || time.Since(start) != want {
				t.Errorf("tier %q: %v after %v on a fake clock", tier, err, time.Since(start))
			}
		})
	}
}

func TestHeadersAreSentAndNeverEchoed(t *testing.T) {
	for _, name := range []string{"compat:m", "anthropic:m"} {
		server := fakeserver.Canned(t, problem(403, `"message":"no such gateway key: a-secret-value"`))
		model, _ := provider.Open(name, provider.Options{BaseURL: server.URL, Header: http.Header{"x-gateway": {"a-secret-value"}}})
		_, err := model.Generate(t.Context(), hello)
		if server.Requests()[0].Header.Get("X-Gateway") != "a-secret-value" || err == nil || !strings.HasSuffix(err.Error(), "key: [key]") {
			t.Errorf("%s: sent %v, got %v", name, server.Requests()[0].Header, err)
		}
	}
}

func TestAToolCallIsAFaultThatNamesItself(t *testing.T) {
	for body, name := range map[string]string{
		`{"choices":[{"message":{"content":"Sure.","tool_calls":[{"function":{"name":"accept"}}]},"finish_reason":"stop"}]}`: "compat:m",
		`{"choices":[{"message":{"content":null,"function_call":{}},"finish_reason":"function_call"}]}`:                      "compat:m",
		`{"content":[{"type":"text","text":"Sure."},{"type":"tool_use"}],"stop_reason":"tool_use"}`:                          "anthropic:m",
	} {
		model, _ := serve(t, name, reply{Body: body})
		resp, err := model.Generate(t.Context(), hello)
		if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Kind != llm.ToolCall || failure.Retryable() || resp.Text != "" {
			t.Errorf("%s: %q, %v", body, resp.Text, err)
		}
	}
}
