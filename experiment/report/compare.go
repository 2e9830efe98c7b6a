package report

import (
	"fmt"
	"slices"
)

// labelRuns names each run by its model, adding its own name where that is not enough.
func labelRuns(runs []*analysis) {
	uses := map[string]int{}
	for _, a := range runs {
		uses[a.playerLabel()]++
	}
	for i, a := range runs {
		a.label = a.playerLabel()
		if uses[a.label] > 1 {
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
	isListed := map[string]bool{}
	rows := map[*analysis]map[string]*group{}
	for _, a := range runs {
		t.Columns, rows[a] = append(t.Columns, a.label), map[string]*group{}
		for _, g := range a.Groups {
			name := rowOf(a, g, runs)
			rows[a][name] = g
			if !isListed[name] {
				conditions, isListed[name] = append(conditions, name), true
			}
			if name != g.Name {
				t.Notes = append(t.Notes, fmt.Sprintf("%s has no conditions, so it stands in the rows of %s.", a.label, name))
			}
		}
	}
	for _, m := range sideBySideMeasures(runs) {
		for _, name := range conditions {
			row := []Cell{words(m.name), words(name)}
			for _, a := range runs {
				cell := dash
				if g := rows[a][name]; g != nil && m.cells[a] != nil {
					cell = m.cells[a](g)
				}
				row = append(row, cell)
			}
			if slices.ContainsFunc(row, func(c Cell) bool { return c.Value != nil }) {
				t.Rows = append(t.Rows, row)
			}
		}
	}
	return t
}

// sharedRow is a measure, with the way to its cell in each run that knows it by that name.
type sharedRow struct {
	name  string
	cells map[*analysis]func(*group) Cell
}

func sideBySideMeasures(runs []*analysis) (all []sharedRow) {
	for _, a := range slices.Backward(runs) {
		// A new name follows this run's last one, and so comes before a later run's name for the same thing.
		next := 0
		add := func(name string, cell func(*group) Cell) {
			at := slices.IndexFunc(all, func(row sharedRow) bool { return row.name == name })
			if at < 0 {
				at, all = next, slices.Insert(all, next, sharedRow{name, map[*analysis]func(*group) Cell{}})
			}
			all[at].cells[a], next = cell, at+1
		}
		addMeans := func(measures ...namedMeasure) {
			for _, m := range measures {
				add(m.name, func(g *group) Cell { return a.summary(g, m) })
			}
		}
		addMeans(dealRate, sellerUtility, buyerUtility)
		add("seller utility, less the baseline's", func(g *group) Cell {
			if g.Name == a.Baseline {
				return dash
			}
			return a.difference(comparison{g, a.Group(a.Baseline)}, sellerUtility.of).meanDifference()
		})
		addMeans(a.pointMeasures...)
		addMeans(priceOverListed, utterances, a.satisfaction(0), a.satisfaction(1))
		add("at midpoint", a.midpointRate)
		add("RMSE (ordinary)", func(g *group) Cell { _, ordinary := a.rmse(g); return ordinary })
	}
	return all
}
