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

// withOpening returns a player whose first turn is the wording's fixed line.
func (s stage) withOpening(role dialogue.Role, speaker player, labeler label.Labeler) player {
	return func(ctx context.Context, t dialogue.Transcript) (move, error) {
		if len(t.Turns) >= len(roles) {
			return speaker(ctx, t)
		}
		turn, err := s.openingTurn(ctx, labeler, t, role)
		return move{Turn: turn}, err
	}
}

// openingTurn is small talk, unless its wording names a price. A number in the item's name is not a price.
func (s stage) openingTurn(
	ctx context.Context, labeler label.Labeler, t dialogue.Transcript, role dialogue.Role,
) (dialogue.Turn, error) {
	values := prompt.Values{"PRODUCT": s.rules.Brief(dialogue.Buyer).Item}
	if t.Asking.Valid {
		values["ASKING_PRICE"] = t.Currency.Format(t.Asking.Amount)
	}
	text, err := s.wording.Render("opening_"+string(role), values)
	values["PRODUCT"] = "item"
	wording, _ := s.wording.Render("opening_"+string(role), values) // it fails only as the text does
	if err != nil || !s.openings.namePrice(wording, t.Currency) {
		smallTalk := label.Reading{Act: dialogue.Act{State: dialogue.Chitchat}, Labeler: "speaker", Sure: true}
		return smallTalk.Turn(role, text), err
	}
	reading, err := labeler.Label(ctx, t, role, wording)
	if err != nil {
		return dialogue.Turn{}, fmt.Errorf("labeler: %w", err)
	}
	return reading.Turn(role, text), nil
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
