package langchain_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/anthropic"
	"github.com/tmc/langchaingo/llms/fake"
	"github.com/tmc/langchaingo/llms/ollama"
	"github.com/tmc/langchaingo/llms/openai"

	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/langchain"
)

func ExampleNew() {
	model := langchain.New(fake.NewFakeLLM([]string{"A canned reply."}), langchain.Options{})
	resp, err := model.Generate(context.Background(), llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "How much?"}}})
	fmt.Println(resp.Text, err)
	// Output: A canned reply. <nil>
}

type reply = fakeserver.Reply

var hello = llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "hi"}}}

const thoughtful = `{"model":"claude-1","stop_reason":"end_turn","content":[{"type":"thinking","thinking":"hmm"},{"type":"text","text":"$5"}],
	"usage":{"input_tokens":10,"cache_read_input_tokens":20,"cache_creation_input_tokens":3,"output_tokens":7}}`

func claude(t *testing.T, observed bool, replies ...reply) (llm.Model, *fakeserver.Server) {
	server := fakeserver.Canned(t, replies...)
	options := []anthropic.Option{anthropic.WithModel("m"), anthropic.WithToken("sk-ant-secret"), anthropic.WithBaseURL(server.URL)}
	if observed {
		options = append(options, anthropic.WithHTTPClient(langchain.HTTPClient(nil)))
	}
	backend, err := anthropic.New(options...)
	if err != nil {
		t.Fatal(err)
	}
	return langchain.New(backend, langchain.Options{MarkCache: observed}), server
}

func TestExactRequestsAndBlocks(t *testing.T) {
	model, server := claude(t, true, reply{Body: thoughtful})
	chat := llm.Request{System: "s", Messages: []llm.Message{{Role: llm.User, Text: "a"}, {Role: llm.Assistant, Text: "b"}, {Role: llm.User, Text: "c"}},
		Sampling: llm.Sampling{Temperature: new(0.0), MaxTokens: 9}}
	for i, c := range []struct {
		req  llm.Request
		want string
	}{
		{hello, `{"max_tokens":2048,"messages":[{"role":"user","content":[{"type":"text","text":"hi","cache_control":{"type":"ephemeral"}}]}],"model":"m"}`},
		{chat, `{"model":"m","messages":[{"role":"user","content":[{"type":"text","text":"a","cache_control":{"type":"ephemeral"}}]},` +
			`{"role":"assistant","content":[{"type":"text","text":"b"}]},` +
			`{"role":"user","content":[{"type":"text","text":"c","cache_control":{"type":"ephemeral"}}]}],"system":"s","max_tokens":9,"temperature":0}`},
	} {
		got, err := model.Generate(t.Context(), c.req)
		want := llm.Response{Text: "$5", Reasoning: "hmm", Model: "claude-1", Usage: &llm.Usage{Input: 33, Cached: 20, CacheWritten: 3, Output: 7}}
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Error(diff, err)
		}
		if sent := server.Requests()[i]; sent.Body != c.want || sent.Header.Get("X-Api-Key") != "sk-ant-secret" {
			t.Errorf("sent %s\nwant %s", sent.Body, c.want)
		}
	}
}

func TestUnsetTemperatureIsNeverZero(t *testing.T) {
	model, server := claude(t, false, reply{Body: thoughtful})
	if _, err := model.Generate(t.Context(), hello); err != nil || !strings.Contains(server.Requests()[0].Body, `"temperature":1`) {
		t.Errorf("sent %+v: %v", server.Requests(), err)
	}
}

func TestRefusedTemperatureIsDropped(t *testing.T) {
	model, server := claude(t, true, reply{Status: 400, Body: `{"error":{"message":"temperature is deprecated for this model"}}`}, reply{Body: thoughtful})
	req := hello
	req.Temperature = new(0.0)
	resp, err := model.Generate(t.Context(), req)
	if err != nil || len(resp.Dropped) != 1 || strings.Contains(server.Requests()[1].Body, "temperature") {
		t.Errorf("got %+v, %v after %+v", resp, err, server.Requests())
	}
}

func TestErrorsAreTypedWithOrWithoutOurClient(t *testing.T) {
	problem := func(status int, message string) reply {
		return reply{Status: status, Body: `{"type":"error","error":{"type":"x","message":"` + message + `"}}`}
	}
	for _, c := range []struct {
		reply reply
		want  llm.Kind
	}{
		{problem(400, "Your credit balance is too low"), llm.OutOfQuota},
		{problem(400, "prompt is too long: 250000 tokens > 200000 maximum"), llm.Overflow},
		{problem(429, "slow down"), llm.RateLimited},
		{problem(529, "Overloaded"), llm.Unavailable},
		{problem(401, "invalid x-api-key"), llm.Unauthorized},
		{problem(404, "model: m"), llm.UnknownModel},
		{reply{Body: `{"stop_reason":"refusal","content":[{"type":"text","text":"I"}]}`}, llm.Refused},
		{reply{Body: `{"stop_reason":"max_tokens","content":[{"type":"thinking","thinking":"hm"}]}`}, llm.OutOfRoom},
		{reply{Body: `{"content":[{"ty`, CutOff: true}, llm.Unavailable},
	} {
		for _, observed := range []bool{true, false} {
			model, _ := claude(t, observed, c.reply)
			_, err := model.Generate(t.Context(), hello)
			if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Kind != c.want {
				t.Errorf("%s (observed %v): got %v, want %s", c.reply.Body, observed, err, c.want)
			}
		}
	}
}

