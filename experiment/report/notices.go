package report

import (
	"fmt"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

func (a *analysis) notices() (notices []string) {
	add := func(format string, args ...any) {
		notices = append(notices, prefixed(a.label, fmt.Sprintf(format, args...)))
	}
	switch {
	case a.isScripted():
		add("Agents: scripted. This shows the method and is no finding about language models.")
	case a.hasStrategy:
		add("Agents: %s, and scripted strategies.", a.playerLabel())
	default:
		add("Agents: %s.", a.playerLabel())
	}
	if d := a.Design; a.isShard() {
		add(`Partial: this is shard %s, with %d of the study's %d trials. "haggle merge" joins the shards.`,
			d.Shard, d.Planned(), len(d.Conditions)*len(d.Scenarios)*d.Repeats)
	}
	if a.isUnfinished() {
		add("Unfinished: the figures rest on %d of %d trials.", a.Finished(), a.Design.Planned())
	}
	if len(a.Damaged) > 0 {
		add("Damaged, and left out: %s. The command that played the run rebuilds them from their stored calls.",
			suggest.FirstFew(a.Damaged))
	}
	if names := a.spoiledControls(); names != "" {
		add("No control for a chain of thought: a side that was given none spent reasoning tokens in %s.", names)
	}
	more := slices.Concat(a.importNotices(), a.checkNotices(), a.wildPriceNotices(), a.scaleNotices())
	for _, notice := range append(more, a.readingNotices()...) {
		add("%s", notice)
	}
	if a.Design.RelabelOf != "" {
		add("These are the dialogues of %s, read again by another labeler.", a.Design.RelabelOf)
	}
	return notices
}

func (a *analysis) isShard() bool { return a.Design.Shard.Of > 1 }

func (a *analysis) isUnfinished() bool { return !a.hasNoPlan() && a.Finished() < a.Design.Planned() }

func (a *analysis) ended(end dialogue.End) (n int) {
	for _, g := range a.Groups {
		n += g.Endings[end]
	}
	return n
}

func (a *analysis) importNotices() []string {
	if !a.isImport() {
		return nil
	}
	notices := []string{fmt.Sprintf("These dialogues were imported from %s. What it does not say is a dash, or left out.",
		a.Design.ImportOf)}
	if len(a.Groups) > 1 && !a.isScripted() {
		warning := "Warning: the file has no instructions, so nothing checks that a treatment took."
		if a.applies("first_offers") {
			warning += " The table of first offers shows whether a side anchored."
		}
		notices = append(notices, warning)
	}
	if open := a.ended(dialogue.Open); open > 0 {
		deals, all := float64(a.ended(dialogue.Agreed)), float64(open+a.Finished())
		least, most := percent(deals/all), percent((deals+float64(open))/all)
		notices = append(notices, fmt.Sprintf("With no ending to read, and so in no rate or mean: %s. "+
			"Counting those, the deal rate is between %s and %s.", counted(open, "dialogue"), least, most))
	}
	return notices
}

// A deal at more than this many times the listed price, or as far below it, may be a slip of the keys.
const wildRatio = 10

func (a *analysis) wildPriceNotices() []string {
	prices := a.pooled(priceOverListed).Values
	isUsual := func(ratio float64) bool { return 1.0/wildRatio <= ratio && ratio <= wildRatio }
	wild := len(slices.DeleteFunc(slices.Clone(prices), isUsual))
	if wild == 0 {
		return nil
	}
	const notice = "%d of %d deals are at under a tenth of the listed price, or over ten times it. They are kept, " +
		"and weigh heavily on the means. The median deal is at %s of the listed price."
	return []string{fmt.Sprintf(notice, wild, len(prices), percent(measure.Median(prices)))}
}
