package strategy

import (
	"cmp"
	"math"

	"github.com/haggle/haggle/dialogue"
)

// TitForTat concedes as much as the counterpart just did.
type TitForTat struct {
	// Goodwill is the share of the way to its limit that it concedes unprompted in
	// its second offer. Without it, two of them would never move. The default is 0.1.
	Goodwill float64
}

// Decide implements [Strategy].
func (s TitForTat) Decide(p Position) dialogue.Act {
	if len(p.Mine) == 0 {
		return p.Propose(p.Opening)
	}
	price := p.Mine[len(p.Mine)-1]
	if n := len(p.Theirs); n > 1 && p.Role.Prefers(p.Theirs[n-1], p.Theirs[n-2]) {
		price -= p.Theirs[n-1] - p.Theirs[n-2]
	} else if len(p.Mine) == 1 {
		price = p.Conceded(cmp.Or(s.Goodwill, 0.1))
	}
	return p.Propose(price)
}

// FairShare is the midpoint paper's reasoning as code: estimate the other
// side's limit, and aim at a share of the zone.
//
// It takes that limit to be where the counterpart's offers would end if they
// kept their average pace to the deadline, but no further than its own opening.
// It concedes at a steady pace itself, and stops at its share. Two of them
// therefore read each other correctly.
type FairShare struct {
	// Share is the part of the zone that it wants. The default is a half.
	Share float64
}

// Decide implements [Strategy].
func (s FairShare) Decide(p Position) dialogue.Act {
	price := p.Conceded(p.Time())
	if moves := len(p.Theirs) - 1; moves > 0 {
		latest := p.Theirs[moves]
		pace := float64(latest-p.Theirs[0]) / float64(moves)
		theirLimit := float64(latest) + pace*float64(p.TheirTurnsLeft)
		// A few large steps must not suggest more than this side thought it could ask.
		if p.Role.Prefers(dialogue.Money(theirLimit), p.Opening) {
			theirLimit = float64(p.Opening)
		}
		aim := p.Limit + dialogue.Money(math.Round(cmp.Or(s.Share, 0.5)*(theirLimit-float64(p.Limit))))
		// Two estimates of one midpoint differ by rounding, which is not worth a turn.
		if rounding := p.Tick * dialogue.Money(1+p.TheirTurnsLeft/moves); max(aim-latest, latest-aim) <= rounding {
			aim = latest
			p.Tick = 1
		}
		if p.Role.Prefers(aim, price) {
			price = aim
		}
	}
	return p.Propose(price)
}
