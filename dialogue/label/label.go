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
	"github.com/haggle/haggle/llm"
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
	// Sure is false for a best guess, and for an acceptance of an offer that was one.
	Sure bool
	// Usage is what a model spent on it, or nil. It is set on an error too.
	Usage *llm.Usage
}

// Turn returns the turn that the reading makes of what role said.
func (r Reading) Turn(role dialogue.Role, text string) dialogue.Turn {
	return dialogue.Turn{Role: role, Text: text, Act: r.Act, Labeler: r.Labeler, Sure: r.Sure}
}

// Func adapts a function to a [Labeler].
type Func func(ctx context.Context, history dialogue.Transcript, role dialogue.Role, text string) (Reading, error)

// Label calls f.
func (f Func) Label(ctx context.Context, t dialogue.Transcript, role dialogue.Role, text string) (Reading, error) {
	return f(ctx, t, role, text)
}

// Rules reads English and Japanese with no model. It never fails. In another
// language it guesses at offers, and is never sure and never ends a dialogue.
type Rules struct{}

// Label implements [Labeler].
func (Rules) Label(_ context.Context, history dialogue.Transcript, role dialogue.Role, text string) (Reading, error) {
	return byRules(newPast(history), role, text), nil
}

// RulesVersion goes up with each release whose [Rules] read some text otherwise.
const RulesVersion = 3

func byRules(p *past, role dialogue.Role, text string) Reading {
	reading, _ := decide(gather(read(text, p.Currency), newSituation(p, role)))
	return reading
}

// Auto returns a labeler that uses [Rules] where they are sure, and fallback elsewhere.
func Auto(fallback Labeler) Labeler { return auto{fallback} }

type auto struct{ fallback Labeler }

func (a auto) Label(ctx context.Context, t dialogue.Transcript, role dialogue.Role, text string) (Reading, error) {
	return labelNext(ctx, a, newPast(t), role, text)
}

// labelNext calls a labeler. This package's labelers use p, and so need not search the history.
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
