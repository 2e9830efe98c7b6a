package dataset

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/parquetfile"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// CraigslistBargain's largest file is under a tenth of this.
const maxFile = 256 << 20

// ReadOptions settles what a file leaves open. The zero value suits most files.
type ReadOptions struct {
	// Currency is for prices that name none. The default is the one currency
	// that the file does name, or else USD.
	Currency dialogue.Currency
	// Encoding is a name such as "shift_jis", for a file that is not UTF-8. The default is a guess.
	Encoding string
	// Decimal is "." or ",". The default is what the file's prices show.
	Decimal string
	// Sheet names a workbook's sheet. The default is the first that has the columns.
	Sheet string
}

// ListingFile is what [ReadListings] found.
type ListingFile struct {
	Scenarios []Scenario
	// Columns has the file's other columns, for a design's field of that name.
	Columns scenario.Columns
	Skipped []Skip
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
	return fmt.Sprintf("skipped %d (%s): %s", len(s.Rows), suggest.FirstFew(s.Rows), s.Reason)
}

// ReadListings reads scenarios from CSV, TSV, .xlsx, JSON, JSON Lines or Parquet,
// gzipped or not, telling the format from the content. CraigslistBargain's
// original JSON and its Hugging Face rows are recognised.
//
// A row that cannot be played is skipped and counted. Anything that could be
// read in two ways is an error that names the row. Files may be up to 256 MiB
// unpacked, or 64 for a workbook, rows up to 4 MiB, and JSON up to 64 levels deep.
func ReadListings(r io.Reader, options ReadOptions) (ListingFile, error) {
	if options.Decimal != "" && options.Decimal != "." && options.Decimal != "," {
		return ListingFile{}, fmt.Errorf(`the decimal mark is %q; use "." or ","`, options.Decimal)
	}
	raw, err := textfile.Unpack(r, maxFile)
	if err != nil {
		return ListingFile{}, err
	}
	var file ListingFile
	rows, err := file.readRows(raw, options)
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
	file.warnOfCurrencySlips()
	return file, nil
}

func (f *ListingFile) warn(message string) { f.Warnings = append(f.Warnings, message) }

func (f *ListingFile) readRows(raw *bufio.Reader, options ReadOptions) ([]row, error) {
	switch {
	case table.IsWorkbook(raw):
		return rowsOf(table.Workbook(raw, options.Sheet, newLayout, f.warn))
	case options.Sheet != "":
		return nil, table.ErrNoSheets
	case textfile.StartsWith(raw, parquetfile.Signature):
		return readParquet(raw)
	}
	text, err := textfile.Decode(raw, textfile.Options{Encoding: options.Encoding, Warn: f.warn})
	switch {
	case err != nil:
		return nil, err
	case textfile.IsJSON(text):
		return readJSON(text)
	}
	return rowsOf(table.Delimited(text, newLayout))
}

func rowsOf(t table.Table[layout], err error) ([]row, error) {
	if err != nil {
		return nil, err
	}
	var rows []row
	for cells, err := range t.Rows {
		if err != nil {
			return nil, err
		}
		r := t.Layout.row(cells)
		if t.Separator != "" && strings.Contains(r.title, "\n") && strings.Count(r.title, t.Separator) >= len(cells.Cells)-1 {
			return nil, fmt.Errorf("%s: the title runs over what look like other rows; is a quote left open?", r.place)
		}
		rows = append(rows, r)
	}
	return rows, nil
}

var summaryTitle = regexp.MustCompile(`(?i)^((grand |sub[- ]?)total.*|` +
	`(totals?|sum|average|mean|median|[合小総]計|平均) ?([:：]|[(（].*[)）])?)$`)

func (f *ListingFile) convert(rows []row, prices priceReader) error {
	seen, ids := make(map[Scenario]bool, len(rows)), make(map[string]int, len(rows))
	f.Scenarios = make([]Scenario, 0, len(rows))
	reasons := map[string]int{}
	for n := range rows {
		r := &rows[n]
		s, unusable, err := prices.scenario(r)
		if err != nil {
			return fmt.Errorf("%s: %w", r.place, err)
		}
		if summaryTitle.MatchString(r.title) {
			unusable = errors.New("it sums up other rows")
		}
		unusable = cmp.Or(unusable, s.Validate())
		if unusable == nil && seen[s] {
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
		for _, cell := range r.extras {
			f.Columns.Set(cell.name, s.ID, cell.text)
		}
	}
	return nil
}

func (f *ListingFile) warnOfCurrencySlips() {
	checked := map[dialogue.Currency]bool{}
	for _, s := range f.Scenarios {
		if checked[s.Currency] {
			continue
		}
		checked[s.Currency] = true
		if slip := amount.Slip(s.Currency); slip != nil {
			f.warn(fmt.Sprintf("listing %s: %v", s.ID, slip))
		}
	}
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
		f.warn(fmt.Sprintf("%d with a buyer's target under a twentieth of the seller's (%s): check for an unquoted comma",
			len(wide), suggest.FirstFew(wide)))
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
		f.warn(fmt.Sprintf("%d with targets at most %s apart (%s): there, %s of price swings utility by 0.29 or more",
			len(narrow), currency.Format(narrowGap*currency.Unit()), suggest.FirstFew(narrow), currency.Format(currency.Unit())))
	}
}
