package study

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/load"
)

// readScenarios reads a list of scenarios, or says where to find them.
func (r *reader) readScenarios(n *yaml.Node) (err error) {
	if n != nil && n.Kind == yaml.SequenceNode {
		return r.readInline(n)
	}
	var file *yaml.Node
	var builtin string
	var sample int
	var options dataset.ReadOptions
	if err := (keys{
		"builtin": oneOf(&builtin, "built-in set", "listings", "house"), "file": keep(&file), "sample": whole(&sample, 1, 100_000_000),
		"currency": currency(&options.Currency), "encoding": text(&options.Encoding), "decimal": oneOf(&options.Decimal, "decimal mark", ".", ","),
	}).read(n); err != nil || r.overrides.OwnListings {
		return err
	}
	switch {
	case file != nil && builtin != "":
		return at(file, errors.New(`scenarios come from "file" or "builtin", not both`))
	case file != nil:
		r.Scenarios, err = r.readListings(file, options)
	case options != dataset.ReadOptions{}:
		return at(n, errors.New(`"currency", "encoding" and "decimal" describe a "file", and none is named`))
	case builtin == "house":
		r.Scenarios = []dataset.Scenario{dataset.House()}
	default:
		r.Scenarios = dataset.Listings()
	}
	if err == nil && !r.overrides.OwnSample {
		r.Scenarios, err = load.Sample(r.Scenarios, sample, r.Seed, r.warn)
	}
	return at(cmp.Or(file, n), err)
}

func (r *reader) readListings(file *yaml.Node, options dataset.ReadOptions) ([]dataset.Scenario, error) {
	var name string
	if err := text(&name)(file); err != nil {
		return nil, err
	}
	path, err := r.existing(name)
	if err != nil {
		return nil, err
	}
	return load.Listings(path, options, r.warn)
}

func (r *reader) readInline(list *yaml.Node) error {
	lines := map[string]int{}
	for i, n := range list.Content {
		s := dataset.Scenario{ID: strconv.Itoa(i + 1), Currency: dialogue.USD}
		known := keys{"id": text(&s.ID), "title": text(&s.Title), "short_name": text(&s.Name), "description": text(&s.Description), "currency": currency(&s.Currency)}
		// Prices wait for the currency, which may come after them.
		var prices []func() error
		for name, into := range map[string]*dialogue.Price{"asking": &s.Asking,
			"seller_target": &s.SellerTarget, "buyer_target": &s.BuyerTarget, "seller_limit": &s.SellerLimit, "buyer_limit": &s.BuyerLimit} {
			known[name] = func(value *yaml.Node) error {
				prices = append(prices, func() error { return readPrice(value, s.Currency, into) })
				return nil
			}
		}
		err := known.read(n)
		for _, read := range prices {
			err = cmp.Or(err, read())
		}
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

func currency(into *dialogue.Currency) func(*yaml.Node) error {
	return func(n *yaml.Node) (err error) {
		var code string
		if err := text(&code)(n); err != nil {
			return err
		}
		*into, err = dialogue.ParseCurrency(code)
		return err
	}
}

var pointMayGroup = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)

func readPrice(n *yaml.Node, currency dialogue.Currency, into *dialogue.Price) error {
	written := strings.ReplaceAll(strings.TrimSpace(n.Value), "_", "")
	if pointMayGroup.MatchString(written) && currency.Unit() != 1000 {
		return at(n, fmt.Errorf("%s could be read two ways; write %s, or use two decimals", written, strings.Replace(written, ".", "", 1)))
	}
	if major, err := strconv.ParseFloat(written, 64); err == nil {
		amount, err := currency.FromMajor(major)
		*into = dialogue.PriceOf(amount)
		return at(n, err)
	}
	amounts := label.Amounts(written, currency)
	switch {
	case isNull(n):
	case len(amounts) != 1 || amounts[0].End-amounts[0].Start != len(written):
		return wrongType(n, "a price")
	case cmp.Or(amounts[0].Currency, currency) != currency:
		return at(n, fmt.Errorf("%s is not in %s; add \"currency: %s\" to the scenario", written, currency, amounts[0].Currency))
	default:
		*into = dialogue.PriceOf(amounts[0].Value)
	}
	return nil
}
