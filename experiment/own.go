package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// Kit is what an agent or a labeler of your own is made from, once for each trial.
//
// A trial that was stopped in mid-turn plays that turn again against its stored replies, as it does every
// turn under a [Journal] of your own. So given the same view and replies, it should make the same requests.
type Kit struct {
	// Model is the model that the side or the labeler names, or nil. Its calls are
	// stored, retried, throttled and kept to the budget, and are made one at a time.
	Model llm.Model
	// Sampling is for you to put in each request.
	Sampling llm.Sampling
	// Settings holds the side's or the labeler's settings, as they were given.
	Settings string
	Wording  prompt.Wording
}

// Measure is a number of your own to take from each trial, for a report or an export.
type Measure struct {
	Name string
	// Of returns false for a trial that has no such number. It is not called for a faulted or unforked one.
	Of func(Result) (float64, bool)
}

// ownPlayers makes the agents and labelers that are not built in.
type ownPlayers interface {
	agent(s stage, role dialogue.Role, side *Side) (agent.Agent, error)
	labeler(s stage) (label.Labeler, error)
}

func (s stage) kit(purpose, model string, sampling llm.Sampling, settings string) Kit {
	kit := Kit{Sampling: sampling, Settings: settings, Wording: s.wording}
	if model != "" {
		kit.Model = s.trial.model(purpose, model)
	}
	return kit
}

// registered makes the agents and labelers that the runner was given.
type registered struct{ *Runner }

func (r registered) agent(s stage, role dialogue.Role, side *Side) (agent.Agent, error) {
	switch {
	case protocol.IsURL(side.Agent):
		return s.trial.agentAt(role, side.Agent), nil
	case guest.Sits(s.design.Kind, side.Agent):
		return s.guests, nil
	case s.design.isCounterpart(side):
		return bench.Counterpart{}, nil
	}
	return r.Agents[side.Agent](s.kit(string(role), side.Model, side.Sampling, side.Settings))
}

func (r registered) labeler(s stage) (label.Labeler, error) {
	config := s.design.Labeler
	s.wording = s.design.Wording // every condition is read alike
	own, err := r.Labelers[config.Name](s.kit("labeler", config.Model, config.Sampling, config.Settings))
	read := func(ctx context.Context, t dialogue.Transcript, role dialogue.Role, text string) (label.Reading, error) {
		s.trial.beginStep()
		reading, err := own.Label(ctx, t, role, text)
		reading.Labeler = cmp.Or(reading.Labeler, config.Name)
		return reading, err
	}
	return label.Func(read), err
}

// standIns replace a user's agents and labelers in a rehearsal, whose made-up replies they might not
// understand. One with a model is taken to call it once a turn.
type standIns struct{}

func (standIns) agent(s stage, role dialogue.Role, side *Side) (agent.Agent, error) {
	if side.Model != "" {
		return s.modelAgent(string(role), role), nil
	}
	holdOut, err := strategy.Parse(s.rules.Staller()) // so that the other side's calls run to the cap
	return agent.Func(func(ctx context.Context, view agent.View) (agent.Move, error) {
		isSentThem := protocol.IsURL(side.Agent) || guest.Sits(s.design.Kind, side.Agent)
		if _, err := protocol.Instructions(view); err != nil && isSentThem {
			return agent.Move{}, err
		}
		return strategy.Agent{Strategy: holdOut}.Respond(ctx, view)
	}), err
}

func (standIns) labeler(s stage) (label.Labeler, error) {
	if s.design.Labeler.Model != "" {
		return s.modelLabeler(), nil
	}
	return label.Rules{}, nil
}

// checkOwn makes each of the design's own agents and its labeler once, so that a
// bad setting is found before anything is paid.
func (r Runner) checkOwn(d Design) error {
	unused := stage{design: &d, trial: unrecorded(func(string, string, llm.Request) (llm.Response, error) {
		return llm.Response{}, errNotInATrial
	})}
	if name := d.Labeler.Name; name != "" {
		if r.Labelers[name] == nil {
			return fmt.Errorf("the design uses the labeler %q; add it to Runner.Labelers", name)
		}
		if _, err := (registered{&r}).labeler(unused); err != nil {
			return fmt.Errorf("labeler %s: %w", name, err)
		}
	}
	for _, c := range d.Conditions {
		for _, side := range []*Side{&c.Seller, &c.Buyer} {
			isOwn := side.Agent != "" && !protocol.IsURL(side.Agent) && !guest.Sits(d.Kind, side.Agent)
			if !isOwn || d.isCounterpart(side) || d.RelabelOf != "" {
				continue
			}
			if r.Agents[side.Agent] == nil {
				return fmt.Errorf("condition %s uses the agent %q; add it to Runner.Agents", c.Name, side.Agent)
			}
			unused.setup = d.setupOf(&c)
			if _, err := (registered{&r}).agent(unused, "", side); err != nil {
				return fmt.Errorf("condition %s, agent %s: %w", c.Name, side.Agent, err)
			}
		}
	}
	return nil
}

var errNotInATrial = errors.New("a Kit's model may be called in a turn, and not while the agent or labeler is made")
