package dataset

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/internal/textfile"
)

// The header may stand under this many lines of titles and notes.
const headerSearch = 100

var separatorLine = regexp.MustCompile(`^\s*"?(?i:sep)=([^\w\n"])"?[^\w\n]*\n`)

// table is a delimited file whose header has been found.
type table struct {
	layout
	separator rune
	header    []string
	line      int    // the header's
	body      []byte // from the header on
}

func newCSV(text []byte, separator rune, lazyQuotes bool) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, lazyQuotes, separator != '\t'
	return r
}

// findHeader tries each separator on each early line, and takes the first that names the columns needed.
func findHeader(text []byte) (table, error) {
	separators := []rune{',', ';', '\t', '|'}
	if match := separatorLine.FindSubmatch(text); match != nil {
		separators = []rune(string(match[1]))
	}
	var closest table
	lacking, rest := []string{"title", "seller_target", "buyer_target"}, text
	for n, seen := 1, 0; seen < headerSearch && len(rest) > 0; n++ {
		line, after, _ := bytes.Cut(rest, []byte("\n"))
		if len(line) > textfile.MaxRow {
			return table{}, errLongRow(n)
		}
		seen += min(len(line), 1)
		for _, separator := range separators {
			if len(line) == 0 {
				break
			}
			// A quoted heading may wrap onto the next line.
			header, err := newCSV(rest[:min(len(rest), len(line)+4096)], separator, true).Read()
			if err != nil {
				continue
			}
			l, err := newLayout(header)
			t := table{l, separator, header, n, rest}
			if missing := l.missing(); len(missing) == 0 && err != nil {
				return t, fmt.Errorf("line %d: %w", n, err)
			} else if len(missing) == 0 {
				return t, nil
			} else if len(missing) < len(lacking) || closest.header == nil {
				closest, lacking = t, missing
			}
		}
		rest = after
	}
	return table{}, fmt.Errorf("no column for %s; the likeliest header, on line %d, is %.200q",
		strings.Join(lacking, " or "), closest.line, strings.Join(closest.header, string(closest.separator)))
}

func errLongRow(line int) error {
	return fmt.Errorf("line %d: the row is over the limit of %d MiB; is a quote left open?", line, textfile.MaxRow>>20)
}

func readTable(text []byte) ([]row, error) {
	t, err := findHeader(text)
	if err != nil {
		return nil, err
	}
	rows, err := t.rows(false)
	// An inch mark in an unquoted title is common, and harmless.
	if errors.Is(err, csv.ErrBareQuote) || errors.Is(err, csv.ErrQuote) {
		rows, err = t.rows(true)
	}
	return rows, err
}

func (t table) rows(lazyQuotes bool) ([]row, error) {
	reader := newCSV(t.body, t.separator, lazyQuotes)
	var rows []row
	for end := int64(0); ; {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("line %d: %w", t.line+bad.StartLine-1, bad.Err)
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		line += t.line - 1
		raw := t.body[end:reader.InputOffset()]
		end = reader.InputOffset()
		if len(raw) > textfile.MaxRow {
			return nil, errLongRow(line)
		}
		// Lazy quoting would let one stray quote swallow the rows after it.
		if lazyQuotes && (bytes.Contains(bytes.TrimSpace(raw), []byte("\n")) || len(record) < len(t.header)) {
			if _, err := newCSV(raw, t.separator, false).Read(); err != nil {
				return nil, fmt.Errorf(`line %d: a quoted cell is not closed properly; write a quote inside it as ""`, line)
			}
		}
		filled := func(text string) bool { return strings.TrimSpace(text) != "" }
		if !slices.ContainsFunc(record, filled) || slices.Equal(record, t.header) {
			continue
		}
		// With a cell too many, the prices may have shifted.
		if len(record) > len(t.header) && slices.ContainsFunc(record[len(t.header):], filled) {
			return nil, fmt.Errorf("line %d: it has %d cells under %d headings; put quotes round any cell that holds %q", line, len(record), len(t.header), t.separator)
		}
		if title := t.column[titleField]; title < len(record) && strings.Contains(record[title], "\n") && strings.Count(record[title], string(t.separator)) >= len(t.header)-1 {
			return nil, fmt.Errorf("line %d: the title runs over what look like other rows; is a quote left open?", line)
		}
		cells := make([]cell, len(record))
		for i, text := range record {
			cells[i].text = text
		}
		rows = append(rows, t.row("line "+strconv.Itoa(line), cells))
	}
}
