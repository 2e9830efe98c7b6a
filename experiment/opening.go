package experiment

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/prompt"
)

// open starts an episode with the wording's fixed lines, up to one that names a price. Those follow
// from the design, so they are not stored. A line with a price has to be read, and is a move like any other.
func (s stage) open(e *episode) error {
	for _, seat := range e.Seats {
		text, toRead, err := s.openingLine(e.Transcript, seat.Role)
		if err != nil || toRead != "" {
			return err
		}
		if err := e.Submit(move{Turn: smallTalk.Turn(seat.Role, text)}); err != nil {
			return err
		}
	}
	return nil
}

var smallTalk = label.Reading{Act: dialogue.Act{State: dialogue.Chitchat}, Labeler: "speaker", Sure: true}

// withOpening returns a player whose first turn is the wording's fixed line.
func (s stage) withOpening(role dialogue.Role, speaker player, labeler label.Labeler) player {
	return func(ctx context.Context, t dialogue.Transcript) (move, error) {
		if len(t.Turns) >= len(roles) {
			return speaker(ctx, t)
		}
		text, toRead, err := s.openingLine(t, role)
		if err != nil || toRead == "" {
			return move{Turn: smallTalk.Turn(role, text)}, err
		}
		reading, err := labeler.Label(ctx, t, role, toRead)
		if err != nil {
			return move{}, fmt.Errorf("labeler: %w", err)
		}
		return move{Turn: reading.Turn(role, text)}, nil
	}
}

// openingLine returns a role's fixed line and, if its wording names a price, the text for a labeler to read.
// That text lacks the item's name, since a number in the name is no price.
func (s stage) openingLine(t dialogue.Transcript, role dialogue.Role) (text, toRead string, err error) {
	values := prompt.Values{"PRODUCT": s.rules.Brief(dialogue.Buyer).Item}
	if t.Asking.Valid {
		values["ASKING_PRICE"] = t.Currency.Format(t.Asking.Amount)
	}
	text, err = s.wording.Render("opening_"+string(role), values)
	values["PRODUCT"] = "item"
	nameless, _ := s.wording.Render("opening_"+string(role), values) // it fails only as the text does
	if s.openings.namePrice(nameless, t.Currency) {
		toRead = nameless
	}
	return text, toRead, err
}

// openings remembers which opening lines name a price, since a run has few.
type openings struct{ known sync.Map }

func (o *openings) namePrice(text string, currency dialogue.Currency) bool {
	key := [2]string{text, string(currency)}
	if names, known := o.known.Load(key); known {
		return names.(bool)
	}
	isPrice := func(a label.Amount) bool { return a.Currency != "" || a.Value > currency.Unit() }
	names := slices.ContainsFunc(label.Amounts(text, currency), isPrice)
	o.known.Store(key, names)
	return names
}
