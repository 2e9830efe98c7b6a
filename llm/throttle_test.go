package llm_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/haggle/haggle/llm"
)

func TestAThrottleIsSharedAndHeedsTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := llm.Func(func(context.Context, llm.Request) (llm.Response, error) {
			time.Sleep(10 * time.Second)
			return llm.Response{Text: "x"}, nil
		})
		throttle, began := llm.NewThrottle(1, 2, 0), time.Now()
		first, second := throttle.Wrap(slow), throttle.Wrap(slow)
		go func() { _, _ = first.Generate(t.Context(), llm.Request{}) }()
		synctest.Wait()

		hurried, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := second.Generate(hurried, llm.Request{}); !errors.Is(err, context.DeadlineExceeded) || time.Since(began) != time.Second {
			t.Errorf("%v after %v", err, time.Since(began))
		}
		// Two requests a minute: this one starts 30 seconds after the first.
		if _, err := second.Generate(t.Context(), llm.Request{}); err != nil || time.Since(began) != 40*time.Second {
			t.Errorf("%v after %v", err, time.Since(began))
		}
	})
}
