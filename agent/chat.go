package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
)

// Chat is an agent in talk with a person, who keeps to no turns. Like an agent
// it keeps no state, and is safe for concurrent use.
//
//   - Messages in a row become one turn.
//   - A message after a yes or a goodbye takes that back, and talk goes on.
//   - Once the person has moved on from an offer, it counts as guessed, since
//     they may have taken it back. The agent asks before it accepts it.
//   - Talk ends only on a sure reading, or on a yes to such a question.
type Chat struct {
	// Agent should be a strategy.Agent, a [Voice] or a [Guard]. A bare [LLM] keeps to no limit.
	Agent Agent
	// Fallback, if set, answers when Agent fails. The turn is flagged [FellBack].
	Fallback Agent
	// Role is the agent's. The default is the seller.
	Role  dialogue.Role
	Brief Brief
	// Labeler reads the person. If it is nil or fails, [label.Rules] do.
	Labeler label.Labeler
	// Logger, if set, gets a record of each reply and failure, with none of the text.
	Logger *slog.Logger
}

// Reply adds the person's messages to t and then, unless they end the talk, the
// agent's answer. With no messages, the agent speaks first. The note's Usage
// covers the labeler too.
//
// If the agent fails, the transcript that is returned has the messages: keep it,
// and call Reply again with or without more. The error is [dialogue.ErrOver] at
// the cap on turns, and for small talk after a deal, which leaves the deal standing.
func (c Chat) Reply(ctx context.Context, t dialogue.Transcript, messages ...string) (dialogue.Transcript, Note, error) {
	c.Role, c.Logger = cmp.Or(c.Role, dialogue.Seller), cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	if err := errors.Join(c.Brief.Validate(c.Role), t.Validate()); err != nil {
		return t, Note{}, err
	}
	var listening *llm.Usage
	given := t
	for i, message := range messages {
		heard, usage, err := c.hear(ctx, t, message)
		listening = addUsage(listening, usage)
		if followsTheirOwnYes := i > 0 && errors.Is(err, dialogue.ErrOver); err != nil && !followsTheirOwnYes {
			return given, Note{Usage: listening}, err
		}
		t = heard
	}
	var note Note
	var err error
	if len(messages) == 0 || t.Outcome().End == dialogue.Open {
		t, note, err = c.answer(ctx, t)
	}
	note.Usage = addUsage(note.Usage, listening)
	if err == nil {
		c.log(ctx, t, note)
	}
	return t, note, err
}

