package report

import (
	"slices"

	"github.com/haggle/haggle/experiment/report/internal/chart"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/core/issues"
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

// roundLayout is what the table and the chart of a critic's rounds show.
type roundLayout struct {
	title, axis, caption string
	// gain is the advised side's measure, whose change from round to round is followed.
	gain    func(side int) measure.Func
	columns [2]string
	cells   func(a *analysis, g *group, gain measure.Func) (Cell, Cell)
	notes   []string
}

var priceByRound = roundLayout{
	title: "Price by round", axis: "mean price over listed", caption: "The mean price of the deals in each round.",
	gain:    func(int) measure.Func { return priceOverListed.of },
	columns: [2]string{"price", priceOverListed.name},
	cells:   func(a *analysis, g *group, gain measure.Func) (Cell, Cell) { return a.meanPrice(g), a.mean(g, gain) },
	notes:   []string{"The change is in the price over listed, among the pairs that closed in both rounds.", listedNote},
}

var pointsByRound = roundLayout{
	title: "Points by round", axis: "mean points",
	caption: "Solid lines are the advised party's points, and dashed ones the joint gain of the deals.",
	gain:    measure.PointsOf,
	columns: [2]string{"advised party's points", jointGain.name},
	cells: func(a *analysis, g *group, gain measure.Func) (Cell, Cell) {
		return a.mean(g, gain), a.summary(g, jointGain)
	},
	notes: []string{"The change is in the advised party's points, in pairs, with a no-deal as its BATNA. " +
		"Round 1 has the points of the party that is advised after it. Joint gain is over deals."},
}

// gainIn returns the measure of the side that is advised before a round, or for the first round after it.
func (a *analysis) gainIn(rounds []*group, i int) measure.Func {
	return a.byRound.gain(issues.SideOf(rounds[max(i, 1)].Critic.Advises))
}

func (a *analysis) rounds() Table {
	l := a.byRound
	t := Table{
		ID: "rounds", Title: l.title + ", with a critic's advice between rounds", Notes: slices.Clone(l.notes),
		Columns: []string{"condition", "advised", "round", "deal rate", l.columns[0], l.columns[1], "change from round 1"},
	}
	for _, rounds := range a.roundSeries() {
		for i, g := range rounds {
			gain, advised, change := a.gainIn(rounds, i), dash, dash
			if i > 0 {
				advised = words(a.seat(g.Critic.Advises))
				change = a.difference(comparison{g, rounds[0]}, gain).meanDifference()
			}
			first, second := l.cells(a, g, gain)
			t.Rows = append(t.Rows, []Cell{words(g.Name), advised, count(i + 1), a.dealRate(g), first, second, change})
		}
	}
	return t
}

func (a *analysis) roundChart() *chart.Chart {
	c := chart.New("rounds", a.byRound.title, "round", a.byRound.axis)
	c.Caption = a.byRound.caption + " A critic advised one side between rounds."
	c.CountAlong()
	series := a.roundSeries()
	for style, rounds := range series[:min(mostPaths, len(series))] {
		var lines [2][]chart.Point
		for i, g := range rounds {
			for n, m := range []measure.Func{a.gainIn(rounds, i), jointGain.of} {
				if mean := a.mean(g, m).Value; mean != nil {
					lines[n] = append(lines[n], chart.Point{X: float64(i + 1), Y: *mean})
				}
			}
		}
		c.AddLine(rounds[0].Name, style, false, lines[0])
		c.AddLine("", style, true, lines[1])
	}
	return c
}
