// Package experiment plays conditions × scenarios × repeats.
//
// A [Design] is plain data that says what to play, and names its models. A
// [Runner] supplies those models and plays it: [Runner.Run] in memory, or
// [Runner.Record] into a [Journal] such as package store's SQLite file, from
// which a stopped run resumes without paying for any call twice.
//
// Trials are paired. Every condition gets the same scenarios and personas,
// because a trial's random draws come from the seed, the scenario and the repeat
// alone. Packages anchoring and midpoint hold the two papers' designs; append a
// [Condition] to one to extend it.
package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// Design is an experiment.
type Design struct {
	Name       string             `json:"name"`
	Seed       uint64             `json:"seed"`
	Conditions []Condition        `json:"conditions"`
	Scenarios  []dataset.Scenario `json:"scenarios"`
	// Repeats is how often each scenario is played in each condition, with new
	// personas each time.
	Repeats int `json:"repeats"`
	// MaxTurns caps the utterances, the opening included.
	MaxTurns int `json:"max_turns"`
	// Opening starts every dialogue with the wording's two fixed lines.
	Opening bool `json:"opening"`
	// Survey has each model-driven side answer the 16 items afterwards.
	Survey  bool           `json:"survey"`
	Labeler Labeler        `json:"labeler"`
	Wording prompt.Wording `json:"wording"`
	// Prices gives each model's price by name. It may change when a run resumes.
	Prices map[string]TokenPrice `json:"prices,omitempty"`
	// RelabelOf names the run whose dialogues [Runner.Relabel] reads again. It is
	// empty in a design that is played.
	RelabelOf string `json:"relabel_of,omitempty"`
}

// Condition is one treatment of the two sides.
type Condition struct {
	Name   string `json:"name"`
	Seller Side   `json:"seller"`
	Buyer  Side   `json:"buyer"`
}

func (c *Condition) side(role dialogue.Role) *Side {
	if role == dialogue.Seller {
		return &c.Seller
	}
	return &c.Buyer
}

// Side says who plays a role, and what they are told beyond the scenario.
type Side struct {
	// Model is a key of [Runner.Models].
	Model    string       `json:"model,omitempty"`
	Sampling llm.Sampling `json:"sampling,omitzero"`
	// Strategy is a key of [Runner.Strategies], or a name that strategy.Parse knows.
	// With a Model as well, the strategy decides and the model is its [agent.Voice].
	Strategy string `json:"strategy,omitempty"`
	// Persona is empty for none, or [RandomPersona], or levels to fix while the
	// rest is drawn ("AGR-3 EXT+2"), or a whole persona in its text form.
	Persona string `json:"persona,omitempty"`
	// Instructions are added to the model's prompt, and may use $TARGET_PRICE and the like.
	Instructions   []string          `json:"instructions,omitempty"`
	Examples       []dataset.Example `json:"examples,omitempty"`
	ChainOfThought bool              `json:"chain_of_thought,omitempty"`
	// Guard puts the side behind an [agent.Guard], which needs scenarios with
	// limits. The studies leave it off, so that a breach is seen.
	Guard bool `json:"guard,omitempty"`
}

// Player names who plays the side: its strategy, its model, or both.
func (s Side) Player() string {
	if s.Strategy != "" && s.Model != "" {
		return s.Strategy + " voiced by " + s.Model
	}
	return s.Strategy + s.Model
}

// RandomPersona is the [Side.Persona] that draws all five traits.
const RandomPersona = "random"

// Labeler says how free text is read. The zero value is the rules.
type Labeler struct {
	// Kind is "rules", "model" or "auto": see package label.
	Kind string `json:"kind,omitempty"`
	// Model is a key of [Runner.Models].
	Model    string       `json:"model,omitempty"`
	Sampling llm.Sampling `json:"sampling,omitzero"`
}

