package store_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

func Example() {
	dir, _ := os.MkdirTemp("", "haggle")
	defer os.RemoveAll(dir)

	writer, err := store.OpenWriter(filepath.Join(dir, "run.db"))
	if err != nil {
		log.Print(err)
		return
	}
	defer writer.Close()
	design := anchoring.Design("", prompt.Wording{})
	for _, design.Repeats = range []int{1, 2} { // the second time plays only the second repeat
		progress, err := experiment.Runner{}.Record(context.Background(), design, writer)
		fmt.Println(progress.Done, err)
	}
	// Output:
	// 120 <nil>
	// 240 <nil>
}

// A trial with the fake model is six utterances and two surveys.
const callsPerTrial = 8

// bench is a run file, a design and a model whose calls are counted.
type bench struct {
	t         *testing.T
	path      string
	design    experiment.Design
	runner    experiment.Runner
	interfere func(n int, req llm.Request, resp *llm.Response) error

	mu    sync.Mutex
	calls int
	spent float64
}

func newBench(t *testing.T, listings int) *bench {
	b := &bench{t: t, path: filepath.Join(t.TempDir(), "a run?#%.db"), design: anchoring.Design("m", prompt.Wording{})}
	b.design.Scenarios, b.design.Repeats = b.design.Scenarios[:listings], 1
	b.design.Prices = map[string]experiment.TokenPrice{"m": {Input: 2.5, Output: 10}}
	b.runner = experiment.Runner{Concurrency: 1, Grace: time.Minute, RetryWait: time.Microsecond, Models: map[string]llm.Model{"m": b}}
	return b
}

func (b *bench) Generate(_ context.Context, req llm.Request) (llm.Response, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	resp := fakeserver.Haggle(req)
	if b.calls++; b.interfere != nil {
		if err := b.interfere(b.calls, req, &resp); err != nil {
			return llm.Response{}, err
		}
	}
	if resp.Usage != nil {
		b.spent += (2.5*float64(resp.Usage.Input) + 10*float64(resp.Usage.Output)) / 1e6
	}
	return resp, nil
}

func (b *bench) record(ctx context.Context) (experiment.Progress, error) {
	writer, err := store.OpenWriter(b.path)
	if err != nil {
		return experiment.Progress{}, err
	}
	progress, err := b.runner.Record(ctx, b.design, writer)
	return progress, errors.Join(err, writer.Close())
}

// finish records the rest of the run, and checks how many calls that took.
func (b *bench) finish(wantCalls int) {
	b.t.Helper()
	before := b.calls
	p, err := b.record(b.t.Context())
	if err != nil || p.Done != b.design.Planned() || b.calls-before != wantCalls || p.Bill.Total().Calls != b.calls {
		b.t.Fatalf("%+v, %v, in %d calls; want %d", p, err, b.calls-before, wantCalls)
	}
}

func (b *bench) results() (results []experiment.Result) {
	reader, err := store.OpenReader(b.path)
	if err != nil {
		b.t.Fatal(err)
	}
	defer reader.Close()
	for result, err := range reader.Results() {
		if err != nil {
			b.t.Fatal(err)
		}
		results = append(results, result)
	}
	return results
}

func TestResumesFromAnyCall(t *testing.T) {
	whole := newBench(t, 1)
	want, err := whole.runner.Run(t.Context(), whole.design)
	if err != nil {
		t.Fatal(err)
	}
	for stopAt := 1; stopAt <= callsPerTrial+2; stopAt++ {
		b := newBench(t, 1)
		ctx, cancel := context.WithCancel(t.Context())
		b.interfere = func(n int, _ llm.Request, _ *llm.Response) error {
			if n == stopAt {
				cancel()
			}
			return nil
		}
		if _, err := b.record(ctx); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		b.finish(3*callsPerTrial - stopAt)
		b.finish(0)
		if diff := cmp.Diff(want, b.results()); diff != "" {
			t.Fatalf("stopped at call %d: %s", stopAt, diff)
		}
		if files, _ := os.ReadDir(filepath.Dir(b.path)); len(files) != 1 {
			t.Errorf("files left: %v", files)
		}
	}
}

