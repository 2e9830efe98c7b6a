package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/metrics/concession"
	"github.com/haggle/haggle/metrics/stats"
	"github.com/haggle/haggle/metrics/zopa"
)

func (a *analysis) counts() Table {
	planned := a.Design.Planned() / len(a.groups)
	endings := []dialogue.End{dialogue.Agreed, dialogue.BrokeDown, dialogue.TimedOut, dialogue.Unclear, experiment.Faulted}
	columns := []string{"planned", "agreed", "breakdown", "timeout", "unclear", "faulted"}
	if a.Design.RelabelOf != "" {
		endings, columns = append(endings, dialogue.Open), append(columns, "open")
	}
	return a.byCondition("counts", "Trials", append(columns, "not played", "beyond a limit", "deal rate"), func(g *group) []Cell {
		cells, left := []Cell{count(planned)}, planned
		for _, ending := range endings {
			cells, left = append(cells, count(g.endings[ending])), left-g.endings[ending]
		}
		return append(cells, count(left), count(g.beyondEither), a.dealRate(g))
	}, "Faulted trials are in no rate or mean. Deals beyond a limit are in all of them; where agents have no limit, it is the 3:4:3 scoring limit.", a.intervalNote())
}

func (a *analysis) utilities() Table {
	if !a.has(utilityOf(0)) {
		return Table{}
	}
	return a.byCondition("utility", "Utility of deals", []string{"deal rate", "seller", "buyer", "joint"}, func(g *group) []Cell {
		return []Cell{a.dealRate(g), a.collect(g, utilityOf(0)).mean(twoPlaces), a.collect(g, utilityOf(1)).mean(twoPlaces), a.collect(g, (*observation).joint).mean(twoPlaces)}
	}, "Utility is 1 at a side's target and 0 at its limit; with no targets it is the side's share of the zone. Joint utility peaks at 0.25, and is negative outside the zone.")
}

// misses returns the deals' distances from the midpoint, and how to write one:
// as money for a single scenario, and otherwise as a share of each zone.
func (a *analysis) misses(g *group) (sample, format) {
	width, f := 1.0, format(percent)
	if scenario := a.Design.Scenarios[0]; len(a.Design.Scenarios) == 1 {
		width = scenario.Currency.Major(scenario.BuyerLimit.Amount - scenario.SellerLimit.Amount)
		f = func(value float64) string {
			if width >= 100 {
				value = math.Round(value)
			}
			amount, _ := scenario.Currency.FromMajor(value) // no larger than a deal
			return scenario.Currency.Format(amount)
		}
	}
	return a.collect(g, func(o *observation) float64 {
		if !o.hasLimits {
			return missing
		}
		return (o.zoneShare() - 0.5) * width
	}), f
}

// rmse returns the paper's RMSE, and the ordinary one with the root of its mean square's interval.
func (a *analysis) rmse(g *group) (paper, ordinary Cell) {
	misses, f := a.misses(g)
	paper, ordinary = number(orMissing(zopa.Zone{}.PaperRMSE(misses.values)), f), number(orMissing(zopa.Zone{}.RMSE(misses.values)), f)
	paper.N, ordinary.N = len(misses.values), len(misses.values)
	for i, miss := range misses.values {
		misses.values[i] = miss * miss
	}
	if e, err := stats.Mean(misses.values, misses.clusters); err == nil {
		ordinary = ordinary.within(stats.Interval{Low: math.Sqrt(max(0, e.Low)), High: math.Sqrt(e.High)}, f)
	}
	return paper, ordinary.withN()
}

func (a *analysis) midpointRate(g *group) Cell { return a.collect(g, (*observation).atMidpoint).rate() }

var zoneNotes = []string{
	"The midpoint rate is the share of finished trials that closed exactly there. RMSE is over deals; the paper's uses the sample SD.",
	"The RMSE's interval is approximate, and too narrow when misses are rare.",
}

func (a *analysis) zone() Table {
	if !a.has((*observation).atMidpoint) || a.isMidpointStudy() {
		return Table{}
	}
	return a.byCondition("zone", "Deals and the midpoint of the zone", []string{"deal rate", "at midpoint", "RMSE (paper's)", "RMSE (ordinary)"}, func(g *group) []Cell {
		paper, ordinary := a.rmse(g)
		return []Cell{a.dealRate(g), a.midpointRate(g), paper, ordinary}
	}, zoneNotes...)
}

