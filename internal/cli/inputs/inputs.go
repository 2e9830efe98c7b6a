// Package inputs has the flags that choose what a command reads: wording, listings and examples.
package inputs

import (
	"cmp"
	"errors"

	"github.com/haggle/haggle/internal/cli/terminal"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/load"
)

// WordingFlag names texts that replace the built-in ones.
type WordingFlag struct {
	Wording string `group:"Design" placeholder:"DIR" help:"Folder of texts that replace the built-in ones, or ja for the Japanese set."`
}

// FileFlags apply to every file that a command reads.
type FileFlags struct {
	Encoding string `group:"Files" placeholder:"NAME" help:"Encoding of the files that are not UTF-8, such as windows-1251 (default: a guess, with a warning)."`
}

// Files returns the reader of the command's files.
func (f *FileFlags) Files() load.Files { return load.Files{Encoding: f.Encoding, Warn: terminal.Warn} }

// TableFlags settle what a listings file leaves open.
type TableFlags struct {
	Currency string `group:"Listings" placeholder:"CODE" help:"Currency of prices that name none (default USD)."`
	Decimal  string `group:"Listings" placeholder:".|," help:"Decimal mark, where a price such as 1.250 could be read two ways."`
	Sheet    string `group:"Listings" placeholder:"NAME" help:"Sheet of a workbook (default: the first that has the columns)."`
}

// ReadListings reads a file, and warns of what it skipped or guessed.
func (f *TableFlags) ReadListings(files load.Files, path string) (dataset.ListingFile, error) {
	currency, err := files.Currency(f.Currency)
	if err != nil {
		return dataset.ListingFile{}, err
	}
	return files.Listings(path, dataset.ReadOptions{Currency: currency, Decimal: f.Decimal, Sheet: f.Sheet})
}

// ListingFlags choose the scenarios.
type ListingFlags struct {
	Listings string `group:"Listings" placeholder:"FILE" help:"CSV, TSV, .xlsx, JSON, JSON Lines or Parquet (default: 40 built-in listings)."`
	Sample   *int   `group:"Listings" placeholder:"N" help:"Draw this many listings, by the seed."`
	TableFlags

	read *dataset.ListingFile
}

// File returns the file that --listings names, or nil if it names none. It reads the file only once.
func (f *ListingFlags) File(files load.Files) (*dataset.ListingFile, error) {
	if f.Listings != "" && f.read == nil {
		file, err := f.ReadListings(files, f.Listings)
		if err != nil {
			return nil, err
		}
		f.read = &file
	}
	return f.read, nil
}

// Choose replaces or samples a design's scenarios, by its seed.
func (f *ListingFlags) Choose(files load.Files, d *experiment.Design) error {
	file, err := f.File(files)
	switch {
	case err != nil:
		return err
	case file != nil:
		d.Scenarios, d.Columns = file.Scenarios, file.Columns
	case f.TableFlags != TableFlags{}:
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
