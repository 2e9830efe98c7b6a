// Package table reads the rows under a header, from delimited text or from a
// workbook's sheet, as people save them.
package table

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// Cell is a value as its file has it.
type Cell struct {
	// Text is what a person sees.
	Text string
	// Number is set where the file holds a number and not text. Its point is always decimal.
	Number string
	// IsRepeated says that the cell is merged with the one above, and has its value.
	IsRepeated bool
}

// UnmarshalJSON takes a string, a list of strings or a number. Anything else is its own JSON.
func (c *Cell) UnmarshalJSON(data []byte) error {
	*c = Cell{}
	var lines []string
	switch {
	case data[0] == '"' || data[0] == 'n':
		return json.Unmarshal(data, &c.Text)
	case startsAsNumber(string(data[:1])):
		c.Text, c.Number = string(data), string(data)
	case json.Unmarshal(data, &lines) == nil:
		c.Text = strings.Join(lines, " ")
	default:
		c.Text = string(data)
	}
	return nil
}

func startsAsNumber(text string) bool { return strings.IndexAny(text, "-0123456789") == 0 }

var blanks = []string{"", "none", "null", "nan", "na", "n/a", "#n/a", "<na>", "-"}

// Blank reports an empty cell, or one of the words that tools write for one.
func (c Cell) Blank() bool {
	text := strings.TrimSpace(c.Text)
	matches := func(blank string) bool { return strings.EqualFold(text, blank) }
	return c.Number == "" && len(text) <= len("none") && slices.ContainsFunc(blanks, matches)
}

// Row is a row that has something in it.
type Row struct {
	// Place is "line 7" or "row 7".
	Place string
	Cells []Cell
}

// Cell returns an empty cell for a column that the row lacks, such as -1.
func (r Row) Cell(column int) Cell {
	if column < 0 || column >= len(r.Cells) {
		return Cell{}
	}
	return r.Cells[column]
}

// Layout is what a reader makes of a row that may be the header.
type Layout interface {
	// Missing names the columns that it lacks. A header lacks none.
	Missing() []string
	// Uses reports whether a column is read.
	Uses(column int) bool
}

// Table is a header's layout, and the rows under it, which can be read once. An
// error ends them.
type Table[L Layout] struct {
	Layout L
	Rows   iter.Seq2[Row, error]
	// Separator is that of delimited text, and empty for a sheet.
	Separator string
}

// Simplify keeps a heading's letters and digits, in lower case.
func Simplify(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// The header may stand under this many lines of titles and notes.
const headerSearch = 100

// search tries rows as the header, and remembers the one that came closest.
type search[L Layout] struct {
	layOut         func(header []string) (L, error)
	lacking        []string
	place, closest string
}

// try returns an error only for a row that is the header and cannot be used.
func (s *search[L]) try(place string, header []string, separator string) (layout L, found bool, err error) {
	layout, err = s.layOut(header)
	missing := layout.Missing()
	if len(missing) == 0 && err != nil {
		return layout, true, fmt.Errorf("%s: %w", place, err)
	}
	if s.lacking == nil || len(missing) < len(s.lacking) {
		s.lacking, s.place, s.closest = missing, place, strings.Join(header, separator)
	}
	return layout, len(missing) == 0, nil
}

func (s *search[L]) failure() error {
	lacking := strings.Join(s.lacking, " or ")
	return fmt.Errorf("no column for %s; the likeliest header, on %s, is %.200q", lacking, s.place, s.closest)
}

func filled(text string) bool { return strings.TrimSpace(text) != "" }

// isData is false for an empty row, and for the header repeated.
func isData(texts, header []string) bool {
	return slices.ContainsFunc(texts, filled) && !slices.Equal(texts, header)
}

// Open reads a workbook's sheet or delimited text, whichever r holds.
func Open[L Layout](r io.Reader, options textfile.Options, layOut func([]string) (L, error)) (Table[L], error) {
	raw, err := textfile.Unpack(r, options.Limit)
	if err != nil {
		return Table[L]{}, err
	}
	if IsWorkbook(raw) {
		return Workbook(raw, "", layOut, options.Warn)
	}
	text, err := textfile.Decode(raw, options)
	if err != nil {
		return Table[L]{}, err
	}
	return Delimited(text, layOut)
}
