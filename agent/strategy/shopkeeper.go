package strategy

import (
	"math"

	"github.com/haggle/haggle/dialogue"
)

// Shopkeeper is for strangers, and needs no deadline. It moves only when the
// counterpart improves on its best offer, and only once those offers are serious.
// Then it matches the step, but never gives more than half of the gap that is left.
//
// Its limit cannot be read from its steps, or found by trying prices. It plays
// with a stand-in for the limit, which is the same for a whole band of limits,
// and calls an offer serious once it is past that. So it goes about half way to
// the stand-in, which is 50% to 71% of the way to its limit. It takes more off
// only in the last turn under a cap, and then no more than the whole band could.
type Shopkeeper struct{}

// Each band of limits reaches this many times further from the opening than the one before.
const bandRatio = math.Sqrt2

// Decide implements [Strategy].
func (Shopkeeper) Decide(p Position) dialogue.Act {
	// Prices are counted as distances from the opening, towards the limit.
	distance := func(price dialogue.Money) float64 { return p.favour() * float64(p.Opening-price) }
	reach := bandReach(distance(p.Limit), float64(p.Opening))
	given, best := 0.0, reach
	for _, offer := range p.Theirs {
		wanted := distance(offer)
		// An offer that met this side's price is a deal. If talk goes on, it was misread or taken back.
		if wanted >= best || wanted <= given {
			continue
		}
		moved, gap := best-wanted, wanted-given
		step := min(moved, gap/2)
		if isWithinAStep := gap <= min(moved, reach/8); isWithinAStep {
			step = gap
		}
		given, best = given+step, wanted
	}
	priceAt := func(d float64) dialogue.Money { return p.Opening - dialogue.Money(math.Floor(d)*p.favour()) }
	p.Limit, p.Tick = priceAt(reach/bandRatio), p.tickFor(reach/bandRatio)
	if n := len(p.Theirs); n > 0 && distance(p.Theirs[n-1]) <= given {
		p.Tick = 1 // rounding must not undo a meeting
	}
	return p.Propose(priceAt(given))
}

// bandReach rounds the room to concede in up, to the opening times a power of bandRatio.
func bandReach(room, opening float64) float64 {
	if room <= 0 {
		return 0
	}
	const slack = 1e-9 // a quarter of the opening is on a band's edge, whatever the logarithms' error
	return opening * math.Pow(bandRatio, math.Ceil(math.Log(room/opening)/math.Log(bandRatio)-slack))
}
