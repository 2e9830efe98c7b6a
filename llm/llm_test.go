package llm_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/haggle/haggle/llm"
)

func ExampleRetry() {
	calls := 0
	flaky := llm.Func(func(context.Context, llm.Request) (llm.Response, error) {
		if calls++; calls < 3 {
			return llm.Response{}, &llm.Error{Kind: llm.Unavailable, Status: 503}
		}
		return llm.Response{Text: "<think>Open high.</think>It's $90."}.Normalize()
	})
	resp, err := llm.Retry{Model: flaky, Wait: time.Millisecond}.Generate(context.Background(), llm.Request{})
	fmt.Println(calls, resp.Text, err)
	// Output: 3 It's $90. <nil>
}

func TestNormalize(t *testing.T) {
	for _, c := range []struct{ in, text, reasoning string }{
		{" $5 <3 ", "$5 <3", ""},
		{"<think>low</think>\n$5", "$5", "low"},
		{"<THOUGHT>low</THOUGHT>$5", "$5", "low"},
		{"low\n</think>$5", "$5", "low"},
		{"$5 <thinking>low", "$5", "low"},
		{"<|channel|>analysis<|message|>low<|end|><|start|>assistant<|channel|>final<|message|>$5<|return|>", "$5", "low"},
		{"low<|end|><|start|>assistant<|channel|>final<|message|>$5", "$5", "low"},
		{"<|channel|>final <|constrain|>json<|message|>{}", "{}", ""},
		{"analysisLow.assistantfinal$5", "$5", "Low."},
		{"analysis we go low assistantfinal $5", "$5", "we go low"},
		{"finalIt's $5", "It's $5", ""},
		{"analysis of the market says $5, finally", "analysis of the market says $5, finally", ""},
		{"<|channel>thought\nlow<channel|>$5", "$5", "low"},
		{"low<channel|>$5", "$5", "low"},
		{"$5<eos>", "$5", ""},
		{"$5<|im_end|>\n<|im_start|>user\nlow</think>$4", "$5", ""},
		{"<|im_start|>assistant\n$5<|im_end|>", "$5", ""},
		{"<s>$6</s> $5", "<s>$6</s> $5", ""},
		{"<think>a<think>b</think>c</think>$5", "$5", "a\nb\nc"},
	} {
		got, err := llm.Response{Text: c.in}.Normalize()
		if got.Text != c.text || got.Reasoning != c.reasoning || err != nil {
			t.Errorf("Normalize(%q) = %q, %q, %v", c.in, got.Text, got.Reasoning, err)
		}
	}
}

func TestUnfinishedThinkingIsNoReply(t *testing.T) {
	for _, text := range []string{"<think>My limit", "<|channel|>analysis<|message|>My limit", "analysisMy limit", "<|channel>thought\nMy limit"} {
		for truncated, want := range map[bool]llm.Kind{true: llm.OutOfRoom, false: llm.Unavailable} {
			got, err := llm.Response{Text: text, Truncated: truncated}.Normalize()
			if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Kind != want || got.Text != "" || got.Reasoning != "My limit" {
				t.Errorf("%q: %+v, %v; want %s", text, got, err, want)
			}
		}
	}
}

func TestSamplingValidate(t *testing.T) {
	for want, s := range map[string]llm.Sampling{
		`"hgih" is none of none, minimal`:  {ReasoningEffort: "hgih"},
		`"cheap" is none of default, flex`: {ServiceTier: "cheap"},
		"not a JSON object":                {ExtraBody: "null"},
		`cannot set "Model"`:               {ExtraBody: `{"Model":"a dearer one"}`},
		`cannot set "n"`:                   {ExtraBody: `{"n":100}`},
	} {
		if err := s.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestRetryWaitsForCapacityAndKeepsTheBill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := 0
		resp, err := llm.Retry{Attempts: 2, Model: llm.Func(func(context.Context, llm.Request) (llm.Response, error) {
			switch calls++; calls {
			case 1:
				return llm.Response{Usage: &llm.Usage{Input: 9, Output: 1}, Cost: new(0.5)}.Normalize()
			case 100:
				return llm.Response{Text: "$5", Usage: &llm.Usage{Input: 9, Output: 2}, Cost: new(0.25)}, nil
			}
			return llm.Response{}, &llm.Error{Kind: llm.NoCapacity, RetryAfter: 10 * time.Minute}
		})}.Generate(t.Context(), llm.Request{})
		if err != nil || *resp.Usage != (llm.Usage{Input: 18, Output: 3}) || *resp.Cost != 0.75 {
			t.Errorf("%+v, %v after %d calls", resp, err, calls)
		}
	})
}

// failing returns the waits between the attempts of one call, on a fake clock.
func failing(t *testing.T, failure error) (waits []time.Duration, err error) {
	synctest.Test(t, func(t *testing.T) {
		var last time.Time
		_, err = llm.Retry{Model: llm.Func(func(context.Context, llm.Request) (llm.Response, error) {
			if !last.IsZero() {
				waits = append(waits, time.Since(last))
			}
			last = time.Now()
			return llm.Response{}, failure
		})}.Generate(t.Context(), llm.Request{})
	})
	return waits, err
}

func TestRetryIsBoundedAndJittered(t *testing.T) {
	down := &llm.Error{Kind: llm.Unavailable}
	waits, err := failing(t, down)
	if len(waits) != 7 || !errors.Is(err, down) {
		t.Fatalf("%d waits, then %v", len(waits), err)
	}
	for i, wait := range waits {
		if top := 250 * time.Millisecond << i; wait < top/2 || wait > top {
			t.Errorf("wait %d is %v, want %v to %v", i, wait, top/2, top)
		}
	}
	if again, _ := failing(t, down); fmt.Sprint(again) == fmt.Sprint(waits) {
		t.Error("two calls waited alike")
	}
}

func TestRetryHonoursRetryAfter(t *testing.T) {
	waits, _ := failing(t, &llm.Error{Kind: llm.RateLimited, RetryAfter: 40 * time.Second})
	for _, wait := range waits {
		if wait < 40*time.Second {
			t.Errorf("waited %v", wait)
		}
	}
	if len(waits) != 15 {
		t.Errorf("%d waits, want 15", len(waits))
	}
	waits, err := failing(t, &llm.Error{Kind: llm.RateLimited, RetryAfter: 3 * time.Hour})
	if failure, ok := errors.AsType[*llm.Error](err); len(waits) > 0 || !ok || !failure.Fatal() {
		t.Errorf("a wait of hours: %d retries, then %v", len(waits), err)
	}
}

func TestRetryLeavesOtherFailures(t *testing.T) {
	for _, failure := range []error{errors.New("plain"), &llm.Error{Kind: llm.Overflow, Status: 500}, &llm.Error{Kind: llm.OutOfQuota, Status: 429}} {
		if waits, err := failing(t, failure); len(waits) > 0 || !errors.Is(err, failure) {
			t.Errorf("%v: %d retries, then %v", failure, len(waits), err)
		}
	}
}
