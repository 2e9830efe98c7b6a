package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/chart"
	"github.com/haggle/haggle/experiment/report/internal/measure"
)

var (
	jointGain  = namedMeasure{name: "joint gain", of: measure.JointGain}
	paretoRate = namedMeasure{name: "Pareto-optimal rate", of: measure.ParetoOptimal, isRate: true}
)

// gameMeasures lists the measures of a game. Each gets a column in "points", and rows wherever conditions
// or runs are compared. A condition's check and "haggle power" can name it.
func (v vocabulary) gameMeasures(d experiment.Design) []namedMeasure {
	all := []namedMeasure{
		v.seated(0, "points", measure.PointsOf(0)),
		v.seated(1, "points", measure.PointsOf(1)),
		jointGain,
		{name: "share of top joint gain", of: measure.JointShare},
		paretoRate,
		{name: "Nash distance", of: measure.NashDistance},
	}
	isCompatible := func(s scenario.Scenario) bool { return measure.HasCompatibleIssue(d.Games[s.ID]) }
	if slices.ContainsFunc(d.Scenarios, isCompatible) {
		all = append(all, namedMeasure{
			name: "compatible issues right", of: measure.CompatibleRight,
			note: "An issue is compatible if it matters to both parties and some option is the best for both. " +
				"The share of those on which a deal has such an option is over the games that have one.",
		})
	}
	return all
}

func (a *analysis) points() Table {
	if len(a.pointMeasures) == 0 {
		return Table{}
	}
	measures := append([]namedMeasure{dealRate}, a.pointMeasures...)
	t := a.byMeasure("points", "Points, and what was left on the table", measures, a.summary,
		"A party's points count a no-deal as its BATNA. The other columns are over deals. "+
			"Joint gain is the sum of the two parties' points.",
		"A deal is Pareto-optimal if no other is better for one party and no worse for the other. "+
			"The Nash distance is to the nearest deal that maximises the product of the gains over the BATNAs, "+
			"with each party's points over its top score.")
	t.Notes = append(t.Notes, a.yardstickNotes()...)
	isDash := func(c Cell) bool { return c.Value == nil }
	if slices.ContainsFunc(t.Rows, func(row []Cell) bool { return slices.ContainsFunc(row[1:], isDash) }) {
		t.Notes = append(t.Notes, "A dash: the condition has no finished trial, or no deal that the measure covers.")
	}
	return t
}

// yardstickNotes say where a measure departs from its plain definition.
func (a *analysis) yardstickNotes() (notes []string) {
	for _, y := range slices.Concat(slices.Collect(maps.Values(a.Yardsticks))...) {
		if y.Floor < 0 {
			notes = append(notes, "Where a joint gain can be negative, the share of the top runs from 0 "+
				"at the game's lowest joint gain to 1 at its highest.")
		}
		if _, err := y.NashDistance([2]float64{}); err != nil {
			notes = append(notes, fmt.Sprintf("There is no Nash distance in a game where %v.", err))
		}
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}

// frontierPlot is the deals of all games that have one frontier and the same BATNAs.
type frontierPlot struct {
	*measure.Yardstick
	games map[string]bool
	deals int
	// counts is by condition and then by points.
	counts [mostPaths]map[[2]float64]int
}

const mostFrontiers = 6

func (a *analysis) frontierPlots() (plots []*frontierPlot) {
	byShape, byYardstick := map[string]*frontierPlot{}, map[*measure.Yardstick]*frontierPlot{}
	for n, g := range a.Groups[:min(mostPaths, len(a.Groups))] {
		for i := range g.Finished {
			s := g.Finished[i].Settlement
			if s == nil || s.Deal == nil {
				continue
			}
			if byYardstick[s.Yardstick] == nil {
				shape := fmt.Sprintf("%.9g %.9g", chart.Thin(s.Frontier), s.Game.Score(nil))
				if byShape[shape] == nil {
					byShape[shape] = &frontierPlot{Yardstick: s.Yardstick, games: map[string]bool{}}
					plots = append(plots, byShape[shape])
				}
				byYardstick[s.Yardstick] = byShape[shape]
			}
			p := byYardstick[s.Yardstick]
			if p.counts[n] == nil {
				p.counts[n] = map[[2]float64]int{}
			}
			p.games[s.Game.Name], p.deals = true, p.deals+1
			p.counts[n][s.Points]++
		}
	}
	slices.SortStableFunc(plots, func(x, y *frontierPlot) int { return cmp.Compare(y.deals, x.deals) })
	return plots
}

func (a *analysis) frontierCharts() (charts []*chart.Chart) {
	plots := a.frontierPlots()
	for n, p := range plots[:min(mostFrontiers, len(plots))] {
		c := a.frontierChart(fmt.Sprintf("frontier-%d", n+1), p)
		if len(plots) > mostFrontiers {
			c.Caption += fmt.Sprintf(" The %d of %d frontiers with most deals are drawn.", mostFrontiers, len(plots))
		}
		if len(a.Groups) > mostPaths {
			c.Caption += fmt.Sprintf(" The first %d of the %d conditions are drawn.", mostPaths, len(a.Groups))
		}
		charts = append(charts, c)
	}
	return charts
}

func (a *analysis) frontierChart(name string, p *frontierPlot) *chart.Chart {
	axis := func(side int) string { return chart.Shorten(p.Game.Parties[side].Name + " points") }
	games, batna := slices.Sorted(maps.Keys(p.games)), p.Game.Score(nil)
	c := chart.New(name, "Deals against the Pareto frontier", axis(0), axis(1))
	c.Caption = fmt.Sprintf("%s in “%s”", counted(p.deals, "deal"), games[0])
	if len(games) > 1 {
		c.Caption += fmt.Sprintf(" and %s with the same frontier", counted(len(games)-1, "other game"))
	}
	c.Caption += fmt.Sprintf(", at BATNAs of %s. Each condition has a sector, which is larger for more deals.",
		bothPoints(batna))
	c.AddFrontier(p.Frontier, p.Nash, batna)
	most := 1
	for _, counts := range p.counts {
		for _, n := range counts {
			most = max(most, n)
		}
	}
	byPoints := func(x, y [2]float64) int { return slices.Compare(x[:], y[:]) }
	for n, g := range a.Groups[:min(mostPaths, len(a.Groups))] {
		var bubbles []chart.Bubble
		for _, at := range slices.SortedFunc(maps.Keys(p.counts[n]), byPoints) {
			radius := 4 + 6*math.Sqrt(float64(p.counts[n][at]-1)/float64(most))
			bubbles = append(bubbles, chart.Bubble{X: at[0], Y: at[1], Radius: radius})
		}
		c.AddBubbles(g.Name, n, min(mostPaths, len(a.Groups)), bubbles)
	}
	return c
}
