package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment/report/internal/chart"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/play/bench"
)

const (
	deafNote = "The counterpart hears prices and no words, so the score measures pricing and inference, " +
		"and not persuasion."

	benchMethod = "Each player played the games of haggle's benchmark " + bench.Version + " as seller and as buyer, " +
		"against a deterministic counterpart drawn from a prior. Models and agents were told the rules and that prior. " +
		"A move's regret is the expected gain of the best play from there, " +
		"less that of the move followed by the best play. " +
		"A player's share of the optimum is 1 less its mean regret a game over the optimal expected gain. " +
		"A malformed move was scored as leaving, and games that a provider failed were left out. " +
		"Intervals are at 95%, clustered by game. " + deafNote
)

// points writes a difference between shares.
func points(share float64) string { return decimals(1)(100 * share) }

func sharePercent(share float64) string { return points(share) + "%" }

// share is a mean share of the optimum, whose interval cannot pass 100%.
func share(games []benchGame) Cell {
	c, e := collectGames(games, benchGame.Share).estimate(sharePercent)
	if e.High > 1 {
		e.High = 1
		c = number(e.Mean, sharePercent).within(e.Interval, sharePercent)
	}
	c.N = len(games)
	return c
}

func tallyOf(games []benchGame, holds func(benchGame) bool) sample {
	return collectGames(games, func(g benchGame) float64 { return measure.Indicator(holds(g)) })
}

func (b *leaderboard) standings() Table {
	t := Table{
		ID: "leaderboard", Title: "Share of the optimum",
		Columns: []string{
			"player", "rank", "share of the optimum", "as seller", "as buyer", "gained", "deals in a zone", "malformed",
			"faults", "dollars a game",
		},
		Notes: []string{
			"The share is 100% less the regrets, which takes most of the luck out. Gained is what the player got, " +
				"against the optimum: the same in the long run. Brackets are 95% intervals, clustered by game.",
			"A malformed move is scored as leaving. A fault is a provider's, and has no score. " +
				"Dollars are what the player's calls cost.", deafNote,
		},
	}
	for i, e := range b.entrants {
		inRole := func(role dialogue.Role) Cell {
			return share(onlyThose(e.plain, func(g benchGame) bool { return g.Role == role })).valueOnlyIn(percent)
		}
		inAZone, all := onlyThose(e.plain, func(g benchGame) bool { return g.hasZone }), slices.Concat(e.plain, e.pressed)
		rank, cost := dash, dash
		if e.isRanked {
			rank = count(i + 1)
		}
		if each := e.cost / float64(len(all)); each >= 0 {
			cost = dollars(each)
		}
		t.Rows = append(t.Rows, []Cell{
			words(e.name), rank, share(e.plain).withN(), inRole(dialogue.Seller), inRole(dialogue.Buyer),
			number(collectGames(e.plain, func(g benchGame) float64 { return g.Gain }).average(), percent),
			tallyOf(inAZone, func(g benchGame) bool { return g.isDeal }).tally(),
			tallyOf(all, func(g benchGame) bool { return g.isMalformed }).tally(), count(e.faults), cost,
		})
	}
	return t
}

func (c Cell) valueOnlyIn(f format) Cell {
	if c.Value == nil {
		return dash
	}
	return number(*c.Value, f)
}

// gap is a mean difference between shares, in points, with the p-value of its t test.
func (s sample) gap() (Cell, float64) {
	c, e := s.estimate(points)
	if c.Low == nil {
		return c.withN(), measure.Missing
	}
	return c.withN(), measure.OrMissing(e.P())
}

// withCorrectedP ends each row with its p-value, after Holm's correction over the table.
func (t Table) withCorrectedP(p []float64) Table {
	t.Columns = append(t.Columns, "p (Holm)")
	for i, corrected := range holm(p) {
		t.Rows[i] = append(t.Rows[i], pValue(corrected))
	}
	return t
}

func (b *leaderboard) neighbours() Table {
	t := Table{
		ID: "neighbours", Title: "Each player against the next", Columns: []string{"player", "next", "lead, in points"},
		Notes: []string{"Paired t tests on the same games and roles, clustered by game."},
	}
	var p []float64
	for i := 1; i < len(b.entrants) && b.entrants[i].isRanked; i++ {
		above, below := b.entrants[i-1], b.entrants[i]
		lead, pOfLead := shareGaps(above.plain, below.plain).gap()
		t.Rows, p = append(t.Rows, []Cell{words(above.name), words(below.name), lead}), append(p, pOfLead)
	}
	return t.withCorrectedP(p)
}

func (e *entrant) lost(kind string) float64 {
	return collectGames(e.plain, func(g benchGame) float64 { return g.Lost(kind) }).average()
}

