package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// Voice has a model put another agent's moves into its own words, in persona.
// The model is told the item, the persona and the move, and never the target,
// the limit or the instructions.
//
// Its text is read back by [label.Rules]. Unless they are sure that it performs
// the act decided, and it names no other new amount, the agent's own sentence goes
// out instead, flagged [Unvoiced]. So it does if the call fails.
type Voice struct {
	// Agent must declare its acts, as a strategy.Agent does.
	Agent    Agent
	Model    llm.Model
	Sampling llm.Sampling
	Wording  prompt.Wording
}

// Respond implements [Agent].
func (v Voice) Respond(ctx context.Context, view View) (Move, error) {
	if v.Agent == nil || v.Model == nil {
		return Move{}, errors.New("agent.Voice needs an Agent and a Model")
	}
	move, err := v.Agent.Respond(ctx, view)
	if err != nil {
		return move, err
	}
	if move.Act == (dialogue.Act{}) {
		return Move{}, errors.New("agent.Voice needs an Agent that declares its acts, such as a strategy.Agent")
	}
	req, err := v.request(view, move.Text)
	if err != nil {
		return Move{}, err
	}
	text, problem := v.speak(ctx, req, view, move.Act)
	switch {
	case ctx.Err() != nil && problem != nil:
		return Move{}, ctx.Err()
	case problem != nil:
		move.Reasoning, move.Flags = joinLines(move.Reasoning, "The voice was not used: "+problem.Error()), append(move.Flags, Unvoiced)
	default:
		move.Text = text
	}
	return move, nil
}

// A voice needs only the latest turns to sound as if it had been listening.
const turnsHeard = 4

func (v Voice) request(view View, plain string) (llm.Request, error) {
	w := writer{wording: v.Wording, values: prompt.Values{"PRODUCT": view.Brief.Item, "ROLE": strings.ToLower(v.Wording.Speaker(view.Role)), "MESSAGE": plain, "DIALOGUE": "-"}}
	if turns := clipped(view.Transcript).Turns; len(turns) > 0 {
		w.values["DIALOGUE"] = v.Wording.Script(turns[max(0, len(turns)-turnsHeard):])
	}
	req := llm.Request{System: joinParagraphs(w.text("voice"), w.persona(view.Brief.Persona.Adjectives)),
		Messages: []llm.Message{{Role: llm.User, Text: w.text("voice_input")}}, Sampling: v.Sampling}
	return req, w.err
}

func (v Voice) speak(ctx context.Context, req llm.Request, view View, act dialogue.Act) (string, error) {
	speaker := LLM{Model: v.Model, Wording: v.Wording}
	resp, err := speaker.generate(ctx, req)
	if err != nil {
		return "", err
	}
	said, err := speaker.extract(resp, view.Role, false)
	if err != nil {
		return "", err
	}
	t := view.Transcript
	if act.State == dialogue.Accept {
		act.Price = t.LatestOffer(view.Role.Other())
	}
	reading := readOwn(ctx, view, said.Text)
	if reading.Act != act || !reading.Sure || act.Price.Valid && !names(said.Text, t.Currency, act.Price.Amount) || giveaway.MatchString(said.Text) {
		return "", fmt.Errorf("%q does not plainly say what was decided", said.Text)
	}
	for _, amount := range amountsIn(said.Text, t.Currency) {
		price := dialogue.PriceOf(amount.Value)
		if foreign(amount, t.Currency) || price != act.Price && price != t.Asking && price != t.LatestOffer(dialogue.Seller) && price != t.LatestOffer(dialogue.Buyer) {
			return "", fmt.Errorf("%q names an amount that was not decided", said.Text)
		}
	}
	return said.Text, nil
}