// AutoLabeler returns the studies' labeler: the rules where they are sure, and
// elsewhere the named model at temperature 0.
func AutoLabeler(model string) Labeler {
	return Labeler{Kind: "auto", Model: model, Sampling: llm.Sampling{Temperature: new(0.0)}}
}

func (l Labeler) usesModel() bool { return l.Kind == "model" || l.Kind == "auto" }

// Planned returns the number of trials.
func (d Design) Planned() int { return len(d.Conditions) * len(d.Scenarios) * d.Repeats }

// Models returns the names of the models that the design calls, the sides' first.
// A design to play that has none is scripted.
func (d Design) Models() []string {
	var names []string
	add := func(name string) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, c := range d.Conditions {
		if d.RelabelOf == "" {
			add(c.Seller.Model)
			add(c.Buyer.Model)
		}
	}
	if d.Labeler.usesModel() {
		add(d.Labeler.Model)
	}
	return names
}

const (
	maxTrials   = 100_000_000
	maxTurnsCap = 1000
)

// Validate reports the first thing that would keep the design from running.
func (d Design) Validate() error {
	shortest := 2
	if d.Opening {
		shortest += 2
	}
	switch {
	case len(d.Conditions) == 0:
		return errors.New("the design has no conditions")
	case len(d.Scenarios) == 0:
		return errors.New("the design has no scenarios")
	case d.Repeats < 1 || d.Repeats > maxTrials/len(d.Conditions)/len(d.Scenarios):
		return fmt.Errorf("repeats is %d; use at least 1, and at most %d million trials in all", d.Repeats, maxTrials/1_000_000)
	case d.MaxTurns < shortest || d.MaxTurns > maxTurnsCap:
		return fmt.Errorf("the cap on turns is %d; use %d to %d (the papers use 20)", d.MaxTurns, shortest, maxTurnsCap)
	}
	return cmp.Or(d.validateScenarios(), d.validateConditions(), d.Labeler.validate(), d.validatePrices())
}

func (d Design) validateScenarios() error {
	ids := make(map[string]bool, len(d.Scenarios))
	for i, s := range d.Scenarios {
		if s.ID == "" || ids[s.ID] {
			return fmt.Errorf("scenario %d has the ID %q; each needs one of its own", i+1, s.ID)
		}
		ids[s.ID] = true
		if err := s.Validate(); err != nil {
			return fmt.Errorf("scenario %s: %w", s.ID, err)
		}
	}
	return nil
}

func (d Design) validateConditions() error {
	names := map[string]bool{}
	for i, c := range d.Conditions {
		if strings.TrimSpace(c.Name) == "" || names[c.Name] {
			return fmt.Errorf("condition %d has the name %q; each needs one of its own", i+1, c.Name)
		}
		names[c.Name] = true
		if err := c.Seller.validate(); err != nil {
			return fmt.Errorf("condition %s, seller: %w", c.Name, err)
		}
		if err := c.Buyer.validate(); err != nil {
			return fmt.Errorf("condition %s, buyer: %w", c.Name, err)
		}
	}
	return nil
}

func (s Side) validate() error {
	if s.Model == "" && s.Strategy == "" {
		return errors.New("give it a model or a strategy")
	}
	_, err := s.drawPersona(Key{}, 0, "")
	return cmp.Or(err, s.Sampling.Validate())
}

func (l Labeler) validate() error {
	switch {
	case !l.usesModel() && l.Kind != "rules" && l.Kind != "":
		return fmt.Errorf("labeler %q is none of rules, model, auto", l.Kind)
	case l.usesModel() && l.Model == "":
		return fmt.Errorf("the %s labeler needs a model; name one, or use the rules", l.Kind)
	}
	return l.Sampling.Validate()
}

func (d Design) validatePrices() error {
	for name, p := range d.Prices {
		if !p.valid() {
			return fmt.Errorf("the price of %s must be dollars per million tokens, and not negative", name)
		}
	}
	return nil
}
