package load

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/table"
)

const largestExamples = 256 << 20

// Examples reads the dialogues in a file or under a folder, or gives the
// built-in ones for "". If closedAt is a price, it keeps those with that deal.
func (f Files) Examples(path, closedAt string) ([]dataset.Example, error) {
	examples := dataset.Examples()
	if path != "" {
		var err error
		examples, err = f.examplesUnder(path)
		if err != nil {
			return nil, err
		}
	}
	if len(examples) == 0 {
		return nil, fmt.Errorf("%s has no dialogue that ends in a deal", path)
	}
	var kept []dataset.Example
	for _, e := range examples {
		deal, err := amount.Reader{}.Require(table.Cell{Text: closedAt}, e.Currency)
		if err != nil {
			return nil, fmt.Errorf("the price that examples closed at: %w", err)
		}
		if deal.Amount == 0 || deal.Amount == e.Deal {
			kept = append(kept, e)
		}
	}
	if len(kept) == 0 {
		return nil, fmt.Errorf("none of the %d example dialogues closed at %s", len(examples), closedAt)
	}
	return kept, nil
}

func (f Files) examplesUnder(root string) (examples []dataset.Example, err error) {
	if target, err := filepath.EvalSymlinks(root); err == nil {
		root = target
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.TrimSuffix(entry.Name(), ".gz")
		extension := filepath.Ext(name)
		isVisibleJSON := !strings.HasPrefix(name, ".") && strings.HasPrefix(strings.ToLower(extension), ".json")
		if entry.IsDir() || path != root && !isVisibleJSON {
			return nil
		}
		return f.read(path, largestExamples, func(text io.Reader) error {
			more, err := dataset.ReadExamples(text, strings.TrimSuffix(name, extension))
			examples = append(examples, more...)
			return err
		})
	})
	return examples, err
}

// Shape takes the first shots examples, moves their deals to a share of the
// zone, and rescales them to a price setting. A zero argument skips its step.
func Shape(examples []dataset.Example, shots int, setting string, sellerShare float64) ([]dataset.Example, error) {
	if shots < 0 || shots > len(examples) {
		return nil, fmt.Errorf("%d shots were asked for, and the examples number %d", shots, len(examples))
	}
	examples = slices.Clone(examples[:cmp.Or(shots, len(examples))])
	for i := 0; i < len(examples) && sellerShare != 0; i++ {
		moved, err := examples[i].CloseAt(sellerShare)
		if err != nil {
			return nil, err
		}
		examples[i] = moved
	}
	if setting == "" {
		return examples, nil
	}
	return midpoint.Rescale(examples, setting)
}
