package report

import (
	"cmp"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/metrics/stats"
)

// standing is one player's trials in both roles.
type standing struct {
	name, strategy string
	profit, deals  sample
	violations     int
	against        map[string]*sample
	// adjusted is its profit against an average opponent, in an average role. It is zero if that is not known.
	adjusted stats.Estimate
	// weights gives that from the regression.
	weights []float64
}

func (a *analysis) standings() (all []*standing) {
	byName := map[string]*standing{}
	for _, g := range a.Groups {
		for side := range measure.Roles {
			name, opponent := g.Side(side).Player(), g.Side(1-side).Player()
			if isProbe(g.Side(side)) {
				continue
			}
			if byName[name] == nil {
				byName[name] = &standing{name: name, strategy: g.Side(side).Strategy, against: map[string]*sample{}}
				all = append(all, byName[name])
			}
			if isProbe(g.Side(1 - side)) {
				continue
			}
			s := byName[name]
			s.violations, s.against[opponent] = s.violations+g.Beyond[side], cmp.Or(s.against[opponent], &sample{})
			for i := range g.Finished {
				o := &g.Finished[i]
				a.Include(&s.deals.Sample, o.Dealt(), o)
				a.Include(&s.profit.Sample, a.profit(side)(o), o)
				a.Include(&s.against[opponent].Sample, a.profit(side)(o), o)
			}
		}
	}
	return all
}

func (a *analysis) tournamentTables() []Table {
	if a.kind != experiment.Tournament {
		return nil
	}
	ranking := Table{
		ID:      "ranking",
		Title:   "Ranking by normalised profit",
		Columns: []string{"rank", "player", "profit", "deal rate", a.limit + " violations", "adjusted profit"},
		Notes: []string{a.profitNote,
			"A violation is a deal " + a.beyond + " the player's own " + a.limit + ".", a.intervalNote(),
			adjustedNote},
	}
	headToHead := Table{
		ID:      "head_to_head",
		Title:   "Head to head: the row's mean profit against the column, in both roles",
		Columns: []string{"player", "games"}, // a released name: it counts trials
	}
	standings, tests := a.ranked()
	for rank, s := range standings {
		ranking.Rows = append(ranking.Rows,
			[]Cell{count(rank + 1), words(s.name), s.profit.mean(twoPlaces), s.deals.rate(), count(s.violations),
				effect{Estimate: s.adjusted}.difference()})
		row := []Cell{words(s.name), count(len(s.profit.Values))}
		for _, opponent := range standings {
			cell, _ := cmp.Or(s.against[opponent.name], &sample{}).estimate(twoPlaces)
			row = append(row, cell.valueOnly())
		}
		headToHead.Columns, headToHead.Rows = append(headToHead.Columns, s.name), append(headToHead.Rows, row)
	}
	return []Table{ranking, rankingTests(tests), headToHead, a.exploitability(standings)}
}
