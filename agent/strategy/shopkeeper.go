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
//
// Its prices are round: to $1 on a $28 jacket, and to $5 on a $500 bike.
type Shopkeeper struct {
	// GoodEnough, if set, is a price that it takes at once, as it does any better one.
	// Its limit still holds. Whoever tries prices can find this one.
	GoodEnough dialogue.Price
	// MaxConcession, if set, is the most that bargaining moves it from its opening, even in a last turn.
	MaxConcession dialogue.Price
}

// Each band of limits reaches this many times further from the opening than the one before.
const bandRatio = math.Sqrt2

// Decide implements [Strategy].
func (s Shopkeeper) Decide(p Position) dialogue.Act {
	if n := len(p.Theirs); n > 0 && s.GoodEnough.Valid {
		theirs := p.Theirs[n-1]
		if fallsShort := p.Role.Prefers(s.GoodEnough.Amount, theirs) || p.Role.Prefers(p.Limit, theirs); !fallsShort {
			return dialogue.Act{State: dialogue.Accept, Price: dialogue.PriceOf(theirs)}
		}
	}
	// Prices are counted as distances from the opening, towards the limit.
	distance := func(price dialogue.Money) float64 { return p.favour() * float64(p.Opening-price) }
	reach := bandReach(distance(p.Limit), float64(p.Opening))
	priceAt := func(d float64) dialogue.Money { return p.Opening - dialogue.Money(math.Floor(d)*p.favour()) }
	p.Tick = roundStep(p.Opening, p.unit, reach/bandRatio)
	given, best := 0.0, reach
	for _, offer := range p.Theirs {
		wanted := distance(offer)
		// An offer that met this side's price is a deal. If talk goes on, it was misread or taken back.
		if hasMet := wanted <= given || offer == p.rounded(priceAt(given)); wanted >= best || hasMet {
			continue
		}
		moved, gap := best-wanted, wanted-given
		step := min(moved, gap/2)
		if isWithinAStep := gap <= min(moved, reach/8); isWithinAStep {
			step = gap
		}
		given, best = given+step, wanted
	}
	most := reach / bandRatio
	if s.MaxConcession.Valid {
		most = min(most, float64(max(0, s.MaxConcession.Amount)))
	}
	p.Limit = p.roundedInFavour(priceAt(most))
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

// roundStep returns what a person would round a price of this size to: 1, 5, 10, 50 and so on.
// That is about a hundredth of the price, or a whole unit if the room to concede in holds one.
func roundStep(price, unit dialogue.Money, room float64) dialogue.Money {
	step := dialogue.Money(1)
	for i := 0; ; i++ {
		next := step * [...]dialogue.Money{5, 2}[i%2]
		isFineEnough := next*100 <= price && float64(next)*4 <= room || next <= unit && float64(next) <= room
		if !isFineEnough {
			return step
		}
		step = next
	}
}

// roundedInFavour rounds a price to the Tick, towards the Opening and never past it.
func (p Position) roundedInFavour(price dialogue.Money) dialogue.Money {
	if p.Role == dialogue.Seller {
		return min(p.Opening, (price+p.Tick-1)/p.Tick*p.Tick)
	}
	return max(p.Opening, price/p.Tick*p.Tick)
}
