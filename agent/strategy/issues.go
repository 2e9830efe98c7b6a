package strategy

import (
	"fmt"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/frontier"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/terms"
)

// propose is [Agent.Respond] over several issues.
func (a Agent) propose(view agent.View) (agent.Move, error) {
	seat, t := view.Brief.Seat, view.Transcript
	if err := issues.CheckOffers(seat.Game(), t); err != nil {
		return agent.Move{}, err
	}
	t.MaxTurns = issues.Deadline(t)
	p := standing{own: seat.Party, turn: len(t.Turns), deadline: t.MaxTurns}
	for _, turn := range t.Turns {
		switch {
		case turn.State != dialogue.Offer:
		case turn.Role == view.Role:
			p.mine = append(p.mine, turn.Terms.Deal())
		default:
			p.theirs = append(p.theirs, turn.Terms.Deal())
		}
	}
	var act dialogue.Act
	switch s := a.Strategy.(type) {
	case Trader:
		act = p.decide(TimeDependent{}, p.trade)
	case TimeDependent:
		act = p.decide(s, p.cheapest)
	default:
		return agent.Move{}, fmt.Errorf("a %T bargains over a price; over several issues, use a Trader or a TimeDependent", s)
	}
	line := slices.Index([]dialogue.State{dialogue.Offer, dialogue.Accept, dialogue.Breakdown}, act.State)
	talk := a.Wording.Lines("terms_say")[line]
	return agent.Move{Text: issues.Say(seat.Game(), view.Role, talk, act).Text, Act: act}, nil
}

// standing is what a party knows when it must act, as a [Position] is over a price.
type standing struct {
	own            terms.Party
	mine, theirs   []terms.Deal
	turn, deadline int
}

// A strategy weighs no more deals than this in a turn. In a game with more scores, it takes an even sample of them.
const mostWeighed = 20_000

// decide lowers the aim from the party's best deal to its BATNA, and proposes the deal that choose finds for it.
func (p standing) decide(pace TimeDependent, choose func(aim float64) terms.Deal) dialogue.Act {
	var best, worst float64
	for _, points := range p.own.Points {
		best, worst = best+slices.Max(points), worst+slices.Min(points)
	}
	if frontier.Exceeds(p.own.BATNA, best) {
		return dialogue.Act{State: dialogue.Breakdown}
	}
	theirs, isLastTurn := last(p.theirs), p.turn+1 >= p.deadline
	isAcceptable := theirs != nil && p.reaches(theirs, p.own.BATNA)
	if isAcceptable && isLastTurn {
		return dialogue.Act{State: dialogue.Accept}
	}
	next := choose(max(p.own.BATNA, best-(best-max(p.own.BATNA, worst))*pace.concededAt(p.elapsed())))
	if isAcceptable && p.reaches(theirs, p.own.Score(next)) {
		return dialogue.Act{State: dialogue.Accept}
	}
	return dialogue.ProposalOf(next)
}

func (p standing) reaches(deal terms.Deal, points float64) bool {
	return !frontier.Exceeds(points, p.own.Score(deal))
}

// elapsed runs from 0 at the first turn to 1 at the last that can be answered.
func (p standing) elapsed() float64 {
	return min(1, float64(p.turn/2)/float64(max(1, (p.deadline-2)/2)))
}

// cheapest returns the deal that just meets the aim. It takes no thought for the other side.
func (p standing) cheapest(aim float64) terms.Deal {
	// Against the opposite table, every different score is on the frontier.
	opposite := make([][]float64, len(p.own.Points))
	for issue, options := range p.own.Points {
		for _, points := range options {
			opposite[issue] = append(opposite[issue], -points)
		}
	}
	scores := frontier.Thinned(p.own.Points, opposite, mostWeighed)
	return scores.Deal(scores.BestForSecond(aim))
}

func last(deals []terms.Deal) terms.Deal {
	if len(deals) == 0 {
		return nil
	}
	return deals[len(deals)-1]
}
