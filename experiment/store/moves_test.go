package store_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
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

func TestMovesAfterADamagedOneAreNeverJoinedToNewOnes(t *testing.T) {
	var stop func()
	var base, stopAt int
	b := withGoSeller(t, func(_ context.Context, view agent.View) (agent.Move, error) {
		if len(view.Transcript.Turns) == stopAt {
			stop()
		}
		return agent.Move{Text: fmt.Sprintf("I can do $%d.", base-len(view.Transcript.Turns))}, nil
	})
	b.design.Conditions[0].Buyer, b.design.Labeler = experiment.Side{Strategy: "linear"}, experiment.Labeler{}
	b.path = filepath.Join(t.TempDir(), "run.db")
	var warnings []string
	b.runner.OnWarning = func(warning string) { warnings = append(warnings, warning) }
	playUntil := func(turn, price int) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		stop, stopAt, base = cancel, turn, price
		if _, err := b.record(ctx); err != nil && !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
	playUntil(6, 9000)
	execSQL(t, b.path, "UPDATE moves SET move = '{' WHERE turn = 2")
	playUntil(2, 5000)
	playUntil(-1, 5000)
	want := []dialogue.Money{9000_00, 4998_00, 4996_00, 4994_00}
	got := b.results()[0].Transcript.Offers(dialogue.Seller)
	if !slices.Equal(got[:len(want)], want) || len(warnings) != 1 || !strings.Contains(warnings[0], "is damaged") {
		t.Errorf("the seller offered %v, with the warnings %q", got, warnings)
	}
}

// stopAfter records until the model has had so many more calls.
func (b *bench) stopAfter(calls int, journal func(*store.Writer) experiment.Journal) {
	ctx, cancel := context.WithCancel(b.t.Context())
	defer cancel()
	last, model := b.calls+calls, b.runner.Models["m"]
	runner := b.runner
	runner.Models = map[string]llm.Model{"m": llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		if b.calls+1 == last {
			cancel()
		}
		return model.Generate(ctx, req)
	})}
	writer, err := store.OpenWriter(b.path)
	if err != nil {
		b.t.Fatal(err)
	}
	defer writer.Close()
	if _, err := runner.Record(ctx, b.design, journal(writer)); err != nil && !errors.Is(err, context.Canceled) {
		b.t.Fatal(err)
	}
}

func withMoves(w *store.Writer) experiment.Journal    { return w }
func withoutMoves(w *store.Writer) experiment.Journal { return callsOnly{w} }

func TestANewCallAmidStoredRepliesLosesNoneOfThem(t *testing.T) {
	b := newBench(t, 1)
	b.path, b.design.Conditions = filepath.Join(t.TempDir(), "run.db"), b.design.Conditions[:1]
	b.stopAfter(5, withoutMoves)
	execSQL(t, b.path, "DELETE FROM calls WHERE seq IN (1, 3)")
	b.stopAfter(2, withMoves)
	b.stopAfter(callsPerTrial, withMoves)
	if len(b.results()) != 1 || b.calls != callsPerTrial+2 {
		t.Errorf("%d calls, where only the deleted two should be made twice", b.calls)
	}
}

func TestAVoiceThatTheLabelerFailedOnStaysUnvoiced(t *testing.T) {
	b := newBench(t, 1)
	b.design.Conditions, b.design.Opening, b.design.MaxTurns = b.design.Conditions[:1], false, 4
	b.design.Conditions[0].Seller = experiment.Side{Strategy: "linear", Model: "m"}
	b.design.Conditions[0].Buyer = experiment.Side{Strategy: "linear"}
	b.design.Labeler = experiment.Labeler{Kind: "model", Model: "m"}
	b.interfere = func(_ int, req llm.Request, resp *llm.Response) error {
		if req.Schema != "" {
			return &llm.Error{Kind: llm.Refused, Message: "no"}
		}
		_, plain, _ := strings.Cut(req.Messages[0].Text, "I can do")
		resp.Text = "My friend, I can do" + plain
		return nil
	}
	b.stopAfter(3, withoutMoves)
	b.stopAfter(100, withoutMoves)
	if first := b.results()[0].Transcript.Turns[0].Text; !strings.HasPrefix(first, "I can do") {
		t.Errorf("the first turn became %q", first)
	}
}

func TestAStoredAnswerThatWasNeverAskedForAgainIsNotNow(t *testing.T) {
	own := fakeserver.Start(t, func(int, fakeserver.Request) fakeserver.Reply {
		return fakeserver.Reply{Body: `{"text":"I can do $470.","state":"offer","price":900}`}
	})
	b := newBench(t, 1)
	b.path, b.design.Conditions = filepath.Join(t.TempDir(), "run.db"), b.design.Conditions[:1]
	b.design.Conditions[0].Seller, b.design.Survey = experiment.Side{Agent: own.URL}, false
	b.design.Labeler = experiment.Labeler{}
	b.stopAfter(2, withoutMoves)
	// Each turn is now the agent's answer and the buyer's reply, with no second try between them.
	execSQL(t, b.path, "DELETE FROM calls WHERE seq % 3 = 1")
	asked := len(own.Requests())
	b.stopAfter(100, withMoves)
	if more := len(own.Requests()) - asked; b.calls != 3 || more != 2 {
		t.Errorf("%d calls to the model in all, and %d more to the agent", b.calls, more)
	}
}
