package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/textfile"
)

// CraigslistBargain's largest file is under a tenth of this.
const maxFile = 256 << 20

// ReadOptions settles what a file leaves open. The zero value suits most files.
type ReadOptions struct {
	// Currency is for prices that name none. The default is the one currency
	// that the file does name, or else USD.
	Currency dialogue.Currency
	// Encoding is a name such as "shift_jis". The default is to detect it.
	Encoding string
	// Decimal is "." or ",". The default is what the file's prices show.
	Decimal string
}

// ListingFile is what [ReadListings] found.
type ListingFile struct {
	Scenarios []Scenario
	Skipped   []Skip
	// Warnings are for the user: a guessed encoding, or tiny gaps between targets.
	Warnings []string
}

// Skip is a reason for leaving rows out, and where those rows are: "line 7".
type Skip struct {
	Reason string
	Rows   []string
}

// String returns the count, the reason and the first few rows.
func (s Skip) String() string {
	return fmt.Sprintf("skipped %d (%s): %s", len(s.Rows), firstFew(s.Rows), s.Reason)
}

func firstFew(items []string) string {
	if len(items) > 5 {
		return strings.Join(items[:5], ", ") + ", …"
	}
	return strings.Join(items, ", ")
}

// ReadListings reads scenarios from CSV, TSV, JSON, JSON Lines or Parquet,
// gzipped or not, telling the format from the content. CraigslistBargain's
// original JSON and its Hugging Face rows are recognised.
//
// A row that cannot be played is skipped and counted. Anything that could be
// read in two ways is an error that names the row. Files may be up to 256 MiB
// unpacked, rows up to 4 MiB, and JSON up to 64 levels deep.
func ReadListings(r io.Reader, options ReadOptions) (ListingFile, error) {
	if options.Decimal != "" && options.Decimal != "." && options.Decimal != "," {
		return ListingFile{}, fmt.Errorf(`the decimal mark is %q; use "." or ","`, options.Decimal)
	}
	data, err := textfile.ReadAll(r, maxFile)
	if err != nil {
		return ListingFile{}, err
	}
	var file ListingFile
	rows, err := file.readRows(data, options.Encoding)
	if err != nil {
		return ListingFile{}, err
	}
	if err := file.convert(rows, newPriceReader(rows, options)); err != nil {
		return ListingFile{}, err
	}
	if len(file.Scenarios) == 0 {
		problem := fmt.Sprintf("none of its %d rows can be used", len(rows))
		for _, skip := range file.Skipped {
			problem += "; " + skip.String()
		}
		return file, errors.New(problem)
	}
	file.warnOfNarrowGaps()
	file.warnOfWideGaps()
	return file, nil
}

func (f *ListingFile) readRows(data []byte, encoding string) ([]row, error) {
	if bytes.HasPrefix(data, []byte("PAR1")) {
		return readParquet(data)
	}
	text, guess, err := textfile.Decode(data, encoding)
	if guess != "" {
		f.Warnings = append(f.Warnings, "the file is not all UTF-8, so it was read as "+guess+"; name its encoding if text looks wrong")
	}
	switch start := bytes.TrimSpace(text); {
	case err != nil:
		return nil, err
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case start[0] == '{' || start[0] == '[' && bytes.IndexAny(bytes.TrimSpace(start[1:]), "{[]") == 0:
		return readJSON(text)
	}
	return readTable(text)
}

func (f *ListingFile) convert(rows []row, prices priceReader) error {
	seen, ids := map[Scenario]bool{}, map[string]int{}
	reasons := map[string]int{}
	for n, r := range rows {
		s, unusable, err := r.scenario(prices)
		if err != nil {
			return fmt.Errorf("%s: %w", r.place, err)
		}
		if unusable = cmp.Or(unusable, s.Validate()); unusable == nil && seen[s] {
			unusable = errors.New("it repeats an earlier row")
		}
		if unusable != nil {
			reason := unusable.Error()
			if _, known := reasons[reason]; !known {
				reasons[reason], f.Skipped = len(f.Skipped), append(f.Skipped, Skip{Reason: reason})
			}
			skip := &f.Skipped[reasons[reason]]
			skip.Rows = append(skip.Rows, r.place)
			continue
		}
		seen[s] = true
		s.ID = cmp.Or(s.ID, strconv.Itoa(n+1))
		for id := s.ID; ids[s.ID] > 0; {
			ids[id]++
			s.ID = id + "#" + strconv.Itoa(ids[id])
		}
		ids[s.ID]++
		f.Scenarios = append(f.Scenarios, s)
	}
	return nil
}

// An unquoted "8,500" can pass for 8, with the 500 taken up by an empty last column.
func (f *ListingFile) warnOfWideGaps() {
	var wide []string
	for _, s := range f.Scenarios {
		if s.BuyerTarget.Amount < s.SellerTarget.Amount/20 {
			wide = append(wide, s.ID)
		}
	}
	if len(wide) > 0 {
		f.Warnings = append(f.Warnings, fmt.Sprintf("%d with a buyer's target under a twentieth of the seller's (%s): check for an unquoted comma", len(wide), firstFew(wide)))
	}
}

// A unit of price moves utility by 1/(0.7·gap): at a gap of 5, by 0.29.
const narrowGap = 5

func (f *ListingFile) warnOfNarrowGaps() {
	var narrow []string
	for _, s := range f.Scenarios {
		if s.SellerTarget.Valid && s.SellerTarget.Amount-s.BuyerTarget.Amount <= narrowGap*s.Currency.Unit() {
			narrow = append(narrow, s.ID)
		}
	}
	if len(narrow) > 0 {
		currency := f.Scenarios[0].Currency
		f.Warnings = append(f.Warnings, fmt.Sprintf("%d with targets at most %s apart (%s): there, %s of price swings utility by 0.29 or more",
			len(narrow), currency.Format(narrowGap*currency.Unit()), firstFew(narrow), currency.Format(currency.Unit())))
	}
}
