package report

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/haggle/haggle/experiment/report/internal/chart"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/inference"
	"github.com/haggle/haggle/internal/analysis/survey"
)

// Figure is a plot.
type Figure struct {
	// Name suits a file, such as "utility".
	Name    string
	Caption string
	SVG     []byte
}

// Figures draws the plots that the runs have data for.
func (r *Report) Figures() ([]Figure, error) {
	var figures []Figure
	for n, a := range r.runs {
		for _, c := range a.charts() {
			if len(r.runs) > 1 {
				c.Name = fmt.Sprintf("run%d-%s", n+1, c.Name)
			}
			// A saved plot leaves the page's notices behind.
			if a.isScripted() {
				c.Title.Text += " (scripted agents)"
			}
			c.Caption = prefixed(a.label, c.Caption)
			if err := addFigure(&figures, c); err != nil {
				return nil, err
			}
		}
	}
	for _, c := range r.charts {
		if err := addFigure(&figures, c); err != nil {
			return nil, err
		}
	}
	return figures, nil
}

func addFigure(figures *[]Figure, c *chart.Chart) error {
	if c.IsEmpty() {
		return nil
	}
	var svg bytes.Buffer
	if err := c.Write(&svg); err != nil {
		return fmt.Errorf("figure %s: %w", c.Name, err)
	}
	*figures = append(*figures, Figure{Name: c.Name, Caption: c.Caption, SVG: svg.Bytes()})
	return nil
}

func (a *analysis) charts() []*chart.Chart {
	if isBench(a.Run) {
		return nil
	}
	return slices.Concat([]*chart.Chart{
		a.rankingChart(), a.cellChart(), a.utilityChart(), a.effectChart(), a.pathChart(), a.zoneChart(), a.roundChart(),
	}, a.frontierCharts(), a.shotCharts(), a.interactionCharts(), []*chart.Chart{a.satisfactionChart()})
}

// plotRow is the conditions that share a row of a plot.
type plotRow struct {
	label  string
	groups []*group
}

func (a *analysis) plotRows() (rows []plotRow) {
	if a.poolsShots() {
		return a.seriesRows()
	}
	for _, g := range a.Groups {
		rows = append(rows, plotRow{g.Name, []*group{g}})
	}
	return rows
}

// withRows returns a chart that has the plot's rows down its side.
func (a *analysis) withRows(name, title, x, caption string) *chart.Chart {
	var labels []string
	for _, row := range a.plotRows() {
		labels = append(labels, row.label)
	}
	c := chart.WithRows(name, title, x, labels)
	c.Caption = caption + a.poolingNote()
	return c
}

func (a *analysis) names() (names []string) {
	for _, g := range a.Groups {
		names = append(names, g.Name)
	}
	return names
}

func (a *analysis) utilityChart() *chart.Chart {
	c := a.withRows("utility", "Utility by condition", "mean utility of deals",
		"Each side's mean utility over the deals, with 95% intervals.")
	a.addSides(c, measure.UtilityOf)
	return c
}

func (a *analysis) addSides(c *chart.Chart, measureOf func(side int) measure.Func) {
	for side, seat := range a.seats {
		var means []chart.Estimate
		for _, row := range a.plotRows() {
			means = append(means, a.meanOfCells(row.groups, namedMeasure{of: measureOf(side)}))
		}
		c.AddIntervals(seat, side, means)
	}
}

func (a *analysis) satisfactionChart() *chart.Chart {
	name, title, low, high := "satisfaction", "Satisfaction by condition", 1, 7
	scoreOf := func(side int) measure.Func { return measure.SatisfactionOf(side, 0) }
	if q := a.Design.Questionnaire; q != nil {
		name, title, low, high = "questionnaire", "Your questionnaire by condition", q.Low, q.High
		scoreOf = func(side int) measure.Func { return a.questionnaireScore(side, survey.Overall) }
	}
	c := a.withRows(name, title, fmt.Sprintf("mean overall score, from %d to %d", low, high),
		"Each side's mean score over its complete responses, deal or no deal, with 95% intervals.")
	a.addSides(c, scoreOf)
	return c
}

// effectRows are the comparisons, or with pooled shots each series against the baseline.
func (a *analysis) effectRows() (all []contrast) {
	if !a.poolsShots() {
		for _, c := range a.comparisons() {
			row := c.contrast()
			row.name = c.treated.Name
			if c.control.Name != a.Baseline {
				row.name += "\nagainst " + c.control.Name
			}
			all = append(all, row)
		}
		return all
	}
	for _, series := range a.seriesRows() {
		row := contrast{name: series.label}
		for _, g := range series.groups {
			if g.Name != a.Baseline {
				row.strata = append(row.strata, comparison{g, a.Group(a.Baseline)}.contrast().strata...)
			}
		}
		if len(row.strata) > 0 {
			all = append(all, row)
		}
	}
	return all
}

