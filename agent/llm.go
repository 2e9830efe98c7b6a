package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// LLM is an agent whose every word comes from a language model. By default it speaks
// free text and declares no act, as in both papers; with [Declared] moves, no deal is
// a guess. Its limit is only a sentence in its prompt: [Guard] enforces it.
//
// With a Seat in its brief it negotiates several issues. In prose it is then asked to end each
// message in a tag, and its move declares the act that the tag stands for.
//
// Each request repeats the one before and adds to it, so a provider's prompt
// cache can serve all but the newest turns. For that reason an instruction that
// uses $TURNS_LEFT goes at the very end, and not in the system prompt.
type LLM struct {
	Model    llm.Model
	Sampling llm.Sampling
	Wording  prompt.Wording
	// ChainOfThought has the model reason towards a fair share of the zone, or towards
	// a trade between issues, before each message. The reasoning goes into the move's note.
	ChainOfThought bool
	Moves          Moves
}

// Respond implements [Agent]. If a reply holds nothing that can be passed on,
// the model is asked once more.
func (a LLM) Respond(ctx context.Context, view View) (Move, error) {
	switch {
	case a.Moves == Declared:
		return a.declare(ctx, view)
	case view.Brief.Seat != nil:
		return a.propose(ctx, view)
	}
	return a.speak(ctx, view)
}

// speak returns the model's words, with no act. The aside is as for request.
func (a LLM) speak(ctx context.Context, view View, aside ...dialogue.Turn) (Move, error) {
	req, err := a.request(view, a.ChainOfThought, aside...)
	if err != nil {
		return Move{}, err
	}
	resp, err := a.generate(ctx, req)
	if err != nil {
		return Move{Note: Note{Usage: resp.Usage}}, err
	}
	move, problem := a.extract(resp, view, a.ChainOfThought)
	if problem == nil {
		return move, nil
	}
	cue, err := a.Wording.Render("message_retry", a.values(view))
	if err != nil {
		return Move{}, err
	}
	req.Messages = append(req.Messages,
		llm.Message{Role: llm.Assistant, Text: resp.Text}, llm.Message{Role: llm.User, Text: cue})
	resp, err = a.generate(ctx, req)
	if err != nil {
		return Move{Note: Note{Usage: addUsage(move.Usage, resp.Usage)}}, err
	}
	second, problem := a.extract(resp, view, false)
	second.Note = second.after(move.Note)
	if problem != nil {
		return Move{Note: second.Note}, fmt.Errorf("no usable message in two tries: %w", problem)
	}
	return second, nil
}

func (a LLM) generate(ctx context.Context, req llm.Request) (llm.Response, error) {
	if a.Model == nil {
		return llm.Response{}, errors.New("agent.LLM has no Model")
	}
	resp, err := a.Model.Generate(ctx, req)
	if err != nil {
		return resp, err
	}
	return resp.Normalize()
}

// request returns the chat so far, from this side's seat. It ends with a user
// message whenever it is this side's turn. The aside is an exchange after the
// transcript that the other side never sees, and that uses up no turn.
func (a LLM) request(view View, thinking bool, aside ...dialogue.Turn) (llm.Request, error) {
	subject := subjectOf(view)
	if a.Moves == Declared {
		subject = declaring{subject, view.form(thinking)}
	}
	if err := cmp.Or(a.Moves.Validate(), subject.validate()); err != nil {
		return llm.Request{}, err
	}
	w := writer{wording: a.Wording, values: a.values(view)}
	// Earlier turns show no plan, and a model imitates them unless reminded.
	// Every user message carries the reminder, which keeps the prefix stable.
	var format, reminder string
	if thinking {
		format, reminder = subject.planFormat(&w)
	}
	req := llm.Request{System: joinParagraphs(w.system(view.Brief, subject, thinking), format), Sampling: a.Sampling}
	turns := append(slices.Clip(view.Transcript.Turns), aside...)
	req.Messages = make([]llm.Message, 0, len(turns)+1)
	if len(turns) == 0 || turns[0].Role == view.Role {
		req.Messages = addMessage(req.Messages, llm.User, joinParagraphs(w.text("start"), reminder))
	}
	for _, turn := range turns {
		if turn.Role == view.Role {
			req.Messages = addMessage(req.Messages, llm.Assistant, subject.said(&w, turn))
		} else {
			req.Messages = addMessage(req.Messages, llm.User, joinParagraphs(subject.said(&w, turn), reminder))
		}
	}
	if len(w.notes) > 0 && view.Transcript.Outcome().End == dialogue.Open {
		w.values["NOTE"] = joinLines(w.notes...)
		req.Messages = addMessage(req.Messages, llm.User, w.text("turn_note"))
	}
	return req, w.err
}

// addMessage merges messages of one role, so that roles always alternate.
func addMessage(messages []llm.Message, role llm.Role, text string) []llm.Message {
	if n := len(messages) - 1; n >= 0 && messages[n].Role == role {
		messages[n].Text = joinParagraphs(messages[n].Text, text)
		return messages
	}
	return append(messages, llm.Message{Role: role, Text: text})
}

func (a LLM) values(view View) prompt.Values {
	values := view.Values()
	values["ROLE"] = strings.ToLower(a.speaker(view.Brief, view.Role))
	return values
}

func joinLines(parts ...string) string      { return joinWith("\n", parts) }
func joinParagraphs(parts ...string) string { return joinWith("\n\n", parts) }

func joinWith(separator string, parts []string) string {
	kept := parts[:0]
	for _, part := range parts {
		if strings.TrimSpace(part) != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}
