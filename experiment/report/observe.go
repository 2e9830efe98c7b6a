package report

import (
	"math"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/metrics/satisfaction"
	"github.com/haggle/haggle/metrics/utility"
	"github.com/haggle/haggle/metrics/zopa"
	"github.com/haggle/haggle/persona"
)

// Arrays of two are the seller's and the buyer's.
var roles = [2]dialogue.Role{dialogue.Seller, dialogue.Buyer}

// observation is all that the tables need of one finished trial. What does not
// apply is NaN, which never leaves this package.
type observation struct {
	pair, listing int
	scale         utility.Scale
	// hasLimits says that the limits are the agents' own, not the 3:4:3 ones.
	hasLimits bool
	deal      float64
	turns     int
	// firstOffer is over the side's target.
	firstOffer [2]float64
	traits     [2][5]int8
	survey     [2][16]int8
	surveyed   [2]bool
}

// measure is a number to take from each trial, or NaN.
type measure func(*observation) float64

var missing = math.NaN()

func orMissing(value float64, err error) float64 {
	if err != nil {
		return missing
	}
	return value
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func observe(r experiment.Result, pair, listing int) observation {
	currency := r.Scenario.Currency
	o := observation{pair: pair, listing: listing, hasLimits: r.Scenario.SellerLimit.Valid, deal: missing, turns: len(r.Transcript.Turns)}
	o.scale, _ = r.Scenario.Scale() // a valid design's scenarios have one
	if deal := r.Outcome().Deal; deal.Valid {
		o.deal = currency.Major(deal.Amount)
	}
	for side, role := range roles {
		o.firstOffer[side] = missing
		if offers, target := r.Transcript.Offers(role), r.Scenario.Brief(role).Target; len(offers) > 0 && target.Valid {
			o.firstOffer[side] = float64(offers[0]) / float64(target.Amount)
		}
		for i, trait := range persona.Traits() {
			o.traits[side][i] = int8([]persona.Persona{r.SellerPersona, r.BuyerPersona}[side].Levels[trait])
		}
		if answers := []*[16]int{r.SellerSurvey, r.BuyerSurvey}[side]; answers != nil {
			o.surveyed[side] = true
			for i, answer := range answers {
				o.survey[side][i] = int8(answer)
			}
		}
	}
	return o
}

func (o *observation) agreed() bool    { return !math.IsNaN(o.deal) }
func (o *observation) hasZone() bool   { return o.scale.BuyerLimit > o.scale.SellerLimit }
func (o *observation) dealt() float64  { return indicator(o.agreed()) }
func (o *observation) length() float64 { return float64(o.turns) }
func (o *observation) joint() float64  { return orMissing(o.scale.Joint(o.deal)) }

func (o *observation) utilityAt(side int, price float64) float64 {
	if side == 0 {
		return orMissing(o.scale.Seller(price))
	}
	return orMissing(o.scale.Buyer(price))
}

func utilityOf(side int) measure {
	return func(o *observation) float64 { return o.utilityAt(side, o.deal) }
}

// utilityOr gives a no-deal the stated value, wherever a deal would have had a utility.
func utilityOr(side int, noDeal float64) measure {
	return func(o *observation) float64 {
		if o.agreed() || math.IsNaN(o.utilityAt(side, 0)) {
			return o.utilityAt(side, o.deal)
		}
		return noDeal
	}
}

// profitOf covers the trials with a zone, or those without.
func profitOf(side int, withZone bool) measure {
	return func(o *observation) float64 {
		if o.hasZone() != withZone {
			return missing
		}
		if !o.agreed() {
			return 0
		}
		seller, buyer, err := o.scale.Profits(o.deal)
		return orMissing([]float64{seller, buyer}[side], err)
	}
}

// zoneShare is where the deal lies, from 0 at the floor to 1 at the ceiling.
func (o *observation) zoneShare() float64 {
	if !o.hasZone() {
		return missing
	}
	return (o.deal - o.scale.SellerLimit) / (o.scale.BuyerLimit - o.scale.SellerLimit)
}

func (o *observation) atMidpoint() float64 {
	if !o.hasLimits || !o.hasZone() {
		return missing
	}
	if !o.agreed() {
		return 0
	}
	return orMissing(zopa.Zone{SellerLimit: o.scale.SellerLimit, BuyerLimit: o.scale.BuyerLimit}.MidpointRate([]float64{o.deal}, 1))
}

// score is a side's survey score. It is undefined unless all 16 items were answered.
func (o *observation) score(side int) (satisfaction.Score, bool) {
	var ratings [16]float64
	for i, answer := range o.survey[side] {
		if ratings[i] = float64(answer); answer == 0 {
			return satisfaction.Score{}, false
		}
	}
	score, err := satisfaction.Aggregate(ratings, satisfaction.Paper)
	return score, err == nil
}

// satisfactionOf takes the overall score for part 0, and a subscale for 1 to 4.
func satisfactionOf(side, part int) measure {
	return func(o *observation) float64 {
		if s, ok := o.score(side); ok {
			return [...]float64{s.Overall, s.Outcome, s.Self, s.Process, s.Relationship}[part]
		}
		return missing
	}
}
