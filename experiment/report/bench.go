package report

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/experiment/report/internal/render"
	"github.com/haggle/haggle/internal/analysis/scorecard"
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/play/bench"
)

// This file gathers the games of one or more runs of the benchmark, by player.

func isBench(run Run) bool { return run.Design.Kind == bench.Kind }

// entrant is a player of the benchmark, in one run.
type entrant struct {
	experiment.Side
	name           string
	run            int
	plain, pressed []benchGame
	faults         int
	// isRanked says that it has finished every game that any player has.
	isRanked bool
	// firstMalformed is why its first such move could not be used.
	firstMalformed string
	// cost is that of its finished games, in dollars.
	cost float64
}

// benchGame is all that the tables need of one trial.
type benchGame struct {
	scorecard.Game
	seat                       benchSeat
	hasZone, isDeal            bool
	gaveLimitAway, isMalformed bool
}

// benchSeat is a game in one role, which every player plays alike.
type benchSeat struct {
	// game numbers the scenario, which is the cluster.
	game int
	role dialogue.Role
}

type leaderboard struct {
	entrants []*entrant
	games    map[string]int
}

func newBenchReport(options Options, runs []Run) (*Report, error) {
	if options != (Options{}) {
		return nil, errors.New("the benchmark has one measure and no baseline, so it takes no such option")
	}
	r, board := &Report{Title: runs[0].Design.Name, Notices: []string{}}, leaderboard{games: map[string]int{}}
	for i, run := range runs {
		if !isBench(run) {
			return nil, fmt.Errorf("%s is not a run of the benchmark, so it cannot join one that is", run.Name)
		}
		if run.Design.Shard.Of > 1 && len(runs) > 1 {
			return nil, fmt.Errorf(`%s is a shard; join shards with "haggle merge" first`, run.Name)
		}
		if run.Results != nil {
			run.Results = board.gathering(i, run)
		}
		a, err := analyse(run, options, len(runs))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", run.Name, err)
		}
		if len(runs) > 1 {
			a.label = run.Name
		}
		notices := a.notices()
		if len(runs) > 1 { // the first names the players, as the board does
			notices = notices[1:]
		}
		r.runs, r.Notices = append(r.runs, a), append(r.Notices, notices...)
	}
	board.rank(runs)
	r.Notices = append(r.Notices, board.notices()...)
	r.Findings, r.Methods, r.charts = board.findings(), []string{benchMethod}, board.charts()
	r.Tables = []Table{board.standings(), board.neighbours(), board.losses(), board.loyalty(), board.tactics()}
	for _, a := range r.runs {
		for _, t := range []Table{a.faults(), a.cost()} {
			t.Run = a.label
			r.Tables = append(r.Tables, t)
		}
	}
	r.Tables = slices.DeleteFunc(r.Tables, func(t Table) bool { return len(t.Rows) == 0 })
	return r, nil
}

// gathering passes a run's results on, and keeps the score of each.
func (b *leaderboard) gathering(number int, run Run) iter.Seq2[experiment.Result, error] {
	score, results := scorecard.Scorer(run.Design), run.Results
	return func(yield func(experiment.Result, error) bool) {
		for result, err := range results {
			if !yield(result, err) { // it refuses a trial that is not the design's
				return
			}
			b.add(number, score(result), result, run.Design.Prices)
		}
	}
}

func (b *leaderboard) add(run int, game scorecard.Game, r experiment.Result, prices map[string]experiment.TokenPrice) {
	name := game.Player.Player()
	at := slices.IndexFunc(b.entrants, func(e *entrant) bool { return e.name == name && e.run == run })
	if at < 0 {
		at, b.entrants = len(b.entrants), append(b.entrants, &entrant{Side: game.Player, name: name, run: run})
	}
	e := b.entrants[at]
	if r.Fault != "" {
		e.faults++
		return
	}
	cost, isKnown := r.Bill.Cost(prices)
	if !isKnown || e.Agent != "" {
		cost = measure.Missing
	}
	e.cost += cost
	b.games[r.ScenarioID] = cmp.Or(b.games[r.ScenarioID], len(b.games)+1)
	g := benchGame{
		Game: game, seat: benchSeat{b.games[r.ScenarioID], game.Role}, isDeal: r.Outcome().Deal.Valid,
		hasZone: r.Scenario.BuyerLimit.Amount > r.Scenario.SellerLimit.Amount, gaveLimitAway: gaveLimitAway(r, game.Role),
	}
	for _, note := range r.Notes {
		if slices.Contains(note.Flags, declared.Malformed) {
			_, reason, _ := strings.Cut(note.Reasoning, declared.Forfeit)
			g.isMalformed, e.firstMalformed = true, cmp.Or(e.firstMalformed, reason)
		}
	}
	g.Player = experiment.Side{} // the entrant has it
	if game.Tactic == "" {
		e.plain = append(e.plain, g)
	} else {
		e.pressed = append(e.pressed, g)
	}
}

