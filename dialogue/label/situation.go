package label

import (
	"cmp"
	"math"

	"github.com/haggle/haggle/dialogue"
)

// situation is what a speaker faces. Prices are in major units, and 0 means that there is none.
type situation struct {
	*past
	role                 dialogue.Role
	currency             dialogue.Currency
	mine, theirs, asking float64
	// theirOffer is their latest offer, and theirTurn what they have said since I spoke. Either may be zero.
	theirOffer, theirTurn dialogue.Turn
	mineIsSure            bool
	// fresh says that I have not spoken since their offer.
	fresh bool
	// answered says that I have made an offer since theirs.
	answered bool

	hearing *hearing
}

func newSituation(p *past, role dialogue.Role) *situation {
	c, me, them := p.Currency, p.side(role), p.side(role.Other())
	s := &situation{past: p, role: role, currency: c, asking: c.Major(p.Asking.Amount),
		theirOffer: p.turn(them.offer), fresh: them.offer > me.turn, answered: me.offer > them.offer}
	s.mine, s.theirs = c.Major(p.turn(me.offer).Price.Amount), c.Major(s.theirOffer.Price.Amount)
	s.mineIsSure = p.turn(me.offer).Sure
	if them.turn > me.turn {
		s.theirTurn = p.turn(them.turn)
	}
	return s
}

func (s *situation) anyOffer() bool { return s.mine > 0 || s.theirs > 0 }

// hasHaggled is false for a buyer who has only been told the price, whose "ok" may mean only that.
func (s *situation) hasHaggled() bool { return s.mine > 0 || s.role == dialogue.Seller }

// offerIsConditional reports that they took my price, and so must have added something.
func (s *situation) offerIsConditional() bool { return same(s.mine, s.theirs) }

// followsADeal reports that the last turn was a sure yes.
func (s *situation) followsADeal() bool {
	last := s.turn(len(s.Turns))
	return last.State == dialogue.Accept && last.Sure
}

func (s *situation) isStanding(price float64) bool {
	return same(price, s.mine) || same(price, s.theirs) || same(price, s.asking)
}

// sides returns the seller's standing price, or else the asking price, and the buyer's.
func (s *situation) sides() (seller, buyer float64) {
	if s.role == dialogue.Seller {
		return cmp.Or(s.mine, s.asking), s.theirs
	}
	return cmp.Or(s.theirs, s.asking), s.mine
}

// scale returns the order of the prices being discussed, or 0.
func (s *situation) scale() float64 {
	seller, buyer := s.sides()
	return cmp.Or(seller, buyer)
}

// onTable reports whether a price lies between the two sides' standing prices.
func (s *situation) onTable(price float64) bool {
	seller, buyer := s.sides()
	switch {
	case seller == 0:
		return buyer > 0 && price >= buyer && price <= 2*buyer
	case buyer == 0:
		buyer = 0.45 * seller
	}
	return price >= min(buyer, seller) && price <= max(buyer, seller)
}

// overshoots reports a price that gives the other side more than it asks.
func (s *situation) overshoots(price float64) bool {
	return s.theirs > 0 && !same(price, s.theirs) && (price > s.theirs) == (s.role == dialogue.Buyer)
}

// plausible reports whether a price is anywhere near those being discussed.
func (s *situation) plausible(price float64) bool {
	scale := s.scale()
	return scale == 0 || s.onTable(price) || price >= 0.2*scale && price <= 2*max(scale, s.asking)
}

// inScale returns what a figure means here: "232" is 232,000 in a house sale.
func (s *situation) inScale(f figure, proposed bool) float64 {
	if f.scaled || s.plausible(f.value) {
		return f.value
	}
	unmarkedOffer := proposed && f.currency == ""
	isCount := f.value < 10 && f.value == math.Trunc(f.value) && !unmarkedOffer // "2" is not 2,000
	for _, factor := range [...]float64{1e3, 1e4, 1e6, 100, 0.01} {
		price, scale := f.value*factor, s.scale()
		switch {
		case factor == 0.01 && !f.short, factor == 1e4 && s.currency.Unit() != 1, factor > 1 && isCount:
		case factor == 100 && !(unmarkedOffer && f.value >= 10 && s.mine > 0 && s.onTable(price)):
		case s.onTable(price) || price >= 0.7*scale && price <= 1.15*scale:
			return price
		}
	}
	return f.value
}

func (s *situation) midpoint() float64 {
	if seller, buyer := s.sides(); seller > 0 && buyer > 0 {
		return (seller + buyer) / 2
	}
	return 0
}

func same(a, b float64) bool { return b != 0 && math.Abs(a-b) < 0.0004 }
