package bargain

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

// Strategy decides in code. What it asks for falls from its best deal to its BATNA, and never below.
type Strategy struct {
	// Below 1, beta holds out until near the end. Above, it gives way early.
	beta   float64
	trades bool
}

var (
	strategyNames = []string{"trader", "linear", "boulware", "conceder"}
	strategies    = []Strategy{{1, true}, {1, false}, {0.25, false}, {4, false}}
)

// ParseStrategy returns one by name.
func ParseStrategy(name string) (Strategy, error) {
	if i := slices.Index(strategyNames, name); i >= 0 {
		return strategies[i], nil
	}
	return Strategy{}, fmt.Errorf("in a game of several issues: %w", suggest.Unknown("strategy", name, strategyNames))
}

// Scripted plays the seat by a strategy.
func (s *Seat) Scripted(strategy Strategy, w prompt.Wording) Player {
	lines := w.Lines("terms_say")
	talk := map[dialogue.State]string{dialogue.Offer: lines[0], dialogue.Accept: lines[1], dialogue.Breakdown: lines[2]}
	c := chooser{Strategy: strategy, role: s.Role, own: s.own(), scores: sums(s.own().Points, nil)}
	return func(ctx context.Context, t Talks) (Move, error) {
		state, deal := c.decide(t)
		return Say(s.Game, talk[state], state, deal), ctx.Err()
	}
}

// chooser is a strategy in its seat.
type chooser struct {
	Strategy
	role dialogue.Role
	own  *terms.Party
	// scores has its points for every deal, in the order of [terms.Game.Deals]. guesses is room for the other side's.
	scores, guesses []float64
}

// sums scores every deal by a table, in the room given if that is enough.
func sums(table [][]float64, room []float64) []float64 {
	all := room[:0]
	all = append(all, 0)
	for _, points := range table {
		before := len(all)
		all = slices.Grow(all, before*(len(points)-1))[:before*len(points)]
		for i := before - 1; i >= 0; i-- {
			sum := all[i]
			for option, p := range points {
				all[i*len(points)+option] = sum + p
			}
		}
	}
	return all
}

func (c *chooser) dealAt(index int) terms.Deal {
	deal := make(terms.Deal, len(c.own.Points))
	for issue, points := range slices.Backward(c.own.Points) {
		index, deal[issue] = index/len(points), index%len(points)
	}
	return deal
}

// rounding keeps sums of fractions from missing a mark that they are on.
const rounding = 1e-11

func (c *chooser) decide(t Talks) (dialogue.State, terms.Deal) {
	best, floor := slices.Max(c.scores), c.own.BATNA-rounding
	if best < floor {
		return dialogue.Breakdown, nil
	}
	theirs, isLastTurn := t.Latest(c.role.Other()), len(t.Turns)+1 >= t.MaxTurns
	isAcceptable := theirs != nil && c.own.Score(theirs) >= floor
	if isAcceptable && isLastTurn {
		return dialogue.Accept, nil
	}
	least := max(floor, slices.Min(c.scores))
	aim := max(floor, best-(best-least)*math.Pow(elapsed(t), 1/c.beta)-rounding)
	var next terms.Deal
	if c.trades {
		next = c.trade(t, aim)
	} else {
		next = c.cheapest(aim)
	}
	if isAcceptable && c.own.Score(theirs) >= c.own.Score(next)-rounding {
		return dialogue.Accept, nil
	}
	return dialogue.Offer, next
}

// elapsed runs from 0 at the first turn to 1 at the last that can be answered.
func elapsed(t Talks) float64 {
	return min(1, float64(len(t.Turns)/2)/float64(max(1, (t.MaxTurns-2)/2)))
}

// cheapest returns the deal that just meets the aim. It takes no thought for the other side.
func (c *chooser) cheapest(aim float64) terms.Deal {
	chosen := -1
	for i, score := range c.scores {
		if score >= aim && (chosen < 0 || score < c.scores[chosen]-rounding) {
			chosen = i
		}
	}
	return c.dealAt(chosen)
}
