package agent

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// Chat is an agent in talk with a person, who keeps to no turns. Like an agent
// it keeps no state, and is safe for concurrent use.
//
// Only an unmistakable act binds the person: a button, passed to [Chat.Act], or a
// message that is wholly an offer, a yes or a cancellation, with no word left over.
//
//   - To anything else that may be a yes or an offer, the agent sets out the deal and asks.
//   - The agent says when a deal is made, and when it is off. Small talk leaves it standing.
//   - Messages in a row become one turn, and talk can go on after any ending but the cap.
//   - Once the person has moved on from an offer, the agent asks before it accepts it.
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
	// Labeler guesses at a message that is not wholly one act. If it is nil or fails, [label.Rules] do.
	Labeler label.Labeler
	// Logger, if set, gets a record of each reply and failure, with none of the text.
	Logger *slog.Logger
	// Wording has the chat's own sentences. The default is the Agent's Wording, if it has one.
	Wording prompt.Wording
}

// Reply adds the person's messages to t, and then the agent's answer. With no
// messages, the agent speaks first. The note's Usage covers the labeler too.
//
// If the agent fails, the transcript that is returned has the messages: keep it,
// and call Reply again with or without more.
//
// The error is [dialogue.ErrOver] at the cap on turns. So it is for talk that leaves
// a deal standing, and then the transcript that is returned has that talk and its answer.
func (c Chat) Reply(ctx context.Context, t dialogue.Transcript, messages ...string) (dialogue.Transcript, Note, error) {
	c, err := c.readyFor(t)
	switch {
	case err != nil:
		return t, Note{}, err
	case c.Brief.Seat != nil:
		return c.replyInGame(ctx, t, messages)
	}
	var listening *llm.Usage
	talk := listen(t, c.Role)
	for _, text := range messages {
		said, err := c.read(ctx, talk.Transcript, text)
		listening = addUsage(listening, said.guess.Usage)
		if err == nil {
			err = talk.hear(said, c.Brief)
		}
		if err != nil {
			return t, Note{Usage: listening}, err
		}
	}
	answered, note, err := c.answer(ctx, talk)
	note.Usage = addUsage(note.Usage, listening)
	return answered, note, c.finish(ctx, answered, note, err)
}

// Act is [Chat.Reply] for a button, which cannot be misread. The act is an offer, made with
// [dialogue.OfferOf], an Accept, or a Breakdown, which leaves the talk or calls off its deal.
// Give an Accept the Price that the button showed: it is an error if that is no longer on offer.
func (c Chat) Act(ctx context.Context, t dialogue.Transcript, act dialogue.Act) (dialogue.Transcript, Note, error) {
	c, err := c.readyFor(t)
	if err = cmp.Or(err, act.Validate()); err != nil {
		return t, Note{}, err
	}
	if c.Brief.Seat != nil {
		return c.actInGame(ctx, t, act)
	}
	talk := listen(t, c.Role)
	pressed, err := c.press(t, act)
	if err == nil {
		err = talk.hear(pressed, c.Brief)
	}
	if err != nil {
		return t, Note{}, err
	}
	answered, note, err := c.answer(ctx, talk)
	return answered, note, c.finish(ctx, answered, note, err)
}

// readyFor returns the chat with its defaults set, and what keeps it from going on with t.
func (c Chat) readyFor(t dialogue.Transcript) (Chat, error) {
	c.Role, c.Logger = cmp.Or(c.Role, dialogue.Seller), cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.Wording = wordingOf(c.Wording, c.Agent)
	return c, cmp.Or(errors.Join(c.Brief.Validate(c.Role), t.Validate()), c.view(t).checkGame())
}

func (c Chat) view(t dialogue.Transcript) View {
	return View{Role: c.Role, Brief: c.Brief, Transcript: t}
}

// finish logs a reply that has not failed, and returns its error.
func (c Chat) finish(ctx context.Context, t dialogue.Transcript, note Note, err error) error {
	if err != nil {
		return err
	}
	last := t.Turns[len(t.Turns)-1]
	attrs := []slog.Attr{
		slog.Int("turn", len(t.Turns)), slog.String("role", string(last.Role)),
		slog.String("state", string(last.State)), slog.String("outcome", string(t.Outcome().End)),
	}
	if price := cmp.Or(last.Price, t.Outcome().Deal); price.Valid {
		attrs = append(attrs, slog.String("price", t.Format(price.Amount)))
	}
	if len(note.Flags) > 0 {
		attrs = append(attrs, slog.Any("flags", note.Flags))
	}
	if note.Usage != nil {
		attrs = append(attrs, slog.Int("input_tokens", note.Usage.Input), slog.Int("output_tokens", note.Usage.Output))
	}
	c.Logger.LogAttrs(ctx, slog.LevelInfo, "reply", attrs...)
	return nil
}
