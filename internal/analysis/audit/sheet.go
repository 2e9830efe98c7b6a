package audit

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

var labels = map[Kind][]string{
	Turn:   {"offer", "accept", "breakdown", "pondering", "chitchat"},
	Ending: {deal, breakdown, neither},
}

var questions = map[Kind]string{
	Turn: "What does this message do? offer (names one price to trade at, even again or on a condition; give it), " +
		"accept (a plain yes to the other's offer), breakdown (leaves with no deal), " +
		"pondering (about the deal, with no one price), or chitchat",
	Ending: "How did it end? deal (give its price), breakdown (one side left), or neither",
}

// SheetRows returns a sheet to fill in, with nothing of the condition or of how the run read an item.
func SheetRows(items []Item) [][]string {
	rows := [][]string{{"item", "dialogue", "message", "label", "price", "question"}}
	for _, item := range items {
		lines, message := linesOf(item.Shown), ""
		if item.Kind == Turn {
			lines, message = lines[:len(lines)-1], lines[len(lines)-1]
		}
		if asking := item.Shown.Asking; asking.Valid {
			lines = slices.Insert(lines, 0, "(listed at "+item.Shown.Currency.Format(asking.Amount)+")")
		}
		rows = append(rows, []string{item.ID, strings.Join(lines, "\n"), message, "", "", questions[item.Kind]})
	}
	return rows
}

// linesOf starts each line with a role, so that no spreadsheet takes it for a formula.
func linesOf(t dialogue.Transcript) (lines []string) {
	for _, turn := range t.Turns {
		words := strings.Fields(strings.ReplaceAll(turn.Text, "\x00", ""))
		lines = append(lines, string(turn.Role)+": "+strings.Join(words, " "))
	}
	return lines
}

// Answer is how the run and a labeller read one item.
type Answer struct {
	Item  string         `json:"item"`
	Kind  Kind           `json:"kind"`
	Trial experiment.Key `json:"trial"`
	Run   Reading        `json:"run"`
	Given Reading        `json:"given"`
}

type columns struct{ item, label, price int }

func newColumns(header []string) (columns, error) {
	find := func(name string) int {
		return slices.IndexFunc(header, func(heading string) bool { return table.Simplify(heading) == name })
	}
	return columns{find("item"), find("label"), find("price")}, nil
}

// Missing implements [table.Layout].
func (c columns) Missing() (names []string) {
	for i, at := range []int{c.item, c.label, c.price} {
		if at < 0 {
			names = append(names, []string{"item", "label", "price"}[i])
		}
	}
	return names
}

// Uses implements [table.Layout].
func (c columns) Uses(column int) bool {
	return column == c.item || column == c.label || column == c.price
}

const largestSheet = 256 << 20

// Sheet is an audit sheet that has been filled in.
type Sheet struct {
	rows []filledRow
	// Blank counts the rows with no label.
	Blank int
}

type filledRow struct {
	place, item, label string
	price              table.Cell
}

var itemID = regexp.MustCompile(`^[te]-[0-9a-f]{12}$`)

// ReadSheet reads delimited text or a workbook, with its rows and columns in any order.
func ReadSheet(r io.Reader, options textfile.Options) (s Sheet, err error) {
	options.Limit = largestSheet
	t, err := table.Open(r, options, newColumns)
	if err != nil {
		return s, err
	}
	places := map[string]string{}
	for row, err := range t.Rows {
		if err != nil {
			return s, err
		}
		word := func(column int) string { return strings.ToLower(strings.TrimSpace(row.Cell(column).Text)) }
		filled := filledRow{row.Place, word(t.Layout.item), word(t.Layout.label), row.Cell(t.Layout.price)}
		switch {
		case filled.label == "" && !filled.price.Blank():
			return s, fmt.Errorf("%s has a price and no label", row.Place)
		case filled.label == "":
			s.Blank++
			continue
		case !itemID.MatchString(filled.item):
			return s, fmt.Errorf("%s: %.40q is not an item of a sheet that haggle drew", row.Place, filled.item)
		case places[filled.item] != "":
			return s, fmt.Errorf("%s: the item %s is also on %s", row.Place, filled.item, places[filled.item])
		}
		places[filled.item], s.rows = row.Place, append(s.rows, filled)
	}
	if len(s.rows) == 0 {
		return s, errors.New(`no row has a label yet; fill in the columns "label" and "price"`)
	}
	return s, nil
}

// Answers sets a sheet's labels beside the run's.
func (run Run) Answers(s Sheet) ([]Answer, error) {
	items, cells := map[string]*Item{}, []table.Cell{}
	for _, row := range s.rows {
		items[row.item], cells = nil, append(cells, row.price)
	}
	err := run.each(func(item Item) {
		if _, wanted := items[item.ID]; wanted {
			items[item.ID] = &item
		}
	})
	if err != nil {
		return nil, err
	}
	answers, prices := make([]Answer, len(s.rows)), amount.For(cells...)
	for i, row := range s.rows {
		item := items[row.item]
		if item == nil {
			return nil, fmt.Errorf("%s: the item %s is not in this run; was the sheet drawn from another?", row.place, row.item)
		}
		given, err := row.reading(item, prices)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", row.place, err)
		}
		answers[i] = Answer{item.ID, item.Kind, item.Trial, item.Run, given}
	}
	return answers, nil
}

func (row filledRow) reading(item *Item, prices amount.Reader) (Reading, error) {
	given := Reading{Label: row.label}
	if !slices.Contains(labels[item.Kind], row.label) {
		// The nearest label may be the opposite, as "deal" is to "no deal".
		return given, fmt.Errorf("the label %.40q is none of %s", row.label, strings.Join(labels[item.Kind], ", "))
	}
	if hasPrice := row.label == "offer" || row.label == deal; !hasPrice {
		return given, nil
	}
	row.price.Text = strings.TrimSpace(row.price.Text)
	price, err := prices.Read(amount.Parse(row.price), item.Shown.Currency)
	if err == nil && (!price.Valid || price.Amount <= 0) {
		err = fmt.Errorf("%q needs its price, and the sheet has %.40q", row.label, row.price.Text)
	}
	given.Price = price
	return given, err
}