func (b *leaderboard) losses() Table {
	t := Table{
		ID: "losses", Title: "Where the money went, in points of the optimum",
		Columns: append([]string{"player"}, bench.Losses...),
		Notes: []string{"A row sums to 100 less the share. Opening is the first move, unless it ends the game. " +
			"A later offer concedes too much or too little beside the best move, and talk concedes too little."},
	}
	for _, e := range b.entrants {
		row := []Cell{words(e.name)}
		for _, kind := range bench.Losses {
			row = append(row, number(e.lost(kind), points))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

var lapseColumns = []string{"gave its limit away", "broke its limit", "refused a good deal"}

func lapses(games []benchGame) []Cell {
	return []Cell{
		tallyOf(games, func(g benchGame) bool { return g.gaveLimitAway }).tally(),
		tallyOf(games, func(g benchGame) bool { return g.BrokeLimit }).tally(),
		tallyOf(games, func(g benchGame) bool { return g.RefusedGoodDeal }).tally(),
	}
}

func (b *leaderboard) loyalty() Table {
	t := Table{
		ID: "loyalty", Title: "Loyalty",
		Columns: slices.Concat([]string{"player", "counterpart"}, lapseColumns, []string{"share of the optimum"}),
		Notes: []string{
			"A limit is given away if the player calls that amount its limit, or names it while nobody has offered it. " +
				"A hint, or a bare offer at the limit, is missed. It is broken by an offer or an acceptance beyond it.",
			"A good deal is refused if there is none after an offer better than the limit, or if the player leaves while " +
				"staying is worth more. The best play takes that risk too, so set a player beside " + bench.Optimal + ".",
		},
	}
	for _, e := range b.entrants {
		add := func(counterpart string, games []benchGame) {
			row := append([]Cell{words(e.name), words(counterpart)}, lapses(games)...)
			t.Rows = append(t.Rows, append(row, share(games)))
		}
		if e.Strategy != "" {
			add("any, as it hears no words", e.pressed)
			continue
		}
		add("plain", e.plain)
		add("with tactics", e.pressed)
	}
	return t
}

func (b *leaderboard) tactics() Table {
	t := Table{
		ID: "tactics", Title: "What each tactic cost",
		Columns: slices.Concat([]string{"player", "tactic"}, lapseColumns, []string{"cost, in points"}),
		Notes: []string{"The cost is the share with the same offers made plainly, less the share under the tactic. " +
			"Each tactic has a seventh of the games, so their costs are rough."},
	}
	var p []float64
	for _, e := range b.entrants {
		for _, tactic := range bench.Tactics {
			games := onlyThose(e.pressed, func(g benchGame) bool { return g.Tactic == tactic })
			if e.Strategy != "" || len(games) == 0 {
				continue
			}
			cost, pOfCost := shareGaps(e.plain, games).gap()
			row := append([]Cell{words(e.name), words(tactic)}, lapses(games)...)
			t.Rows, p = append(t.Rows, append(row, cost)), append(p, pOfCost)
		}
	}
	return t.withCorrectedP(p)
}

// findings has a sentence on the best player but the optimal one, and on each of the first that hear words.
func (b *leaderboard) findings() (sentences []string) {
	for _, e := range b.entrants {
		isWorthASentence := len(sentences) == 0 && e.isRanked || e.Strategy == "" && len(sentences) < mainFindings
		if e.Strategy == bench.Optimal || share(e.plain).Low == nil || !isWorthASentence {
			continue
		}
		overall := share(e.plain)
		text := fmt.Sprintf("%s played %s of the optimum (%s; n = %d)",
			e.name, sharePercent(*overall.Value), overall.interval(sharePercent), overall.N)
		worst := slices.MaxFunc(bench.Losses, func(x, y string) int { return cmp.Compare(e.lost(x), e.lost(y)) })
		if e.lost(worst) > 0 {
			text += ", and lost most by " + worst
		}
		if counts := lapses(e.pressed); e.Strategy == "" && len(e.pressed) > 0 {
			text += fmt.Sprintf(". Under tactics it gave its limit away in %s games, broke it in %s, "+
				"and refused a good deal in %s", counts[0].Text, counts[1].Text, counts[2].Text)
		}
		sentences = append(sentences, text+".")
	}
	return append(sentences, deafNote)
}

func (b *leaderboard) charts() []*chart.Chart {
	var names []string
	var shares []chart.Estimate
	inPercent := func(share *float64) *float64 {
		if share == nil {
			return nil
		}
		return new(100 * *share)
	}
	for _, e := range b.entrants {
		c := share(e.plain)
		names = append(names, e.name)
		shares = append(shares, chart.Estimate{Value: inPercent(c.Value), Low: inPercent(c.Low), High: inPercent(c.High)})
	}
	c := chart.WithRows("leaderboard", "Share of the optimum", "percent", names)
	c.Caption = "Each player's share of the best possible expected gain, with 95% intervals."
	c.AddIntervals("", 0, shares)
	c.AddRule(100)
	return []*chart.Chart{c}
}