func TestRepeatsOfOnePromptAreSeparateSamples(t *testing.T) {
	b := newBench(t, 1)
	b.design.Conditions, b.design.Repeats = b.design.Conditions[:1], 20
	b.design.Conditions[0].Seller.Persona, b.design.Conditions[0].Buyer.Persona = "", ""
	b.finish(20 * callsPerTrial)
}

func TestAFaultIsRetriedFromTheFailedStep(t *testing.T) {
	for name, c := range map[string]struct {
		interfere func(n int, _ llm.Request, resp *llm.Response) error
		kept      int
	}{
		"failed call": {func(n int, _ llm.Request, _ *llm.Response) error {
			if n == 4 {
				return &llm.Error{Kind: llm.Refused, Status: 400}
			}
			return nil
		}, 3},
		// The utterance is kept, or only the readable ones would survive.
		"unusable labels": {func(n int, _ llm.Request, resp *llm.Response) error {
			if n == 4 || n == 5 {
				resp.Text = "no idea"
			}
			return nil
		}, 3},
	} {
		b := newBench(t, 1)
		b.design.Labeler.Kind, b.design.Conditions, b.interfere = "model", b.design.Conditions[:1], c.interfere
		if p, err := b.record(t.Context()); p.Faults != 1 || p.Done != 0 || err != nil || b.results()[0].Fault == "" {
			t.Fatalf("%s: %+v, %v", name, p, err)
		}
		b.finish(callsPerTrial + 6 - c.kept)
	}
}

