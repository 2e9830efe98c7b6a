package study

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/table"
)

var (
	signed  = regexp.MustCompile(`^([-+−–])\s*(.+)$`)
	factor  = regexp.MustCompile(`^(?i:[x×]\s*(\d*\.?\d+)|(\d*\.?\d+)\s*[x×])$`)
	percent = regexp.MustCompile(`^(\d*\.?\d+)\s*%$`)
	nothing = regexp.MustCompile(`^(?:[-+]?0(?:\.0+)?\s*%?|none)?$`)
)

// change reads how a price moves. It needs a sign or an x, since a bare 120 or 120% could mean several things.
func (r *reader) change(into *experiment.Delta) func(*yaml.Node) error {
	return func(n *yaml.Node) (err error) {
		var typed string
		if err := text(&typed)(n); err != nil {
			return err
		}
		*into = experiment.Delta{}
		switch sign, times := signed.FindStringSubmatch(typed), factor.FindStringSubmatch(typed); {
		case nothing.MatchString(typed):
		case times != nil:
			value, _ := strconv.ParseFloat(times[1]+times[2], 64)
			into.Percent = math.Round((value-1)*1e11) / 1e9 // x1.1 is +10% exactly
		case sign != nil:
			*into, err = r.size(sign[2])
			if sign[1] != "+" {
				*into = experiment.Delta{Percent: 0 - into.Percent, Amount: 0 - into.Amount}
			}
		default:
			err = wrongType(n, "a change such as +10%, -50 or x1.5")
		}
		return err
	}
}

// cost reads an amount, or a percentage.
func (r *reader) cost(into *experiment.Delta) func(*yaml.Node) error {
	return func(n *yaml.Node) (err error) {
		var typed string
		if err := text(&typed)(n); err != nil {
			return err
		}
		*into = experiment.Delta{}
		switch {
		case nothing.MatchString(typed):
		case signed.MatchString(typed) || !strings.ContainsAny(typed, "0123456789"):
			err = wrongType(n, "a cost for each turn, such as 5 or 1%")
		default:
			*into, err = r.size(typed)
		}
		return err
	}
}

func (r *reader) size(typed string) (d experiment.Delta, err error) {
	if match := percent.FindStringSubmatch(typed); match != nil {
		d.Percent, err = strconv.ParseFloat(match[1], 64)
		return d, err
	}
	if strings.Contains(typed, "%") {
		return d, errors.New("write a percentage as a plain number, such as 2.5%")
	}
	if len(r.Scenarios) == 0 {
		return d, errors.New("an amount needs scenarios, to have a currency")
	}
	currency := r.Scenarios[0].Currency
	for _, s := range r.Scenarios {
		if s.Currency != currency {
			return d, errors.New("the scenarios are in several currencies, so give a percentage and not an amount")
		}
	}
	cell := table.Cell{Text: typed}
	price, err := amount.For(cell).Require(cell, currency)
	d.Amount = currency.Major(price.Amount)
	return d, err
}
