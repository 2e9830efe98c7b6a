// Package record is the one-dialogue-a-line format that the command reads and
// writes. Its amounts are in major units.
package record

import (
	"encoding/json"
	"io"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
)

// Dialogue is what "label" writes, and the core of what "export" does.
type Dialogue struct {
	ID       string       `json:"id"`
	Currency string       `json:"currency"`
	Asking   *float64     `json:"asking,omitempty"`
	End      dialogue.End `json:"end"`
	Deal     *float64     `json:"deal"`
	Fault    string       `json:"fault,omitempty"`
	Turns    []Turn       `json:"turns"`
}

// Turn is one utterance.
type Turn struct {
	Role    dialogue.Role  `json:"role"`
	Text    string         `json:"text"`
	State   dialogue.State `json:"state,omitempty"`
	Price   *float64       `json:"price"`
	Sure    bool           `json:"sure"`
	Labeler string         `json:"labeler,omitempty"`
	agent.Note
}

// Major returns a price in major units, or nil.
func Major(currency dialogue.Currency, p dialogue.Price) *float64 {
	if !p.Valid {
		return nil
	}
	return new(currency.Major(p.Amount))
}

// FromRecord converts a negotiation. fault, if not empty, replaces its outcome.
func FromRecord(id string, r agent.Record, fault string) Dialogue {
	t, outcome := r.Transcript, r.Transcript.Outcome()
	if fault != "" {
		outcome = dialogue.Outcome{End: "fault"}
	}
	d := Dialogue{ID: id, Currency: t.Currency.String(), Asking: Major(t.Currency, t.Asking),
		End: outcome.End, Deal: Major(t.Currency, outcome.Deal), Fault: fault, Turns: make([]Turn, len(t.Turns))}
	for i, turn := range t.Turns {
		d.Turns[i] = Turn{Role: turn.Role, Text: turn.Text, State: turn.State, Price: Major(t.Currency, turn.Price),
			Sure: turn.Sure, Labeler: turn.Labeler, Note: r.Notes[i]}
	}
	return d
}

// NewEncoder returns a JSON Lines encoder that leaves <, > and & as they are.
func NewEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
