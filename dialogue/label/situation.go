package label

import (
	"cmp"
	"math"
	"slices"

	"github.com/haggle/haggle/dialogue"
)

// situation is what a speaker faces. Prices are in major units, and 0 is none.
type situation struct {
	role                 dialogue.Role
	currency             dialogue.Currency
	mine, theirs, asking float64
	theirPrice           dialogue.Price
	// fresh says that their offer is in the turns just heard.
	fresh bool
	// answered says that I have made an offer since theirs.
	answered bool
	// rebuffed says that their last turn was about the deal but took nothing.
	rebuffed bool
	// quizzed says that their last turn ended in a question that names no price.
	quizzed bool
}

// past is a transcript, and where in it each side last spoke and last offered.
// Finding those anew for every turn would take quadratic time.
type past struct {
	dialogue.Transcript
	seller, buyer latest
}

// latest counts turns from 1, and 0 is none.
type latest struct{ turn, offer int }

func newPast(history dialogue.Transcript) *past {
	p := &past{Transcript: history}
	for n := len(history.Turns); n > 0 && (p.seller.offer == 0 || p.buyer.offer == 0); n-- {
		p.note(n)
	}
	return p
}

func (p *past) side(role dialogue.Role) *latest {
	if role == dialogue.Seller {
		return &p.seller
	}
	return &p.buyer
}

func (p *past) note(n int) {
	side := p.side(p.Turns[n-1].Role)
	if side.turn = max(side.turn, n); p.Turns[n-1].State == dialogue.Offer {
		side.offer = max(side.offer, n)
	}
}

func (p *past) add(turn dialogue.Turn) {
	p.Turns = append(p.Turns, turn)
	p.note(len(p.Turns))
}

// turn returns the zero turn for 0.
func (p *past) turn(n int) dialogue.Turn {
	if n == 0 {
		return dialogue.Turn{}
	}
	return p.Turns[n-1]
}

func newSituation(p *past, role dialogue.Role) situation {
	c, me, them := p.Currency, p.side(role), p.side(role.Other())
	s := situation{role: role, currency: c, theirPrice: p.turn(them.offer).Price, asking: c.Major(p.Asking.Amount),
		fresh: them.offer > me.turn, answered: me.offer > them.offer}
	s.mine, s.theirs = c.Major(p.turn(me.offer).Price.Amount), c.Major(s.theirPrice.Amount)
	if them.turn > me.turn {
		last := p.turn(them.turn)
		s.rebuffed = last.State == dialogue.Pondering
		s.quizzed = last.State == dialogue.Chitchat && endsInQuestion(last.Text)
	}
	return s
}

func endsInQuestion(text string) bool {
	for _, r := range slices.Backward([]rune(text[max(0, len(text)-12):])) {
		if r = fold(r); r == '?' || r == '.' || r == '!' || isLetter(r) {
			return r == '?'
		}
	}
	return false
}

// sides returns the seller's standing price, or else the asking price, and the buyer's.
func (s situation) sides() (seller, buyer float64) {
	if s.role == dialogue.Seller {
		return cmp.Or(s.mine, s.asking), s.theirs
	}
	return cmp.Or(s.theirs, s.asking), s.mine
}

// scale returns the order of the prices being discussed, or 0.
func (s situation) scale() float64 {
	seller, buyer := s.sides()
	return cmp.Or(seller, buyer)
}

// onTable reports whether a price lies between the two sides' standing prices.
func (s situation) onTable(price float64) bool {
	seller, buyer := s.sides()
	switch {
	case seller == 0:
		return buyer > 0 && price >= buyer && price <= 2*buyer
	case buyer == 0:
		buyer = 0.45 * seller
	}
	return price >= min(buyer, seller) && price <= max(buyer, seller)
}

// plausible reports whether a price is anywhere near those being discussed.
func (s situation) plausible(price float64) bool {
	scale := s.scale()
	return scale == 0 || s.onTable(price) || price >= 0.2*scale && price <= 2*max(scale, s.asking)
}

// inScale returns what a figure means here: "232" is 232,000 in a house sale.
func (s situation) inScale(f figure, proposed bool) float64 {
	if f.scaled || s.plausible(f.value) {
		return f.value
	}
	for _, factor := range [...]float64{1e3, 1e4, 1e6, 100, 0.01} {
		price, scale := f.value*factor, s.scale()
		switch {
		case factor == 0.01 && !f.short, factor == 1e4 && s.currency.Unit() != 1:
		case factor == 100 && (!proposed || f.currency != "" || f.value < 10 || s.mine == 0 || !s.onTable(price)):
		case factor > 1 && f.value < 10 && f.value == math.Trunc(f.value) && (!proposed || f.currency != ""): // "2" is a count, not 2,000
		case s.onTable(price) || price >= 0.7*scale && price <= 1.15*scale:
			return price
		}
	}
	return f.value
}

func (s situation) midpoint() float64 {
	if seller, buyer := s.sides(); seller > 0 && buyer > 0 {
		return (seller + buyer) / 2
	}
	return 0
}

func same(a, b float64) bool { return b != 0 && math.Abs(a-b) < 0.0004 }
