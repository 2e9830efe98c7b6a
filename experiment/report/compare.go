package report

import (
	"fmt"
	"slices"

	"github.com/haggle/haggle/experiment/report/internal/measure"
)

// labelRuns names each run by its model, adding its own name where that is not enough.
func labelRuns(runs []*analysis) {
	uses := map[string]int{}
	for _, a := range runs {
		uses[a.playerLabel()]++
	}
	for i, a := range runs {
		if a.label = a.playerLabel(); uses[a.label] > 1 {
			a.label += " (" + a.Name + ")"
		}
		if slices.ContainsFunc(runs[:i], func(earlier *analysis) bool { return earlier.label == a.label }) {
			a.label += fmt.Sprintf(" #%d", i+1)
		}
	}
}

// rowOf sets an import with no conditions beside the first played run's baseline.
func rowOf(a *analysis, g *group, runs []*analysis) string {
	played := slices.IndexFunc(runs, func(run *analysis) bool { return !run.isImport() })
	if a.isImport() && len(a.Groups) == 1 && played >= 0 && runs[played].Group(g.Name) == nil {
		return runs[played].Baseline
	}
	return g.Name
}

func sideBySide(runs []*analysis) Table {
	t := Table{
		ID:      "side_by_side",
		Title:   "Runs side by side",
		Columns: []string{"measure", "condition"},
		Notes:   []string{"Brackets are 95% intervals. Runs may differ in more than the model: see each one's method."},
	}
	var conditions []string
	rows := map[*analysis]map[string]*group{}
	for _, a := range runs {
		t.Columns, rows[a] = append(t.Columns, a.label), map[string]*group{}
		for _, g := range a.Groups {
			name := rowOf(a, g, runs)
			if rows[a][name] = g; !slices.Contains(conditions, name) {
				conditions = append(conditions, name)
			}
			if name != g.Name {
				t.Notes = append(t.Notes, fmt.Sprintf("%s has no conditions, so it stands in the rows of %s.", a.label, name))
			}
		}
	}
	mean := func(m measure.Func) func(*analysis, *group) Cell {
		return func(a *analysis, g *group) Cell { return a.mean(g, m) }
	}
	for _, m := range []struct {
		name string
		cell func(*analysis, *group) Cell
	}{
		{"deal rate", (*analysis).dealRate}, {"seller utility", mean(measure.UtilityOf(0))},
		{"buyer utility", mean(measure.UtilityOf(1))},
		{"seller utility, less the baseline's", func(a *analysis, g *group) Cell {
			if g.Name == a.Baseline {
				return dash
			}
			return a.difference(comparison{g, a.Group(a.Baseline)}, measure.UtilityOf(0)).mean(twoPlaces)
		}},
		{"seller points", mean(measure.PointsOf(0))}, {"buyer points", mean(measure.PointsOf(1))},
		{jointGain.name, mean(jointGain.of)}, {paretoRate.name, func(a *analysis, g *group) Cell { return a.summary(g, paretoRate) }},
		{nashDistance.name, mean(nashDistance.of)},
		{priceOverListed.name, mean(priceOverListed.of)}, {utterances.name, mean(utterances.of)},
		{"seller satisfaction", mean(measure.SatisfactionOf(0, 0))},
		{"buyer satisfaction", mean(measure.SatisfactionOf(1, 0))},
		{"at midpoint", (*analysis).midpointRate},
		{"RMSE (ordinary)", func(a *analysis, g *group) Cell { _, ordinary := a.rmse(g); return ordinary }},
	} {
		for _, name := range conditions {
			row := []Cell{words(m.name), words(name)}
			for _, a := range runs {
				if row = append(row, dash); rows[a][name] != nil {
					row[len(row)-1] = m.cell(a, rows[a][name])
				}
			}
			if slices.ContainsFunc(row, func(c Cell) bool { return c.Value != nil }) {
				t.Rows = append(t.Rows, row)
			}
		}
	}
	return t
}
