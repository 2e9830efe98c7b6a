package experiment

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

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
	// model returns the named model, to be used for one purpose.
	model func(purpose, name string) llm.Model
	// beginStep is called before each utterance, label and survey.
	beginStep func()
	kept      keptReadings
	// onHeard, if set, is told of each text before it is labelled.
	onHeard func(heardTurn)
}

func (s stage) play(ctx context.Context, result *Result) (err error) {
	if result.Transcript, err = s.opening(ctx, result.Trial); err != nil {
		return err
	}
	seller, buyer := s.party(result.Trial, dialogue.Seller), s.party(result.Trial, dialogue.Buyer)
	if result.Record, err = agent.Negotiate(ctx, result.Transcript, seller, buyer, s.labeler()); err != nil {
		return err
	}
	if result.SellerSurvey, err = s.survey(ctx, agent.View{Role: dialogue.Seller, Brief: seller.Brief, Transcript: result.Transcript}); err != nil {
		return err
	}
	result.BuyerSurvey, err = s.survey(ctx, agent.View{Role: dialogue.Buyer, Brief: buyer.Brief, Transcript: result.Transcript})
	return err
}

func (s stage) opening(ctx context.Context, trial Trial) (dialogue.Transcript, error) {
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
		turn, err := s.openingTurn(ctx, t, role, values)
		if err != nil {
			return t, err
		}
		t.Turns = append(t.Turns, turn)
	}
	return t, nil
}

// openingTurn is small talk, unless its wording names a price. A number in the item's name is none.
func (s stage) openingTurn(ctx context.Context, t dialogue.Transcript, role dialogue.Role, values prompt.Values) (dialogue.Turn, error) {
	text, err := s.design.Wording.Render("opening_"+string(role), values)
	nameless := maps.Clone(values)
	nameless["PRODUCT"] = "item"
	wording, _ := s.design.Wording.Render("opening_"+string(role), nameless) // it fails only as the text does
	isPrice := func(a label.Amount) bool { return a.Currency != "" || a.Value > t.Currency.Unit() }
	if err != nil || !slices.ContainsFunc(label.Amounts(wording, t.Currency), isPrice) {
		return dialogue.Turn{Role: role, Text: text, Act: dialogue.Act{State: dialogue.Chitchat}, Labeler: "speaker", Sure: true}, err
	}
	reading, err := s.labeler().Label(ctx, t, role, wording)
	if err != nil {
		return dialogue.Turn{}, fmt.Errorf("labeler: %w", err)
	}
	return reading.Turn(role, text), nil
}

func (s stage) party(trial Trial, role dialogue.Role) agent.Party {
	side, brief := s.condition.side(role), trial.Scenario.Brief(role)
	if brief.Instructions, brief.Persona = side.Instructions, trial.SellerPersona; role == dialogue.Buyer {
		brief.Persona = trial.BuyerPersona
	}
	for _, example := range side.Examples {
		brief.Examples = append(brief.Examples, example.For(role))
	}
	var player agent.Agent = strategy.Agent{Strategy: s.strategies[side.Strategy], Wording: s.design.Wording}
	if side.Strategy == "" {
		player = s.modelAgent(string(role), side)
	} else if side.Model != "" {
		// A second try would change no result, so a study does not pay for one. An empty text is always valid here.
		oneTry, _ := s.design.Wording.With(map[string]string{"voice_retry": ""})
		player = agent.Voice{Agent: player, Model: s.model(string(role)+" voice", side.Model), Sampling: side.Sampling, Wording: oneTry}
	}
	if side.Guard {
		player = agent.Guard{Agent: player, Wording: s.design.Wording}
	}
	return agent.Party{Brief: brief, Agent: agent.Func(func(ctx context.Context, view agent.View) (agent.Move, error) {
		s.beginStep()
		return player.Respond(ctx, view)
	})}
}

func (s stage) modelAgent(purpose string, side *Side) agent.LLM {
	return agent.LLM{Model: s.model(purpose, side.Model), Sampling: side.Sampling, Wording: s.design.Wording, ChainOfThought: side.ChainOfThought}
}

func (s stage) labeler() label.Labeler {
	config := s.design.Labeler
	byModel := label.Func(func(ctx context.Context, history dialogue.Transcript, role dialogue.Role, text string) (label.Reading, error) {
		s.beginStep()
		return label.Model{Model: s.model("labeler", config.Model), Sampling: config.Sampling, Wording: s.design.Wording}.Label(ctx, history, role, text)
	})
	var usual label.Labeler = label.Rules{}
	if config.Kind == "auto" {
		usual = label.Auto(byModel)
	} else if config.usesModel() {
		usual = byModel
	}
	return label.Func(func(ctx context.Context, history dialogue.Transcript, role dialogue.Role, text string) (label.Reading, error) {
		if s.onHeard != nil {
			s.onHeard(heardTurn{history, role, text})
		}
		switch reading, isKept := s.kept[len(history.Turns)]; {
		case !isKept:
			return usual.Label(ctx, history, role, text)
		case reading == label.Reading{}:
			return byModel(ctx, history, role, text)
		default:
			return reading, nil
		}
	})
}

func (s stage) survey(ctx context.Context, view agent.View) (*[16]int, error) {
	side := s.condition.side(view.Role)
	if !s.design.Survey || side.Strategy != "" {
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
