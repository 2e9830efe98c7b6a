package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

// methodsParagraph is to be pasted into a paper.
func (a *analysis) methodsParagraph() string {
	return strings.Join(slices.Concat(
		a.designSentences(), a.participantSentences(), a.treatmentSentences(), a.playerSentences(),
		a.measureSentences(), a.judgeNotes(), a.auditSentences(), a.exclusionSentences(),
		a.primarySentences(), a.testSentences(),
	), " ")
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (a *analysis) designSentences() []string {
	d, version := a.Design, cmp.Or(a.Version, "(version not recorded)")
	if a.isImport() {
		return []string{fmt.Sprintf("Dialogues on %s were imported from %s with haggle %s.",
			counted(len(a.Listings), a.unit), d.ImportOf, version)}
	}
	conditions := counted(len(a.Groups), "condition")
	if len(a.factorials) == 0 {
		conditions += " (" + suggest.FirstFew(a.names()) + ")"
	}
	sentences := []string{fmt.Sprintf("Negotiations were played %s with haggle %s, on %s with %s each, under %s.",
		cmp.Or(a.dates(), "on dates that were not recorded"), version, counted(len(d.Scenarios), a.scenario),
		counted(d.Repeats, "repeat"), conditions)}
	if a.isShard() {
		sentences = append(sentences, fmt.Sprintf("Only shard %s of those trials is reported.", d.Shard))
	}
	for _, f := range a.factorials {
		var factors []string
		for _, factor := range f.varied() {
			factors = append(factors, fmt.Sprintf("%s (%s)", f.factors[factor], suggest.FirstFew(f.levels[factor])))
		}
		if len(factors) > 0 {
			sentences = append(sentences, "The design varied "+strings.Join(factors, " × ")+".")
		}
	}
	limit := fmt.Sprintf("A dialogue had at most %d utterances", d.MaxTurns)
	if a.variesTheSetup() {
		limit += ", unless its condition changed the setup"
	}
	return append(sentences, fmt.Sprintf("%s, and the seed was %d.", limit, d.Seed))
}

func (a *analysis) playerSentences() (sentences []string) {
	for _, model := range slices.Sorted(maps.Keys(a.Bill)) {
		if names := a.Bill[model].Reported; len(names) > 0 {
			sentences = append(sentences, fmt.Sprintf("The server named %s as %s.", model, strings.Join(names, " and ")))
		}
		if names := a.Bill[model].Dropped; len(names) > 0 {
			sentences = append(sentences, fmt.Sprintf("%s refused %s, and ran without.", model, strings.Join(names, " and ")))
		}
	}
	if !a.isScripted() && !a.isImport() {
		sentences = append(sentences, "Wording: "+describeWording(a.Design.Wording)+".")
	}
	return sentences
}

func (a *analysis) measureSentences() (sentences []string) {
	read := "Offers and endings were declared by the agents."
	if len(a.people) > 0 {
		read = "Offers and endings were declared by each side, and by people with buttons."
	}
	if isRead := slices.ContainsFunc(a.Groups, hasReadTurns); isRead {
		read = "Offers and endings were read by the labeler: " + a.describeLabeler() + "."
	}
	if used, _ := a.rulesUsed(); used != "" {
		read += " The rules were " + used + "."
	}
	sentences = append(append(sentences, read), a.disagreements()...)
	if q := a.Design.Questionnaire; q != nil {
		sentences = append(sentences, fmt.Sprintf("Afterwards, model-driven sides rated %s from %d to %d.",
			counted(len(q.Items), "item"), q.Low, q.High))
	} else if a.Has(measure.ItemOf(0, 0)) || a.Has(measure.ItemOf(1, 0)) {
		items := counted(dialogue.SurveyItems, "item")
		sentences = append(sentences, "Afterwards, model-driven sides rated their satisfaction on "+items+" from 1 to 7.")
	}
	return sentences
}

func hasReadTurns(g *group) bool {
	for labeler := range g.Labelers {
		if labeler != "speaker" {
			return true
		}
	}
	return false
}

func (a *analysis) exclusionSentences() []string {
	planned, used := 0, 0
	for _, g := range a.Groups {
		planned, used = planned+a.planned(g), used+len(g.Finished)
	}
	var excluded []string
	left := planned - used
	exclude := func(n int, why string) {
		left -= n
		if n > 0 {
			excluded = append(excluded, fmt.Sprintf("%d %s", n, why))
		}
	}
	exclude(a.ended(experiment.Faulted), "that faulted")
	exclude(a.ended(experiment.Unforked), "whose parent had ended before the fork")
	if a.isImport() {
		exclude(a.ended(dialogue.Open), "with no known ending")
	}
	exclude(len(a.Damaged), "whose record is damaged")
	exclude(left, "not yet played")
	if len(excluded) == 0 {
		return []string{fmt.Sprintf("All %d trials were analysed, and none was excluded.", used)}
	}
	reasons := strings.Join(excluded, ", ")
	sentence := fmt.Sprintf("Of %d trials, %d were analysed; excluded were %s.", planned, used, reasons)
	return append([]string{sentence}, a.lossesByCondition()...)
}

func (a *analysis) lossesByCondition() []string {
	hasLost := func(g *group) bool { return len(g.Lost) > 0 }
	if len(a.Groups) == 1 || !slices.ContainsFunc(a.Groups, hasLost) {
		return nil
	}
	groups, rest := a.Groups, ""
	if len(groups) > mostDescribed {
		mostLostFirst := func(x, y *group) int { return len(y.Lost) - len(x.Lost) }
		groups = slices.SortedStableFunc(slices.Values(groups), mostLostFirst)
		groups, rest = groups[:mostDescribed], fmt.Sprintf(", with at most %d in any other", len(groups[mostDescribed].Lost))
	}
	var losses []string
	for _, g := range groups {
		losses = append(losses, fmt.Sprintf("%d of %d in %s", len(g.Lost), len(g.Lost)+len(g.Finished), g.Name))
	}
	return []string{"The trials lost were " + inProse(losses) + rest + "."}
}

func (a *analysis) testSentences() []string {
	clustered := "with trials taken as independent, since there is one " + a.unit
	if a.Clustered() || a.HasParticipants() {
		clustered = "clustered by " + a.clusterName()
	}
	sentences := []string{a.scoresSentence,
		"Intervals are at 95%, " + clustered + ": t for means, and Wilson's for rates."}
	if a.kind == experiment.Tournament {
		return append(sentences, adjustedNote, "Differences between players had two-sided t tests, with Holm's correction.")
	}
	if slices.ContainsFunc(a.compared, func(e effect) bool { return e.isEstimated() && e.arms == nil }) {
		sentences = append(sentences, "Conditions were compared in pairs of the same "+a.scenario+" and repeat.")
	}
	sentences = append(sentences, a.unpairedNotes(a.compared)...)
	if len(a.Groups) > 1 {
		sentences = append(sentences, "Tests were two-sided t tests, or exact where nothing varied. Holm's correction was "+
			"over the primary comparisons on the "+a.primary.name+", and apart from those over all the others together.")
	}
	if slices.ContainsFunc(a.factorials, (*factorial).isCrossed) {
		sentences = append(sentences, "Main effects and two-way interactions are such paired differences, "+
			"averaged with equal weight over the other factors.")
	}
	return sentences
}
