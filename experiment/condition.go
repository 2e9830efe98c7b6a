package experiment

import (
	"fmt"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
)

// Condition is one treatment of the two sides, and of how they negotiate.
type Condition struct {
	Name   string `json:"name"`
	Seller Side   `json:"seller"`
	Buyer  Side   `json:"buyer"`

	// MaxTurns and Opening, where set, replace the design's.
	MaxTurns int   `json:"max_turns,omitempty"`
	Opening  *bool `json:"opening,omitempty"`
	// Wording replaces texts of the design's, by name. The labeler keeps the design's.
	Wording map[string]string `json:"wording,omitempty"`
	// First is who speaks first, in the opening and after it. The default is the seller.
	First dialogue.Role `json:"first,omitempty"`
	// Zone multiplies the distance between the limits, about their midpoint. Below
	// zero they do not overlap. A scenario with no limits is given its 3:4:3 ones.
	Zone *float64 `json:"zone,omitempty"`
	// PricesOnly lets nothing pass between the sides but a price, a yes or a goodbye.
	PricesOnly bool `json:"prices_only,omitempty"`

	// With a Fork or a Critic, each trial waits for its pair in another condition.
	Fork   Fork   `json:"fork,omitzero"`
	Critic Critic `json:"critic,omitzero"`

	// Factors has the condition's level of each factor of a factorial design. Check names a
	// measure that its treatment should move, if it takes. Both are for the report, and may
	// change when a run resumes.
	Factors map[string]string `json:"factors,omitempty"`
	Check   string            `json:"check,omitempty"`
}

// Fork starts each trial from the first turns of its pair in another condition,
// the opening included. It takes nothing else from that condition.
type Fork struct {
	From string `json:"from"`
	At   int    `json:"at"`
}

// Critic reads each trial's pair in the condition After, and advises one side, which
// then plays with all the advice that it has had. It sees that side's brief alone.
type Critic struct {
	After   string        `json:"after"`
	Advises dialogue.Role `json:"advises"`
	// Model is a key of [Runner.Models].
	Model    string       `json:"model"`
	Sampling llm.Sampling `json:"sampling,omitzero"`
}

// Rounds returns c, and then the conditions NAME/round2 to NAME/roundN. Each is a
// copy of c that follows the one before with the critic, whose After it sets.
func (c Condition) Rounds(n int, critic Critic) []Condition {
	rounds := []Condition{c}
	for number := 2; number <= n; number++ {
		next := c
		next.Name, next.Critic = fmt.Sprintf("%s/round%d", c.Name, number), critic
		next.Critic.After = rounds[len(rounds)-1].Name
		rounds = append(rounds, next)
	}
	return rounds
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
	// Instructions are added to the model's prompt. They may use $TARGET_PRICE and the
	// like, $TURNS_LEFT, and the design's Columns.
	Instructions   []string           `json:"instructions,omitempty"`
	Examples       []scenario.Example `json:"examples,omitempty"`
	ChainOfThought bool               `json:"chain_of_thought,omitempty"`
	// Moves is how the side's model gives its moves. A strategy, its voice and an agent take no notice of it.
	Moves agent.Moves `json:"moves,omitempty"`
	// Guard puts the side behind an [agent.Guard], which needs scenarios with
	// limits. The studies leave it off, so that a breach is seen.
	Guard bool `json:"guard,omitempty"`

	// Target and Limit move the side's prices from the scenario's, and its utility's scale with them.
	// In a game of several issues, Limit moves its BATNA. A Percent of -100 sets that to the Amount.
	Target Delta `json:"target,omitzero"`
	Limit  Delta `json:"limit,omitzero"`
	// KnowsTarget and KnowsLimit tell the side its counterpart's prices. The counterpart is not told so.
	// In a game, those are the other party's table of points and its BATNA.
	KnowsTarget bool `json:"knows_target,omitempty"`
	KnowsLimit  bool `json:"knows_limit,omitempty"`
	// DelayCost is what each turn of either side costs it, deal or no deal. It is told
	// so, and its utility bears the sum. A Percent is of its target, or else its limit.
	DelayCost Delta `json:"delay_cost,omitzero"`
}

// Delta is a Percent of a price, plus an Amount in major units.
type Delta struct {
	Percent float64 `json:"percent,omitempty"`
	Amount  float64 `json:"amount,omitempty"`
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
