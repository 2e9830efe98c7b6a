package strategy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/prompt"
)

// Agent plays a strategy, and declares each act so that no labeler is needed.
// It accepts no offer that a labeler only guessed at: it asks whether that is the offer.
//
// The strategy opens at the brief's Target and concedes as far as its Limit.
// With no Limit, it concedes up to a quarter of the Target. With no Target, a
// seller opens at the asking price, and a buyer as far below its Limit as the
// asking price is above it, three times over; failing that, either opens a
// quarter of the Limit away. A buyer never opens above the asking price.
//
// With a Seat in the brief it negotiates several issues, as a [Trader] or a [TimeDependent] can.
type Agent struct {
	Strategy Strategy
	Wording  prompt.Wording
}

// Respond implements [agent.Agent].
func (a Agent) Respond(ctx context.Context, view agent.View) (agent.Move, error) {
	if a.Strategy == nil {
		return agent.Move{}, errors.New("strategy.Agent has no Strategy")
	}
	if err := cmp.Or(ctx.Err(), view.Brief.Validate(view.Role)); err != nil {
		return agent.Move{}, err
	}
	if view.Brief.Seat != nil {
		return a.propose(view)
	}
	act := a.Strategy.Decide(newPosition(view))
	if act.State == dialogue.Accept && view.Transcript.OfferIsGuessed(view.Role.Other()) {
		act = dialogue.OfferOf(view.Transcript.LatestOffer(view.Role.Other()).Amount) // the deal now takes their yes
	}
	if act.State == dialogue.Accept && !act.Price.Valid {
		act.Price = view.Transcript.LatestOffer(view.Role.Other())
	}
	text, err := a.Wording.Say(view.Transcript, view.Role, act)
	if err != nil {
		return agent.Move{}, fmt.Errorf("the strategy's act: %w", err)
	}
	return agent.Move{Text: text, Act: act}, nil
}

func newPosition(view agent.View) Position {
	t, brief := view.Transcript, view.Brief
	p := Position{Role: view.Role, Opening: brief.Target.Amount, Limit: brief.Limit.Amount,
		Mine: t.Offers(view.Role), Theirs: t.Offers(view.Role.Other()), unit: t.Currency.Unit()}
	quarter := func(m dialogue.Money) dialogue.Money { return dialogue.Money(p.favour()) * (m / 4) }
	switch gap := t.Asking.Amount - p.Limit; {
	case !brief.Limit.Valid:
		p.Limit = p.Opening - quarter(p.Opening)
	case brief.Target.Valid:
	case t.Asking.Valid && gap >= 0 && view.Role == dialogue.Seller:
		p.Opening = t.Asking.Amount
	case t.Asking.Valid && gap > 0 && view.Role == dialogue.Buyer:
		p.Opening = max(p.Limit-3*gap, p.Limit/2)
	default:
		p.Opening = p.Limit + quarter(p.Limit)
	}
	if view.Role == dialogue.Buyer && t.Asking.Valid && t.Asking.Amount > 0 {
		p.Opening = min(p.Opening, t.Asking.Amount)
	}
	p.Tick = p.tickFor(math.Abs(float64(p.Opening - p.Limit)))
	// With no cap, plan as if there were the usual one, and then stay at the limit.
	after := cmp.Or(t.MaxTurns, max(20, len(t.Turns)+2)) - len(t.Turns) - 1
	p.TurnsLeft, p.TheirTurnsLeft = (after+1)/2-1, after/2
	return p
}
