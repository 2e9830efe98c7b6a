package load

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/prompt"
)

// Wording returns the English wording with the NAME.txt files of a folder in
// place of its texts. Where there is no such folder, dir may name a built-in set.
func (f Files) Wording(dir string) (prompt.Wording, error) {
	return f.WordingOver(prompt.Wording{}, dir)
}

// WordingOver is like Wording, but starts from the given wording instead of the English one.
func (f Files) WordingOver(wording prompt.Wording, dir string) (prompt.Wording, error) {
	if dir == "" {
		return wording, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		if builtin, unknown := prompt.Builtin(dir); unknown == nil {
			return builtin, nil
		}
		return wording, fmt.Errorf("wording is a folder of texts, or en or ja: %w", err)
	}
	names, replaced := slices.Sorted(maps.Keys(wording.Texts())), 0
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		name, isText := strings.CutSuffix(strings.ToLower(entry.Name()), ".txt")
		stem, _, _ := strings.Cut(name, ".")
		isNamedRight := func(e os.DirEntry) bool { return e.Name() == stem+".txt" }
		switch {
		case entry.IsDir() || stem == "" || stem == "readme" || strings.HasSuffix(name, "~"):
			continue
		case !isText && slices.Contains(names, stem) && !slices.ContainsFunc(entries, isNamedRight):
			return wording, fmt.Errorf("%s would be ignored; name it %s.txt", path, stem)
		case !isText:
			continue
		case !slices.Contains(names, name):
			return wording, fmt.Errorf("%s: %w", path, suggest.Unknown("text", name, names))
		}
		text, err := f.Text(path, SmallText)
		if err != nil {
			return wording, err
		}
		wording, err = wording.With(map[string]string{name: strings.TrimRight(text, "\n")})
		if err != nil {
			return wording, fmt.Errorf("%s: %w", path, err)
		}
		replaced++
	}
	if replaced == 0 {
		return wording, fmt.Errorf("%s has no .txt files; \"haggle wording DIR\" writes the defaults out to edit", dir)
	}
	return wording, nil
}
