package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
)

func dollars(amount float64) Cell {
	return Cell{Text: fmt.Sprintf("$%.*f", 2+2*int(measure.Indicator(amount < 1)), amount), Value: &amount}
}

func (a *analysis) costOf(bill experiment.Bill) Cell {
	cost, known := bill.Cost(a.Design.Prices)
	if !known {
		return words("unknown")
	}
	return dollars(cost)
}

func (a *analysis) doubtfulCostOf(bill experiment.Bill) Cell {
	cost := bill.Unaccounted(a.Design.Prices)
	if cost == 0 && bill.Total().Uncounted > 0 {
		return words("unknown")
	}
	return dollars(cost)
}

func (a *analysis) cost() Table {
	t := Table{ID: "cost", Title: "Tokens and cost",
		Columns: []string{"model", "calls", "input", "of which cached", "output", "calls with no count", "cost",
			"may be billed besides", "cache writes", "reasoning tokens"},
		Notes: []string{"Calls include retries, and those of trials that faulted or are unfinished. " +
			"Cache writes are part of the input, and reasoning tokens of the output."}}
	for _, model := range slices.Sorted(maps.Keys(a.Bill)) {
		tally := a.Bill[model]
		bill := experiment.Bill{model: tally}
		t.Rows = append(t.Rows, []Cell{words(model), count(tally.Calls), count(tally.Input), count(tally.Cached),
			count(tally.Output),
			count(tally.Uncounted), a.costOf(bill), a.doubtfulCostOf(bill), count(tally.CacheWritten),
			count(tally.Reasoning)})
		t.Notes = append(t.Notes, a.billingNotes(model, tally)...)
	}
	if len(a.assessments.Judges) > 0 {
		t.Notes = append(t.Notes, `A judge's calls are not here; "haggle judge" prints their cost.`)
	}
	if a.Bill.Total().Uncounted > 0 {
		t.Notes = append(t.Notes, "The cost is certain. A call with no count, "+
			"such as a timeout or one in flight at a crash, "+
			"may have been billed: it is priced at its token limit or, with none, at twice the longest recent reply.")
	}
	return t
}

func (a *analysis) billingNotes(model string, tally experiment.Tally) (notes []string) {
	price, priced := a.Design.Prices[model]
	inTier := func(name string, output int, rate experiment.TierPrice) {
		if output == 0 {
			return
		}
		note := fmt.Sprintf("%s served %d of its output tokens in the %s tier", model, output, name)
		if priced && rate == (experiment.TierPrice{}) {
			note += ", for which no price is known, so the standard one is used"
		}
		notes = append(notes, note+".")
	}
	inTier("flex", tally.Flex.Output, price.Flex)
	inTier("priority", tally.Priority.Output, price.Priority)
	inTier("ultrafast", tally.Ultrafast.Output, price.Ultrafast)
	if tally.Batch.Output > 0 {
		notes = append(notes, fmt.Sprintf("%s served %d of its output tokens in batches, at half price.",
			model, tally.Batch.Output))
	}
	if tally.Charged > 0 {
		notes = append(notes, fmt.Sprintf("%s of the cost of %s is what its server reported.",
			dollars(tally.Charged).Text, model))
	}
	return notes
}

func (a *analysis) reasoning() Table {
	reasoned := func(g *group) int { return g.Reasoning[0].Reasoned + g.Reasoning[1].Reasoned }
	if !slices.ContainsFunc(a.Groups, func(g *group) bool { return reasoned(g) > 0 }) {
		return Table{}
	}
	columns := []string{"models' turns", "with reasoning", a.seats[0] + "'s tokens", a.seats[1] + "'s tokens"}
	t := a.byCondition("reasoning", "The models' own reasoning", columns, func(g *group) []Cell {
		seller, buyer := g.Reasoning[0], g.Reasoning[1]
		return []Cell{count(seller.Turns + buyer.Turns), count(reasoned(g)), count(seller.Tokens), count(buyer.Tokens)}
	})
	scope := "This is apart from any chain of thought in the prompt."
	if a.isImport() {
		scope = "An import cannot tell this from a chain of thought in the prompt."
	}
	t.Notes = append(t.Notes, scope+" Some servers show reasoning and do not count its tokens.")
	return t
}

// spoiledControls names the conditions in which a side with no chain of thought reasoned, or returns nothing.
func (a *analysis) spoiledControls() string {
	if a.isImport() || isBench(a.Run) { // neither knows of a chain of thought
		return ""
	}
	var names []string
	for _, g := range a.Groups {
		reasonedUnasked := func(side int) bool { return g.Reasoning[side].Reasoned > 0 && !g.Side(side).ChainOfThought }
		if reasonedUnasked(0) || reasonedUnasked(1) {
			names = append(names, g.Name)
		}
	}
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
