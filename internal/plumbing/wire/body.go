package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/haggle/haggle/llm"
)

// Merge returns a JSON object with the fields of others set in it. Empty ones are skipped.
func Merge(object []byte, others ...[]byte) ([]byte, error) {
	var fields map[string]json.RawMessage
	for _, other := range others {
		if len(other) == 0 || string(other) == "{}" {
			continue
		}
		var more map[string]json.RawMessage
		if err := json.Unmarshal(other, &more); err != nil {
			return nil, err
		}
		if fields == nil {
			if err := json.Unmarshal(object, &fields); err != nil {
				return nil, err
			}
		}
		maps.Copy(fields, more)
	}
	if fields == nil {
		return object, nil
	}
	return json.Marshal(fields)
}

// Encode returns a request's body, with the fields of an [llm.Sampling]'s ExtraBody.
func Encode[T any](request T, extraBody string) ([]byte, error) {
	body, err := json.Marshal(request)
	if err == nil && extraBody != "" {
		err = llm.Sampling{ExtraBody: extraBody}.Validate()
		if err == nil {
			body, err = Merge(body, []byte(extraBody))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("encoding the request: %w", err)
	}
	return body, nil
}

// Finish judges a reply by why it stopped, in any server's words, and normalizes it. Servers keep
// adding reasons, so a reply is whole only if it gives none, or one that is known to mean that.
func Finish(resp llm.Response, reason string) (llm.Response, error) {
	kind := llm.Unavailable // another sample may well be whole
	// Gemini adds a detail, as in "content_filter: SAFETY".
	word, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(reason), "finishreason"), ":")
	switch word {
	case "", "unspecified", "null", "none",
		"stop", "end_turn", "stop_sequence", "end", "eos", "eos_token", "complete", "completed", "finished":
		return resp.Normalize()
	case "length", "model_length", "max_tokens", "maxtokens":
		resp.Truncated = true
		return resp.Normalize()
	case "tool_calls", "tool_call", "tool_use", "function_call":
		return CalledTool(resp, "")
	case "refusal", "content_filter", "content_filtered", "safety", "sensitive", "recitation", "guardrail_intervened",
		"blocklist", "prohibited_content", "spii":
		kind = llm.Refused
	case "model_context_window_exceeded":
		kind = llm.Overflow
	}
	// "I can do $5" may have been on its way to $520.
	resp.Text = ""
	return resp, &llm.Error{Kind: kind, Message: "the reply was stopped with " + Clean(reason)}
}

// CalledTool fails a reply that calls a tool. Its words alone would be only a part of the model's move.
func CalledTool(resp llm.Response, name string) (llm.Response, error) {
	const advice = "haggle offers no tools and reads no calls, so take them out of extra_body or the server's set-up"
	failure := &llm.Error{Kind: llm.ToolCall, Message: advice}
	if name != "" {
		failure.Message = fmt.Sprintf("it is %.40q; %s", name, advice)
	}
	resp.Text = ""
	return resp, failure
}

// Unreadable describes a successful HTTP reply whose body is not what was expected.
func Unreadable(expected string, body []byte, secrets []string) *llm.Error {
	shown := Clean(cmp.Or(string(body), "(empty)"), secrets...)
	return &llm.Error{Kind: llm.Unavailable, Status: http.StatusOK, Message: "the reply is not " + expected + ": " + shown}
}

// Tier returns a reported service tier, or nothing for the standard one under any of its names.
func Tier(reported string) string {
	switch reported {
	case "default", "standard", "auto", "on_demand":
		return ""
	}
	return Clean(reported)
}
