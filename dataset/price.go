package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

// priceReader reads price cells by the conventions that the whole file shows.
type priceReader struct {
	currency dialogue.Currency // for rows that name none
	// decimals holds each mark that some price plainly uses as its decimal one.
	decimals map[string]bool
}

var (
	priceCell    = regexp.MustCompile(`^([+-]?) ?(US\$|[$€£¥]|[A-Za-z]{3})? ?(-?)(\.?\d[\d.,' ]*?(?:[eE][+-]?\d+)?)(?:[.,]-+)? ?([$€£¥円]|[A-Za-z]{3})?$`)
	pointDecimal = regexp.MustCompile(`^(\d*|\d{1,3}([,' ]\d{2,3})*[,' ]\d{3})(\.\d*)?([eE][+-]?\d+)?$`)
	commaDecimal = regexp.MustCompile(`^(\d+|\d{1,3}([.' ]\d{3})+)(,\d+)?([eE][+-]?\d+)?$`)
	// One mark before three digits may group thousands or start decimals.
	eitherWay = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// splitPrice takes a cell apart into its signed number and its currency, if any.
func splitPrice(text string) (number string, negative bool, unit string) {
	text = strings.NewReplacer("’", "'", "−", "-").Replace(norm.NFKC.String(text))
	match := priceCell.FindStringSubmatch(strings.Trim(text, `='" `))
	if match == nil {
		return "", false, ""
	}
	return match[4], match[1] == "-" || match[3] == "-", strings.TrimPrefix(cmp.Or(match[2], match[5]), "US$")
}

// knownCurrency reads a symbol or an ISO code, and gives "" for any other word.
func knownCurrency(unit string) dialogue.Currency {
	code, err := dialogue.ParseCurrency(unit)
	if _, notISO := currency.ParseISO(string(code)); unit == "" || err != nil || notISO != nil {
		return ""
	}
	return code
}

func newPriceReader(rows []row, options ReadOptions) priceReader {
	p := priceReader{decimals: map[string]bool{}}
	named := map[dialogue.Currency]bool{}
	for _, r := range rows {
		if c, err := p.currencyOf(r); err == nil && c != "" {
			named[c] = true
		}
		for _, c := range r.cells[sellerTargetField:] {
			number, _, _ := splitPrice(c.text)
			if point, comma := pointDecimal.MatchString(number), commaDecimal.MatchString(number); !c.exact && number != "" && point != comma {
				p.decimals[map[bool]string{true: ".", false: ","}[point]] = true
			}
		}
	}
	if options.Decimal != "" {
		p.decimals = map[string]bool{options.Decimal: true}
	}
	for c := range named {
		if len(named) == 1 {
			p.currency = c
		}
	}
	p.currency = cmp.Or(options.Currency, p.currency, dialogue.USD)
	return p
}

func (p priceReader) currencyOf(r row) (dialogue.Currency, error) {
	var found dialogue.Currency
	if text := r.text(currencyField); text != "" {
		var err error
		if found, err = dialogue.ParseCurrency(text); err != nil {
			return "", err
		}
	}
	for _, c := range r.cells[sellerTargetField:] {
		_, _, unit := splitPrice(c.text)
		if unit == "" && strings.HasSuffix(c.text, "円") {
			unit = "円"
		}
		// A dollar sign suits any dollar.
		if unit = cmp.Or(unit, c.unit); unit == "$" && strings.HasSuffix(string(cmp.Or(found, p.currency)), "D") {
			unit = string(cmp.Or(found, p.currency))
		}
		named := knownCurrency(unit)
		if named != "" && found != "" && named != found {
			return "", fmt.Errorf("it has prices in both %s and %s; use one currency a row", found, named)
		}
		found = cmp.Or(found, named)
	}
	return cmp.Or(found, p.currency), nil
}

// read returns no price for a cell that is not one, and an error for one that could be two.
func (p priceReader) read(c cell, home dialogue.Currency) (dialogue.Price, error) {
	number, negative, unit := splitPrice(c.text)
	if number == "" || unit != "" && knownCurrency(unit) == "" && !strings.EqualFold(unit, string(home)) {
		// "1.5k" and "23万円"
		if amounts := label.Amounts(c.text, home); len(amounts) == 1 && amounts[0].End-amounts[0].Start == len(c.text) &&
			cmp.Or(amounts[0].Currency, home) == home {
			return dialogue.PriceOf(amounts[0].Value), nil
		}
		return dialogue.Price{}, nil
	}
	decimal := "."
	switch {
	case c.exact:
	case eitherWay.MatchString(number):
		var err error
		if decimal, err = p.decimalIn(number, home); err != nil {
			return dialogue.Price{}, err
		}
	case pointDecimal.MatchString(number):
	case commaDecimal.MatchString(number):
		decimal = ","
	default:
		return dialogue.Price{}, nil
	}
	grouping := map[string]string{".": ",", ",": "."}[decimal]
	value, err := strconv.ParseFloat(strings.NewReplacer(grouping, "", decimal, ".", "'", "", " ", "").Replace(number), 64)
	if negative {
		value = -value
	}
	amount, tooLarge := home.FromMajor(value)
	return dialogue.Price{Amount: amount, Valid: err == nil && tooLarge == nil}, nil
}

// decimalIn decides the decimal mark for a number such as 1.250 or 1,250.
func (p priceReader) decimalIn(number string, home dialogue.Currency) (string, error) {
	mark := number[len(number)-4 : len(number)-3]
	other := map[string]string{".": ",", ",": "."}[mark]
	switch {
	case p.decimals[other] && !p.decimals[mark], home.Unit() == 1:
		return other, nil
	case p.decimals[mark] && !p.decimals[other] && (home.Unit() == 1000 || strings.HasSuffix(number, "0") && mark == "." && home != dialogue.EUR):
		return mark, nil
	case len(p.decimals) == 0 && home.Unit() == 100 && (mark == "," || home == dialogue.EUR):
		return other, nil
	}
	return "", fmt.Errorf("%q could be %s or %s; write it without the mark or with two decimals, or say which mark is the decimal one",
		number, strings.Replace(number, mark, "", 1), strings.Replace(number, mark, " point ", 1))
}
