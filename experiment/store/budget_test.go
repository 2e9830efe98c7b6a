package store_test

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/llm"
)

func TestTheBudgetIsAHardCapOverResumes(t *testing.T) {
	for _, concurrency := range []int{1, 64} {
		b := newBench(t, 40)
		b.runner.Concurrency = concurrency
		// The bench charges no extra for a cache write. Left unstated, a surcharge would be reserved, and the worst case be higher.
		b.design.Prices["m"] = experiment.TokenPrice{Input: 2.5, CacheWrite: 2.5, Output: 10}
		for _, budget := range []float64{0.02, 0.02, 0.2} {
			b.runner.Budget = budget
			p, err := b.record(t.Context())
			billed, _ := p.Bill.Cost(b.design.Prices)
			// What is left is less than one call's worst case, which for a survey is 1.2 cents.
			if !errors.Is(err, experiment.ErrBudget) || b.spent > budget || b.spent < budget-0.012 || !cmp.Equal(billed, b.spent, cmpopts.EquateApprox(1e-9, 0)) {
				t.Fatalf("%d at once: spent %v of %v, billed %v: %v", concurrency, b.spent, budget, billed, err)
			}
		}
		if done := len(b.results()); done*callsPerTrial < b.calls/3 {
			t.Errorf("%d at once: %d calls finished only %d trials", concurrency, b.calls, done)
		}
		b.runner.Budget = 10
		b.finish(120*callsPerTrial - b.calls)
	}
}

func TestUnknownUsageCountsAtItsWorst(t *testing.T) {
	b := newBench(t, 5)
	b.runner.Budget = 0.2
	b.interfere = func(_ int, _ llm.Request, resp *llm.Response) error { resp.Usage = nil; return nil }
	for range 2 {
		p, err := b.record(t.Context())
		// Each call could have been 1,024 tokens at $10 a million, after a prompt of under half a cent.
		if _, known := p.Bill.Cost(b.design.Prices); !errors.Is(err, experiment.ErrBudget) || b.calls != 13 || known {
			t.Errorf("%d calls, cost known %v: %v", b.calls, known, err)
		}
	}
}

func TestAReplyCutByTheBudgetIsNotUsed(t *testing.T) {
	b := newBench(t, 1)
	b.runner.Budget = 0.01
	b.interfere = func(_ int, req llm.Request, resp *llm.Response) error {
		resp.Truncated = req.MaxTokens > 0 && req.MaxTokens < 4096
		return nil
	}
	if p, err := b.record(t.Context()); !errors.Is(err, experiment.ErrBudget) || b.calls != 1 || p.Faults > 0 {
		t.Fatalf("%+v, %v", p, err)
	}
	b.runner.Budget = 0
	b.finish(3 * callsPerTrial)
}

// dying is a run file whose process is killed: from then on, nothing more is stored.
type dying struct {
	*store.Writer
	dead atomic.Bool
}

var errKilled = errors.New("killed")

func (d *dying) SaveCall(key experiment.Key, call experiment.Call) error {
	if d.dead.Load() {
		return errKilled
	}
	return d.Writer.SaveCall(key, call)
}

func (d *dying) QueueCall(key experiment.Key, call experiment.Call) error {
	if d.dead.Load() {
		return errKilled
	}
	return d.Writer.QueueCall(key, call)
}

func (d *dying) SaveResult(r experiment.Result) error {
	if d.dead.Load() {
		return errKilled
	}
	return d.Writer.SaveResult(r)
}

// recordThroughKills resumes until the run ends, killing it at every so many calls.
func (b *bench) recordThroughKills(every int) (p experiment.Progress, kills int, err error) {
	for ; ; kills++ {
		writer, openErr := store.OpenWriter(b.path)
		if openErr != nil {
			b.t.Fatal(openErr)
		}
		journal := &dying{Writer: writer}
		b.interfere = func(n int, _ llm.Request, _ *llm.Response) error {
			journal.dead.CompareAndSwap(false, n%every == 0)
			return nil
		}
		p, err = b.runner.Record(b.t.Context(), b.design, journal)
		if err = errors.Join(err, writer.Close()); !errors.Is(err, errKilled) {
			return p, kills, err
		}
	}
}

func TestKilledCallsAreCountedAndTheRunStillFits(t *testing.T) {
	whole := newBench(t, 40)
	if _, err := whole.runner.Run(t.Context(), whole.design); err != nil {
		t.Fatal(err)
	}
	for _, budget := range []float64{0, 2 * whole.spent} {
		b := newBench(t, 40)
		b.runner.Budget, b.runner.Concurrency = budget, 16
		p, kills, err := b.recordThroughKills(180)
		certain, _ := p.Bill.Cost(b.design.Prices)
		most := certain + p.Bill.Unaccounted(b.design.Prices)
		if err != nil || p.Done != 120 || kills < 5 || certain >= b.spent || most < b.spent || budget > 0 && most > budget {
			t.Errorf("under $%.2f and %d kills: %d done, $%.2f to $%.2f shown, $%.2f billed: %v", budget, kills, p.Done, certain, most, b.spent, err)
		}
		stored := experiment.Bill{}
		for _, r := range b.results() {
			stored.Add(r.Bill)
		}
		if diff := cmp.Diff(p.Bill, stored); diff != "" {
			t.Errorf("the trials' bills do not add up to the run's: %s", diff)
		}
	}
}

func TestADroppedBudgetIsNoticed(t *testing.T) {
	b := newBench(t, 1)
	var warnings []string
	b.runner.Budget, b.runner.OnWarning = 0.02, func(message string) { warnings = append(warnings, message) }
	if _, err := b.record(t.Context()); !errors.Is(err, experiment.ErrBudget) {
		t.Fatal(err)
	}
	b.runner.Budget = 0
	for range 2 { // the second time there is nothing left to pay for
		if _, err := b.record(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "had a budget of $0.02") {
		t.Errorf("%q", warnings)
	}
}
