// Package utility says what a price is worth to each side.
//
// A side's utility is 1 at its target and 0 at its limit, and is not clamped.
// The anchoring study gives agents targets only, so [FromTargets] derives limits
// for scoring. With real limits, fill in a [Scale] yourself.
package utility

import (
	"fmt"
	"math"
)

// Scale holds the four prices that utilities are measured against. In the
// formulas, the seller's limit is the floor and the buyer's the ceiling.
type Scale struct {
	SellerTarget, SellerLimit float64 // the seller's utility is 1 and 0 at these
	BuyerTarget, BuyerLimit   float64 // and the buyer's is at these
}

// FromTargets divides the gap between the targets 3:4:3, which puts the floor
// at b + 0.3(s−b) and the ceiling at b + 0.7(s−b). On such a scale the two
// utilities always sum to 4/7.
func FromTargets(seller, buyer float64) (Scale, error) {
	gap := seller - buyer
	if !(gap > 0) || math.IsInf(gap, 0) {
		return Scale{}, fmt.Errorf("the buyer's target (%v) must be a number below the seller's (%v); are they swapped?",
			buyer, seller)
	}
	return Scale{SellerTarget: seller, SellerLimit: buyer + 0.3*gap, BuyerTarget: buyer, BuyerLimit: buyer + 0.7*gap}, nil
}

// Seller returns u_s = (price − floor) / (target − floor).
func (s Scale) Seller(price float64) (float64, error) {
	return ratio(price-s.SellerLimit, s.SellerTarget-s.SellerLimit, "the seller's target must be above its floor")
}

// Buyer returns u_b = (ceiling − price) / (ceiling − target).
func (s Scale) Buyer(price float64) (float64, error) {
	return s.forBuyer(s.BuyerLimit - price)
}

// Joint returns (price − floor)(ceiling − price) / (ceiling − floor)², which
// peaks at 1/4 in the middle of the zone and falls without bound outside it
// (Huang and Hadfi 2024).
func (s Scale) Joint(price float64) (float64, error) {
	width := s.BuyerLimit - s.SellerLimit
	return ratio((price-s.SellerLimit)*(s.BuyerLimit-price), width*math.Abs(width), "the ceiling must be above the floor")
}

// Profits returns the normalised profits of a deal (Xia et al. 2024): the
// seller's (price − floor) and the buyer's (ceiling − price), each over
// |ceiling − floor|. No deal counts as 0 for both. Where the floor is above the
// ceiling, every deal is a loss to someone, so average such cases apart.
func (s Scale) Profits(price float64) (seller, buyer float64, err error) {
	const need = "the floor and the ceiling must differ"
	width := math.Abs(s.BuyerLimit - s.SellerLimit)
	seller, err = ratio(price-s.SellerLimit, width, need)
	if err != nil {
		return 0, 0, err
	}
	buyer, err = ratio(s.BuyerLimit-price, width, need)
	return seller, buyer, err
}

// Susceptibility returns how much utility a buyer loses to anchoring in one
// pair of deals: u_b at the baseline's price, less u_b at the anchored one.
func (s Scale) Susceptibility(baseline, anchored float64) (float64, error) {
	return s.forBuyer(anchored - baseline)
}

func (s Scale) forBuyer(gain float64) (float64, error) {
	room := s.BuyerLimit - s.BuyerTarget
	if s.BuyerTarget <= 0 { // left unset, most likely
		room = 0
	}
	return ratio(gain, room, "the buyer's target must be above 0 and below its ceiling")
}

func ratio(top, bottom float64, need string) (float64, error) {
	if value := top / bottom; bottom > 0 && !math.IsNaN(value) && !math.IsInf(value, 0) {
		return value, nil
	}
	return 0, fmt.Errorf("utility is undefined: %s, and every price must be finite", need)
}
