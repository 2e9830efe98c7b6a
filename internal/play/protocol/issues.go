package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/terms"
)

// gameRequest takes the place of a [Request] in a game of several issues.
type gameRequest struct {
	Role     dialogue.Role `json:"role"`
	MaxTurns int           `json:"max_turns"`
	Game     Game          `json:"game"`
	Brief    sentBrief     `json:"brief"`
	Turns    []sentTurn    `json:"turns"`
	// Problem says why the answer just given was refused.
	Problem string   `json:"problem,omitempty"`
	Outcome *Outcome `json:"outcome,omitempty"`
}

// Game is what one seat knows of a game of several issues.
type Game struct {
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

// GameOf returns a seat as it is sent. It returns nil for nil.
func GameOf(seat *terms.Seat) *Game {
	if seat == nil {
		return nil
	}
	sent, game := &Game{Setting: seat.Setting, Party: seat.Name, Other: seat.Other, BATNA: seat.BATNA}, seat.Game()
	for issue, points := range seat.Points {
		options := make([]string, len(points))
		for option := range points {
			options[option] = game.Option(issue, option)
		}
		sent.Issues = append(sent.Issues, sentIssue{seat.Issues[issue].Name, options, points})
	}
	return sent
}

func gameRequestFor(view agent.View) (r gameRequest, err error) {
	seat, game, t := view.Brief.Seat, view.Brief.Seat.Game(), view.Transcript
	if err := cmp.Or(view.Brief.Validate(view.Role), issues.CheckOffers(game, t)); err != nil {
		return r, err
	}
	r = gameRequest{
		Role: view.Role, MaxTurns: t.MaxTurns, Turns: make([]sentTurn, len(t.Turns)),
		Game:  *GameOf(seat),
		Brief: sentBrief{Description: seat.Brief, Persona: strings.Join(view.Brief.Persona.Adjectives, betweenAdjectives)},
	}
	for i, turn := range t.Turns {
		r.Turns[i] = sentTurn{turn.Role, turn.Text, turn.State, issues.Terms(game, turn.Terms.Deal())}
	}
	r.Brief.Instructions, err = Instructions(view)
	return r, err
}

// propose asks for a move in a game, and asks once more, with the reason, for one that is refused.
func (send Send) propose(ctx context.Context, view agent.View) (agent.Move, error) {
	request, err := gameRequestFor(view)
	if err != nil {
		return agent.Move{}, err
	}
	var note agent.Note
	for {
		answer, err := ask(ctx, send, request)
		if err != nil {
			return agent.Move{}, err
		}
		note.Reasoning = strings.TrimPrefix(note.Reasoning+"\n"+answer.Reasoning, "\n")
		turn, problem := answer.turnIn(view)
		switch {
		case problem == nil:
			note.Reasoning = strings.TrimSuffix(note.Reasoning, "\n")
			return agent.Move{Text: turn.Text, Act: turn.Act, Note: note}, nil
		case request.Problem != "":
			return agent.Move{}, fmt.Errorf("no usable message in two tries: %w", problem)
		}
		request.Problem, note.Flags = problem.Error(), []agent.Flag{agent.AskedAgain}
		note.Reasoning += "\n" + issues.Withheld(answer.Text, problem)
	}
}

var states = []dialogue.State{
	dialogue.Offer, dialogue.Accept, dialogue.Breakdown, dialogue.Pondering, dialogue.Chitchat,
}

// turnIn reads an answer in a game of several issues.
func (a Answer) turnIn(view agent.View) (dialogue.Turn, error) {
	reader := issues.NewReader(view.Brief.Seat.Game(), view.Role)
	theirs := view.Transcript.LatestProposal(view.Role.Other())
	switch {
	case a.Price != nil:
		return dialogue.Turn{}, errors.New(`this game has several issues, so an answer has "terms" and no "price"`)
	case a.State == "" && a.Terms != nil:
		return dialogue.Turn{}, errors.New(`it has "terms" and no "state"`)
	case a.State == "":
		return reader.Message(a.Text, theirs)
	case !slices.Contains(states, a.State):
		return dialogue.Turn{}, fmt.Errorf("its state is %.40q, and not one of %v", a.State, states)
	case a.Terms == nil:
		return reader.Answer(a.Text, a.State, nil, theirs)
	}
	byIssue := make(map[string]string, len(a.Terms))
	for issue, option := range a.Terms {
		byIssue[issue] = string(option)
	}
	return reader.Answer(a.Text, a.State, byIssue, theirs)
}
