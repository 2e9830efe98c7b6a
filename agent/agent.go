// Package agent plays one side of a negotiation, or both.
//
// An [Agent] keeps no state. Each turn it is handed a [View], which is its role,
// its private [Brief] and the public transcript, and it returns a [Move]. [LLM]
// is an agent driven by a language model; package strategy has agents that
// decide in code, to which a [Voice] can lend a model's words. Put a [Guard]
// round any agent that talks to real people.
//
// [Negotiate] plays two agents to the end. A server that talks to a person uses
// a [Chat], which is built on the two halves of a turn: [Hear] adds what the
// person typed to a stored transcript, and [Step] adds the agent's answer.
//
// Over several issues, a brief has a Seat in place of its prices, and an offer is
// made with [dialogue.ProposalOf].
package agent

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

// Agent takes one turn.
//
// Respond must be safe for concurrent use, keep nothing between calls, leave the
// view unchanged, and return soon after ctx is done. Walking away is a move, not
// an error.
type Agent interface {
	Respond(ctx context.Context, view View) (Move, error)
}

// Func adapts a function to an [Agent].
type Func func(ctx context.Context, view View) (Move, error)

// Respond calls f.
func (f Func) Respond(ctx context.Context, view View) (Move, error) { return f(ctx, view) }

// View is all that one side may know. It has no room for the other side's brief.
type View struct {
	Role       dialogue.Role
	Brief      Brief
	Transcript dialogue.Transcript
}

// Values returns what fills the placeholders of the brief's instructions: see
// [prompt.Expand]. $TURNS_LEFT counts this side's own turns, the present one
// included, and has no value without a cap.
func (v View) Values() prompt.Values {
	t, brief := v.Transcript, v.Brief
	format := func(p dialogue.Price) string {
		if !p.Valid {
			return ""
		}
		return t.Format(p.Amount)
	}
	values := prompt.Values{
		"PRODUCT": brief.Item, "DESCRIPTION": brief.Description, "ROLE": string(v.Role),
		"TARGET_PRICE": format(brief.Target), "LIMIT_PRICE": format(brief.Limit), "ASKING_PRICE": format(t.Asking),
	}
	if brief.Seat != nil {
		values["ROLE"] = brief.Seat.Name
	}
	if t.MaxTurns > 0 {
		values[turnsLeft] = strconv.Itoa((t.MaxTurns - len(t.Turns) + 1) / 2)
	}
	return values
}

const turnsLeft = "TURNS_LEFT"

// Brief is one side's private knowledge. It needs an Item, and a Target or a Limit,
// or else a Seat.
type Brief struct {
	Item        string
	Description string
	// Target is the price that this side hopes for.
	Target dialogue.Price
	// Limit is the seller's floor or the buyer's ceiling.
	Limit   dialogue.Price
	Persona persona.Persona
	// Instructions are added to a model's prompt. They may use $PRODUCT,
	// $TARGET_PRICE, $TURNS_LEFT and the other placeholders of [View.Values].
	Instructions []string
	// Examples are earlier negotiations for a model to learn from.
	Examples []Example
	// Task, if set, is what an [LLM] is told in place of the item and its prices. No other agent reads it.
	Task string
	// Seat, if set, makes this a game of several issues, and takes the place of the item and its prices.
	// The seller's role plays a game's Seat(0), and the buyer's its Seat(1).
	Seat *terms.Seat
}

// Example is an earlier negotiation as one side saw it.
type Example struct {
	// Limit belongs to the side being briefed. The other side's limit is never shown.
	Limit, Deal dialogue.Money
	Currency    dialogue.Currency
	// Turns need only a Role and a Text.
	Turns []dialogue.Turn
}

// Move is what an agent does in its turn.
type Move struct {
	// Text is what the other side hears.
	Text string
	// Act is what the agent declares that it does. If it is zero, a labeler
	// reads it from the text or, over several issues, the text's tags are read.
	Act dialogue.Act
	Note
}

// Note is the private side of a turn. It is kept beside the transcript, and
// reaches neither the counterpart nor the labeler.
type Note struct {
	Reasoning string `json:"reasoning,omitempty"`
	// ReasoningTokens is what the model spent on thinking, where its server counts that.
	ReasoningTokens int    `json:"turn_reasoning_tokens,omitempty"`
	Flags           []Flag `json:"flags,omitempty"`
	// Usage sums the turn's calls to models, and is nil if none reported any. A run keeps it in its bill.
	Usage *llm.Usage `json:"-"`
}

// after returns the note of a second try, with the first try's note put before it.
func (n Note) after(first Note) Note {
	flags := n.Flags
	if !slices.Contains(flags, AskedAgain) {
		flags = append(slices.Clip(flags), AskedAgain)
	}
	return Note{
		Reasoning:       joinLines(first.Reasoning, n.Reasoning),
		ReasoningTokens: first.ReasoningTokens + n.ReasoningTokens,
		Flags:           flags,
		Usage:           addUsage(first.Usage, n.Usage),
	}
}

func addUsage(a, b *llm.Usage) *llm.Usage {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(a.Plus(*b))
}

// Flag marks something irregular about a turn.
type Flag string

// The flags that haggle's own agents raise.
const (
	// WroteOtherSide: the model went on to write the counterpart's line, which was cut.
	WroteOtherSide Flag = "wrote_other_side"
	// RanOn: the reply held an end-of-turn token such as <eos>, and was cut there.
	RanOn Flag = "ran_on"
	// Truncated: the token limit cut the reply, and its unfinished sentence was dropped.
	Truncated Flag = "truncated"
	// AskedAgain: the first reply held no message that could be passed on.
	AskedAgain Flag = "asked_again"
	// WordsDisagree: after a second try the words still said one thing and the declared act another. The act counted.
	WordsDisagree Flag = "words_disagree"
	// Unvoiced: a [Voice] sent the plain sentence. The note's reasoning says why.
	Unvoiced Flag = "unvoiced"
	// Guarded: a [Guard] replaced the move. The note's reasoning has the original.
	Guarded Flag = "guarded"
	// FellBack: a [Chat]'s agent failed, and its fallback answered. The note's reasoning has the error.
	FellBack Flag = "fell_back"
)
