package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/haggle/haggle/experiment/report/internal/chart"
	"github.com/haggle/haggle/experiment/report/internal/measure"
)

// What a report has for games of several issues.

var (
	jointGain    = namedMeasure{"joint gain", measure.JointGain}
	jointShare   = namedMeasure{"share of top joint gain", measure.JointShare}
	paretoRate   = namedMeasure{"Pareto-optimal rate", measure.ParetoOptimal}
	nashDistance = namedMeasure{"Nash distance", measure.NashDistance}
)

func (a *analysis) hasGames() bool { return len(a.Design.Games) > 0 }

// partyNames are the games' own, if they all have the same.
func (a *analysis) partyNames() (names [2]string) {
	for _, g := range a.Design.Games {
		own := [2]string{g.Parties[0].Name, g.Parties[1].Name}
		if names != [2]string{} && names != own {
			return [2]string{"first party", "second party"}
		}
		names = own
	}
	return names
}

func (a *analysis) gameMeasures() []namedMeasure {
	if !a.hasGames() {
		return nil
	}
	names := a.partyNames()
	return []namedMeasure{
		{names[0] + " points", measure.PointsOf(0)}, {names[1] + " points", measure.PointsOf(1)},
		jointGain, jointShare, paretoRate, nashDistance,
	}
}

func (a *analysis) gameNotices() []string {
	if !a.hasGames() {
		return nil
	}
	names := a.partyNames()
	return []string{fmt.Sprintf("These are games of several issues. Below, a listing is a game, the seller is the %s and the buyer is the %s.",
		names[0], names[1])}
}

func (a *analysis) points() Table {
	if !a.hasGames() {
		return Table{}
	}
	measures, columns := append([]namedMeasure{dealRate}, a.gameMeasures()...), []string{}
	for _, m := range measures {
		columns = append(columns, m.name)
	}
	return a.byCondition("points", "Points, and what was left on the table", columns, func(g *group) (cells []Cell) {
		for _, m := range measures {
			cells = append(cells, a.summary(g, m))
		}
		return cells
	}, "A party's points count a no-deal as its BATNA. The other columns are over deals. Joint gain is the sum of the two parties' points.",
		"A deal is Pareto-optimal if no other is better for one party and no worse for the other. The Nash distance is to the nearest deal "+
			"that maximises the product of the gains over the BATNAs, with each party's points over its top score.")
}

func (a *analysis) summary(g *group, m namedMeasure) Cell {
	if m.isRate() {
		return a.collect(g, m.of).rate()
	}
	return a.mean(g, m.of)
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
	c.Caption += fmt.Sprintf(", at BATNAs of %s. A larger circle has more deals.", bothPoints(batna))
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
			radius := 3 + 5*math.Sqrt(float64(p.counts[n][at]-1)/float64(most))
			bubbles = append(bubbles, chart.Bubble{X: at[0], Y: at[1], Radius: radius})
		}
		c.AddBubbles(g.Name, n, bubbles)
	}
	return c
}
