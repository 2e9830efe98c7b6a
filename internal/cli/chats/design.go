package chats

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/table"
)

// Design is a dialogue's place in a study. Labelling needs none of it, so nothing in it is an error.
type Design struct {
	// Condition is "A vs B" where the seller's rows have one and the buyer's another.
	Condition, Title string
	// Clash has two conditions that one side's rows give, as when two dialogues share an ID.
	Clash                                              []string
	SellerTarget, BuyerTarget, SellerLimit, BuyerLimit dialogue.Price
	// HasUnreadPrice says that a target or a limit was given, and is no price.
	HasUnreadPrice bool
}

// design is a [Design] before its prices are read.
type design struct {
	Condition, Title table.Cell
	SellerTarget     table.Cell `json:"seller_target"`
	BuyerTarget      table.Cell `json:"buyer_target"`
	SellerLimit      table.Cell `json:"seller_limit"`
	BuyerLimit       table.Cell `json:"buyer_limit"`
}

// designHeadings has the names of each of [design.cells].
var designHeadings = [...][]string{
	{"condition", "arm", "treatment"}, {"title", "item", "product"},
	{"sellertarget"}, {"buyertarget"}, {"sellerlimit"}, {"buyerlimit"},
}

func (d *design) cells() [len(designHeadings)]*table.Cell {
	return [...]*table.Cell{&d.Condition, &d.Title, &d.SellerTarget, &d.BuyerTarget, &d.SellerLimit, &d.BuyerLimit}
}

// fillFrom takes what only a later row gives.
func (d *design) fillFrom(row *design) {
	for i, cell := range d.cells() {
		if strings.TrimSpace(cell.Text) == "" {
			*cell = *row.cells()[i]
		}
	}
}

func (d *draft) readDesign(currency dialogue.Currency) (read Design) {
	prices := priceReader{amount.For(d.SellerTarget, d.BuyerTarget, d.SellerLimit, d.BuyerLimit), currency}
	price := func(cell table.Cell) dialogue.Price {
		p, _ := prices.read("", cell)
		read.HasUnreadPrice = read.HasUnreadPrice || !p.Valid && !cell.Blank()
		return p
	}
	read.SellerTarget, read.BuyerTarget = price(d.SellerTarget), price(d.BuyerTarget)
	read.SellerLimit, read.BuyerLimit = price(d.SellerLimit), price(d.BuyerLimit)
	read.Title, read.Condition = d.Title.Text, conditionName(d.Condition.Text)
	seller, buyer := d.conditionsOf(dialogue.Seller), d.conditionsOf(dialogue.Buyer)
	for _, names := range [][]string{seller, buyer} {
		if len(names) > 1 {
			read.Clash = names[:2]
		}
	}
	if both := slices.CompactFunc(append(seller, buyer...), strings.EqualFold); len(both) > 0 && read.Clash == nil {
		read.Condition = strings.Join(both, " vs ")
	}
	return read
}

func (d *draft) conditionsOf(role dialogue.Role) (names []string) {
	for _, turn := range d.Turns {
		isOwn := strings.EqualFold(strings.TrimSpace(turn.Role), string(role))
		if name := conditionName(turn.condition); name != "" && isOwn {
			names = append(names, name)
		}
	}
	return slices.CompactFunc(names, strings.EqualFold)
}

// conditionName is empty for NA and the like. A condition may well be called "none".
func conditionName(text string) string {
	text = strings.TrimSpace(norm.NFC.String(text))
	if (table.Cell{Text: text}).Blank() && !strings.EqualFold(text, "none") {
		return ""
	}
	return text
}
