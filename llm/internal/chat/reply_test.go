package chat

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/llm"
)

func TestReplies(t *testing.T) {
	type reading struct {
		Response llm.Response
		Failure  llm.Kind
	}
	for body, want := range map[string]reading{
		`{"model":"m","choices":[{"message":{"content":"Hi."},"finish_reason":"stop"}],"usage":{"prompt_tokens":9,` +
			`"completion_tokens":4,"prompt_tokens_details":{"cached_tokens":2},"completion_tokens_details":{"reasoning_tokens":1}}}`: {
			Response: llm.Response{Text: "Hi.", Model: "m", Usage: &llm.Usage{Input: 9, Cached: 2, Output: 4, Reasoning: 1}},
		},
		`{"choices":[{"message":{"content":[{"type":"text","text":"Hi."}],"reasoning_content":"Hm."}}],"service_tier":"flex"}`: {
			Response: llm.Response{Text: "Hi.", Reasoning: "Hm.", ServiceTier: "flex"},
		},
		`{"choices":[{"message":{"content":"I can do $5"},"finish_reason":"length"}]}`: {
			Response: llm.Response{Text: "I can do $5", Truncated: true},
		},
		`{"choices":[{"message":{"refusal":"No."}}]}`:   {Failure: llm.Refused},
		`{"error":{"code":429,"message":"Slow down."}}`: {Failure: llm.RateLimited},
	} {
		var got reading
		var err error
		got.Response, err = Read(nil, []byte(body), nil)
		if failure, failed := errors.AsType[*llm.Error](err); failed {
			got = reading{Failure: failure.Kind}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(body, diff)
		}
	}
}