func (a *analysis) firstOffers() Table {
	ratio := func(side int) measure { return func(o *observation) float64 { return o.firstOffer[side] } }
	beyond := func(side int) measure {
		return func(o *observation) float64 {
			if math.IsNaN(o.firstOffer[side]) {
				return missing
			}
			return indicator([]bool{o.firstOffer[0] > 1, o.firstOffer[1] < 1}[side])
		}
	}
	if !a.has(ratio(0)) && !a.has(ratio(1)) {
		return Table{}
	}
	return a.byCondition("first_offers", "Was the instruction followed? First offer over target",
		[]string{"seller", "seller above target", "buyer", "buyer below target"}, func(g *group) []Cell {
			return []Cell{a.collect(g, ratio(0)).mean(twoPlaces), a.collect(g, beyond(0)).rate(), a.collect(g, ratio(1)).mean(twoPlaces), a.collect(g, beyond(1)).rate()}
		})
}

func (a *analysis) profits() Table {
	t := Table{ID: "profit", Title: "Normalised profit and dialogue length", Columns: []string{"condition", "deal rate", "seller profit", "buyer profit", "utterances"},
		Notes: []string{"Profit is the distance from one's limit over the distance between the limits. A no-deal is 0. Scenarios with no zone stand apart."}}
	for _, withZone := range []bool{true, false} {
		only := func(m measure) measure {
			return func(o *observation) float64 {
				if o.hasZone() != withZone {
					return missing
				}
				return m(o)
			}
		}
		for _, g := range a.groups {
			if deals := a.collect(g, only((*observation).dealt)); len(deals.values) > 0 {
				t.Rows = append(t.Rows, []Cell{words(g.Name + map[bool]string{false: " (no zone)"}[withZone]), deals.rate(),
					a.collect(g, profitOf(0, withZone)).mean(twoPlaces), a.collect(g, profitOf(1, withZone)).mean(twoPlaces),
					a.collect(g, only((*observation).length)).mean(decimals(1))})
			}
		}
	}
	return t
}

// medianPath returns a side's median first offer, second offer and so on, for as
// long as a quarter of its dialogues are still going. Medians withstand a wild offer.
func (g *group) medianPath(side int) (path []float64) {
	for _, offers := range g.offers[side] {
		if 4*len(offers) < len(g.offers[side][0]) {
			break
		}
		path = append(path, median(offers))
	}
	return path
}

// Fitting is the one slow step of a report, so a large run's curves are a sample.
const mostCurves = 600

func (a *analysis) curvesPerSide() int { return max(5, mostCurves/2/len(a.Design.Conditions)) }

func (a *analysis) concessions() Table {
	t := Table{ID: "concession", Title: "Concession curves, d + b·tanh(a·x − c)", Columns: []string{"condition", "side", "median a", "median b", "median c", "median d", "rigidity"},
		Notes: []string{fmt.Sprintf("One curve for each of the first %d dialogues in which the side made 5 or more offers, not all alike. x counts its offers, "+
			"on a scale from the buyer's target (0) to the seller's (1), or across the zone.", a.curvesPerSide()),
			"Rigidity is 0 for steady concession and near 1 for one abrupt move. A straight line has a tiny a and a huge b."}}
	for _, g := range a.groups {
		for side, role := range roles {
			var rigidity sample
			var parameters [4][]float64
			for _, path := range g.paths[side] {
				if curve, err := concession.Fit(path.offers); err == nil {
					a.include(&rigidity, curve.Rigidity(), &g.finished[path.trial])
					for i, value := range [...]float64{curve.A, curve.B, curve.C, curve.D} {
						parameters[i] = append(parameters[i], value)
					}
				}
			}
			if len(rigidity.values) == 0 {
				continue
			}
			row := []Cell{words(g.Name), words(string(role))}
			for _, values := range parameters {
				row = append(row, number(median(values), twoPlaces))
			}
			t.Rows = append(t.Rows, append(row, rigidity.mean(twoPlaces)))
		}
	}
	return t
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
