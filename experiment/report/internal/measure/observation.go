package measure

import (
	"math"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/metrics/satisfaction"
	"github.com/haggle/haggle/metrics/utility"
	"github.com/haggle/haggle/metrics/zopa"
	"github.com/haggle/haggle/persona"
)

// Roles gives the order in every array of two.
var Roles = [2]dialogue.Role{dialogue.Seller, dialogue.Buyer}

// Observation is all that the tables need of one finished trial. What does not
// apply is NaN, which never leaves this package.
type Observation struct {
	pair, listing int
	// unit is what the trial is clustered by where it is not paired: see [Run.UnitName].
	unit int
	// isLost marks a trial with no outcome, for which imputed stands in.
	isLost  bool
	imputed float64
	Scale   utility.Scale
	// HasLimits says that the limits are the agents' own, not the 3:4:3 ones.
	HasLimits bool
	Deal      float64
	agreed    bool
	// isGuessed says that the deal rests on an unsure reading.
	isGuessed bool
	turns     int
	// Settlement is nil where a price was negotiated.
	Settlement *Settlement
	// listed is the listing's own price, which no condition moves.
	listed float64
	// delay is what the dialogue's length cost each side.
	delay [2]float64
	// Own has the user's measures, in their order.
	Own []float64
	// firstOffer is over the side's target.
	firstOffer [2]float64
	traits     [2][5]int8
	survey     [2][dialogue.SurveyItems]int8
	surveyed   [2]bool
	// Answers are to the design's own questionnaire.
	Answers [2][]*int
	conduct conduct
}

// Func is a number to take from each trial, or NaN.
type Func func(*Observation) float64

// UnlessGuessed leaves out of a measure the trials whose deal rests on an unsure reading.
func UnlessGuessed(of Func) Func {
	return func(o *Observation) float64 {
		if o.isGuessed {
			return Missing
		}
		return of(o)
	}
}

// Missing stands for a number that does not apply.
var Missing = math.NaN()

// OrMissing returns Missing for an error.
func OrMissing(value float64, err error) float64 {
	if err != nil {
		return Missing
	}
	return value
}

// Indicator is 1 for true.
func Indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// Observe boils down a finished trial.
func Observe(r experiment.Result, pair, listing int) Observation {
	currency := r.Scenario.Currency
	o := Observation{
		pair: pair, listing: listing, unit: listing, HasLimits: r.Scenario.SellerLimit.Valid, Deal: Missing,
		conduct: conductOf(r),
		Answers: [2][]*int{r.SellerAnswers, r.BuyerAnswers}, agreed: r.Outcome().End == dialogue.Agreed,
		turns: len(r.Transcript.Turns), isGuessed: unsureEnding(r) == dialogue.Accept,
		delay: [2]float64{currency.Major(r.SellerDelayCost), currency.Major(r.BuyerDelayCost)},
	}
	o.Scale, _ = r.Scenario.Scale() // It is zero where there are no prices.
	if deal := r.Outcome().Deal; deal.Valid {
		o.Deal = currency.Major(deal.Amount)
	}
	for side, role := range Roles {
		o.firstOffer[side] = Missing
		if offers, target := r.Transcript.Offers(role), r.Scenario.Brief(role).Target; len(offers) > 0 && target.Valid {
			o.firstOffer[side] = float64(offers[0]) / float64(target.Amount)
		}
		for i, trait := range persona.Traits() {
			o.traits[side][i] = int8([]persona.Persona{r.SellerPersona, r.BuyerPersona}[side].Levels[trait])
		}
		if answers := []*[dialogue.SurveyItems]int{r.SellerSurvey, r.BuyerSurvey}[side]; answers != nil {
			o.surveyed[side] = true
			for i, answer := range answers {
				o.survey[side][i] = int8(answer)
			}
		}
	}
	return o
}

// IsPriced is false for an imported dialogue whose targets and limits are unknown.
func (o *Observation) IsPriced() bool { return o.Scale != utility.Scale{} }

// HasZone reports whether any price suits both sides.
func (o *Observation) HasZone() bool { return o.Scale.BuyerLimit > o.Scale.SellerLimit }

// Dealt is 1 for a deal.
func (o *Observation) Dealt() float64 { return Indicator(o.agreed) }

// Length counts the utterances.
func (o *Observation) Length() float64 { return float64(o.turns) }

