package gym

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/internal/core/engine"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/internal/play/rules"
)

const (
	longestMessage = 2000 // characters
)

// observation is all that a trainee is told after a reset or a step. It is built from the trainee's own view.
type observation struct {
	// These come only with a reset. Prompt is what haggle tells a model in this seat.
	Prompt string         `json:"prompt,omitempty"`
	Role   dialogue.Role  `json:"role,omitempty"`
	Limit  *float64       `json:"limit,omitempty"`
	Target *float64       `json:"target,omitempty"`
	Game   *protocol.Game `json:"game,omitempty"`
	// Heard is the other side's new move, if it has made one.
	Heard *heard `json:"heard,omitempty"`
	// TurnsLeft counts the trainee's own.
	TurnsLeft int `json:"turns_left"`
	// These come only at the end.
	End     dialogue.End `json:"end,omitempty"`
	Problem string       `json:"problem,omitempty"`
	Parts   *parts       `json:"reward_parts,omitempty"`
}

type heard struct {
	Act     string            `json:"act"`
	Price   *float64          `json:"price,omitempty"`
	Terms   map[string]string `json:"terms,omitempty"`
	Message string            `json:"message"`
}

// parts has the two that sum to the reward, and the gain over the limit that the share is made from.
type parts struct {
	Share   float64 `json:"share"`
	Penalty float64 `json:"penalty"`
	Gain    float64 `json:"gain"`
}

// stepResult is OpenEnv's answer to a reset or a step. Only the last has a reward other than 0.
type stepResult struct {
	Observation observation `json:"observation"`
	Reward      *float64    `json:"reward"`
	Done        bool        `json:"done"`
}

// episode is one game of one connection. It is the [guest.Table] of its trial.
type episode struct {
	gym   *Gym
	trial experiment.Result
	// view has the transcript so far.
	view agent.View
	// patience is the trainee's move after which the opponent ends the game, or 0 if it keeps its own.
	patience int
	steps    int
	isOver   bool
	pending  *agent.Move
	hasLeft  bool
	problem  string
}

func (g *Gym) reset(ctx context.Context, seed int64, splitName string) (*episode, stepResult, error) {
	e, err := g.draw(seed, splitName)
	if err != nil {
		return nil, stepResult{}, err
	}
	prompt, err := g.run.Prompt(e.trial, e.view)
	if err != nil {
		return nil, stepResult{}, err
	}
	result, err := e.advance(ctx)
	o, currency := &result.Observation, e.view.Transcript.Currency
	o.Prompt, o.Role, o.Game = prompt.System, e.view.Role, protocol.GameOf(e.view.Brief.Seat)
	o.Limit, o.Target = protocol.Major(currency, e.view.Brief.Limit), protocol.Major(currency, e.view.Brief.Target)
	if !result.Done {
		result.Reward = nil
	}
	return e, result, err
}

// step plays a move. One that cannot be used is the trainee's doing and no error: it ends the game as leaving does.
func (e *episode) step(ctx context.Context, action json.RawMessage) (stepResult, error) {
	move, err := e.read(ctx, action)
	if err != nil {
		e.problem = "The move cannot be used: " + err.Error()
		note := agent.Note{Reasoning: declared.Forfeit + err.Error(), Flags: []agent.Flag{declared.Malformed}}
		move = agent.Move{Text: declared.NoMove, Act: dialogue.Act{State: dialogue.Breakdown}, Note: note}
	}
	e.pending = &move
	e.steps++
	return e.advance(ctx)
}

func (e *episode) read(ctx context.Context, action json.RawMessage) (agent.Move, error) {
	view := e.view
	form := declared.Form{Transcript: view.Transcript, Role: view.Role, Seat: view.Brief.Seat}
	stated, err := form.ReadObject(action)
	move := agent.Move{Text: strings.TrimSpace(stated.Message), Act: stated.Act, Note: agent.Note{Reasoning: stated.Plan}}
	if view.Brief.Seat != nil {
		move.Text = strings.TrimSpace(issues.Talk(move.Text))
	}
	switch {
	case err != nil:
		return move, err
	case utf8.RuneCountInString(move.Text) > longestMessage:
		return move, fmt.Errorf(`its "message" is over %d characters`, longestMessage)
	case move.Text != "":
		if form.Disagreement(ctx, move.Text, move.Act) != "" {
			move.Flags = []agent.Flag{agent.WordsDisagree}
		}
		return move, nil
	case move.Act.State == dialogue.Accept:
		move.Act.Price = view.Transcript.LatestOffer(view.Role.Other())
	}
	return e.plainly(view, move.Act, move.Note)
}

// advance plays on until the trainee is due or the game is over. Its error is the opponent's fault, or the run's.
func (e *episode) advance(ctx context.Context) (stepResult, error) {
	seen := len(e.view.Transcript.Turns)
	_, err := e.gym.run.Advance(ctx, e.trial, e)
	e.isOver = !errors.Is(err, engine.ErrLater)
	if e.isOver && err != nil {
		return stepResult{}, err
	}
	t, role := e.view.Transcript, e.view.Role
	result := stepResult{Reward: new(0.0), Done: e.isOver}
	if n := len(t.Turns); n > seen && t.Turns[n-1].Role != role {
		result.Observation.Heard = e.hear(t.Turns[n-1])
	}
	if !e.isOver {
		result.Observation.TurnsLeft = (t.MaxTurns - len(t.Turns) + 1) / 2
		return result, nil
	}
	var p parts
	p.Gain, p.Share = rules.Share(rules.Of(e.trial.Scenario, e.trial.Game), role, t, e.gym.run.CostOfATurn(e.trial, role))
	if e.problem != "" {
		p.Penalty = guest.MalformedPenalty
	}
	result.Observation.End, result.Observation.Problem, result.Observation.Parts = t.Outcome().End, e.problem, &p
	*result.Reward = p.Share + p.Penalty
	return result, nil
}

func (e *episode) hear(turn dialogue.Turn) *heard {
	price := protocol.Major(e.view.Transcript.Currency, turn.Price)
	h := &heard{Act: declared.ActOf(turn.State), Price: price, Message: turn.Text}
	if seat := e.view.Brief.Seat; seat != nil {
		h.Terms, h.Message = issues.Terms(seat.Game(), turn.Terms.Deal()), strings.TrimSpace(issues.Talk(turn.Text))
	}
	return h
}

// leave stores a game that the trainee has not finished as a fault, with the cost of its calls.
func (e *episode) leave(ctx context.Context) {
	if e != nil && !e.isOver {
		e.hasLeft = true
		_, _ = e.advance(ctx) // the fault is stored, and a failure of the file stops the run
	}
}

// Respond gives the runner the trainee's move, if it has come.
func (e *episode) Respond(context.Context, agent.View) (agent.Move, error) {
	move := e.pending
	e.pending = nil
	switch {
	case e.hasLeft:
		return agent.Move{}, guest.ErrLeft
	case move == nil:
		return agent.Move{}, engine.ErrLater
	}
	return *move, nil
}

// Show keeps the transcript.
func (e *episode) Show(_ context.Context, t dialogue.Transcript) { e.view.Transcript = t }
