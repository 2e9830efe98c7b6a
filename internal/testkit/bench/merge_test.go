package bench_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/plumbing/rundb"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
)

// BenchmarkMerge times the built command. Run it with -benchtime 1x. The largest size needs 8 GB of disk.
func BenchmarkMerge(b *testing.B) {
	haggle := build(b)
	for _, size := range []struct{ shards, repeats int }{{100, 1_700}, {100, 5_000}, {100, 16_700}, {1000, 2_000}} {
		d := design(size.repeats)
		d.Scenarios = d.Scenarios[:20]
		b.Run(fmt.Sprintf("%d trials in %d shards", d.Planned(), size.shards), func(b *testing.B) {
			out := filepath.Join(b.TempDir(), "run.db")
			arguments := append([]string{"merge", out}, makeShards(b, d, size.shards)...)
			for b.Loop() {
				b.ReportMetric(peakMegabytes(b, exec.Command(haggle, arguments...), ""), "peak-MB")
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(d.Planned()), "µs/trial")
			info, err := os.Stat(out)
			check(b, err)
			b.ReportMetric(float64(info.Size())/(1<<20), "file-MB")
		})
	}
}

// makeShards fills each with copies of one played trial and its calls, since playing them all would take far longer than the merge.
func makeShards(b *testing.B, d experiment.Design, of int) (paths []string) {
	dir, pilot := b.TempDir(), d
	pilot.Scenarios, pilot.Conditions, pilot.Repeats = d.Scenarios[:1], d.Conditions[:1], 1
	model := llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) { return fakeserver.Haggle(req), nil })
	sample := filepath.Join(dir, "pilot.db")
	w, err := store.OpenWriter(sample)
	check(b, err)
	_, err = experiment.Runner{Models: map[string]llm.Model{"m": model}}.Record(b.Context(), pilot, w)
	check(b, errors.Join(err, w.Close()))

	for index := 1; index <= of; index++ {
		d.Shard = experiment.Shard{Index: index, Of: of}
		paths = append(paths, filepath.Join(dir, strconv.Itoa(index)+".db"))
		w, err := store.OpenWriter(paths[index-1])
		check(b, err)
		_, err = w.Begin(d)
		check(b, errors.Join(err, w.Close(), fill(paths[index-1], sample, d)))
	}
	return paths
}

func fill(path, sample string, d experiment.Design) error {
	db, err := rundb.Connect(path, "_pragma=synchronous(OFF)")
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Exec("ATTACH ? AS pilot; CREATE TEMP TABLE places (repeat, scenario, condition)", sample); err != nil {
		return err
	}
	scenarios := map[string]int{}
	for i, s := range d.Scenarios {
		scenarios[s.ID] = i
	}
	return rundb.Transact(db, func(tx *sql.Tx) error {
		n := 0
		for trial := range d.Trials() {
			if _, err := tx.Exec("INSERT INTO places VALUES (?, ?, ?)", trial.Repeat, scenarios[trial.ScenarioID], n%len(d.Conditions)); err != nil {
				return err
			}
			n++
		}
		_, err := tx.Exec(`INSERT INTO main.trials SELECT places.*, ending, result FROM places CROSS JOIN pilot.trials;
			INSERT INTO main.calls SELECT places.*, seq, call FROM places CROSS JOIN pilot.calls`)
		return err
	})
}

// BenchmarkShard is a run that keeps no write-ahead log, beside one that does.
func BenchmarkShard(b *testing.B) {
	s, haggle := serve(b, 0), build(b)
	for _, flag := range []string{"--network-disk=false", "--network-disk"} {
		b.Run(flag, func(b *testing.B) {
			before := s.calls.Load()
			for b.Loop() {
				check(b, exec.Command(haggle, append(runArguments(s, filepath.Join(b.TempDir(), "run.db"), 20, 100), flag)...).Run())
			}
			b.ReportMetric(float64(s.calls.Load()-before)/b.Elapsed().Seconds(), "calls/s")
		})
	}
}
