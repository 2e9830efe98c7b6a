package people

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/analysis/roster"
	"github.com/haggle/haggle/internal/core/engine"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/play/rules"
)

// table is one trial and the people in it. It is a [guest.Table].
type table struct {
	server *Server
	// trial has no turns until it is stored.
	trial    experiment.Result
	isStored bool
	rules    rules.Rules
	people   []*person
	views    map[dialogue.Role]agent.View

	// transcript is what the people have been shown. Until isLoaded, it may lack some stored moves.
	transcript dialogue.Transcript
	isLoaded   bool
	shownAt    time.Time
	// isAdvancing says that the runner has the trial. Otherwise due is the person whom it waits for, if any.
	isAdvancing bool
	due         dialogue.Role
	pending     *agent.Move
	// abandoned is the fault to store, once the people have been sent on without an outcome.
	abandoned error
}

// join puts a person at the table of their trial.
func (s *Server) join(p *person) error {
	t := s.tables[p.Trial]
	if t == nil {
		trial, err := s.run.Trial(p.Trial)
		if err != nil {
			return err
		}
		t = &table{server: s, trial: trial, rules: rules.Of(trial.Scenario, trial.Game)}
		t.views, s.tables[p.Trial] = map[dialogue.Role]agent.View{}, t
	}
	view, err := s.run.View(t.trial, p.Role)
	p.table, t.people, t.views[p.Role], t.transcript = t, append(t.people, p), view, view.Transcript
	names := []string{p.Name, t.trial.Participant} // the seller's comes first
	if p.Role == dialogue.Buyer {
		slices.Reverse(names)
	}
	t.trial.Participant = strings.TrimSpace(strings.Join(names, " "))
	return err
}

// isLive reports whether its people are still to bargain, or are at it.
func (t *table) isLive() bool { return t.people[0].Ending == "" }

// counts reports whether it fills a place in its cell.
func (t *table) counts() bool {
	return t.isLive() || t.people[0].Ending == roster.Complete && t.trial.Fault == ""
}

// restore takes the table up again after a restart, wherever the last server was stopped.
func (t *table) restore() error {
	stored, isStored, err := t.server.run.Result(t.trial.Key)
	_, isDamaged := errors.AsType[*store.DamageError](err)
	switch ending := t.people[0].Ending; {
	case isDamaged:
		t.settle(experiment.Result{Trial: t.trial.Trial, Fault: err.Error()})
		return nil
	case isStored:
		t.settle(stored)
	case ending != "" && ending != roster.Complete:
		t.abandoned = t.faultOf(t.people[0], ending)
		t.advance()
	case slices.ContainsFunc(t.people, func(p *person) bool { return p.Stage != roster.Brief }):
		t.advance()
	}
	return err
}

// advance has the runner play on, until a person is due or the trial has ended.
func (t *table) advance() {
	s, trial := t.server, t.trial
	if t.isAdvancing || t.isStored || s.ctx.Err() != nil {
		return
	}
	t.isAdvancing, t.due, t.shownAt = true, "", time.Now()
	s.working.Go(func() {
		result, err := s.run.Advance(s.ctx, trial, t)
		s.mu.Lock()
		defer s.mu.Unlock()
		t.isAdvancing = false
		switch isWaiting := errors.Is(err, engine.ErrLater); {
		case s.ctx.Err() != nil: // the next server goes on from the stored moves
		case isWaiting && t.abandoned != nil:
			t.advance()
		case isWaiting:
			t.awaitPerson()
		default:
			s.noteOutcome(err)
			t.settle(result)
			s.playBeside()
		}
	})
}

// noteOutcome keeps count of the faults that would let the next person down too.
func (s *Server) noteOutcome(fault error) {
	switch {
	case fault == nil:
		s.faultsInARow = 0
	case errors.Is(fault, experiment.ErrBudget):
		s.noteBudget(fault)
	case !errors.Is(fault, guest.ErrLeft):
		s.faultsInARow, s.latestFault = s.faultsInARow+1, time.Now()
	}
}

func (t *table) awaitPerson() {
	t.due = t.transcript.Next()
	if len(t.transcript.Turns) == 0 {
		t.due = cmp.Or(t.server.conditions[t.trial.Condition].First, dialogue.Seller)
	}
	for _, p := range t.people {
		if p.isDue() {
			p.startClock()
		}
	}
	t.server.notify(t.people...)
}

// Respond gives the runner a person's move, if they have made it.
func (t *table) Respond(context.Context, agent.View) (agent.Move, error) {
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	move := t.pending
	t.pending = nil
	switch {
	case t.abandoned != nil:
		return agent.Move{}, t.abandoned
	case move == nil:
		return agent.Move{}, engine.ErrLater
	}
	return *move, nil
}

