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
//
// A side can be a model, a strategy, an agent at a URL, or any Go agent made from
// a [Kit], as can the labeler. A [Measure] adds a number to a report or an export.
package experiment

import (
	"slices"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// Design is an experiment.
type Design struct {
	// Name is for people: nothing depends on it.
	Name string `json:"name"`
	// Kind says which tables of its own a report adds, and Tables, if set, lists by ID all
	// that it is to have. Neither affects play, so they may change when a run resumes.
	Kind   Kind     `json:"kind,omitempty"`
	Tables []string `json:"tables,omitempty"`

	Seed       uint64              `json:"seed"`
	Conditions []Condition         `json:"conditions"`
	Scenarios  []scenario.Scenario `json:"scenarios"`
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

// Kind is a sort of study. For a design with none, a report goes by its conditions.
type Kind string

// The kinds of study.
const (
	// Plain has no tables of its own.
	Plain Kind = "plain"
	// Anchoring and Midpoint set the results beside their paper's.
	Anchoring Kind = "anchoring"
	Midpoint  Kind = "midpoint"
	// Tournament ranks its players.
	Tournament Kind = "tournament"
)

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
	// Name, if set, is what [Side.Player] returns. It tells apart one model under two prompts.
	Name string `json:"name,omitempty"`
	// Agent is a key of [Runner.Agents], or the URL of an agent as in package remote.
	// A Go agent is given the Model, if there is one. Neither takes the survey.
	Agent string `json:"agent,omitempty"`
	// Settings is for a Go agent, in any form. Like the rest of the design, it cannot change on a resume.
	Settings string `json:"settings,omitempty"`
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
	Instructions   []string           `json:"instructions,omitempty"`
	Examples       []scenario.Example `json:"examples,omitempty"`
	ChainOfThought bool               `json:"chain_of_thought,omitempty"`
	// Guard puts the side behind an [agent.Guard], which needs scenarios with
	// limits. The studies leave it off, so that a breach is seen.
	Guard bool `json:"guard,omitempty"`
}

// Player names who plays the side: by its Name, or else its agent, strategy and model.
func (s Side) Player() string {
	switch {
	case s.Name != "":
		return s.Name
	case s.Agent != "" && s.Model != "":
		return s.Agent + " on " + s.Model
	case s.Strategy != "" && s.Model != "":
		return s.Strategy + " voiced by " + s.Model
	}
	return s.Agent + s.Strategy + s.Model
}

// RandomPersona is the [Side.Persona] that draws all five traits.
const RandomPersona = "random"

// Labeler says how free text is read. The zero value is the rules.
type Labeler struct {
	// Kind is "rules", "model" or "auto": see package label.
	Kind string `json:"kind,omitempty"`
	// Name, in place of a Kind, is a key of [Runner.Labelers]. Settings is for that labeler, in any form.
	Name     string `json:"name,omitempty"`
	Settings string `json:"settings,omitempty"`
	// Model is a key of [Runner.Models].
	Model    string       `json:"model,omitempty"`
	Sampling llm.Sampling `json:"sampling,omitzero"`
}

// AutoLabeler returns the studies' labeler: the rules where they are sure, and
// elsewhere the named model at temperature 0.
func AutoLabeler(model string) Labeler {
	return Labeler{Kind: "auto", Model: model, Sampling: llm.Sampling{Temperature: new(0.0)}}
}

func (l Labeler) usesModel() bool {
	return l.Kind == "model" || l.Kind == "auto" || l.Name != "" && l.Model != ""
}

// Planned returns the number of trials.
func (d Design) Planned() int { return len(d.Conditions) * len(d.Scenarios) * d.Repeats }

// Models returns the names of the models that the design calls, the sides' first.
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
