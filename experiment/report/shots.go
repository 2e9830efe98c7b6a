package report

import (
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/experiment/report/internal/chart"
)

// This file has the plots of the midpoint study.

// With more rows than this, a plot is too tall to take in.
const mostRows = 12

func (a *analysis) poolsShots() bool {
	return a.kind == experiment.Midpoint && len(a.Groups) > mostRows
}

func (a *analysis) poolingNote() string {
	if a.poolsShots() {
		return " A row pools its shot counts."
	}
	return ""
}

// seriesRows has zero-shot, and then each setting and method.
func (a *analysis) seriesRows() (rows []plotRow) {
	if g := a.Group(midpoint.ZeroShot); g != nil {
		rows = append(rows, plotRow{g.Name, []*group{g}})
	}
	for _, series := range a.series() {
		row := plotRow{label: series[0].Setting + "\n" + series[0].Method}
		for _, cell := range series {
			row.groups = append(row.groups, a.Group(cell.Name()))
		}
		rows = append(rows, row)
	}
	return rows
}

// cellChart shows every cell's midpoint rate at a glance.
func (a *analysis) cellChart() *chart.Chart {
	c := a.withRows("midpoint-cells", "Midpoint rate in every cell", "examples shown", "")
	c.Caption = "The percentage of each cell's trials that closed at the midpoint. Darker is more."
	if !a.poolsShots() {
		return c
	}
	shots := map[string]int{}
	for _, cell := range a.cells() {
		shots[cell.Name()] = cell.Shots
	}
	for row, series := range a.seriesRows() {
		for _, g := range series.groups {
			if rate := a.midpointRate(g).Value; rate != nil {
				c.AddTile(shots[g.Name], row, *rate, decimals(0)(100**rate))
			}
		}
	}
	c.CountAlong()
	return c
}

func (a *analysis) shotCharts() (charts []*chart.Chart) {
	if a.kind != experiment.Midpoint {
		return nil
	}
	largestMiss := 0.0
	for _, setting := range midpoint.Settings() {
		rate := chart.New("midpoint-rate-"+setting, "Midpoint rate: "+setting, "examples shown",
			"% of trials at the midpoint")
		rmse := chart.New("rmse-"+setting, "RMSE: "+setting, "examples shown",
			"dollars from the midpoint (paper's RMSE)")
		for style, method := range []string{midpoint.FewShot, midpoint.FewShotCoT} {
			var ours, theirs [2][]chart.Point
			for _, cell := range a.cells() {
				if cell.Setting != setting || cell.Method != method {
					continue
				}
				g := a.Group(cell.Name())
				paper, _ := a.rmse(g)
				publishedRate, publishedRMSE := publishedCell(cell)
				for i, pair := range [][2]*float64{{a.midpointRate(g).Value, &publishedRate},
					{paper.Value, &publishedRMSE}} {
					if unit := []float64{100, 1}[i]; pair[0] != nil {
						ours[i] = append(ours[i], chart.Point{X: float64(cell.Shots), Y: unit * *pair[0]})
						theirs[i] = append(theirs[i], chart.Point{X: float64(cell.Shots), Y: unit * *pair[1]})
					}
				}
			}
			for i, c := range []*chart.Chart{rate, rmse} {
				c.AddLine(method, style, false, ours[i])
				c.AddLine(method+", published", style, true, theirs[i])
			}
		}
		for _, c := range []*chart.Chart{rate, rmse} {
			c.Caption = "Solid lines are this run; dashed ones are the published figures for GPT-4.1."
			c.CountAlong()
			c.X.Min, c.X.Max, c.Y.Min = 0.8, 5.2, 0
		}
		rate.Y.Max, charts, largestMiss = 100, append(charts, rate, rmse), max(largestMiss, rmse.Y.Max)
	}
	for i := 1; i < len(charts); i += 2 {
		charts[i].Y.Max = largestMiss // The settings can then be compared by eye.
	}
	return charts
}