// Oversee leaves the other side as the study has it.
func (*table) Oversee(player agent.Agent) agent.Agent { return player }

// Show lets the people see a stored move. They need not wait for a model to answer its survey.
func (t *table) Show(ctx context.Context, transcript dialogue.Transcript) {
	if delay := t.typingDelay(transcript); delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
	}
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	if t.abandoned != nil {
		return
	}
	t.transcript, t.isLoaded, t.shownAt = transcript, true, time.Now()
	if isOver := transcript.Outcome().End != dialogue.Open; isOver && t.isLive() {
		t.server.end(roster.Complete, t.people...)
	} else {
		t.server.notify(t.people...)
	}
}

// typingDelay is how much longer a person would have taken over a program's new move.
func (t *table) typingDelay(transcript dialogue.Transcript) time.Duration {
	const toRead, longest = time.Second, 10 * time.Second
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	speed, shown := t.server.settings.Typing, len(t.transcript.Turns)
	if isNew := t.isLoaded && len(transcript.Turns) > shown; !isNew || speed == 0 {
		return 0
	}
	turn := transcript.Turns[shown]
	if _, isPersons := t.views[turn.Role]; isPersons {
		return 0
	}
	seconds := float64(utf8.RuneCountInString(turn.Text)) / speed * (0.75 + rand.Float64()/2)
	return min(toRead+time.Duration(seconds*float64(time.Second)), longest) - time.Since(t.shownAt)
}

// abandon sends the people on with no outcome, because one of them left or, if that is nil, for a fault.
func (t *table) abandon(leaver *person, ending roster.Ending) {
	for _, p := range t.people {
		if leaver == nil || p == leaver {
			t.server.conclude(p, ending)
		} else {
			t.server.conclude(p, roster.PartnerLeft)
		}
	}
	t.server.save(t.people...)
	t.abandoned = t.faultOf(t.people[0], t.people[0].Ending)
	t.advance()
}

// faultOf says why a trial was abandoned, given how it ended for one of its people.
func (t *table) faultOf(p *person, ending roster.Ending) error {
	switch ending {
	case roster.Fault:
		return errors.New("the other side did not answer in time")
	case roster.PartnerLeft:
		return fmt.Errorf("the %s %w", t.rules.Name(p.Role.Other()), guest.ErrLeft)
	}
	return fmt.Errorf("the %s %w", t.rules.Name(p.Role), guest.ErrLeft)
}

// settle takes the trial's stored result.
func (t *table) settle(result experiment.Result) {
	t.trial, t.isStored, t.isLoaded = result, true, true
	switch ending := t.people[0].Ending; {
	case ending == "" && result.Fault != "":
		t.server.end(roster.Fault, t.people...)
	case ending == "" || ending == roster.Complete:
		t.transcript = result.Transcript
		if t.isLive() {
			t.server.end(roster.Complete, t.people...)
		}
	}
	t.amend()
}

// amend brings the stored trial into line with what its people were told, and adds their answers.
func (t *table) amend() {
	if !t.isStored {
		return
	}
	amended := t.trial
	for _, p := range t.people {
		if p.Ending != roster.Complete {
			amended.Fault = t.faultToStore(p)
		} else if p.Answers != nil && amended.Fault == "" {
			t.server.addAnswers(&amended, p)
		}
	}
	if !reflect.DeepEqual(amended, t.trial) {
		t.trial = amended
		t.server.stopOn(t.server.run.SaveResult(amended))
	}
}

// faultToStore keeps a fault that the runner found. If a model closed the deal after a person had gone, it is no deal.
func (t *table) faultToStore(p *person) string {
	if t.trial.Fault != "" && t.abandoned == nil {
		return t.trial.Fault
	}
	return t.faultOf(p, p.Ending).Error()
}

func (s *Server) addAnswers(result *experiment.Result, p *person) {
	usual, own := &result.SellerSurvey, &result.SellerAnswers
	if p.Role == dialogue.Buyer {
		usual, own = &result.BuyerSurvey, &result.BuyerAnswers
	}
	if s.run.Design.Questionnaire != nil {
		*own = p.Answers
		return
	}
	*usual = new([dialogue.SurveyItems]int)
	for i, answer := range p.Answers {
		(*usual)[i] = *cmp.Or(answer, new(0))
	}
}

// share is the part of the surplus that a person is paid for. It is never below 0, and is 0 where there is no zone.
func (t *table) share(role dialogue.Role) float64 {
	_, share := rules.Share(t.rules, role, t.transcript, t.server.run.CostOfATurn(t.trial, role))
	if t.rules.Surplus(role) <= 0 {
		return 0
	}
	return max(0, share)
}
