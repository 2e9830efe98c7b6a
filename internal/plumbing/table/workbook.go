package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// A sheet in memory takes about ten times its XML.
const maxWorkbook = 64 << 20

// An OpenDocument file names its type in its first entry, which is not compressed.
const openDocumentMarkWithin = 128

// IsWorkbook reports whether a file starts as a workbook does.
func IsWorkbook(raw *bufio.Reader) bool {
	return textfile.StartsWith(raw, textfile.Zip, textfile.OldOffice)
}

// ErrNoSheets refuses a sheet's name for a file that is no workbook.
var ErrNoSheets = errors.New("a sheet is named, but this is not an .xlsx workbook")

// Workbook reads a sheet of an .xlsx file: the one named, or else the first
// visible one with a header that layOut finds complete. warn is told of others.
func Workbook[L Layout](
	raw *bufio.Reader, name string, layOut func(header []string) (L, error), warn func(string),
) (t Table[L], err error) {
	defer recoverDamage(&err)
	if textfile.StartsWith(raw, textfile.OldOffice) {
		return t, errors.New("this workbook is an old .xls, or has a password; save it as .xlsx with none")
	}
	if start, _ := raw.Peek(openDocumentMarkWithin); bytes.Contains(start, []byte("vnd.oasis.opendocument")) {
		return t, errors.New("this is an OpenDocument file, such as .ods; save it as .xlsx or CSV")
	}
	// With equal limits, excelize writes no temporary file and so needs no Close.
	book, err := excelize.OpenReader(raw, excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook})
	if err != nil && strings.Contains(err.Error(), "exceeds") {
		return t, fmt.Errorf("the workbook is over the limit of %d MiB unpacked; save the sheet as CSV", maxWorkbook>>20)
	} else if err != nil {
		return t, fmt.Errorf("this is not a whole .xlsx workbook: %w", err)
	}
	names, err := sheetsToTry(book, name)
	if err != nil {
		return t, err
	}
	headers := search[L]{layOut: layOut}
	var usable []string
	for _, name := range names {
		s := sheet{book: book, name: name}
		layout, found, err := findHeader(&s, &headers)
		if found {
			usable = append(usable, name)
		}
		switch {
		case t.Rows != nil:
		case err != nil:
			return t, err
		case found:
			s.uses = layout.Uses
			s.isWhole = func(header []string) bool {
				partial, _ := layOut(header) // only what it lacks matters
				return len(partial.Missing()) == 0
			}
			t = Table[L]{Layout: layout, Rows: s.rows}
		}
	}
	switch {
	case headers.lacking == nil && t.Rows == nil:
		return t, textfile.ErrEmpty
	case t.Rows == nil:
		return t, headers.failure()
	case len(usable) > 1:
		warn(fmt.Sprintf("sheet %q was read, and not %q; name another with --sheet", usable[0], usable[1:]))
	}
	return t, nil
}

// recoverDamage is needed because excelize panics on some damaged files.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the workbook is damaged: %v", cause)
	}
}

func sheetsToTry(book *excelize.File, wanted string) ([]string, error) {
	names := book.GetSheetList()
	switch i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); {
	case len(names) == 0:
		return nil, errors.New("this zip file is not an .xlsx workbook; save it as one, or unpack it")
	case i >= 0:
		return names[i : i+1], nil
	case wanted != "":
		return nil, suggest.Unknown("sheet", wanted, names)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		visible, err := book.GetSheetVisible(name)
		return err != nil || !visible
	}), nil
}

type sheet struct {
	book      *excelize.File
	name      string
	header    []string
	headerRow int
	uses      func(column int) bool
	// isWhole reports whether some of the headings are enough for a record.
	isWhole func(header []string) bool
	merges  merges
}

func findHeader[L Layout](s *sheet, headers *search[L]) (layout L, found bool, err error) {
	rows, err := s.book.Rows(s.name)
	for tried := 0; err == nil && !found && tried < headerSearch && rows.Next(); {
		s.headerRow++
		s.header, err = rows.Columns()
		if err == nil && slices.ContainsFunc(s.header, filled) {
			tried++
			layout, found, err = headers.try(fmt.Sprintf("row %d of sheet %q", s.headerRow, s.name), s.header, ",")
		}
	}
	return layout, found, err
}

