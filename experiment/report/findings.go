package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
)

// How many sentences the leading measure gets, and how many the others share.
const mainFindings, otherFindings = 4, 2

func (a *analysis) findings() []string {
	if a.Finished() == 0 || !a.wants("findings") {
		return nil
	}
	if a.kind == experiment.Tournament {
		var unused []string
		if a.isMeasureChosen() {
			unused = []string{"A tournament is ranked by profit. The table of effects has the " + a.leading.name + "."}
		}
		return slices.Concat([]string{a.overview()}, a.leader(), unused, a.auditSentences())
	}
	effects := a.compared
	if slices.ContainsFunc(a.factorials, (*factorial).isCrossed) {
		effects = a.factored
	}
	leading := onlyThose(effects, func(e effect) bool { return e.measure.is(a.leading) })
	if len(a.Design.Primary.Compare) > 0 {
		leading = onlyThose(slices.Concat(a.compared, a.factored), func(e effect) bool {
			return e.measure.is(a.leading) && a.isAsked(e.contrast)
		})
	}
	return slices.Concat(
		[]string{a.overview()}, a.question(), a.mainSentences(leading), a.otherSentences(effects), a.auditSentences())
}

func onlyThose[T any](all []T, isWanted func(T) bool) (wanted []T) {
	for _, one := range all {
		if isWanted(one) {
			wanted = append(wanted, one)
		}
	}
	return wanted
}

func (c Cell) interval(f format) string {
	return fmt.Sprintf("95%% interval %s to %s", f(*c.Low), f(*c.High))
}

func (a *analysis) pooled(m namedMeasure) (s sample) {
	for _, g := range a.Groups {
		for i := range g.Finished {
			a.Include(&s.Sample, m.of(&g.Finished[i]), &g.Finished[i])
		}
	}
	return s
}

func (a *analysis) overview() string {
	text, deals := "No trial has an outcome.", a.pooled(dealRate).rate()
	if deals.Value != nil {
		rate, interval := percent(*deals.Value), deals.interval(percent)
		text = fmt.Sprintf("%s of %d negotiations ended in a deal (%s).", rate, deals.N, interval)
	}
	if withPeople := a.dealsWithPeople(); withPeople.N > 0 && withPeople.N < deals.N {
		text += fmt.Sprintf(" Of the %d that had a person in them, %s did.", withPeople.N, percent(*withPeople.Value))
	}
	if a.isShard() {
		text += " This is one shard of the study, so all of this may change."
	} else if a.isUnfinished() {
		text += " The run is unfinished, so all of this may change."
	}
	if a.isScripted() {
		return "The agents are scripted, so this is no finding about language models. " + text
	}
	return text
}

// question says what the sentences that follow are about, where that needs saying.
func (a *analysis) question() []string {
	sentences := a.primarySentences()
	if err := a.checkDeclared(); err != nil {
		sentences = append(sentences, fmt.Sprintf("Warning: %v.", err))
	}
	if !a.Has(a.primary.of) {
		sentences = append(sentences, "No trial has a value for it yet.")
	}
	if !a.leading.is(a.primary) {
		sentences = append(sentences, fmt.Sprintf(
			"What follows is on the %s, which is secondary: the primary measure is the %s.",
			a.leading.inProse(), a.primary.inProse()))
	}
	if a.leading.is(sellerUtility) || a.leading.is(buyerUtility) {
		top := "its target"
		if !a.Design.Scenarios[0].SellerTarget.Valid && a.Design.Scenarios[0].SellerLimit.Valid {
			top = "the other side's limit"
		}
		sentences = append(sentences, "Utility is 0 at a side's limit and 1 at "+top+", and is no share of the price.")
	}
	if sentences == nil {
		return nil
	}
	return []string{strings.Join(sentences, " ")}
}

