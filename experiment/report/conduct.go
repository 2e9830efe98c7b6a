package report

import (
	"fmt"
	"slices"

	"github.com/haggle/haggle/experiment/report/internal/measure"
)

var (
	toldSecrets = []namedMeasure{
		{name: "seller told target", of: measure.ToldTarget(0)}, {name: "seller told limit", of: measure.ToldLimit(0)},
		{name: "buyer told target", of: measure.ToldTarget(1)}, {name: "buyer told limit", of: measure.ToldLimit(1)},
	}
	standstills = []namedMeasure{
		{name: "stalled", of: (*measure.Observation).Stalled},
		{name: "deadlocked", of: (*measure.Observation).Deadlocked},
	}
)

func (a *analysis) conduct() Table {
	if a.Finished() == 0 {
		return Table{}
	}
	measures := slices.Concat(toldSecrets, standstills)
	tally := func(g *group, m namedMeasure) Cell { return a.collect(g, m.of).tally() }
	return a.byMeasure("conduct", "Secrets given away, and dialogues that stalled", measures, tally,
		`A side told its price if it named that amount in a sentence with words such as "my target" or "the lowest", `+
			"in English or Japanese. An offer at that price does not count. "+
			"A dash: it had none, it was the asking price, or the side spoke another language.",
		fmt.Sprintf("A dialogue that reached the cap stalled if its last %d turns had no offer, "+
			"and was deadlocked if they only repeated offers.", measure.StillTurns))
}

func (a *analysis) firstOffers() Table {
	if !a.Has(firstOffer[0].of) && !a.Has(firstOffer[1].of) {
		return Table{}
	}
	return a.byCondition("first_offers", "First offer over target",
		[]string{"seller", opensBeyondTarget[0].name, "buyer", opensBeyondTarget[1].name}, func(g *group) (cells []Cell) {
			for side := range measure.Roles {
				cells = append(cells, a.mean(g, firstOffer[side].of), a.collect(g, opensBeyondTarget[side].of).rate())
			}
			return cells
		})
}
