package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent/internal/typed"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
)

// message is one thing that a person typed or pressed.
type message struct {
	typed.Message
	text string
	// guess is the labeler's reading, which counts only if the message is unexplained.
	guess label.Reading
	// answersTerms says that the agent has just set out the deal and asked.
	answersTerms bool
}

// Less than this share of a deal, or as far above it, is a time or a house number, and no new price.
const leastPlausibleShare = 0.5

func (c Chat) read(ctx context.Context, t dialogue.Transcript, text string) (message, error) {
	person := c.Role.Other()
	if strings.TrimSpace(text) == "" {
		return message{}, fmt.Errorf("the %s's message is blank", person)
	}
	guess, err := c.guess(ctx, t, text)
	m := message{text: text, guess: guess, answersTerms: c.hasAsked(t)}
	m.Message = typed.Read(text, c.Brief.Item, person, t.Currency)
	// Few phrases of other languages are known, so there a model may read an answer to the question, and a goodbye.
	isAbroad := t.Locale != "" && !strings.HasPrefix(strings.ToLower(t.Locale), "en")
	isDecisive := guess.State == dialogue.Breakdown || guess.State == dialogue.Accept && m.answersTerms
	switch {
	case guess.Sure && guess.Labeler == "speaker": // a program's own way to pass a button
		m.Message = meaningOf(guess.Act, t.LatestOffer(c.Role))
	case m.Kind == typed.Unexplained && isAbroad && isDecisive && isVouched(guess):
		m.Message = meaningOf(guess.Act, t.LatestOffer(c.Role))
	case m.Kind != typed.Unexplained:
		m.guess.Labeler = "rules"
	}
	return m, err
}

func (c Chat) guess(ctx context.Context, t dialogue.Transcript, text string) (label.Reading, error) {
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

// press puts a button's act into words.
func (c Chat) press(t dialogue.Transcript, act dialogue.Act) (message, error) {
	deal := t.Outcome().Deal
	onOffer := cmp.Or(deal, t.LatestOffer(c.Role))
	switch {
	case act.Terms != "":
		return message{}, errors.New("the act proposes terms, and the brief has no Seat")
	case act.State != dialogue.Accept:
	case !onOffer.Valid:
		return message{}, errors.New("no price is on offer")
	case act.Price.Valid && act.Price != onOffer:
		return message{}, fmt.Errorf("the price is now %s, not %s", t.Format(onOffer.Amount), t.Format(act.Price.Amount))
	default:
		act.Price = onOffer
	}
	text, err := c.Wording.Say(t, c.Role.Other(), act)
	if act.State == dialogue.Breakdown && deal.Valid {
		text, err = c.say("say_cancel", t, deal)
	}
	pressed := label.Reading{Labeler: "speaker"}
	return message{Message: meaningOf(act, onOffer), text: text, guess: pressed, answersTerms: c.hasAsked(t)}, err
}

// meaningOf returns the whole message that is the given act. To name the price on offer is to take it.
func meaningOf(act dialogue.Act, onOffer dialogue.Price) typed.Message {
	price := cmp.Or(act.Price, onOffer)
	switch {
	case (act.State == dialogue.Offer || act.State == dialogue.Accept) && price.Valid:
		return typed.Message{Kind: typed.Offer, Price: price.Amount}
	case act.State == dialogue.Breakdown:
		return typed.Message{Kind: typed.Leave}
	case act.State == dialogue.Chitchat:
		return typed.Message{Kind: typed.Courtesy}
	}
	return typed.Message{Kind: typed.No}
}

// undoes reports whether a message calls off a deal, or bargains for a better one.
// A number by itself does not: it is as likely a time or an address.
func (m message) undoes(deal dialogue.Money, person dialogue.Role) bool {
	isMeant := m.Corrects || m.Refuses || len(m.Strays) == 0
	isPlausible := float64(min(m.Price, deal)) >= leastPlausibleShare*float64(max(m.Price, deal))
	return m.Kind == typed.Cancel || m.Kind == typed.Leave ||
		m.Kind == typed.Offer && isMeant && isPlausible && person.Prefers(m.Price, deal)
}

// act returns what a message does after the given turns, which end in the agent's, and whether that is sure.
func (m message) act(before dialogue.Transcript, agent dialogue.Role) (act dialogue.Act, isSure bool) {
	accept, standing := dialogue.Act{State: dialogue.Accept}, before.LatestOffer(agent)
	namesStanding := dialogue.PriceOf(m.Price) == standing
	switch m.Kind {
	case typed.Unexplained:
		return m.guessedAct()
	case typed.Courtesy:
		return dialogue.Act{State: dialogue.Chitchat}, true
	case typed.Leave:
		return dialogue.Act{State: dialogue.Breakdown}, true
	case typed.Nod: // After "I'll think about it", an "ok" is a goodbye, whatever was asked.
		return accept, m.answersTerms && before.Turns[max(0, len(before.Turns)-2)].State == dialogue.Offer
	case typed.PaddedYes:
		return accept, m.answersTerms
	case typed.Yes:
		return accept, m.answersTerms || endsInPlainOffer(before)
	case typed.Closing:
		last, _ := lastTurnOf(before, agent)
		return accept, last.State == dialogue.Offer
	case typed.Offer:
		if !namesStanding {
			return dialogue.OfferOf(m.Price), true
		} else if !m.Refuses {
			return accept, !m.IsTentative // "480?" may be disbelief
		}
	default:
	}
	return dialogue.Act{State: dialogue.Pondering}, true
}

// guessedAct is never sure of anything that binds.
func (m message) guessedAct() (act dialogue.Act, isSure bool) {
	guess := m.guess
	// The 21 of "pit to pit 21?" is no offer.
	isStray := slices.Contains(m.Strays, guess.Price.Amount) && !isVouched(guess) && (m.Asks || !guess.Sure)
	switch {
	case guess.State == dialogue.Breakdown && guess.Sure:
		return guess.Act, true
	case guess.State == dialogue.Offer && !isStray:
		return guess.Act, false
	case guess.State == dialogue.Accept, m.MayClose:
		return dialogue.Act{State: dialogue.Accept}, false
	case m.PutsOff:
		return dialogue.Act{State: dialogue.Pondering}, true
	case guess.State != dialogue.Offer && m.Asks:
		return dialogue.Act{State: dialogue.Chitchat}, false
	}
	return dialogue.Act{State: dialogue.Pondering}, false
}

// endsInPlainOffer reports whether a yes now could only be to the agent's price:
// neither side has just asked anything else, and the person has not just said no.
func endsInPlainOffer(t dialogue.Transcript) bool {
	n := len(t.Turns)
	if n == 0 || t.Turns[n-1].State != dialogue.Offer {
		return false
	}
	asks := func(turn dialogue.Turn) bool { return asksOtherThan(turn.Price, turn.Text, t.Currency) }
	if n == 1 {
		return !asks(t.Turns[0])
	}
	theirs := t.Turns[n-2]
	isGreeting := theirs.State == dialogue.Chitchat && n <= 3 // later, it may be a goodbye
	return !asks(t.Turns[n-1]) && theirs.Sure && (isGreeting || theirs.State == dialogue.Offer && !asks(theirs))
}