// hear returns t as it was on an error.
func (c Chat) hear(ctx context.Context, t dialogue.Transcript, text string) (dialogue.Transcript, *llm.Usage, error) {
	person, open := c.Role.Other(), t.Reopen()
	if strings.TrimSpace(text) == "" {
		return t, nil, fmt.Errorf("the %s's message is blank", person)
	} else if open.Outcome().End == dialogue.TimedOut {
		return t, nil, dialogue.ErrOver
	}
	reading, err := c.read(ctx, open, text)
	if err != nil {
		return t, reading.Usage, err
	}
	turn := reading.Turn(person, text)
	if deal := t.Outcome().Deal; deal.Valid && leavesDealStanding(turn, deal) {
		return t, reading.Usage, dialogue.ErrOver
	}
	earlier, isInARow := lastTurnOf(open, person)
	if isInARow {
		open.Turns = open.Turns[:len(open.Turns)-1]
		turn = joinTurns(earlier, turn)
	}
	wasAsked := askedToConfirm(open, c.Role)
	if turn = doubtEnding(open, turn, wasAsked); wasAsked && turn.State == dialogue.Pondering {
		open = open.Withdraw(person)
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

func leavesDealStanding(turn dialogue.Turn, deal dialogue.Price) bool {
	return turn.State == dialogue.Chitchat || turn.State == dialogue.Accept || turn.Sure && turn.Price == deal
}

// lastTurnOf returns the last turn of all, if it is role's.
func lastTurnOf(t dialogue.Transcript, role dialogue.Role) (dialogue.Turn, bool) {
	if n := len(t.Turns); n > 0 && t.Turns[n-1].Role == role {
		return t.Turns[n-1], true
	}
	return dialogue.Turn{}, false
}

// joinTurns lets the later message decide, unless it is small talk.
func joinTurns(earlier, later dialogue.Turn) dialogue.Turn {
	text := earlier.Text + "\n" + later.Text
	if later.State == dialogue.Chitchat {
		later = earlier
	}
	later.Text = text
	return later
}

// askedToConfirm reports that role has just put the other side's guessed offer back to them.
func askedToConfirm(t dialogue.Transcript, role dialogue.Role) bool {
	turn, _ := lastTurnOf(t, role)
	return turn.State == dialogue.Offer && t.OfferIsGuessed(role.Other()) && turn.Price == t.LatestOffer(role.Other())
}

// doubtEnding keeps talk open where the person may not have meant to end it.
// A guessed yes becomes a guessed offer of that price, which the agent will ask about.
func doubtEnding(t dialogue.Transcript, turn dialogue.Turn, wasAsked bool) dialogue.Turn {
	standing := t.LatestOffer(turn.Role.Other())
	switch {
	case turn.State == dialogue.Breakdown && !turn.Sure, turn.State == dialogue.Accept && !standing.Valid:
		turn.Act, turn.Sure = dialogue.Act{State: dialogue.Pondering}, false
	case turn.State == dialogue.Accept && !turn.Sure && !wasAsked:
		turn.Act = dialogue.OfferOf(standing.Amount)
	}
	return turn
}

func doubtOffers(turns []dialogue.Turn, role dialogue.Role) {
	for i, turn := range turns {
		if turn.Role == role && turn.State == dialogue.Offer {
			turns[i].Labeler, turns[i].Sure = cmp.Or(turn.Labeler, "speaker"), false
		}
	}
}

func (c Chat) answer(ctx context.Context, t dialogue.Transcript) (dialogue.Transcript, Note, error) {
	view := View{Role: c.Role, Brief: c.Brief, Transcript: t}
	if err := mayTakeTurn(ctx, t, c.Role); err != nil {
		return t, Note{}, err
	}
	answered, failed, err := Step(ctx, c.Agent, view, c.Labeler)
	if err == nil || ctx.Err() != nil {
		return answered, failed, err
	}
	c.Logger.WarnContext(ctx, "the agent failed", "error", err, "fallback", c.Fallback != nil)
	if c.Fallback == nil {
		return t, failed, err
	}
	answered, note, fallbackErr := Step(ctx, c.Fallback, view, nil)
	note.Reasoning = joinLines(note.Reasoning, "The fallback answered: "+err.Error())
	note.Flags, note.Usage = append(slices.Clip(note.Flags), FellBack), addUsage(note.Usage, failed.Usage)
	if fallbackErr != nil {
		return t, note, errors.Join(err, fmt.Errorf("the fallback: %w", fallbackErr))
	}
	return answered, note, nil
}

func (c Chat) log(ctx context.Context, t dialogue.Transcript, note Note) {
	last := t.Turns[len(t.Turns)-1]
	attrs := []slog.Attr{
		slog.Int("turn", len(t.Turns)), slog.String("role", string(last.Role)), slog.String("state", string(last.State)),
	}
	if last.Price.Valid {
		attrs = append(attrs, slog.String("price", t.Format(last.Price.Amount)))
	}
	if len(note.Flags) > 0 {
		attrs = append(attrs, slog.Any("flags", note.Flags))
	}
	if note.Usage != nil {
		attrs = append(attrs, slog.Int("input_tokens", note.Usage.Input), slog.Int("output_tokens", note.Usage.Output))
	}
	c.Logger.LogAttrs(ctx, slog.LevelInfo, "reply", attrs...)
}
