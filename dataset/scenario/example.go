package scenario

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset/internal/slot"
	"github.com/haggle/haggle/dialogue"
)

// Example is a finished negotiation for a few-shot prompt. Each price in its
// text is a slot in major units, such as {232500}, which moves when the example
// is rescaled. Other numbers, such as years and floor areas, never change.
type Example struct {
	ID          string            `json:"id"`
	Currency    dialogue.Currency `json:"currency,omitempty"`
	SellerLimit dialogue.Money    `json:"seller_limit_minor"`
	BuyerLimit  dialogue.Money    `json:"buyer_limit_minor"`
	Deal        dialogue.Money    `json:"deal_minor"`
	Lines       []Line            `json:"lines"`
}

// Line is one turn of an [Example].
type Line struct {
	Role dialogue.Role `json:"role"`
	Text string        `json:"text"`
}

// withSlots returns the lines with each slot replaced.
func (e Example) withSlots(replace func(dialogue.Money) string) []Line {
	lines := slices.Clone(e.Lines)
	for i := range lines {
		lines[i].Text = slot.Pattern.ReplaceAllStringFunc(lines[i].Text, func(found string) string {
			major, _ := strconv.ParseFloat(found[1:len(found)-1], 64)
			amount, err := e.Currency.FromMajor(major)
			if err != nil {
				return found
			}
			return replace(amount)
		})
	}
	return lines
}

// For returns the example as one side is shown it: with its prices written out,
// and only that side's limit.
func (e Example) For(role dialogue.Role) agent.Example {
	seen := agent.Example{Limit: e.SellerLimit, Deal: e.Deal, Currency: e.Currency}
	if role == dialogue.Buyer {
		seen.Limit = e.BuyerLimit
	}
	for _, line := range e.withSlots(e.Currency.Format) {
		seen.Turns = append(seen.Turns, dialogue.Turn{Role: line.Role, Text: line.Text})
	}
	return seen
}

// Rescale moves the example to another zone. Prices inside the zone map
// linearly. Those outside keep their ratio to the nearer limit, since a linear
// map could make them negative.
func (e Example) Rescale(sellerLimit, buyerLimit dialogue.Money) (Example, error) {
	if sellerLimit <= 0 || buyerLimit <= sellerLimit || e.SellerLimit <= 0 || e.BuyerLimit <= e.SellerLimit {
		return Example{}, fmt.Errorf("example %s: rescaling needs two zones, "+
			"each with a seller's limit above 0 and below the buyer's", e.ID)
	}
	moved := e.move(func(price dialogue.Money) dialogue.Money {
		switch {
		case price < e.SellerLimit:
			return e.tidy(along(price, 0, e.SellerLimit, 0, sellerLimit))
		case price > e.BuyerLimit:
			return e.tidy(along(price, 0, e.BuyerLimit, 0, buyerLimit))
		}
		return along(price, e.SellerLimit, e.BuyerLimit, sellerLimit, buyerLimit)
	})
	moved.SellerLimit, moved.BuyerLimit = sellerLimit, buyerLimit
	return moved, nil
}

// CloseAt moves the deal so that the seller gets the given share of the zone.
// The offers inside the zone move with it, and keep their order.
func (e Example) CloseAt(sellerShare float64) (Example, error) {
	if !(sellerShare > 0 && sellerShare < 1) {
		return Example{}, errors.New("the seller's share of the zone must be above 0 and below 1")
	}
	if e.Deal <= e.SellerLimit || e.Deal >= e.BuyerLimit {
		return Example{}, fmt.Errorf("example %s does not close inside its zone, so its deal cannot be moved", e.ID)
	}
	deal := e.SellerLimit + dialogue.Money(math.Round(sellerShare*float64(e.BuyerLimit-e.SellerLimit)))
	return e.move(func(price dialogue.Money) dialogue.Money {
		switch {
		case price < e.SellerLimit || price > e.BuyerLimit:
			return price
		case price < e.Deal:
			return along(price, e.SellerLimit, e.Deal, e.SellerLimit, deal)
		}
		return along(price, e.Deal, e.BuyerLimit, deal, e.BuyerLimit)
	}), nil
}

func (e Example) move(to func(dialogue.Money) dialogue.Money) Example {
	e.Lines = e.withSlots(func(m dialogue.Money) string { return slot.Of(e.Currency, to(m)) })
	e.Deal = to(e.Deal)
	return e
}

// along maps price from the line through from0 and from1 to that through to0 and to1.
func along(price, from0, from1, to0, to1 dialogue.Money) dialogue.Money {
	return to0 + dialogue.Money(math.Round(float64(price-from0)/float64(from1-from0)*float64(to1-to0)))
}

// tidy drops the cents from a large price, as a speaker would.
func (e Example) tidy(price dialogue.Money) dialogue.Money {
	if unit := e.Currency.Unit(); price >= 1000*unit {
		return (price + unit/2) / unit * unit
	}
	return price
}
