package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// Voice has a model put another agent's moves into its own words, in persona.
// The model is told the item, its description, the persona and the move, and
// never the target, the limit or the instructions. It answers questions from the
// description.
//
// Its text is read back. Unless the labeler is sure that it performs the act
// decided, and it names no other new amount, the model is asked once more. Then
// the agent's own sentence goes out instead, flagged [Unvoiced]. So it does if a call fails.
type Voice struct {
	// Agent must declare its acts, as a strategy.Agent does.
	Agent    Agent
	Model    llm.Model
	Sampling llm.Sampling
	Wording  prompt.Wording
	// Labeler reads the model's text. Nil means [label.Rules]; give one for other languages.
	Labeler label.Labeler
}

// Respond implements [Agent].
func (v Voice) Respond(ctx context.Context, view View) (Move, error) {
	if v.Agent == nil || v.Model == nil {
		return Move{}, errors.New("agent.Voice needs an Agent and a Model")
	}
	if view.Brief.Seat != nil {
		return Move{}, errors.New("agent.Voice words a price, and takes no game of several issues")
	}
	move, err := v.Agent.Respond(ctx, view)
	if err != nil {
		return move, err
	}
	if move.Act == (dialogue.Act{}) {
		return Move{}, errors.New("agent.Voice needs an Agent that declares its acts, such as a strategy.Agent")
	}
	t, other := view.Transcript, view.Role.Other()
	if t.OfferIsGuessed(other) && move.Act == dialogue.OfferOf(t.LatestOffer(other).Amount) {
		return v.word(ctx, view, move, question)
	}
	return v.word(ctx, view, move, statement)
}

// purpose is what a voice's words are for.
type purpose int

const (
	statement purpose = iota // of the move's act
	question                 // whether the move's price is a deal
	reminder                 // of a deal that has been made, at the move's price
)

// word returns the move in the model's words, or else in its own.
func (v Voice) word(ctx context.Context, view View, move Move, p purpose) (Move, error) {
	view.Transcript = clipped(view.Transcript)
	w := v.writer(view, move.Text)
	description := w.textIf(strings.TrimSpace(view.Brief.Description) != "", "voice_description")
	req := llm.Request{System: joinParagraphs(w.text("voice"), description, w.persona(view.Brief.Persona.Adjectives)),
		Messages: []llm.Message{{Role: llm.User, Text: w.text("voice_input")}}, Sampling: v.Sampling}
	if w.err != nil {
		return Move{}, w.err
	}
	said, problem := v.speak(ctx, req, view, &move, p)
	if fault, isInWords := errors.AsType[faultInWords](problem); isInWords {
		w.values["PROBLEM"] = fault.why
		if advice := w.text("voice_retry"); advice != "" {
			req.Messages = append(req.Messages,
				llm.Message{Role: llm.Assistant, Text: said}, llm.Message{Role: llm.User, Text: advice})
			move.Flags = append(slices.Clip(move.Flags), AskedAgain)
			said, problem = v.speak(ctx, req, view, &move, p)
		}
	}
	switch {
	case ctx.Err() != nil && problem != nil:
		return Move{Note: move.Note}, ctx.Err()
	case problem != nil:
		move.Reasoning = joinLines(move.Reasoning, "The voice was not used: "+problem.Error())
		move.Flags = append(slices.Clip(move.Flags), Unvoiced)
	default:
		move.Text = said
	}
	return move, nil
}

// A voice needs only the latest turns to sound as if it had been listening.
const turnsHeard = 4

func (v Voice) writer(view View, plain string) *writer {
	values := prompt.Values{
		"PRODUCT": view.Brief.Item, "DESCRIPTION": view.Brief.Description,
		"ROLE": strings.ToLower(v.Wording.Speaker(view.Role)), "MESSAGE": plain, "DIALOGUE": "-",
	}
	if turns := view.Transcript.Turns; len(turns) > 0 {
		values["DIALOGUE"] = v.Wording.Script(turns[max(0, len(turns)-turnsHeard):])
	}
	return &writer{wording: v.Wording, values: values}
}

// faultInWords is what a second try could mend, as it could not a failed call.
type faultInWords struct{ text, why string }

func (f faultInWords) Error() string { return fmt.Sprintf("%q: %s", f.text, f.why) }

// speak has the model word a move, and adds what that cost to the move's note.
func (v Voice) speak(ctx context.Context, req llm.Request, view View, move *Move, p purpose) (string, error) {
	speaker := LLM{Model: v.Model, Wording: v.Wording}
	resp, err := speaker.generate(ctx, req)
	move.Usage = addUsage(move.Usage, resp.Usage)
	if err != nil {
		return "", err
	}
	said, err := speaker.extract(resp, view, false)
	if err != nil {
		return "", err
	}
	t, act := view.Transcript, move.Act
	if act.State == dialogue.Accept {
		act.Price = t.LatestOffer(view.Role.Other())
	}
	// The model may go no further than the price decided, so that stands for the limit.
	reply := screenOf(view, act.Price.Amount, said.Text)
	rest := reply.WithoutFacts()
	reading, err := readOwn(ctx, v.Labeler, view, said.Text, rest)
	move.Usage = addUsage(move.Usage, reading.Usage)
	if err != nil {
		return "", err
	}
	namesPrice := !act.Price.Valid || declared.Names(rest, t.Currency, act.Price.Amount)
	isFaithful := reading.Act == act && reading.Sure
	keepsPrice := reading.State != dialogue.Breakdown && (reading.State != dialogue.Offer || reading.Price == act.Price)
	switch p {
	case question:
		isFaithful = keepsPrice && asksOnlyAboutDeal(said.Text, act.Price, t.Currency)
	case reminder:
		isFaithful = keepsPrice
	case statement:
	}
	isUndecided := func(a label.Amount) bool {
		known := []dialogue.Price{act.Price, t.Asking, t.LatestOffer(dialogue.Seller), t.LatestOffer(dialogue.Buyer)}
		return foreign(a, t.Currency) || !slices.Contains(known, dialogue.PriceOf(a.Value))
	}
	switch {
	case !isFaithful || !namesPrice || isBlankOrLong(said.Text):
		return said.Text, faultInWords{said.Text, "it does not plainly say what was decided"}
	case giveaway.MatchString(rest) || slices.ContainsFunc(amountsIn(rest, t.Currency), isUndecided):
		return said.Text, faultInWords{said.Text, "it names an amount or a discount that was not decided"}
	}
	return said.Text, nil
}
