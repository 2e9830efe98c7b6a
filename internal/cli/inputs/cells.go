package inputs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/prompt"
)

// CellFlags choose cells of the midpoint study, and its examples.
type CellFlags struct {
	Setting  []string `group:"Midpoint study" placeholder:"NAME" help:"Only these price settings: same_band, same_ratio_same_zopa, same_ratio_varied_zopa, varied_ratio_same_zopa, varied_ratio_varied_zopa."`
	Method   []string `group:"Midpoint study" enum:"zero_shot,few_shot,few_shot_cot" placeholder:"NAME" help:"Only these methods: ${enum}."`
	Shots    []int    `group:"Midpoint study" placeholder:"N" help:"Only these numbers of examples, 1 to 5."`
	Examples string   `group:"Midpoint study" placeholder:"PATH" help:"File or folder of example dialogues (default: five built-in ones)."`
	ClosedAt string   `group:"Midpoint study" placeholder:"PRICE" help:"Only the examples that closed at this price."`
}

// Given reports whether any of the flags was given.
func (f *CellFlags) Given() bool {
	return len(f.Setting)+len(f.Method)+len(f.Shots) > 0 || f.Examples != "" || f.ClosedAt != "" && f.ClosedAt != "0"
}

// Cells returns the chosen cells. Zero-shot, the baseline, stays unless --method leaves it out.
func (f *CellFlags) Cells() ([]midpoint.Cell, error) {
	for _, setting := range f.Setting {
		if _, err := midpoint.Rescale(nil, setting); err != nil {
			return nil, err
		}
	}
	for _, shots := range f.Shots {
		if !slices.ContainsFunc(midpoint.Cells(), func(c midpoint.Cell) bool { return c.Shots == shots }) {
			return nil, fmt.Errorf("--shots %d is outside 1 to 5", shots)
		}
	}
	return slices.DeleteFunc(midpoint.Cells(), func(c midpoint.Cell) bool {
		hasItsExamples := c.Method == midpoint.ZeroShot || among(f.Setting, c.Setting) && among(f.Shots, c.Shots)
		return !among(f.Method, c.Method) || !hasItsExamples
	}), nil
}

func among[T comparable](chosen []T, value T) bool {
	return len(chosen) == 0 || slices.Contains(chosen, value)
}

// Read returns the chosen cells and examples. If there is no model, it returns none.
func (f *CellFlags) Read(files load.Files, model string) ([]midpoint.Cell, []dataset.Example, error) {
	if model == "" && f.Given() {
		return nil, nil, errors.New("scripted agents read no examples, so choosing cells needs --model")
	} else if model == "" {
		return nil, nil, nil
	}
	cells, err := f.Cells()
	if err != nil {
		return nil, nil, err
	}
	examples, err := files.Examples(f.Examples, f.ClosedAt)
	return cells, examples, err
}

// Design returns the midpoint study for a model, or its scripted stand-in if there is no model.
func (f *CellFlags) Design(files load.Files, model string, wording prompt.Wording) (experiment.Design, error) {
	cells, examples, err := f.Read(files, model)
	if err == nil && model == "" {
		return midpoint.Scripted(wording), nil
	} else if err != nil {
		return experiment.Design{}, err
	}
	return midpoint.Design(model, cells, examples, wording)
}
