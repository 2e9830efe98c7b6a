package experiment

import (
	"strconv"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/placeholder"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/play/rules"
	"github.com/haggle/haggle/prompt"
)

// brief returns all that one side is told. What the condition adds goes in as
// instructions, so that it reaches a user's own agent too.
func (s stage) brief(trial Trial, advice []string, role dialogue.Role) (agent.Brief, error) {
	side, brief := s.condition.side(role), s.rules.Brief(role)
	if s.guests != nil && guest.Sits(s.design.Kind, side.Agent) {
		return brief, nil // their host has told them the rest, which need not be made again for each move
	}
	brief.Persona = trial.personaOf(role)
	for _, example := range side.Examples {
		brief.Examples = append(brief.Examples, example.For(role))
	}
	if role != s.condition.Critic.Advises {
		advice = nil
	}
	for _, instruction := range side.Instructions {
		brief.Instructions = append(brief.Instructions, s.design.fillColumns(instruction, trial.ScenarioID))
	}
	if s.design.isCounterpart(s.condition.side(role.Other())) {
		brief.Instructions = append(brief.Instructions, bench.Briefing(trial.Scenario, role))
	}
	told, err := s.toldBySetup(trial, advice, role)
	for _, text := range told {
		brief.Instructions = append(brief.Instructions, placeholder.Escape(text))
	}
	return brief, err
}

// toldBySetup puts in words how the condition differs for a side.
func (s stage) toldBySetup(trial Trial, advice []string, role dialogue.Role) (told []string, _ error) {
	side, cost := s.condition.side(role), s.condition.costOfATurn(trial.Scenario, role)
	if isUsual := !side.KnowsLimit && !side.KnowsTarget && cost == 0 && advice == nil; isUsual && !s.condition.PricesOnly {
		return nil, nil
	}
	w := rules.NewWriter(s.rules, s.wording, role, s.rules.Start(s.maxTurns))
	if side.KnowsLimit {
		told = append(told, s.rules.Disclose(w, rules.Limit))
	}
	if side.KnowsTarget {
		told = append(told, s.rules.Disclose(w, rules.Target))
	}
	if cost > 0 {
		told = append(told, w.WithPrice("delay_cost", cost))
	}
	told = append(told, adviceTexts(w, advice)...)
	if s.condition.PricesOnly {
		words := bareWordsOf(s.wording)
		w.Values["ACCEPT"], w.Values["QUIT"] = words.accept, words.quit
		told = append(told, w.Text("prices_only"))
	}
	return told, w.Err
}

// wordingFor leaves out the texts that a side's condition would contradict.
func (s stage) wordingFor(role dialogue.Role) prompt.Wording {
	dropped := map[string]string{}
	if s.condition.side(role).KnowsLimit {
		dropped[string(role)+"_limit"] = ""
	}
	if s.condition.PricesOnly {
		dropped["conduct"] = ""
	}
	// Unless a model declares, prose is prompted as the papers do, with no note of an agent's or a voice's act.
	other := s.condition.side(role.Other())
	if s.condition.side(role).Moves != agent.Declared && other.Moves != agent.Declared && other.mayDeclareInWords() {
		dropped["declared_acts"] = ""
	}
	if len(dropped) == 0 {
		return s.wording
	}
	wording, _ := s.wording.With(dropped) // these texts are optional
	return wording
}

// mayDeclareInWords is false only of an unguarded model, whose prose has no declared offers.
func (s Side) mayDeclareInWords() bool { return s.Agent != "" || s.Strategy != "" || s.Guard }

func adviceTexts(w *rules.Writer, byRound []string) (all []string) {
	for i, advice := range byRound {
		w.Values["NUMBER"], w.Values["ADVICE"] = strconv.Itoa(i+1), advice
		all = append(all, w.Text("advice"))
	}
	return all
}
