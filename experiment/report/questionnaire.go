package report

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/survey"
	"github.com/haggle/haggle/metrics/stats"
)

func (a *analysis) questionnaire() Table {
	q := a.Design.Questionnaire
	if q == nil {
		return Table{}
	}
	scales := survey.Scales(q)
	t := Table{
		ID: "questionnaire", Title: "Your questionnaire, by scale", Columns: append([]string{"side", "condition"}, scales...),
		Notes: []string{fmt.Sprintf("A score is the mean of a scale's items, from %d to %d, where all were answered. "+
			"A reversed item counts as %d − x.", q.Low, q.High, q.Low+q.High)},
	}
	for side, seat := range a.seats {
		answered := func(o measure.Observation) bool { return o.Answers[side] != nil }
		isUnasked := func(g *group) bool { return !slices.ContainsFunc(g.Finished, answered) }
		groups := slices.DeleteFunc(slices.Clone(a.Groups), isUnasked)
		for _, g := range groups {
			row := []Cell{words(seat), words(g.Name)}
			for _, scale := range scales {
				row = append(row, a.mean(g, a.questionnaireScore(side, scale)))
			}
			t.Rows = append(t.Rows, row)
		}
		if len(groups) > 0 {
			row := []Cell{words(seat), words("Cronbach's alpha")}
			for _, scale := range scales {
				row = append(row, a.questionnaireAlpha(side, scale))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

func (a *analysis) questionnaireScore(side int, scale string) measure.Func {
	return func(o *measure.Observation) float64 {
		if ratings := survey.Keyed(a.Design.Questionnaire, scale, o.Answers[side]); ratings != nil {
			return stat.Mean(ratings, nil)
		}
		return measure.Missing
	}
}

func (a *analysis) questionnaireAlpha(side int, scale string) Cell {
	var responses [][]float64
	for _, g := range a.Groups {
		for i := range g.Finished {
			if ratings := survey.Keyed(a.Design.Questionnaire, scale, g.Finished[i].Answers[side]); ratings != nil {
				responses = append(responses, ratings)
			}
		}
	}
	return number(measure.OrMissing(stats.CronbachAlpha(responses)), twoPlaces)
}

func (a *analysis) questionnaireItems() Table {
	q := a.Design.Questionnaire
	if q == nil {
		return Table{}
	}
	t := a.byItem(len(q.Items), measure.AnswerOf)
	t.ID, t.Title = "questionnaire_items", "Your questionnaire, by item (none reversed)"
	for i, item := range q.Items {
		t.Notes = append(t.Notes, strconv.Itoa(i+1)+". "+item.Text)
	}
	return t
}
