package llm_test

import (
	"context"
	"errors"
	"fmt"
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
		{"<think>a<think>b</think>c</think>$5", "$5", "a\nb\nc"},
	} {
		got, err := llm.Response{Text: c.in}.Normalize()
		if got.Text != c.text || got.Reasoning != c.reasoning || err != nil {
			t.Errorf("Normalize(%q) = %q, %q, %v", c.in, got.Text, got.Reasoning, err)
		}
	}
	_, err := llm.Response{Text: "<think>never done", Truncated: true}.Normalize()
	if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Kind != llm.OutOfRoom {
		t.Errorf("all thinking and no text: %v", err)
	}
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
