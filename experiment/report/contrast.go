package report

import (
	"fmt"
	"slices"

	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/inference"
	"github.com/haggle/haggle/metrics/stats"
)

// contrast is a difference between conditions. It is taken in pairs within each
// stratum, and the strata count equally.
type contrast struct {
	name string
	// phrase follows "was higher" in a sentence. In an interaction, what was higher is the effect of subject.
	phrase, subject string
	strata          [][]measure.Weighted
	// cells is how many conditions it would have with none missing.
	cells int
}

func (c comparison) contrast() contrast {
	return contrast{
		name: c.name(), phrase: "in " + c.treated.Name + " than in " + c.control.Name, cells: 2,
		strata: [][]measure.Weighted{{{Group: c.treated, Weight: 1}, {Group: c.control, Weight: -1}}},
	}
}

// terms leaves out a stratum with a single cluster, whose spread is unknown.
func (a *analysis) terms(c contrast, m measure.Func) (terms []inference.Term) {
	for _, parts := range c.strata {
		if s := a.CollectSums(parts, m); distinct(s.Clusters) > 1 {
			terms = append(terms, inference.Term{Values: s.Values, Clusters: s.Clusters})
		}
	}
	for i := range terms {
		terms[i].Weight = 1 / float64(len(terms))
	}
	return terms
}

func distinct(clusters []int) int { return len(slices.Compact(slices.Sorted(slices.Values(clusters)))) }

// effect is a contrast on one measure. With too few pairs, its estimate is zero.
type effect struct {
	contrast
	measure namedMeasure
	stats.Estimate
	// p and holm are missing where there is nothing to test.
	p, holm   float64
	cellsUsed int
	// clusters counts those of all the strata. The estimate's are the thinnest stratum's.
	clusters int
}

func effectOf(c contrast, m namedMeasure, terms []inference.Term) effect {
	e := effect{contrast: c, measure: m}
	e.Estimate, _ = inference.Contrast(terms...)
	var clusters []int
	for _, term := range terms {
		clusters = append(clusters, term.Clusters...)
	}
	e.p, e.clusters = measure.OrMissing(e.P()), distinct(clusters)
	return e
}

// test estimates each contrast, and corrects for their number.
func (a *analysis) test(contrasts []contrast, m namedMeasure) []effect {
	effects := make([]effect, len(contrasts))
	for i, c := range contrasts {
		terms := a.terms(c, m.of)
		effects[i] = effectOf(c, m, terms)
		if len(terms) > 0 {
			effects[i].cellsUsed = len(terms) * len(c.strata[0])
		}
	}
	return corrected(effects)
}

func corrected(effects []effect) []effect {
	p := make([]float64, len(effects))
	for i, e := range effects {
		p[i] = e.p
	}
	for i, corrected := range holm(p) {
		effects[i].holm = corrected
	}
	return effects
}

const significance = 0.05

func (e effect) isEstimated() bool { return e.N > 0 }

// isClear holds of a significant effect, and of one that was the same in every listing.
func (e effect) isClear() bool { return e.holm < significance || e.SE == 0 && !isZero(e.Mean) }

func isZero(value float64) bool { return -1e-12 < value && value < 1e-12 }

func (e effect) difference() Cell {
	if !e.isEstimated() {
		return dash
	}
	c := number(e.Mean, twoPlaces).within(e.Interval, twoPlaces)
	c.N = e.N
	return c
}

// isLopsided holds where one stratum rests on far less than the others, and yet counts as much.
func (e effect) isLopsided() bool { return 2*e.Clusters < e.clusters }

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
