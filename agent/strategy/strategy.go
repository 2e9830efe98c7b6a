// Package strategy has negotiators that decide in code.
//
// A [Strategy] looks at a [Position], which is its own side's prices and the
// offers so far, and returns an act. [Agent] turns one into an [agent.Agent]
// that says the act in a plain sentence.
package strategy

import (
	"math"

	"github.com/haggle/haggle/dialogue"
)

// Strategy decides one turn. It must keep no state and be safe for concurrent use.
type Strategy interface {
	Decide(p Position) dialogue.Act
}

// Func adapts a function to a [Strategy].
type Func func(p Position) dialogue.Act

// Decide calls f.
func (f Func) Decide(p Position) dialogue.Act { return f(p) }

// Position is what one side knows when it must act.
type Position struct {
	Role dialogue.Role
	// Opening is the best price that this side will ask for, and Limit the worst
	// that it will take.
	Opening, Limit dialogue.Money
	// Mine and Theirs are the offers so far, oldest first.
	Mine, Theirs []dialogue.Money
	// TurnsLeft counts this side's turns after this one in which an offer could
	// still be answered. At 0 an offer is its last; below 0 it can only accept or leave.
	TurnsLeft int
	// TheirTurnsLeft is how many more offers the other side can make and have answered.
	TheirTurnsLeft int
	// Tick is the step that offers are rounded to.
	Tick dialogue.Money

	unit dialogue.Money // of the currency
}

// Time runs from 0 at this side's first offer to 1 at its last that can be answered.
func (p Position) Time() float64 {
	if p.TurnsLeft <= 0 {
		return 1
	}
	return float64(len(p.Mine)) / float64(len(p.Mine)+p.TurnsLeft)
}

// Conceded returns the price that lies the given share of the way from Opening to Limit.
func (p Position) Conceded(share float64) dialogue.Money {
	return p.Opening + dialogue.Money(math.Round(share*float64(p.Limit-p.Opening)))
}

// Propose returns the act for a side that would now settle at price. It rounds
// the price, keeps it within Limit, and never takes back a concession. It
// accepts an offer that is at least as good. When no offer could be answered, it
// takes anything within Limit and otherwise leaves.
func (p Position) Propose(price dialogue.Money) dialogue.Act {
	if p.Tick > 1 && price != p.Opening && price != p.Limit {
		price = p.rounded(price)
	}
	if n := len(p.Mine); n > 0 && p.Role.Prefers(price, p.Mine[n-1]) {
		price = p.Mine[n-1]
	}
	if p.Role.Prefers(p.Limit, price) || p.TurnsLeft < 0 {
		price = p.Limit
	}
	price = min(max(price, 1), dialogue.MaxMoney)
	switch n := len(p.Theirs); {
	case n > 0 && !p.Role.Prefers(price, p.Theirs[n-1]):
		return dialogue.Act{State: dialogue.Accept, Price: dialogue.PriceOf(p.Theirs[n-1])}
	case p.TurnsLeft < 0:
		return dialogue.Act{State: dialogue.Breakdown}
	}
	return dialogue.OfferOf(price)
}

func (p Position) rounded(price dialogue.Money) dialogue.Money {
	return (price + p.Tick/2) / p.Tick * p.Tick
}

// tickFor returns a power of ten that leaves a hundred steps or more in the room
// to concede, and whole units wherever that leaves ten.
func (p Position) tickFor(room float64) dialogue.Money {
	tick := dialogue.Money(1)
	for float64(tick)*1000 <= room || tick < p.unit && float64(p.unit)*10 <= room {
		tick *= 10
	}
	return tick
}

// favour returns 1 if higher prices suit this side, and -1 if lower ones do.
func (p Position) favour() float64 {
	if p.Role == dialogue.Seller {
		return 1
	}
	return -1
}
