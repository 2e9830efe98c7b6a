package outfile

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const workshopPrefix, workshopLock = ".haggle-draft-", ".in-use"

// Workshop makes a hidden folder in dir for a draft, which remove deletes.
// It first deletes those that killed commands have left there.
func Workshop(dir string) (path string, remove func(), _ error) {
	clearAbandoned(dir)
	path, err := os.MkdirTemp(dir, workshopPrefix)
	if err != nil {
		return "", nil, err
	}
	inUse := flock.New(filepath.Join(path, workshopLock))
	_, _ = inUse.TryLock() // on a disk with no locks, nothing is cleared
	return path, func() { _, _ = inUse.Unlock(), os.RemoveAll(path) }, nil
}

func clearAbandoned(dir string) {
	entries, _ := os.ReadDir(dir) // making the new folder reports what is wrong with dir
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), workshopPrefix) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		// The lock is not created here, so a folder that has none yet is spared.
		inUse := flock.New(filepath.Join(path, workshopLock), flock.SetFlag(os.O_RDWR))
		if isAbandoned, _ := inUse.TryLock(); isAbandoned {
			_, _ = inUse.Unlock(), os.RemoveAll(path)
		}
	}
}
