package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/core/engine"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/internal/play/rules"
	"github.com/haggle/haggle/llm"
)

type (
	episode = engine.Episode[agent.Note]
	move    = engine.Move[agent.Note]
	player  = engine.Player[agent.Note]
)

// stage is what it takes to play a trial, whether for real or in rehearsal.
type stage struct {
	design    *Design
	condition *Condition
	setup
	// rules are set once the trial's scenario is known.
	rules rules.Rules
	// parent is the trial that a fork or a critic follows from.
	parent     *Result
	strategies map[string]strategy.Strategy
	own        ownPlayers
	openings   *openings
	// guests is nil unless a host has a person or a trainee in a seat.
	guests guest.Table
	trial  recorder
}

// recorder makes and stores a trial's calls, and stores its moves.
type recorder interface {
	// model returns the named model, to be used for one purpose.
	model(purpose, name string) llm.Model
	agentAt(role dialogue.Role, url string) agent.Agent
	tellOutcome(ctx context.Context, url string, view agent.View, gain float64)
	// beginStep is called before each utterance, label, advice and survey.
	beginStep()
	attach(*episode)
	// wentOnUnlabelled reports that the next stored reply is not the labeler's.
	wentOnUnlabelled() bool
}

func (s stage) play(ctx context.Context, result *Result) (err error) {
	s.rules = result.rules()
	start := agent.Record{Transcript: s.rules.Start(s.maxTurns)}
	if s.condition.Fork.From != "" {
		shared, isOpen := s.fork()
		if !isOpen {
			result.setRecord(s.parent.Record)
			result.Unforked = true
			return nil
		}
		start, s.opening = shared, false
	}
	result.setRecord(start)
	result.Advice, err = s.advice(ctx)
	if err != nil {
		return err
	}
	e := episode{Rules: s.rules, Transcript: start.Transcript, Notes: start.Notes}
	briefs, err := s.fillSeats(&e, result)
	if err == nil && s.opening {
		err = s.open(&e)
	}
	if err != nil {
		return err
	}
	s.trial.attach(&e)
	err = e.Play(ctx)
	result.setRecord(agent.Record{Transcript: e.Transcript, Notes: e.Notes})
	if err != nil {
		return err
	}
	turns := dialogue.Money(len(e.Transcript.Turns))
	result.SellerDelayCost = turns * s.condition.costOfATurn(result.Scenario, dialogue.Seller)
	result.BuyerDelayCost = turns * s.condition.costOfATurn(result.Scenario, dialogue.Buyer)
	for i, role := range roles {
		view := agent.View{Role: role, Brief: briefs[i], Transcript: e.Transcript}
		if url := s.condition.side(role).Agent; protocol.IsURL(url) {
			s.trial.tellOutcome(ctx, url, view, s.rules.Gain(role, e.Transcript.Outcome().Deal, e.Transcript.AgreedTerms()))
		}
		if err := s.survey(ctx, result, view); err != nil {
			return err
		}
	}
	return nil
}

func (r *Result) setRecord(record agent.Record) {
	r.Record, r.Proposals = record, issues.Proposals(record.Transcript)
}

// fillSeats gives an episode its players, and returns their briefs in the order of roles.
func (s stage) fillSeats(e *episode, result *Result) (briefs [2]agent.Brief, _ error) {
	labeler, err := s.labeler()
	if err != nil {
		return briefs, err
	}
	for i, role := range roles {
		brief, briefErr := s.brief(result.Trial, result.Advice, role)
		speaker, err := s.agent(role, labeler)
		if err := cmp.Or(briefErr, err); err != nil {
			return briefs, err
		}
		briefs[i] = brief
		e.Seats = append(e.Seats, s.seat(role, agent.Party{Agent: speaker, Brief: brief}, labeler))
	}
	if s.first != roles[0] {
		slices.Reverse(e.Seats)
	}
	return briefs, nil
}

func (s stage) seat(role dialogue.Role, party agent.Party, labeler label.Labeler) engine.Seat[agent.Note] {
	seat, trial := rules.Seat(role, party, labeler), s.trial
	speak := seat.Player
	seat.Player = func(ctx context.Context, t dialogue.Transcript) (move, error) {
		trial.beginStep()
		return speak(ctx, t)
	}
	if s.condition.PricesOnly {
		seat.Player = bareWordsOf(s.wording).stripping(seat.Player)
	}
	if s.opening {
		seat.Player = s.withOpening(role, seat.Player, labeler)
	}
	return seat
}

