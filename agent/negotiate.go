package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
)

// Step lets an agent take its turn, and returns the view's transcript with that
// turn added. The labeler reads a move that declares no act; nil means
// [label.Rules]. On an error the transcript is returned as it was.
func Step(ctx context.Context, a Agent, view View, labeler label.Labeler) (dialogue.Transcript, Note, error) {
	t := view.Transcript
	if err := mayTakeTurn(ctx, t, view.Role); err != nil {
		return t, Note{}, err
	}
	if a == nil {
		return t, Note{}, fmt.Errorf("the %s has no agent", view.Role)
	}
	move, err := a.Respond(ctx, view)
	switch {
	case err != nil:
		return t, move.Note, fmt.Errorf("%s: %w", view.Role, err)
	case move.Act == dialogue.Act{}:
		var spent *llm.Usage
		t, spent, err = hear(ctx, t, view.Role, move.Text, labeler)
		move.Usage = addUsage(move.Usage, spent)
	default:
		t, err = t.Append(dialogue.Turn{Role: view.Role, Text: move.Text, Act: move.Act, Labeler: "speaker", Sure: true})
	}
	return t, move.Note, err
}

// Hear labels what role said, such as a customer's message, and returns the
// transcript with that turn added. A nil labeler means [label.Rules].
func Hear(ctx context.Context, t dialogue.Transcript, role dialogue.Role, text string, labeler label.Labeler) (dialogue.Transcript, error) {
	t, _, err := hear(ctx, t, role, text, labeler)
	return t, err
}

func hear(ctx context.Context, t dialogue.Transcript, role dialogue.Role, text string, labeler label.Labeler) (dialogue.Transcript, *llm.Usage, error) {
	if err := mayTakeTurn(ctx, t, role); err != nil {
		return t, nil, err
	}
	if strings.TrimSpace(text) == "" {
		return t, nil, fmt.Errorf("the %s's message is blank", role)
	}
	if labeler == nil {
		labeler = label.Rules{}
	}
	reading, err := labeler.Label(ctx, t, role, text)
	if err != nil {
		return t, reading.Usage, fmt.Errorf("labeler: %w", err)
	}
	t, err = t.Append(reading.Turn(role, text))
	return t, reading.Usage, err
}

// mayTakeTurn refuses a turn before any call is paid for.
func mayTakeTurn(ctx context.Context, t dialogue.Transcript, role dialogue.Role) error {
	switch {
	case role != dialogue.Seller && role != dialogue.Buyer:
		return fmt.Errorf("role %q is neither seller nor buyer", role)
	case t.Outcome().End != dialogue.Open:
		return dialogue.ErrOver
	case len(t.Turns) > 0 && role != t.Next():
		return fmt.Errorf("it is the %s's turn, not the %s's", t.Next(), role)
	}
	return ctx.Err()
}

// Party is an agent and its brief.
type Party struct {
	Agent Agent
	Brief Brief
}

// Record is a negotiation with its private notes.
type Record struct {
	Transcript dialogue.Transcript `json:"transcript"`
	// Notes holds the notes that are not empty, by index into the turns.
	Notes map[int]Note `json:"notes,omitempty"`
}

// Negotiate plays from start until the negotiation ends. The seller opens an
// empty transcript, and one with no cap is given the papers' 20 turns. A nil
// labeler means [label.Rules].
//
// A breakdown or a timeout is an outcome, not an error. On an error the record
// holds the turns so far, and its transcript can be passed in to go on.
func Negotiate(ctx context.Context, start dialogue.Transcript, seller, buyer Party, labeler label.Labeler) (Record, error) {
	if start.MaxTurns == 0 {
		start.MaxTurns = 20
	}
	record := Record{Transcript: start}
	if err := errors.Join(start.Validate(), seller.Brief.Validate(dialogue.Seller), buyer.Brief.Validate(dialogue.Buyer)); err != nil {
		return record, err
	}
	for record.Transcript.Outcome().End == dialogue.Open {
		role, party := record.Transcript.Next(), &seller
		if role == dialogue.Buyer {
			party = &buyer
		}
		next, note, err := Step(ctx, party.Agent, View{Role: role, Brief: party.Brief, Transcript: record.Transcript}, labeler)
		if err != nil {
			return record, fmt.Errorf("turn %d: %w", len(record.Transcript.Turns)+1, err)
		}
		if note.Reasoning != "" || note.ReasoningTokens > 0 || len(note.Flags) > 0 {
			if record.Notes == nil {
				record.Notes = map[int]Note{}
			}
			record.Notes[len(record.Transcript.Turns)] = note
		}
		record.Transcript = next
	}
	return record, nil
}

// Validate reports what keeps role from negotiating on this brief.
func (b Brief) Validate(role dialogue.Role) error {
	usable := func(p dialogue.Price) bool { return !p.Valid || p.Amount > 0 && p.Amount <= dialogue.MaxMoney }
	switch {
	case !b.Target.Valid && !b.Limit.Valid:
		return fmt.Errorf("the %s's brief needs a Target or a Limit; make one with dialogue.PriceOf", role)
	case !usable(b.Target) || !usable(b.Limit):
		return fmt.Errorf("the %s's Target and Limit must be between 1 and %d minor units", role, dialogue.MaxMoney)
	case b.Target.Valid && b.Limit.Valid && role.Prefers(b.Limit.Amount, b.Target.Amount):
		return fmt.Errorf("the %s's Target is beyond its own Limit; are they swapped?", role)
	}
	return b.Persona.Levels.Validate()
}
