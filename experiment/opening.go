package experiment

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/prompt"
)

func (s stage) blankTranscript(item scenario.Scenario) dialogue.Transcript {
	return dialogue.Transcript{Currency: item.Currency, Asking: item.Asking, MaxTurns: s.maxTurns}
}

// open returns a transcript with the fixed lines, if the game has them.
func (s stage) open(ctx context.Context, item scenario.Scenario, labeler label.Labeler) (dialogue.Transcript, error) {
	t := s.blankTranscript(item)
	if !s.opening {
		return t, nil
	}
	values := prompt.Values{"PRODUCT": item.Brief(dialogue.Buyer).Item}
	if t.Asking.Valid {
		values["ASKING_PRICE"] = t.Currency.Format(t.Asking.Amount)
	}
	for _, role := range []dialogue.Role{s.first, s.first.Other()} {
		turn, err := s.openingTurn(ctx, labeler, t, role, values)
		if err != nil {
			return t, err
		}
		t.Turns = append(t.Turns, turn)
	}
	return t, nil
}

// openingTurn is small talk, unless its wording names a price. A number in the item's name is none.
func (s stage) openingTurn(
	ctx context.Context, labeler label.Labeler, t dialogue.Transcript, role dialogue.Role, values prompt.Values,
) (dialogue.Turn, error) {
	text, err := s.wording.Render("opening_"+string(role), values)
	nameless := maps.Clone(values)
	nameless["PRODUCT"] = "item"
	wording, _ := s.wording.Render("opening_"+string(role), nameless) // it fails only as the text does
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
