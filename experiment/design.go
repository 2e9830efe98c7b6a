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
// [Condition] to one to extend it. A condition can also change the setup, be a
// [Fork] of another, or play another again after a [Critic]'s advice.
//
// A side can be a model, a strategy, an agent at a URL, or any Go agent made from
// a [Kit], as can the labeler. A [Measure] adds a number to a report or an export.
package experiment

import (
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

// Design is an experiment.
type Design struct {
	// Name is for people: nothing depends on it, and it may change when a run resumes.
	Name string `json:"name"`
	// Kind says which tables of its own a report adds, and Tables, if set, lists by ID all
	// that it is to have. Neither affects play, so they may change when a run resumes.
	Kind   Kind     `json:"kind,omitempty"`
	Tables []string `json:"tables,omitempty"`
	// Primary is the question that a report's findings lead with. It does not affect play either.
	Primary Primary `json:"primary,omitzero"`

	Seed       uint64              `json:"seed"`
	Conditions []Condition         `json:"conditions"`
	Scenarios  []scenario.Scenario `json:"scenarios"`
	// Games, by scenario ID, are played in place of a price. [Design.WithGames] sets them.
	Games map[string]*terms.Game `json:"games,omitempty"`
	// Columns fills further placeholders in the sides' instructions. A run stores only what they use.
	Columns scenario.Columns `json:"columns,omitempty"`
	// Repeats is how often each scenario is played in each condition, with new
	// personas each time.
	Repeats int `json:"repeats"`
	// Shard, if set, is the share of the trials that is played.
	Shard Shard `json:"shard,omitzero"`
	// MaxTurns caps the utterances, the opening included.
	MaxTurns int `json:"max_turns"`
	// Opening starts every dialogue with the wording's two fixed lines.
	Opening bool `json:"opening"`
	// Survey has each model-driven side answer the satisfaction survey afterwards,
	// or the Questionnaire if there is one.
	Survey        bool                 `json:"survey"`
	Questionnaire *agent.Questionnaire `json:"questionnaire,omitempty"`

	Labeler Labeler        `json:"labeler"`
	Wording prompt.Wording `json:"wording"`
	// Prices gives each model's price by name. It may change when a run resumes.
	Prices map[string]TokenPrice `json:"prices,omitempty"`
	// RelabelOf names the run whose dialogues [Runner.Relabel] reads again. It is
	// empty in a design that is played.
	RelabelOf string `json:"relabel_of,omitempty"`
	// ImportOf names the file of a run whose dialogues were made elsewhere. Such a design
	// cannot be played, and may lack trials, prices, players and a cap on turns.
	ImportOf string `json:"import_of,omitempty"`
}

// Primary declares beforehand what a study is to test. All else in its report is secondary.
type Primary struct {
	// Measure is one that conditions are compared on, such as "price" or "deal rate".
	Measure string `json:"measure,omitempty"`
	// Compare has pairs of conditions, as in "short - long", or the names of factors. The default is all.
	Compare []string `json:"compare,omitempty"`
	// Late is set by a run's file, if the rest was set or changed once a trial had been played.
	Late bool `json:"late,omitempty"`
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

// Planned returns the number of trials, in its shard if it is one.
func (d Design) Planned() int { return len(d.Conditions) * d.pairsIn(d.Scenarios) }

// wholeSize counts the trials of every shard. A trial's index is below this number.
func (d *Design) wholeSize() int { return len(d.Conditions) * len(d.Scenarios) * d.Repeats }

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
			add(c.Critic.Model)
		}
	}
	if d.Labeler.usesModel() {
		add(d.Labeler.Model)
	}
	return names
}
