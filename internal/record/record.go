// Package record turns negotiations into the records of package export.
package record

import (
	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment/export"
)

// Major returns a price in major units, or nil.
func Major(currency dialogue.Currency, p dialogue.Price) *float64 {
	if !p.Valid {
		return nil
	}
	return new(currency.Major(p.Amount))
}

// FromRecord converts a negotiation. fault, if not empty, replaces its outcome.
func FromRecord(id string, r agent.Record, fault string) export.Dialogue {
	t, outcome := r.Transcript, r.Transcript.Outcome()
	if fault != "" {
		outcome = dialogue.Outcome{End: "fault"}
	}
	d := export.Dialogue{ID: id, Currency: t.Currency.String(), Asking: Major(t.Currency, t.Asking),
		End: outcome.End, Deal: Major(t.Currency, outcome.Deal), Fault: fault, Turns: make([]export.Turn, len(t.Turns))}
	for i, turn := range t.Turns {
		d.Turns[i] = export.Turn{Role: turn.Role, Text: turn.Text, State: turn.State, Price: Major(t.Currency, turn.Price),
			Sure: turn.Sure, Labeler: turn.Labeler, Note: r.Notes[i]}
	}
	return d
}
