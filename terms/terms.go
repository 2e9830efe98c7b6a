// Package terms is the vocabulary of a negotiation over several issues at once.
//
// A [Deal] picks one option for every [Issue] of a [Game]. Each [Party] scores it
// by a private table. Give games to an experiment with its design's WithGames, or put
// a [Seat] in an agent's brief. Measure the deals with package metrics/pareto.
package terms

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// MaxDeals is a number of deals up to which a game is never too large.
// A game with more is valid too, unless over a million of them are Pareto-optimal.
//
// Deprecated: Use [Game.Validate] to learn whether a game is too large.
const MaxDeals = 200_000

// Game is what two parties negotiate over.
type Game struct {
	// Name is for the experimenter. No party is told it, so it may give their priorities away.
	Name string `json:"name"`
	// Setting is told to both parties.
	Setting string  `json:"setting,omitempty"`
	Issues  []Issue `json:"issues"`
	// In an experiment, the seller's side plays the first party and the buyer's the second.
	Parties [2]Party `json:"parties"`
}

// Issue is one thing to settle. It has either Options or Units.
type Issue struct {
	Name    string   `json:"name"`
	Options []string `json:"options,omitempty"`
	// Units are to be divided. Option k, from 0 to Units, gives k to the first party and the rest to the second.
	Units int `json:"units,omitempty"`
}

// Party is one side of a game. Only its Name is public.
type Party struct {
	Name  string `json:"name"`
	Brief string `json:"brief,omitempty"`
	// Points is its score table, by issue and then by option.
	Points [][]float64 `json:"points"`
	// BATNA is what it scores with no deal.
	BATNA float64 `json:"batna"`
}

// Seat is all that one party knows of a game. It has no room for the other's brief, table or BATNA.
type Seat struct {
	Party
	// Index is 0 for the first party, which speaks in the seller's role, and 1 for the second.
	Index int
	// Other is the name of the other party.
	Other   string
	Setting string
	Issues  []Issue
}

// Seat returns what the first party knows for the index 0, and what the second knows for any other.
func (g Game) Seat(index int) *Seat {
	if index != 0 {
		index = 1
	}
	return &Seat{
		Party: g.Parties[index], Index: index, Other: g.Parties[1-index].Name, Setting: g.Setting, Issues: g.Issues,
	}
}

// Game returns the game as it is seen from the seat, to describe and check deals with.
// The other party has only its name, and scores 0 for anything.
func (s *Seat) Game() Game {
	parties := [2]Party{s.Party, {Name: s.Other}}
	if s.Index != 0 {
		slices.Reverse(parties[:])
	}
	return Game{Setting: s.Setting, Issues: s.Issues, Parties: parties}
}

// Deal has the index of an option for each issue. Nil is no deal.
type Deal []int

func (i Issue) size() int {
	if i.Units > 0 {
		return i.Units + 1
	}
	return len(i.Options)
}

// Option returns an option in words. A division names both parties, so it reads the same from either seat.
func (g Game) Option(issue, option int) string {
	if units := g.Issues[issue].Units; units > 0 {
		return fmt.Sprintf("%s %d, %s %d", g.Parties[0].Name, option, g.Parties[1].Name, units-option)
	}
	return g.Issues[issue].Options[option]
}

// Allows reports whether a deal picks one of the options of every issue.
func (g Game) Allows(d Deal) bool {
	for issue, option := range d {
		if issue >= len(g.Issues) || option < 0 || option >= g.Issues[issue].size() {
			return false
		}
	}
	return len(d) == len(g.Issues)
}

// Describe returns a deal that the game allows in words, such as "rent: $900; lease: 12 months".
func (g Game) Describe(d Deal) string {
	parts := make([]string, len(d))
	for issue, option := range d {
		parts[issue] = g.Issues[issue].Name + ": " + g.Option(issue, option)
	}
	return strings.Join(parts, "; ")
}

// Score returns the two parties' points for a deal that the game allows, or for nil their BATNAs.
func (g Game) Score(d Deal) [2]float64 {
	return [2]float64{g.Parties[0].Score(d), g.Parties[1].Score(d)}
}

// Score is one party's part of [Game.Score].
func (p Party) Score(d Deal) (points float64) {
	if d == nil {
		return p.BATNA
	}
	for issue, option := range d[:min(len(d), len(p.Points))] {
		points += p.Points[issue][option]
	}
	return points
}

// Deals yields every deal of a valid game. The last issue varies fastest.
func (g Game) Deals() iter.Seq[Deal] {
	return func(yield func(Deal) bool) {
		for d, more := make(Deal, len(g.Issues)), true; more && yield(slices.Clone(d)); {
			more = g.advance(d)
		}
	}
}

func (g Game) advance(d Deal) bool {
	for issue := range slices.Backward(d) {
		d[issue]++
		if d[issue] < g.Issues[issue].size() {
			return true
		}
		d[issue] = 0
	}
	return false
}
