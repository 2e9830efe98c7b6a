package experiment

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/placeholder"
	"github.com/haggle/haggle/prompt"
)

// brief returns all that one side is told. What the condition adds goes in as
// instructions, so that it reaches a user's own agent too.
func (s stage) brief(trial Trial, advice []string, role dialogue.Role) (agent.Brief, error) {
	side, brief := s.condition.side(role), trial.Scenario.Brief(role)
	brief.Persona = trial.personaOf(role)
	for _, example := range side.Examples {
		brief.Examples = append(brief.Examples, example.For(role))
	}
	if role != s.condition.Critic.Advises {
		advice = nil
	}
	rules, err := s.rulesFor(trial, advice, role)
	for _, instruction := range side.Instructions {
		brief.Instructions = append(brief.Instructions, s.design.fillColumns(instruction, trial.ScenarioID))
	}
	for _, rule := range rules {
		brief.Instructions = append(brief.Instructions, placeholder.Escape(rule))
	}
	return brief, err
}

// rulesFor puts in words how the game differs for a side.
func (s stage) rulesFor(trial Trial, advice []string, role dialogue.Role) (rules []string, err error) {
	side, item := s.condition.side(role), trial.Scenario
	cost := s.condition.costOfATurn(item, role)
	if isUsual := !side.KnowsLimit && !side.KnowsTarget && cost == 0 && advice == nil; isUsual && !s.condition.PricesOnly {
		return nil, nil
	}
	w := s.textsFor(agent.View{Role: role, Brief: item.Brief(role), Transcript: s.blankTranscript(item)})
	theirs := item.Brief(role.Other())
	if side.KnowsLimit {
		rules = append(rules, w.withPrice(string(role)+"_knows_limit", theirs.Limit.Amount))
	}
	if side.KnowsTarget {
		rules = append(rules, w.withPrice(string(role)+"_knows_target", theirs.Target.Amount))
	}
	if cost > 0 {
		rules = append(rules, w.withPrice("delay_cost", cost))
	}
	rules = append(rules, w.advice(advice)...)
	if s.condition.PricesOnly {
		words := bareWordsOf(s.wording)
		w.values["ACCEPT"], w.values["QUIT"] = words.accept, words.quit
		rules = append(rules, w.text("prices_only"))
	}
	return rules, w.err
}

// wordingFor leaves out the texts that a side's rules would contradict.
func (s stage) wordingFor(role dialogue.Role) prompt.Wording {
	dropped := map[string]string{}
	if s.condition.side(role).KnowsLimit {
		dropped[string(role)+"_limit"] = ""
	}
	if s.condition.PricesOnly {
		dropped["conduct"] = ""
	}
	if len(dropped) == 0 {
		return s.wording
	}
	wording, _ := s.wording.With(dropped) // both texts are optional
	return wording
}

// texts renders the wording for one side, and keeps the first error.
type texts struct {
	wording  prompt.Wording
	values   prompt.Values
	currency dialogue.Currency
	err      error
}

func (s stage) textsFor(view agent.View) *texts {
	values := view.Values()
	values["ROLE"] = strings.ToLower(s.wording.Speaker(view.Role))
	return &texts{wording: s.wording, values: values, currency: view.Transcript.Currency}
}

func (w *texts) text(name string) string {
	text, err := w.wording.Render(name, w.values)
	w.err = cmp.Or(w.err, err)
	return text
}

func (w *texts) withPrice(name string, price dialogue.Money) string {
	w.values["PRICE"] = w.currency.Format(price)
	return w.text(name)
}

func (w *texts) advice(byRound []string) (all []string) {
	for i, advice := range byRound {
		w.values["NUMBER"], w.values["ADVICE"] = strconv.Itoa(i+1), advice
		all = append(all, w.text("advice"))
	}
	return all
}
