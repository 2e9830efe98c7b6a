package outfile

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsRun reports whether a file's header is a run's, of any format and however
// damaged the rest is. It opens the file, which drops any lock that this process
// holds on it, so call it before SQLite has the file.
func IsRun(path string) bool {
	const applicationIDAt = 68
	start := header(path)
	return len(start) > applicationIDAt && bytes.HasPrefix(start[applicationIDAt:], []byte("hagg")) &&
		bytes.HasPrefix(start, []byte("SQLite format 3\x00"))
}

// IsLog reports whether a file starts as SQLite's write-ahead log or its journal does.
func IsLog(path string) bool {
	start := header(path)
	return slices.ContainsFunc([]string{"\x37\x7f\x06", "\xd9\xd5\x05\xf9", "\x00\x00\x00\x00"}, func(magic string) bool {
		return bytes.HasPrefix(start, []byte(magic))
	})
}

// header is empty for a pipe, which must not be opened, and for what cannot be read.
func header(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	start, _ := readStart(path)
	return start
}

// RunBeside returns the run that path is a side file of, whether or not that file is there now.
func RunBeside(path string) (run string, isSide bool) {
	for _, suffix := range []string{"-wal", "-shm", "-journal", ".lock"} {
		if strings.HasSuffix(strings.ToLower(path), suffix) {
			run = path[:len(path)-len(suffix)]
			return run, IsRun(run)
		}
	}
	return "", false
}

// CheckNew refuses a path at which no new run can be made.
func CheckNew(path string) error {
	if run, isSide := RunBeside(path); isSide {
		return fmt.Errorf("%s belongs to the run %s; choose another name", path, run)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("%s: there is no folder %s; create it first", path, filepath.Dir(path))
	}
	// SQLite would take an old log for this file's own.
	for _, name := range []string{path, path + "-wal", path + "-journal"} {
		if _, err := os.Lstat(name); err == nil {
			return fmt.Errorf("%s is there already, and was left as it is; name a new file", name)
		}
	}
	return nil
}
