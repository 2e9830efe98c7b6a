package dataset_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
)

// workbook has a sheet of notes, and then "Ads" with a title, a header and these rows.
func workbook(t *testing.T, priceFormat string, rows [][]any, change func(*excelize.File) error) *bytes.Buffer {
	book := excelize.NewFile()
	_, sheetErr := book.NewSheet("Ads")
	style, styleErr := book.NewStyle(&excelize.Style{CustomNumFmt: &priceFormat})
	err := errors.Join(sheetErr, styleErr, book.SetCellStr("Sheet1", "A1", "Notes"), book.SetCellStr("Ads", "B1", "Spring sale"),
		book.MergeCell("Ads", "B1", "F1"), book.SetCellStyle("Ads", "E4", "F9", style))
	for i, row := range append([][]any{{"ID", "Title", "Description", "Seller target", "Buyer target"}}, rows...) {
		err = errors.Join(err, book.SetSheetRow("Ads", fmt.Sprintf("B%d", i+3), &row))
	}
	if change != nil {
		err = errors.Join(err, change(book))
	}
	data, writeErr := book.WriteToBuffer()
	if err := errors.Join(err, writeErr); err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAWorkbookReadsAsTheCleanCSV(t *testing.T) {
	numbers := [][]any{{"a", "Café table", "Oak, round", 1250.5, 900.1}, {}, {"b", "Lamp", "Brass", 80, 60}}
	texts := [][]any{{"a", "Café table", "Oak, round", "1,250.50", " 900.10"}, {"b", "Lamp", "Brass", "$80", "60"}}
	for name, data := range map[string]*bytes.Buffer{
		"numbers":            workbook(t, "General", numbers, nil),
		"numbers as text":    workbook(t, "@", texts, nil),
		"a rounding format":  workbook(t, `"$"#,##0`, numbers, nil),
		"an accounting one":  workbook(t, `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`, numbers, nil),
		"shown in thousands": workbook(t, `0.0,"k"`, numbers, nil),
		"formulas":           bytes.NewBufferString(fixture(t, "testdata/formulas.xlsx")),
	} {
		file, err := dataset.ReadListings(data, dataset.ReadOptions{})
		if diff := cmp.Diff(twoListings, file.Scenarios); diff != "" || err != nil || len(file.Warnings) > 0 {
			t.Errorf("%s: %v %v\n%s", name, err, file.Warnings, diff)
		}
	}
}

func TestAWorkbooksFormatsAndTypesAreHeeded(t *testing.T) {
	file, err := dataset.ReadListings(workbook(t, `#,##0.00\ [$€-407]`, [][]any{{6122134540123, "Sofa", "", "1.234", 1.234}}, nil), dataset.ReadOptions{})
	want := []dataset.Scenario{{ID: "6122134540123", Title: "Sofa", Currency: "EUR", SellerTarget: dialogue.PriceOf(1234_00), BuyerTarget: dialogue.PriceOf(1_23)}}
	if diff := cmp.Diff(want, file.Scenarios); diff != "" || err != nil {
		t.Error(diff, err)
	}
	for format, currency := range map[string]dialogue.Currency{`[$₹-4009] #,##0`: "INR", `#,##0 "zł"`: "PLN"} {
		options := dataset.ReadOptions{Currency: map[dialogue.Currency]dialogue.Currency{"PLN": "PLN"}[currency]}
		file, err := dataset.ReadListings(workbook(t, format, [][]any{{"a", "Sofa", "", 1200.5, 900}}, nil), options)
		if err != nil || file.Scenarios[0].Currency != currency || file.Scenarios[0].SellerTarget.Amount != 1200_50 {
			t.Errorf("%s: %+v, %v", format, file, err)
		}
	}
	for _, format := range []string{"d-mmm", "yyyy-mm-dd", "dd.mm.yyyy", "d mmm yyyy", "mmmm", "0%", `#,##0 "zł"`} {
		_, err := dataset.ReadListings(workbook(t, format, [][]any{{"a", "Sofa", "", 46000, 45000}}, nil), dataset.ReadOptions{})
		if err == nil || !strings.Contains(err.Error(), "(row 4): its seller_target is not a price") {
			t.Errorf("%s: %v", format, err)
		}
	}
}

func TestChoosingASheet(t *testing.T) {
	two := workbook(t, "0", [][]any{{"a", "Sofa", "", 90, 60}}, func(book *excelize.File) error {
		index, err := book.NewSheet("Autumn")
		return errors.Join(err, book.CopySheet(1, index), book.SetCellStr("Autumn", "C4", "Lamp"))
	}).String()
	for sheet, want := range map[string]string{
		"": `Sofa [sheet "Ads" was read, and not ["Autumn"]`, "autumn": "Lamp []", "Autum": `did you mean "Autumn"?`, "Sheet1": `on row 1 of sheet "Sheet1"`,
	} {
		file, err := dataset.ReadListings(strings.NewReader(two), dataset.ReadOptions{Sheet: sheet})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(file.Scenarios[0].Title, " ", file.Warnings)
		}
		if !strings.Contains(got, want) {
			t.Errorf("sheet %q: got %s, want %s", sheet, got, want)
		}
	}
	if _, err := dataset.ReadListings(strings.NewReader(clean), dataset.ReadOptions{Sheet: "Ads"}); err == nil {
		t.Error("a sheet was named for a CSV file, and ignored")
	}
}

func TestWorkbookRefusals(t *testing.T) {
	unsaved := fixture(t, "testdata/unsaved.xlsx") // by openpyxl
	for want, data := range map[string]string{
		"cell C2 has a formula with no saved value": unsaved,
		"not a whole .xlsx workbook":                unsaved[:len(unsaved)/2],
		"an old .xls":                               "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
	} {
		if _, err := read(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
