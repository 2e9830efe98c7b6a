package report

import (
	"fmt"

	"github.com/haggle/haggle/experiment/report/internal/chart"
)

// More plots than this are not read.
const mostInteractionCharts = 6

// interactionCharts has one for each two factors that are crossed.
func (a *analysis) interactionCharts() (charts []*chart.Chart) {
	for _, f := range a.factorials {
		factors := f.varied()
		for i, first := range factors {
			for _, second := range factors[i+1:] {
				if len(charts) == mostInteractionCharts {
					return charts
				}
				c := a.interactionChart(f, first, second)
				if len(charts) > 0 {
					c.Name += fmt.Sprintf("-%d", len(charts)+1)
				}
				charts = append(charts, c)
			}
		}
	}
	return charts
}

// interactionChart gives a line to each level of the factor that has fewer.
func (a *analysis) interactionChart(f *factorial, along, across int) *chart.Chart {
	if len(f.levels[along]) < len(f.levels[across]) {
		along, across = across, along
	}
	m, title := a.leading, chart.Shorten(f.factors[along]+" × "+f.factors[across])
	c := chart.WithColumns("interaction", title, f.factors[along], "mean "+m.name, f.levels[along])
	c.Caption = fmt.Sprintf("The %s at each level of %s and %s%s, with 95%% intervals. "+
		"Lines that are not parallel suggest an interaction.", m.name, f.factors[along], f.factors[across], a.among(f))
	if len(f.varied()) > 2 {
		c.Caption += " The other factors are averaged over."
	}
	lines := f.levels[across][:min(mostPaths, len(f.levels[across]))]
	if len(lines) < len(f.levels[across]) {
		c.Caption += fmt.Sprintf(" %d of %d lines are drawn.", len(lines), len(f.levels[across]))
	}
	cells := map[[2]string][]*group{}
	for _, g := range f.groups {
		at := [2]string{f.places[g][along], f.places[g][across]}
		cells[at] = append(cells[at], g)
	}
	for style, line := range lines {
		var means []chart.Estimate
		for _, level := range f.levels[along] {
			means = append(means, a.meanOfCells(cells[[2]string{level, line}], m))
		}
		c.AddProfile(f.factors[across]+" = "+line, style, len(lines), means)
	}
	return c
}
