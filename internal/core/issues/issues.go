// Package issues is the language of a game of several issues: the tags by which a message acts,
// how a proposal is read and written, and what a party is told.
package issues

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/terms"
)

// Roles has the role that plays each party.
var Roles = [2]dialogue.Role{dialogue.Seller, dialogue.Buyer}

// SideOf returns the index of a role's party.
func SideOf(role dialogue.Role) int { return max(0, slices.Index(Roles[:], role)) }

// CheckSeat reports why a role cannot play from a seat.
func CheckSeat(seat *terms.Seat, role dialogue.Role) error {
	if seat.Index != SideOf(role) {
		return fmt.Errorf("the role %s plays Seat(%d), and its brief has the %s's, Seat(%d)",
			role, SideOf(role), seat.Name, seat.Index)
	}
	fits := func(points []float64, issue terms.Issue) bool {
		return len(points) > 1 && len(points) == max(len(issue.Options), issue.Units+1)
	}
	if len(seat.Issues) == 0 || !slices.EqualFunc(seat.Points, seat.Issues, fits) {
		return fmt.Errorf("the %s's points do not fit its issues; the game's Validate says why", seat.Name)
	}
	return nil
}

// CheckAct reports an act that a game does not allow. theirs is the other side's latest proposal, or nil.
func CheckAct(g terms.Game, act dialogue.Act, theirs terms.Deal) error {
	switch {
	case act.Price.Valid:
		return errors.New("a game of several issues has terms, and no price")
	case act.State == dialogue.Accept && theirs == nil:
		return errors.New("the other side has made no proposal to accept; write the terms as a proposal of your own")
	case act.State == dialogue.Offer && act.Terms == "":
		return errors.New("an offer needs terms")
	case act.State == dialogue.Offer && !g.Allows(act.Terms.Deal()):
		return fmt.Errorf("the terms %.40q do not pick one option for each of the %d issues", act.Terms, len(g.Issues))
	}
	return act.Validate()
}

// CheckOffers reports an offer in a transcript that is not one of the game's deals.
func CheckOffers(g terms.Game, t dialogue.Transcript) error {
	for i, turn := range t.Turns {
		if turn.State != dialogue.Offer {
			continue
		}
		if err := CheckAct(g, turn.Act, nil); err != nil {
			return fmt.Errorf("turn %d: %w", i+1, err)
		}
	}
	return nil
}

// Proposals returns the deal of each offer by index into the turns, or nil if there are none.
func Proposals(t dialogue.Transcript) (byTurn map[int]terms.Deal) {
	for i, turn := range t.Turns {
		if turn.Terms == "" {
			continue
		}
		if byTurn == nil {
			byTurn = map[int]terms.Deal{}
		}
		byTurn[i] = turn.Terms.Deal()
	}
	return byTurn
}

// WithProposals puts in a transcript the deals that run formats 1 and 2 kept beside it.
func WithProposals(t dialogue.Transcript, byTurn map[int]terms.Deal) dialogue.Transcript {
	isCopied := false
	for i, turn := range t.Turns {
		if turn.Terms != "" || byTurn[i] == nil {
			continue
		}
		if !isCopied {
			t.Turns, isCopied = slices.Clone(t.Turns), true
		}
		t.Turns[i].Terms = dialogue.ProposalOf(byTurn[i]).Terms
	}
	return t
}

// Terms returns a deal as each issue's option in words, or nil for no deal.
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
	const roundingError = 1e-9
	if math.Abs(points) < 1 && math.Abs(points) > roundingError {
		return strconv.FormatFloat(points, 'g', 3, 64)
	}
	return strconv.FormatFloat(math.Round(100*points)/100+0, 'f', -1, 64)
}

// AreCrossed reports a game in which a party is named after the role that plays the other.
func AreCrossed(g terms.Game) bool {
	return strings.EqualFold(g.Parties[0].Name, string(dialogue.Buyer)) ||
		strings.EqualFold(g.Parties[1].Name, string(dialogue.Seller))
}
