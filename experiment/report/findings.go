package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
)

// How many sentences the main measure gets, and how many the others share.
const mainFindings, otherFindings = 3, 2

func (a *analysis) findings() []string {
	if a.Finished() == 0 || !a.wants("findings") {
		return nil
	}
	if a.kind == experiment.Tournament {
		return slices.Concat([]string{a.overview()}, a.leader(), a.auditSentences())
	}
	contrasts := a.comparisonContrasts()
	if slices.ContainsFunc(a.factorials, (*factorial).isCrossed) {
		contrasts = a.factorContrasts()
	}
	effects := append(a.mainSentences(contrasts), a.otherSentences(contrasts)...)
	return slices.Concat([]string{a.overview()}, effects, a.auditSentences())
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

func (a *analysis) leader() []string {
	standings := a.standings()
	if len(standings) < 2 {
		return nil
	}
	first, second := standings[0].profit.mean(twoPlaces), standings[1].profit.mean(twoPlaces)
	if first.Low == nil || second.Low == nil {
		return nil
	}
	text := fmt.Sprintf("%s led, with a mean profit of %s (%s; n = %d); next came %s, with %s (%s; n = %d).",
		standings[0].name, twoPlaces(*first.Value), first.interval(twoPlaces), first.N,
		standings[1].name, twoPlaces(*second.Value), second.interval(twoPlaces), second.N)
	if *first.Low <= *second.High {
		text += " The two intervals overlap."
	}
	return []string{text}
}

func (a *analysis) estimated(contrasts []contrast, m namedMeasure) []effect {
	return slices.DeleteFunc(a.test(contrasts, m), func(e effect) bool { return !e.isEstimated() })
}

// clearestFirst orders by t, in which an effect with no spread comes first.
func clearestFirst(x, y effect) int {
	t := func(e effect) float64 { return math.Abs(e.Mean) / max(e.SE, 1e-9) }
	return cmp.Compare(t(y), t(x))
}

func (a *analysis) mainSentences(contrasts []contrast) (sentences []string) {
	m := a.mainMeasure()
	effects := a.estimated(contrasts, m)
	if len(contrasts) == 0 && !m.is(dealRate) {
		if mean := a.pooled(m).mean(twoPlaces); mean.Low != nil {
			value, interval := twoPlaces(*mean.Value), mean.interval(twoPlaces)
			return []string{fmt.Sprintf("The mean %s was %s (%s; n = %d).", m.name, value, interval, mean.N)}
		}
	}
	if len(contrasts) > 0 && len(effects) == 0 {
		return []string{fmt.Sprintf("Too few pairs have a %s to compare the conditions on it.", m.name)}
	}
	if len(effects) > mainFindings {
		slices.SortStableFunc(effects, clearestFirst)
		shown := len(slices.DeleteFunc(slices.Clone(effects), func(e effect) bool { return !e.isClear() }))
		const lead = "Of %d comparisons on the %s, %d showed a clear difference. The strongest %d follow."
		sentences = []string{fmt.Sprintf(lead, len(effects), m.name, shown, mainFindings)}
		effects = effects[:mainFindings]
	}
	for _, e := range effects {
		sentences = append(sentences, a.sentence(e))
	}
	return sentences
}

// otherSentences has the clearest effect on each other measure that shows one. The anchoring
// paper also asks after the buyer's satisfaction, so there that is given whatever it shows.
func (a *analysis) otherSentences(contrasts []contrast) (sentences []string) {
	var shown []effect
	others := []namedMeasure{dealRate, paretoRate, a.satisfaction(1), a.satisfaction(0)}
	for _, m := range append(others, a.ownMeasures()...) {
		if m.is(a.mainMeasure()) || !a.Has(m.of) {
			continue
		}
		effects := a.estimated(contrasts, m)
		switch {
		case len(effects) == 0:
		case a.kind == experiment.Anchoring && m.is(a.satisfaction(1)):
			sentences = append(sentences, a.sentence(effects[0]))
		case slices.MinFunc(effects, clearestFirst).isClear():
			shown = append(shown, slices.MinFunc(effects, clearestFirst))
		}
	}
	slices.SortStableFunc(shown, clearestFirst)
	for _, e := range shown[:min(len(shown), otherFindings-len(sentences))] {
		sentences = append(sentences, a.sentence(e))
	}
	return sentences
}

func (a *analysis) sentence(e effect) string {
	n := "n = " + counted(e.N, "pair")
	if a.Clustered() {
		n += " on " + counted(e.clusters, a.unit)
	}
	return strings.Join(append([]string{e.sentence(n)}, a.qualifiers(e)...), " ")
}

func (e effect) sentence(n string) string {
	name := e.measure.name
	if e.measure.isOwn {
		name = "measure “" + name + "”"
	}
	subject := "The " + name
	if e.subject != "" {
		subject = fmt.Sprintf("The effect of %s on the %s", e.subject, name)
	}
	size, f := e.size()
	verb := "was higher"
	if !e.isClear() {
		verb = "was not clearly higher or lower"
	} else if e.Mean < 0 {
		verb = "was lower"
	}
	test := "no variation to test"
	if !math.IsNaN(e.holm) {
		test = strings.Replace("Holm p = "+pValue(e.holm).Text, "= <", "< ", 1)
	}
	return fmt.Sprintf("%s %s %s: %s (%s; %s; %s).", subject, verb, e.phrase, size, e.difference().interval(f), n, test)
}

// size returns an effect in words, and the format for the ends of its interval.
func (e effect) size() (string, format) {
	if e.measure.isRate {
		f := signed(func(value float64) string { return decimals(0)(100 * value) })
		return f(e.Mean) + " percentage points", f
	}
	return signed(twoPlaces)(e.Mean), signed(twoPlaces)
}

func signed(f format) format {
	return func(value float64) string {
		if text := f(value); value < 0 || text == f(0) {
			return text
		}
		return "+" + f(value)
	}
}

// qualifiers are the warnings that a reader of this one effect must have.
func (a *analysis) qualifiers(e effect) (warnings []string) {
	if c, found := a.doubtOf(e.contrast, failed); found {
		warnings = append(warnings, "Warning: the treatment did not take in "+c.treated.Name+", so this is no test of it.")
	} else if c, found := a.doubtOf(e.contrast, unclear); found {
		warnings = append(warnings, "Warning: it is unclear whether the treatment took in "+c.treated.Name+".")
	}
	if e.isLopsided() {
		warnings = append(warnings, fmt.Sprintf("Warning: one setting of the other factors has only %d of the %d, "+
			"and counts as much as the rest; the table of differences has each setting alone.", e.Clusters, e.clusters))
	}
	if e.cellsUsed < e.cells {
		warnings = append(warnings, fmt.Sprintf("It rests on %d of its %d cells.", e.cellsUsed, e.cells))
	}
	ofDeals := []namedMeasure{sellerUtility, priceOverListed, jointGain, paretoRate}
	if slices.ContainsFunc(ofDeals, e.measure.is) {
		if all := a.test([]contrast{e.contrast}, dealRate)[0].N; float64(e.N) < mostPairs*float64(all) {
			warnings = append(warnings, fmt.Sprintf("It leaves out %s that did not both close.", counted(all-e.N, "pair")))
		}
	}
	if a.Clustered() && e.clusters < fewClusters {
		warnings = append(warnings, "So few "+a.unit+"s make the interval uncertain.")
	}
	return append(warnings, a.withoutGuesses(e)...)
}

// With a smaller share of the pairs than this, who closed may be what an effect shows.
const mostPairs = 0.9
