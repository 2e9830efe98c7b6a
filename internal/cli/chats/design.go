package chats

import (
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/plumbing/table"
)

// Design is a dialogue's place in a study. Labelling needs none of it, so nothing in it is an error.
type Design struct {
	// Conditions has more than one if the dialogue's rows disagree.
	Conditions                                         []string
	Title                                              string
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

	otherCondition string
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
	if name := strings.TrimSpace(row.Condition.Text); name != "" && name != strings.TrimSpace(d.Condition.Text) {
		d.otherCondition = name
	}
}

func (d *design) read(prices priceReader) (read Design) {
	price := func(cell table.Cell) dialogue.Price {
		p, _ := prices.read("", cell)
		read.HasUnreadPrice = read.HasUnreadPrice || !p.Valid && !cell.Blank()
		return p
	}
	read.SellerTarget, read.BuyerTarget = price(d.SellerTarget), price(d.BuyerTarget)
	read.SellerLimit, read.BuyerLimit = price(d.SellerLimit), price(d.BuyerLimit)
	read.Title = d.Title.Text
	// A condition may well be called "none", so only an empty cell names none.
	read.Conditions = slices.DeleteFunc([]string{strings.TrimSpace(d.Condition.Text), d.otherCondition},
		func(name string) bool { return name == "" })
	return read
}
