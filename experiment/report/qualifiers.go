package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/inference"
)

// qualifiers are the warnings that a reader of this one effect must have.
func (a *analysis) qualifiers(e effect) []string {
	describe := func(rest effect) string { return rest.figures() }
	return slices.Concat(a.doubts(e), a.unequalLoss(e), a.fewCarryIt(e, describe), a.gaps(e), a.withoutGuesses(e))
}

// doubts are about whether the treatment took.
func (a *analysis) doubts(e effect) []string {
	if c, found := a.doubtOf(e.contrast, failed); found {
		return []string{"Warning: the treatment did not take in " + c.treated.Name + ", so this is no test of it."}
	}
	if c, isOne := e.asComparison(); isOne && e.arms == nil && a.playedAlike(c) {
		return []string{"Warning: every dialogue was the same in both, so this is no test of the treatment."}
	}
	if c, found := a.doubtOf(e.contrast, unclear); found {
		return []string{"Warning: it is unclear whether the treatment took in " + c.treated.Name + "."}
	}
	return nil
}

// With a smaller share of the pairs than this, who closed may be what an effect shows.
const mostPairs = 0.9

// gaps say what an effect leaves out.
func (a *analysis) gaps(e effect) (warnings []string) {
	if e.isLopsided() {
		warnings = append(warnings, fmt.Sprintf("Warning: one setting of the other factors has only %d of the %d, "+
			"and counts as much as the rest; the table of differences has each setting alone.", e.Clusters, e.clusters))
	}
	if e.cellsUsed < e.cells {
		warnings = append(warnings, fmt.Sprintf("It rests on %d of its %d cells.", e.cellsUsed, e.cells))
	}
	if slices.ContainsFunc(pricesRestated, e.measure.is) || e.measure.is(jointGain) || e.measure.is(paretoRate) {
		all := a.test(e.contrast, dealRate).N
		left := counted(all-e.N, "pair") + " that did not both close"
		if e.arms != nil {
			left = counted(all-e.N, "trial") + " with no deal"
		}
		if float64(e.N) < mostPairs*float64(all) {
			warnings = append(warnings, "It leaves out "+left+".")
		}
	}
	if a.Clustered() && e.clusters < fewClusters {
		warnings = append(warnings, "So few "+a.clusterName()+"s make the interval uncertain.")
	}
	return warnings
}

// side is the trials on one side of a contrast.
type side struct{ lost, all int }

func (s side) share() float64 { return float64(s.lost) / float64(s.all) }

func (s side) with(g *group) side {
	return side{s.lost + len(g.Lost), s.all + len(g.Lost) + len(g.Finished)}
}

func (s side) String() string { return fmt.Sprintf("%d of %d", s.lost, s.all) }

func (c contrast) sides() (sides [2]side) {
	for _, part := range slices.Concat(c.strata...) {
		i := int(measure.Indicator(part.Weight < 0))
		sides[i] = sides[i].with(part.Group)
	}
	return sides
}

func lossWarning(x, y side) string {
	return fmt.Sprintf("Warning: the loss of trials was unequal, %v against %v, and may be what this shows.", x, y)
}

// areUnequal holds of losses that are 5 points apart, or further apart than chance would put them.
func areUnequal(x, y side) bool {
	if x.share() < y.share() {
		x, y = y, x
	}
	byChance := distuv.Binomial{N: float64(x.lost + y.lost), P: float64(x.all) / float64(x.all+y.all)}
	return x.share()-y.share() >= 0.05 || x.lost > 0 && 2*byChance.Survival(float64(x.lost-1)) < significance
}

// unequalLoss gives the worst-case bounds of Horowitz and Manski (2000), on the range of the values seen.
func (a *analysis) unequalLoss(e effect) []string {
	sides, lowest, highest := e.sides(), math.Inf(1), math.Inf(-1)
	for _, part := range slices.Concat(e.strata...) {
		for _, value := range a.collect(part.Group, e.measure.of).Values {
			lowest, highest = min(lowest, value), max(highest, value)
		}
	}
	if !areUnequal(sides[0], sides[1]) {
		return nil
	}
	if e.measure.isRate {
		lowest, highest = 0, 1
	}
	if !(lowest < highest) || !e.isEstimated() {
		return []string{lossWarning(sides[0], sides[1])}
	}
	bound := func(forPlus, forMinus float64) effect {
		var filled contrast
		for _, parts := range e.strata {
			parts = slices.Clone(parts)
			for i, part := range parts {
				parts[i].Group = part.WithLostAs(map[bool]float64{true: forPlus, false: forMinus}[part.Weight > 0])
			}
			filled.strata = append(filled.strata, parts)
		}
		return a.test(filled, namedMeasure{of: measure.OrImputed(e.measure.of)})
	}
	f, unit := e.format()
	return []string{lossWarning(sides[0], sides[1]), fmt.Sprintf(
		"If the lost ones were as low or as high as any, the difference is anywhere from %s to %s%s.",
		f(bound(lowest, highest).Low), f(bound(highest, lowest).High), unit)}
}

// fewCarryIt warns where the result moves by more than its standard error without a few extreme values.
func (a *analysis) fewCarryIt(e effect, describe func(effect) string) []string {
	all, rest, removed := a.gather(e.contrast, e.measure.of), e, 0
	moved := func(other effect) float64 { return math.Abs(other.Mean - e.Mean) }
	for _, direction := range []float64{1, -1} {
		ev, n := all, 0
		ev.terms, n = inference.WithoutExtremes(all.terms, direction)
		if without := effectOf(e.contrast, e.measure, ev); without.isEstimated() && moved(without) > moved(rest) {
			rest, removed = without, n
		}
	}
	if e.measure.isRate || removed == 0 || moved(rest) <= rest.SE {
		return nil
	}
	what := "extreme pair"
	if len(e.strata[0]) == 1 || e.arms != nil {
		what = "extreme trial"
	}
	return []string{fmt.Sprintf("Warning: much of this rests on %s, and the rest give %s.",
		counted(removed, what), describe(rest))}
}

// withoutGuesses says what is left of an effect without the deals that rest on an unsure reading, if it has any.
func (a *analysis) withoutGuesses(e effect) []string {
	m := e.measure
	m.of = measure.UnlessGuessed(m.of)
	sure := a.test(e.contrast, m).correctedLike(e)
	if sure.N == e.N {
		return nil
	}
	if sure.cellsUsed < e.cellsUsed || !sure.isEstimated() {
		return []string{"Too few trials are left to test it without the deals that rest on an unsure reading."}
	}
	without := "without the " + counted(e.N-sure.N, "pair") + " in which a deal rests on an unsure reading"
	if e.arms != nil {
		without = strings.Replace(without, "pair", "trial", 1)
	}
	figures := sure.figures(fmt.Sprint("n = ", sure.N)) + "."
	switch {
	case !e.isClear():
		return []string{"The difference " + without + " is " + figures}
	case sure.direction() == e.direction():
		return []string{"It holds " + without + ": " + figures}
	}
	return []string{"Warning: it does not hold " + without + ": " + figures}
}