func TestAResumeKeepsRepliesAfterFailedVoices(t *testing.T) {
	const voicedTurns = 13
	voiced := func() *bench {
		b := newBench(t, 1)
		side := experiment.Side{Strategy: "linear", Model: "m"}
		b.design.Conditions = []experiment.Condition{{Name: "voiced", Seller: side, Buyer: side}}
		b.design.Labeler = experiment.Labeler{}
		b.interfere = func(n int, _ llm.Request, _ *llm.Response) error {
			if n == 2 || n == 3 {
				return &llm.Error{Kind: llm.BadRequest, Status: 400}
			}
			return nil
		}
		return b
	}
	whole, b := voiced(), voiced()
	whole.finish(voicedTurns)
	ctx, cancel := context.WithCancel(t.Context())
	failing := b.interfere
	b.interfere = func(n int, req llm.Request, resp *llm.Response) error {
		if n == 6 {
			cancel()
		}
		return failing(n, req, resp)
	}
	if _, err := b.record(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	b.finish(voicedTurns - 6)
	if diff := cmp.Diff(whole.results(), b.results()); diff != "" {
		t.Error(diff)
	}
}

func TestGrowingARunPaysOnlyForWhatIsNew(t *testing.T) {
	b := newBench(t, 2)
	b.finish(6 * callsPerTrial)
	first := b.results()
	b.design.Repeats++
	b.finish(6 * callsPerTrial)
	extra := b.design.Conditions[0]
	extra.Name = "extra"
	b.design.Conditions = append([]experiment.Condition{extra}, b.design.Conditions...)
	b.finish(4 * callsPerTrial)
	if diff := cmp.Diff(first[:3], b.results()[:3]); diff != "" {
		t.Error(diff)
	}
}

func refusedUnharmed(t *testing.T, b *bench, want string) {
	t.Helper()
	before, _ := os.ReadFile(b.path)
	calls := b.calls
	_, err := b.record(t.Context())
	after, _ := os.ReadFile(b.path)
	if err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(before, after) || b.calls != calls {
		t.Errorf("got %v, want an error with %q and no change", err, want)
	}
}

func TestOtherChangesAreRefusedByName(t *testing.T) {
	b := newBench(t, 2)
	b.design.Repeats = 2
	b.finish(12 * callsPerTrial)
	for want, change := range map[string]func(*experiment.Design){
		"seed: was 1, now 2":                    func(d *experiment.Design) { d.Seed = 2 },
		"repeats: was 2, now 1":                 func(d *experiment.Design) { d.Repeats = 1 },
		"scenarios: were 2, now 1":              func(d *experiment.Design) { d.Scenarios = d.Scenarios[:1] },
		"scenario road-bike buyer_target_minor": func(d *experiment.Design) { d.Scenarios[0].BuyerTarget.Amount-- },
		"condition baseline: was there":         func(d *experiment.Design) { d.Conditions = d.Conditions[1:] },
		"baseline buyer sampling temperature":   func(d *experiment.Design) { d.Conditions[0].Buyer.Sampling.Temperature = nil },
		`labeler kind: was "auto", now "model"`: func(d *experiment.Design) { d.Labeler.Kind = "model" },
		"wording start":                         func(d *experiment.Design) { d.Wording, _ = d.Wording.With(map[string]string{"start": "Go."}) },
	} {
		b.design = newBench(t, 2).design
		b.design.Repeats = 2
		change(&b.design)
		refusedUnharmed(t, b, want)
	}
}

func execSQL(t *testing.T, path, statement string) {
	db, err := sql.Open("sqlite", path)
	if err == nil {
		_, err = db.Exec(statement)
	}
	if err := errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestFilesThatAreNotOursToWrite(t *testing.T) {
	b := newBench(t, 1)
	b.path = filepath.Join(t.TempDir(), "run.db")
	b.finish(3 * callsPerTrial)
	writer, err := store.OpenWriter(b.path)
	if err != nil {
		t.Fatal(err)
	}
	refusedUnharmed(t, b, "being written by another run")
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	execSQL(t, b.path, "PRAGMA user_version = 4")
	refusedUnharmed(t, b, "written by a newer haggle: it has run format 4")

	b.path += "2"
	execSQL(t, b.path, "PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)")
	refusedUnharmed(t, b, "not a haggle run file")
	for _, text := range []string{"x", strings.Repeat("id,title\n", 100)} {
		if err := os.WriteFile(b.path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		refusedUnharmed(t, b, "not a haggle run file")
		if _, err := store.OpenReader(b.path); err == nil {
			t.Error("a text file was opened for reading")
		}
	}
}

func TestAFullDiskIsNamedAndTheRunResumes(t *testing.T) {
	b := newBench(t, 4)
	writer, err := store.OpenWriter(b.path)
	if err != nil {
		t.Fatal(err)
	}
	b.interfere = func(n int, _ llm.Request, _ *llm.Response) error {
		if n == 10 {
			return writer.FillDisk()
		}
		return nil
	}
	_, err = b.runner.Record(t.Context(), b.design, writer)
	if err := errors.Join(err, writer.Close()); err == nil || !strings.Contains(err.Error(), "the disk is full") {
		t.Fatal(err)
	}
	if p, err := b.record(t.Context()); p.Done != 12 || err != nil || b.calls > 12*callsPerTrial+1 {
		t.Errorf("%+v, %v after %d calls", p, err, b.calls)
	}
}

func TestReadingARunInProgress(t *testing.T) {
	b := newBench(t, 1)
	b.interfere = func(n int, _ llm.Request, _ *llm.Response) error {
		if n != callsPerTrial+3 {
			return nil
		}
		reader, err := store.OpenReader(b.path)
		if err != nil {
			return err
		}
		defer reader.Close()
		// The call in flight is there too, in case it is the last.
		p, err := reader.Progress()
		calls, callsErr := reader.Calls(experiment.Key{Condition: anchoring.SellerAnchor, ScenarioID: "road-bike", Repeat: 1})
		if p.Done != 1 || p.Bill.Total().Calls != n || p.Bill.Total().Uncounted != 1 || len(calls) != 3 || calls[1].Purpose != "buyer" || calls[1].Response.Model != "fake-1" {
			t.Errorf("%+v, %+v", p, calls)
		}
		return errors.Join(err, callsErr)
	}
	b.finish(3 * callsPerTrial)
}
