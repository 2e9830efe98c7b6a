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
	"github.com/haggle/haggle/llm"
)

// stage is what it takes to play a trial, whether for real or in rehearsal.
type stage struct {
	design    *Design
	condition *Condition
	game
	// parent is the trial that a fork or a critic follows from.
	parent     *Result
	strategies map[string]strategy.Strategy
	own        ownPlayers
	openings   *openings
	// model returns the named model, to be used for one purpose.
	model func(purpose, name string) llm.Model
	// beginStep is called before each utterance, label, advice and survey.
	beginStep func()
	kept      keptReadings
	// onHeard, if set, is told of each text before it is labelled.
	onHeard func(heardTurn)
}

func (s stage) play(ctx context.Context, result *Result) (err error) {
	if result.Game != nil {
		return s.playGame(ctx, result)
	}
	labeler, err := s.labeler()
	if err != nil {
		return err
	}
	if s.condition.Fork.From == "" {
		result.Transcript, err = s.open(ctx, result.Scenario, labeler)
	} else if !s.branch(result) {
		return nil
	}
	if err != nil {
		return err
	}
	if result.Advice, err = s.advice(ctx); err != nil {
		return err
	}
	seller, sellerErr := s.party(result, dialogue.Seller)
	buyer, buyerErr := s.party(result, dialogue.Buyer)
	if err := cmp.Or(sellerErr, buyerErr); err != nil {
		return err
	}
	if err := s.negotiate(ctx, &result.Record, seller, buyer, labeler); err != nil {
		return err
	}
	turns := dialogue.Money(len(result.Transcript.Turns))
	result.SellerDelayCost = turns * s.condition.costOfATurn(result.Scenario, dialogue.Seller)
	result.BuyerDelayCost = turns * s.condition.costOfATurn(result.Scenario, dialogue.Buyer)
	if err := s.survey(ctx, result, agent.View{Role: dialogue.Seller, Brief: seller.Brief, Transcript: result.Transcript}); err != nil {
		return err
	}
	return s.survey(ctx, result, agent.View{Role: dialogue.Buyer, Brief: buyer.Brief, Transcript: result.Transcript})
}

func (s stage) nextIn(t dialogue.Transcript) dialogue.Role {
	if len(t.Turns) == 0 {
		return s.first
	}
	return t.Next()
}

func keepNote(record *agent.Record, turn int, note agent.Note) {
	if isEmpty := note.Reasoning == "" && note.ReasoningTokens == 0 && len(note.Flags) == 0; isEmpty {
		return
	}
	if record.Notes == nil {
		record.Notes = map[int]agent.Note{}
	}
	record.Notes[turn] = note
}

// negotiate plays a record to its end. Unlike [agent.Negotiate], it lets either
// side begin, and can take a turn's words away before the other side hears them.
func (s stage) negotiate(
	ctx context.Context, record *agent.Record, seller, buyer agent.Party, labeler label.Labeler,
) error {
	for t := record.Transcript; t.Outcome().End == dialogue.Open; t = record.Transcript {
		role, party := s.nextIn(t), &seller
		if role == dialogue.Buyer {
			party = &buyer
		}
		s.beginStep()
		next, note, err := agent.Step(ctx, party.Agent, agent.View{Role: role, Brief: party.Brief, Transcript: t}, labeler)
		if err != nil {
			return fmt.Errorf("turn %d: %w", len(t.Turns)+1, err)
		}
		if s.condition.PricesOnly {
			bareWordsOf(s.wording).strip(next, &note)
		}
		keepNote(record, len(t.Turns), note)
		record.Transcript = next
	}
	return nil
}

func (s stage) party(result *Result, role dialogue.Role) (agent.Party, error) {
	brief, briefErr := s.brief(result.Trial, result.Advice, role)
	player, err := s.player(role, s.condition.side(role))
	if s.condition.side(role).Guard {
		player = agent.Guard{Agent: player, Wording: s.wording}
	}
	return agent.Party{Agent: player, Brief: brief}, cmp.Or(briefErr, err)
}

