package launch

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/prices"
)

// listing is what is known of one of a design's models.
type listing struct {
	// Entry is zero for a model that is in no catalogue.
	prices.Entry
	// source says where its price came from, and is empty if it has none.
	source string
}

// setPrices fills in the design's prices, and returns what is known of each model.
func (f *RunFlags) setPrices(d *experiment.Design) (map[string]listing, error) {
	flagged, err := parsePrice(cmp.Or(f.Price, "0,0"))
	if err != nil {
		return nil, err
	}
	own, err := f.readPrices()
	if err != nil {
		return nil, err
	}
	builtin, stored, models := prices.Builtin(), f.storedDesign().Prices, d.Models()
	chosen, listings, ownUsed := map[string]experiment.TokenPrice{}, map[string]listing{}, false
	for _, name := range models {
		model := cmp.Or(f.Servers[name].Model, name)
		listed, inBuiltin, _ := builtin.Find(model) // a test proves that every entry reads
		given, inOwn, err := own.Find(model)
		if err != nil {
			return nil, err
		}
		inStudy, studyHasIt := d.Prices[name]
		was, resumed := stored[name]
		unpriced := !inOwn && !inBuiltin && !studyHasIt

		l := listing{Entry: listed}
		if ownUsed = ownUsed || inOwn; inOwn && !inBuiltin {
			l.Entry = given
		}
		switch {
		case f.Price != "" && (unpriced || name == f.Model || len(models) == 1):
			chosen[name], l.source = flagged, "--price"
		case inOwn:
			chosen[name], l.source = given.Price(), own.Source
		case resumed && (!inBuiltin || !sameBase(was, listed.Price())):
			chosen[name], l.source = was, f.Out
		case inBuiltin: // before the study's, which could otherwise talk a price down and void the budget
			chosen[name], l.source = listed.Price(), builtin.Source
		case studyHasIt:
			chosen[name], l.source = inStudy, "the study"
		case f.Budget != nil:
			return nil, fmt.Errorf("the price of %s is unknown, so --budget needs --price IN,OUT (dollars per million tokens) or --prices FILE", name)
		}
		if now := chosen[name]; resumed && !sameBase(was, now) {
			Warn("the price of %s was %s and is now %s, for the calls already made too", name, asFlag(was), asFlag(now))
		}
		listings[name] = l
	}
	if f.Prices != "" && !ownUsed && len(models) > 0 {
		Warn("%s has no price for %s", f.Prices, strings.Join(models, " or "))
	}
	d.Prices = chosen
	return listings, nil
}

// sameBase compares the rates that every release has stored.
func sameBase(a, b experiment.TokenPrice) bool { return asFlag(a) == asFlag(b) }

// asFlag writes a price as --price takes it.
func asFlag(p experiment.TokenPrice) string {
	return strings.TrimSuffix(fmt.Sprintf("%g,%g,%g", p.Input, p.Output, p.CachedInput), ",0")
}

func parsePrice(text string) (experiment.TokenPrice, error) {
	var rates [3]float64
	parts := strings.Split(text, ",")
	valid := len(parts) == 2 || len(parts) == 3
	for i := 0; valid && i < len(parts); i++ {
		rate, err := strconv.ParseFloat(strings.Trim(parts[i], " $"), 64)
		rates[i], valid = rate, err == nil && rate >= 0
	}
	if !valid {
		return experiment.TokenPrice{}, fmt.Errorf("--price %q should be dollars per million input and output tokens, such as 2.5,10", text)
	}
	return experiment.TokenPrice{Input: rates[0], Output: rates[1], CachedInput: rates[2]}, nil
}

const largestPricesFile = 64 << 20

func (f *RunFlags) readPrices() (prices.Catalogue, error) {
	if f.Prices == "" {
		return prices.Catalogue{}, nil
	}
	text, err := f.Files().Text(f.Prices, largestPricesFile)
	if err != nil {
		return prices.Catalogue{}, fmt.Errorf("--prices: %w", err)
	}
	return prices.Parse(f.Prices, []byte(text))
}

// retirement says when the model is shut down, or nothing if no date is known.
func (l listing) retirement(name string) string {
	if l.Shutdown == "" {
		return ""
	}
	verb := "shuts down"
	if l.Shutdown < time.Now().Format(time.DateOnly) {
		verb = "was shut down"
	}
	text := fmt.Sprintf("%s %s on %s", name, verb, l.Shutdown)
	if l.Successor != "" {
		text += "; its successor is " + l.Successor
	}
	return text
}
