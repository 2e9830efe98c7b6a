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
)

// answer adds the agent's turn.
func (c Chat) answer(ctx context.Context, talk *listening) (dialogue.Transcript, Note, error) {
	t, outcome, hasHeard := talk.Transcript, talk.Outcome(), talk.last.text != ""
	if outcome.End == dialogue.Open || !hasHeard {
		answered, note, err := c.negotiate(ctx, t)
		if err == nil && talk.hasUndone && answered.Outcome().End == dialogue.Open && !c.lacksNewSentences() {
			last := &answered.Turns[len(answered.Turns)-1]
			var off string
			off, err = c.say("say_off", t, dialogue.Price{})
			last.Text = joinSentences(off, last.Text)
		}
		return answered, note, err
	}
	var note Note
	var err error
	if !talk.isFull() {
		t, note, err = c.remark(ctx, talk)
	}
	if err == nil && talk.stands && outcome.Deal.Valid {
		err = dialogue.ErrOver
	}
	return t, note, err
}

// negotiate has the agent, or else the fallback, move in talk that is open.
func (c Chat) negotiate(ctx context.Context, t dialogue.Transcript) (dialogue.Transcript, Note, error) {
	if err := mayTakeTurn(ctx, t, c.Role); err != nil {
		return t, Note{}, err
	}
	answered, failed, err := c.step(ctx, c.Agent, t, c.Labeler)
	if err == nil || ctx.Err() != nil {
		return answered, failed, err
	}
	c.Logger.WarnContext(ctx, "the agent failed", "error", err, "fallback", c.Fallback != nil)
	if c.Fallback == nil {
		return t, failed, err
	}
	answered, note, fallbackErr := c.step(ctx, c.Fallback, t, nil)
	note.Reasoning = joinLines(note.Reasoning, "The fallback answered: "+err.Error())
	note.Flags, note.Usage = append(slices.Clip(note.Flags), FellBack), addUsage(note.Usage, failed.Usage)
	if fallbackErr != nil {
		return t, note, errors.Join(err, fmt.Errorf("the fallback: %w", fallbackErr))
	}
	return answered, note, nil
}

// step is [Step], but after a guess at what the person meant, it sets out the deal and asks.
func (c Chat) step(
	ctx context.Context, a Agent, t dialogue.Transcript, labeler label.Labeler,
) (dialogue.Transcript, Note, error) {
	person := c.Role.Other()
	theirs, hasSpoken := lastTurnOf(t, person)
	isUnclear := hasSpoken && !theirs.Sure && theirs.State != dialogue.Chitchat
	if c.Brief.Seat != nil || !isUnclear && !t.OfferIsGuessed(person) {
		return Step(ctx, a, c.view(t), labeler)
	}
	decider, voice := withoutVoice(a)
	turn, note, err := takeTurn(ctx, decider, c.view(t), labeler)
	if err != nil {
		return t, note, err
	}
	meetsGuess := t.OfferIsGuessed(person) && (turn.State == dialogue.Accept || turn.Price == t.LatestOffer(person))
	move := Move{Text: turn.Text, Act: turn.Act, Note: note}
	switch {
	case meetsGuess, isUnclear && turn.State == dialogue.Offer && !c.lacksNewSentences():
		move, err = c.setOutTerms(ctx, t, move, voice)
	case voice != nil:
		move, err = voice.word(ctx, c.view(t), move, statement)
	}
	if err != nil {
		return t, move.Note, err
	}
	turn.Text, turn.Act = move.Text, move.Act
	answered, err := t.Append(turn)
	return answered, move.Note, err
}

// setOutTerms turns an offer, or an acceptance, into the question that a yes may answer.
func (c Chat) setOutTerms(ctx context.Context, t dialogue.Transcript, move Move, voice *Voice) (Move, error) {
	isAcceptance := move.Act.State == dialogue.Accept
	if isAcceptance {
		move.Act = dialogue.OfferOf(t.LatestOffer(c.Role.Other()).Amount)
	}
	price := move.Act.Price
	confirm, errConfirm := c.say("say_confirm", t, price)
	offer, errOffer := c.say("say_offer", t, price)
	listed, errListed := c.say("say_listed", t, price)
	ask, errAsk := c.say("say_ask", t, price)
	switch err := errors.Join(errConfirm, errOffer, errListed, errAsk); {
	case err != nil:
		return move, err
	case c.lacksNewSentences():
		move.Text = confirm
		return move, nil
	case isAcceptance, move.Text == confirm:
		move.Text = offer
	}
	plain := joinSentences(move.Text, listed, ask)
	if voice == nil {
		move.Text = plain
		return move, nil
	}
	move.Text = joinSentences(move.Text, ask)
	move, err := voice.word(ctx, c.view(t), move, question)
	// No model is trusted to keep the words that rule a condition out.
	move.Text = joinSentences(move.Text, listed)
	if slices.Contains(move.Flags, Unvoiced) {
		move.Text = plain
	}
	return move, err
}

// hasAsked reports whether the agent's latest turn set out the deal and asked.
func (c Chat) hasAsked(t dialogue.Transcript) bool {
	if _, isInARow := lastTurnOf(t, c.Role.Other()); isInARow {
		t.Turns = t.Turns[:len(t.Turns)-1]
	}
	turn, _ := lastTurnOf(t, c.Role)
	hasSaid := func(name string) bool {
		sentence, err := c.say(name, t, turn.Price)
		return err == nil && sentence != "" && strings.Contains(turn.Text, sentence)
	}
	return turn.State == dialogue.Offer && (hasSaid("say_listed") || hasSaid("say_confirm"))
}

// remark says how talk that has ended stands. A voice answers a question first.
func (c Chat) remark(ctx context.Context, talk *listening) (dialogue.Transcript, Note, error) {
	t, deal, heard := talk.Transcript, talk.Outcome().Deal, talk.last
	name := "say_off"
	if deal.Valid {
		name = "say_deal"
	}
	text, err := c.say(name, t, deal)
	move := Move{Text: text, Act: dialogue.Act{State: dialogue.Chitchat, Price: deal}}
	isContent := heard.Kind >= typed.Courtesy && heard.Kind <= typed.Closing
	switch _, voice := withoutVoice(c.Agent); {
	case err != nil || !deal.Valid:
	case heard.Asks && voice != nil:
		move, err = voice.word(ctx, c.view(t), move, reminder)
	case talk.stands && !isContent && !c.lacksNewSentences():
		hint, hintErr := c.say("say_how_to_cancel", t, deal)
		move.Text, err = joinSentences(text, hint), cmp.Or(err, hintErr)
	}
	if err != nil {
		return t, move.Note, err
	}
	t.Turns = append(t.Turns, smallTalk(c.Role, move.Text, "speaker"))
	return t, move.Note, nil
}

// withoutVoice returns the agent that decides for a, and a's voice, if it has one that can speak.
func withoutVoice(a Agent) (Agent, *Voice) {
	voice, _ := a.(*Voice)
	if value, isVoice := a.(Voice); isVoice {
		voice = &value
	}
	if voice == nil || voice.Agent == nil || voice.Model == nil {
		return a, nil
	}
	return voice.Agent, voice
}
