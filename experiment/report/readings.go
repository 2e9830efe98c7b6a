package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

// rulesUsed says which versions of the rules read the run, and whether there were several.
func (a *analysis) rulesUsed() (text string, mixed bool) {
	trials, kept := map[int]int{}, 0
	for _, g := range a.Groups {
		kept += g.Labelers["earlier rules"]
		for version, n := range g.Readings.ByVersion {
			trials[version] += n
		}
	}
	var parts []string
	for _, version := range slices.Sorted(maps.Keys(trials)) {
		name := fmt.Sprint("version ", version)
		if version < 0 {
			name = "an unknown version"
		}
		parts = append(parts, name+" in "+counted(trials[version], "trial"))
	}
	if kept > 0 {
		parts = append(parts, "an earlier one in "+counted(kept, "turn"))
	}
	return strings.Join(parts, ", "), len(parts) > 1
}

func (a *analysis) readingNotices() (notices []string) {
	if used, mixed := a.rulesUsed(); mixed {
		notices = append(notices, "The readings are mixed, since the rules changed during the run: "+used+
			`. "haggle relabel" reads all of it by one version.`)
	}
	var deals, breakdowns, unsureDeals, unsureBreakdowns, readAgain int
	for _, g := range a.Groups {
		readAgain += g.Readings.ReadAgain
		deals, breakdowns = deals+g.Endings[dialogue.Agreed], breakdowns+g.Endings[dialogue.BrokeDown]
		unsureDeals, unsureBreakdowns = unsureDeals+g.Readings.UnsureDeals, unsureBreakdowns+g.Readings.UnsureBreakdowns
	}
	if readAgain > 0 {
		notices = append(notices, "An earlier release stopped "+counted(readAgain, "trial")+" without storing its "+
			"readings. How it read those turns cannot be known, so they were read again by today's rules. "+
			"The later replies that had been paid for did not follow from that reading, and were not used.")
	}
	if unsureDeals+unsureBreakdowns > 0 {
		notices = append(notices, fmt.Sprintf("%d of %d deals and %d of %d breakdowns rest on an unsure reading. "+
			`To check them, have a model read those turns with "haggle relabel --model", `+
			`or read the turns that "haggle export --by turn" marks as not sure.`,
			unsureDeals, deals, unsureBreakdowns, breakdowns))
	}
	return append(notices, a.disagreements()...)
}

// disagreements counts the turns that said one thing and did another.
func (a *analysis) disagreements() []string {
	var counts []string
	for _, g := range a.Groups {
		if n := g.Flags[agent.WordsDisagree]; n > 0 {
			counts = append(counts, counted(n, "turn")+" in "+g.Name)
		}
	}
	if counts == nil {
		return nil
	}
	return []string{"Some words surely disagreed with the act declared beside them, even after a second try: " +
		suggest.FirstFew(counts) + ". The acts counted. Those turns are flagged " + string(agent.WordsDisagree) + "."}
}
