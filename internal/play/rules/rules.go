// Package rules has what depends on the thing negotiated: what each seat is called and may see,
// which acts are legal, and what each seat got. Code above it speaks only of seats.
package rules

import (
	"cmp"
	"context"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/core/engine"
	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

// Rules are those of one negotiation.
type Rules interface {
	engine.Rules
	// Name returns what people call a role's seat.
	Name(role dialogue.Role) string
	// Start returns an empty transcript.
	Start(maxTurns int) dialogue.Transcript
	// Brief returns all that a seat may see, besides the transcript.
	Brief(role dialogue.Role) agent.Brief
	// IsBeyondLimit reports a deal that leaves a seat worse off than no deal would.
	IsBeyondLimit(role dialogue.Role, price dialogue.Price, deal terms.Deal) bool
	// Gain is what a deal gives a seat beyond its limit, in major units or in points. It is 0 for no deal.
	Gain(role dialogue.Role, price dialogue.Price, deal terms.Deal) float64
	// Surplus is the most that a seat can gain with the other within its limit. It is 0 or less if there is no zone.
	Surplus(role dialogue.Role) float64

	// Staller names the built-in strategy that holds out longest.
	Staller() string

	// Disclose tells the writer's seat the other seat's secret, which is [Limit] or [Target].
	Disclose(w *Writer, secret string) string
	// Coaching returns a critic's instructions, what the writer's seat was told, and how it fared.
	Coaching(w *Writer) (instructions, briefing, outcome string)
}

// The secrets that a seat can be told, as the names of their texts end.
const (
	Limit  = "limit"
	Target = "target"
)

// Of returns the rules of a game of several issues or, if that is nil, of the scenario's price.
func Of(s scenario.Scenario, game *terms.Game) Rules {
	if game != nil {
		return severalIssues{game}
	}
	return onePrice{s}
}

// Writer renders texts for one seat, and keeps the first error.
type Writer struct {
	Values prompt.Values
	Err    error

	wording prompt.Wording
	view    agent.View
}

// NewWriter returns a writer for a seat at some point of a negotiation.
func NewWriter(r Rules, wording prompt.Wording, role dialogue.Role, t dialogue.Transcript) *Writer {
	w := &Writer{wording: wording, view: agent.View{Role: role, Brief: r.Brief(role), Transcript: t}}
	if w.view.Brief.Seat != nil {
		speakers := r.Name(dialogue.Seller) + "\n" + r.Name(dialogue.Buyer)
		w.wording, w.Err = wording.With(map[string]string{"speakers": speakers})
	}
	w.Values = w.view.Values()
	w.Values["ROLE"] = strings.ToLower(w.wording.Speaker(role))
	return w
}

// Text renders the named text.
func (w *Writer) Text(name string) string { return w.checked(w.wording.Render(name, w.Values)) }

// WithPrice renders a text that has a $PRICE.
func (w *Writer) WithPrice(name string, price dialogue.Money) string {
	w.Values["PRICE"] = w.view.Transcript.Currency.Format(price)
	return w.Text(name)
}

// Script returns the turns so far, a line each.
func (w *Writer) Script() string { return w.wording.Script(w.view.Transcript.Turns) }

func (w *Writer) checked(text string, err error) string {
	w.Err = cmp.Or(w.Err, err)
	return text
}

// Seat puts an agent in a seat. The labeler reads a move that declares no act.
func Seat(role dialogue.Role, party agent.Party, labeler label.Labeler) engine.Seat[agent.Note] {
	play := func(ctx context.Context, t dialogue.Transcript) (move engine.Move[agent.Note], _ error) {
		next, note, err := agent.Step(ctx, party.Agent, agent.View{Role: role, Brief: party.Brief, Transcript: t}, labeler)
		if err != nil {
			return move, err
		}
		if note.Reasoning != "" || note.ReasoningTokens > 0 || len(note.Flags) > 0 {
			move.Note = new(note)
		}
		move.Turn = next.Turns[len(t.Turns)]
		return move, nil
	}
	return engine.Seat[agent.Note]{Role: role, Player: play}
}
