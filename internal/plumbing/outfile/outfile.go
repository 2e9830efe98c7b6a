// Package outfile is the one way in which a command writes a file other than a run.
package outfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// Kind is a kind of output.
type Kind struct {
	// Name completes "X is not …".
	Name string
	// Start matches the first bytes of such a file, from any release. The zero Kind replaces nothing.
	Start *regexp.Regexp
}

// Rules say what one command may write over.
type Rules struct {
	// Force lets it write over a file of another kind. Nothing lets it write over a run or an input.
	Force  bool
	Inputs []string
}

// Target is a place that may be written.
type Target struct {
	// name is as the user gave it, and path is where its links lead.
	name, path string
	// old is nil for a new file.
	old fs.FileInfo
}

// Check returns the place that name stands for, unless it is to be spared. It changes nothing.
func (r Rules) Check(name string, kind Kind) (Target, error) {
	path, err := followLinks(name)
	if err != nil {
		return Target{}, err
	}
	t := Target{name: name, path: path}
	t.old, err = os.Stat(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return t, err
	}
	if err := r.spare(t); err != nil {
		return t, fmt.Errorf("%s %w; name another file", name, err)
	}
	if t.old == nil || r.Force {
		return t, nil
	}
	start, err := readStart(path)
	switch {
	case err != nil:
		return t, err
	case kind.Start == nil:
		return t, fmt.Errorf("%s is already there, so it was left as it is; name another, or add --force", name)
	case len(start) > 0 && !kind.Start.Match(start):
		return t, fmt.Errorf("%s is not %s, so it was left as it is; name another, or add --force", name, kind.Name)
	case t.old.Mode().Perm()&0o200 == 0:
		return t, fmt.Errorf("%s is read-only, so it was left as it is; name another, or add --force", name)
	}
	return t, nil
}

// spare says why a target may not be written even by force.
func (r Rules) spare(t Target) error {
	switch {
	case t.old != nil && t.old.IsDir():
		return errors.New("is a folder")
	case t.old != nil && !t.old.Mode().IsRegular():
		return errors.New("is a pipe, a device or a socket, and not a file")
	case t.old != nil && IsRun(t.path):
		return errors.New("would overwrite a run")
	}
	if run, isSide := RunBeside(t.path); isSide {
		return fmt.Errorf("belongs to the run %s", filepath.Base(run))
	}
	for _, input := range r.Inputs {
		if info, err := os.Stat(input); err == nil && t.old != nil && os.SameFile(info, t.old) {
			return errors.New("is one of this command's inputs")
		}
	}
	return nil
}

// followLinks returns where a name leads, even if nothing is there yet.
func followLinks(name string) (string, error) {
	const longestChain = 40
	path := name
	for range longestChain {
		// Split does not tidy "link/.." away, as Dir would.
		dir, base := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", fmt.Errorf("%s cannot be written; create its folder first: %w", name, err)
		}
		link, err := os.Readlink(filepath.Join(dir, base))
		if err != nil {
			return filepath.Join(dir, base), nil //nolint:nilerr // it is no link
		}
		path = link
		if !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link
		}
	}
	return "", fmt.Errorf("%s is a link that leads in a circle", name)
}

func readStart(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, 4096))
}

// Replace puts what write writes in the target's place, once it is whole and on disk.
func (t Target) Replace(write func(io.Writer) error) error {
	mode := fs.FileMode(0o666)
	if t.old != nil {
		mode = t.old.Mode().Perm()
	}
	draft := filepath.Join(filepath.Dir(t.path), ".haggle-"+rand.Text()+".part")
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", t.name, errors.Unwrap(err))
	}
	if t.old != nil {
		_ = file.Chmod(mode) // the umask may have narrowed it, and some disks have no modes
	}
	out := bufio.NewWriter(file)
	err = write(out)
	if err == nil {
		err = out.Flush()
	}
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(draft, t.path)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("%s was left as it was: %w", t.name, err), os.Remove(draft))
	}
	return nil
}

// WriteFolder writes files, by name, into a folder that it makes if need be. If
// any one is to be spared, it writes none.
func (r Rules) WriteFolder(dir string, kind Kind, files map[string][]byte) error {
	if run, isSide := RunBeside(filepath.Clean(dir)); isSide {
		return fmt.Errorf("%s belongs to the run %s; name another folder", dir, filepath.Base(run))
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("%s cannot be a folder: %w", dir, errors.Unwrap(err))
	}
	names := slices.Sorted(maps.Keys(files))
	targets := make([]Target, len(names))
	for i, name := range names {
		var err error
		targets[i], err = r.Check(filepath.Join(dir, name), kind)
		if err != nil {
			return err
		}
	}
	for i, name := range names {
		if err := targets[i].Replace(func(w io.Writer) error { _, err := w.Write(files[name]); return err }); err != nil {
			return err
		}
	}
	return nil
}

// Append adds lines, on a line of their own. If it fails, the file is as it was.
func (t Target) Append(lines []byte) error {
	file, err := os.OpenFile(t.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	last := []byte{'\n'}
	if _, err := file.ReadAt(last, max(0, size-1)); err == nil && last[0] != '\n' && len(lines) > 0 {
		lines = append([]byte{'\n'}, lines...)
	}
	if _, err := file.Write(lines); err != nil {
		return errors.Join(err, os.Truncate(t.path, size))
	}
	return file.Sync()
}
