package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/metrics/concession"
	"github.com/haggle/haggle/metrics/stats"
	"github.com/haggle/haggle/metrics/zopa"
)

func (a *analysis) counts() Table {
	endings := []dialogue.End{dialogue.Agreed, dialogue.BrokeDown, dialogue.TimedOut, dialogue.Unclear,
		experiment.Faulted}
	columns := []string{"planned", "agreed", "breakdown", "timeout", "unclear", "faulted"}
	if a.Design.RelabelOf != "" || a.isImport() {
		endings, columns = append(endings, dialogue.Open), append(columns, "open")
	}
	notes := []string{"Faulted trials are in no rate or mean. " + a.countsNote, a.intervalNote()}
	if guest.IsServed(a.Design.Kind) {
		columns[0] = "played"
	}
	if slices.ContainsFunc(a.Groups, isFork) {
		endings, columns = append(endings, experiment.Unforked), append(columns, "unforked")
		notes = append(notes, "An unforked trial's parent had ended by the turn of the fork. It is in no rate or mean, "+
			"so set a fork against its parent in pairs, as the differences do.")
	}
	return a.byCondition("counts", "Trials", append(columns, "not played", a.beyond+" a "+a.limit, "deal rate"),
		func(g *group) []Cell {
			planned := a.planned(g)
			cells, left := []Cell{count(planned)}, planned
			for _, ending := range endings {
				cells, left = append(cells, count(g.Endings[ending])), left-g.Endings[ending]
			}
			return append(cells, count(left), a.beyondALimit(g), a.dealRate(g))
		}, notes...)
}

// planned is, with no plan, the trials that there are.
func (a *analysis) planned(g *group) (n int) {
	if !a.hasNoPlan() {
		return a.plannedEach
	}
	for _, ended := range g.Endings {
		n += ended
	}
	return n
}

func (a *analysis) beyondALimit(g *group) Cell {
	hasLimits := func(o measure.Observation) bool { return o.IsPriced() || o.Settlement != nil }
	if a.isImport() && !slices.ContainsFunc(g.Finished, hasLimits) {
		return dash
	}
	return count(g.BeyondEither)
}

func (a *analysis) utilities() Table {
	if !a.Has(measure.UtilityOf(0)) {
		return Table{}
	}
	return a.byCondition("utility", "Utility of deals", []string{"deal rate", "seller", "buyer", "joint"},
		func(g *group) []Cell {
			return []Cell{a.dealRate(g), a.mean(g, measure.UtilityOf(0)), a.mean(g, measure.UtilityOf(1)),
				a.mean(g, (*measure.Observation).Joint)}
		}, "Utility is 1 at a side's target and 0 at its limit; with no targets it is the side's share of the zone. "+
			"Joint utility peaks at 0.25, and is negative outside the zone.")
}

// misses returns the deals' distances from the midpoint, and how to write one:
// as money for a single scenario, and otherwise as a share of each zone.
func (a *analysis) misses(g *group) (sample, format) {
	f := format(percent)
	if s := a.Design.Scenarios[0]; len(a.Design.Scenarios) == 1 {
		width := s.Currency.Major(s.BuyerLimit.Amount - s.SellerLimit.Amount)
		f = money(s.Currency, width >= 100)
	}
	return a.collect(g, func(o *measure.Observation) float64 {
		if !o.HasLimits {
			return measure.Missing
		}
		if len(a.Design.Scenarios) == 1 {
			return (o.ZoneShare() - 0.5) * (o.Scale.BuyerLimit - o.Scale.SellerLimit)
		}
		return o.ZoneShare() - 0.5
	}), f
}

// rmse returns the paper's RMSE, and the ordinary one with the root of its mean square's interval.
func (a *analysis) rmse(g *group) (paper, ordinary Cell) {
	misses, f := a.misses(g)
	paper = number(measure.OrMissing(zopa.Zone{}.PaperRMSE(misses.Values)), f)
	ordinary = number(measure.OrMissing(zopa.Zone{}.RMSE(misses.Values)), f)
	paper.N, ordinary.N = len(misses.Values), len(misses.Values)
	for i, miss := range misses.Values {
		misses.Values[i] = miss * miss
	}
	if e, err := stats.Mean(misses.Values, misses.Clusters); err == nil {
		ordinary = ordinary.within(stats.Interval{Low: math.Sqrt(max(0, e.Low)), High: math.Sqrt(e.High)}, f)
	}
	return paper, ordinary.withN()
}

