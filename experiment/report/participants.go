package report

import (
	"fmt"
	"slices"

	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/roster"
	"github.com/haggle/haggle/internal/play/guest"
)

func (a *analysis) hasPerson(g *group) bool {
	return guest.Sits(a.Design.Kind, g.Seller.Agent) || guest.Sits(a.Design.Kind, g.Buyer.Agent)
}

func (a *analysis) dealsWithPeople() Cell {
	var deals sample
	for _, g := range onlyThose(a.Groups, a.hasPerson) {
		deals.Values = append(deals.Values, a.collect(g, (*measure.Observation).Dealt).Values...)
	}
	return deals.rate()
}

func (a *analysis) participantSentences() []string {
	if len(a.people) == 0 {
		return nil
	}
	those := func(holds func(roster.Person) bool) int { return len(onlyThose(a.people, holds)) }
	return []string{fmt.Sprintf("That was the plan. Of %s who consented, %d were assigned, each to the "+
		"condition with the fewest negotiations and with ties at random. "+
		"Of those, %d finished bargaining and %d dropped out.",
		counted(len(a.people), "participant"), those(func(p roster.Person) bool { return p.Condition != "" }),
		those(func(p roster.Person) bool { return p.Ending == roster.Complete }),
		those(func(p roster.Person) bool { return p.Condition != "" && p.Ending.IsOwnDoing() }))}
}

// dropout says what became of each arm's people. Refilling an arm does not undo who chose to leave it.
func (a *analysis) dropout() Table {
	t := Table{
		ID: "dropout", Title: "People, and who dropped out",
		Columns: []string{
			"condition", "assigned", "finished", "under way", "dropped out", "interrupted", "dropout rate",
			"turns pasted", "turns with few keys",
		},
	}
	byCondition := map[string][]roster.Person{}
	for _, p := range a.people {
		byCondition[p.Condition] = append(byCondition[p.Condition], p)
	}
	for _, g := range a.Groups {
		if len(a.people) == 0 || !a.hasPerson(g) {
			continue
		}
		endings, people := map[roster.Ending]int{}, byCondition[g.Name]
		var dropped sample
		for _, p := range people {
			endings[p.Ending]++
			if p.Ending != "" {
				dropped.Values = append(dropped.Values, measure.Indicator(p.Ending.IsOwnDoing()))
			}
		}
		left := endings[roster.Quit] + endings[roster.Idle]
		t.Rows = append(t.Rows, []Cell{
			words(g.Name), count(len(people)), count(endings[roster.Complete]), count(endings[""]), count(left),
			count(len(dropped.Values) - endings[roster.Complete] - left), dropped.rate(),
			count(g.Flags[roster.Pasted]), count(g.Flags[roster.FewKeys]),
		})
	}
	t.Notes = []string{
		fmt.Sprintf("Of %d who consented, %d were not assigned. People who were erased are not counted.",
			len(a.people), len(byCondition[""])),
		"To drop out is to stop, or to run out of time. Someone is interrupted by a partner who leaves or never comes, " +
			"or by a fault. Neither is a no-deal: the trial is counted as faulted.",
		"A turn is flagged if 20 or more characters were pasted, or if it took under half a key a character. " +
			"Phones and dictation take few keys too. Flagged turns are in every figure.",
	}
	return t
}

// beside sets every condition on the listings that they have all finished, each of which counts the same.
func (a *analysis) beside() Table {
	groups := onlyThose(a.Groups, func(g *group) bool { return len(g.Finished) > 0 })
	if a.Design.Kind != guest.Study || len(groups) < 2 || !slices.ContainsFunc(groups, a.hasPerson) {
		return Table{}
	}
	listings := measure.SharedListings(groups)
	if len(listings) == 0 {
		return Table{}
	}
	t := Table{
		ID: "beside", Title: "People beside agents, on the same " + a.unit + "s",
		Columns: []string{
			"condition", a.seats[0], a.seats[1], "n", "deal rate", a.seats[0] + " profit", a.seats[1] + " profit", "utterances",
		},
		Notes: []string{fmt.Sprintf("Means over the %s that every condition has finished, each with the same weight. "+
			"Profit is a side's share of what it could gain, and 0 for a no-deal. The differences have the tests.",
			counted(len(listings), a.unit))},
	}
	for _, g := range groups {
		mean := func(m measure.Func, f format) Cell {
			value, _ := g.MeanOver(listings, m)
			return number(value, f)
		}
		_, n := g.MeanOver(listings, (*measure.Observation).Dealt)
		t.Rows = append(t.Rows, []Cell{
			words(g.Name), words(g.Seller.Player()), words(g.Buyer.Player()), count(n),
			mean((*measure.Observation).Dealt, percent), mean(a.profit(0), twoPlaces), mean(a.profit(1), twoPlaces),
			mean((*measure.Observation).Length, decimals(1)),
		})
	}
	return t
}
