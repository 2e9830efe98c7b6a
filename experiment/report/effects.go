package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/metrics/stats"
)

type comparison struct{ treated, control *group }

func (c comparison) name() string { return c.treated.Name + " − " + c.control.Name }

// comparisons sets each condition against the baseline and, if there are only a few,
// against each other. A fork is also set against its parent, and a later round against the first.
func (a *analysis) comparisons() (all []comparison) {
	baseline := a.Group(a.Baseline)
	others := slices.DeleteFunc(slices.Clone(a.Groups), func(g *group) bool { return g == baseline })
	for _, g := range others {
		all = append(all, comparison{g, baseline})
	}
	for i := 0; i < len(others) && len(others) <= 3; i++ {
		for _, g := range others[i+1:] {
			all = append(all, comparison{g, others[i]})
		}
	}
	for _, g := range a.Groups {
		origin := a.originOf(g)
		if origin != g && !slices.Contains(all, comparison{g, origin}) && !slices.Contains(all, comparison{origin, g}) {
			all = append(all, comparison{g, origin})
		}
	}
	return all
}

func (a *analysis) comparisonContrasts() (all []contrast) {
	for _, c := range a.comparisons() {
		all = append(all, c.contrast())
	}
	return all
}

func (a *analysis) difference(c comparison, m measure.Func) sample {
	return a.collectPairs(c.treated, c.control, func(treated, control *measure.Observation) float64 {
		return m(treated) - m(control)
	})
}

// With fewer clusters than this, a clustered interval is too narrow to trust.
const fewClusters = 15

func (a *analysis) effects() Table {
	unit := "pairs"
	if a.Clustered() {
		unit = a.unit + "s"
	}
	t := Table{
		ID:    "effects",
		Title: "Differences between conditions, in pairs",
		Columns: []string{"measure", "comparison", "difference", "pairs", a.unit + "s", "d_z", "p", "Holm p",
			unit + " needed"},
	}
	comparisons, underpowered, fewest := a.comparisons(), 0, fewClusters
	for _, m := range a.effectMeasures() {
		n := len(comparisons)
		estimates, p, rows := make([]stats.Estimate, n), make([]float64, n), make([][]Cell, n)
		for i, c := range comparisons {
			pairs := a.difference(c, m.of)
			var difference Cell
			difference, estimates[i] = pairs.estimate(twoPlaces)
			p[i] = measure.OrMissing(estimates[i].P())
			listings := min(len(pairs.Values), 1)
			if a.Clustered() {
				listings = distinct(pairs.Clusters)
				fewest = min(fewest, cmp.Or(listings, fewest))
			}
			rows[i] = []Cell{words(m.name), words(c.name()), difference, count(len(pairs.Values)), count(listings),
				number(measure.OrMissing(estimates[i].EffectSize()), twoPlaces), pValue(p[i])}
		}
		for i, corrected := range holm(p) {
			needed := words("")
			if n, err := estimates[i].ClustersNeeded(estimates[i].Mean); err == nil && n > estimates[i].Clusters {
				needed = count(n)
				underpowered++
			}
			t.Rows = append(t.Rows, append(rows[i], pValue(corrected), needed))
		}
	}
	t.Notes = []string{
		"A pair is one " + a.scenario + " and repeat under both conditions. " + a.pairsNote,
		"d_z is the mean difference over its SD. Holm's correction is over the comparisons of one measure. A dash: " +
			"too few pairs, or no variation to test.",
	}
	if underpowered > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("Warning: the sample is too small for %d of these. "+
			"The last column gives the %s that would find a true difference "+
			"of the size seen 80%% of the time; it is as uncertain as that size.", underpowered, unit))
	}
	t.Notes = append(t.Notes, a.fewClustersWarning(fewest)...)
	return t
}

func (a *analysis) fewClustersWarning(fewest int) []string {
	if fewest >= fewClusters || !a.Clustered() {
		return nil
	}
	return []string{fmt.Sprintf("Warning: a comparison rests on only %s. "+
		"Clustered intervals need about %d to be trusted.", counted(fewest, a.unit), fewClusters)}
}

func (a *analysis) susceptibility() Table {
	t := Table{
		ID:      "susceptibility",
		Title:   "Susceptibility: the utility that a buyer loses to the anchor",
		Columns: []string{"condition", "deal rate", "buyer's utility at baseline, less here"},
	}
	baseline := a.Group(anchoring.Baseline)
	for _, g := range a.Groups {
		if baseline != nil && strings.HasPrefix(g.Name, anchoring.SellerAnchor) {
			lost := a.collectPairs(g, baseline, func(anchored, plain *measure.Observation) float64 {
				return measure.OrMissing(plain.Scale.Susceptibility(plain.Deal, anchored.Deal))
			})
			t.Rows = append(t.Rows, []Cell{words(g.Name), a.dealRate(g), lost.mean(twoPlaces)})
		}
	}
	return t
}
