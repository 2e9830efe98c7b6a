package experiment

import (
	"cmp"
	"fmt"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/terms"
)

// WithGames returns the design with a scenario for each game of several issues, in place of its own.
// It needs no labeler. A side is a model, an agent, or the strategy "trader", "linear", "boulware" or "conceder".
func (d Design) WithGames(games []terms.Game) Design {
	d.Scenarios, d.Columns, d.Labeler, d.Games = nil, nil, Labeler{}, map[string]*terms.Game{}
	for _, g := range games {
		d.Scenarios, d.Games[g.Name] = append(d.Scenarios, scenario.Scenario{ID: g.Name, Title: g.Name}), &g
	}
	return d
}

// usedGames leaves out the games that a sample has passed over, which are no part of the design.
func (d *Design) usedGames() map[string]*terms.Game {
	if len(d.Games) == 0 {
		return nil
	}
	used := make(map[string]*terms.Game, len(d.Scenarios))
	for _, s := range d.Scenarios {
		used[s.ID] = d.Games[s.ID]
	}
	return used
}

// withBATNAs returns a game as the condition plays it. It returns nil for nil.
func (c *Condition) withBATNAs(game *terms.Game) *terms.Game {
	if game == nil || cmp.Or(c.Seller.Limit, c.Buyer.Limit) == (Delta{}) {
		return game
	}
	moved := *game
	for i, role := range roles {
		batna, by := &moved.Parties[i].BATNA, c.side(role).Limit
		*batna = *batna*(100+by.Percent)/100 + by.Amount
	}
	return &moved
}

// warnOfCrossedParties warns a Go program of parties in each other's seats. A study file's reader swaps them.
func (r *run) warnOfCrossedParties() {
	for _, s := range r.design.Scenarios {
		if game := r.design.Games[s.ID]; game != nil && issues.AreCrossed(*game) {
			r.warnOnce("crossed", fmt.Sprintf("in %s, a condition's Seller plays the %s and its Buyer the %s; "+
				"list the parties the other way round", s.ID, game.Parties[0].Name, game.Parties[1].Name))
		}
	}
}

// Terms returns the deal that was agreed in a game of several issues, or nil.
func (r Result) Terms() terms.Deal {
	if r.Game == nil || r.Fault != "" || r.Unforked {
		return nil
	}
	return r.transcript().AgreedTerms()
}

// transcript returns the dialogue with the terms of each offer, even if a program gave only the Proposals.
func (r Result) transcript() dialogue.Transcript {
	return issues.WithProposals(r.Transcript, r.Proposals)
}
