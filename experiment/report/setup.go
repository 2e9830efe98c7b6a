package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

// This file has what a report adds where conditions change the setup.

func isFork(g *group) bool { return g.Fork.From != "" }

func (a *analysis) variesTheSetup() bool {
	return slices.ContainsFunc(a.Groups, func(g *group) bool { return a.describeSetup(g.Condition) != "" })
}

// scale is all that a condition does to the ends of the utilities' scales.
type scale struct {
	zone  float64
	moves [4]experiment.Delta
}

func scaleOf(g *group) scale {
	moves := [...]experiment.Delta{g.Seller.Target, g.Seller.Limit, g.Buyer.Target, g.Buyer.Limit}
	return scale{*cmp.Or(g.Zone, new(1.0)), moves}
}

// rescaled names the conditions whose utilities are not on the baseline's scale.
func (a *analysis) rescaled() (names []string) {
	for _, g := range a.Groups {
		if scaleOf(g) != scaleOf(a.Group(a.Baseline)) {
			names = append(names, g.Name)
		}
	}
	return names
}

func (a *analysis) scaleNotices() (notices []string) {
	var delayed []string
	for _, g := range a.Groups {
		if cmp.Or(g.Seller.DelayCost, g.Buyer.DelayCost) != (experiment.Delta{}) {
			delayed = append(delayed, g.Name)
		}
	}
	if rescaled := a.rescaled(); len(rescaled) > 0 && a.applies("utility") {
		notices = append(notices, fmt.Sprintf("Utilities are on different scales: the targets or limits in %s are not "+
			"those in %s, so one price has another utility there. Compare them by the price over listed.",
			suggest.FirstFew(rescaled), a.Baseline))
	}
	if len(delayed) > 0 {
		notices = append(notices, fmt.Sprintf("In %s, a side's utility of a deal is net of its cost of delay. "+
			"Prices, profits, joint utility and the value of a no-deal are not.", suggest.FirstFew(delayed)))
	}
	return notices
}

const listedNote = "The listed price is the listing's own seller's target, " +
	"or else its asking price or buyer's limit. No condition moves it."

// meanPrice is a dash where currencies are mixed.
func (a *analysis) meanPrice(g *group) Cell {
	currency := a.Design.Scenarios[0].Currency
	for _, s := range a.Design.Scenarios {
		if s.Currency.String() != currency.String() {
			return dash
		}
	}
	prices := a.collect(g, (*measure.Observation).Price)
	isLarge := len(prices.Values) > 0 && slices.Max(prices.Values) >= 100
	return prices.positiveMean(money(currency, isLarge))
}

func (a *analysis) prices() Table {
	hasTableOfItsOwn := a.kind == experiment.Tournament || a.Has(midpointRate.of)
	if hasTableOfItsOwn && !a.variesTheSetup() && !a.isImport() && !a.leading.is(priceOverListed) {
		return Table{}
	}
	columns := []string{"deal rate", "price", "price over listed", "utterances"}
	return a.byCondition("price", "Price of deals", columns, func(g *group) []Cell {
		return []Cell{
			a.dealRate(g), a.meanPrice(g), a.summary(g, priceOverListed),
			a.collect(g, (*measure.Observation).Length).mean(decimals(1)),
		}
	}, listedNote)
}

// describeSetup says how a condition's setup differs from the design's, or nothing.
func (a *analysis) describeSetup(c experiment.Condition) string {
	var changes []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			changes = append(changes, fmt.Sprintf(format, args...))
		}
	}
	add(c.Fork.From != "", "dialogues were forked from %s after %s", c.Fork.From, counted(c.Fork.At, "turn"))
	if critic := c.Critic; critic.After != "" {
		sampling := describeSampling(critic.Sampling)
		add(true, "%s (%s) advised the %s after %s", critic.Model, sampling, a.seat(critic.Advises), critic.After)
	}
	add(c.MaxTurns > 0, "the cap was %d turns", c.MaxTurns)
	add(c.Opening != nil && *c.Opening, "there was a fixed opening")
	add(c.Opening != nil && !*c.Opening, "there was no fixed opening")
	add(c.First != "", "the %s spoke first", a.seat(c.First))
	add(c.PricesOnly, "only prices passed between the sides")
	add(len(c.Wording) > 0, "the wording differed in %s", suggest.FirstFew(slices.Sorted(maps.Keys(c.Wording))))
	add(c.Zone != nil, "limits were told, with the zone × %g", *cmp.Or(c.Zone, new(1.0)))
	for i, side := range []experiment.Side{c.Seller, c.Buyer} {
		seat, unchanged := a.seats[i], experiment.Delta{}
		delay := strings.Replace(strings.TrimPrefix(describeDelta(side.DelayCost), "+"), "%", "% of its target or limit", 1)
		add(side.Target != unchanged, "the %s's target moved by %s", seat, describeDelta(side.Target))
		add(side.Limit != unchanged, "the %s's %s %s", seat, a.limit, a.describeLimit(side.Limit))
		add(side.KnowsTarget, "the %s knew the other's %s", seat, a.aims)
		add(side.KnowsLimit, "the %s knew the other's %s", seat, a.limit)
		add(side.DelayCost != unchanged, "each turn cost the %s %s", seat, delay)
	}
	return strings.Join(changes, "; ")
}

// describeBATNA reads a change that leaves nothing of the old BATNA as setting a new one.
func describeBATNA(d experiment.Delta) string {
	if d.Percent == -100 {
		return fmt.Sprintf("was %.15g", d.Amount)
	}
	return describeMove(d)
}

func describeMove(d experiment.Delta) string { return "moved by " + describeDelta(d) }

func describeDelta(d experiment.Delta) string {
	var parts []string
	if d.Percent != 0 {
		parts = append(parts, fmt.Sprintf("%+g%%", d.Percent))
	}
	if d.Amount != 0 {
		parts = append(parts, fmt.Sprintf("%+.15g", d.Amount))
	}
	return strings.Join(parts, " ")
}