func (s stage) player(role dialogue.Role, side *Side) (agent.Agent, error) {
	scripted := strategy.Agent{Strategy: s.strategies[side.Strategy], Wording: s.wording}
	switch {
	case side.Agent != "":
		return s.own.agent(s, role, side)
	case side.Strategy == "":
		return s.modelAgent(string(role), role), nil
	case side.Model == "" || s.condition.PricesOnly: // a voice would go unheard
		return scripted, nil
	}
	// A second try would change no result, so a study does not pay for one.
	oneTry, err := s.wording.With(map[string]string{"voice_retry": ""})
	model := s.model(string(role)+" voice", side.Model)
	return agent.Voice{Agent: scripted, Model: model, Sampling: side.Sampling, Wording: oneTry}, err
}

func (s stage) modelAgent(purpose string, role dialogue.Role) agent.LLM {
	side := s.condition.side(role)
	return agent.LLM{
		Model: s.model(purpose, side.Model), Sampling: side.Sampling,
		Wording: s.wordingFor(role), ChainOfThought: side.ChainOfThought,
	}
}

func (s stage) modelLabeler() label.Func {
	config := s.design.Labeler
	return func(ctx context.Context, history dialogue.Transcript, role dialogue.Role, text string) (label.Reading, error) {
		s.beginStep()
		byModel := label.Model{Model: s.model("labeler", config.Model), Sampling: config.Sampling,
			Wording: s.design.Wording}
		return byModel.Label(ctx, history, role, text)
	}
}

func (s stage) labeler() (label.Labeler, error) {
	labeler, err := s.designsLabeler()
	if s.condition.PricesOnly {
		labeler = bareWordsOf(s.wording).readFirst(labeler)
	}
	return labeler, err
}

func (s stage) designsLabeler() (label.Labeler, error) {
	switch config := s.design.Labeler; {
	case config.Name != "":
		return s.own.labeler(s)
	case config.Kind == "auto":
		return s.keeping(label.Auto(s.modelLabeler())), nil
	case config.Kind == "model":
		return s.keeping(s.modelLabeler()), nil
	}
	return s.keeping(label.Rules{}), nil
}

// keeping puts the readings that a resumed trial has kept in place of the usual labeler's.
func (s stage) keeping(usual label.Labeler) label.Func {
	return func(ctx context.Context, history dialogue.Transcript, role dialogue.Role, text string) (label.Reading, error) {
		if s.onHeard != nil {
			s.onHeard(heardTurn{history, role, text})
		}
		switch reading, isKept := s.kept[len(history.Turns)]; {
		case !isKept:
			return usual.Label(ctx, history, role, text)
		case reading == label.Reading{}:
			return s.modelLabeler()(ctx, history, role, text)
		default:
			return reading, nil
		}
	}
}

func (s stage) surveys(role dialogue.Role) bool {
	side := s.condition.side(role)
	return s.design.Survey && side.Strategy == "" && side.Agent == ""
}

// survey fills in a side's answers to the usual survey or to the design's own, if it takes one.
func (s stage) survey(ctx context.Context, result *Result, view agent.View) (err error) {
	if !s.surveys(view.Role) {
		return nil
	}
	s.beginStep()
	var usual *[dialogue.SurveyItems]int
	var own []*int
	purpose := string(view.Role) + " survey"
	if asked := s.modelAgent(purpose, view.Role); s.design.Questionnaire != nil {
		own, err = asked.Answer(ctx, view, *s.design.Questionnaire)
	} else {
		usual = new([dialogue.SurveyItems]int)
		*usual, err = asked.Survey(ctx, view)
	}
	// Declining to answer leaves the answers missing. The deal still stands.
	if failure, ok := errors.AsType[*llm.Error](err); err != nil && (!ok || failure.Kind != llm.Refused) {
		return fmt.Errorf("%s: %w", purpose, err)
	}
	if view.Role == dialogue.Seller {
		result.SellerSurvey, result.SellerAnswers = usual, own
	} else {
		result.BuyerSurvey, result.BuyerAnswers = usual, own
	}
	return nil
}
