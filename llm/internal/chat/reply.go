package chat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

type reply struct {
	Model       string          `json:"model"`
	Host        text            `json:"provider"` // OpenRouter's
	ServiceTier text            `json:"service_tier"`
	Error       json.RawMessage `json:"error"`
	Choices     []struct {
		Message struct {
			Content          text                                       `json:"content"`
			Refusal          string                                     `json:"refusal"`
			Reasoning        text                                       `json:"reasoning"`
			ReasoningContent text                                       `json:"reasoning_content"`
			ToolCalls        []struct{ Function struct{ Name string } } `json:"tool_calls"`
		} `json:"message"`
		FinishReason string          `json:"finish_reason"`
		Error        json.RawMessage `json:"error"`
	} `json:"choices"`
	Usage usage `json:"usage"`
}

type usage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
	OfPrompt   struct {
		Cached  int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	OfCompletion struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`

	// The rest is OpenRouter's. With one's own key for the host, its cost is only its fee.
	Cost   json.RawMessage `json:"cost"`
	OwnKey bool            `json:"is_byok"`
	OfCost struct {
		Host json.RawMessage `json:"upstream_inference_cost"`
	} `json:"cost_details"`
}

func (u usage) tokens() *llm.Usage {
	// No prompt has zero tokens, so zero is a server's way of not counting.
	if u.Prompt <= 0 {
		return nil
	}
	part := func(n, whole int) int { return min(max(n, 0), whole) }
	// Gemini counts thinking in the total alone.
	counted := llm.Usage{Input: u.Prompt, Output: max(0, u.Completion, u.Total-u.Prompt)}
	counted.Cached = part(u.OfPrompt.Cached, u.Prompt)
	counted.CacheWritten = part(u.OfPrompt.Written, u.Prompt-counted.Cached)
	counted.Reasoning = part(max(u.OfCompletion.Reasoning, counted.Output-u.Completion), counted.Output)
	return &counted
}

// dollars is nil unless the cost is a plain number: other servers put an object there.
func (u usage) dollars() *float64 {
	if u.Cost == nil {
		return nil
	}
	cost, err := strconv.ParseFloat(string(u.Cost), 64)
	if u.OwnKey && err == nil {
		var hosts float64
		hosts, err = strconv.ParseFloat(string(u.OfCost.Host), 64)
		cost += hosts
	}
	if err != nil || cost < 0 {
		return nil
	}
	return &cost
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

// Read is the [wire.Reader] of a chat completion. Even a failure keeps the usage that came with it.
func Read(header http.Header, body []byte, secrets []string) (llm.Response, error) {
	var r reply
	err := json.Unmarshal(body, &r)
	if r.Host != "" {
		r.Model += " via " + string(r.Host)
	}
	resp := llm.Response{Model: wire.Clean(r.Model, secrets...), ServiceTier: wire.Tier(string(r.ServiceTier))}
	resp.Usage, resp.Cost = r.Usage.tokens(), r.Usage.dollars()
	bareError := len(r.Choices) == 0 && (bytes.Contains(body, []byte(`"error"`)) || bytes.Contains(body, []byte(`"code"`)))
	switch {
	case wire.Present(r.Error) || bareError:
		return resp, wire.Classify(http.StatusOK, header, body, secrets...)
	case err != nil || len(r.Choices) == 0:
		return resp, wire.Unreadable("a chat completion", body, secrets)
	}
	choice := r.Choices[0]
	switch {
	case wire.Present(choice.Error):
		return resp, wire.Classify(http.StatusOK, header, choice.Error, secrets...)
	case choice.Message.Refusal != "":
		return resp, &llm.Error{Kind: llm.Refused, Message: wire.Clean(choice.Message.Refusal, secrets...)}
	case len(choice.Message.ToolCalls) > 0: // some servers give "stop" as the reason even so
		return wire.CalledTool(resp, wire.Clean(choice.Message.ToolCalls[0].Function.Name, secrets...))
	}
	resp.Text = string(choice.Message.Content)
	resp.Reasoning = string(cmp.Or(choice.Message.ReasoningContent, choice.Message.Reasoning))
	return wire.Finish(resp, choice.FinishReason)
}
