package export

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// extras are the CSV's columns that differ from run to run.
type extras struct {
	factors, measures, scores []string
	// items counts those of the design's own questionnaire.
	items int
	// An earlier release's export of games has no parties.
	hasGames, hasParties bool
}

const (
	factorPrefix       = "factor_"
	measurePrefix      = "measure_"
	scorePrefix        = "score_"
	sellerAnswerPrefix = "seller_answer_"
)

// extrasOf takes them from the first trial, which has the same names as the rest.
func extrasOf(t Trial) extras {
	e := extras{
		factors: slices.Sorted(maps.Keys(t.Factors)), measures: slices.Sorted(maps.Keys(t.Measures)),
		items: len(t.Seller.Answers), hasGames: t.Settlement != nil, hasParties: t.Seller.Party != "",
	}
	if len(t.Turns) > 0 {
		e.scores = slices.Sorted(maps.Keys(t.Turns[0].Scores))
	}
	return e
}

func extrasIn(header []string) extras {
	after := func(prefix string) (names []string) {
		for _, column := range header {
			if name, isOne := strings.CutPrefix(column, prefix); isOne {
				names = append(names, name)
			}
		}
		return names
	}
	return extras{
		factors: after(factorPrefix), measures: after(measurePrefix), scores: after(scorePrefix),
		items: len(after(sellerAnswerPrefix)), hasGames: slices.Contains(header, "pareto_optimal"),
		hasParties: slices.Contains(header, "seller_party"),
	}
}

// named has a column for each name in a map.
func named[T any](r *row, prefix string, names []string, values *map[string]T, field func(*row, string, *T)) {
	if r.columns != nil && len(names) > 0 {
		*values = map[string]T{}
	}
	for _, name := range names {
		value := (*values)[name]
		field(r, prefix+name, &value)
		if r.columns != nil {
			(*values)[name] = value
		}
	}
}

// ratings has a column for each of so many items.
func (r *row) ratings(prefix string, count int, answers *[]*int) {
	items := make([]*int, count)
	copy(items, *answers)
	for i := range items {
		r.optionalCount(prefix+strconv.Itoa(i+1), &items[i])
	}
	if r.columns != nil && count > 0 {
		*answers = items
	}
}
