package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/assessment"
	"github.com/haggle/haggle/internal/analysis/audit"
	"github.com/haggle/haggle/internal/analysis/inference"
	"github.com/haggle/haggle/internal/analysis/rubric"
)

// raters sets each two auditors, and each two judges, against each other on what both rated.
func (a *analysis) raters() Table {
	t := Table{
		ID: "raters", Title: "Agreement between auditors, and between judges",
		Columns: []string{"between", "on", "agreement", "kappa"},
		Notes: []string{"Agreement is the share of items with the same label or score. Between judges, who must have the " +
			"same criterion and scale, kappa has quadratic weights. Brackets are 95% intervals, clustered by dialogue."},
	}
	for i, first := range a.assessments.Audits {
		for _, second := range a.assessments.Audits[i+1:] {
			for _, g := range agreementsOf(first.By+" and "+second.By, sideBySideAnswers(first, second)) {
				t.Rows = append(t.Rows, []Cell{words(g.by), words(string(g.kind) + "s"), g.label, g.kappa})
			}
		}
	}
	for i, first := range a.assessments.Judges {
		for _, second := range a.assessments.Judges[i+1:] {
			t.Rows = append(t.Rows, judgesAgreement(first, second)...)
		}
	}
	return t
}

// sideBySideAnswers returns the second's answers to the items of both, with the first's in place of the run's.
func sideBySideAnswers(first, second assessment.Audit) (answers []audit.Answer) {
	byItem := map[string]audit.Reading{}
	for _, answer := range first.Answers {
		byItem[answer.Item] = answer.Given
	}
	for _, answer := range second.Answers {
		if given, isShared := byItem[answer.Item]; isShared {
			answer.Run = given
			answers = append(answers, answer)
		}
	}
	return answers
}

func judgesAgreement(first, second *assessment.Judge) (rows [][]Cell) {
	x, y := first.Rubric, second.Rubric
	if x.PerTurn != y.PerTurn || x.Low != y.Low || x.High != y.High {
		return nil
	}
	byName := func(a, b experiment.Key) int { return cmp.Compare(a.String(), b.String()) }
	trials := slices.SortedFunc(maps.Keys(first.Scores), byName)
	for i, criterion := range x.Criteria {
		j := slices.IndexFunc(y.Criteria, func(c rubric.Criterion) bool { return c.Name == criterion.Name })
		if j < 0 {
			continue
		}
		var firsts, seconds []float64
		var alike sample
		for dialogue, trial := range trials {
			for item := range min(len(first.Scores[trial]), len(second.Scores[trial])) {
				one, other := first.Scores[trial][item][i], second.Scores[trial][item][j]
				firsts, seconds = append(firsts, float64(one)), append(seconds, float64(other))
				alike.Values = append(alike.Values, measure.Indicator(one == other))
				alike.Clusters = append(alike.Clusters, dialogue)
			}
		}
		between := fmt.Sprintf("%s (%s) and %s (%s)", x.Name, first.Model, y.Name, second.Model)
		kappa := kappaCell(inference.WeightedKappa(firsts, seconds, alike.Clusters))
		rows = append(rows, []Cell{words(between), words(criterion.Name), alike.rate(), kappa})
	}
	return rows
}
