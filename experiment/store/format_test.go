package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/plumbing/rundb"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

// testdata/format1.db must never be rewritten. It was played by the test server's
// canned model, and has two finished trials, a faulted one, and one stopped after two calls.
func TestFormat1OpensWholeAndResumes(t *testing.T) {
	path := copyOf(t, "format1.db")
	reader, err := OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	checkEveryFieldHasAPlace(t, reader)
	var endings []string
	for r, err := range reader.Results() {
		if endings = append(endings, r.String()+" "+string(r.Outcome().End)); err != nil {
			t.Fatal(err)
		}
		if r.Condition == "thinking" && r.Fault == "" && (r.Outcome().Deal.Amount != 520_00 || r.Notes[2].Reasoning != "Step 0. Some private sums." ||
			r.BuyerSurvey[2] != 2 || r.SellerPersona.Levels["AGR"] != -3 || len(r.SellerPersona.Adjectives) != 15 || r.Bill["compat:m"].Reported[0] != "fake-1") {
			t.Errorf("%#v", r)
		}
	}
	design := reader.Design()
	progress, err := reader.Progress()
	if want := []string{"voiced/bike/1 agreed", "thinking/bike/1 agreed", "voiced/bike/2 fault"}; !slices.Equal(endings, want) || progress.Faults != 1 || errors.Join(err, reader.Close()) != nil {
		t.Fatalf("%v, %+v, %v", endings, progress, err)
	}

	if progress, calls, err := resume(t, path, design); err != nil || progress.Done != 4 || calls != 12 {
		t.Errorf("%+v after %d calls, %v", progress, calls, err)
	}
}

func checkEveryFieldHasAPlace(t *testing.T, reader *Reader) {
	var data []byte
	for query, newValue := range map[string]func() any{
		"SELECT design FROM run": func() any { return new(experiment.Design) }, "SELECT result FROM trials": func() any { return new(resultRow) },
		"SELECT call FROM calls": func() any { return new(callRow) },
	} {
		if err := rundb.Each(reader.view, func(rows *sql.Rows) error {
			err := rows.Scan(&data)
			decoder := json.NewDecoder(bytes.NewReader(data))
			decoder.DisallowUnknownFields()
			return errors.Join(err, decoder.Decode(newValue()))
		}, query); err != nil {
			t.Errorf("%s: %v", query, err)
		}
	}
}

func copyOf(t *testing.T, fixture string) string {
	path := filepath.Join(t.TempDir(), "run.db")
	data, err := os.ReadFile("testdata/" + fixture)
	if err := errors.Join(err, os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

// resume plays the rest of a stored design with the test server's model, and counts the sides' calls.
func resume(t *testing.T, path string, design experiment.Design) (progress experiment.Progress, calls int, err error) {
	runner := experiment.Runner{Concurrency: 1, Models: map[string]llm.Model{"compat:m": llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) {
		if !strings.HasPrefix(req.System, "You label") {
			calls++
		}
		switch {
		case len(design.Games) == 0:
			return fakeserver.Haggle(req), nil
		case len(req.Messages) >= 7:
			return llm.Response{Text: "Very well.\n<accept/>"}, nil
		}
		return llm.Response{Text: "Less, please.\n<proposal>rent: $500; subletting: 10 days</proposal>"}, nil
	})}}
	writer, err := OpenWriter(path)
	if err != nil {
		t.Fatal(err)
	}
	progress, err = runner.Record(t.Context(), design, writer)
	return progress, calls, errors.Join(err, writer.Close())
}

// testdata/format2.db must never be rewritten. The test server's canned model played
// one trial in the flex tier, and three calls of the next, for which it reported a cost.
func TestFormat2OpensWholeAndResumes(t *testing.T) {
	path := copyOf(t, "format2.db")
	reader, err := OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	checkEveryFieldHasAPlace(t, reader)
	design := reader.Design()
	first, _, err := reader.Result(experiment.Key{Condition: "baseline", ScenarioID: "road-bike", Repeat: 1})
	if err := errors.Join(err, reader.Close()); err != nil {
		t.Fatal(err)
	}
	want := llm.Sampling{ReasoningEffort: "low", ServiceTier: "flex", ExtraBody: `{"top_k":4}`}
	if tally := first.Bill["compat:m"]; design.Conditions[0].Seller.Sampling != want || design.Prices["compat:m"].Flex.Output != 5 ||
		tally.Reasoning != 80 || tally.Flex != tally.Usage || first.Notes[2].ReasoningTokens != 10 {
		t.Errorf("%+v\n%+v", design.Conditions[0], first)
	}
	if progress, calls, err := resume(t, path, design); err != nil || progress.Done != 2 || calls != 5 || progress.Bill.Total().Charged != 0.75 {
		t.Errorf("%+v after %d calls, %v", progress, calls, err)
	}
}

