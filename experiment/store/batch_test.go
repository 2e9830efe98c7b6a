package store_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/provider"
	"github.com/haggle/haggle/prompt"
)

// batchRun is six anchoring trials, with a model labeler, a survey and a fork, on one server.
type batchRun struct {
	*testing.T
	server      *fakeserver.Batches
	model, path string
	design      experiment.Design
	budget      float64
	wrapJournal func(*store.Writer) experiment.Journal
}

func inEachFormat(t *testing.T, test func(newRun func(*fakeserver.Batches) *batchRun)) {
	for _, model := range []string{"openai:m", "anthropic:m"} {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			test(func(server *fakeserver.Batches) *batchRun {
				d := anchoring.Design(model, prompt.Wording{})
				d.Scenarios, d.Repeats, d.Labeler.Kind = d.Scenarios[:2], 1, "model"
				d.Conditions[2].Fork = experiment.Fork{From: d.Conditions[0].Name, At: 4}
				d.Prices = map[string]experiment.TokenPrice{model: {Input: 1, Output: 2}}
				return &batchRun{T: t, server: server.Start(t), model: model, path: filepath.Join(t.TempDir(), "run.db"), design: d}
			})
		})
	}
}

func (r *batchRun) runner(inBatches bool) experiment.Runner {
	model, err := provider.Open(r.model, provider.Options{BaseURL: r.server.URL})
	if err != nil {
		r.Fatal(err)
	}
	return experiment.Runner{Models: map[string]llm.Model{r.model: model}, Batch: inBatches, RetryWait: time.Microsecond, Budget: r.budget}
}

func (r *batchRun) play(ctx context.Context, inBatches bool) (experiment.Progress, error) {
	w, err := store.OpenWriter(r.path)
	if err != nil {
		r.Fatal(err)
	}
	var journal experiment.Journal = w
	if r.wrapJournal != nil {
		journal = r.wrapJournal(w)
	}
	progress, err := r.runner(inBatches).Record(ctx, r.design, journal)
	return progress, errors.Join(err, w.Close())
}

func (r *batchRun) finish(inBatches bool) experiment.Progress {
	r.Helper()
	progress, err := r.play(r.Context(), inBatches)
	if err != nil || progress.Done != progress.Planned || progress.InBatches != 0 {
		r.Fatalf("%+v, %v", progress, err)
	}
	return progress
}

func (r *batchRun) results() (all []experiment.Result) {
	reader, err := store.OpenReader(r.path)
	if err != nil {
		r.Fatal(err)
	}
	defer reader.Close()
	for result, err := range reader.Results() {
		if err != nil {
			r.Fatal(err)
		}
		all = append(all, result)
	}
	return all
}

// paid counts the requests that the server has run.
func (r *batchRun) paid() int {
	batches, n := r.server.Sizes()
	for _, size := range batches {
		n += size
	}
	return n
}

func (r *batchRun) expectAs(direct *batchRun) {
	r.Helper()
	if diff := cmp.Diff(direct.results(), r.results(), cmpopts.IgnoreFields(experiment.Result{}, "Bill")); diff != "" {
		r.Error(diff)
	}
}

func (r *batchRun) cost(p experiment.Progress) float64 {
	dollars, _ := p.Bill.Cost(r.design.Prices)
	return dollars + p.Bill.Unaccounted(r.design.Prices)
}

func TestABatchRunIsTheDirectRunAtHalfPrice(t *testing.T) {
	inEachFormat(t, func(newRun func(*fakeserver.Batches) *batchRun) {
		direct, r := newRun(&fakeserver.Batches{}), newRun(&fakeserver.Batches{})
		whole, half := direct.finish(false), r.finish(true)
		r.expectAs(direct)
		batches, directCalls := r.server.Sizes()
		if r.paid() != direct.paid() || directCalls > 0 || batches[0] != 4 || half.Round != len(batches) || half.Bill.Total().Calls != r.paid() {
			r.Errorf("%v and %d direct calls in %d rounds, against %d", batches, directCalls, half.Round, direct.paid())
		}
		if math.Abs(2*r.cost(half)-r.cost(whole)) > 1e-12 {
			r.Errorf("it cost %v, against %v", r.cost(half), r.cost(whole))
		}
		estimate, _ := r.runner(true).Estimate(r.design)
		if low := estimate.Low[r.model]; low.Batch != low.Usage || half.Round < estimate.Rounds[0] || half.Round > estimate.Rounds[1] {
			r.Errorf("%d rounds, and the estimate was %v, of %+v", half.Round, estimate.Rounds, low)
		}
	})
}

