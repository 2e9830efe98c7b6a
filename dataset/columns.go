package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/haggle/haggle/internal/core/placeholder"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/table"
)

type field int

const (
	idField field = iota
	titleField
	nameField
	descriptionField
	currencyField
	sellerTargetField
	buyerTargetField
	sellerLimitField
	buyerLimitField
	askingField
	fieldCount
)

// headings lists each field's names, with only their letters and digits. The
// first is the documented one, and an earlier one wins over a later.
var headings = [fieldCount][]string{
	idField: {"id", "listing_id", "item_id", "product_id", "post_id", "uuid", "sku"},
	titleField: {"title", "listing_title", "item_title", "product_title", "item_name", "product_name",
		"item", "product", "listing", "name", "タイトル", "商品名", "商品"},
	nameField:        {"short_name"},
	descriptionField: {"description", "item_description", "product_description", "desc", "details", "商品説明", "説明"},
	currencyField:    {"currency", "currency_code", "通貨"},
	sellerTargetField: {"seller_target", "seller_target_price", "seller_price", "sellers_target", "sellers_price",
		"売り手目標価格", "売り手目標", "売り手価格"},
	buyerTargetField: {"buyer_target", "buyer_target_price", "buyer_price", "buyers_target", "buyers_price",
		"買い手目標価格", "買い手目標", "買い手価格"},
	sellerLimitField: {"seller_limit", "seller_floor", "seller_reservation", "seller_reservation_price", "売り手限界価格"},
	buyerLimitField:  {"buyer_limit", "buyer_ceiling", "buyer_reservation", "buyer_reservation_price", "買い手限界価格"},
	askingField:      {"asking", "asking_price", "list_price", "listing_price", "price", "価格"},
}

// row is one listing before its prices are read. What is blank is empty or nil.
type row struct {
	place                                  string
	id, title, name, description, currency string
	prices                                 [fieldCount - sellerTargetField]*priceCell
	extras                                 []extraCell
}

// extraCell is a value in a column that holds none of the fields.
type extraCell struct {
	name, text string
}

type priceCell struct {
	amount.Written
	// headingUnit is a currency named in the heading, as in "Price (EUR)".
	headingUnit string
}

// layout says which column holds each field.
type layout struct {
	column [fieldCount]int // -1 for none
	unit   [fieldCount]string
	// extras has the placeholder's name for each other column that can have one.
	extras []string
}

var unitInHeading = regexp.MustCompile(`(?i)(?:[(\[]\s*(?:in )?([^)\]]*)[)\]]|[ _](usd|eur|gbp|jpy|[$€£¥]))\s*$`)

var scaleInHeading = regexp.MustCompile(`(?i)000|thousand|million|cent|pence|minor|[百千万億]|` +
	`(^|[^a-z])[km]($|[^a-z])|^[km](usd|eur|gbp)`)

// currencyIn turns "euros" into a code, and leaves any other note as it is.
func currencyIn(unit string) string {
	if unit == "" || unit == "$" {
		return unit
	}
	return cmp.Or(string(amount.CurrencyCalled(unit)), unit)
}

var headingIndex = func() map[string][2]int {
	index := map[string][2]int{}
	for f, names := range headings {
		for rank, name := range names {
			index[table.Simplify(name)] = [2]int{f, rank}
		}
	}
	return index
}()

// newLayout matches a header's names to fields. Two columns of one name are an error.
func newLayout(header []string) (layout, error) {
	var l layout
	var ranks [fieldCount]int
	for f := range l.column {
		l.column[f] = -1
	}
	var err error
	for i, heading := range header {
		heading, unit := norm.NFKC.String(heading), ""
		if match := unitInHeading.FindStringSubmatch(heading); match != nil {
			heading, unit = strings.TrimSuffix(heading, match[0]), strings.TrimSpace(match[1]+match[2])
		}
		entry, known := headingIndex[table.Simplify(heading)]
		switch f, rank := entry[0], entry[1]; {
		case !known:
		case l.column[f] < 0 || rank < ranks[f]:
			l.column[f], l.unit[f], ranks[f] = i, currencyIn(unit), rank
			if field(f) >= sellerTargetField && scaleInHeading.MatchString(unit) {
				err = fmt.Errorf("column %d is in %q; write its prices in whole currency units, "+
					"and take that out of its heading", i+1, unit)
			}
		case rank == ranks[f]:
			err = fmt.Errorf("columns %d and %d are both %q; remove or rename one", l.column[f]+1, i+1, headings[f][0])
		}
	}
	// A list price beside a buyer's target is the seller's target. It is shown to
	// both sides only in a file of limits, since it would anchor a baseline.
	if l.has(buyerTargetField) && !l.has(sellerTargetField) {
		l.column[sellerTargetField], l.unit[sellerTargetField] = l.column[askingField], l.unit[askingField]
		l.column[askingField] = -1
	} else if !l.has(sellerLimitField) {
		l.column[askingField] = -1
	}
	if !l.has(titleField) {
		l.column[titleField] = l.column[nameField]
	}
	l.nameExtras(header)
	return l, err
}

// nameExtras leaves two columns of one name nameless, so that neither is taken by a guess.
func (l *layout) nameExtras(header []string) {
	l.extras = make([]string, len(header))
	count := map[string]int{}
	for i, heading := range header {
		if !l.Uses(i) {
			l.extras[i] = placeholder.ForHeading(norm.NFKC.String(heading))
			count[l.extras[i]]++
		}
	}
	for i, name := range l.extras {
		if count[name] > 1 {
			l.extras[i] = ""
		}
	}
}

func (l layout) has(f field) bool { return l.column[f] >= 0 }

// Missing implements [table.Layout].
func (l layout) Missing() []string {
	needed := []field{titleField, sellerTargetField, buyerTargetField}
	if l.has(sellerLimitField) || l.has(buyerLimitField) {
		needed = []field{titleField, sellerLimitField, buyerLimitField}
	}
	var names []string
	for _, f := range needed {
		if !l.has(f) {
			names = append(names, headings[f][0])
		}
	}
	return names
}

// Uses implements [table.Layout].
func (l layout) Uses(column int) bool { return slices.Contains(l.column[:], column) }

func (l layout) row(from table.Row) row {
	cell := func(f field) table.Cell {
		c := from.Cell(l.column[f])
		c.Text = strings.TrimSpace(norm.NFC.String(c.Text))
		if c.Blank() {
			return table.Cell{}
		}
		return c
	}
	r := row{place: from.Place, id: cell(idField).Text, title: cell(titleField).Text, name: cell(nameField).Text,
		description: cell(descriptionField).Text, currency: cell(currencyField).Text}
	for f := sellerTargetField; f < fieldCount; f++ {
		if c := cell(f); c != (table.Cell{}) {
			r.prices[f-sellerTargetField] = &priceCell{amount.Parse(c), l.unit[f]}
		}
	}
	for i, name := range l.extras {
		if text := strings.TrimSpace(norm.NFC.String(from.Cell(i).Text)); name != "" {
			r.extras = append(r.extras, extraCell{name, text})
		}
	}
	return r
}
