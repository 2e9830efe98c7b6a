package agent

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
)

// hear adds one of the person's messages. It returns t as it was on an error.
func (c Chat) hear(ctx context.Context, t dialogue.Transcript, text string) (dialogue.Transcript, *llm.Usage, error) {
	if c.Brief.Seat != nil {
		heard, err := c.hearTags(t, text)
		return heard, nil, err
	}
	person, open := c.Role.Other(), t.Reopen()
	if strings.TrimSpace(text) == "" {
		return t, nil, fmt.Errorf("the %s's message is blank", person)
	}
	if open.Outcome().End == dialogue.TimedOut {
		return t, nil, dialogue.ErrOver
	}
	reading, err := c.read(ctx, t, text)
	if err != nil {
		return t, reading.Usage, err
	}
	turn := reading.Turn(person, text)
	if deal := t.Outcome().Deal; deal.Valid && leavesDealStanding(turn, deal.Amount) {
		return t, reading.Usage, dialogue.ErrOver
	}
	if earlier, isInARow := lastTurnOf(open, person); isInARow {
		open.Turns = open.Turns[:len(open.Turns)-1]
		turn = joinTurns(earlier, turn)
	}
	turn = bindLoosely(open, turn)
	if asked := priceAsked(open, c.Role); asked.Valid && turn.State != dialogue.Accept {
		// Anything but a yes answers the question, which is not to be asked again and again.
		dropOffers(open.Turns, person, asked)
		if turn.Price == asked && !turn.Sure {
			turn.Act = dialogue.Act{State: dialogue.Pondering}
		}
	}
	if turn.State != dialogue.Accept {
		doubtOffers(open.Turns, person)
	}
	heard, err := open.Append(turn)
	if err != nil {
		return t, reading.Usage, err
	}
	return heard, reading.Usage, nil
}

func (c Chat) read(ctx context.Context, t dialogue.Transcript, text string) (label.Reading, error) {
	var spent *llm.Usage
	if c.Labeler != nil {
		reading, err := c.Labeler.Label(ctx, clipped(t), c.Role.Other(), clip(text))
		if err == nil || ctx.Err() != nil {
			return reading, err
		}
		spent = reading.Usage
		c.Logger.WarnContext(ctx, "the labeler failed, so the rules read the message", "error", err)
	}
	reading, err := label.Rules{}.Label(ctx, t, c.Role.Other(), text)
	reading.Usage = spent
	return reading, cmp.Or(err, ctx.Err())
}

// leavesDealStanding is true for "Thanks!", for another yes, and for "I'll bring $500 for the $445."
func leavesDealStanding(turn dialogue.Turn, deal dialogue.Money) bool {
	if turn.State == dialogue.Offer {
		return !turn.Role.Prefers(turn.Price.Amount, deal)
	}
	return turn.State == dialogue.Accept || turn.State == dialogue.Chitchat && turn.Sure
}

// lastTurnOf returns the transcript's last turn, if role spoke it.
func lastTurnOf(t dialogue.Transcript, role dialogue.Role) (dialogue.Turn, bool) {
	if n := len(t.Turns); n > 0 && t.Turns[n-1].Role == role {
		return t.Turns[n-1], true
	}
	return dialogue.Turn{}, false
}

// joinTurns lets the later message decide, unless it is small talk. Small talk
// that is a guess, and no question, may have taken the earlier one back.
func joinTurns(earlier, later dialogue.Turn) dialogue.Turn {
	joined := later
	if later.State == dialogue.Chitchat {
		joined = earlier
		joined.Sure = earlier.Sure && (later.Sure || strings.ContainsAny(later.Text, "?？"))
	}
	joined.Text = earlier.Text + "\n" + later.Text
	return joined
}

// bindLoosely keeps the person from what they may not have meant. A guessed yes, or an
// offer above the agent's own price, becomes a guessed offer of that price, for the agent to ask about.
func bindLoosely(t dialogue.Transcript, turn dialogue.Turn) dialogue.Turn {
	standing := t.LatestOffer(turn.Role.Other())
	overpays := turn.State == dialogue.Offer && standing.Valid && turn.Role.Prefers(standing.Amount, turn.Price.Amount)
	switch {
	case turn.State == dialogue.Breakdown && !turn.Sure, turn.State == dialogue.Accept && !standing.Valid:
		turn.Act, turn.Sure = dialogue.Act{State: dialogue.Pondering}, false
	case turn.State == dialogue.Accept && !turn.Sure, overpays:
		turn.Act, turn.Sure = dialogue.OfferOf(standing.Amount), false
	}
	return turn
}

// priceAsked returns the other side's guessed offer, if role has just put it back to them.
func priceAsked(t dialogue.Transcript, role dialogue.Role) dialogue.Price {
	turn, _ := lastTurnOf(t, role)
	if turn.State == dialogue.Offer && t.OfferIsGuessed(role.Other()) && turn.Price == t.LatestOffer(role.Other()) {
		return turn.Price
	}
	return dialogue.Price{}
}

func dropOffers(turns []dialogue.Turn, role dialogue.Role, price dialogue.Price) {
	for i, turn := range turns {
		if turn.Role == role && turn.Price == price {
			turns[i].Act = dialogue.Act{State: dialogue.Pondering}
		}
	}
}

func doubtOffers(turns []dialogue.Turn, role dialogue.Role) {
	for i, turn := range turns {
		if turn.Role == role && turn.State == dialogue.Offer {
			turns[i].Labeler, turns[i].Sure = cmp.Or(turn.Labeler, "speaker"), false
		}
	}
}
