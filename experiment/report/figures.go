package report

import (
	"bytes"
	"fmt"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/haggle/haggle/experiment/midpoint"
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
		for _, c := range append([]*chart{a.utilityChart(), a.effectChart(), a.pathChart(), a.zoneChart()}, a.shotCharts()...) {
			if c.series == 0 {
				continue
			}
			// A saved plot leaves the page's notices behind.
			if a.playerLabel() == "scripted" {
				c.Title.Text += " (scripted agents)"
			}
			var svg bytes.Buffer
			if err := c.write(&svg); err != nil {
				return nil, fmt.Errorf("figure %s: %w", c.name, err)
			}
			if len(r.runs) > 1 {
				c.name = fmt.Sprintf("run%d-%s", n+1, c.name)
			}
			figures = append(figures, Figure{Name: c.name, Caption: prefixed(a.label, c.caption), SVG: svg.Bytes()})
		}
	}
	return figures, nil
}

func (a *analysis) names() (names []string) {
	for _, g := range a.groups {
		names = append(names, g.Name)
	}
	return names
}

func (a *analysis) utilityChart() *chart {
	c := newRowChart("utility", "Utility by condition", "mean utility of deals", a.names())
	c.caption = "Each side's mean utility over the deals, with 95% intervals."
	for side, role := range roles {
		var cells []Cell
		for _, g := range a.groups {
			cells = append(cells, a.collect(g, utilityOf(side)).mean(twoPlaces))
		}
		c.addIntervals(string(role), side, cells)
	}
	return c
}

func (a *analysis) effectChart() *chart {
	var names []string
	var cells [2][]Cell
	for _, c := range a.comparisons() {
		if names = append(names, c.treated.Name); c.control.Name != a.Baseline {
			names[len(names)-1] += "\nagainst " + c.control.Name
		}
		cells[0] = append(cells[0], a.difference(c, utilityOf(0)).mean(twoPlaces))
		cells[1] = append(cells[1], a.difference(c, utilityOr(0, a.NoDealUtility)).mean(twoPlaces))
	}
	c := newRowChart("effects", "Effect on the seller's utility", "paired difference from "+shorten(a.Baseline), names)
	c.caption = "Paired differences with 95% intervals. An interval that crosses the line at 0 shows no effect."
	c.addIntervals("both closed", 0, cells[0])
	c.addIntervals(fmt.Sprintf("no-deal as %g", a.NoDealUtility), 1, cells[1])
	c.addRule(0)
	return c
}

// More lines than this cannot be told apart.
const mostPaths = 6

func (a *analysis) pathChart() *chart {
	c := newChart("offer-paths", "Offer paths", "a side's offer number", "buyer's target (0) to seller's (1)")
	if a.Design.Scenarios[0].SellerLimit.Valid && !a.Design.Scenarios[0].SellerTarget.Valid {
		c.Y.Label.Text = "seller's limit (0) to buyer's (1)"
	}
	c.caption, c.X.Tick.Marker = "The median offer at each step: solid for the seller, dashed for the buyer. Dialogues that have ended drop out.", wholeTicks{}
	shown := min(mostPaths, len(a.groups))
	if shown < len(a.groups) {
		c.caption += fmt.Sprintf(" %d of the %d conditions are drawn.", shown, len(a.groups))
	}
	for n := range shown {
		g := a.groups[n*(len(a.groups)-1)/max(1, shown-1)]
		for side := range roles {
			var points plotter.XYs
			for i, offer := range g.medianPath(side) {
				points = append(points, plotter.XY{X: float64(i + 1), Y: offer})
			}
			c.addLine([]string{g.Name, ""}[side], n, side == 1, points)
		}
	}
	return c
}

func (a *analysis) zoneChart() *chart {
	const reach, binsPerZone = 2.0, 20
	c := newRowChart("deal-prices", "Deal prices across the zone", "seller's limit (0) to buyer's limit (1)", a.names())
	c.caption = "A circle's area is the share of a condition's deals at that price. Deals more than two zone widths outside are drawn at that distance."
	for row, g := range a.groups {
		shares := a.collect(g, (*observation).zoneShare).values
		var bins [(1+2*reach)*binsPerZone + 1]float64
		for _, share := range shares {
			bins[int(math.Round((max(-reach, min(1+reach, share))+reach)*binsPerZone))] += 1 / float64(len(shares))
		}
		for bin, share := range bins {
			if share > 0 {
				c.addBubble(float64(bin)/binsPerZone-reach, row, max(vg.Length(10*math.Sqrt(share)), 1))
			}
		}
	}
	c.addRule(0)
	c.addRule(1)
	return c
}

func (a *analysis) shotCharts() (charts []*chart) {
	if !a.isMidpointStudy() {
		return nil
	}
	for _, setting := range midpoint.Settings() {
		rate := newChart("midpoint-rate-"+setting, "Midpoint rate: "+setting, "examples shown", "% of trials at the midpoint")
		rmse := newChart("rmse-"+setting, "RMSE: "+setting, "examples shown", "dollars from the midpoint (paper's RMSE)")
		for style, method := range []string{midpoint.FewShot, midpoint.FewShotCoT} {
			var ours, theirs [2]plotter.XYs
			for _, cell := range a.cells() {
				if cell.Setting != setting || cell.Method != method {
					continue
				}
				g := a.group(cell.Name())
				paper, _ := a.rmse(g)
				publishedRate, publishedRMSE := publishedCell(cell)
				for i, pair := range [][2]*float64{{a.midpointRate(g).Value, &publishedRate}, {paper.Value, &publishedRMSE}} {
					if unit := []float64{100, 1}[i]; pair[0] != nil {
						ours[i] = append(ours[i], plotter.XY{X: float64(cell.Shots), Y: unit * *pair[0]})
						theirs[i] = append(theirs[i], plotter.XY{X: float64(cell.Shots), Y: unit * *pair[1]})
					}
				}
			}
			for i, c := range []*chart{rate, rmse} {
				c.addLine(method, style, false, ours[i])
				c.addLine(method+", published", style, true, theirs[i])
			}
		}
		for _, c := range []*chart{rate, rmse} {
			c.caption, c.X.Tick.Marker = "Solid lines are this run; dashed ones are the published figures for GPT-4.1.", wholeTicks{}
			c.X.Min, c.X.Max, c.Y.Min = 0.8, 5.2, 0
		}
		rate.Y.Max, charts = 100, append(charts, rate, rmse)
	}
	return charts
}

// wholeTicks marks only whole numbers.
type wholeTicks struct{}

func (wholeTicks) Ticks(low, high float64) (ticks []plot.Tick) {
	for value := math.Ceil(low); value <= high; value += max(1, math.Round((high-low)/10)) {
		ticks = append(ticks, plot.Tick{Value: value, Label: decimals(0)(value)})
	}
	return ticks
}