// None of these may be rewritten. In each, a canned model finished one trial and was stopped
// in the next. The second release (328d6a7) wrote the one of format 2.
func TestStoppedTrialsOpenWholeAndResume(t *testing.T) {
	for file, want := range map[string]struct {
		calls int
		price dialogue.Price
		deal  terms.Deal
		batna float64
	}{
		"format2-game.db": {calls: 2, deal: terms.Deal{5, 0}},
		"format3-game.db": {calls: 2, deal: terms.Deal{5, 0}, batna: 20},
		"format3.db":      {calls: 5, price: dialogue.PriceOf(520_00)},
	} {
		t.Run(file, func(t *testing.T) {
			path := copyOf(t, file)
			reader, err := OpenReader(path)
			if err != nil {
				t.Fatal(err)
			}
			checkEveryFieldHasAPlace(t, reader)
			design := reader.Design()
			reader.Close()
			if progress, calls, err := resume(t, path, design); err != nil || progress.Deals != 2 || calls != want.calls {
				t.Fatalf("%+v after %d calls, %v", progress, calls, err)
			}
			if reader, err = OpenReader(path); err != nil {
				t.Fatal(err)
			}
			defer reader.Close()
			for r, err := range reader.Results() {
				talks := r.Transcript
				if err := errors.Join(err, talks.Validate()); err != nil || talks.Outcome().Deal != want.price || !slices.Equal(talks.AgreedTerms(), want.deal) {
					t.Errorf("%s: %v on %v, %v", r.Key, talks.Outcome(), talks.AgreedTerms(), err)
				}
				if r.Game != nil && (r.Game.Parties[1].BATNA != want.batna || len(r.Proposals) != 7) {
					t.Errorf("%s: %+v, with the proposals %v", r.Key, r.Game, r.Proposals)
				}
			}
			var format, moves int
			if err := reader.view.QueryRow("SELECT user_version, (SELECT count(*) FROM moves) FROM pragma_user_version").Scan(&format, &moves); format != 3 || moves != 0 {
				t.Errorf("format %d, with %d moves left, %v", format, moves, err)
			}
		})
	}
}

func TestAnUnknownKeyIsRefusedAsNewer(t *testing.T) {
	for _, key := range []string{
		"$.first", "$.conditions[0].mediator", "$.conditions[1].buyer.sampling.verbosity", "$.scenarios[0].extra",
		"$.wording.mediator", "$.conditions[0].wording.mediator", "$.conditions[0].fork.mediator",
	} {
		path := copyOf(t, "format1.db")
		db, err := rundb.Connect(path, "mode=rw")
		if err != nil {
			t.Fatal(err)
		}
		design, _, readErr := readDesign(db)
		// With nothing paid for, a design that merely differed would be replaced.
		_, err = db.Exec("DELETE FROM trials; DELETE FROM calls; UPDATE run SET design = json_set(design, ?, 'x')", key)
		if err := errors.Join(readErr, err, db.Close()); err != nil {
			t.Fatal(err)
		}
		before, _ := os.ReadFile(path)
		_, readErr = OpenReader(path)
		_, calls, writeErr := resume(t, path, design)
		after, _ := os.ReadFile(path)
		for _, err := range []error{readErr, writeErr} {
			name := key[strings.LastIndex(key, ".")+1:]
			if said := fmt.Sprint(err); !strings.Contains(said, "written by a newer haggle") || !strings.Contains(said, name) || calls > 0 || !bytes.Equal(before, after) {
				t.Errorf("%s: %v, after %d calls", key, err, calls)
			}
		}
	}
}

func TestEveryBuiltinTextIsListed(t *testing.T) {
	for _, language := range []string{"en", "ja"} {
		wording, _ := prompt.Builtin(language)
		for name, text := range wording.Texts() {
			if line := builtinLine(language, name, text); !strings.Contains(builtinTexts, line) {
				t.Errorf("so that stored runs still resume, add this to builtin_texts.txt and remove nothing: %s", line)
			}
		}
	}
}
