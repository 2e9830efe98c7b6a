// Package chat is the format of OpenAI's chat completions, as many servers speak it.
package chat

import (
	"encoding/json"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

type request struct {
	Model               string    `json:"model"`
	Messages            []message `json:"messages"`
	Temperature         *float64  `json:"temperature,omitempty"`
	TopP                *float64  `json:"top_p,omitempty"`
	MaxTokens           int       `json:"max_tokens,omitempty"`
	MaxCompletionTokens int       `json:"max_completion_tokens,omitempty"`
	additions
}

type message struct {
	Role    llm.Role `json:"role"`
	Content string   `json:"content"`
}

type additions struct {
	ResponseFormat  json.RawMessage `json:"response_format,omitempty"`
	ReasoningEffort string          `json:"reasoning_effort,omitempty"`
	ServiceTier     string          `json:"service_tier,omitempty"`
}

func newAdditions(req llm.Request) additions {
	a := additions{ReasoningEffort: req.ReasoningEffort, ServiceTier: req.ServiceTier}
	if req.Schema != "" {
		named := `{"name":"reply","strict":true,"schema":` + req.Schema + `}`
		a.ResponseFormat = json.RawMessage(`{"type":"json_schema","json_schema":` + named + `}`)
	}
	return a
}

// Additions returns the fields of a request that langchaingo cannot send.
func Additions(_ string, req llm.Request) ([]byte, error) {
	return wire.Encode(newAdditions(req), req.ExtraBody)
}

// Encode returns a request's body. newTokenField sends the limit as max_completion_tokens.
func Encode(model string, req llm.Request, newTokenField bool) ([]byte, error) {
	out := request{Model: model, Temperature: req.Temperature, TopP: req.TopP, additions: newAdditions(req)}
	out.Messages = make([]message, 0, len(req.Messages)+1)
	if req.System != "" {
		out.Messages = append(out.Messages, message{"system", req.System})
	}
	for _, m := range req.Messages {
		out.Messages = append(out.Messages, message{m.Role, m.Text})
	}
	if newTokenField {
		out.MaxCompletionTokens = req.MaxTokens
	} else {
		out.MaxTokens = req.MaxTokens
	}
	return wire.Encode(out, req.ExtraBody)
}