func (s *sheet) rows(yield func(Row, error) bool) {
	// One pass gives what each cell shows, and the other what it holds.
	shown, err := s.book.Rows(s.name)
	held, heldErr := s.book.Rows(s.name)
	err = errors.Join(err, heldErr)
	for n := 1; err == nil && shown.Next() && held.Next(); n++ {
		var row Row
		row, err = s.row(n, shown, held)
		if err == nil && row.Cells != nil && !yield(row, nil) {
			return
		}
	}
	if err == nil {
		err = shown.Error()
	}
	if err != nil {
		yield(Row{}, err)
	}
}

// row returns no cells for a row that is not data.
func (s *sheet) row(n int, shown, held *excelize.Rows) (row Row, err error) {
	defer recoverDamage(&err)
	texts, err := shown.Columns()
	values, valuesErr := held.Columns(excelize.Options{RawCellValue: true})
	err = errors.Join(err, valuesErr)
	if err != nil || n <= s.headerRow || !isData(texts, s.header) {
		return row, err
	}
	row = Row{Place: "row " + strconv.Itoa(n), Cells: make([]Cell, len(s.header))}
	// A format can hide a value, so that the row shows fewer cells than it holds.
	texts = append(texts, values[min(len(texts), len(values)):]...)
	for i := 0; err == nil && i < min(len(values), len(s.header)); i++ {
		if s.uses(i) || values[i] != "" {
			row.Cells[i], err = s.cell(position{i + 1, n}, texts[i], values[i])
		}
	}
	if err == nil {
		row.Cells, err = s.withMergedValues(n, row.Cells)
	}
	return row, err
}

var (
	mayBeGrouped = regexp.MustCompile(`^\d{1,3}\.\d{3}$`)
	oneNumber    = regexp.MustCompile(`^\D*?(\d[\d, ]*(?:\.\d+)?(?:E[+-]\d+)?)[^\d%]*$`)
)

// showsAsAmount is false for a date, a percentage or TRUE, which are held as numbers too.
func showsAsAmount(shown string, held float64) bool {
	match := oneNumber.FindStringSubmatch(shown)
	if match == nil {
		return !filled(shown)
	}
	value, _ := strconv.ParseFloat(strings.NewReplacer(",", "", " ", "").Replace(match[1]), 64)
	// A format may round, and may count in thousands or millions.
	return slices.ContainsFunc([]float64{1, 1e3, 1e6}, func(unit float64) bool {
		return math.Abs(math.Abs(held)/unit-value) <= 0.5+value/100 && (unit == 1 || value > 0)
	})
}

// cell asks the workbook more only where it must, since that loads the whole sheet.
func (s *sheet) cell(at position, shown, held string) (Cell, error) {
	c := Cell{Text: shown}
	value, notNumeric := strconv.ParseFloat(held, 64)
	numeric := notNumeric == nil && startsAsNumber(held)
	if held == "" || mayBeGrouped.MatchString(held) {
		name := at.name()
		kind, err := s.book.GetCellType(s.name, name)
		if err != nil {
			return c, err
		}
		isText := kind == excelize.CellTypeSharedString || kind == excelize.CellTypeInlineString ||
			kind == excelize.CellTypeFormula
		numeric = numeric && !isText
		if held == "" && !isText {
			return c, s.checkSaved(name)
		}
	}
	if numeric && showsAsAmount(shown, value) {
		c.Number = held
	}
	if numeric && strings.Contains(shown, "E+") { // a long ID
		c.Text = held
	}
	return c, nil
}

// checkSaved refuses an empty cell that has a formula, as a script leaves it.
func (s *sheet) checkSaved(cell string) error {
	formula, err := s.book.GetCellFormula(s.name, cell)
	// A merged cell has the formula and the value of the first in its block.
	if saved, _ := s.book.GetCellValue(s.name, cell); formula != "" && saved == "" {
		return fmt.Errorf("cell %s has a formula with no saved value; open the workbook in a spreadsheet, and save it", cell)
	}
	return err
}
