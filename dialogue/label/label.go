// Package label reads free text as a negotiation act: a state and perhaps a price.
//
// There are three labelers. [Rules] needs no model, takes microseconds, and says
// whether it is sure. [Model] asks a language model and checks its answer
// against the text. [Auto] uses the rules where they are sure and a model
// elsewhere, which is the best buy for research runs.
//
// A labeler is handed the public transcript and nothing else, so it cannot be
// swayed by a condition or leak a brief.
package label

import (
	"context"

	"github.com/haggle/haggle/dialogue"
)

// Labeler reads what role said after the turns in history.
//
// It must be safe for concurrent use and must not change history. An offer has
// a price; an accept has that of the counterpart's latest offer, if there is one.
type Labeler interface {
	Label(ctx context.Context, history dialogue.Transcript, role dialogue.Role, text string) (Reading, error)
}

// Reading is a labeler's answer.
type Reading struct {
	dialogue.Act
	// Labeler names who decided: "rules" or "model" for those in this package.
	Labeler string
	// Sure is false for a best guess.
	Sure bool
}

// Turn returns the turn that the reading makes of what role said.
func (r Reading) Turn(role dialogue.Role, text string) dialogue.Turn {
	return dialogue.Turn{Role: role, Text: text, Act: r.Act, Labeler: r.Labeler, Sure: r.Sure}
}

// Func adapts a function to a [Labeler].
type Func func(ctx context.Context, history dialogue.Transcript, role dialogue.Role, text string) (Reading, error)

// Label calls f.
func (f Func) Label(ctx context.Context, history dialogue.Transcript, role dialogue.Role, text string) (Reading, error) {
	return f(ctx, history, role, text)
}

// Rules reads English and Japanese with no model. It never fails.
type Rules struct{}

// Label implements [Labeler].
func (Rules) Label(_ context.Context, history dialogue.Transcript, role dialogue.Role, text string) (Reading, error) {
	return byRules(newPast(history), role, text), nil
}

func byRules(p *past, role dialogue.Role, text string) Reading {
	act, sure := decide(read(text, p.Currency), newSituation(p, role))
	return Reading{Act: act, Labeler: "rules", Sure: sure}
}

// Auto returns a labeler that uses [Rules] where they are sure, and fallback elsewhere.
func Auto(fallback Labeler) Labeler { return auto{fallback} }

type auto struct{ fallback Labeler }

func (a auto) Label(ctx context.Context, history dialogue.Transcript, role dialogue.Role, text string) (Reading, error) {
	return labelNext(ctx, a, newPast(history), role, text)
}

// labelNext calls a labeler, and spares this package's own a search of the history.
func labelNext(ctx context.Context, labeler Labeler, p *past, role dialogue.Role, text string) (Reading, error) {
	switch l := labeler.(type) {
	case Rules:
		return byRules(p, role, text), nil
	case auto:
		if reading := byRules(p, role, text); reading.Sure {
			return reading, nil
		}
		labeler = l.fallback
	}
	return labeler.Label(ctx, p.Transcript, role, text)
}
