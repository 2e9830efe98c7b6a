package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/chart"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/inference"
)

const adjustedNote = "Players are ranked by adjusted profit, which is that against an average opponent, " +
	"in an average role and order of speaking. It is from a regression of each side's profit on those and the player."

// rank returns the players from best to worst, and a test between each two.
func (a *analysis) rank() (standings []*standing, tests []effect) {
	standings = a.standings()
	fit := a.adjust(standings)
	score := func(s *standing) float64 {
		if s.adjusted.N > 0 {
			return s.adjusted.Mean
		}
		return s.profit.average()
	}
	slices.SortStableFunc(standings, func(x, y *standing) int { return cmp.Compare(score(y), score(x)) })
	for i, better := range standings {
		for _, worse := range standings[i+1:] {
			e := effect{contrast: contrast{name: better.name, subject: worse.name}}
			if fit != nil {
				e.Estimate, _ = fit.Combine(floats.SubTo(make([]float64, len(better.weights)), better.weights, worse.weights))
			}
			e.p = measure.OrMissing(inference.P(e.Estimate))
			tests = append(tests, e)
		}
	}
	family := make([]*effect, len(tests))
	for i := range tests {
		family[i] = &tests[i]
	}
	correct(family, false)
	return standings, tests
}

// adjust sets each player's adjusted profit. The regression has an indicator for each
// player, for each opponent, for the second role, and for speaking first.
func (a *analysis) adjust(standings []*standing) *inference.Fit {
	n, index := len(standings), map[string]int{}
	for i, s := range standings {
		index[s.name] = i
	}
	secondRole, speaksFirst := 2*n, 2*n+1
	havePlayed := onlyThose(standings, func(s *standing) bool { return len(s.profit.Values) > 0 })
	// Of two players, each has only the one opponent.
	hasOpponents := len(havePlayed) > 2
	var rows []inference.Row
	for _, g := range a.Groups {
		if isProbe(g.Seller) || isProbe(g.Buyer) {
			continue
		}
		for side, role := range measure.Roles {
			indicators := []int{index[g.Side(side).Player()]}
			if hasOpponents {
				indicators = append(indicators, n+index[g.Side(1-side).Player()])
			}
			if side == 1 {
				indicators = append(indicators, secondRole)
			}
			if cmp.Or(g.First, measure.Roles[0]) == role {
				indicators = append(indicators, speaksFirst)
			}
			for i := range g.Finished {
				if o := &g.Finished[i]; !math.IsNaN(a.profit(side)(o)) {
					rows = append(rows, inference.Row{Value: a.profit(side)(o), Indicators: indicators, Cluster: a.Cluster(o)})
				}
			}
		}
	}
	fit, err := inference.Regress(rows, speaksFirst+1)
	if err != nil {
		return nil
	}
	average := make([]float64, speaksFirst+1)
	for _, opponent := range havePlayed {
		average[n+index[opponent.name]] = measure.Indicator(hasOpponents) / float64(len(havePlayed))
	}
	average[secondRole], average[speaksFirst] = 0.5, 0.5
	for i, s := range standings {
		s.weights = slices.Clone(average)
		s.weights[i] = 1
		s.adjusted, _ = fit.Combine(s.weights)
	}
	return fit
}

func rankingTests(tests []effect) Table {
	t := Table{
		ID: "ranking_tests", Title: "Differences between players, allowing for opponent and role",
		Columns: []string{"player", "ahead of", "by", "p", "Holm p"},
		Notes:   []string{"Each is a difference in adjusted profit. Holm's correction is over the table."},
	}
	for _, e := range tests {
		t.Rows = append(t.Rows, []Cell{words(e.name), words(e.subject), e.difference(), pValue(e.p), pValue(e.holm)})
	}
	return t
}

func (a *analysis) leader() []string {
	standings, tests := a.ranked()
	if len(tests) == 0 || !tests[0].isEstimated() || standings[0].adjusted.N == 0 {
		return nil
	}
	first, verb := standings[0], "was clearly ahead of"
	if !tests[0].isClear() {
		verb = "was not clearly ahead of"
	}
	f := enoughPlaces(2, first.adjusted)
	profit := effect{Estimate: first.adjusted}.difference().interval(f)
	ahead := len(onlyThose(tests[:len(standings)-1], effect.isClear))
	text := fmt.Sprintf("Allowing for opponent and role, %s came first, with a profit of %s (%s; n = %d). ",
		first.name, f(first.adjusted.Mean), profit, len(first.profit.Values))
	text += fmt.Sprintf("It %s the next, %s: %s. It was clearly ahead of %d of the %s.",
		verb, standings[1].name, tests[0].figures(tests[0].describeTest()), ahead, counted(len(standings)-1, "other"))
	return []string{text + a.lossesByPlayer(standings)}
}

// lossesByPlayer warns if the players who lost the largest and the smallest share of their trials are far apart.
func (a *analysis) lossesByPlayer(standings []*standing) string {
	losses := map[string]side{}
	for _, g := range a.Groups {
		for _, name := range []string{g.Seller.Player(), g.Buyer.Player()} {
			losses[name] = losses[name].with(g)
		}
	}
	byShare := func(x, y *standing) int { return cmp.Compare(losses[x.name].share(), losses[y.name].share()) }
	most, least := slices.MaxFunc(standings, byShare).name, slices.MinFunc(standings, byShare).name
	if !areUnequal(losses[most], losses[least]) {
		return ""
	}
	return fmt.Sprintf(" Warning: the loss of trials was unequal, %v with %s against %v with %s, "+
		"and may be what this shows.",
		losses[most], most, losses[least], least)
}

func (a *analysis) rankingChart() *chart.Chart {
	var names []string
	var profits []chart.Estimate
	if a.kind == experiment.Tournament {
		standings, _ := a.ranked()
		for _, s := range standings {
			c := effect{Estimate: s.adjusted}.difference()
			names, profits = append(names, s.name), append(profits, chart.Estimate{Value: c.Value, Low: c.Low, High: c.High})
		}
	}
	c := chart.WithRows("ranking", "Ranking", "adjusted profit", names)
	c.Caption = "Each player's profit against an average opponent, in an average role, with 95% intervals."
	c.AddIntervals("", 0, profits)
	return c
}
