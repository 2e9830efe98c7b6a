package strategy

import "github.com/haggle/haggle/dialogue"

// lowballer repeats its opening, and waits.
func lowballer(p Position) dialogue.Act { return p.stall(p.Opening) }

// stepper is a lowballer that seems to move: by one dollar, or other whole unit, an offer.
func stepper(p Position) dialogue.Act {
	p.Tick = 1
	return p.stall(p.Opening - dialogue.Money(p.favour())*p.unit*dialogue.Money(len(p.Mine)))
}

// stall proposes price until no better offer can come, and then takes any within the limit.
func (p Position) stall(price dialogue.Money) dialogue.Act {
	if n := len(p.Theirs); n > 0 && p.TheirTurnsLeft == 0 && !p.Role.Prefers(p.Limit, p.Theirs[n-1]) {
		price = p.Theirs[n-1]
		p.Tick = 1
	}
	return p.Propose(price)
}
