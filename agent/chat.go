package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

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
//   - Talk ends only on a sure reading. The agent asks about a guessed yes too.
//   - The person is never held to more than the agent has asked.
//
// With a Seat in the Brief, the talk is over several issues. No labeler is used, and an ending is final:
// the person acts only by <proposal>issue: option; …</proposal>, <accept/> or <leave/>, and a message
// whose tags cannot be read is an error that says why.
type Chat struct {
	// Agent should be a strategy.Agent, a [Voice] or a [Guard]. A bare [LLM] keeps to no limit.
	Agent Agent
	// Fallback, if set, answers when Agent fails. The turn is flagged [FellBack].
	Fallback Agent
	// Role is the side that the agent plays. The default is the seller.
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
	view := View{Role: c.Role, Brief: c.Brief, Transcript: t}
	if err := cmp.Or(errors.Join(c.Brief.Validate(c.Role), t.Validate()), view.checkGame()); err != nil {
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
		slog.Int("turn", len(t.Turns)), slog.String("role", string(last.Role)),
		slog.String("state", string(last.State)),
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