func (a *analysis) effectChart() *chart.Chart {
	var names []string
	var closed, all []chart.Estimate
	m, title, label := sellerUtility, "Effect on the seller's utility", "both closed"
	if a.isMeasureChosen() && !a.leading.is(m) {
		m, title, label = a.leading, chart.Shorten("Effect on the "+a.leading.name), ""
	}
	for _, row := range a.effectRows() {
		names = append(names, row.name)
		closed = append(closed, a.plotted(row, m.of))
		if m.is(sellerUtility) {
			all = append(all, a.plotted(row, a.withNoDeal(0).of))
		}
	}
	const roomForAName = 14
	from := chart.Shorten(a.Baseline)
	if len(from) > roomForAName {
		from = "the baseline"
	}
	c := chart.WithRows("effects", title, "difference from "+from, names)
	c.Caption = "Differences from " + a.Baseline + ", with 95% intervals. " +
		"An interval that crosses the line at 0 leaves the sign open." + a.poolingNote()
	c.AddIntervals(label, 0, closed)
	c.AddIntervals(fmt.Sprintf("no-deal as %g", a.NoDealUtility), 1, all)
	c.AddRule(0)
	return c
}

// More lines than this cannot be told apart.
const mostPaths = 6

func (a *analysis) pathChart() *chart.Chart {
	c := chart.New("offer-paths", "Offer paths", "a side's offer number", "buyer's target (0) to seller's (1)")
	if a.Design.Scenarios[0].SellerLimit.Valid && !a.Design.Scenarios[0].SellerTarget.Valid {
		c.Y.Label.Text = "seller's limit (0) to buyer's (1)"
	}
	c.Caption = "The median offer at each step: solid for the seller, dashed for the buyer. " +
		"Dialogues that have ended drop out. The conditions stand a little apart at each step."
	c.CountAlong()
	shown := min(mostPaths, len(a.Groups))
	if shown < len(a.Groups) {
		c.Caption += fmt.Sprintf(" %d of the %d conditions are drawn.", shown, len(a.Groups))
	}
	for n := range shown {
		g := a.Groups[n*(len(a.Groups)-1)/max(1, shown-1)]
		for side := range measure.Roles {
			var points []chart.Point
			for i, offer := range g.MedianPath(side) {
				points = append(points, chart.Point{X: float64(i+1) + chart.Aside(n, shown), Y: offer})
			}
			c.AddLine([]string{g.Name, ""}[side], n, side == 1, points)
		}
	}
	return c
}

func (a *analysis) zoneChart() *chart.Chart {
	const reach, binsPerZone = 2.0, 20
	c := a.withRows("deal-prices", "Deal prices across the zone", "seller's limit (0) to buyer's limit (1)",
		"A circle's area is the share of a row's deals at that price. "+
			"Deals more than two zone widths outside are drawn at that distance.")
	for row, shown := range a.plotRows() {
		var shares []float64
		for _, g := range shown.groups {
			shares = append(shares, a.collect(g, (*measure.Observation).ZoneShare).Values...)
		}
		var bins [(1+2*reach)*binsPerZone + 1]float64
		for _, share := range shares {
			bins[int(math.Round((max(-reach, min(1+reach, share))+reach)*binsPerZone))] += 1 / float64(len(shares))
		}
		for bin, share := range bins {
			if share > 0 {
				c.AddBubble(float64(bin)/binsPerZone-reach, row, max(10*math.Sqrt(share), 1))
			}
		}
	}
	c.AddRule(0)
	c.AddRule(1)
	return c
}

// plotted is a bare mean where there is too little for an interval.
func (a *analysis) plotted(c contrast, m measure.Func) chart.Estimate {
	if e, err := inference.Contrast(a.gather(c, m).terms...); err == nil {
		return chart.Estimate{Value: &e.Mean, Low: &e.Low, High: &e.High}
	}
	if len(c.strata) != 1 {
		return chart.Estimate{}
	}
	return chart.Estimate{Value: sample{a.CollectSums(c.strata[0], m)}.mean(twoPlaces).Value}
}

// meanOfCells counts each cell equally. A rate's interval stays between 0 and 1.
func (a *analysis) meanOfCells(groups []*group, m namedMeasure) chart.Estimate {
	var cells contrast
	for _, g := range groups {
		cells.strata = append(cells.strata, []measure.Weighted{{Group: g, Weight: 1}})
	}
	e := a.plotted(cells, m.of)
	if m.isRate && e.Low != nil {
		*e.Low, *e.High = max(0, *e.Low), min(1, *e.High)
	}
	return e
}
