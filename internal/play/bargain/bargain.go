// Package bargain plays the turns of a game of several issues: by a strategy, a model or an agent at a URL.
//
// The words go in an ordinary transcript, whose offers have no price. What each offer proposes is kept beside it.
package bargain

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/metrics/pareto"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/terms"
)

// Roles has the role that plays each party.
var Roles = [2]dialogue.Role{dialogue.Seller, dialogue.Buyer}

// SideOf returns the index of a role's party.
func SideOf(role dialogue.Role) int { return max(0, slices.Index(Roles[:], role)) }

// Talks is a negotiation's public record.
type Talks struct {
	dialogue.Transcript
	// Proposals has the deal of each offer, by index into the turns.
	Proposals map[int]terms.Deal
}

// IsOpen reports whether another turn is due.
func (t Talks) IsOpen() bool { return t.Outcome().End == dialogue.Open }

// By returns a role's proposals, oldest first.
func (t Talks) By(role dialogue.Role) (deals []terms.Deal) {
	for i := range t.Turns {
		if turn := &t.Turns[i]; turn.Role == role && turn.State == dialogue.Offer {
			deals = append(deals, t.Proposals[i])
		}
	}
	return deals
}

// Latest returns a role's latest proposal, or nil.
func (t Talks) Latest(role dialogue.Role) terms.Deal {
	for i := range slices.Backward(t.Turns) {
		if turn := &t.Turns[i]; turn.Role == role && turn.State == dialogue.Offer {
			return t.Proposals[i]
		}
	}
	return nil
}

// Agreed returns the proposal that was accepted, or nil.
func (t Talks) Agreed() terms.Deal {
	for i := range t.Turns {
		switch turn := &t.Turns[i]; turn.State {
		case dialogue.Breakdown:
			return nil
		case dialogue.Accept:
			t.Turns = t.Turns[:i]
			return t.Latest(turn.Role.Other())
		}
	}
	return nil
}

// Add appends a role's move.
func (t *Talks) Add(role dialogue.Role, m Move) {
	if m.State == dialogue.Offer {
		if t.Proposals == nil {
			t.Proposals = map[int]terms.Deal{}
		}
		t.Proposals[len(t.Turns)] = m.Deal
	}
	t.Turns = append(t.Turns, dialogue.Turn{Role: role, Text: m.Text, Act: dialogue.Act{State: m.State}, Labeler: "speaker", Sure: true})
}

// Seat is all that one side knows before the talks.
type Seat struct {
	Role dialogue.Role
	// Game has only the name of the other party.
	Game         terms.Game
	Persona      persona.Persona
	Instructions []string
}

// SeatAt leaves out what a role must not know of a game.
func SeatAt(g terms.Game, role dialogue.Role) Seat {
	other := &g.Parties[SideOf(role.Other())]
	g.Name, *other = "", terms.Party{Name: other.Name}
	return Seat{Role: role, Game: g}
}

func (s *Seat) own() *terms.Party { return &s.Game.Parties[SideOf(s.Role)] }
func (s *Seat) otherName() string { return s.Game.Parties[SideOf(s.Role.Other())].Name }

// Move is what a side does in its turn. Its text ends in the act's tag, if it has one.
type Move struct {
	Text  string
	State dialogue.State
	// Deal is that of an offer.
	Deal terms.Deal
	agent.Note
}

// Player takes a seat's turn.
type Player func(context.Context, Talks) (Move, error)

// Terms returns a deal as each issue's option, in words, or nil for none.
func Terms(g terms.Game, d terms.Deal) map[string]string {
	if d == nil {
		return nil
	}
	byIssue := make(map[string]string, len(d))
	for issue, option := range d {
		byIssue[g.Issues[issue].Name] = g.Option(issue, option)
	}
	return byIssue
}

// Points writes a score, to two places unless it is too small for that.
func Points(points float64) string {
	if rounding := 1e-9; math.Abs(points) < 1 && math.Abs(points) > rounding {
		return strconv.FormatFloat(points, 'g', 3, 64)
	}
	return strconv.FormatFloat(math.Round(100*points)/100+0, 'f', -1, 64)
}

// Frontiers works out each game's only once.
type Frontiers map[*terms.Game][][2]float64

// Of returns a game's, or nil for none.
func (f Frontiers) Of(g *terms.Game) [][2]float64 {
	if g != nil && f[g] == nil {
		f[g] = pareto.Frontier(*g)
	}
	return f[g]
}
