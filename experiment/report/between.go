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

// betweenRuns tests whether a condition's level, or an effect, differs between two runs that both have it.
// The findings are the clearest of each on the first run's leading measure.
func betweenRuns(runs []*analysis) (_ Table, findings []string) {
	var units []string
	var pairs []runPair
	for i, first := range runs {
		units = append(units, first.unit)
		for _, second := range runs[i+1:] {
			if i == 0 || len(runs) <= mostRunsAllPaired {
				pairs = append(pairs, pairRuns(second, first, runs))
			}
		}
	}
	unit := strings.Join(slices.Compact(slices.Sorted(slices.Values(units))), " or ")
	t := Table{
		ID: "between_runs", Title: "Do the runs differ, in an effect or in a condition?",
		Columns: []string{"measure", "comparison", "runs", "difference", "pairs", "p", "Holm p"},
		Notes: []string{"The difference is one run's effect, or its mean in a condition, less the other's. " +
			"It is clustered by " + unit + " across both, and by any participant. " +
			"A factor's effect is over the cells that both can estimate. Holm's correction is over the effects on the " +
			runs[0].primary.name + ", over its means, and over all the other rows together. " +
			"A dash: too few trials, or no difference at all."},
	}
	var effects []effect
	var names []string
	for _, m := range sharedMeasures(runs) {
		for _, pair := range pairs {
			for _, e := range pair.differences(m) {
				effects, names = append(effects, e), append(names, pair.runs[0].label+" − "+pair.runs[1].label)
			}
		}
	}
	var ofEffects, ofLevels, secondary []*effect
	for i, e := range effects {
		switch {
		case !e.measure.is(runs[0].primary):
			secondary = append(secondary, &effects[i])
		case e.subject != "":
			ofEffects = append(ofEffects, &effects[i])
		default:
			ofLevels = append(ofLevels, &effects[i])
		}
	}
	correct(ofEffects, false)
	correct(ofLevels, false)
	correct(secondary, true)
	for i, e := range effects {
		t.Rows = append(t.Rows, []Cell{
			words(e.measure.name), words(e.name), words(names[i]), e.difference(), e.pairs(), pValue(e.p), pValue(e.holm),
		})
	}
	for _, isLevel := range []bool{false, true} {
		leading := onlyThose(effects, func(e effect) bool {
			return e.measure.is(runs[0].leading) && e.isEstimated() && (e.subject == "") == isLevel
		})
		if len(leading) > 0 {
			clearest := slices.MinFunc(leading, clearestFirst)
			claim := clearest.claim("n = " + counted(clearest.N, "pair"))
			ofAll, _ := runs[0].countingNoDeals(clearest.measure)
			for _, e := range effects {
				if e.measure.is(ofAll) && e.name == clearest.name && e.phrase == clearest.phrase {
					claim += disagreement(clearest, e)
				}
			}
			findings = append(findings, claim+"."+betweenQualifier(runs, len(leading), isLevel)+lossesBetween(clearest))
		}
	}
	return t, findings
}

// lossesBetween sets the conditions that add to a difference against those that take from it.
func lossesBetween(e effect) string {
	if sides := e.sides(); areUnequal(sides[0], sides[1]) {
		return " " + lossWarning(sides[0], sides[1])
	}
	return ""
}

