package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/inference"
	"github.com/haggle/haggle/metrics/stats"
)

// contrast is a difference between conditions. It is taken within each stratum, and the strata count equally.
type contrast struct {
	name string
	// phrase follows "was higher" in a sentence. In an interaction, what was higher is the effect of subject.
	phrase, subject string
	strata          [][]measure.Weighted
	// cells is how many conditions it would have with none missing.
	cells int
	// isCentral marks what a design is plainly there to ask: a condition against its control, or a main effect.
	isCentral bool
	// factor is set in a main effect.
	factor string
}

func (c comparison) contrast() contrast {
	return contrast{
		name: c.name(), phrase: "in " + c.treated.Name + " than in " + c.control.Name, cells: 2,
		strata: [][]measure.Weighted{{{Group: c.treated, Weight: 1}, {Group: c.control, Weight: -1}}},
	}
}

// asComparison returns the two conditions of a contrast that has no more.
func (c contrast) asComparison() (_ comparison, isOne bool) {
	if len(c.strata) != 1 || len(c.strata[0]) != 2 {
		return comparison{}, false
	}
	return comparison{c.strata[0][0].Group, c.strata[0][1].Group}, true
}

// evidence is the values that a contrast rests on.
type evidence struct {
	terms      []inference.Term
	cellsUsed  int
	isUnpaired bool
}

// gather takes a stratum in pairs if it has them, and between subjects if not.
// It leaves out one with a single cluster, whose spread is unknown.
func (a *analysis) gather(c contrast, m measure.Func) (ev evidence) {
	strata := 0
	for _, parts := range c.strata {
		var terms []inference.Term
		isPaired := measure.ArePaired(parts)
		if isPaired {
			s := a.CollectSums(parts, m)
			terms = []inference.Term{{Weight: 1, Values: s.Values, Clusters: s.Clusters}}
		} else {
			for _, part := range parts {
				terms = append(terms, a.CollectApart(part, m))
			}
		}
		if !slices.ContainsFunc(terms, hasOneCluster) {
			ev.terms, ev.cellsUsed = append(ev.terms, terms...), ev.cellsUsed+len(parts)
			ev.isUnpaired, strata = ev.isUnpaired || !isPaired, strata+1
		}
	}
	for i := range ev.terms {
		ev.terms[i].Weight /= float64(strata)
	}
	return ev
}

func hasOneCluster(t inference.Term) bool {
	return !slices.ContainsFunc(t.Clusters, func(cluster int) bool { return cluster != t.Clusters[0] })
}

func distinct(clusters []int) int { return len(slices.Compact(slices.Sorted(slices.Values(clusters)))) }

// effect is a contrast on one measure. With too little evidence, its estimate is zero.
type effect struct {
	contrast
	measure namedMeasure
	stats.Estimate
	// p and holm are missing where there is nothing to test. holm is corrected over the family.
	p, holm float64
	family  family
	// clusters counts those of all the strata. The estimate's are the thinnest stratum's.
	clusters, cellsUsed int
	// arms has the trials of each condition, if they are not paired.
	arms []int
}

// family is the tests that are corrected together.
type family struct {
	isSecondary     bool
	tests, measures int
}

func effectOf(c contrast, m namedMeasure, ev evidence) effect {
	e := effect{contrast: c, measure: m, cellsUsed: ev.cellsUsed}
	e.Estimate, _ = inference.Contrast(ev.terms...)
	var clusters []int
	for _, term := range ev.terms {
		clusters = append(clusters, term.Clusters...)
		if ev.isUnpaired {
			e.arms = append(e.arms, len(term.Values))
		}
	}
	if len(ev.terms) == 1 && e.SE > 0 {
		e.SD = stat.StdDev(ev.terms[0].Values, nil)
	}
	e.p, e.clusters = measure.OrMissing(inference.P(e.Estimate, ev.terms...)), distinct(clusters)
	e.holm = e.p
	return e
}

func (a *analysis) test(c contrast, m namedMeasure) effect { return effectOf(c, m, a.gather(c, m.of)) }

// correctedLike holds another look at an effect to the correction of the effect itself.
func (e effect) correctedLike(original effect) effect {
	if original.p > 0 {
		e.holm = e.p * original.holm / original.p
	}
	return e
}

// correct applies Holm's correction to a family.
func correct(effects []*effect, isSecondary bool) {
	f, p, measures := family{isSecondary: isSecondary}, make([]float64, len(effects)), map[string]bool{}
	for i, e := range effects {
		p[i] = e.p
		if !math.IsNaN(e.p) {
			f.tests, measures[e.measure.name] = f.tests+1, true
		}
	}
	f.measures = len(measures)
	for i, corrected := range holm(p) {
		effects[i].holm, effects[i].family = corrected, f
	}
}

const significance = 0.05

func (e effect) isEstimated() bool { return e.N > 0 }

func (e effect) isClear() bool { return e.holm < significance }

// clearestFirst puts an effect that has no test last.
func clearestFirst(x, y effect) int {
	key := func(e effect) float64 {
		if math.IsNaN(e.p) {
			return math.Inf(1)
		}
		return e.p
	}
	return cmp.Or(cmp.Compare(key(x), key(y)), cmp.Compare(math.Abs(y.Mean), math.Abs(x.Mean)))
}

func isZero(value float64) bool { return -1e-12 < value && value < 1e-12 }

func (e effect) difference() Cell {
	if !e.isEstimated() {
		return dash
	}
	f := enoughPlaces(2, e.Estimate)
	c := number(e.Mean, f).within(e.Interval, f)
	c.N = e.N
	if e.SD > 0 {
		c.SD = &e.SD
	}
	return c
}

// pairs counts them. Where there are none, its value is the trials of the smallest condition.
func (e effect) pairs() Cell {
	if e.arms == nil {
		return count(e.N)
	}
	c := count(slices.Min(e.arms))
	c.Text = "unpaired: " + e.trials()
	return c
}

func (e effect) trials() string {
	if len(e.arms) == 2 {
		return fmt.Sprintf("%d and %d trials", e.arms[0], e.arms[1])
	}
	return counted(e.N, "trial")
}

// isLopsided holds where one stratum rests on far less than the others, and yet counts as much.
func (e effect) isLopsided() bool { return e.arms == nil && 2*e.Clusters < e.clusters }

// listingsIn has in N those of the thinnest stratum, which give the degrees of freedom.
func (a *analysis) listingsIn(e effect) Cell {
	if !a.Clustered() {
		return count(min(e.N, 1))
	}
	c := count(e.clusters)
	c.N = e.Clusters
	if e.isLopsided() {
		c.Text += fmt.Sprintf(" (%d at one setting)", e.Clusters)
	}
	return c
}
