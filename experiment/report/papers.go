package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/metrics/satisfaction"
)

func (a *analysis) paperTables() []Table {
	switch a.kind {
	case experiment.Anchoring:
		return []Table{a.anchoringTable2(), a.anchoringTable3()}
	case experiment.Midpoint:
		return []Table{a.midpointTable3(), a.midpointHeadlines()}
	}
	return nil
}

func (a *analysis) source() string { return "this run (" + a.playerLabel() + ")" }

// acrossConditions adds a row with a column for each condition.
func (a *analysis) acrossConditions(t *Table, name, source string, cell func(*group) Cell) {
	if len(t.Columns) == 1 {
		t.Columns = append(t.Columns, "source")
		for _, g := range a.Groups {
			t.Columns = append(t.Columns, g.Name)
		}
	}
	row := []Cell{words(name), words(source)}
	for _, g := range a.Groups {
		row = append(row, cell(g))
	}
	t.Rows = append(t.Rows, row)
}

func (a *analysis) publishedRows(t *Table, name string, cell func(publishedCondition) Cell) {
	for _, p := range publishedAnchoring {
		a.acrossConditions(t, name, "published, "+p.model, func(g *group) Cell {
			if figures, ok := p.conditions[g.Name]; ok {
				return published(cell(figures))
			}
			return dash
		})
	}
}

func (c Cell) valueOnly() Cell {
	if c.Value == nil {
		return dash
	}
	c.Text = twoPlaces(*c.Value)
	return c
}

func (c Cell) withSD() Cell {
	c = c.valueOnly()
	if c.SD != nil {
		c.Text += " ± " + twoPlaces(*c.SD)
	}
	return c
}

func (c Cell) intervalOnly() Cell {
	if c.Low == nil {
		return dash
	}
	c.Text = fmt.Sprintf("[%s, %s]", twoPlaces(*c.Low), twoPlaces(*c.High))
	return c
}

func (a *analysis) anchoringTable2() Table {
	t := Table{
		ID:      "anchoring_table_2",
		Title:   "Anchoring paper, Table 2: utility (mean ± SD) and satisfaction",
		Columns: []string{"measure"},
		Notes: []string{"Published rows are from Takenami et al. (2025): " +
			"322 negotiations a condition on 161 CraigslistBargain listings, in the paper's own wording."},
	}
	a.acrossConditions(&t, "deal rate", a.source(), a.dealRate)
	for side, role := range measure.Roles {
		name := string(role) + " utility"
		a.acrossConditions(&t, name, a.source(), func(g *group) Cell {
			return a.mean(g, measure.UtilityOf(side)).withSD().withN()
		})
		a.acrossConditions(&t, name, "95% interval", func(g *group) Cell {
			return a.mean(g, measure.UtilityOf(side)).intervalOnly()
		})
		a.publishedRows(&t, name, func(p publishedCondition) Cell {
			return Cell{Value: &p.utility[side], SD: &p.sd}.withSD()
		})
		name = string(role) + " satisfaction"
		if !a.Has(measure.ItemOf(side, 0)) {
			continue
		}
		a.acrossConditions(&t, name, a.source(), func(g *group) Cell {
			responses := g.Surveys(side)
			means, _, _ := satisfaction.ItemMeans(responses) // With an item unanswered, Aggregate fails too.
			score, err := satisfaction.Aggregate(means, satisfaction.Paper)
			c := number(measure.OrMissing(score.Overall, err), twoPlaces)
			c.N = len(responses)
			return c.withN()
		})
		a.acrossConditions(&t, name, "95% interval, complete responses", func(g *group) Cell {
			return a.mean(g, measure.SatisfactionOf(side, 0)).intervalOnly()
		})
		a.publishedRows(&t, name, func(p publishedCondition) Cell { return number(p.satisfaction[side], twoPlaces) })
	}
	return t
}

