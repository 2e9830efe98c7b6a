package chats

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/table"
)

// draft is a dialogue before its roles and prices are read.
type draft struct {
	header
	Turns []draftTurn
	place string
	// unnamed says that its first row had no ID.
	unnamed bool
	// leftOut names the columns or keys that are not read.
	leftOut []string
}

// header is what a dialogue has besides its turns.
type header struct {
	ID, Asking, Participant table.Cell
	Currency                string
	design
	Deal presentCell
	// An export has both of these for a game of several issues.
	Terms         presentCell
	ParetoOptimal presentCell `json:"pareto_optimal"`
}

// presentCell tells a null from a field that is not there.
type presentCell struct {
	table.Cell
	present bool
}

func (c *presentCell) UnmarshalJSON(data []byte) error {
	c.present = true
	return c.Cell.UnmarshalJSON(data)
}

type draftTurn struct {
	Role         string
	Text         *string
	State, Price table.Cell
	// A row has a place of its own, and may have a number and a condition.
	place     string
	number    *float64
	condition string
}

// isPlain reports a dialogue that gives no currency, and no price as text.
func (d *draft) isPlain() bool {
	isText := func(c table.Cell) bool { return c.Number == "" && !c.Blank() }
	return d.Currency == "" && !isText(d.Asking) && !isText(d.Deal.Cell) &&
		!slices.ContainsFunc(d.Turns, func(t draftTurn) bool { return isText(t.Price) })
}

// namedCurrency returns the currency that the texts name, if they name only one.
func (d *draft) namedCurrency() (found dialogue.Currency) {
	texts := []string{d.Asking.Text, d.Deal.Text}
	for _, turn := range d.Turns {
		texts = append(texts, *cmp.Or(turn.Text, new("")), turn.Price.Text)
	}
	for _, text := range texts {
		for _, written := range label.Amounts(text, dialogue.USD) {
			found = cmp.Or(found, written.Currency)
			if written.Currency != "" && written.Currency != found {
				return ""
			}
		}
	}
	return found
}

func (d *draft) chat(usual dialogue.Currency) (Chat, error) {
	code := cmp.Or(d.Currency, string(usual))
	if code == "" {
		code = string(d.namedCurrency())
	}
	currency, currencyErr := dialogue.ParseCurrency(code)
	prices := priceReader{amount.For(d.Asking, d.Deal.Cell), currency}
	asking, askingErr := prices.read("asking", d.Asking)
	deal, dealErr := prices.read("deal", d.Deal.Cell)
	isDealAtUnsaidPrice := dealSaid(d.Deal.Cell) == saidYes
	if isDealAtUnsaidPrice {
		deal, dealErr = dialogue.Price{}, nil
	}
	err := cmp.Or(currencyErr, askingErr, dealErr)
	switch {
	case err != nil:
	case d.Terms.present && d.ParetoOptimal.present:
		err = errors.New("it is a game of several issues, which has no price to label; its proposals are stated exactly")
	case !d.Asking.Blank() && !asking.Valid:
		err = fmt.Errorf(`"asking" is %.40s; give a positive number, or leave it out`, d.Asking.Text)
	case d.Turns == nil:
		err = errors.New(`a dialogue needs "turns", a list of objects with "role" and "text"`)
	}
	if err != nil {
		return Chat{}, fmt.Errorf("%s: %w", d.place, err)
	}
	turns := make([]dialogue.Turn, len(d.Turns))
	for i, turn := range d.Turns {
		turns[i], err = turn.read(prices)
		if err != nil {
			return Chat{}, fmt.Errorf("%s: %w", cmp.Or(turn.place, fmt.Sprintf("%s: turn %d", d.place, i+1)), err)
		}
	}
	return Chat{
		ID: d.ID.Text, Participant: d.Participant.Text, Design: d.readDesign(currency),
		Transcript: dialogue.Transcript{Currency: currency, Asking: asking, Turns: turns},
		Deal:       deal, HasDeal: d.Deal.present && !isDealAtUnsaidPrice, IsDealAtUnsaidPrice: isDealAtUnsaidPrice,
	}, nil
}

func (t draftTurn) read(prices priceReader) (dialogue.Turn, error) {
	lower := func(word string) string { return strings.ToLower(strings.TrimSpace(word)) }
	role := dialogue.Role(lower(t.Role))
	switch {
	case role != dialogue.Seller && role != dialogue.Buyer:
		return dialogue.Turn{}, fmt.Errorf("role %.40q is neither seller nor buyer", t.Role)
	case t.Text == nil:
		return dialogue.Turn{}, errors.New(`it has no "text"`)
	}
	price, _ := prices.read("price", t.Price) // a label that cannot be read is none
	act := dialogue.Act{State: dialogue.State(lower(t.State.Text)), Price: price}
	return dialogue.Turn{Role: role, Text: *t.Text, Act: act}, nil
}

type priceReader struct {
	amount.Reader
	currency dialogue.Currency
}

// read returns no price unless the cell holds a positive one.
func (r priceReader) read(key string, cell table.Cell) (dialogue.Price, error) {
	if cell.Blank() {
		return dialogue.Price{}, nil
	}
	cell.Text = strings.TrimSpace(cell.Text)
	price, err := r.Read(amount.Parse(cell), r.currency)
	// An ad's price often comes with words: "$50 or best offer".
	if err == nil && !price.Valid {
		if found := label.Amounts(cell.Text, r.currency); len(found) == 1 {
			price, err = r.Read(amount.Parse(table.Cell{Text: cell.Text[found[0].Start:found[0].End]}), r.currency)
		}
	}
	if err != nil {
		return dialogue.Price{}, fmt.Errorf("%q: %w", key, err)
	}
	if price.Amount <= 0 {
		return dialogue.Price{}, nil
	}
	return price, nil
}
