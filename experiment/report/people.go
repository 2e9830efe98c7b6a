package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/metrics/satisfaction"
	"github.com/haggle/haggle/metrics/stats"
	"github.com/haggle/haggle/persona"
)

func (a *analysis) traits() Table {
	t := Table{
		ID:      "traits",
		Title:   "Personality and outcomes (Spearman)",
		Columns: []string{"side", "outcome", "personas"},
		Notes: []string{"Each persona counts once, with its outcome averaged over the conditions. " +
			"* marks p < 0.05 after Holm's correction over the table."},
	}
	for _, trait := range persona.Traits() {
		t.Columns = append(t.Columns, string(trait))
	}
	var p []float64
	for side, seat := range a.seats {
		for _, m := range []namedMeasure{
			{name: "own utility", of: measure.UtilityOf(side)}, {name: "own points", of: measure.PointsOf(side)},
			jointGain, {name: "joint utility", of: (*measure.Observation).Joint}, {name: "deal", of: dealRate.of},
			utterances, {name: "own satisfaction", of: measure.SatisfactionOf(side, 0)},
		} {
			levels, means := a.ByPersona(side, m.of)
			if len(means) == 0 {
				continue
			}
			row := []Cell{words(seat), words(m.name), count(len(means))}
			for _, trait := range levels {
				c, err := stats.Spearman(trait, means)
				cell := dash
				if err == nil {
					cell = number(c.Rho, twoPlaces).within(c.Interval, twoPlaces)
					cell.N = c.N
				}
				row, p = append(row, cell), append(p, measure.OrMissing(c.P, err))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	for i, corrected := range holm(p) {
		if corrected < significance {
			t.Rows[i/5][3+i%5].Text += "*"
		}
	}
	return t
}

// alpha is over the complete responses to items from, up to but not including to.
func alpha(responses [][dialogue.SurveyItems]int, from, to int) Cell {
	var rows [][]float64
	for _, response := range responses {
		if slices.Contains(response[:], 0) {
			continue
		}
		row := make([]float64, to-from)
		for i := range row {
			row[i] = float64(response[from+i])
			if satisfaction.Reversed(from + i + 1) {
				row[i] = -row[i]
			}
		}
		rows = append(rows, row)
	}
	return number(measure.OrMissing(stats.CronbachAlpha(rows)), twoPlaces)
}

const subscaleItems = 4

func (a *analysis) subscales() Table {
	t := Table{
		ID:      "survey",
		Title:   "Satisfaction by subscale",
		Columns: []string{"side", "condition", "complete", "overall", "outcome", "self", "process", "relationship"},
		Notes: []string{fmt.Sprintf("Over responses with all %d answers. Items 3 and 5 are reversed as 7 − x, "+
			"as in the paper; the usual 8 − x adds 0.125 overall, and 0.25 to outcome and self.", dialogue.SurveyItems)},
	}
	for side, seat := range a.seats {
		var all [][dialogue.SurveyItems]int
		complete := 0
		for _, g := range a.Groups {
			responses := g.Surveys(side)
			if len(responses) == 0 {
				continue
			}
			n := len(a.collect(g, measure.SatisfactionOf(side, 0)).Values)
			row := []Cell{words(seat), words(g.Name),
				outOf(n, len(responses))}
			for part := range 5 {
				cell, _ := a.collect(g, measure.SatisfactionOf(side, part)).estimate(twoPlaces)
				row = append(row, cell)
			}
			t.Rows, all, complete = append(t.Rows, row), append(all, responses...), complete+n
		}
		if len(all) > 0 {
			row := []Cell{words(seat), words("Cronbach's alpha"), count(complete), alpha(all, 0, dialogue.SurveyItems)}
			for from := 0; from < dialogue.SurveyItems; from += subscaleItems {
				row = append(row, alpha(all, from, from+subscaleItems))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

func (a *analysis) items() Table {
	t := a.byItem(dialogue.SurveyItems, measure.ItemOf)
	t.ID, t.Title = "survey_items", "Satisfaction by item (items 3 and 5 not reversed)"
	return t
}

func (a *analysis) byItem(items int, answerOf func(side, item int) measure.Func) Table {
	t := Table{Columns: append([]string{"side", "item"}, a.names()...)}
	for side, seat := range a.seats {
		for item := range items {
			if !a.Has(answerOf(side, item)) {
				continue
			}
			row := []Cell{words(seat), words(strconv.Itoa(item + 1))}
			for _, g := range a.Groups {
				row = append(row, a.mean(g, answerOf(side, item)))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}
