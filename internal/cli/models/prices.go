package models

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/prices"
	"github.com/haggle/haggle/internal/cli/terminal"
)

// Listing is what is known of one of a design's models.
type Listing struct {
	// Entry is zero for a model that is in no catalogue.
	prices.Entry
	// Source says where its price came from, and is empty if it has none.
	Source string
}

// Pricing has every source of prices but the built-in catalogue and the design itself.
type Pricing struct {
	// Price is --price, which applies to Model and to any model with no other price. File is --prices.
	Price, Model, File string
	Files              load.Files
	// Stored are the prices of the run being resumed, which is in the file Run.
	Stored map[string]experiment.TokenPrice
	Run    string
	// Servers has the models that a study file names.
	Servers map[string]Server
	// Needed makes an unknown price an error, as it is under a budget.
	Needed bool
}

// Apply gives the design the prices of the named models, and returns what is known of each.
func (p Pricing) Apply(d *experiment.Design, models []string) (map[string]Listing, error) {
	flagged, err := parsePrice(cmp.Or(p.Price, "0,0"))
	if err != nil {
		return nil, err
	}
	own, err := p.readPrices()
	if err != nil {
		return nil, err
	}
	builtin, stored := prices.Builtin(), p.Stored
	chosen, listings, ownUsed := map[string]experiment.TokenPrice{}, map[string]Listing{}, false
	for _, name := range models {
		model := cmp.Or(p.Servers[name].Model, name)
		listed, inBuiltin, _ := builtin.Find(model) // a test proves that every entry reads
		given, inOwn, err := own.Find(model)
		if err != nil {
			return nil, err
		}
		inStudy, studyHasIt := d.Prices[name]
		was, resumed := stored[name]
		unpriced := !inOwn && !inBuiltin && !studyHasIt

		l := Listing{Entry: listed}
		ownUsed = ownUsed || inOwn
		if inOwn && !inBuiltin {
			l.Entry = given
		}
		switch {
		case p.Price != "" && (unpriced || name == p.Model || len(models) == 1):
			chosen[name], l.Source = flagged, "--price"
		case inOwn:
			chosen[name], l.Source = given.Price(), own.Source
		case resumed && (!inBuiltin || !sameBase(was, listed.Price())):
			chosen[name], l.Source = was, p.Run
		case inBuiltin: // before the study's, which could otherwise talk a price down and void the budget
			chosen[name], l.Source = listed.Price(), builtin.Source
		case studyHasIt:
			chosen[name], l.Source = inStudy, "the study"
		case p.Needed:
			return nil, fmt.Errorf("the price of %s is unknown, so --budget needs --price IN,OUT (dollars per "+
				"million tokens) or --prices FILE", name)
		}
		if now := chosen[name]; resumed && !sameBase(was, now) {
			terminal.Warn("the price of %s was %s and is now %s, for the calls already made too", name, asFlag(was),
				asFlag(now))
		}
		listings[name] = l
	}
	if p.File != "" && !ownUsed && len(models) > 0 {
		terminal.Warn("%s has no price for %s", p.File, strings.Join(models, " or "))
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
		return experiment.TokenPrice{}, fmt.Errorf("--price %q should be dollars per million input and output "+
			"tokens, such as 2.5,10", text)
	}
	return experiment.TokenPrice{Input: rates[0], Output: rates[1], CachedInput: rates[2]}, nil
}

const largestPricesFile = 64 << 20

func (p Pricing) readPrices() (prices.Catalogue, error) {
	if p.File == "" {
		return prices.Catalogue{}, nil
	}
	text, err := p.Files.Text(p.File, largestPricesFile)
	if err != nil {
		return prices.Catalogue{}, fmt.Errorf("--prices: %w", err)
	}
	return prices.Parse(p.File, []byte(text))
}

// Retirement says when the model is shut down, or nothing if no date is known.
func (l Listing) Retirement(name string) string {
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
