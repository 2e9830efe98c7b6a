package launch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/internal/load"
	"github.com/haggle/haggle/prompt"
)

// WordingFlag replaces texts.
type WordingFlag struct {
	Wording string `group:"Design" placeholder:"DIR" help:"Folder of texts that replace the built-in ones, or ja for the Japanese set."`
}

// FileFlags apply to every file that a command reads.
type FileFlags struct {
	Encoding string `group:"Files" placeholder:"NAME" help:"Encoding of the files that are not UTF-8, such as windows-1251 (default: a guess, with a warning)."`
}

// Files returns the reader of the command's files.
func (f *FileFlags) Files() load.Files { return load.Files{Encoding: f.Encoding, Warn: Warn} }

// TableFlags settle what a listings file leaves open.
type TableFlags struct {
	Currency string `group:"Listings" placeholder:"CODE" help:"Currency of prices that name none (default USD)."`
	Decimal  string `group:"Listings" placeholder:".|," help:"Decimal mark, where a price such as 1.250 could be read two ways."`
	Sheet    string `group:"Listings" placeholder:"NAME" help:"Sheet of a workbook (default: the first that has the columns)."`
}

// ReadListings reads a file, and warns of what it skipped or guessed.
func (f *TableFlags) ReadListings(files load.Files, path string) ([]dataset.Scenario, error) {
	currency, err := files.Currency(f.Currency)
	if err != nil {
		return nil, err
	}
	return files.Listings(path, dataset.ReadOptions{Currency: currency, Decimal: f.Decimal, Sheet: f.Sheet})
}

// ListingFlags choose the scenarios.
type ListingFlags struct {
	Listings string `group:"Listings" placeholder:"FILE" help:"CSV, TSV, .xlsx, JSON, JSON Lines or Parquet (default: 40 built-in listings)."`
	Sample   *int   `group:"Listings" placeholder:"N" help:"Draw this many listings, by the seed."`
	TableFlags
}

// Choose replaces or samples a design's scenarios, by its seed.
func (f *ListingFlags) Choose(files load.Files, d *experiment.Design) (err error) {
	if f.Listings != "" {
		if d.Scenarios, err = f.ReadListings(files, f.Listings); err != nil {
			return err
		}
	} else if f.TableFlags != (TableFlags{}) {
		return errors.New("--currency, --decimal and --sheet describe a file; name it with --listings")
	}
	switch {
	case f.Sample != nil && *f.Sample < 1:
		return errors.New("--sample must be at least 1")
	case f.Sample != nil || f.Listings != "":
		d.Scenarios, err = files.Sample(d.Scenarios, *cmp.Or(f.Sample, new(0)), d.Seed)
	}
	return err
}

// CellFlags choose cells of the midpoint study, and its examples.
type CellFlags struct {
	Setting  []string `group:"Midpoint study" placeholder:"NAME" help:"Only these price settings: same_band, same_ratio_same_zopa, same_ratio_varied_zopa, varied_ratio_same_zopa, varied_ratio_varied_zopa."`
	Method   []string `group:"Midpoint study" enum:"zero_shot,few_shot,few_shot_cot" placeholder:"NAME" help:"Only these methods: ${enum}."`
	Shots    []int    `group:"Midpoint study" placeholder:"N" help:"Only these numbers of examples, 1 to 5."`
	Examples string   `group:"Midpoint study" placeholder:"PATH" help:"File or folder of example dialogues (default: five built-in ones)."`
	ClosedAt string   `group:"Midpoint study" placeholder:"PRICE" help:"Only the examples that closed at this price."`
}

// Given reports whether any of the flags was.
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
		return !among(f.Method, c.Method) || c.Method != midpoint.ZeroShot && (!among(f.Setting, c.Setting) || !among(f.Shots, c.Shots))
	}), nil
}

func among[T comparable](chosen []T, value T) bool {
	return len(chosen) == 0 || slices.Contains(chosen, value)
}

// Design returns the midpoint study for a model, or its scripted stand-in for none.
func (f *CellFlags) Design(files load.Files, model string, wording prompt.Wording) (experiment.Design, error) {
	if model == "" && f.Given() {
		return experiment.Design{}, errors.New("scripted agents read no examples, so choosing cells needs --model")
	}
	if model == "" {
		return midpoint.Scripted(wording), nil
	}
	cells, err := f.Cells()
	if err != nil {
		return experiment.Design{}, err
	}
	examples, err := files.Examples(f.Examples, f.ClosedAt)
	if err != nil {
		return experiment.Design{}, err
	}
	return midpoint.Design(model, cells, examples, wording)
}
