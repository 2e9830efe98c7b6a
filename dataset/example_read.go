package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/haggle/haggle/dataset/internal/slot"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// exampleRecord is one dialogue of our own format, in major units.
type exampleRecord struct {
	ID          string     `json:"id"`
	Currency    string     `json:"currency"`
	SellerLimit table.Cell `json:"seller_limit"`
	BuyerLimit  table.Cell `json:"buyer_limit"`
	Deal        table.Cell `json:"deal"`
	Turns       []Line     `json:"turns"`
}

// ReadExamples reads example dialogues from JSON Lines or JSON, one object a dialogue:
//
//	{"id":"a","seller_limit":90,"buyer_limit":110,"deal":100,"turns":[{"role":"seller","text":"{120}?"}]}
//
// In a dialogue with no slots, every amount near its zone is made one. With no
// "deal", the rule labeler finds it. name stands in for a missing ID.
//
// It also reads one file of Language of Bargaining, in either format, and gives
// no example for one that reached no deal. Limits are those of [ReadListings].
func ReadExamples(r io.Reader, name string) ([]Example, error) {
	text, err := textfile.Open(r, textfile.Options{Limit: maxFile})
	if err != nil {
		return nil, err
	}
	var values []textfile.Value
	for value, err := range textfile.Values(text, textfile.MaxRow) {
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	if len(values) == 0 {
		return nil, textfile.ErrEmpty
	}
	if example, recognised, err := readBargaining(values, name); recognised {
		if err != nil || example.Deal == 0 {
			return nil, err
		}
		return []Example{example}, nil
	}
	examples := make([]Example, len(values))
	for i, value := range values {
		record := exampleRecord{ID: fmt.Sprintf("%s-%d", name, i+1)}
		err = textfile.Unmarshal(value.JSON, &record)
		if err == nil {
			examples[i], err = record.example()
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", value.Line, err)
		}
	}
	return examples, nil
}

func (r exampleRecord) example() (Example, error) {
	currency, err := dialogue.ParseCurrency(r.Currency)
	prices := amount.For(r.SellerLimit, r.BuyerLimit, r.Deal)
	read := func(key string, cell table.Cell) dialogue.Money {
		price, problem := prices.Require(cell, currency)
		if problem != nil {
			err = cmp.Or(err, fmt.Errorf("%q: %w", key, problem))
		}
		return price.Amount
	}
	e := Example{ID: r.ID, Currency: currency, Lines: r.Turns, SellerLimit: read("seller_limit", r.SellerLimit),
		BuyerLimit: read("buyer_limit", r.BuyerLimit), Deal: read("deal", r.Deal)}
	switch {
	case err != nil:
		return e, err
	case e.SellerLimit <= 0 || e.BuyerLimit <= e.SellerLimit:
		return e, errors.New(`an example needs a "seller_limit" above 0 and a higher "buyer_limit"`)
	case len(e.Lines) == 0:
		return e, errors.New(`an example needs "turns", each with a "role" and a "text"`)
	}
	if err := finish(&e); err != nil {
		return e, err
	}
	if e.Deal <= 0 {
		return e, errors.New(`no deal could be read from the turns; give its price as "deal"`)
	}
	return e, nil
}

// finish checks the lines, and supplies the slots and the deal if they are missing.
func finish(e *Example) error {
	for i := range e.Lines {
		line := &e.Lines[i]
		line.Role = dialogue.Role(strings.ToLower(strings.TrimSpace(string(line.Role))))
		if line.Role != dialogue.Seller && line.Role != dialogue.Buyer || strings.TrimSpace(line.Text) == "" {
			return fmt.Errorf("turn %d needs the role seller or buyer, and some text", i+1)
		}
	}
	if !slices.ContainsFunc(e.Lines, func(l Line) bool { return slot.Pattern.MatchString(l.Text) }) {
		for i := range e.Lines {
			e.Lines[i].Text = markSlots(e, e.Lines[i].Text)
		}
	}
	if e.Deal != 0 {
		return nil
	}
	turns, asking := e.For(dialogue.Seller).Turns, dialogue.PriceOf(e.BuyerLimit)
	talk := dialogue.Transcript{Currency: e.Currency, Asking: asking, Turns: turns}
	read, err := label.All(context.Background(), label.Rules{}, talk)
	e.Deal = read.Outcome().Deal.Amount
	return err
}

// nearZone returns the price that an amount stands for, or 0: "232" is 232,000 in a house sale.
func nearZone(e *Example, amount dialogue.Money) dialogue.Money {
	switch {
	case amount >= e.SellerLimit/2 && amount <= e.BuyerLimit*3/2:
		return amount
	case amount >= e.SellerLimit*3/4/1000 && amount <= e.BuyerLimit*5/4/1000 && amount >= 10*e.Currency.Unit():
		return amount * 1000
	}
	return 0
}

func markSlots(e *Example, text string) string {
	var marked strings.Builder
	end := 0
	for _, amount := range label.Amounts(text, e.Currency) {
		written := text[amount.Start:amount.End]
		year := len(written) == 4 && written >= "1800" && written <= "2099" && strings.Trim(written, "0123456789") == ""
		if price := nearZone(e, amount.Value); price > 0 && !year {
			marked.WriteString(text[end:amount.Start] + slot.Of(e.Currency, price))
			end = amount.End
		}
	}
	return marked.String() + text[end:]
}
