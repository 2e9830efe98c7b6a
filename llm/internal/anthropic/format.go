// Package anthropic is the format of Anthropic's Messages API.
package anthropic

import (
	"encoding/json"
	"net/http"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

type request struct {
	Model       string    `json:"model"`
	Messages    []message `json:"messages"`
	System      string    `json:"system,omitempty"`
	MaxTokens   int       `json:"max_tokens"`
	Temperature *float64  `json:"temperature,omitempty"`
	TopP        *float64  `json:"top_p,omitempty"`
	Stream      bool      `json:"stream,omitempty"`
	additions
}

type message struct {
	Role    llm.Role `json:"role"`
	Content []block  `json:"content"`
}

type block struct {
	Type         string          `json:"type"`
	Text         string          `json:"text"`
	Thinking     string          `json:"thinking,omitempty"`
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
}

type additions struct {
	Thinking json.RawMessage `json:"thinking,omitempty"`
	Output   struct {
		Effort string          `json:"effort,omitempty"`
		Format json.RawMessage `json:"format,omitempty"`
	} `json:"output_config,omitzero"`
}

func newAdditions(model string, req llm.Request) (a additions, err error) {
	if req.ServiceTier == "flex" {
		return a, &llm.Error{Kind: llm.BadSetting, Message: "Anthropic has no flex tier"}
	}
	a.Thinking, a.Output.Effort, err = thinkingFor(model, req)
	if req.Schema != "" {
		a.Output.Format = json.RawMessage(`{"type":"json_schema","schema":` + req.Schema + `}`)
	}
	return a, err
}

// Additions returns the fields of a request that langchaingo cannot send.
func Additions(model string, req llm.Request) ([]byte, error) {
	a, err := newAdditions(model, req)
	if err != nil {
		return nil, err
	}
	return wire.Encode(a, req.ExtraBody)
}

// Encode returns a request's body.
func Encode(model string, req llm.Request, asStream bool) ([]byte, error) {
	a, err := newAdditions(model, req)
	if err != nil {
		return nil, err
	}
	out := request{Model: model, System: req.System, Stream: asStream, additions: a}
	out.MaxTokens, out.Temperature, out.TopP = req.MaxTokens, req.Temperature, req.TopP
	for i, m := range req.Messages {
		text := block{Type: "text", Text: m.Text}
		// Anthropic caches a prompt only up to such a mark. The last message may
		// end in a note for this turn alone, so the one before it has a mark too.
		if i >= len(req.Messages)-2 {
			text.CacheControl = json.RawMessage(`{"type":"ephemeral"}`)
		}
		out.Messages = append(out.Messages, message{m.Role, []block{text}})
	}
	return wire.Encode(out, req.ExtraBody)
}

type reply struct {
	Model       string          `json:"model"`
	Error       json.RawMessage `json:"error"`
	Content     []block         `json:"content"`
	StopReason  string          `json:"stop_reason"`
	StopDetails struct {
		Category string `json:"category"`
	} `json:"stop_details"`
	Usage struct {
		// Fresh leaves out what the cache read or wrote.
		Fresh    int `json:"input_tokens"`
		Cached   int `json:"cache_read_input_tokens"`
		Written  int `json:"cache_creation_input_tokens"`
		Output   int `json:"output_tokens"`
		OfOutput struct {
			Thinking int `json:"thinking_tokens"`
		} `json:"output_tokens_details"`
		// Its service tier is not read: a priority one is paid for beforehand.
		Speed string `json:"speed"`
	} `json:"usage"`
}

const refusedReasoning = "reasoning_extraction: this Claude model will not write a chain of thought into its reply; " +
	"turn chain_of_thought off and set a reasoning effort, so that it thinks in its own way, or use another model"

// hiddenThinking stands for thinking whose text was withheld, so that it still shows to have happened.
const hiddenThinking = "(thinking withheld by the server)"

// Read is the [wire.Reader] of a message. Even a failure keeps the usage that came with it.
func Read(header http.Header, body []byte, secrets []string) (llm.Response, error) {
	var r reply
	err := json.Unmarshal(body, &r)
	u := r.Usage
	resp := llm.Response{Model: wire.Clean(r.Model, secrets...), ServiceTier: wire.Tier(u.Speed)}
	input, thinking := u.Fresh+u.Cached+u.Written, u.OfOutput.Thinking
	if input > 0 && min(u.Fresh, u.Cached, u.Written, u.Output, thinking) >= 0 {
		resp.Usage = &llm.Usage{Input: input, Cached: u.Cached, CacheWritten: u.Written, Output: u.Output}
		resp.Usage.Reasoning = thinking
	}
	switch {
	case wire.Present(r.Error):
		return resp, wire.Classify(http.StatusOK, header, body, secrets...)
	case err != nil || r.Content == nil && r.StopReason == "":
		return resp, wire.Unreadable("a message", body, secrets)
	}
	if r.StopDetails.Category == "reasoning_extraction" {
		return resp, &llm.Error{Kind: llm.Refused, Message: refusedReasoning}
	}
	thought := false
	for _, b := range r.Content {
		switch b.Type {
		case "text":
			resp.Text += b.Text
		case "tool_use":
			return wire.CalledTool(resp, "")
		case "thinking", "redacted_thinking":
			resp.Reasoning, thought = resp.Reasoning+b.Thinking, true
		}
	}
	if thought && resp.Reasoning == "" && thinking == 0 {
		resp.Reasoning = hiddenThinking
	}
	return wire.Finish(resp, r.StopReason)
}
