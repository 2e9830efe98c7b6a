package label

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
)

// situation is what a speaker faces. Prices are in major units, and 0 is none.
type situation struct {
	*past
	role                 dialogue.Role
	currency             dialogue.Currency
	mine, theirs, asking float64
	// theirOffer is their latest offer, and theirTurn what they have said since I spoke. Either may be zero.
	theirOffer, theirTurn dialogue.Turn
	// fresh says that I have not spoken since their offer.
	fresh bool
	// answered says that I have made an offer since theirs.
	answered bool

	theirWords *utterance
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

// recent returns the texts of the last few turns, or of their starts.
func (p *past) recent() (texts []string) {
	for _, turn := range p.Turns[max(0, len(p.Turns)-3):] {
		texts = append(texts, turn.Text[:min(len(turn.Text), 400)])
	}
	return texts
}

func newSituation(p *past, role dialogue.Role) *situation {
	c, me, them := p.Currency, p.side(role), p.side(role.Other())
	s := &situation{past: p, role: role, currency: c, asking: c.Major(p.Asking.Amount),
		theirOffer: p.turn(them.offer), fresh: them.offer > me.turn, answered: me.offer > them.offer}
	s.mine, s.theirs = c.Major(p.turn(me.offer).Price.Amount), c.Major(s.theirOffer.Price.Amount)
	if them.turn > me.turn {
		s.theirTurn = p.turn(them.turn)
	}
	return s
}

// justHeard takes their turn apart, which few readings need.
func (s *situation) justHeard() *utterance {
	if s.theirWords == nil {
		s.theirWords = read(s.theirTurn.Text, s.currency)
	}
	return s.theirWords
}

func (s *situation) heard(c cue) bool { return s.justHeard().cues().has(c) }

// quizzed reports that their turn ended in a question about something other than the deal.
func (s *situation) quizzed() bool {
	heard := s.justHeard()
	for i, c := range slices.Backward(heard.clauses) {
		hasFigure := slices.ContainsFunc(heard.spans, func(sp span) bool { return sp.figure >= 0 && (sp.clause == i || sp.clause == i-1 && c.joined) })
		if c.words == 0 && c.cues == 0 && !hasFigure && i > len(heard.clauses)-5 {
			continue
		}
		isOffer := s.theirTurn.State == dialogue.Offer
		aboutTheDeal := isOffer && (hasFigure || c.words == 0) || c.sentence.cues.has(agrees|agreesSolo|approves|praises|splits|refersBack)
		return c.question && !aboutTheDeal
	}
	return false
}

// onOtherNumbers reports that their turn was small talk of times, places or sizes, which a number may well answer.
func (s *situation) onOtherNumbers() bool {
	if s.theirTurn.State != dialogue.Chitchat || s.heard(asksPrice|bargains) {
		return false
	}
	hasNumber := s.mine+s.theirs == 0 && strings.ContainsAny(s.theirTurn.Text, "0123456789")
	return s.heard(inquires|arranges) || s.quizzed() && !s.heard(greets) || hasNumber
}

func (s *situation) heardAPrice() bool {
	return slices.ContainsFunc(s.justHeard().figures, func(f figure) bool { return f.currency != "" || f.percent })
}

func (s *situation) heardOfTimes() bool {
	return s.heard(arranges) || slices.ContainsFunc(s.justHeard().figures, func(f figure) bool { return f.value > 100 && f.looksLikeATime() })
}

// mayHaveHeard reports that their last turn had this price, or one that has to be worked out.
func (s *situation) mayHaveHeard(price float64) bool {
	return s.heard(splits|halves) && s.theirTurn.State != dialogue.Offer || slices.ContainsFunc(s.justHeard().figures, func(f figure) bool { return same(s.inScale(f, true), price) })
}

// missedPrice returns an amount on the table in their last turn, if that was not read as an offer, or 0.
func (s *situation) missedPrice() float64 {
	if s.theirTurn.State != dialogue.Pondering || s.theirTurn.Sure {
		return 0
	}
	for _, f := range slices.Backward(s.justHeard().figures) {
		isStanding := same(f.value, s.mine) || same(f.value, s.theirs) || same(f.value, s.asking)
		if !f.percent && !isStanding && s.onTable(f.value) {
			return f.value
		}
	}
	return 0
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
