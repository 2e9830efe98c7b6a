package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/llm"
)

// A guest cannot wait out an outage, so a call has this many attempts unless the runner sets another number.
const attemptsWithGuests = 4

// hosted is the [guest.Stage] of a run whose journal is a host.
type hosted struct {
	*run
	conditions, scenarios map[string]int
}

func (r *run) host() (guest.Host[Key, Result], bool) {
	host, isHost := r.journal.(guest.Host[Key, Result])
	return host, isHost
}

func (r *run) checkHost() error {
	if _, isHost := r.host(); isHost || r.job.revisits || !guest.IsServed(r.design.Kind) {
		return nil
	}
	if r.design.Kind == guest.Training {
		return errors.New(`this design has a trainee, so "haggle env" serves it`)
	}
	return errors.New(`this study has people in it, so "haggle serve" plays it`)
}

// serve lets a host play the run's trials.
func (r *run) serve(ctx context.Context, host guest.Host[Key, Result]) error {
	r.Attempts = cmp.Or(r.Attempts, attemptsWithGuests)
	h := hosted{r, map[string]int{}, map[string]int{}}
	for i, c := range r.design.Conditions {
		h.conditions[c.Name] = i
	}
	for i, s := range r.design.Scenarios {
		h.scenarios[s.ID] = i
	}
	return host.Host(ctx, h)
}

// index is the inverse of [Design.place].
func (h hosted) index(key Key) (int, error) {
	condition, isCondition := h.conditions[key.Condition]
	scenario, isScenario := h.scenarios[key.ScenarioID]
	if !isCondition || !isScenario || key.Repeat < 1 {
		return 0, fmt.Errorf("trial %s is not in the design", key)
	}
	return ((key.Repeat-1)*len(h.scenarios)+scenario)*len(h.conditions) + condition, nil
}

func (h hosted) Trial(key Key) (Result, error) {
	i, err := h.index(key)
	if err != nil {
		return Result{}, err
	}
	return Result{Trial: h.design.trial(i)}, nil
}

// stageOf returns a stage that plays nothing.
func (h hosted) stageOf(trial Result) stage {
	condition := &h.design.Conditions[h.conditions[trial.Condition]]
	return stage{design: &h.design, condition: condition, setup: h.design.setupOf(condition), rules: trial.rules()}
}

func (h hosted) View(trial Result, role dialogue.Role) (agent.View, error) {
	s := h.stageOf(trial)
	brief, err := s.brief(trial.Trial, trial.Advice, role)
	return agent.View{Role: role, Brief: brief, Transcript: s.rules.Start(s.maxTurns)}, err
}

// Prompt has the side's own model begin a turn, and stops it at its first request.
func (h hosted) Prompt(trial Result, view agent.View) (prompt guest.Prompt, _ error) {
	s, errSeen := h.stageOf(trial), errors.New("the request has been seen")
	s.trial = unrecorded(func(_, _ string, req llm.Request) (llm.Response, error) {
		prompt = guest.Prompt{Request: req, Digest: digest(req)}
		return llm.Response{}, errSeen
	})
	speaker := s.modelAgent(string(view.Role), view.Role)
	if side := s.condition.side(view.Role); side.Strategy != "" || side.Agent != "" {
		speaker.Moves, speaker.Wording = agent.Declared, s.wording
	}
	if _, err := speaker.Respond(context.Background(), view); !errors.Is(err, errSeen) {
		return prompt, err
	}
	return prompt, nil
}

func (h hosted) CostOfATurn(trial Result, role dialogue.Role) dialogue.Money {
	return h.design.Conditions[h.conditions[trial.Condition]].costOfATurn(trial.Scenario, role)
}

func (h hosted) Advance(ctx context.Context, trial Result, table guest.Table) (Result, error) {
	i, err := h.index(trial.Key)
	if err != nil {
		return trial, err
	}
	stored, isFinished, err := h.load(i)
	if isFinished || err != nil {
		return trial, cmp.Or(h.stopOn(err), dialogue.ErrOver)
	}
	s := newTrialRun(h.run, i, stored)
	s.guests = table
	cause, err := s.settle(ctx, &trial)
	return trial, cmp.Or(h.stopOn(err), cause)
}

func (h hosted) Spent() (float64, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	certain, isKnown := h.progress.Bill.Cost(h.design.Prices)
	return certain + h.progress.Bill.Unaccounted(h.design.Prices), isKnown
}

// giveUp stops the run over a model's trouble or a spent budget. A host is only
// warned, since each of its guests must still be seen out.
func (s *trialRun) giveUp(cause error) {
	if _, isHosted := s.host(); isHosted {
		s.warnOnce(fmt.Sprint("give up ", kindOfFailure(cause), errors.Is(cause, ErrBudget)), cause.Error())
	} else {
		s.stop(cause)
	}
}

// validateForGuests refuses what would speak for a guest, or make one wait for another trial.
func (d *Design) validateForGuests(c *Condition) error {
	if !guest.IsServed(d.Kind) {
		return nil
	}
	settings := []setting{{"fork or critic", c.parent() != ""}, {"shards", d.Shard.Of > 0}}
	for _, side := range []Side{c.Seller, c.Buyer} {
		if guest.Sits(d.Kind, side.Agent) {
			settings = append(settings, setting{"fixed opening beside a " + side.Agent, d.setupOf(c).opening},
				setting{"prices_only beside a " + side.Agent, c.PricesOnly}, setting{"guard on a " + side.Agent, side.Guard})
		}
	}
	return refuse("a study that is served", settings)
}
