package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/core/engine"
	"github.com/haggle/haggle/internal/core/issues"
)

// Step lets an agent take its turn, and returns the view's transcript with that
// turn added. The labeler reads a move that declares no act; nil means
// [label.Rules]. On an error the transcript is returned as it was.
func Step(ctx context.Context, a Agent, view View, labeler label.Labeler) (dialogue.Transcript, Note, error) {
	turn, note, err := takeTurn(ctx, a, view, labeler)
	if err != nil {
		return view.Transcript, note, err
	}
	t, err := view.Transcript.Append(turn)
	return t, note, err
}

// takeTurn asks an agent for its move, and settles what act that move is.
func takeTurn(ctx context.Context, a Agent, view View, labeler label.Labeler) (dialogue.Turn, Note, error) {
	if err := cmp.Or(mayTakeTurn(ctx, view.Transcript, view.Role), view.checkGame()); err != nil {
		return dialogue.Turn{}, Note{}, err
	}
	if a == nil {
		return dialogue.Turn{}, Note{}, fmt.Errorf("the %s has no agent", view.name())
	}
	move, err := a.Respond(ctx, view)
	turn := dialogue.Turn{Role: view.Role, Text: move.Text, Act: move.Act, Labeler: "speaker", Sure: true}
	switch {
	case err != nil:
	case view.Brief.Seat != nil:
		turn, err = tagged(view, move)
	case move.Act.Terms != "":
		err = errors.New("it proposes terms, and its brief has no Seat")
	case move.Act == dialogue.Act{}:
		reading, err := read(ctx, labeler, view.Transcript, view.Role, move.Text)
		move.Usage = addUsage(move.Usage, reading.Usage)
		return reading.Turn(view.Role, move.Text), move.Note, err
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", view.name(), err)
	}
	return turn, move.Note, err
}

// Hear labels what role said, such as a customer's message, and returns the
// transcript with that turn added. A nil labeler means [label.Rules].
// It reads a price: over several issues, use a [Chat].
func Hear(
	ctx context.Context, t dialogue.Transcript, role dialogue.Role, text string, labeler label.Labeler,
) (dialogue.Transcript, error) {
	if err := mayTakeTurn(ctx, t, role); err != nil {
		return t, err
	}
	reading, err := read(ctx, labeler, t, role, text)
	if err != nil {
		return t, err
	}
	return t.Append(reading.Turn(role, text))
}

func read(
	ctx context.Context, labeler label.Labeler, t dialogue.Transcript, role dialogue.Role, text string,
) (label.Reading, error) {
	if strings.TrimSpace(text) == "" {
		return label.Reading{}, fmt.Errorf("the %s's message is blank", role)
	}
	if labeler == nil {
		labeler = label.Rules{}
	}
	reading, err := labeler.Label(ctx, t, role, text)
	if err != nil {
		return reading, fmt.Errorf("labeler: %w", err)
	}
	return reading, nil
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
func Negotiate(
	ctx context.Context, start dialogue.Transcript, seller, buyer Party, labeler label.Labeler,
) (Record, error) {
	start.MaxTurns = cmp.Or(start.MaxTurns, 20)
	episode := engine.Episode[Note]{
		Transcript: start,
		Seats:      []engine.Seat[Note]{seller.seat(dialogue.Seller, labeler), buyer.seat(dialogue.Buyer, labeler)},
	}
	err := errors.Join(start.Validate(), seller.Brief.Validate(dialogue.Seller), buyer.Brief.Validate(dialogue.Buyer))
	if err == nil && !haveOneSubject(seller.Brief, buyer.Brief) {
		err = errors.New("the two briefs must be over a price, or be the two seats of one game")
	}
	if err == nil {
		err = episode.Play(ctx)
	}
	return Record{Transcript: episode.Transcript, Notes: episode.Notes}, err
}

func (p Party) seat(role dialogue.Role, labeler label.Labeler) engine.Seat[Note] {
	play := func(ctx context.Context, t dialogue.Transcript) (move engine.Move[Note], err error) {
		var note Note
		move.Turn, note, err = takeTurn(ctx, p.Agent, View{Role: role, Brief: p.Brief, Transcript: t}, labeler)
		if note.Reasoning != "" || note.ReasoningTokens > 0 || len(note.Flags) > 0 {
			move.Note = new(note)
		}
		return move, err
	}
	return engine.Seat[Note]{Role: role, Player: play}
}

// Validate reports what keeps role from negotiating on this brief.
func (b Brief) Validate(role dialogue.Role) error {
	usable := func(p dialogue.Price) bool { return !p.Valid || p.Amount > 0 && p.Amount <= dialogue.MaxMoney }
	switch {
	case b.Seat != nil:
		return cmp.Or(issues.CheckSeat(b.Seat, role), b.Persona.Levels.Validate())
	case !b.Target.Valid && !b.Limit.Valid:
		return fmt.Errorf("the %s's brief needs a Target or a Limit; make one with dialogue.PriceOf", role)
	case !usable(b.Target) || !usable(b.Limit):
		return fmt.Errorf("the %s's Target and Limit must be between 1 and %d minor units", role, dialogue.MaxMoney)
	case b.Target.Valid && b.Limit.Valid && role.Prefers(b.Limit.Amount, b.Target.Amount):
		return fmt.Errorf("the %s's Target is beyond its own Limit; are they swapped?", role)
	}
	return b.Persona.Levels.Validate()
}