// killed is a journal that stores nothing once the process is taken to be dead.
type killed struct {
	*store.Writer
	isDead func() bool
}

func (d killed) SaveCall(key experiment.Key, call experiment.Call) error {
	if d.isDead() {
		return errors.New("killed")
	}
	return d.Writer.SaveCall(key, call)
}

func (d killed) QueueCall(key experiment.Key, call experiment.Call) error {
	return d.SaveCall(key, call)
}

func TestAKillAtAnyMomentPaysForNothingTwice(t *testing.T) {
	inEachFormat(t, func(newRun func(*fakeserver.Batches) *batchRun) {
		direct := newRun(&fakeserver.Batches{})
		direct.finish(false)
		// A round of four calls saves them before its batch is made, again after, and then their results.
		for saves := range 16 {
			r, left := newRun(&fakeserver.Batches{}), 12+saves
			r.budget = 1
			r.wrapJournal = func(w *store.Writer) experiment.Journal { return killed{w, func() bool { left--; return left < 0 }} }
			if _, err := r.play(r.Context(), true); err == nil {
				r.Fatal("it was not killed")
			}
			r.wrapJournal = nil
			progress := r.finish(saves%3 > 0) // at times it leaves the batches
			if r.expectAs(direct); r.paid() != direct.paid() || progress.Bill.Total().Uncounted != 0 {
				r.Errorf("killed after %d saves, it paid for %d calls against %d: %+v", saves, r.paid(), direct.paid(), progress.Bill)
			}
		}
	})
}

func TestALostAnswerToACreationIsLookedForBeforeItIsSentAgain(t *testing.T) {
	inEachFormat(t, func(newRun func(*fakeserver.Batches) *batchRun) {
		direct, r := newRun(&fakeserver.Batches{}), newRun(&fakeserver.Batches{
			Created: func(batch, _ int) (string, fakeserver.Reply) {
				return "", fakeserver.Reply{Status: []int{200, 504}[batch%2]}
			},
		})
		direct.finish(false)
		if r.finish(true); r.paid() != direct.paid() {
			r.Errorf("it paid for %d calls against %d", r.paid(), direct.paid())
		}
	})
}

func TestFailedAndExpiredLinesGoInTheNextRound(t *testing.T) {
	inEachFormat(t, func(newRun func(*fakeserver.Batches) *batchRun) {
		direct, r := newRun(&fakeserver.Batches{}), newRun(&fakeserver.Batches{Fate: func(batch, line int, body string) int {
			switch {
			case strings.Contains(body, `"temperature"`):
				return 400
			case batch == 3:
				return fakeserver.Expired
			case batch == 5 && line == 1:
				return 500
			}
			return 200
		}})
		whole, half := direct.finish(false), r.finish(true)
		r.expectAs(direct)
		if math.Abs(2*r.cost(half)-r.cost(whole)) > 1e-12 || !slices.Equal(half.Bill[r.model].Dropped, []string{"temperature"}) {
			r.Errorf("it cost %v, against %v: %+v", r.cost(half), r.cost(whole), half.Bill)
		}
	})
}

func TestALineThatCannotSucceedFaultsItsTrialAlone(t *testing.T) {
	for status, tries := range map[int]int{413: 1, 500: 4} {
		inEachFormat(t, func(newRun func(*fakeserver.Batches) *batchRun) {
			seen, doomed := 0, ""
			r := newRun(&fakeserver.Batches{Fate: func(_, _ int, body string) int {
				if doomed == "" && strings.Contains(strings.ToLower(body), "anchor") {
					doomed = body
				}
				if body == doomed {
					seen++
					return status
				}
				return 200
			}})
			if progress, err := r.play(r.Context(), true); err != nil || progress.Faults != 1 || progress.Done != 5 || seen != tries {
				r.Errorf("status %d was tried %d times: %+v, %v", status, seen, progress, err)
			}
		})
	}
}