// Joint is the joint utility of a deal.
func (o *Observation) Joint() float64 { return OrMissing(o.Scale.Joint(o.Deal)) }

// Price is that of a deal.
func (o *Observation) Price() float64 { return o.Deal }

// PriceOverListed puts every condition's deals on one scale.
func (o *Observation) PriceOverListed() float64 {
	if o.listed == 0 {
		return Missing
	}
	return o.Deal / o.listed
}

// utilityAt is net of the cost of delay.
func (o *Observation) utilityAt(side int, price float64) float64 {
	if side == 0 {
		return OrMissing(o.Scale.Seller(price - o.delay[side]))
	}
	return OrMissing(o.Scale.Buyer(price + o.delay[side]))
}

// UtilityOf takes a side's utility of a deal.
func UtilityOf(side int) Func {
	return func(o *Observation) float64 { return o.utilityAt(side, o.Deal) }
}

// UtilityOr gives a no-deal the stated value, wherever a deal would have had a utility.
func UtilityOr(side int, noDeal float64) Func {
	return func(o *Observation) float64 {
		if o.agreed {
			return o.utilityAt(side, o.Deal)
		}
		if hasNoScale := math.IsNaN(o.utilityAt(side, o.Scale.SellerLimit)); hasNoScale {
			return Missing
		}
		return noDeal
	}
}

// ProfitOf covers the trials with a zone, or those without.
func ProfitOf(side int, withZone bool) Func {
	return func(o *Observation) float64 {
		if o.HasZone() != withZone || !o.IsPriced() {
			return Missing
		}
		if !o.agreed {
			return 0
		}
		seller, buyer, err := o.Scale.Profits(o.Deal)
		return OrMissing([]float64{seller, buyer}[side], err)
	}
}

// ZoneShare is where the deal lies, from 0 at the floor to 1 at the ceiling.
func (o *Observation) ZoneShare() float64 {
	if !o.HasZone() {
		return Missing
	}
	return (o.Deal - o.Scale.SellerLimit) / (o.Scale.BuyerLimit - o.Scale.SellerLimit)
}

// AtMidpoint is 1 for a deal exactly there, where the agents had limits.
func (o *Observation) AtMidpoint() float64 {
	if !o.HasLimits || !o.HasZone() {
		return Missing
	}
	if !o.agreed {
		return 0
	}
	zone := zopa.Zone{SellerLimit: o.Scale.SellerLimit, BuyerLimit: o.Scale.BuyerLimit}
	return OrMissing(zone.MidpointRate([]float64{o.Deal}, 1))
}

// score is a side's survey score. It is undefined unless all the items were answered.
func (o *Observation) score(side int) (satisfaction.Score, bool) {
	var ratings [dialogue.SurveyItems]float64
	for i, answer := range o.survey[side] {
		ratings[i] = float64(answer)
		if answer == 0 {
			return satisfaction.Score{}, false
		}
	}
	score, err := satisfaction.Aggregate(ratings, satisfaction.Paper)
	return score, err == nil
}

// SatisfactionOf takes the overall score for part 0, and a subscale for 1 to 4.
func SatisfactionOf(side, part int) Func {
	return func(o *Observation) float64 {
		if s, ok := o.score(side); ok {
			return [...]float64{s.Overall, s.Outcome, s.Self, s.Process, s.Relationship}[part]
		}
		return Missing
	}
}

// ItemOf takes a side's answer to one item, counted from 0.
func ItemOf(side, item int) Func {
	return func(o *Observation) float64 {
		if o.survey[side][item] == 0 {
			return Missing
		}
		return float64(o.survey[side][item])
	}
}

// AnswerOf takes a side's answer to one item of the design's own questionnaire.
func AnswerOf(side, item int) Func {
	return func(o *Observation) float64 {
		if answers := o.Answers[side]; item < len(answers) && answers[item] != nil {
			return float64(*answers[item])
		}
		return Missing
	}
}

// FirstOfferOf takes a side's first offer over its target.
func FirstOfferOf(side int) Func { return func(o *Observation) float64 { return o.firstOffer[side] } }

// Anchors is 1 for a side whose first offer asked for more than its target.
func Anchors(side int) Func {
	return func(o *Observation) float64 {
		if math.IsNaN(o.firstOffer[side]) {
			return Missing
		}
		return Indicator([]bool{o.firstOffer[0] > 1, o.firstOffer[1] < 1}[side])
	}
}
