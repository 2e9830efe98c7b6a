package store_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/core/engine"
	"github.com/haggle/haggle/llm"
)

// withGoSeller gives the seller's turns to a function, in one trial with no survey.
func withGoSeller(t *testing.T, seller agent.Func) *bench {
	b := newBench(t, 1)
	b.design.Conditions, b.design.Survey, b.design.Opening = b.design.Conditions[:1], false, false
	b.design.Conditions[0].Seller = experiment.Side{Agent: "mine"}
	b.runner.Agents = map[string]func(experiment.Kit) (agent.Agent, error){
		"mine": func(experiment.Kit) (agent.Agent, error) { return seller, nil },
	}
	return b
}

func TestAResumeAsksAGoAgentOnlyForTheMovesThatAreLeft(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	asked := 0
	b := withGoSeller(t, func(context.Context, agent.View) (agent.Move, error) {
		if asked++; asked == 3 {
			cancel()
		}
		return agent.Move{Text: fmt.Sprintf("I can do $%d.", 900-asked)}, nil // never the same move twice
	})
	if _, err := b.record(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	b.finish(2)
	want := []dialogue.Money{899_00, 898_00, 897_00, 896_00}
	if got := b.results()[0].Transcript.Offers(dialogue.Seller); asked != 4 || !slices.Equal(got, want) {
		t.Errorf("it was asked %d times, and offered %v", asked, got)
	}
}

func TestAStoredReadingOutlastsAChangeOfLabeler(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	b := withGoSeller(t, func(_ context.Context, view agent.View) (agent.Move, error) {
		if len(view.Transcript.Turns) == 2 {
			cancel()
		}
		return agent.Move{Text: "I can do $450."}, nil
	})
	var labeler label.Labeler = label.Rules{}
	b.design.Labeler = experiment.Labeler{Name: "mine"}
	b.runner.Labelers = map[string]func(experiment.Kit) (label.Labeler, error){
		"mine": func(experiment.Kit) (label.Labeler, error) { return labeler, nil },
	}
	if _, err := b.record(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	labeler = label.Func(func(context.Context, dialogue.Transcript, dialogue.Role, string) (label.Reading, error) {
		return label.Reading{Act: dialogue.Act{State: dialogue.Breakdown}}, nil
	})
	b.finish(1)
	turns := b.results()[0].Transcript.Turns
	if len(turns) != 4 || turns[0].Act != dialogue.OfferOf(450_00) || turns[3].State != dialogue.Breakdown {
		t.Errorf("got %+v", turns)
	}
}

// Every trial waits at each of the seller's turns until all are waiting, which one worker
// can reach only if a waiting trial holds none.
func TestATrialThatWaitsHoldsNoWorker(t *testing.T) {
	const trials = 5
	for _, journal := range []string{"file", "memory"} {
		t.Run(journal, func(t *testing.T) {
			var waiting []func()
			round := 0
			b := withGoSeller(t, func(_ context.Context, view agent.View) (agent.Move, error) {
				if len(view.Transcript.Turns)/2 < round {
					return agent.Move{Text: "I can do $900."}, nil
				}
				return agent.Move{}, &engine.Later{Notify: func(ready func()) {
					if waiting = append(waiting, ready); len(waiting) < trials {
						return
					}
					for _, ready := range waiting {
						ready()
					}
					waiting, round = nil, round+1
				}}
			})
			b.design.Repeats = trials
			var results []experiment.Result
			if journal == "file" {
				b.finish(4 * trials)
				results = b.results()
			} else {
				results, _ = b.runner.Run(t.Context(), b.design)
			}
			if len(results) != trials || b.calls != 4*trials || round != 4 {
				t.Fatalf("%d results after %d calls and %d rounds", len(results), b.calls, round)
			}
			for _, r := range results {
				if r.Outcome().Deal != dialogue.PriceOf(900_00) || r.Bill.Total().Calls != 4 {
					t.Errorf("%s: %v after %d calls", r.Key, r.Outcome(), r.Bill.Total().Calls)
				}
			}
		})
	}
}

func TestARunStopsWhileATrialWaits(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	b := withGoSeller(t, func(context.Context, agent.View) (agent.Move, error) {
		return agent.Move{}, &engine.Later{Notify: func(func()) { go cancel() }}
	})
	if p, err := b.record(ctx); !errors.Is(err, context.Canceled) || p.Faults > 0 {
		t.Errorf("%+v, %v", p, err)
	}
}

// callsOnly has the methods of the released Journal, and no others.
type callsOnly struct{ experiment.Journal }

func TestAJournalThatKeepsNoMovesResumesFromAnyCall(t *testing.T) {
	for stopAt := 1; stopAt < callsPerTrial; stopAt++ {
		b := newBench(t, 1)
		b.design.Conditions = b.design.Conditions[:1]
		ctx, cancel := context.WithCancel(t.Context())
		b.interfere = func(n int, _ llm.Request, _ *llm.Response) error {
			if n == stopAt {
				cancel()
			}
			return nil
		}
		b.runner.OnWarning = func(warning string) { t.Error(warning) }
		var p experiment.Progress
		for _, ctx := range []context.Context{ctx, t.Context()} {
			writer, err := store.OpenWriter(b.path)
			if err != nil {
				t.Fatal(err)
			}
			p, _ = b.runner.Record(ctx, b.design, callsOnly{writer})
			writer.Close()
		}
		if p.Deals != 1 || b.calls != callsPerTrial {
			t.Errorf("stopped at %d: %+v after %d calls", stopAt, p, b.calls)
		}
	}
}

func TestARenamedStudyResumes(t *testing.T) {
	b := newBench(t, 1)
	b.finish(3 * callsPerTrial)
	b.design.Name, b.design.Repeats = "a better name", 2
	b.finish(3 * callsPerTrial)
}

func TestAMergeKeepsTheMovesOfTheCopyThatGotFurther(t *testing.T) {
	asked := 0
	stoppedAt := func(turns int) *bench {
		ctx, cancel := context.WithCancel(t.Context())
		b := withGoSeller(t, func(_ context.Context, view agent.View) (agent.Move, error) {
			if asked++; len(view.Transcript.Turns) == turns {
				cancel()
			}
			return agent.Move{Text: "I can do $9,000."}, nil
		})
		b.design.Conditions[0].Buyer, b.design.Labeler = experiment.Side{Strategy: "linear"}, experiment.Labeler{}
		if _, err := b.record(ctx); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		return b
	}
	behind, ahead := stoppedAt(2), stoppedAt(6)
	merged := filepath.Join(t.TempDir(), "merged.db")
	if _, err := store.Merge(t.Context(), merged, behind.path, ahead.path); err != nil {
		t.Fatal(err)
	}
	behind.path, asked = merged, 0
	if behind.finish(0); asked != 10-4 {
		t.Errorf("the agent was asked for %d more of its 10 moves", asked)
	}
}

func TestReviewsModelIsSafeForConcurrentUse(t *testing.T) {
	b := newBench(t, 1)
	b.finish(3 * callsPerTrial)
	source, err := store.OpenReader(b.path)
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	journal, err := store.OpenWriter(filepath.Join(t.TempDir(), "review.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer journal.Close()
	p, err := b.runner.Review(t.Context(), b.design, source.Result, journal, func(ctx context.Context, model llm.Model, _ experiment.Result) error {
		var errs [8]error
		var all sync.WaitGroup
		for i := range errs {
			all.Go(func() {
				_, errs[i] = model.Generate(ctx, llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "Well?"}}})
			})
		}
		all.Wait()
		return errors.Join(errs[:]...)
	})
	if err != nil || p.Done != 3 || p.Bill.Total().Calls != 3*8 {
		t.Errorf("%+v, %v", p, err)
	}
}
