package study

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/placeholder"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/table"
)

// readScenarios reads a list of scenarios, or says where to find them.
func (r *reader) readScenarios(n *yaml.Node) (err error) {
	if own := r.overrides.Listings; own != nil {
		defer func() { r.Scenarios, r.Columns = own.Scenarios, own.Columns }()
	}
	if n != nil && n.Kind == yaml.SequenceNode {
		return r.readInline(n)
	}
	var file *yaml.Node
	var builtin string
	var sample int
	var options dataset.ReadOptions
	if err := (keys{
		"builtin": oneOf(&builtin, "built-in set", "listings", "house"), "file": keep(&file),
		"currency": r.currency(&options.Currency), "encoding": text(&options.Encoding), "sheet": text(&options.Sheet),
		"decimal": oneOf(&options.Decimal, "decimal mark", ".", ","), "sample": whole(&sample, 1, 100_000_000),
	}).read(n); err != nil || r.overrides.Listings != nil {
		return err
	}
	switch {
	case file != nil && builtin != "":
		return at(file, errors.New(`scenarios come from "file" or "builtin", not both`))
	case file != nil:
		err = r.readListings(file, options)
	case options != dataset.ReadOptions{}:
		return at(n, errors.New(`"currency", "encoding", "decimal" and "sheet" describe a "file", and none is named`))
	case builtin == "house":
		r.Scenarios = []dataset.Scenario{dataset.House()}
	default:
		r.Scenarios = dataset.Listings()
	}
	if err == nil && !r.overrides.OwnSample {
		r.Scenarios, err = r.files.Sample(r.Scenarios, sample, r.Seed)
	}
	return at(cmp.Or(file, n), err)
}

func (r *reader) readListings(file *yaml.Node, options dataset.ReadOptions) error {
	var name string
	if err := text(&name)(file); err != nil {
		return err
	}
	path, err := r.existing(name)
	if err != nil {
		return err
	}
	listings, err := r.files.Listings(path, options)
	r.Scenarios, r.Columns = listings.Scenarios, listings.Columns
	return err
}

func (r *reader) readInline(list *yaml.Node) error {
	lines := map[string]int{}
	for i, n := range list.Content {
		s := dataset.Scenario{ID: strconv.Itoa(i + 1), Currency: dialogue.USD}
		var columns *yaml.Node
		known := keys{
			"id": text(&s.ID), "title": text(&s.Title), "short_name": text(&s.Name), "description": text(&s.Description),
			"currency": r.currency(&s.Currency), "columns": keep(&columns),
		}
		// Prices wait for the currency and for each other's decimal marks.
		var reader amount.Reader
		var prices []func() error
		priceKeys := map[string]*dialogue.Price{
			"asking": &s.Asking, "seller_target": &s.SellerTarget, "buyer_target": &s.BuyerTarget,
			"seller_limit": &s.SellerLimit, "buyer_limit": &s.BuyerLimit,
		}
		for name, into := range priceKeys {
			known[name] = func(value *yaml.Node) error {
				var cell table.Cell
				err := text(&cell.Text)(value)
				reader.Learn(amount.Parse(cell))
				prices = append(prices, func() error { return at(value, readPrice(reader, cell, s.Currency, into)) })
				return err
			}
		}
		err := known.read(n)
		for _, read := range prices {
			err = cmp.Or(err, read())
		}
		err = cmp.Or(err, r.readColumns(columns, s.ID))
		if first, twice := lines[s.ID]; err == nil && twice {
			err = fmt.Errorf("the scenario on line %d already has the id %q", first, s.ID)
		} else if invalid := s.Validate(); err == nil && invalid != nil {
			err = fmt.Errorf("scenario %s: %w", s.ID, invalid)
		}
		if err != nil {
			return at(n, err)
		}
		r.Scenarios, lines[s.ID] = append(r.Scenarios, s), n.Line
	}
	return nil
}

func (r *reader) readColumns(n *yaml.Node, scenarioID string) error {
	if n == nil {
		return nil
	}
	all, err := pairs(n)
	for i := 0; err == nil && i < len(all); i++ {
		heading, value := all[i][0], ""
		name := placeholder.ForHeading(heading.Value)
		if name == "" {
			return at(heading, fmt.Errorf("%q cannot name a column: it must begin with a letter, and be no other placeholder",
				heading.Value))
		}
		err = text(&value)(all[i][1])
		r.Columns.Set(name, scenarioID, value)
	}
	return err
}

func (r *reader) currency(into *dialogue.Currency) func(*yaml.Node) error {
	return func(n *yaml.Node) (err error) {
		var code string
		if err := text(&code)(n); err != nil {
			return err
		}
		*into, err = r.files.Currency(cmp.Or(code, string(dialogue.USD)))
		return err
	}
}

func readPrice(reader amount.Reader, cell table.Cell, currency dialogue.Currency, into *dialogue.Price) (err error) {
	*into, err = reader.Require(cell, currency)
	if foreign, ok := errors.AsType[*amount.CurrencyError](err); ok {
		return fmt.Errorf(`%w; add "currency: %s" to the scenario`, err, foreign.Named)
	}
	return err
}

// price keeps the text of a price whose currency is not yet known.
func price(into *string) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		if err := text(into)(n); err != nil || strings.ContainsAny(*into, "0123456789") {
			return err
		}
		return wrongType(n, "a price")
	}
}
