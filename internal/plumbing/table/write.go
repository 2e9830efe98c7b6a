package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// Writer writes rows of text for a spreadsheet to open.
type Writer func(w io.Writer, rows [][]string) error

// WriterFor returns the writer of the format that a file's name promises. The default is CSV.
func WriterFor(name string) (Writer, error) {
	switch extension := strings.ToLower(filepath.Ext(name)); extension {
	case ".xlsx":
		return writeWorkbook, nil
	case ".tsv":
		return delimitedBy('\t'), nil
	case ".xls", ".xlsm", ".ods", ".numbers":
		return nil, fmt.Errorf("%s: a sheet cannot be written as %s; name a .csv or an .xlsx", name, extension)
	}
	return delimitedBy(','), nil
}

func delimitedBy(separator rune) Writer {
	return func(w io.Writer, rows [][]string) error {
		// Without a byte order mark, Excel takes UTF-8 for the local code page.
		if _, err := io.WriteString(w, "\uFEFF"); err != nil {
			return err
		}
		out := csv.NewWriter(w)
		out.Comma = separator
		return out.WriteAll(rows)
	}
}

func writeWorkbook(w io.Writer, rows [][]string) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	for i, row := range rows {
		for _, text := range row {
			if len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
				return fmt.Errorf("row %d has a text too long for a workbook's cell; name a .csv", i+1)
			}
		}
		if err := book.SetSheetRow(book.GetSheetName(0), position{1, i + 1}.name(), &row); err != nil {
			return err
		}
	}
	return book.Write(w)
}