func TestOllama(t *testing.T) {
	server := fakeserver.Canned(t, reply{Status: 503}, reply{Body: `{"message":{"content":"$`, CutOff: true},
		reply{Body: `{"model":"m","message":{"content":"$5"},"done":true,"done_reason":"length","prompt_eval_count":4,"eval_count":2}`})
	backend, err := ollama.New(ollama.WithModel("m"), ollama.WithServerURL(server.URL), ollama.WithHTTPClient(langchain.HTTPClient(nil)))
	if err != nil {
		t.Fatal(err)
	}
	model := langchain.New(backend, langchain.Options{})
	for _, want := range []string{"HTTP 503", "cut off"} {
		if _, err := model.Generate(t.Context(), hello); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	got, err := model.Generate(t.Context(), hello)
	if diff := cmp.Diff(llm.Response{Text: "$5", Model: "m", Truncated: true, Usage: &llm.Usage{Input: 4, Output: 2}}, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if body := server.Requests()[2].Body; strings.Contains(body, "temperature") {
		t.Errorf("an unset temperature was sent: %s", body)
	}
}

// int32Usage reports usage as langchaingo's Google backend does.
type int32Usage struct{ llms.Model }

func (int32Usage) GenerateContent(context.Context, []llms.MessageContent, ...llms.CallOption) (*llms.ContentResponse, error) {
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{{Content: "ok",
		GenerationInfo: map[string]any{"PromptTokens": int32(4), "CompletionTokens": int32(2)}}}}, nil
}

func TestInt32Usage(t *testing.T) {
	resp, err := langchain.New(int32Usage{}, langchain.Options{}).Generate(t.Context(), hello)
	if diff := cmp.Diff(&llm.Usage{Input: 4, Output: 2}, resp.Usage); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestOurClientSendsWhatLangchaingoCannot(t *testing.T) {
	server := fakeserver.Canned(t, reply{Status: 500})
	client := langchain.HTTPClient(nil)
	viaOpenAI, openAIErr := openai.New(openai.WithToken("k"), openai.WithBaseURL(server.URL), openai.WithHTTPClient(client))
	viaClaude, claudeErr := anthropic.New(anthropic.WithToken("k"), anthropic.WithModel("claude-opus-5-5"), anthropic.WithBaseURL(server.URL), anthropic.WithHTTPClient(client))
	viaOllama, ollamaErr := ollama.New(ollama.WithModel("m"), ollama.WithServerURL(server.URL), ollama.WithHTTPClient(client))
	if err := errors.Join(openAIErr, claudeErr, ollamaErr); err != nil {
		t.Fatal(err)
	}
	req := hello
	req.Schema, req.ReasoningEffort, req.ExtraBody = `{"type":"object"}`, "low", `{"top_k":4}`
	for i, c := range []struct {
		backend llms.Model
		wants   []string
	}{
		{viaOpenAI, []string{`"strict":true,"schema":{"type":"object"}`, `"reasoning_effort":"low"`}},
		{viaClaude, []string{`"output_config":{"effort":"low","format":{"type":"json_schema","schema":{"type":"object"}}}`}},
		{viaOllama, []string{`"format":{"type":"object"}`, `"think":"low"`}},
	} {
		_, _ = langchain.New(c.backend, langchain.Options{}).Generate(t.Context(), req)
		for _, want := range append(c.wants, `"top_k":4`) {
			if sent := server.Requests()[i].Body; !strings.Contains(sent, want) {
				t.Errorf("%s is not in %s", want, sent)
			}
		}
	}
	resp, err := langchain.New(int32Usage{}, langchain.Options{}).Generate(t.Context(), req)
	if diff := cmp.Diff([]string{"reasoning_effort", "extra_body"}, resp.Dropped); diff != "" || err != nil {
		t.Error("with an unknown server:", diff, err)
	}
}

func TestRepliesThatLangchaingoRejects(t *testing.T) {
	for content, want := range map[string]string{`{"type":"redacted_thinking","data":"x"},{"type":"text","text":"$5"}`: "$5", "": ""} {
		model, _ := claude(t, true, reply{Body: `{"stop_reason":"end_turn","content":[` + content + `],"usage":{"input_tokens":9,"output_tokens":2}}`})
		resp, err := model.Generate(t.Context(), hello)
		if resp.Text != want || (err == nil) != (want != "") || !cmp.Equal(resp.Usage, &llm.Usage{Input: 9, Output: 2}) {
			t.Errorf("[%s]: got %+v, %v", content, resp, err)
		}
	}
}