func (a *analysis) midpointRate(g *group) Cell {
	return a.collect(g, (*measure.Observation).AtMidpoint).rate()
}

var zoneNotes = []string{
	"The midpoint rate is the share of finished trials that closed exactly there. RMSE is over deals; " +
		"the paper's uses the sample SD.",
	"The RMSE's interval is approximate, and too narrow when misses are rare.",
}

func (a *analysis) zone() Table {
	if !a.Has((*measure.Observation).AtMidpoint) || a.kind == experiment.Midpoint {
		return Table{}
	}
	return a.byCondition("zone", "Deals and the midpoint of the zone",
		[]string{"deal rate", "at midpoint", "RMSE (paper's)", "RMSE (ordinary)"}, func(g *group) []Cell {
			paper, ordinary := a.rmse(g)
			return []Cell{a.dealRate(g), a.midpointRate(g), paper, ordinary}
		}, zoneNotes...)
}

func (a *analysis) profits() Table {
	t := Table{
		ID:      "profit",
		Title:   "Normalised profit and dialogue length",
		Columns: []string{"condition", "deal rate", "seller profit", "buyer profit", "utterances"},
		Notes: []string{"Profit is the distance from one's limit over the distance between the limits. " +
			"A no-deal is 0. Scenarios with no zone stand apart."},
	}
	for _, withZone := range []bool{true, false} {
		only := func(m measure.Func) measure.Func {
			return func(o *measure.Observation) float64 {
				if o.HasZone() != withZone || !o.IsPriced() {
					return measure.Missing
				}
				return m(o)
			}
		}
		for _, g := range a.Groups {
			if deals := a.collect(g, only((*measure.Observation).Dealt)); len(deals.Values) > 0 {
				t.Rows = append(t.Rows, []Cell{words(g.Name + map[bool]string{false: " (no zone)"}[withZone]),
					deals.rate(),
					a.mean(g, measure.ProfitOf(0, withZone)), a.mean(g, measure.ProfitOf(1, withZone)),
					a.collect(g, only((*measure.Observation).Length)).mean(decimals(1))})
			}
		}
	}
	return t
}

func (a *analysis) concessions() Table {
	t := Table{
		ID:      "concession",
		Title:   "Concession curves, d + b·tanh(a·x − c)",
		Columns: []string{"condition", "side", "median a", "median b", "median c", "median d", "rigidity"},
		Notes: []string{fmt.Sprintf("One curve for each of the first %d dialogues in which the side made 5 or more "+
			"offers, not all alike. x counts its offers, "+
			"on a scale from the buyer's target (0) to the seller's (1), or across the zone.", a.CurvesPerSide()),
			"Rigidity is 0 for steady concession and near 1 for one abrupt move. " +
				"A straight line has a tiny a and a huge b."},
	}
	const mostConditions = 60 // Fitting is the one slow step of a report.
	if len(a.Groups) > mostConditions {
		t.Notes = append(t.Notes, fmt.Sprintf("These are the first %d of the %d conditions.", mostConditions, len(a.Groups)))
	}
	for _, g := range a.Groups[:min(mostConditions, len(a.Groups))] {
		for side, role := range measure.Roles {
			var rigidity sample
			var parameters [4][]float64
			for _, path := range g.Paths[side] {
				if curve, err := concession.Fit(path.Offers); err == nil {
					a.Include(&rigidity.Sample, curve.Rigidity(), &g.Finished[path.Trial])
					for i, value := range [...]float64{curve.A, curve.B, curve.C, curve.D} {
						parameters[i] = append(parameters[i], value)
					}
				}
			}
			if len(rigidity.Values) == 0 {
				continue
			}
			row := []Cell{words(g.Name), words(string(role))}
			for _, values := range parameters {
				row = append(row, number(measure.Median(values), twoPlaces))
			}
			t.Rows = append(t.Rows, append(row, rigidity.mean(twoPlaces)))
		}
	}
	return t
}
