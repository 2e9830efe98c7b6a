// Package load reads the files that flags and study files name.
package load

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment/midpoint"
)

// Warn receives a warning for the user.
type Warn func(format string, args ...any)

// Open opens a file, or standard input for "-".
func Open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a file", path)
	}
	return os.Open(path)
}

// Listings reads scenarios, and warns of what was skipped or guessed.
func Listings(path string, options dataset.ReadOptions, warn Warn) ([]dataset.Scenario, error) {
	r, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	file, err := dataset.ReadListings(r, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, skip := range file.Skipped {
		warn("%s: %s", path, skip)
	}
	for _, warning := range file.Warnings {
		warn("%s: %s", path, warning)
	}
	return file.Scenarios, nil
}

// Sample draws n listings, or all for 0, and says if that sets any rows aside.
func Sample(scenarios []dataset.Scenario, n int, seed uint64, warn Warn) ([]dataset.Scenario, error) {
	drawn, err := dataset.Sample(scenarios, n, seed)
	if err == nil && n == 0 && len(drawn) < len(scenarios) {
		warn("%d rows repeat a listing and are set aside, leaving %d listings", len(scenarios)-len(drawn), len(drawn))
	}
	return drawn, err
}

// Examples reads the dialogues in a file or under a folder, or gives the
// built-in ones for "". If closedAt is not 0, it keeps those with that deal.
func Examples(path string, closedAt float64) ([]dataset.Example, error) {
	examples := dataset.Examples()
	if path != "" {
		var err error
		if examples, err = examplesUnder(path); err != nil {
			return nil, err
		}
	}
	found := len(examples)
	if found == 0 {
		return nil, fmt.Errorf("%s has no dialogue that ends in a deal", path)
	}
	examples = slices.DeleteFunc(examples, func(e dataset.Example) bool { return closedAt != 0 && e.Currency.Major(e.Deal) != closedAt })
	if len(examples) == 0 {
		return nil, fmt.Errorf("none of the %d example dialogues closed at %.15g", found, closedAt)
	}
	return examples, nil
}

func examplesUnder(root string) (examples []dataset.Example, err error) {
	if target, err := filepath.EvalSymlinks(root); err == nil {
		root = target
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.TrimSuffix(entry.Name(), ".gz")
		extension := filepath.Ext(name)
		if entry.IsDir() || path != root && (strings.HasPrefix(name, ".") || !strings.HasPrefix(strings.ToLower(extension), ".json")) {
			return nil
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		more, err := dataset.ReadExamples(file, strings.TrimSuffix(name, extension))
		if examples = append(examples, more...); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	})
	return examples, err
}

// Shape takes the first shots examples, moves their deals to a share of the
// zone, and rescales them to a price setting. A zero argument skips its step.
func Shape(examples []dataset.Example, shots int, setting string, sellerShare float64) (_ []dataset.Example, err error) {
	if shots < 0 || shots > len(examples) {
		return nil, fmt.Errorf("%d shots were asked for, and the examples number %d", shots, len(examples))
	}
	examples = slices.Clone(examples[:cmp.Or(shots, len(examples))])
	for i := 0; i < len(examples) && sellerShare != 0; i++ {
		if examples[i], err = examples[i].CloseAt(sellerShare); err != nil {
			return nil, err
		}
	}
	if setting == "" {
		return examples, nil
	}
	return midpoint.Rescale(examples, setting)
}
