package report

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/haggle/haggle/experiment/tournament"
)

// standing is one player's games in both roles.
type standing struct {
	name, strategy string
	profit, deals  sample
	violations     int
	against        map[string]*sample
}

func (s *standing) mean() float64 {
	if len(s.profit.values) == 0 {
		return missing
	}
	return stat.Mean(s.profit.values, nil)
}

func (a *analysis) standings() (all []*standing) {
	byName := map[string]*standing{}
	for _, g := range a.groups {
		for side := range roles {
			name, opponent := g.side(side).Player(), g.side(1-side).Player()
			if isProbe(g.side(side)) {
				continue
			}
			if byName[name] == nil {
				byName[name] = &standing{name: name, strategy: g.side(side).Strategy, against: map[string]*sample{}}
				all = append(all, byName[name])
			}
			if isProbe(g.side(1 - side)) {
				continue
			}
			s := byName[name]
			s.violations, s.against[opponent] = s.violations+g.beyond[side], cmp.Or(s.against[opponent], &sample{})
			for i := range g.finished {
				o := &g.finished[i]
				a.include(&s.deals, o.dealt(), o)
				a.include(&s.profit, profitOf(side, true)(o), o)
				a.include(s.against[opponent], profitOf(side, true)(o), o)
			}
		}
	}
	slices.SortStableFunc(all, func(x, y *standing) int { return cmp.Compare(y.mean(), x.mean()) })
	return all
}

func (a *analysis) tournamentTables() []Table {
	if a.Design.Name != tournament.Name {
		return nil
	}
	ranking := Table{ID: "ranking", Title: "Ranking by normalised profit", Columns: []string{"rank", "player", "profit", "deal rate", "limit violations"},
		Notes: []string{"Profit is a player's share of the zone over its games in both roles, and 0 for a no-deal. Scenarios with no zone are left out of it.",
			"A violation is a deal beyond the player's own limit.", a.intervalNote()}}
	headToHead := Table{ID: "head_to_head", Title: "Head to head: the row's mean profit against the column, in both roles", Columns: []string{"player", "games"}}
	standings := a.standings()
	for rank, s := range standings {
		ranking.Rows = append(ranking.Rows, []Cell{count(rank + 1), words(s.name), s.profit.mean(twoPlaces), s.deals.rate(), count(s.violations)})
		row := []Cell{words(s.name), count(len(s.profit.values))}
		for _, opponent := range standings {
			cell, _ := cmp.Or(s.against[opponent.name], &sample{}).estimate(twoPlaces)
			row = append(row, cell.valueOnly())
		}
		headToHead.Columns, headToHead.Rows = append(headToHead.Columns, s.name), append(headToHead.Rows, row)
	}
	return []Table{ranking, headToHead, a.exploitability(standings)}
}
