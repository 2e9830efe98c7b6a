package store

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/haggle/haggle/internal/plumbing/outfile"
)

// lock keeps other writers out until unlock is called or the process dies.
// SQLite's own exclusive mode would keep readers out too.
func lock(path string) (unlock func() error, err error) {
	name := resolved(path) + ".lock"
	for {
		file := flock.New(name)
		locked, err := file.TryLock()
		if err != nil {
			return nil, fmt.Errorf("%s cannot be written: %w", path, err)
		}
		if !locked {
			return nil, fmt.Errorf("%s is being written by another run; wait for it, or stop it first", path)
		}
		// The last holder may have removed the file between our opening and locking it.
		if stillAt(name, file) {
			return func() error {
				if os.Remove(name) == nil {
					return file.Unlock()
				}
				// Windows removes only a file that no one has open.
				defer os.Remove(name)
				return file.Unlock()
			}, nil
		}
		if err := file.Unlock(); err != nil {
			return nil, err
		}
	}
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// checkNeighbours refuses a name that is another run's side file, or whose own
// side files, which are deleted after use, are somebody else's.
func checkNeighbours(path string) error {
	name := resolved(path)
	if run, isSide := outfile.RunBeside(name); isSide {
		return fmt.Errorf("%s belongs to the run %s; name another file", path, filepath.Base(run))
	}
	// Before there is a run, SQLite would take a file of such a name for a leftover.
	for _, suffix := range []string{".lock", "-journal", "-wal", "-shm"} {
		info, err := os.Lstat(name + suffix)
		switch {
		case err != nil, info.Mode().IsRegular() && info.Size() == 0:
		case suffix != ".lock" && (!isEmpty(name) || outfile.IsLog(name+suffix) || outfile.IsLog(name+"-wal")):
		default:
			taken := filepath.Base(name) + suffix
			return fmt.Errorf("a run at %s needs the name %s, which is taken; name another file", path, taken)
		}
	}
	return nil
}

func stillAt(name string, file *flock.Flock) bool {
	held, err := file.Stat()
	if err != nil {
		return true // there is no telling, and trying again would not help
	}
	current, err := os.Stat(name)
	return err == nil && os.SameFile(held, current)
}
