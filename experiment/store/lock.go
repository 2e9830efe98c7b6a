package store

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lock keeps other writers out until unlock is called or the process dies.
// SQLite's own exclusive mode would keep readers out too.
func lock(path string) (unlock func() error, err error) {
	name := path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		name = target
	}
	name += ".lock"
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

func stillAt(name string, file *flock.Flock) bool {
	held, err := file.Stat()
	if err != nil {
		return true // there is no telling, and trying again would not help
	}
	current, err := os.Stat(name)
	return err == nil && os.SameFile(held, current)
}
