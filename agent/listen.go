package agent

import (
	"cmp"
	"slices"

	"github.com/haggle/haggle/agent/internal/typed"
	"github.com/haggle/haggle/dialogue"
)

// listening is a [Chat]'s transcript while the person's messages are added to it.
type listening struct {
	dialogue.Transcript
	agent, person dialogue.Role
	// stands says that an ending from before these messages still holds.
	stands bool
	// hasUndone says that these messages have undone a deal.
	hasUndone bool
	// last is the latest message, if there has been one.
	last message
}

func listen(t dialogue.Transcript, agent dialogue.Role) *listening {
	end := t.Outcome().End
	t.Turns = slices.Clone(t.Turns)
	hasEnded := end == dialogue.Agreed || end == dialogue.BrokeDown
	return &listening{Transcript: t, agent: agent, person: agent.Other(), stands: hasEnded}
}

func (l *listening) isFull() bool { return l.MaxTurns > 0 && len(l.Turns) >= l.MaxTurns }

func (l *listening) hear(m message, brief Brief) error {
	deal, isFirst := l.Outcome().Deal, l.last.text == ""
	l.last = m
	switch {
	case l.stands && deal.Valid && !m.undoes(deal.Amount, l.person), l.stands && !deal.Valid && !m.returns():
		return l.addSmallTalk(m)
	case l.stands && deal.Valid:
		l.stands, l.hasUndone, l.Transcript = false, true, l.Reopen()
		l.dropOffers(deal)
		m.Corrects = false // the deal is what it corrects
		if m.Kind == typed.Cancel {
			m.Kind = typed.Leave
		}
		if l.isFull() {
			return nil // the deal is off, though there is no room to say so
		}
	case l.isFull() && isFirst:
		return dialogue.ErrOver
	}
	l.stands = false
	return l.addMove(m, brief)
}

// returns reports whether a message takes up talk that has broken down. "Sorry about that" does not.
func (m message) returns() bool {
	mayBargain := m.Asks || m.MayClose || m.guess.State == dialogue.Offer || isVouched(m.guess) && m.guess.Price.Valid
	return m.Kind == typed.Offer || m.Kind == typed.Closing || m.Kind == typed.Unexplained && mayBargain
}

// addSmallTalk adds a message after the ending.
func (l *listening) addSmallTalk(m message) error {
	switch _, isInARow := lastTurnOf(l.Transcript, l.person); {
	case isInARow:
		l.Turns[len(l.Turns)-1].Text += "\n" + m.text
	case l.isFull():
		return dialogue.ErrOver
	default:
		l.Turns = append(l.Turns, smallTalk(l.person, m.text, m.guess.Labeler))
	}
	return nil
}

func smallTalk(role dialogue.Role, text, labeler string) dialogue.Turn {
	return dialogue.Turn{Role: role, Text: text, Act: dialogue.Act{State: dialogue.Chitchat}, Labeler: labeler, Sure: true}
}

// addMove adds a message to talk that is open, or that it opens again.
func (l *listening) addMove(m message, brief Brief) error {
	earlier, isInARow := lastTurnOf(l.Transcript, l.person)
	if isInARow {
		l.Turns = l.Turns[:len(l.Turns)-1]
	}
	l.Transcript = l.Reopen()
	turn := dialogue.Turn{Role: l.person, Text: m.text, Labeler: cmp.Or(m.guess.Labeler, "rules")}
	turn.Act, turn.Sure = m.act(l.Transcript, l.agent)
	if isInARow && m.IsOnlyPlans && binds(earlier) {
		turn.Act, turn.Sure, m.Asks = dialogue.Act{State: dialogue.Chitchat}, true, false
	}
	if isInARow {
		turn = joinTurns(earlier, turn, m.Asks)
	}
	turn = l.bindLoosely(turn, brief)
	if isYes := turn.State == dialogue.Accept; !isYes {
		theirs, takesItBack := l.LatestOffer(l.person), m.Corrects || m.Kind == typed.Cancel
		hasDeclined := m.answersTerms && theirs == l.LatestOffer(l.agent)
		if takesItBack && !isInARow || hasDeclined {
			l.dropOffers(theirs)
		}
		l.doubtOffers()
	}
	heard, err := l.Append(turn)
	l.Transcript = heard
	return err
}

// lastTurnOf returns the transcript's last turn, if role spoke it.
func lastTurnOf(t dialogue.Transcript, role dialogue.Role) (dialogue.Turn, bool) {
	if n := len(t.Turns); n > 0 && t.Turns[n-1].Role == role {
		return t.Turns[n-1], true
	}
	return dialogue.Turn{}, false
}

func binds(turn dialogue.Turn) bool {
	return turn.State == dialogue.Offer || turn.State == dialogue.Accept
}

// joinTurns lets the later message decide, unless it is thanks or a question. An
// unexplained message beside an offer or a yes may be its condition, so that is then unsure.
func joinTurns(earlier, later dialogue.Turn, laterAsks bool) dialogue.Turn {
	joined := later
	switch {
	case later.State == dialogue.Chitchat && earlier.State == dialogue.Chitchat:
		joined.Sure = earlier.Sure && later.Sure
	case later.State == dialogue.Chitchat:
		joined = earlier
		joined.Sure = earlier.Sure && (!laterAsks || earlier.State != dialogue.Accept)
	case later.State == dialogue.Accept && earlier.State == dialogue.Offer: // "450", "deal" is no yes to a higher price
		joined.Act, joined.Sure = earlier.Act, false
	case later.State == dialogue.Accept && earlier.State != dialogue.Accept && earlier.State != dialogue.Chitchat:
		joined.Sure = false
	case binds(later):
		joined.Sure = later.Sure && earlier.Sure
	case binds(earlier) && !later.Sure:
		joined.Act = earlier.Act
	}
	joined.Text = earlier.Text + "\n" + later.Text
	return joined
}

// bindLoosely keeps the person from what they may not have meant. A guessed yes, or an offer
// above the agent's own price, becomes a guessed offer of that price, for the agent to ask about.
func (l *listening) bindLoosely(turn dialogue.Turn, brief Brief) dialogue.Turn {
	standing := l.LatestOffer(l.agent)
	own := standing
	if !own.Valid && l.agent == dialogue.Seller && (l.Asking.Valid || brief.Target.Valid) {
		own = dialogue.PriceOf(max(l.Asking.Amount, brief.Target.Amount))
	}
	overpays := turn.State == dialogue.Offer && own.Valid && l.person.Prefers(own.Amount, turn.Price.Amount)
	switch {
	case turn.State == dialogue.Accept && !standing.Valid:
		turn.Act, turn.Sure = dialogue.Act{State: dialogue.Pondering}, false
	case turn.State == dialogue.Accept && !turn.Sure, overpays:
		turn.Act, turn.Sure = dialogue.OfferOf(own.Amount), false
	}
	return turn
}

func (l *listening) dropOffers(price dialogue.Price) {
	for i, turn := range l.Turns {
		if turn.Role == l.person && turn.State == dialogue.Offer && turn.Price == price {
			l.Turns[i].Act = dialogue.Act{State: dialogue.Pondering}
		}
	}
}

func (l *listening) doubtOffers() {
	for i, turn := range l.Turns {
		if turn.Role == l.person && turn.State == dialogue.Offer {
			l.Turns[i].Labeler, l.Turns[i].Sure = cmp.Or(turn.Labeler, "speaker"), false
		}
	}
}
