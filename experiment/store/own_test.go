package store_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/llm"
)

// committee asks three advisers at once, and sends the first one's words.
func committee(kit experiment.Kit) (agent.Agent, error) {
	if kit.Settings == "" {
		return nil, errors.New("it needs a mood")
	}
	return agent.Func(func(ctx context.Context, view agent.View) (agent.Move, error) {
		var moves [3]agent.Move
		var errs [3]error
		var all sync.WaitGroup
		for i := range moves {
			advised := view
			advised.Brief.Instructions = []string{fmt.Sprint("Be ", kit.Settings, ", adviser ", i)}
			all.Go(func() { moves[i], errs[i] = agent.LLM{Model: kit.Model}.Respond(ctx, advised) })
		}
		all.Wait()
		return moves[0], errors.Join(errs[:]...)
	}), nil
}

func withOwnCode(t *testing.T) *bench {
	b := newBench(t, 1)
	b.design.Conditions, b.design.Survey = b.design.Conditions[:1], false
	b.design.Conditions[0].Seller = experiment.Side{Agent: "committee", Model: "m", Settings: "firm"}
	b.design.Labeler = experiment.Labeler{Name: "mine", Model: "m"}
	b.runner.Agents = map[string]func(experiment.Kit) (agent.Agent, error){"committee": committee}
	b.runner.Labelers = map[string]func(experiment.Kit) (label.Labeler, error){
		"mine": func(kit experiment.Kit) (label.Labeler, error) { return label.Model{Model: kit.Model}, nil },
	}
	return b
}

// Three turns of three advisers, three of the buyer, and a label for each turn.
const ownCalls = 3*3 + 3 + 6

func TestOwnCodeResumesFromAnyCall(t *testing.T) {
	for stopAt := 1; stopAt < ownCalls; stopAt++ {
		b := withOwnCode(t)
		ctx, cancel := context.WithCancel(t.Context())
		b.interfere = func(n int, _ llm.Request, _ *llm.Response) error {
			if n == stopAt {
				cancel()
			}
			return nil
		}
		if _, err := b.record(ctx); !errors.Is(err, context.Canceled) {
			t.Fatalf("stopped at %d: %v", stopAt, err)
		}
		b.finish(ownCalls - b.calls)
		if outcome := b.results()[0].Outcome(); outcome.End != dialogue.Agreed {
			t.Errorf("stopped at %d: %v", stopAt, outcome)
		}
	}
}

func TestOwnCodeIsRetriedAndKeptToTheBudget(t *testing.T) {
	b := withOwnCode(t)
	b.runner.Budget = 0.008
	b.interfere = func(n int, _ llm.Request, _ *llm.Response) error {
		if n == 1 {
			return &llm.Error{Kind: llm.Unavailable, Status: 500}
		}
		return nil
	}
	if p, err := b.record(t.Context()); !errors.Is(err, experiment.ErrBudget) || p.Faults > 0 || b.calls < 3 || b.spent > b.runner.Budget {
		t.Errorf("%+v after %d calls for $%v, %v", p, b.calls, b.spent, err)
	}
}

func TestOwnCodeIsCheckedBeforeAnyCall(t *testing.T) {
	for want, change := range map[string]func(*bench){
		"agent committee: it needs a mood":        func(b *bench) { b.design.Conditions[0].Seller.Settings = "" },
		`"committee"; add it to Runner.Agents`:    func(b *bench) { b.runner.Agents = nil },
		`"mine"; add it to Runner.Labelers`:       func(b *bench) { b.runner.Labelers = nil },
		"both an agent and a strategy":            func(b *bench) { b.design.Conditions[0].Seller.Strategy = "linear" },
		"since they are for a Go agent of your o": func(b *bench) { b.design.Conditions[0].Buyer.Settings = "x" },
	} {
		b := withOwnCode(t)
		change(b)
		if _, err := b.record(t.Context()); !strings.Contains(fmt.Sprint(err), want) || b.calls > 0 {
			t.Errorf("want %q, got %v after %d calls", want, err, b.calls)
		}
	}
}

func TestAChangedSettingIsNoticed(t *testing.T) {
	b := withOwnCode(t)
	b.finish(ownCalls)
	b.design.Conditions[0].Seller.Settings = "soft"
	_, err := b.record(t.Context())
	if _, refused := errors.AsType[*store.DesignError](err); !refused || !strings.Contains(err.Error(), `settings: was "firm", now "soft"`) {
		t.Error(err)
	}
}
