package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/internal/wire"
)

type request struct {
	Model               string          `json:"model"`
	Messages            []message       `json:"messages"`
	Temperature         *float64        `json:"temperature,omitempty"`
	TopP                *float64        `json:"top_p,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	ResponseFormat      json.RawMessage `json:"response_format,omitempty"`
}

type message struct {
	Role    llm.Role `json:"role"`
	Content string   `json:"content"`
}

func newRequest(model string, req llm.Request, newTokenField bool) request {
	out := request{Model: model, Temperature: req.Temperature, TopP: req.TopP, Messages: make([]message, 0, len(req.Messages)+1)}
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
	if req.Schema != "" {
		out.ResponseFormat = json.RawMessage(`{"type":"json_schema","json_schema":{"name":"reply","strict":true,"schema":` + req.Schema + `}}`)
	}
	return out
}

type reply struct {
	Model   string          `json:"model"`
	Error   json.RawMessage `json:"error"`
	Choices []struct {
		Message struct {
			Content          text   `json:"content"`
			Refusal          string `json:"refusal"`
			Reasoning        text   `json:"reasoning"`
			ReasoningContent text   `json:"reasoning_content"`
		} `json:"message"`
		FinishReason string          `json:"finish_reason"`
		Error        json.RawMessage `json:"error"`
	} `json:"choices"`
	Usage struct {
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
		Total      int `json:"total_tokens"`
		Details    struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
}

// text is a string, or the list of parts that some servers send in its place.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		if bytes.IndexByte(data, '\\') < 0 {
			*t = text(data[1 : len(data)-1])
			return nil
		}
		return json.Unmarshal(data, (*string)(t))
	case '[':
		var parts []struct{ Type, Text string }
		if err := json.Unmarshal(data, &parts); err != nil {
			return err
		}
		for _, part := range parts {
			if part.Type == "text" {
				*t += text(part.Text)
			}
		}
	}
	return nil
}

func readReply(header http.Header, body []byte, key string) (llm.Response, error) {
	var r reply
	err := json.Unmarshal(body, &r)
	if wire.Present(r.Error) || len(r.Choices) == 0 && (bytes.Contains(body, []byte(`"error"`)) || bytes.Contains(body, []byte(`"code"`))) {
		return llm.Response{}, wire.Classify(http.StatusOK, header, body, key)
	}
	resp := llm.Response{Model: wire.Clean(r.Model, key)}
	// No prompt has zero tokens, so zero is a server's way of not counting.
	if u := r.Usage; u.Prompt > 0 {
		// Gemini counts thinking in the total alone.
		resp.Usage = &llm.Usage{Input: u.Prompt, Cached: min(max(u.Details.Cached, 0), u.Prompt), Output: max(0, u.Completion, u.Total-u.Prompt)}
	}
	if err != nil || len(r.Choices) == 0 {
		return resp, &llm.Error{Kind: llm.Unavailable, Status: http.StatusOK, Message: "the reply is not a chat completion: " + wire.Clean(cmp.Or(string(body), "(empty)"), key)}
	}
	choice := r.Choices[0]
	switch {
	case wire.Present(choice.Error):
		return resp, wire.Classify(http.StatusOK, header, choice.Error, key)
	case choice.FinishReason == "error":
		return resp, &llm.Error{Kind: llm.Unavailable, Message: "the server failed while generating"}
	case choice.Message.Refusal != "" || strings.HasPrefix(choice.FinishReason, "content_filter"):
		return resp, &llm.Error{Kind: llm.Refused, Message: wire.Clean(cmp.Or(choice.Message.Refusal, choice.FinishReason), key)}
	}
	resp.Text = string(choice.Message.Content)
	resp.Reasoning = string(cmp.Or(choice.Message.ReasoningContent, choice.Message.Reasoning))
	resp.Truncated = choice.FinishReason == "length"
	return resp.Normalize()
}
