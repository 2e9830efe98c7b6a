package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/prompt"
)

func TestMergeReadsACrashedRunWithoutChangingIt(t *testing.T) {
	dir := t.TempDir()
	live, crashed, merged := filepath.Join(dir, "live.db"), filepath.Join(dir, "crashed.db"), filepath.Join(dir, "merged.db")
	w, err := OpenWriter(live)
	if err != nil {
		t.Fatal(err)
	}
	progress, err := experiment.Runner{}.Record(t.Context(), anchoring.Design("", prompt.Wording{}), w)
	if err := errors.Join(err, copyFile(crashed, live), copyFile(crashed+"-wal", live+"-wal"), w.Close()); err != nil {
		t.Fatal(err)
	}
	bytesOf := func() string {
		file, _ := os.ReadFile(crashed)
		log, _ := os.ReadFile(crashed + "-wal")
		return string(file) + string(log)
	}
	before := bytesOf()

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := Merge(stopped, merged, crashed); !errors.Is(err, context.Canceled) || fileExists(merged) {
		t.Errorf("a stopped merge gave %v", err)
	}
	got, err := Merge(t.Context(), merged, crashed)
	if files, _ := os.ReadDir(dir); err != nil || got.Done != progress.Planned || bytesOf() != before || len(files) != 4 {
		t.Errorf("got %+v, %v, and the files %v", got, err, files)
	}
}
