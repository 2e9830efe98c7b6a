package report

import (
	"cmp"

	"github.com/haggle/haggle/experiment/report/internal/chart"
	"github.com/haggle/haggle/experiment/report/internal/measure"
)

// originOf returns a fork's parent, a later round's first, or else the group itself.
func (a *analysis) originOf(g *group) *group {
	if isFork(g) {
		return a.Group(g.Fork.From)
	}
	for g.Critic.After != "" {
		g = a.Group(g.Critic.After)
	}
	return g
}

// roundSeries returns each run of rounds, from the first to the last.
func (a *analysis) roundSeries() (all [][]*group) {
	isFollowed := map[string]bool{}
	for _, g := range a.Groups {
		isFollowed[g.Critic.After] = true
	}
	for _, last := range a.Groups {
		if last.Critic.After == "" || isFollowed[last.Name] {
			continue
		}
		rounds := []*group{last}
		for rounds[0].Critic.After != "" {
			rounds = append([]*group{a.Group(rounds[0].Critic.After)}, rounds...)
		}
		all = append(all, rounds)
	}
	return all
}

func (a *analysis) rounds() Table {
	t := Table{
		ID: "rounds", Title: "Price by round, with a critic's advice between rounds",
		Columns: []string{"condition", "advised", "round", "deal rate", "price", "price over listed", "change from round 1"},
		Notes:   []string{"The change is in the price over listed, among the pairs that closed in both rounds.", listedNote},
	}
	price := (*measure.Observation).PriceOverListed
	for _, rounds := range a.roundSeries() {
		for i, g := range rounds {
			change := dash
			if i > 0 {
				change = a.difference(comparison{g, rounds[0]}, price).mean(twoPlaces)
			}
			t.Rows = append(t.Rows, []Cell{
				words(g.Name), words(cmp.Or(string(g.Critic.Advises), "-")), count(i + 1),
				a.dealRate(g), a.meanPrice(g), a.mean(g, price), change,
			})
		}
	}
	return t
}

func (a *analysis) roundChart() *chart.Chart {
	c := chart.New("rounds", "Price by round", "round", "mean price over listed")
	c.Caption = "The mean price of the deals in each round. A critic advised one side between rounds."
	c.CountAlong()
	series := a.roundSeries()
	for style, rounds := range series[:min(mostPaths, len(series))] {
		var points []chart.Point
		for i, g := range rounds {
			if mean := a.mean(g, (*measure.Observation).PriceOverListed).Value; mean != nil {
				points = append(points, chart.Point{X: float64(i + 1), Y: *mean})
			}
		}
		c.AddLine(rounds[0].Name, style, false, points)
	}
	return c
}