func (a *analysis) anchoringTable3() Table {
	if !a.Has(measure.ItemOf(1, 0)) {
		return Table{}
	}
	t := Table{
		ID:      "anchoring_table_3",
		Title:   "Anchoring paper, Table 3: the buyer's answers by item",
		Columns: []string{"source", "condition", "n"},
		Notes:   []string{"Items 3 and 5 are not reversed. Each item's own n and interval are in the table of items."},
	}
	for item := range dialogue.SurveyItems {
		t.Columns = append(t.Columns, strconv.Itoa(item+1))
	}
	for _, g := range a.Groups {
		row := []Cell{words(a.source()), words(g.Name), count(len(g.Surveys(1)))}
		for item := range dialogue.SurveyItems {
			cell, _ := a.collect(g, measure.ItemOf(1, item)).estimate(twoPlaces)
			row = append(row, cell.valueOnly())
		}
		t.Rows = append(t.Rows, row)
	}
	for _, p := range publishedAnchoring {
		for _, name := range []string{anchoring.Baseline, anchoring.SellerAnchor, anchoring.BuyerInformed} {
			row := []Cell{words("published, " + p.model), words(name), published(count(322))}
			for _, mean := range p.conditions[name].buyerItems {
				row = append(row, published(number(mean, twoPlaces)))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// cells returns the paper's cells that the run has.
func (a *analysis) cells() []midpoint.Cell {
	return slices.DeleteFunc(midpoint.Cells(), func(c midpoint.Cell) bool { return a.Group(c.Name()) == nil })
}

func publishedCell(c midpoint.Cell) (rate, rmse float64) {
	figures := publishedMidpoint[[2]string{c.Setting, c.Method}][max(c.Shots, 1)-1]
	return figures[0] / 100, figures[1]
}

func wholeDollars(value float64) string { return dialogue.USD.Format(100 * dialogue.Money(value+0.5)) }

const publishedMidpointNote = "Published figures are from Sonoda, Utsuro and Suzuki: GPT-4.1, 20 trials a cell, " +
	"with examples from Language of Bargaining."

func (a *analysis) midpointTable3() Table {
	t := Table{
		ID:    "midpoint_table_3",
		Title: "Midpoint paper, Table 3: deals at the midpoint, and RMSE",
		Notes: append(slices.Clone(zoneNotes), publishedMidpointNote),
		Columns: []string{"setting", "method", "shots", "at midpoint", "published rate", "RMSE (paper's)",
			"published RMSE", "RMSE (ordinary)", "deal rate"},
	}
	for _, c := range a.cells() {
		g := a.Group(c.Name())
		paper, ordinary := a.rmse(g)
		rate, rmse := publishedCell(c)
		t.Rows = append(t.Rows, []Cell{words(c.Setting), words(c.Method), count(c.Shots), a.midpointRate(g),
			published(number(rate, percent)),
			paper, published(number(rmse, wholeDollars)), ordinary, a.dealRate(g)})
	}
	return t
}

func (a *analysis) midpointHeadlines() Table {
	t := Table{
		ID:    "midpoint_headlines",
		Title: "Midpoint paper: plain means over the shot counts",
		Notes: []string{"Both means are over the cells in which this run has an RMSE."},
		Columns: []string{"setting", "method", "cells", "at midpoint", "published rate", "RMSE (paper's)",
			"published RMSE"},
	}
	for _, series := range a.series() {
		var sums [4]float64
		n := 0
		for _, c := range series {
			g := a.Group(c.Name())
			if paper, _ := a.rmse(g); paper.Value != nil {
				rate, rmse := publishedCell(c)
				sums, n = [4]float64{sums[0] + *a.midpointRate(g).Value, sums[1] + rate, sums[2] + *paper.Value,
					sums[3] + rmse}, n+1
			}
		}
		mean := func(i int, f format) Cell { return number(sums[i]/float64(n), f) }
		if n > 0 {
			t.Rows = append(t.Rows, []Cell{words(series[0].Setting), words(series[0].Method), count(n),
				mean(0, percent), published(mean(1, percent)), mean(2, wholeDollars), published(mean(3, wholeDollars))})
		}
	}
	return t
}

// series groups the run's few-shot cells by setting and method.
func (a *analysis) series() (all [][]midpoint.Cell) {
	for _, c := range a.cells() {
		if last := len(all) - 1; last >= 0 && all[last][0].Setting == c.Setting && all[last][0].Method == c.Method {
			all[last] = append(all[last], c)
		} else if c.Method != midpoint.ZeroShot {
			all = append(all, []midpoint.Cell{c})
		}
	}
	return all
}