// agent returns who plays a role. The labeler is for a guard or a voice, which read their own side's words.
func (s stage) agent(role dialogue.Role, labeler label.Labeler) (a agent.Agent, err error) {
	side, labeler := s.condition.side(role), s.ownWordsLabeler(labeler)
	scripted := strategy.Agent{Strategy: s.strategies[side.Strategy], Wording: s.wording}
	switch {
	case side.Agent != "":
		a, err = s.own.agent(s, role, side)
	case side.Strategy == "":
		a = s.modelAgent(string(role), role)
	case side.Model == "" || s.condition.PricesOnly: // a voice would go unheard
		a = scripted
	default:
		voice := agent.Voice{Agent: scripted, Sampling: side.Sampling, Labeler: labeler}
		voice.Model = s.trial.model(string(role)+" voice", side.Model)
		// A second try would change no result, so a study does not pay for one.
		voice.Wording, err = s.wording.With(map[string]string{"voice_retry": ""})
		a = voice
	}
	if side.Guard {
		a = agent.Guard{Agent: a, Wording: s.wording, Labeler: labeler}
	}
	if s.guests != nil && !guest.Sits(s.design.Kind, side.Agent) {
		a = s.guests.Oversee(a)
	}
	if s.design.isCounterpart(s.condition.side(role.Other())) && s.design.Kind == bench.Kind {
		a = s.design.forfeiting(a, side.Agent != "")
	}
	return a, err
}

// ownWordsLabeler lets a run of format 1 or 2, whose guards and voices had only the rules, follow its stored replies.
func (s stage) ownWordsLabeler(labeler label.Labeler) label.Func {
	trial, isBuiltIn := s.trial, s.design.Labeler.Name == ""
	return func(ctx context.Context, t dialogue.Transcript, role dialogue.Role, text string) (label.Reading, error) {
		if isBuiltIn && trial.wentOnUnlabelled() {
			return label.Rules{}.Label(ctx, t, role, text)
		}
		return labeler.Label(ctx, t, role, text)
	}
}

func (s stage) modelAgent(purpose string, role dialogue.Role) agent.LLM {
	side := s.condition.side(role)
	return agent.LLM{
		Model: s.trial.model(purpose, side.Model), Sampling: side.Sampling,
		Wording: s.wordingFor(role), ChainOfThought: side.ChainOfThought, Moves: side.Moves,
	}
}

func (s stage) modelLabeler() label.Func {
	config, wording, trial := s.design.Labeler, s.design.Wording, s.trial
	byModel := label.Model{Model: trial.model("labeler", config.Model), Sampling: config.Sampling, Wording: wording}
	return func(ctx context.Context, t dialogue.Transcript, role dialogue.Role, text string) (label.Reading, error) {
		trial.beginStep()
		return byModel.Label(ctx, t, role, text)
	}
}

func (s stage) labeler() (labeler label.Labeler, err error) {
	switch config := s.design.Labeler; {
	case config.Name != "":
		labeler, err = s.own.labeler(s)
	case config.Kind == "auto":
		labeler = label.Auto(s.modelLabeler())
	case config.Kind == "model":
		labeler = s.modelLabeler()
	default:
		labeler = label.Rules{}
	}
	if s.condition.PricesOnly {
		labeler = bareWordsOf(s.wording).readFirst(labeler)
	}
	return labeler, err
}

// survey fills in a side's answers to the usual survey or to the design's own, if it takes one.
func (s stage) survey(ctx context.Context, result *Result, view agent.View) (err error) {
	side := s.condition.side(view.Role)
	if isModel := side.Strategy == "" && side.Agent == ""; !isModel || !s.design.Survey {
		return nil
	}
	s.trial.beginStep()
	var usual *[dialogue.SurveyItems]int
	var own []*int
	purpose := string(view.Role) + " survey"
	if asked := s.modelAgent(purpose, view.Role); s.design.Questionnaire != nil {
		own, err = asked.Answer(ctx, view, *s.design.Questionnaire)
	} else {
		usual = new([dialogue.SurveyItems]int)
		*usual, err = asked.Survey(ctx, view)
	}
	// Declining to answer leaves the answers missing. So does any failure beside a guest, who cannot play again.
	isBesideAGuest := guest.Sits(s.design.Kind, s.condition.side(view.Role.Other()).Agent)
	if dealStands := kindOfFailure(err) == llm.Refused || isBesideAGuest && ctx.Err() == nil; err != nil && !dealStands {
		return fmt.Errorf("%s: %w", purpose, err)
	}
	if view.Role == dialogue.Seller {
		result.SellerSurvey, result.SellerAnswers = usual, own
	} else {
		result.BuyerSurvey, result.BuyerAnswers = usual, own
	}
	return nil
}
