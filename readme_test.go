package haggle_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

// A Go block that starts with "package main" is a program, and the block after it is what it prints.
var program = regexp.MustCompile("(?s)```go\n(package main\n.*?)```\n.*?```text\n(.*?)```")

func TestProgramsInTheDocs(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	found := 0
	for _, page := range append(pages, "README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range program.FindAllSubmatch(text, -1) {
			found++
			source := filepath.Join(t.TempDir(), "main.go")
			if err := os.WriteFile(source, match[1], 0o600); err != nil {
				t.Fatal(err)
			}
			if out, err := exec.Command("go", "run", source).CombinedOutput(); err != nil || string(out) != string(match[2]) {
				t.Errorf("%s: %v\n%s\nwant:\n%s", page, err, out, match[2])
			}
		}
	}
	if found < 4 {
		t.Errorf("found only %d programs", found)
	}
}
