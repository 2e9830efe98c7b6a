package report

import (
	"bytes"
	"fmt"
	"math"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/experiment/report/internal/chart"
	"github.com/haggle/haggle/experiment/report/internal/measure"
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
		usual := []*chart.Chart{a.utilityChart(), a.effectChart(), a.pathChart(), a.zoneChart(), a.roundChart()}
		for _, c := range append(usual, a.shotCharts()...) {
			if c.IsEmpty() {
				continue
			}
			// A saved plot leaves the page's notices behind.
			if a.playerLabel() == "scripted" {
				c.Title.Text += " (scripted agents)"
			}
			var svg bytes.Buffer
			if err := c.Write(&svg); err != nil {
				return nil, fmt.Errorf("figure %s: %w", c.Name, err)
			}
			if len(r.runs) > 1 {
				c.Name = fmt.Sprintf("run%d-%s", n+1, c.Name)
			}
			figures = append(figures, Figure{Name: c.Name, Caption: prefixed(a.label, c.Caption), SVG: svg.Bytes()})
		}
	}
	return figures, nil
}

func (a *analysis) names() (names []string) {
	for _, g := range a.Groups {
		names = append(names, g.Name)
	}
	return names
}

func (a *analysis) utilityChart() *chart.Chart {
	c := chart.WithRows("utility", "Utility by condition", "mean utility of deals", a.names())
	c.Caption = "Each side's mean utility over the deals, with 95% intervals."
	for side, role := range measure.Roles {
		var cells []Cell
		for _, g := range a.Groups {
			cells = append(cells, a.mean(g, measure.UtilityOf(side)))
		}
		c.AddIntervals(string(role), side, estimates(cells))
	}
	return c
}

func (a *analysis) effectChart() *chart.Chart {
	var names []string
	var cells [2][]Cell
	for _, c := range a.comparisons() {
		if names = append(names, c.treated.Name); c.control.Name != a.Baseline {
			names[len(names)-1] += "\nagainst " + c.control.Name
		}
		cells[0] = append(cells[0], a.difference(c, measure.UtilityOf(0)).mean(twoPlaces))
		cells[1] = append(cells[1], a.difference(c, measure.UtilityOr(0, a.NoDealUtility)).mean(twoPlaces))
	}
	c := chart.WithRows("effects", "Effect on the seller's utility",
		"paired difference from "+chart.Shorten(a.Baseline), names)
	c.Caption = "Paired differences with 95% intervals. An interval that crosses the line at 0 shows no effect."
	c.AddIntervals("both closed", 0, estimates(cells[0]))
	c.AddIntervals(fmt.Sprintf("no-deal as %g", a.NoDealUtility), 1, estimates(cells[1]))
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
		"Dialogues that have ended drop out."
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
				points = append(points, chart.Point{X: float64(i + 1), Y: offer})
			}
			c.AddLine([]string{g.Name, ""}[side], n, side == 1, points)
		}
	}
	return c
}

func (a *analysis) zoneChart() *chart.Chart {
	const reach, binsPerZone = 2.0, 20
	c := chart.WithRows("deal-prices", "Deal prices across the zone", "seller's limit (0) to buyer's limit (1)",
		a.names())
	c.Caption = "A circle's area is the share of a condition's deals at that price. " +
		"Deals more than two zone widths outside are drawn at that distance."
	for row, g := range a.Groups {
		shares := a.collect(g, (*measure.Observation).ZoneShare).Values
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

func (a *analysis) shotCharts() (charts []*chart.Chart) {
	if a.kind != experiment.Midpoint {
		return nil
	}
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
		rate.Y.Max, charts = 100, append(charts, rate, rmse)
	}
	return charts
}

func estimates(cells []Cell) (all []chart.Estimate) {
	for _, c := range cells {
		all = append(all, chart.Estimate{Value: c.Value, Low: c.Low, High: c.High})
	}
	return all
}
