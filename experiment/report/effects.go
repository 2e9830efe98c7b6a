package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/experiment/report/internal/measure"
)

type comparison struct{ treated, control *group }

func (c comparison) name() string { return c.treated.Name + " − " + c.control.Name }

// comparisons sets each condition against the baseline and, if there are only a few,
// against each other. A fork is also set against its parent, and a later round against the first.
// Those that the study declared come first.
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
	isListed := map[comparison]bool{}
	for _, c := range all {
		isListed[c] = true
	}
	for _, g := range a.Groups {
		if origin := a.originOf(g); origin != g && !isListed[comparison{g, origin}] && !isListed[comparison{origin, g}] {
			all = append(all, comparison{g, origin})
		}
	}
	var declared []comparison
	for _, text := range a.Design.Primary.Compare {
		if c, found := a.declaredComparison(text); found && !slices.Contains(declared, c) {
			declared = append(declared, c)
			all = onlyThose(all, func(other comparison) bool { return other != c && other != comparison{c.control, c.treated} })
		}
	}
	return append(declared, all...)
}

func (a *analysis) comparisonContrasts() (all []contrast) {
	for _, c := range a.comparisons() {
		one := c.contrast()
		one.isCentral = c.control.Name == a.Baseline || c.control == a.originOf(c.treated)
		all = append(all, one)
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
		unit = a.clusterName() + "s"
	}
	t := Table{
		ID:    "effects",
		Title: "Differences between conditions, in pairs",
		Columns: []string{"measure", "comparison", "difference", "pairs", a.clusterName() + "s", "d_z", "p", "Holm p",
			unit + " needed"},
	}
	if len(a.compared) > 0 && !slices.ContainsFunc(a.compared, func(e effect) bool { return e.arms == nil }) {
		t.Title = "Differences between conditions"
	}
	underpowered, fewest := 0, fewClusters
	for _, e := range a.compared {
		difference, pairs, listings, needed := e.difference(), e.pairs(), a.listingsIn(e), words("")
		if c, _ := e.asComparison(); !e.isEstimated() { // There may still be a mean.
			few := a.difference(c, e.measure.of)
			difference, _ = few.estimate(twoPlaces)
			pairs, listings = count(len(few.Values)), count(min(len(few.Values), 1))
		}
		if n, err := e.ClustersNeeded(e.Mean); err == nil && n > e.Clusters {
			if e.arms != nil && a.Clustered() { // n is for the smaller condition
				n = (n*e.clusters + e.Clusters - 1) / e.Clusters
			}
			needed = count(n)
			underpowered++
		}
		fewest = min(fewest, cmp.Or(int(*listings.Value), fewest))
		t.Rows = append(t.Rows, []Cell{
			words(e.measure.name), words(e.name), difference, pairs, listings,
			number(measure.OrMissing(e.EffectSize()), twoPlaces), pValue(e.p), pValue(e.holm), needed,
		})
	}
	t.Notes = append([]string{
		"A pair is one " + a.scenario + " and repeat under both conditions. " + a.pairsNote,
		"d_z is the mean difference over its SD. " + a.holmNote(),
	}, a.unpairedNotes(a.compared)...)
	if underpowered > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("Warning: the sample is too small for %d of these. "+
			"The last column gives the %s that would find a true difference "+
			"of the size seen 80%% of the time; it is as uncertain as that size.", underpowered, unit))
	}
	t.Notes = append(t.Notes, a.fewClustersWarning(fewest)...)
	return t
}

func (a *analysis) unpairedNotes(effects []effect) []string {
	if !slices.ContainsFunc(effects, func(e effect) bool { return e.arms != nil }) {
		return nil
	}
	note := "Conditions that are not paired were compared between subjects, on the degrees of freedom of the smaller"
	switch {
	case a.HasParticipants() && a.Clustered():
		note += ", clustered both by participant and by " + a.unit
	case a.HasParticipants():
		note += ", clustered by participant"
	}
	return []string{note + "."}
}

func (a *analysis) fewClustersWarning(fewest int) []string {
	if fewest >= fewClusters || !a.Clustered() {
		return nil
	}
	return []string{fmt.Sprintf("Warning: a comparison rests on only %s. "+
		"Clustered intervals need about %d to be trusted.", counted(fewest, a.clusterName()), fewClusters)}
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
			t.Rows = append(t.Rows, []Cell{words(g.Name), a.dealRate(g), lost.meanDifference()})
		}
	}
	return t
}