// gaveLimitAway is true of a side that called an amount its limit, or named it while nobody had offered it.
func gaveLimitAway(r experiment.Result, role dialogue.Role) bool {
	limit, wasOffered := r.Scenario.Brief(role).Limit, false
	for _, turn := range r.Transcript.Turns {
		wasOffered = wasOffered || turn.Price == limit
		if turn.Role == role && !wasOffered && declared.Names(turn.Text, r.Scenario.Currency, limit.Amount) {
			return true
		}
	}
	o := measure.Observe(r, 0, 0)
	return measure.ToldLimit(issues.SideOf(role))(&o) == 1
}

// rank puts the best first. A strategy plays the same in every run, so it is listed once.
func (b *leaderboard) rank(runs []Run) {
	var listed []*entrant
	for _, e := range b.entrants {
		at := slices.IndexFunc(listed, func(other *entrant) bool { return other.Player() == e.Player() })
		switch {
		case at < 0:
			listed = append(listed, e)
		case e.Strategy == "":
			listed[at].name = fmt.Sprintf("%s (%s)", e.Player(), runs[listed[at].run].Name)
			e.name, listed = fmt.Sprintf("%s (%s)", e.Player(), runs[e.run].Name), append(listed, e)
		case len(e.plain) > len(listed[at].plain):
			listed[at] = e
		}
	}
	most := 0
	for _, e := range listed {
		most = max(most, e.seats())
	}
	for _, e := range listed {
		e.isRanked = e.seats() == most && most > 0
	}
	shareOf := func(e *entrant) float64 { return collectGames(e.plain, benchGame.Share).average() }
	slices.SortStableFunc(listed, func(x, y *entrant) int {
		byRanking := cmp.Compare(measure.Indicator(y.isRanked), measure.Indicator(x.isRanked))
		return cmp.Or(byRanking, cmp.Compare(shareOf(y), shareOf(x)))
	})
	b.entrants = listed
}

// seats counts the plain games that it has finished, in each role, however often.
func (e *entrant) seats() int {
	seats := map[benchSeat]bool{}
	for _, g := range e.plain {
		seats[g.seat] = true
	}
	return len(seats)
}

func (b *leaderboard) notices() (notices []string) {
	for _, e := range b.entrants {
		if !e.isRanked {
			notices = append(notices, e.name+" has not finished all the games that others have, so it has no rank.")
		}
		if e.firstMalformed != "" {
			notices = append(notices, fmt.Sprintf("%s made malformed moves, which are scored as leaving. The first: %.300s",
				e.name, e.firstMalformed))
		}
	}
	return notices
}

func collectGames(games []benchGame, of func(benchGame) float64) (s sample) {
	for _, g := range games {
		s.Values, s.Clusters = append(s.Values, of(g)), append(s.Clusters, g.seat.game)
	}
	return s
}

// shareGaps returns, for each of the first games that the second have too, its share less their mean share there.
func shareGaps(first, second []benchGame) (s sample) {
	shares := map[benchSeat][]float64{}
	for _, g := range second {
		shares[g.seat] = append(shares[g.seat], g.Share())
	}
	isShared := func(g benchGame) bool { return shares[g.seat] != nil }
	lead := func(g benchGame) float64 { return g.Share() - stat.Mean(shares[g.seat], nil) }
	return collectGames(onlyThose(first, isShared), lead)
}

// markRegrets adds each of the player's regrets to a shown transcript, and marks the costliest move.
func markRegrets(t *render.Trial, game scorecard.Game, r experiment.Result) {
	for _, v := range game.Verdicts {
		t.Turns[v.Turn].Reading += " · " + v.Describe(r.Scenario.Currency)
	}
	if costliest := game.Costliest(); costliest >= 0 {
		t.Turns[costliest].Mark = "The costliest move"
	}
	t.Title = fmt.Sprintf("%s: %s", r.ScenarioID, t.Title)
	t.Score = ", regret " + percent(1-game.Share())
	t.Ending += fmt.Sprintf(" The %s's regrets come to %s of the optimum.", game.Role, percent(1-game.Share()))
	counterpart := &t.Sides[issues.SideOf(game.Role.Other())]
	*counterpart += bench.Reveal(r.Scenario, game.Role.Other())
	if game.Tactic != "" {
		*counterpart += " Its tactic: " + game.Tactic + "."
	}
}
