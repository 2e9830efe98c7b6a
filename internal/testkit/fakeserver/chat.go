package fakeserver

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/haggle/haggle/llm"
)

// Chat decodes the body of a chat completion request.
func Chat(body string) (req llm.Request) {
	var chat struct {
		Messages []struct{ Role, Content string }
		llm.Sampling
	}
	_ = json.Unmarshal([]byte(body), &chat) // a test then fails on the empty request
	req.Sampling = chat.Sampling
	for _, m := range chat.Messages {
		if m.Role == "system" {
			req.System = m.Content
		} else {
			req.Messages = append(req.Messages, llm.Message{Role: llm.Role(m.Role), Text: m.Content})
		}
	}
	return req
}

// Completion encodes a reply as a chat completion.
func Completion(resp llm.Response) Reply {
	text, _ := json.Marshal(resp.Text) // a string always encodes
	u := resp.Usage
	return Reply{Body: fmt.Sprintf(`{"id":"x","object":"chat.completion","created":0,"model":%q,"service_tier":%q,`+
		`"choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":%s}}],`+
		`"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d,`+
		`"prompt_tokens_details":{"cached_tokens":%d,"cache_write_tokens":%d},`+
		`"completion_tokens_details":{"reasoning_tokens":%d}}}`,
		resp.Model, cmp.Or(resp.ServiceTier, "default"), text,
		u.Input, u.Output, u.Input+u.Output, u.Cached, u.CacheWritten, u.Reasoning)}
}
