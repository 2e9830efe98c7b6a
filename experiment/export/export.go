// Package export reads and writes the files of "haggle export".
//
//	trials, err := export.Read(file)
//	err = export.Write(file, export.Format{CSV: true}, export.Trials(design, run.Results(), myMeasure))
//
// Amounts here are in major units, as in the files: 1050 is $1,050. What is
// absent or does not apply is nil.
package export

import (
	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/terms"
)

// Dialogue is the part of a [Trial] that "haggle label" writes too.
type Dialogue struct {
	ID string `json:"id"`
	// Currency is empty in a game.
	Currency string       `json:"currency"`
	Asking   *float64     `json:"asking,omitempty"`
	End      dialogue.End `json:"end"`
	Deal     *float64     `json:"deal"`
	// Fault is the cause, where End is "fault".
	Fault string `json:"fault,omitempty"`
	Turns []Turn `json:"turns"`
}

// Turn is one utterance.
type Turn struct {
	Role dialogue.Role `json:"role"`
	// Party is the speaker's name in a game, and is empty where a price was negotiated.
	Party   string         `json:"party,omitempty"`
	Text    string         `json:"text"`
	State   dialogue.State `json:"state,omitempty"`
	Price   *float64       `json:"price"`
	Sure    bool           `json:"sure"`
	Labeler string         `json:"labeler,omitempty"`
	// Proposal has an option for each issue, where an offer is in a game of several.
	Proposal map[string]string `json:"proposal,omitempty"`
	agent.Note
	// Scores are those of "haggle judge", and the benchmark's "regret", by name.
	Scores map[string]*float64 `json:"scores,omitempty"`
}

// Trial is one played negotiation. A Scenario and a Repeat make a pair across conditions.
type Trial struct {
	Dialogue
	Condition string `json:"condition"`
	Scenario  string `json:"scenario"`
	Repeat    int    `json:"repeat"`
	Title     string `json:"title"`
	// Participant names the person who took part, where an import said.
	Participant string `json:"participant,omitempty"`
	// Floor and Ceiling are the limits that deals are scored against, and 0 where an import has none.
	Floor   float64 `json:"floor,omitzero"`
	Ceiling float64 `json:"ceiling,omitzero"`
	Seller  Side    `json:"seller"`
	Buyer   Side    `json:"buyer"`
	// Settlement is nil where a price was negotiated.
	*Settlement

	Calls        int      `json:"calls"`
	InputTokens  int      `json:"input_tokens"`
	CachedTokens int      `json:"cached_tokens"`
	OutputTokens int      `json:"output_tokens"`
	Cost         *float64 `json:"cost_usd"`

	ReasoningTokens  int `json:"reasoning_tokens"`
	CacheWriteTokens int `json:"cache_write_tokens"`
	// UncountedCost is what the calls that gave no usage may have cost besides.
	UncountedCost *float64 `json:"uncounted_cost_usd"`

	// Round counts from 1, and Advice is what the critic said just before it.
	Round  int    `json:"round"`
	Advice string `json:"advice,omitempty"`
	// A fork's first ForkedAt turns are those of its pair in ForkedFrom.
	ForkedFrom string `json:"forked_from,omitempty"`
	ForkedAt   int    `json:"forked_at,omitempty"`

	// Factors has every factor of the design, with an empty level where the condition has none.
	Factors map[string]string `json:"factors,omitempty"`
	// Measures has the values of those given to [Trials] and of a questionnaire's scales, by name.
	Measures map[string]*float64 `json:"measures,omitempty"`
}

// Settlement is how a game of several issues ended. The seller's side played its first party.
type Settlement struct {
	// Terms has the option agreed for each issue.
	Terms map[string]string `json:"terms"`
	// Points are the BATNAs where no deal was made, and nil where there is no outcome.
	Points        *[2]float64 `json:"points"`
	ParetoOptimal *bool       `json:"pareto_optimal"`
	Game          *terms.Game `json:"game"`
}

// Side is one of the two in a [Trial].
type Side struct {
	// Party is its name in a game, and is empty where a price was negotiated.
	Party        string         `json:"party,omitempty"`
	Name         string         `json:"name,omitempty"`
	Agent        string         `json:"agent,omitempty"`
	Model        string         `json:"model,omitempty"`
	Strategy     string         `json:"strategy,omitempty"`
	Target       *float64       `json:"target"`
	Limit        *float64       `json:"limit"`
	FirstOffer   *float64       `json:"first_offer"`
	Utility      *float64       `json:"utility"`
	BeyondLimit  bool           `json:"beyond_limit"`
	Persona      persona.Levels `json:"persona"`
	Adjectives   []string       `json:"adjectives"`
	Survey       []*int         `json:"survey"`
	Satisfaction *float64       `json:"satisfaction"`
	// DelayCost is that of the whole dialogue. Utility is net of it.
	DelayCost float64 `json:"delay_cost,omitempty"`
	// Answers are to the design's own questionnaire, as given: none is reversed.
	Answers []*int `json:"answers,omitempty"`
}
