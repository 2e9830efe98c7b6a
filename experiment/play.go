package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// stage is what it takes to play a trial, whether for real or in rehearsal.
type stage struct {
	design     *Design
	condition  *Condition
	strategies map[string]strategy.Strategy
	own        ownPlayers
	openings   *openings
	// model returns the named model, to be used for one purpose.
	model func(purpose, name string) llm.Model
	// beginStep is called before each utterance, label and survey.
	beginStep func()
	kept      keptReadings
	// onHeard, if set, is told of each text before it is labelled.
	onHeard func(heardTurn)
}

func (s stage) play(ctx context.Context, result *Result) error {
	labeler, labelerErr := s.labeler()
	seller, sellerErr := s.party(result.Trial, dialogue.Seller)
	buyer, buyerErr := s.party(result.Trial, dialogue.Buyer)
	err := cmp.Or(labelerErr, sellerErr, buyerErr)
	if err != nil {
		return err
	}
	if result.Transcript, err = s.opening(ctx, result.Trial, labeler); err != nil {
		return err
	}
	if result.Record, err = agent.Negotiate(ctx, result.Transcript, seller, buyer, labeler); err != nil {
		return err
	}
	if result.SellerSurvey, err = s.survey(ctx, dialogue.Seller, seller.Brief, result.Transcript); err != nil {
		return err
	}
	result.BuyerSurvey, err = s.survey(ctx, dialogue.Buyer, buyer.Brief, result.Transcript)
	return err
}

func (s stage) opening(ctx context.Context, trial Trial, labeler label.Labeler) (dialogue.Transcript, error) {
	scenario := trial.Scenario
	t := dialogue.Transcript{Currency: scenario.Currency, Asking: scenario.Asking, MaxTurns: s.design.MaxTurns}
	if !s.design.Opening {
		return t, nil
	}
	values := prompt.Values{"PRODUCT": scenario.Brief(dialogue.Buyer).Item}
	if t.Asking.Valid {
		values["ASKING_PRICE"] = t.Currency.Format(t.Asking.Amount)
	}
	for _, role := range []dialogue.Role{dialogue.Seller, dialogue.Buyer} {
		turn, err := s.openingTurn(ctx, labeler, t, role, values)
		if err != nil {
			return t, err
		}
		t.Turns = append(t.Turns, turn)
	}
	return t, nil
}

// openingTurn is small talk, unless its wording names a price. A number in the item's name is none.
func (s stage) openingTurn(
	ctx context.Context, labeler label.Labeler, t dialogue.Transcript, role dialogue.Role, values prompt.Values,
) (dialogue.Turn, error) {
	text, err := s.design.Wording.Render("opening_"+string(role), values)
	nameless := maps.Clone(values)
	nameless["PRODUCT"] = "item"
	wording, _ := s.design.Wording.Render("opening_"+string(role), nameless) // it fails only as the text does
	if err != nil || !s.openings.namePrice(wording, t.Currency) {
		smallTalk := label.Reading{Act: dialogue.Act{State: dialogue.Chitchat}, Labeler: "speaker", Sure: true}
		return smallTalk.Turn(role, text), err
	}
	reading, err := labeler.Label(ctx, t, role, wording)
	if err != nil {
		return dialogue.Turn{}, fmt.Errorf("labeler: %w", err)
	}
	return reading.Turn(role, text), nil
}

// openings remembers which opening lines name a price, since a run has few.
type openings struct{ known sync.Map }

func (o *openings) namePrice(text string, currency dialogue.Currency) bool {
	key := [2]string{text, string(currency)}
	if names, known := o.known.Load(key); known {
		return names.(bool)
	}
	isPrice := func(a label.Amount) bool { return a.Currency != "" || a.Value > currency.Unit() }
	names := slices.ContainsFunc(label.Amounts(text, currency), isPrice)
	o.known.Store(key, names)
	return names
}

func (s stage) party(trial Trial, role dialogue.Role) (agent.Party, error) {
	side, brief := s.condition.side(role), trial.Scenario.Brief(role)
	if brief.Instructions, brief.Persona = side.Instructions, trial.SellerPersona; role == dialogue.Buyer {
		brief.Persona = trial.BuyerPersona
	}
	for _, example := range side.Examples {
		brief.Examples = append(brief.Examples, example.For(role))
	}
	player, err := s.player(role, side)
	if side.Guard {
		player = agent.Guard{Agent: player, Wording: s.design.Wording}
	}
	return agent.Party{Brief: brief, Agent: agent.Func(func(ctx context.Context, view agent.View) (agent.Move, error) {
		s.beginStep()
		return player.Respond(ctx, view)
	})}, err
}

func (s stage) player(role dialogue.Role, side *Side) (agent.Agent, error) {
	scripted := strategy.Agent{Strategy: s.strategies[side.Strategy], Wording: s.design.Wording}
	switch {
	case side.Agent != "":
		return s.own.agent(s, string(role), side)
	case side.Strategy == "":
		return s.modelAgent(string(role), side), nil
	case side.Model == "":
		return scripted, nil
	}
	// A second try would change no result, so a study does not pay for one.
	oneTry, err := s.design.Wording.With(map[string]string{"voice_retry": ""})
	model := s.model(string(role)+" voice", side.Model)
	return agent.Voice{Agent: scripted, Model: model, Sampling: side.Sampling, Wording: oneTry}, err
}

func (s stage) modelAgent(purpose string, side *Side) agent.LLM {
	return agent.LLM{
		Model: s.model(purpose, side.Model), Sampling: side.Sampling,
		Wording: s.design.Wording, ChainOfThought: side.ChainOfThought,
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

func (s stage) survey(
	ctx context.Context, role dialogue.Role, brief agent.Brief, t dialogue.Transcript,
) (*[16]int, error) {
	side, view := s.condition.side(role), agent.View{Role: role, Brief: brief, Transcript: t}
	if !s.design.Survey || side.Strategy != "" || side.Agent != "" {
		return nil, nil
	}
	s.beginStep()
	purpose := string(view.Role) + " survey"
	answers, err := s.modelAgent(purpose, side).Survey(ctx, view)
	// Declining to answer leaves the answers missing. The deal still stands.
	if failure, ok := errors.AsType[*llm.Error](err); err == nil || ok && failure.Kind == llm.Refused {
		return &answers, nil
	}
	return nil, fmt.Errorf("%s: %w", purpose, err)
}
