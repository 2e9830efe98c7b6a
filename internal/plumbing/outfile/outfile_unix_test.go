//go:build unix

package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

var page = Kind{Name: "a page", Start: regexp.MustCompile(`^PAGE`)}

var runHeader = "SQLite format 3\x00" + strings.Repeat("\x00", 52) + "hagg"

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func put(name, text string) error { return os.WriteFile(name, []byte(text), 0o600) }

func content(name string) string {
	data, _ := os.ReadFile(name)
	return string(data)
}

func write(rules Rules, name, text string) error {
	target, err := rules.Check(name, page)
	if err != nil {
		return err
	}
	return target.Replace(func(w io.Writer) error { _, err := io.WriteString(w, text); return err })
}

func TestWhatEvenForceSpares(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("run.db", runHeader), put("run.db-wal", "log"), put("input.csv", "mine"), syscall.Mkfifo("pipe", 0o600), os.Mkdir("folder", 0o700),
		os.Symlink("run.db", "to-run"), os.Symlink("run.db-shm", "to-side"), os.Symlink("pipe", "to-pipe"),
		os.Link("input.csv", "twin.csv"), os.Symlink("circle", "circle"))
	for name, want := range map[string]string{
		"run.db": "would overwrite a run", "to-run": "would overwrite a run",
		"run.db-wal": "belongs to the run run.db", "run.db-journal": "belongs to", "run.db.lock": "belongs to", "to-side": "belongs to",
		"input.csv": "this command's inputs", "folder/../twin.csv": "this command's inputs",
		"pipe": "is a pipe", "to-pipe": "is a pipe", "folder": "is a folder", "circle": "in a circle", "nowhere/x": "create its folder",
	} {
		if err := write(Rules{Force: true, Inputs: []string{"input.csv"}}, name, "PAGE"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	if left, _ := filepath.Glob("*"); len(left) != 10 || content("run.db") != runHeader || content("run.db-wal") != "log" || content("twin.csv") != "mine" {
		t.Errorf("the folder changed: %v", left)
	}
}

func TestOnlyItsOwnKindIsReplacedWithoutForce(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("own", "PAGE 1"), put("empty", ""), put("notes", "mine"), os.WriteFile("kept", []byte("PAGE 1"), 0o400))
	must(t, write(Rules{}, "own", "PAGE 2"), write(Rules{}, "empty", "PAGE 2"), write(Rules{}, "new", "PAGE 2"))
	for name, cause := range map[string]string{"notes": "is not a page", "kept": "is read-only"} {
		before := content(name)
		err := write(Rules{}, name, "PAGE 2")
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "--force") || content(name) != before {
			t.Errorf("%s: %v", name, err)
		}
		must(t, write(Rules{Force: true}, name, "PAGE 2"))
	}
	for _, name := range []string{"own", "empty", "new", "notes", "kept"} {
		if content(name) != "PAGE 2" {
			t.Errorf("%s holds %q", name, content(name))
		}
	}
}

func TestLinksAndModesAreKept(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("site/deep", 0o700), put("site/page", "PAGE 1"), put("bystander", "mine"), put("shared", "PAGE 1"), os.Chmod("shared", 0o666),
		os.Symlink("site/deep", "short"), os.Symlink("../page", "site/deep/link"), os.Symlink("site/later", "dangling"), os.Symlink("bystander", "shared.part"))
	must(t, write(Rules{}, "short/link", "PAGE 2"), write(Rules{}, "dangling", "PAGE 3"), write(Rules{}, "shared", "PAGE 4"))
	if got := content("site/page") + content("site/later") + content("bystander"); got != "PAGE 2PAGE 3mine" {
		t.Error(got)
	}
	for name, want := range map[string]os.FileMode{"site/page": 0o600, "shared": 0o666} {
		if info, err := os.Lstat(name); err != nil || info.Mode() != want {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	_, first := os.Readlink("short/link")
	_, second := os.Readlink("dangling")
	must(t, first, second)
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("own", "PAGE 1"))
	target, err := Rules{}.Check("own", page)
	must(t, err)
	err = target.Replace(func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<16))
		return errors.Join(err, syscall.ENOSPC)
	})
	if left, _ := os.ReadDir("."); !errors.Is(err, syscall.ENOSPC) || content("own") != "PAGE 1" || len(left) != 1 {
		t.Errorf("%v, %v", err, left)
	}
}

func TestAFolderIsWrittenWholeOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("plots", 0o700), syscall.Mkfifo("plots/b", 0o600))
	err := Rules{Force: true}.WriteFolder("plots", page, map[string][]byte{"a": []byte("PAGE"), "b": []byte("PAGE")})
	if left, _ := os.ReadDir("plots"); err == nil || len(left) != 1 {
		t.Errorf("%v, %v", err, left)
	}
}

func TestAppendStartsALine(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, put("games", "PAGE 1"))
	target, err := Rules{}.Check("games", page)
	must(t, err)
	must(t, target.Append(nil), target.Append([]byte("2\n")), target.Append([]byte("3\n")))
	if got := content("games"); got != "PAGE 1\n2\n3\n" {
		t.Errorf("%q", got)
	}
}
