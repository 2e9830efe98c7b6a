package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/fakeserver"
	"github.com/haggle/haggle/llm"
)

// testdata/format1.db must never be rewritten. It was played by the test server's
// canned model, and has two finished trials, a faulted one, and one stopped after two calls.
func TestFormat1OpensWholeAndResumes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.db")
	data, err := os.ReadFile("testdata/format1.db")
	if err := errors.Join(err, os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
	reader, err := OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	// Every stored field must still have a place to go.
	for query, newValue := range map[string]func() any{
		"SELECT design FROM run": func() any { return new(experiment.Design) }, "SELECT result FROM trials": func() any { return new(resultRow) },
		"SELECT call FROM calls": func() any { return new(callRow) },
	} {
		if err := each(reader.view, func(rows *sql.Rows) error {
			err := rows.Scan(&data)
			decoder := json.NewDecoder(bytes.NewReader(data))
			decoder.DisallowUnknownFields()
			return errors.Join(err, decoder.Decode(newValue()))
		}, query); err != nil {
			t.Errorf("%s: %v", query, err)
		}
	}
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

	calls := 0
	runner := experiment.Runner{Concurrency: 1, Models: map[string]llm.Model{"compat:m": llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) {
		calls++
		return fakeserver.Haggle(req), nil
	})}}
	writer, err := OpenWriter(path)
	if err != nil {
		t.Fatal(err)
	}
	progress, err = runner.Record(t.Context(), design, writer)
	if err := errors.Join(err, writer.Close()); err != nil || progress.Done != 4 || calls != 12 {
		t.Errorf("%+v after %d calls, %v", progress, calls, err)
	}
}
