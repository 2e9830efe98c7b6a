package outfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOnlyAbandonedWorkshopsAreCleared(t *testing.T) {
	dir := t.TempDir()
	abandoned, users := filepath.Join(dir, workshopPrefix+"1"), filepath.Join(dir, workshopPrefix+"notes")
	err := errors.Join(os.Mkdir(users, 0o700), os.Mkdir(abandoned, 0o700),
		os.WriteFile(filepath.Join(abandoned, workshopLock), nil, 0o600))
	inUse, removeFirst, firstErr := Workshop(dir)
	_, removeSecond, secondErr := Workshop(dir)
	if err := errors.Join(err, firstErr, secondErr); err != nil {
		t.Fatal(err)
	}
	defer removeFirst()
	removeSecond()
	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	if diff := cmp.Diff([]string{inUse, users}, left); diff != "" {
		t.Error(diff)
	}
}
