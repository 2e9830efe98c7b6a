package record

import (
	"strconv"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/metrics/satisfaction"
	"github.com/haggle/haggle/persona"
)

// FromResult converts a trial of the given condition.
func FromResult(r experiment.Result, condition experiment.Condition, prices map[string]experiment.TokenPrice) export.Trial {
	scale, _ := r.Scenario.Scale() // a validated scenario has one
	total := r.Bill.Total()
	t := export.Trial{Dialogue: FromRecord(r.String(), r.Record, r.Fault), Condition: r.Condition, Scenario: r.ScenarioID, Repeat: r.Repeat,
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

func newSide(r experiment.Result, role dialogue.Role, player experiment.Side, p persona.Persona, answers *[16]int) export.Side {
	brief, currency := r.Scenario.Brief(role), r.Scenario.Currency
	s := export.Side{Model: player.Model, Strategy: player.Strategy, Target: Major(currency, brief.Target), Limit: Major(currency, brief.Limit),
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
