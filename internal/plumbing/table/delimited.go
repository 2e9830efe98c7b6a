package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/internal/plumbing/textfile"
)

var separatorLine = regexp.MustCompile(`^\s*"?(?i:sep)=([^\w\n"])"?[^\w\n]*\n`)

// An inch mark in an unquoted title is common and harmless, so quotes are read lazily.
func newCSV(text io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

// Delimited tries each separator on each early line of text, and takes for the
// header the first that layOut finds complete.
func Delimited[L Layout](text *bufio.Reader, layOut func(header []string) (L, error)) (Table[L], error) {
	separators := []rune{',', ';', '\t', '|'}
	start, _ := text.Peek(4096) // an error comes again with the first line
	if match := separatorLine.FindSubmatch(start); match != nil {
		separators = []rune(string(match[1]))
	}
	headers := search[L]{layOut: layOut}
	for n, tried := 1, 0; tried < headerSearch; n++ {
		line, err := readLine(text, n)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Table[L]{}, err
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		tried++
		// A quoted heading may wrap onto the next line.
		after, _ := text.Peek(4096)
		for _, separator := range separators {
			header, err := newCSV(bytes.NewReader(slices.Concat(line, after)), separator).Read()
			if err != nil {
				continue
			}
			if layout, found, err := headers.try("line "+strconv.Itoa(n), header, string(separator)); found {
				source := io.MultiReader(bytes.NewReader(line), text)
				body := delimited{source: source, separator: separator, header: header, headerLine: n}
				return Table[L]{Layout: layout, Rows: body.rows, Separator: string(separator)}, err
			}
		}
	}
	if headers.lacking == nil {
		return Table[L]{}, textfile.ErrEmpty
	}
	return Table[L]{}, headers.failure()
}

func readLine(text *bufio.Reader, n int) (line []byte, err error) {
	for {
		piece, err := text.ReadSlice('\n')
		line = append(line, piece...)
		switch {
		case len(line) > textfile.MaxRow:
			return nil, errLongRow(n)
		case errors.Is(err, bufio.ErrBufferFull):
		case errors.Is(err, io.EOF) && len(line) > 0:
			return line, nil
		default:
			return line, err
		}
	}
}

func errLongRow(line int) error {
	return fmt.Errorf("line %d: the row is over the limit of %d MiB; is a quote left open?", line, textfile.MaxRow>>20)
}

// delimited is a file from its header on.
type delimited struct {
	source     io.Reader
	separator  rune
	header     []string
	headerLine int
	// unparsed is what has been read from the start of the current row.
	unparsed bytes.Buffer
}

// Read keeps a row's own bytes, and ends the text inside a row that is far too long.
func (d *delimited) Read(p []byte) (int, error) {
	if d.unparsed.Len() > textfile.MaxRow {
		return 0, io.EOF
	}
	n, err := d.source.Read(p)
	d.unparsed.Write(p[:n])
	return n, err
}

func (d *delimited) rows(yield func(Row, error) bool) {
	reader := newCSV(d, d.separator)
	for {
		start := reader.InputOffset()
		texts, err := reader.Read()
		if errors.Is(err, io.EOF) && d.unparsed.Len() <= textfile.MaxRow {
			return
		} else if errors.Is(err, io.EOF) {
			err = fmt.Errorf("it has over %d MiB of empty lines in a row", textfile.MaxRow>>20)
		}
		if err != nil {
			yield(Row{}, err)
			return
		}
		line, _ := reader.FieldPos(0)
		line += d.headerLine - 1
		if err := d.check(line, texts, d.unparsed.Next(int(reader.InputOffset()-start))); err != nil {
			yield(Row{}, err)
			return
		}
		if !isData(texts, d.header) {
			continue
		}
		row := Row{Place: "line " + strconv.Itoa(line), Cells: make([]Cell, len(texts))}
		for i, text := range texts {
			row.Cells[i].Text = text
		}
		if !yield(row, nil) {
			return
		}
	}
}

// check refuses a row that could be read in two ways.
func (d *delimited) check(line int, texts []string, raw []byte) error {
	mayHaveSwallowed := bytes.Contains(bytes.TrimSpace(raw), []byte("\n")) || len(texts) < len(d.header) ||
		strings.HasSuffix(texts[len(texts)-1], "\n")
	hasExtraCell := len(texts) > len(d.header) && slices.ContainsFunc(texts[len(d.header):], filled)
	switch {
	case len(raw) > textfile.MaxRow:
		return errLongRow(line)
	case mayHaveSwallowed && !d.wellQuoted(raw):
		return fmt.Errorf(`line %d: a quoted cell is not closed properly; write a quote inside it as ""`, line)
	case hasExtraCell:
		return fmt.Errorf("line %d: it has %d cells under %d headings; put quotes round any cell that holds %q",
			line, len(texts), len(d.header), d.separator)
	}
	return nil
}

func (d *delimited) wellQuoted(raw []byte) bool {
	strict := newCSV(bytes.NewReader(raw), d.separator)
	strict.LazyQuotes = false
	_, err := strict.Read()
	return err == nil
}
