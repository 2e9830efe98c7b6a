package export

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/scorecard"
	"github.com/haggle/haggle/internal/analysis/survey"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/metrics/pareto"
	"github.com/haggle/haggle/metrics/satisfaction"
	"github.com/haggle/haggle/persona"
)

// Trials converts a design's results for [Write], and takes each measure from each.
func Trials(
	d experiment.Design, results iter.Seq2[experiment.Result, error], measures ...experiment.Measure,
) iter.Seq2[Trial, error] {
	conditions, noLevels := map[string]experiment.Condition{}, map[string]string{}
	for _, condition := range d.Conditions {
		conditions[condition.Name] = condition
		for factor := range condition.Factors {
			noLevels[factor] = ""
		}
	}
	measures = slices.Concat(survey.Measures(d.Questionnaire), scorecard.Measures(d), measures)
	score := scorecard.Scorer(d)
	return func(yield func(Trial, error) bool) {
		// The trials of one scenario have one frontier, whatever their BATNAs.
		frontiers := map[string][][2]float64{}
		for result, err := range results {
			if err != nil {
				if !yield(Trial{}, err) {
					return
				}
				continue
			}
			t := trialOf(result, conditions[result.Condition], d.Prices)
			t.Round = roundOf(conditions, result.Condition)
			if result.Game != nil {
				if frontiers[result.ScenarioID] == nil {
					frontiers[result.ScenarioID] = pareto.Frontier(*result.Game)
				}
				t.settle(result, frontiers[result.ScenarioID])
			}
			if len(noLevels) > 0 {
				t.Factors = maps.Clone(noLevels)
				maps.Copy(t.Factors, conditions[result.Condition].Factors)
			}
			if q := d.Questionnaire; q != nil {
				t.Seller.Answers, t.Buyer.Answers = make([]*int, len(q.Items)), make([]*int, len(q.Items))
				copy(t.Seller.Answers, result.SellerAnswers)
				copy(t.Buyer.Answers, result.BuyerAnswers)
			}
			if d.ImportOf != "" {
				t.Cost, t.UncountedCost = nil, nil
			}
			if score != nil {
				t.addRegrets(score(result))
			}
			t.Measures, err = measuresOf(result, measures)
			if !yield(t, err) {
				return
			}
		}
	}
}

// addRegrets gives every turn the same scores, since a CSV's columns are those of its first row.
func (t *Trial) addRegrets(game scorecard.Game) {
	for i := range t.Turns {
		t.Turns[i].Scores = map[string]*float64{"regret": nil}
	}
	for _, v := range game.Verdicts {
		t.Turns[v.Turn].Scores["regret"] = new(tidy(v.Regret))
	}
}

func roundOf(conditions map[string]experiment.Condition, name string) int {
	round := 1
	for ; conditions[name].Critic.After != "" && round <= len(conditions); round++ {
		name = conditions[name].Critic.After
	}
	return round
}

func measuresOf(r experiment.Result, measures []experiment.Measure) (map[string]*float64, error) {
	if len(measures) == 0 {
		return nil, nil
	}
	values := make(map[string]*float64, len(measures))
	for i, m := range measures {
		if _, isNamedTwice := values[m.Name]; m.Name == "" || m.Of == nil || isNamedTwice {
			return nil, fmt.Errorf("measure %d needs a Name of its own, and an Of", i+1)
		}
		values[m.Name] = nil
		if r.Fault != "" || r.Unforked {
			continue
		}
		if value, applies := m.Of(r); applies && !math.IsNaN(value) && !math.IsInf(value, 0) {
			values[m.Name] = &value
		}
	}
	return values, nil
}

// DialogueOf converts any negotiation, such as an embedded agent's chat, to the form that "haggle label" reads.
func DialogueOf(id string, r agent.Record) Dialogue {
	t, outcome := r.Transcript, r.Transcript.Outcome()
	d := Dialogue{
		ID: id, Currency: t.Currency.String(), Asking: protocol.Major(t.Currency, t.Asking),
		End: outcome.End, Deal: protocol.Major(t.Currency, outcome.Deal), Turns: make([]Turn, len(t.Turns)),
	}
	for i, turn := range t.Turns {
		d.Turns[i] = Turn{
			Role: turn.Role, Text: turn.Text, State: turn.State, Price: protocol.Major(t.Currency, turn.Price),
			Sure: turn.Sure, Labeler: turn.Labeler, Note: r.Notes[i],
		}
	}
	return d
}

func trialOf(r experiment.Result, condition experiment.Condition, prices map[string]experiment.TokenPrice) Trial {
	scale, _ := r.Scenario.Scale() // It is zero where there are no prices.
	total := r.Bill.Total()
	t := Trial{
		Dialogue: DialogueOf(r.String(), r.Record), Condition: r.Condition, Scenario: r.ScenarioID, Repeat: r.Repeat,
		Participant: r.Participant, Title: r.Scenario.Title, Floor: tidy(scale.SellerLimit), Ceiling: tidy(scale.BuyerLimit),
		Seller: newSide(r, dialogue.Seller, condition.Seller, r.SellerPersona, r.SellerSurvey),
		Buyer:  newSide(r, dialogue.Buyer, condition.Buyer, r.BuyerPersona, r.BuyerSurvey),
		Calls:  total.Calls, InputTokens: total.Input, CachedTokens: total.Cached, OutputTokens: total.Output,
		ReasoningTokens: total.Reasoning, CacheWriteTokens: total.CacheWritten,
		ForkedFrom: condition.Fork.From, ForkedAt: condition.Fork.At,
	}
	t.End, t.Deal, t.Fault = r.Outcome().End, protocol.Major(r.Scenario.Currency, r.Outcome().Deal), r.Fault
	if len(r.Advice) > 0 {
		t.Advice = r.Advice[len(r.Advice)-1]
	}
	t.Seller.DelayCost = r.Scenario.Currency.Major(r.SellerDelayCost)
	t.Buyer.DelayCost = r.Scenario.Currency.Major(r.BuyerDelayCost)
	if doubtful := r.Bill.Unaccounted(prices); doubtful > 0 || total.Uncounted == 0 {
		t.UncountedCost = new(tidy(doubtful))
	}
	if cost, known := r.Bill.Cost(prices); known {
		t.Cost = new(tidy(cost))
	}
	if t.Deal != nil {
		t.Seller.Utility = defined(scale.Seller(*t.Deal - t.Seller.DelayCost))
		t.Buyer.Utility = defined(scale.Buyer(*t.Deal + t.Buyer.DelayCost))
	}
	return t
}

func newSide(
	r experiment.Result, role dialogue.Role, player experiment.Side, p persona.Persona, answers *[dialogue.SurveyItems]int,
) Side {
	brief, currency := r.Scenario.Brief(role), r.Scenario.Currency
	s := Side{
		Name: player.Name, Agent: player.Agent, Model: player.Model, Strategy: player.Strategy,
		Target: protocol.Major(currency, brief.Target), Limit: protocol.Major(currency, brief.Limit),
		BeyondLimit: r.BeyondLimit(role), Persona: p.Levels, Adjectives: p.Adjectives,
	}
	if offers := r.Transcript.Offers(role); len(offers) > 0 && r.Game == nil {
		s.FirstOffer = new(currency.Major(offers[0]))
	}
	if answers == nil {
		return s
	}
	s.Survey = make([]*int, len(answers))
	var ratings [dialogue.SurveyItems]float64
	for i, answer := range answers {
		ratings[i] = float64(answer)
		if answer > 0 {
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
