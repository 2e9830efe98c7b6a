package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/inference"
)

// With more runs than this, each is set against the first alone.
const mostRunsAllPaired = 3

// betweenRuns tests whether an effect differs between two runs that both have it.
// The finding is the clearest difference on the main measure.
func betweenRuns(runs []*analysis) (_ Table, findings []string) {
	var units []string
	for _, a := range runs {
		units = append(units, a.unit)
	}
	unit := strings.Join(slices.Compact(slices.Sorted(slices.Values(units))), " or ")
	t := Table{
		ID: "between_runs", Title: "Does an effect differ between the runs?",
		Columns: []string{"measure", "comparison", "runs", "difference", "pairs", "p", "Holm p"},
		Notes: []string{"The difference is one run's paired effect less the other's, clustered by " + unit +
			" across both. A factor's effect is over the cells that both can estimate. " +
			"Holm's correction is over the rows of one measure. A dash: too few pairs, or no variation to test."},
	}
	var pairs []runPair
	for i, first := range runs {
		for _, second := range runs[i+1:] {
			if i == 0 || len(runs) <= mostRunsAllPaired {
				pairs = append(pairs, pairRuns(second, first))
			}
		}
	}
	for _, m := range sharedMeasures(runs) {
		var effects []effect
		var names []string
		for _, pair := range pairs {
			for _, e := range pair.differences(m) {
				effects, names = append(effects, e), append(names, pair.runs[0].label+" − "+pair.runs[1].label)
			}
		}
		for i, e := range corrected(effects) {
			t.Rows = append(t.Rows, []Cell{
				words(m), words(e.subject), words(names[i]), e.difference(), count(e.N), pValue(e.p), pValue(e.holm),
			})
		}
		effects = slices.DeleteFunc(effects, func(e effect) bool { return !e.isEstimated() })
		if m == runs[0].mainMeasure().name && len(effects) > 0 {
			clearest := slices.MinFunc(effects, clearestFirst)
			n := fmt.Sprintf("n = %d pairs", clearest.N)
			findings = []string{clearest.sentence(n) + betweenQualifier(runs, len(effects))}
		}
	}
	return t, findings
}

func betweenQualifier(runs []*analysis, tested int) (text string) {
	if tested > 1 {
		text = fmt.Sprintf(" That is the strongest of %d such differences.", tested)
	}
	if slices.ContainsFunc(runs, (*analysis).isScripted) {
		text += " A scripted run is no finding about language models."
	}
	if slices.ContainsFunc(runs, func(a *analysis) bool { return len(a.doubted(failed)) > 0 }) {
		text += " Warning: a manipulation check failed, so the runs may differ in whether the treatment took."
	}
	return text
}

func sharedMeasures(runs []*analysis) (names []string) {
	uses := map[string]int{}
	for _, a := range runs {
		for _, m := range a.effectMeasures() {
			uses[m.name]++
			if uses[m.name] == 2 {
				names = append(names, m.name)
			}
		}
	}
	return names
}

// runPair is two runs, of which the second is subtracted.
type runPair struct {
	runs      [2]*analysis
	contrasts [][2]contrast
}

func pairRuns(a, b *analysis) runPair {
	pair, inB := runPair{runs: [2]*analysis{a, b}}, map[string]contrast{}
	for _, c := range append(b.comparisonContrasts(), b.factorContrasts()...) {
		inB[c.name] = c
	}
	for _, c := range append(a.comparisonContrasts(), a.factorContrasts()...) {
		if other, shared := inB[c.name]; shared {
			pair.contrasts = append(pair.contrasts, [2]contrast{c, other})
		}
	}
	return pair
}

func (p runPair) differences(measureName string) (effects []effect) {
	var measures [2]namedMeasure
	for i, a := range p.runs {
		all := a.effectMeasures()
		at := slices.IndexFunc(all, func(m namedMeasure) bool { return m.name == measureName })
		if at < 0 {
			return nil
		}
		measures[i] = all[at]
	}
	for _, both := range p.contrasts {
		c := contrast{subject: both[0].name, phrase: "for " + p.runs[0].label + " than for " + p.runs[1].label}
		effects = append(effects, effectOf(c, measures[0], p.terms(p.alike(both, measures), measures)))
	}
	return effects
}

// alike keeps the strata that both runs can estimate, so that like is set against like.
func (p runPair) alike(contrasts [2]contrast, measures [2]namedMeasure) [2]contrast {
	estimates := map[string]int{}
	for i, a := range p.runs {
		for _, parts := range contrasts[i].strata {
			estimates[parts[0].Name] += len(a.terms(contrast{strata: [][]measure.Weighted{parts}}, measures[i].of))
		}
	}
	for i := range contrasts {
		contrasts[i].strata = slices.DeleteFunc(slices.Clone(contrasts[i].strata), func(parts []measure.Weighted) bool {
			return estimates[parts[0].Name] < len(p.runs)
		})
	}
	return contrasts
}

// terms gives a listing one cluster in both runs. It is nil unless both have an estimate.
func (p runPair) terms(contrasts [2]contrast, measures [2]namedMeasure) (all []inference.Term) {
	shared := map[string]int{}
	for i, a := range p.runs {
		terms := a.terms(contrasts[i], measures[i].of)
		if len(terms) == 0 {
			return nil
		}
		for _, term := range terms {
			for at, cluster := range term.Clusters {
				name := a.clusterName(cluster)
				shared[name] = cmp.Or(shared[name], len(shared)+1)
				term.Clusters[at] = shared[name]
			}
			term.Weight *= []float64{1, -1}[i]
			all = append(all, term)
		}
	}
	return all
}

// clusterName is the listing or, where there is only one, the pair.
func (a *analysis) clusterName(cluster int) string {
	if a.Clustered() {
		return a.Listings[cluster]
	}
	return strconv.Itoa(cluster)
}
