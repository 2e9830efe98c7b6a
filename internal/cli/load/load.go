// Package load reads what flags and study files name.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/rules"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// Files reads all of one command's files in the same way.
type Files struct {
	// Encoding is for those that are not UTF-8.
	Encoding string
	Warn     func(format string, args ...any)
	// InUse, if set, reports a currency of the run being resumed, which is then no slip.
	InUse func(dialogue.Currency) bool
}

// WarnOf returns a function that warns of something in a file.
func (f Files) WarnOf(path string) func(message string) {
	return func(message string) { f.Warn("%s: %s", path, message) }
}

// Open opens a file, or standard input for "-".
func Open(path string) (*os.File, error) {
	if path == "-" {
		return os.Stdin, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a file", path)
	}
	return os.Open(path)
}

// read hands use a file's text as UTF-8, and names the file in any warning or error.
func (f Files) read(path string, limit int64, use func(text io.Reader) error) error {
	file, err := Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := textfile.Open(file, textfile.Options{Limit: limit, Encoding: f.Encoding, Warn: f.WarnOf(path)})
	if err == nil {
		err = use(text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// SmallText is the limit on a study file or a wording text.
const SmallText = 1 << 20

// Text reads a file of at most limit bytes.
func (f Files) Text(path string, limit int64) (string, error) {
	var whole strings.Builder
	err := f.read(path, limit, func(text io.Reader) error {
		_, err := io.Copy(&whole, text)
		return err
	})
	return whole.String(), err
}

// Rewindable opens a file so that it can be read twice. A pipe, of at most limit
// bytes, is first copied to a temporary file, which done removes.
func Rewindable(path string, limit int64) (_ *os.File, done func(), _ error) {
	file, err := Open(path)
	if err != nil {
		return nil, nil, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return file, func() { _ = file.Close() }, nil // it was only read
	}
	defer file.Close()
	copied, err := os.CreateTemp("", "haggle")
	if err != nil {
		return nil, nil, err
	}
	// Where an open file can lose its name, not even a kill then leaves it behind.
	_ = os.Remove(copied.Name())
	done = func() { _, _ = copied.Close(), os.Remove(copied.Name()) }
	_, err = io.Copy(copied, io.LimitReader(file, limit+1))
	_, seekErr := copied.Seek(0, io.SeekStart)
	if err := errors.Join(err, seekErr); err != nil {
		done()
		return nil, nil, err
	}
	return copied, done, nil
}

// Listings reads scenarios, and warns of what was skipped or guessed.
func (f Files) Listings(path string, options dataset.ReadOptions) (dataset.ListingFile, error) {
	r, err := Open(path)
	if err != nil {
		return dataset.ListingFile{}, err
	}
	defer r.Close()
	options.Encoding = cmp.Or(options.Encoding, f.Encoding)
	file, err := dataset.ReadListings(r, options)
	if err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	for _, skip := range file.Skipped {
		f.WarnOf(path)(skip.String())
	}
	for _, warning := range file.Warnings {
		f.WarnOf(path)(warning)
	}
	return file, nil
}

// Sample draws n listings, or all for 0, and says if that sets any rows aside.
func (f Files) Sample(scenarios []dataset.Scenario, n int, seed uint64) ([]dataset.Scenario, error) {
	drawn, err := dataset.Sample(scenarios, n, seed)
	if err == nil && n == 0 && len(drawn) < len(scenarios) {
		f.Warn("%d rows repeat a listing and are set aside, leaving %d listings", len(scenarios)-len(drawn), len(drawn))
	}
	return drawn, err
}

// Currency reads a code that a person typed, or gives "" for none. It refuses a slip such as UDS.
func (f Files) Currency(typed string) (dialogue.Currency, error) {
	if typed == "" {
		return "", nil
	}
	code, err := dialogue.ParseCurrency(typed)
	if slip := amount.Slip(code); slip != nil && (f.InUse == nil || !f.InUse(code)) {
		return "", slip
	}
	return code, err
}

// Strategy returns a built-in strategy, or an error that suggests the nearest.
func Strategy(name string) (strategy.Strategy, error) {
	s, err := strategy.Parse(name)
	if err == nil {
		return s, nil
	}
	if _, gameErr := rules.GameStrategy(name); gameErr == nil {
		return nil, fmt.Errorf("the strategy %s is for games of several issues, and not for a price", name)
	}
	nearest := suggest.Nearest(name, strategy.Names())
	if _, plain, hasPrefix := strings.Cut(name, ":"); hasPrefix {
		nearest = "anchor:" + suggest.Nearest(plain, strategy.Names())
	}
	return nil, fmt.Errorf("%w; did you mean %q?", err, nearest)
}

// CheckStrategy reports a name that is no built-in strategy for what the design negotiates over.
func CheckStrategy(name string, d experiment.Design) (err error) {
	switch {
	case d.Kind == bench.Kind && name == bench.Optimal:
	case name == bench.Optimal:
		err = errors.New(`the optimal strategy plays only the games of "haggle bench"`)
	case len(d.Games) > 0:
		_, err = rules.GameStrategy(name)
	default:
		_, err = Strategy(name)
	}
	return err
}