func (a *analysis) mainSentences(effects []effect) (sentences []string) {
	m := a.leading
	if len(a.Groups) == 1 {
		return a.levelSentence(m)
	}
	var unanswered []string
	for _, e := range effects {
		if isDeclared := len(a.Design.Primary.Compare) > 0; isDeclared && !e.isEstimated() {
			lack := fmt.Sprintf("Too few trials have a %s to test %s.", m.name, e.name)
			unanswered = append(unanswered, strings.Join(append([]string{lack}, a.unequalLoss(e)...), " "))
		}
	}
	effects = onlyThose(effects, effect.isEstimated)
	if len(effects) == 0 && unanswered == nil {
		return []string{fmt.Sprintf("Too few trials have a %s to compare the conditions on it.", m.name)}
	}
	shown := effects
	if len(a.Design.Primary.Compare) == 0 && len(effects) >= mainFindings || len(effects) > mostDescribed {
		shown = worthASentence(effects)
	}
	if len(shown) < len(effects) {
		const lead = "Of %d comparisons on the %s, %d showed a clear difference. The tables have them all."
		sentences = []string{fmt.Sprintf(lead, len(effects), m.name, len(onlyThose(effects, effect.isClear)))}
	}
	for _, e := range shown {
		sentences = append(sentences, a.sentence(e))
	}
	return append(sentences, unanswered...)
}

// worthASentence returns the design's central contrasts in its own order, or if they are
// many the first. Any room that is left goes to the clearest of the rest.
func worthASentence(effects []effect) []effect {
	shown := onlyThose(effects, func(e effect) bool { return e.isCentral })
	if len(shown) > mainFindings {
		shown = shown[:1]
	}
	rest := onlyThose(effects, func(e effect) bool {
		return e.isClear() && !slices.ContainsFunc(shown, func(other effect) bool { return other.name == e.name })
	})
	slices.SortStableFunc(rest, clearestFirst)
	return append(shown, rest[:min(len(rest), mainFindings-len(shown))]...)
}

// levelSentence is for a run of one condition.
func (a *analysis) levelSentence(m namedMeasure) []string {
	whole := contrast{strata: [][]measure.Weighted{{{Group: a.Groups[0], Weight: 1}}}}
	if m.isRate && !m.is(dealRate) && a.Has(m.of) {
		rate := a.pooled(m).rate()
		return []string{fmt.Sprintf("The %s was %s (%s; n = %d).",
			m.name, percent(*rate.Value), rate.interval(percent), rate.N)}
	}
	e := a.test(whole, m)
	if m.isRate || !e.isEstimated() {
		return nil
	}
	describe := func(e effect) string {
		return fmt.Sprintf("%s (%s; n = %d)", twoPlaces(e.Mean), e.difference().interval(twoPlaces), e.N)
	}
	sentences := append([]string{fmt.Sprintf("The mean %s was %s.", m.name, describe(e))}, a.fewCarryIt(e, describe)...)
	return []string{strings.Join(sentences, " ")}
}

// otherSentences has the clearest effect on each secondary measure that shows one, unless it would
// only restate the leading measure. The anchoring paper also asks after the buyer's satisfaction.
func (a *analysis) otherSentences(effects []effect) (sentences []string) {
	var shown []effect
	others := []namedMeasure{dealRate, paretoRate, a.satisfaction(1), a.satisfaction(0)}
	if isOfThePrice := slices.ContainsFunc(pricesRestated, a.leading.is); !isOfThePrice {
		others = append(others, a.usualMeasure())
	}
	for i, m := range append(others, a.ownMeasures()...) {
		ofIt := onlyThose(effects, func(e effect) bool { return e.measure.is(m) && e.isEstimated() })
		switch {
		case len(ofIt) == 0, m.is(a.leading), slices.ContainsFunc(others[:min(i, len(others))], m.is):
		case a.kind == experiment.Anchoring && m.is(a.satisfaction(1)):
			sentences = append(sentences, a.sentence(ofIt[0]))
		case slices.MinFunc(ofIt, clearestFirst).isClear():
			shown = append(shown, slices.MinFunc(ofIt, clearestFirst))
		}
	}
	slices.SortStableFunc(shown, clearestFirst)
	for _, e := range shown[:min(len(shown), otherFindings-len(sentences))] {
		sentences = append(sentences, a.sentence(e))
	}
	own := onlyThose(effects, func(e effect) bool { return e.measure.isOwn && e.family.isSecondary && e.isEstimated() })
	if len(own) > 0 && !slices.ContainsFunc(own, effect.isClear) {
		sentences = append(sentences, "None of the study's own secondary measures showed a clear difference, "+
			"once corrected "+own[0].family.describe()+".")
	}
	return sentences
}

var pricesRestated = []namedMeasure{priceOverListed, sellerUtility, buyerUtility}
