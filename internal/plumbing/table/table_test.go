package table

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// firstTwo reads two columns under any header that names both.
type firstTwo struct{ isNamed bool }

func asFirstTwo(header []string) (firstTwo, error) {
	return firstTwo{len(header) >= 2 && filled(header[0]) && filled(header[1])}, nil
}

func (firstTwo) Uses(column int) bool { return column < 2 }

func (l firstTwo) Missing() []string {
	if !l.isNamed {
		return []string{"second"}
	}
	return nil
}

func textsIn(file []byte) (all [][]string, _ error) {
	t, err := Open(bytes.NewReader(file), textfile.Options{Limit: 1 << 20, Warn: func(string) {}}, asFirstTwo)
	if err != nil {
		return nil, err
	}
	for row, err := range t.Rows {
		if err != nil {
			return nil, err
		}
		all = append(all, []string{row.Cell(0).Text, row.Cell(1).Text, row.Cell(2).Text})
	}
	return all, nil
}

func TestAMergedValueHoldsDownItsColumn(t *testing.T) {
	book := excelize.NewFile()
	var errs []error
	for i, row := range [][]string{
		{"title", "currency", "note"}, {"Lamp", "JPY", "old"}, {"Rug"}, {"Vase"}, {"Furniture"}, {"Sofa", "EUR"},
		{"", "", "worn"},
	} {
		errs = append(errs, book.SetSheetRow("Sheet1", position{1, i + 1}.name(), &row))
	}
	for _, block := range [][2]string{{"B2", "B3"}, {"C2", "C4"}, {"A5", "C5"}, {"A6", "A7"}, {"B6", "B7"}} {
		errs = append(errs, book.MergeCell("Sheet1", block[0], block[1]))
	}
	var file bytes.Buffer
	errs = append(errs, book.Write(&file))
	got, err := textsIn(file.Bytes())
	want := [][]string{
		{"Lamp", "JPY", "old"}, {"Rug", "JPY", "old"}, {"Vase", "", "old"}, {"Furniture", "", ""}, {"Sofa", "EUR", ""},
		{"", "", "worn"},
	}
	if err, diff := errors.Join(append(errs, err)...), cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestASheetIsWrittenAsItsNameSays(t *testing.T) {
	rows := [][]string{{"a", "b", "c"}, {"=1+1", "two\nlines", "千円"}}
	for name, start := range map[string]string{"s.csv": "\uFEFFa,", "s.tsv": "\uFEFFa\t", "S.XLSX": textfile.Zip} {
		var file bytes.Buffer
		write, err := WriterFor(name)
		if err != nil || write(&file, rows) != nil || !strings.HasPrefix(file.String(), start) {
			t.Fatalf("%s starts %.8q: %v", name, file.String(), err)
		}
		if got, err := textsIn(file.Bytes()); err != nil || !cmp.Equal(rows[1:], got) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if _, err := WriterFor("s.ods"); err == nil {
		t.Error("CSV would be written as s.ods")
	}
}

func TestOpenDocumentIsNamed(t *testing.T) {
	file := textfile.Zip + strings.Repeat("\x00", 26) + "mimetypeapplication/vnd.oasis.opendocument.spreadsheet"
	if _, err := textsIn([]byte(file)); err == nil || !strings.Contains(err.Error(), ".ods; save it as .xlsx") {
		t.Error(err)
	}
}

func FuzzTable(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,2\n", "sep=;\na;b\n\"x\ny\";2", "Title\n\na\tb\r\n1\t\"", "\xff\xfea\x00,\x00b\x00", "a|b\n\xe9|\x82\xa0",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		rows, _ := textsIn(file)
		for _, row := range rows {
			if !utf8.ValidString(strings.Join(row, " ")) {
				t.Fatalf("%q is not UTF-8", row)
			}
		}
	})
}
