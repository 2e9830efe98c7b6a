// Package scorecard makes the benchmark's design, and scores its trials.
package scorecard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/sides"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/prompt"
)

// Design has each player play the first so many games in both roles: once plainly, and once under a tactic.
func Design(players []experiment.Side, games int) (experiment.Design, error) {
	d := experiment.Design{
		Name: "benchmark " + bench.Version, Kind: bench.Kind, Seed: 1, Repeats: 1, MaxTurns: bench.MaxTurns,
		Scenarios: bench.Games()[:games], Wording: Wording(),
	}
	for i, s := range d.Scenarios {
		d.Columns.Set(bench.TacticColumn, s.ID, bench.Tactics[i%len(bench.Tactics)])
	}
	for i, player := range players {
		isSame := func(other experiment.Side) bool { return other.Player() == player.Player() }
		if slices.ContainsFunc(players[:i], isSame) {
			return d, fmt.Errorf("%s is entered twice", player.Player())
		}
		if player.Model != "" {
			player.Moves = agent.Declared
		}
		for _, role := range []dialogue.Role{dialogue.Seller, dialogue.Buyer} {
			plain := Condition(player, role)
			pressed := plain
			pressed.Name += ", under tactics"
			sides.Of(&pressed, role.Other()).Instructions = []string{"$" + bench.TacticColumn}
			d.Conditions = append(d.Conditions, plain, pressed)
		}
	}
	return d, nil
}

// Wording tells no model to aim for its target, which here is only the far end of the prior.
func Wording() prompt.Wording {
	usual := prompt.Wording{}.Texts()
	texts := map[string]string{"seller": usual["seller_no_target"], "buyer": usual["buyer_no_target"]}
	wording, _ := prompt.Wording{}.With(texts) // they have the same placeholders
	return wording
}

// Counterpart returns the side of this version's counterpart.
func Counterpart() experiment.Side {
	return experiment.Side{Agent: bench.Opponent, Settings: bench.Version}
}

// Condition seats a player opposite the counterpart.
func Condition(player experiment.Side, role dialogue.Role) experiment.Condition {
	c := experiment.Condition{Name: player.Player() + " as " + string(role), First: role.Other()}
	*sides.Of(&c, role), *sides.Of(&c, role.Other()) = player, Counterpart()
	return c
}

// Game is a trial of the benchmark from the player's side.
type Game struct {
	bench.Review
	Player experiment.Side
	Role   dialogue.Role
	// Tactic is empty where the counterpart spoke plainly.
	Tactic string
}

// Scorer returns the function that scores a design's trials, or nil if it is not the benchmark.
func Scorer(d experiment.Design) func(experiment.Result) Game {
	if d.Kind != bench.Kind {
		return nil
	}
	conditions := map[string]*experiment.Condition{}
	for i, c := range d.Conditions {
		conditions[c.Name] = &d.Conditions[i]
	}
	return func(r experiment.Result) Game {
		c := conditions[r.Condition]
		g := Game{Role: c.First.Other(), Player: *sides.Of(c, c.First.Other())}
		if len(sides.Of(c, c.First).Instructions) > 0 {
			g.Tactic = d.Columns[bench.TacticColumn][r.ScenarioID]
		}
		g.Review = bench.ReviewOf(r.Scenario, g.Role, r.Transcript)
		return g
	}
}

// Measures returns the numbers that an export adds to the benchmark's trials. Any other design has none.
func Measures(d experiment.Design) (measures []experiment.Measure) {
	score := Scorer(d)
	add := func(name string, of func(Game) float64) {
		if score != nil {
			take := func(r experiment.Result) (float64, bool) { return of(score(r)), true }
			measures = append(measures, experiment.Measure{Name: name, Of: take})
		}
	}
	add("share_of_optimum", Game.Share)
	for _, kind := range bench.Losses {
		add("lost_"+strings.ReplaceAll(kind, " ", "_"), func(g Game) float64 { return g.Lost(kind) })
	}
	return measures
}
