package strategy

import (
	"cmp"
	"math"

	"github.com/haggle/haggle/dialogue"
)

// TimeDependent concedes by the clock alone (Faratin et al. 1998). At time t,
// from 0 to 1, it has conceded K + (1−K)·t^(1/Beta) of the way to its limit.
// The zero value is linear.
type TimeDependent struct {
	// Beta below 1 holds out to the end (Boulware). Above 1 it gives way early
	// (Conceder). Zero or less means 1.
	Beta float64
	// K is the share conceded in the first offer.
	K float64
}

// Decide implements [Strategy].
func (s TimeDependent) Decide(p Position) dialogue.Act {
	return p.Propose(p.Conceded(s.concededAt(p.Time())))
}

func (s TimeDependent) concededAt(time float64) float64 {
	if s.Beta > 0 && s.Beta != 1 {
		time = math.Pow(time, 1/s.Beta)
	}
	return s.K + (1-s.K)*time
}

// OfferGenerator is the schedule of Xia et al. (2024). A buyer offers its limit
// times 0.5 + 0.5·t, whatever its opening. The paper has no seller; ours is the
// mirror image, and offers its limit times 1.5 − 0.5·t.
type OfferGenerator struct{}

// Decide implements [Strategy].
func (OfferGenerator) Decide(p Position) dialogue.Act {
	return p.Propose(dialogue.Money(math.Round(float64(p.Limit) * (1 + p.favour()*0.5*(1-p.Time())))))
}

// Anchor opens beyond the side's usual opening, and lets another strategy
// concede from there.
type Anchor struct {
	// Then defaults to linear concession.
	Then Strategy
	// By is how far beyond, as a share of the opening price. The default is 0.2.
	By float64
}

// Decide implements [Strategy].
func (s Anchor) Decide(p Position) dialogue.Act {
	p.Opening = max(1, dialogue.Money(math.Round(float64(p.Opening)*(1+p.favour()*cmp.Or(s.By, 0.2)))))
	switch {
	case len(p.Mine) == 0 && p.TurnsLeft > 0:
		return p.Propose(p.Opening)
	case s.Then == nil:
		return TimeDependent{}.Decide(p)
	}
	return s.Then.Decide(p)
}
