package bargain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

// request is what an agent at a URL is sent in place of a [protocol.Request].
type request struct {
	Role     dialogue.Role `json:"role"`
	MaxTurns int           `json:"max_turns"`
	Game     sentGame      `json:"game"`
	Brief    sentBrief     `json:"brief"`
	Turns    []sentTurn    `json:"turns"`
	// Problem says why the answer just given was refused.
	Problem string `json:"problem,omitempty"`
}

type sentGame struct {
	Setting string      `json:"setting"`
	Party   string      `json:"party"`
	Other   string      `json:"other"`
	Issues  []sentIssue `json:"issues"`
	BATNA   float64     `json:"batna"`
}

type sentIssue struct {
	Name    string    `json:"name"`
	Options []string  `json:"options"`
	Points  []float64 `json:"points"`
}

type sentBrief struct {
	Description  string   `json:"description"`
	Persona      string   `json:"persona"`
	Instructions []string `json:"instructions"`
}

type sentTurn struct {
	Role  dialogue.Role     `json:"role"`
	Text  string            `json:"text"`
	State dialogue.State    `json:"state"`
	Terms map[string]string `json:"terms"`
}

// FilledInstructions returns the seat's, with their placeholders filled.
func (s *Seat) FilledInstructions(t Talks) ([]string, error) {
	values, filled := agent.View{Transcript: t.Transcript}.Values(), make([]string, len(s.Instructions))
	values["ROLE"] = s.own().Name
	for i, instruction := range s.Instructions {
		var err error
		if filled[i], err = prompt.Expand(instruction, values); err != nil {
			return nil, fmt.Errorf("instruction %d: %w", i+1, err)
		}
	}
	return filled, nil
}

func (s *Seat) request(t Talks) (r request, err error) {
	own := s.own()
	r = request{
		Role: s.Role, MaxTurns: t.MaxTurns, Turns: make([]sentTurn, len(t.Turns)),
		Game:  sentGame{Setting: s.Game.Setting, Party: own.Name, Other: s.otherName(), BATNA: own.BATNA},
		Brief: sentBrief{Description: own.Brief, Persona: strings.Join(s.Persona.Adjectives, ", ")},
	}
	for issue, points := range own.Points {
		sent := sentIssue{Name: s.Game.Issues[issue].Name, Points: points}
		for option := range points {
			sent.Options = append(sent.Options, s.Game.Option(issue, option))
		}
		r.Game.Issues = append(r.Game.Issues, sent)
	}
	for i, turn := range t.Turns {
		r.Turns[i] = sentTurn{turn.Role, turn.Text, turn.State, Terms(s.Game, t.Proposals[i])}
	}
	r.Brief.Instructions, err = s.FilledInstructions(t)
	return r, err
}

// Remote plays the seat through a [protocol.Server], or a model that wraps one.
func (s *Seat) Remote(server llm.Model) Player {
	reader := NewReader(s.Game, s.Role)
	return askingTwice(func(ctx context.Context, t Talks, earlier *refusal) (Move, *refusal, error) {
		sent, err := s.request(t)
		if err != nil {
			return Move{}, nil, err
		}
		if earlier != nil {
			sent.Problem = earlier.problem.Error()
		}
		answer, err := protocol.Ask(ctx, server, sent)
		if err != nil {
			return Move{}, nil, err
		}
		move, problem := reader.answer(answer, t.Latest(s.Role.Other()))
		move.Reasoning = answer.Reasoning
		return move, refuse(answer.Text, problem), nil
	})
}

func (r Reader) answer(a protocol.Answer, theirs terms.Deal) (Move, error) {
	switch {
	case a.Price != nil:
		return Move{}, errors.New(`this game has several issues, so an answer has "terms" and no "price"`)
	case a.State == "" && a.Terms != nil:
		return Move{}, errors.New(`it has "terms" and no "state"`)
	case a.State == "":
		return r.Message(a.Text, theirs)
	case !slices.Contains(states, a.State):
		return Move{}, fmt.Errorf("its state is %.40q, and not one of %v", a.State, states)
	}
	a.Text = r.withFullTags(a.Text)
	deal, err := r.dealIn(a)
	if err != nil {
		return Move{}, err
	}
	return r.Declared(a.Text, a.State, deal, theirs)
}

var states = []dialogue.State{dialogue.Offer, dialogue.Accept, dialogue.Breakdown, dialogue.Pondering, dialogue.Chitchat}

// dealIn reads the terms, or else a proposal in the text. It is nil with neither.
func (r Reader) dealIn(a protocol.Answer) (terms.Deal, error) {
	inText, err := r.proposalIn(a.Text)
	if err != nil || a.Terms == nil {
		return inText, err
	}
	byIssue := make(map[string]string, len(a.Terms))
	for issue, option := range a.Terms {
		byIssue[issue] = string(option)
	}
	deal, err := r.Terms(byIssue)
	if err == nil && inText != nil && !slices.Equal(deal, inText) {
		return nil, errors.New(`the proposal in its text is not the one in its "terms"`)
	}
	return deal, err
}