func betweenQualifier(runs []*analysis, tested int, isLevel bool) (text string) {
	if tested > 1 {
		text = fmt.Sprintf(" That is the strongest of %d such differences.", tested)
	}
	if slices.ContainsFunc(runs, (*analysis).isScripted) {
		text += " A scripted run is no finding about language models."
	}
	hasOtherListings := func(a *analysis) bool {
		return !slices.Equal(slices.Sorted(slices.Values(a.Listings)), slices.Sorted(slices.Values(runs[0].Listings)))
	}
	if isLevel && slices.ContainsFunc(runs, hasOtherListings) {
		text += " Warning: the runs were not on the same " + runs[0].unit + "s, which may be what this shows."
	}
	if !isLevel && slices.ContainsFunc(runs, func(a *analysis) bool { return len(a.doubted(failed)) > 0 }) {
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
	// levels has the conditions that stand side by side.
	levels [][2]*group
}

func pairRuns(a, b *analysis, runs []*analysis) runPair {
	pair, inB, rowsOfB := runPair{runs: [2]*analysis{a, b}}, map[string]contrast{}, map[string]*group{}
	for _, c := range append(b.comparisonContrasts(), b.factorContrasts()...) {
		inB[c.name] = c
	}
	for _, c := range append(a.comparisonContrasts(), a.factorContrasts()...) {
		if other, shared := inB[c.name]; shared {
			pair.contrasts = append(pair.contrasts, [2]contrast{c, other})
		}
	}
	for _, g := range b.Groups {
		rowsOfB[rowOf(b, g, runs)] = g
	}
	for _, g := range a.Groups {
		other := rowsOfB[rowOf(a, g, runs)]
		if hasNoChoice := len(a.Groups) == 1 && len(b.Groups) == 1; hasNoChoice {
			other = b.Groups[0]
		}
		if other != nil {
			pair.levels = append(pair.levels, [2]*group{g, other})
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
	phrase := "for " + p.runs[0].label + " than for " + p.runs[1].label
	for _, both := range p.contrasts {
		c := contrast{name: both[0].name, subject: both[0].name, phrase: phrase}
		var each [2]evidence
		for i, alike := range p.alike(both, measures) {
			each[i] = p.runs[i].gather(alike, measures[i].of)
			for _, part := range slices.Concat(alike.strata...) {
				c.strata = append(c.strata, []measure.Weighted{{Group: part.Group, Weight: part.Weight * []float64{1, -1}[i]}})
			}
		}
		effects = append(effects, effectOf(c, measures[0], p.subtract(each)))
	}
	for _, both := range p.levels {
		name := strings.Join(slices.Compact([]string{both[0].Name, both[1].Name}), " and ")
		var each [2]evidence
		for i, g := range both {
			term := p.runs[i].CollectApart(measure.Weighted{Group: g, Weight: 1}, measures[i].of)
			each[i] = evidence{terms: []inference.Term{term}, isUnpaired: true}
		}
		c := contrast{name: "mean in " + name, phrase: phrase + ", in " + name}
		c.strata = comparison{both[0], both[1]}.contrast().strata
		effects = append(effects, effectOf(c, measures[0], p.subtract(each)))
	}
	return effects
}

// alike keeps the strata that both runs can estimate, so that like is set against like.
func (p runPair) alike(contrasts [2]contrast, measures [2]namedMeasure) [2]contrast {
	estimates := map[string]int{}
	for i, a := range p.runs {
		for _, parts := range contrasts[i].strata {
			if a.gather(contrast{strata: [][]measure.Weighted{parts}}, measures[i].of).cellsUsed > 0 {
				estimates[parts[0].Name]++
			}
		}
	}
	for i := range contrasts {
		contrasts[i].strata = onlyThose(contrasts[i].strata, func(parts []measure.Weighted) bool {
			return estimates[parts[0].Name] == len(p.runs)
		})
	}
	return contrasts
}

// subtract gives a listing, or a participant, one cluster in both runs. It has no terms unless both have some.
func (p runPair) subtract(each [2]evidence) (both evidence) {
	shared := map[string]int{}
	hasPeople := p.runs[0].HasParticipants() || p.runs[1].HasParticipants()
	for i, a := range p.runs {
		if len(each[i].terms) == 0 {
			return evidence{}
		}
		renumber := func(clusters []int) (renumbered []int) {
			for _, cluster := range clusters {
				name := a.UnitName(cluster)
				if name == "" && each[i].isUnpaired { // a trial by itself
					name = fmt.Sprint(i, "/", cluster)
				}
				name = cmp.Or(name, strconv.Itoa(cluster)) // a pair, which both runs may have
				shared[name] = cmp.Or(shared[name], len(shared)+1)
				renumbered = append(renumbered, shared[name])
			}
			return renumbered
		}
		for _, term := range each[i].terms {
			if term.Crossed == nil && hasPeople {
				term.Crossed = term.Clusters
			}
			term.Clusters, term.Crossed = renumber(term.Clusters), renumber(term.Crossed)
			term.Weight *= []float64{1, -1}[i]
			both.terms = append(both.terms, term)
		}
		both.isUnpaired = both.isUnpaired || each[i].isUnpaired
	}
	return both
}
