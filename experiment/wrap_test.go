package experiment_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
)

func ExampleBudget() {
	var model llm.Model = llm.Func(func(context.Context, llm.Request) (llm.Response, error) { // stands in for a real one
		return llm.Response{Text: "Hello.", Usage: &llm.Usage{Input: 20, Output: 100}}, nil
	})
	budget := experiment.NewBudget(0.01)
	model = budget.Wrap(model, experiment.TokenPrice{Input: 2.5, Output: 10})
	model = llm.NewThrottle(8, 0, 0).Wrap(model)
	model = llm.Retry{Model: model}

	request := llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Hi."}}}
	for calls := 0; ; calls++ {
		if _, err := model.Generate(context.Background(), request); errors.Is(err, experiment.ErrBudget) {
			fmt.Printf("%d calls, $%.4f\n", calls, budget.Spent())
			return
		}
	}
	// Output: 9 calls, $0.0095
}

func TestAWrappedModelReportsTheAttemptsThatWereCut(t *testing.T) {
	const wholeReply = 1500
	billed := 0
	model := llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) {
		output := min(wholeReply, req.MaxTokens)
		billed += output
		return llm.Response{Text: "So.", Truncated: output < wholeReply, Usage: &llm.Usage{Input: 5, Output: output}}, nil
	})
	resp, err := experiment.NewBudget(1).Wrap(model, experiment.TokenPrice{Input: 1, Output: 1}).Generate(t.Context(), llm.Request{})
	if err != nil || billed != 2524 || *resp.Usage != (llm.Usage{Input: 10, Output: 2524}) {
		t.Errorf("%d tokens billed and %+v reported, %v", billed, resp.Usage, err)
	}
}
