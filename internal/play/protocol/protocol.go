// Package protocol is the JSON by which an agent plays over HTTP. Amounts in it are in major units.
package protocol

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/placeholder"
	"github.com/haggle/haggle/prompt"
)

// Request is all that a side may know at its turn.
type Request struct {
	Role     dialogue.Role `json:"role"`
	Currency string        `json:"currency"`
	Asking   *float64      `json:"asking"`
	MaxTurns int           `json:"max_turns"`
	Brief    Brief         `json:"brief"`
	Turns    []Turn        `json:"turns"`
	// Problem says why the answer just given was refused.
	Problem string `json:"problem,omitempty"`
	// Outcome is only in a request that needs no answer, after the game.
	Outcome *Outcome `json:"outcome,omitempty"`
}

// Brief is the side's private knowledge.
type Brief struct {
	Item         string   `json:"item"`
	Description  string   `json:"description"`
	Target       *float64 `json:"target"`
	Limit        *float64 `json:"limit"`
	Persona      string   `json:"persona"`
	Instructions []string `json:"instructions"`
}

// Turn is one utterance so far.
type Turn struct {
	Role  dialogue.Role  `json:"role"`
	Text  string         `json:"text"`
	State dialogue.State `json:"state"`
	Price *float64       `json:"price"`
	// Guessed is left out but where a labeler was unsure of the state or the price.
	Guessed bool `json:"guessed,omitempty"`
}

// Answer is the agent's move. With no State, a labeler reads the Text.
type Answer struct {
	Text      string         `json:"text"`
	State     dialogue.State `json:"state,omitempty"`
	Price     *float64       `json:"price,omitempty"`
	Reasoning string         `json:"reasoning,omitempty"`
	// Terms takes the place of Price in a game of several issues.
	Terms map[string]Option `json:"terms,omitempty"`
	// TellOutcome, in any answer of a game, asks for one more request when it has ended.
	TellOutcome bool `json:"tell_outcome,omitempty"`
}

// Option is the name of one, which may come as a number.
type Option string

// UnmarshalJSON takes what is no string as its own JSON.
func (o *Option) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(o)) != nil {
		*o = Option(data)
	}
	return nil
}

// Major returns a price as haggle writes it in JSON: in major units, or nil if it is not valid.
func Major(currency dialogue.Currency, p dialogue.Price) *float64 {
	if !p.Valid {
		return nil
	}
	return new(currency.Major(p.Amount))
}

// minor converts amounts, and keeps the first error.
type minor struct {
	currency dialogue.Currency
	err      error
}

func (m *minor) price(amount *float64) dialogue.Price {
	if amount == nil {
		return dialogue.Price{}
	}
	money, err := m.currency.FromMajor(*amount)
	m.err = cmp.Or(m.err, err)
	return dialogue.PriceOf(money)
}

const betweenAdjectives = ", "

// RequestFor returns a view as it is sent, with the placeholders of its instructions filled.
func RequestFor(view agent.View) (Request, error) {
	t, brief := view.Transcript, view.Brief
	r := Request{
		Role: view.Role, Currency: t.Currency.String(), Asking: Major(t.Currency, t.Asking), MaxTurns: t.MaxTurns,
		Brief: Brief{
			Item: brief.Item, Description: brief.Description,
			Target: Major(t.Currency, brief.Target), Limit: Major(t.Currency, brief.Limit),
			Persona: strings.Join(brief.Persona.Adjectives, betweenAdjectives),
		},
		Turns: make([]Turn, len(t.Turns)),
	}
	for i, turn := range t.Turns {
		guessed := turn.Labeler != "" && !turn.Sure
		r.Turns[i] = Turn{turn.Role, turn.Text, turn.State, Major(t.Currency, turn.Price), guessed}
	}
	var err error
	r.Brief.Instructions, err = Instructions(view)
	return r, err
}

// Instructions returns a view's instructions with their placeholders filled.
func Instructions(view agent.View) ([]string, error) {
	filled, values := []string{}, view.Values()
	for i, instruction := range view.Brief.Instructions {
		text, err := prompt.Expand(instruction, values)
		if err != nil {
			return nil, fmt.Errorf("instruction %d: %w", i+1, err)
		}
		filled = append(filled, text)
	}
	return filled, nil
}

// View returns what a request stands for, or why no agent could answer it.
func (r Request) View() (agent.View, error) {
	if r.Role != dialogue.Seller && r.Role != dialogue.Buyer {
		return agent.View{}, fmt.Errorf("the role %q is neither seller nor buyer", r.Role)
	}
	currency, err := dialogue.ParseCurrency(r.Currency)
	if err != nil {
		return agent.View{}, err
	}
	m := minor{currency: currency}
	brief := agent.Brief{
		Item: r.Brief.Item, Description: r.Brief.Description, Target: m.price(r.Brief.Target),
		Limit: m.price(r.Brief.Limit),
	}
	if r.Brief.Persona != "" {
		brief.Persona.Adjectives = strings.Split(r.Brief.Persona, betweenAdjectives)
	}
	for _, instruction := range r.Brief.Instructions {
		// It has been filled already, and must not be again.
		brief.Instructions = append(brief.Instructions, placeholder.Escape(instruction))
	}
	t := dialogue.Transcript{Currency: currency, Asking: m.price(r.Asking), MaxTurns: r.MaxTurns}
	for _, turn := range r.Turns {
		t.Turns = append(t.Turns, dialogue.Turn{
			Role: turn.Role, Text: turn.Text, Act: dialogue.Act{State: turn.State, Price: m.price(turn.Price)},
			Labeler: "caller", Sure: !turn.Guessed,
		})
	}
	view := agent.View{Role: r.Role, Brief: brief, Transcript: t}
	switch err := cmp.Or(m.err, brief.Validate(r.Role), t.Validate()); {
	case err != nil:
		return view, err
	case t.Outcome().End != dialogue.Open:
		return view, dialogue.ErrOver
	case len(t.Turns) > 0 && t.Next() != r.Role:
		return view, fmt.Errorf("it is the %s's turn, not the %s's", t.Next(), r.Role)
	}
	return view, nil
}

// AnswerOf returns a move as it is sent.
func AnswerOf(move agent.Move, currency dialogue.Currency) Answer {
	return Answer{Text: move.Text, State: move.Act.State, Price: Major(currency, move.Act.Price),
		Reasoning: move.Reasoning}
}

// Move returns what an answer stands for, or why it is malformed.
func (a Answer) Move(currency dialogue.Currency) (agent.Move, error) {
	m := minor{currency: currency}
	move := agent.Move{Text: a.Text, Act: dialogue.Act{State: a.State, Price: m.price(a.Price)},
		Note: agent.Note{Reasoning: a.Reasoning}}
	switch {
	case strings.TrimSpace(a.Text) == "":
		return move, errors.New(`its "text" is missing or blank`)
	case a.State == "" && a.Price != nil:
		return move, errors.New(`it has a "price" and no "state"`)
	case a.State == "":
		return move, nil
	}
	return move, cmp.Or(m.err, move.Act.Validate())
}
