package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
)

// readings is how far a condition's results can be trusted to say what was agreed.
type readings struct {
	unsureDeals, unsureBreakdowns int
	// byVersion counts the trials with a turn that each version of the rules read.
	byVersion map[int]int
}

func (r *readings) add(result experiment.Result) {
	turns := result.Transcript.Turns
	if slices.ContainsFunc(turns, func(t dialogue.Turn) bool { return t.Labeler == "rules" }) {
		if r.byVersion == nil {
			r.byVersion = map[int]int{}
		}
		r.byVersion[result.RulesVersion]++
	}
	// offerWasSure is of each side's latest offer.
	offerWasSure := map[dialogue.Role]bool{}
	for _, turn := range turns {
		switch turn.State {
		case dialogue.Offer:
			offerWasSure[turn.Role] = turn.Sure
		case dialogue.Accept:
			if result.Outcome().Deal.Valid && (!turn.Sure || !offerWasSure[turn.Role.Other()]) {
				r.unsureDeals++
			}
			return
		case dialogue.Breakdown:
			if !turn.Sure {
				r.unsureBreakdowns++
			}
			return
		}
	}
}

// rulesUsed says which versions of the rules read the run, and whether there were several.
func (a *analysis) rulesUsed() (text string, mixed bool) {
	trials, kept := map[int]int{}, 0
	for _, g := range a.groups {
		kept += g.labelers["earlier rules"]
		for version, n := range g.readings.byVersion {
			trials[version] += n
		}
	}
	var parts []string
	for _, version := range slices.Sorted(maps.Keys(trials)) {
		parts = append(parts, fmt.Sprintf("version %d in %d trials", version, trials[version]))
	}
	if kept > 0 {
		parts = append(parts, fmt.Sprintf("an earlier one in %d turns", kept))
	}
	return strings.Join(parts, ", "), len(parts) > 1
}

func (a *analysis) readingNotices() (notices []string) {
	if used, mixed := a.rulesUsed(); mixed {
		notices = append(notices, "The readings are mixed, since the rules changed during the run: "+used+
			`. "haggle relabel" reads all of it by one version.`)
	}
	var deals, breakdowns, unsureDeals, unsureBreakdowns int
	for _, g := range a.groups {
		deals, breakdowns = deals+g.endings[dialogue.Agreed], breakdowns+g.endings[dialogue.BrokeDown]
		unsureDeals, unsureBreakdowns = unsureDeals+g.readings.unsureDeals, unsureBreakdowns+g.readings.unsureBreakdowns
	}
	if unsureDeals+unsureBreakdowns > 0 {
		notices = append(notices, fmt.Sprintf("%d of %d deals and %d of %d breakdowns rest on an unsure reading. To check them, "+
			`have a model read those turns with "haggle relabel --model", or read the turns that "haggle export --by turn" marks as not sure.`,
			unsureDeals, deals, unsureBreakdowns, breakdowns))
	}
	return notices
}
