package store

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/core/placeholder"
	"github.com/haggle/haggle/prompt"
)

// laterTexts are the texts that format 1 lacks, each with the conditions that use it.
// One is stored only if it is used, so that a condition that is added later can have its own.
// A run that would use one and has not stored it began without it, and goes on so.
var laterTexts = map[string]func(experiment.Design, experiment.Condition) bool{
	"voice_description": hasVoice,
	"voice_retry":       never,
	"say_confirm":       mayAskToConfirm,
	"guard_retry":       never,

	"say_listed": never, "say_ask": never, "say_deal": never,
	"say_how_to_cancel": never, "say_cancel": never, "say_off": never,

	"turn_note":           countsTurns,
	"seller_knows_limit":  func(_ experiment.Design, c experiment.Condition) bool { return c.Seller.KnowsLimit },
	"buyer_knows_limit":   func(_ experiment.Design, c experiment.Condition) bool { return c.Buyer.KnowsLimit },
	"seller_knows_target": func(_ experiment.Design, c experiment.Condition) bool { return c.Seller.KnowsTarget },
	"buyer_knows_target":  func(_ experiment.Design, c experiment.Condition) bool { return c.Buyer.KnowsTarget },
	"delay_cost":          hasDelayCost,
	"prices_only":         isPricesOnly,
	"bare_words":          isPricesOnly,
	"critic":              hasCritic,
	"critic_input":        hasCritic,
	"advice":              hasCritic,

	"questionnaire":       hasQuestionnaire,
	"questionnaire_retry": hasQuestionnaire,

	"terms_brief": hasGames, "terms_table": hasGames, "terms_conduct": hasGames, "terms_retry": hasGames,
	"terms_deal": hasGames, "terms_no_deal": hasGames, "terms_say": hasGames,

	"terms_thought":      inGames(func(s experiment.Side) bool { return s.ChainOfThought }),
	"terms_knows_limit":  inGames(func(s experiment.Side) bool { return s.KnowsLimit }),
	"terms_knows_target": inGames(func(s experiment.Side) bool { return s.KnowsTarget }),
	"terms_critic":       hasGameCritic,

	"declared_price": declares, "declared_terms": declares, "declared_plan": declares,
	"declared_acts": declares, "declared_retry": declares,
}

func declares(_ experiment.Design, c experiment.Condition) bool {
	return c.Seller.Moves == agent.Declared || c.Buyer.Moves == agent.Declared
}

func inGames(uses func(experiment.Side) bool) func(experiment.Design, experiment.Condition) bool {
	return func(d experiment.Design, c experiment.Condition) bool {
		return hasGames(d, c) && (uses(c.Seller) || uses(c.Buyer))
	}
}

func hasQuestionnaire(d experiment.Design, _ experiment.Condition) bool {
	return d.Questionnaire != nil
}
func hasGames(d experiment.Design, _ experiment.Condition) bool { return len(d.Games) > 0 }

func isPricesOnly(_ experiment.Design, c experiment.Condition) bool { return c.PricesOnly }
func hasCritic(_ experiment.Design, c experiment.Condition) bool    { return c.Critic.After != "" }

func hasGameCritic(d experiment.Design, c experiment.Condition) bool {
	return hasGames(d, c) && hasCritic(d, c)
}

func hasDelayCost(_ experiment.Design, c experiment.Condition) bool {
	return cmp.Or(c.Seller.DelayCost, c.Buyer.DelayCost) != experiment.Delta{}
}

func countsTurns(_ experiment.Design, c experiment.Condition) (uses bool) {
	for _, instruction := range slices.Concat(c.Seller.Instructions, c.Buyer.Instructions) {
		placeholder.Fill(instruction, func(name string) (string, bool) {
			uses = uses || name == "TURNS_LEFT"
			return "", false
		})
	}
	return uses
}

func never(experiment.Design, experiment.Condition) bool { return false }

func hasVoice(_ experiment.Design, c experiment.Condition) bool {
	isVoiced := func(s experiment.Side) bool { return s.Strategy != "" && s.Model != "" }
	return isVoiced(c.Seller) || isVoiced(c.Buyer)
}

// mayAskToConfirm reports whether a side that declares its acts faces one whose acts are read.
func mayAskToConfirm(_ experiment.Design, c experiment.Condition) bool {
	mayAsk := func(s experiment.Side) bool { return s.Strategy != "" || s.Guard }
	return mayAsk(c.Seller) != mayAsk(c.Buyer)
}

// isIdle reports whether a text is one of laterTexts that the design does not use.
func isIdle(d experiment.Design, name string) bool {
	usedBy, isLater := laterTexts[name]
	return isLater && !slices.ContainsFunc(d.Conditions, func(c experiment.Condition) bool { return usedBy(d, c) })
}

// storedDesign has its wording as plain texts, in place of the design's own.
type storedDesign struct {
	*experiment.Design
	Wording map[string]string `json:"wording"`
}

func encodeDesign(d experiment.Design) ([]byte, error) {
	texts := d.Wording.Texts()
	for name := range laterTexts {
		if isIdle(d, name) || texts[name] == "" {
			delete(texts, name)
		}
	}
	return json.Marshal(storedDesign{&d, texts})
}

func (s storedDesign) wording() (prompt.Wording, error) {
	texts := map[string]string{}
	for name := range laterTexts {
		if !isIdle(*s.Design, name) {
			texts[name] = ""
		}
	}
	maps.Copy(texts, s.Wording)
	return nearestBuiltin(s.Wording).With(texts)
}

// nearestBuiltin gives the texts that were not stored the language of those that were.
func nearestBuiltin(stored map[string]string) prompt.Wording {
	builtIn := map[string]int{}
	for name, text := range stored {
		for _, language := range languages {
			if isBuiltin(language, name, text) {
				builtIn[language]++
			}
		}
	}
	nearest, _ := prompt.Builtin(slices.MaxFunc(languages, func(a, b string) int { return builtIn[a] - builtIn[b] }))
	return nearest
}

// takeIdleTexts gives a stored design the texts now asked for, where it has not used its own.
func takeIdleTexts(stored *experiment.Design, given experiment.Design) (err error) {
	texts := given.Wording.Texts()
	maps.DeleteFunc(texts, func(name, _ string) bool { return !isIdle(*stored, name) })
	stored.Wording, err = stored.Wording.With(texts)
	return err
}

// takeIdleOwnTexts does the same for a condition's own texts.
func takeIdleOwnTexts(stored *experiment.Condition, given experiment.Condition, alone experiment.Design) {
	alone.Conditions = []experiment.Condition{*stored}
	for name := range laterTexts {
		if !isIdle(alone, name) {
			continue
		}
		delete(stored.Wording, name)
		if text, isGiven := given.Wording[name]; isGiven && stored.Wording == nil {
			stored.Wording = map[string]string{name: text}
		} else if isGiven {
			stored.Wording[name] = text
		}
	}
}
