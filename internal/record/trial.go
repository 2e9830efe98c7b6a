package record

import (
	"strconv"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/metrics/satisfaction"
	"github.com/haggle/haggle/persona"
)

// Trial is what "export" writes.
type Trial struct {
	Dialogue
	Condition string `json:"condition"`
	Scenario  string `json:"scenario"`
	Repeat    int    `json:"repeat"`
	Title     string `json:"title"`
	// Floor and Ceiling are the limits that deals are scored against.
	Floor   float64 `json:"floor"`
	Ceiling float64 `json:"ceiling"`
	Seller  Side    `json:"seller"`
	Buyer   Side    `json:"buyer"`

	Calls        int      `json:"calls"`
	InputTokens  int      `json:"input_tokens"`
	CachedTokens int      `json:"cached_tokens"`
	OutputTokens int      `json:"output_tokens"`
	Cost         *float64 `json:"cost_usd"`

	ReasoningTokens  int `json:"reasoning_tokens"`
	CacheWriteTokens int `json:"cache_write_tokens"`
	// UncountedCost is what the calls that gave no usage may have cost besides.
	UncountedCost *float64 `json:"uncounted_cost_usd"`
}

// Side is one party to a [Trial]. What does not apply is null.
type Side struct {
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
}

// FromResult converts a trial of the given condition.
func FromResult(r experiment.Result, condition experiment.Condition, prices map[string]experiment.TokenPrice) Trial {
	scale, _ := r.Scenario.Scale() // a validated scenario has one
	total := r.Bill.Total()
	t := Trial{Dialogue: FromRecord(r.String(), r.Record, r.Fault), Condition: r.Condition, Scenario: r.ScenarioID, Repeat: r.Repeat,
		Title: r.Scenario.Title, Floor: tidy(scale.SellerLimit), Ceiling: tidy(scale.BuyerLimit),
		Seller: newSide(r, dialogue.Seller, condition.Seller, r.SellerPersona, r.SellerSurvey),
		Buyer:  newSide(r, dialogue.Buyer, condition.Buyer, r.BuyerPersona, r.BuyerSurvey),
		Calls:  total.Calls, InputTokens: total.Input, CachedTokens: total.Cached, OutputTokens: total.Output,
		ReasoningTokens: total.Reasoning, CacheWriteTokens: total.CacheWritten}
	if doubtful := r.Bill.Unaccounted(prices); doubtful > 0 || total.Uncounted == 0 {
		t.UncountedCost = new(tidy(doubtful))
	}
	if cost, known := r.Bill.Cost(prices); known {
		t.Cost = new(tidy(cost))
	}
	if t.Deal != nil {
		t.Seller.Utility, t.Buyer.Utility = defined(scale.Seller(*t.Deal)), defined(scale.Buyer(*t.Deal))
	}
	return t
}

func newSide(r experiment.Result, role dialogue.Role, player experiment.Side, p persona.Persona, answers *[16]int) Side {
	brief, currency := r.Scenario.Brief(role), r.Scenario.Currency
	s := Side{Model: player.Model, Strategy: player.Strategy, Target: Major(currency, brief.Target), Limit: Major(currency, brief.Limit),
		BeyondLimit: r.BeyondLimit(role), Persona: p.Levels, Adjectives: p.Adjectives}
	if offers := r.Transcript.Offers(role); len(offers) > 0 {
		s.FirstOffer = new(currency.Major(offers[0]))
	}
	if answers == nil {
		return s
	}
	s.Survey = make([]*int, len(answers))
	var ratings [16]float64
	for i, answer := range answers {
		if ratings[i] = float64(answer); answer > 0 {
			s.Survey[i] = &answer
		}
	}
	// One missing answer leaves the score undefined.
	score, err := satisfaction.Aggregate(ratings, satisfaction.Paper)
	s.Satisfaction = defined(score.Overall, err)
	return s
}

func defined(value float64, err error) *float64 {
	if err != nil {
		return nil
	}
	return new(tidy(value))
}

// tidy removes the binary noise from 83.20000000000002.
func tidy(value float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 14, 64), 64)
	return rounded
}
