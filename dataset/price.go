package dataset

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/plumbing/amount"
)

// priceReader reads price cells by the conventions that the whole file shows.
type priceReader struct {
	amount.Reader
	currency dialogue.Currency // for rows that name none
}

func newPriceReader(rows []row, options ReadOptions) priceReader {
	var p priceReader
	named := map[dialogue.Currency]bool{}
	for i := range rows {
		if c, err := p.currencyOf(&rows[i]); err == nil && c != "" {
			named[c] = true
		}
		for _, price := range rows[i].prices {
			if price != nil {
				p.Learn(price.Written)
			}
		}
	}
	if options.Decimal != "" {
		p.Reader = amount.WithDecimal(options.Decimal)
	}
	for c := range named {
		if len(named) == 1 {
			p.currency = c
		}
	}
	p.currency = cmp.Or(options.Currency, p.currency, dialogue.USD)
	return p
}

func (p priceReader) currencyOf(r *row) (found dialogue.Currency, err error) {
	if r.currency != "" {
		found, err = dialogue.ParseCurrency(r.currency)
		if err != nil {
			return "", err
		}
	}
	for _, price := range r.prices {
		if price == nil {
			continue
		}
		named := amount.CurrencyOf(cmp.Or(price.Unit, price.headingUnit), cmp.Or(found, p.currency))
		if named != "" && found != "" && named != found {
			return "", fmt.Errorf("it has prices in both %s and %s; use one currency a row", found, named)
		}
		found = cmp.Or(found, named)
	}
	return cmp.Or(found, p.currency), nil
}

// scenario reads a row. unusable is a reason to skip it, and err one to stop.
func (p priceReader) scenario(r *row) (s Scenario, unusable, err error) {
	s = Scenario{ID: r.id, Title: r.title, Name: r.name, Description: r.description}
	s.Currency, err = p.currencyOf(r)
	if err != nil {
		return s, nil, err
	}
	for i, price := range [...]*dialogue.Price{&s.SellerTarget, &s.BuyerTarget, &s.SellerLimit, &s.BuyerLimit, &s.Asking} {
		if r.prices[i] == nil {
			continue
		}
		heading := headings[sellerTargetField+field(i)][0]
		*price, err = p.Read(r.prices[i].Written, s.Currency)
		if _, foreign := errors.AsType[*amount.CurrencyError](err); err != nil && !foreign {
			return s, nil, fmt.Errorf("%s: %w, or say which mark is the decimal one", heading, err)
		}
		if !price.Valid && unusable == nil {
			unusable = fmt.Errorf("its %s is not a price", heading)
		}
	}
	return s, unusable, nil
}