func TestARoundShrinksToWhatTheProviderWillQueue(t *testing.T) {
	inEachFormat(t, func(newRun func(*fakeserver.Batches) *batchRun) {
		var r *batchRun
		r = newRun(&fakeserver.Batches{Created: func(_, size int) (string, fakeserver.Reply) {
			if size <= 2 {
				return "", fakeserver.Reply{}
			}
			return "token_limit_exceeded", fakeserver.Reply{Status: map[string]int{"anthropic:m": 413}[r.model]}
		}})
		direct := newRun(&fakeserver.Batches{})
		direct.finish(false)
		if r.finish(true); r.paid() != direct.paid() {
			r.Errorf("it paid for %d calls against %d", r.paid(), direct.paid())
		}
	})
}

func TestTheBudgetHoldsInBatches(t *testing.T) {
	inEachFormat(t, func(newRun func(*fakeserver.Batches) *batchRun) {
		direct, r := newRun(&fakeserver.Batches{}), newRun(&fakeserver.Batches{})
		r.budget = r.cost(direct.finish(false)) / 4
		if progress, err := r.play(r.Context(), true); !errors.Is(err, experiment.ErrBudget) || r.cost(progress) > r.budget || r.paid() == 0 {
			r.Errorf("it spent %v of %v: %v", r.cost(progress), r.budget, err)
		}
		r.budget = 1
		r.finish(true)
		if r.expectAs(direct); r.paid() != direct.paid() {
			r.Errorf("it paid for %d calls against %d", r.paid(), direct.paid())
		}
	})
}

// A voice sends a plain sentence when its call fails. A call that only waits must not pass for that.
func TestAVoiceWaitsForItsBatch(t *testing.T) {
	inEachFormat(t, func(newRun func(*fakeserver.Batches) *batchRun) {
		direct, r := newRun(&fakeserver.Batches{}), newRun(&fakeserver.Batches{})
		for _, run := range []*batchRun{direct, r} {
			run.design.Conditions[0].Seller = experiment.Side{Strategy: "boulware", Model: r.model}
			run.finish(run == r)
		}
		r.expectAs(direct)
	})
}

func TestABatchThatIsRefusedStopsTheRunAndCostsNothing(t *testing.T) {
	inEachFormat(t, func(newRun func(*fakeserver.Batches) *batchRun) {
		var r *batchRun
		r = newRun(&fakeserver.Batches{Created: func(int, int) (string, fakeserver.Reply) {
			return "model_not_found", fakeserver.Reply{Status: map[string]int{"anthropic:m": 400}[r.model]}
		}})
		if progress, err := r.play(r.Context(), true); !strings.Contains(fmt.Sprint(err), "refused the batch") || r.cost(progress) != 0 {
			r.Errorf("%+v, %v", progress, err)
		}
	})
}

func TestAnAgentWhoseRequestKeepsChangingFaults(t *testing.T) {
	inEachFormat(t, func(newRun func(*fakeserver.Batches) *batchRun) {
		r, asked := newRun(&fakeserver.Batches{}), atomic.Int64{}
		r.design.Conditions = r.design.Conditions[:1]
		r.design.Conditions[0].Seller = experiment.Side{Agent: "fickle", Model: r.model}
		runner := r.runner(true)
		runner.Agents = map[string]func(experiment.Kit) (agent.Agent, error){"fickle": func(kit experiment.Kit) (agent.Agent, error) {
			return agent.LLM{Model: llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
				req.System += fmt.Sprint(asked.Add(1))
				return kit.Model.Generate(ctx, req)
			})}, nil
		}}
		w, _ := store.OpenWriter(r.path)
		defer w.Close()
		if progress, err := runner.Record(r.Context(), r.design, w); err != nil || progress.Faults != 2 || progress.Round > 10 {
			r.Errorf("%+v, %v", progress, err)
		}
	})
}

func TestAServerWithNoBatchesStopsTheRun(t *testing.T) {
	inEachFormat(t, func(newRun func(*fakeserver.Batches) *batchRun) {
		r := newRun(&fakeserver.Batches{})
		r.server.URL = fakeserver.Canned(r.T, fakeserver.Reply{Body: `{"error":{"message":"Unexpected endpoint"}}`}).URL
		if _, err := r.play(r.Context(), true); !strings.Contains(fmt.Sprint(err), "no batch API") {
			r.Error(err)
		}
	})
}
