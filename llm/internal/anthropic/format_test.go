package anthropic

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
		`{"model":"m","content":[{"type":"thinking","thinking":"Hm."},{"type":"text","text":"Hi."}],"stop_reason":"end_turn",` +
			`"usage":{"input_tokens":5,"cache_read_input_tokens":2,"cache_creation_input_tokens":1,"output_tokens":4}}`: {
			Response: llm.Response{
				Text: "Hi.", Reasoning: "Hm.", Model: "m", Usage: &llm.Usage{Input: 8, Cached: 2, CacheWritten: 1, Output: 4},
			},
		},
		`{"content":[{"type":"text","text":"I can do $5"}],"stop_reason":"max_tokens"}`: {
			Response: llm.Response{Text: "I can do $5", Truncated: true},
		},
		`{"content":[],"stop_reason":"refusal"}`:                                 {Failure: llm.Refused},
		`{"type":"error","error":{"type":"overloaded_error","message":"Busy."}}`: {Failure: llm.Unavailable},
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
