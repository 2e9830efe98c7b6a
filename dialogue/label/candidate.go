package label

import (
	"math"

	"github.com/haggle/haggle/dialogue"
)

// use is what a speaker does with a figure.
type use uint8

const (
	putForward use = iota
	citedOnly      // a cost, a fee, another item's price
	quotedOnly
	turnedDown
	ranged
	unusable // zero, negative or in another currency
	noPrice  // a count, a year, a model number
)

// candidate is a figure read in context.
type candidate struct {
	span
	use   use
	price float64
	// weight is the evidence that this is the price committed to.
	weight int
	// derived says that price was worked out, not written.
	derived bool
	// outright says that it has a currency and words that propose it, however odd the sum.
	outright bool
	// asked says that it stands in a question.
	asked bool
}

// Weights of evidence. A candidate is believed from firmWeight up.
const (
	firmWeight   = 4
	proposeBonus = 4
	leanBonus    = 1
	markBonus    = 1
	tableBonus   = 2
)

// How many tokens may stand between a cue and the figure it is about.
const (
	reachBefore = 12
	reachAfter  = 7
)

func (u *utterance) candidates(s situation) []candidate {
	var all []candidate
	for i, sp := range u.spans {
		if sp.figure < 0 {
			continue
		}
		c := u.weigh(i, s)
		if n := len(all) - 1; n >= 0 && c.use != noPrice {
			u.link(&all[n], &c, i, s)
		}
		all = append(all, c)
	}
	return all
}

// before returns the nearest telling cue ahead of span i in its clause, and the
// cue that touches it, if one does.
func (u *utterance) before(i int) (telling span, touching cue) {
	at := u.spans[i]
	for j := i - 1; j >= 0; j-- {
		s := u.spans[j]
		if s.clause != at.clause || s.figure >= 0 && u.figures[s.figure].currency != "" || at.first-s.last > reachBefore {
			break
		}
		if j == i-1 && u.adjacent(s, at) {
			touching = s.cue
		}
		if s.cue&(proposes|cites|spans) != 0 || s.cue&(quotes|budgets) != 0 && at.first-s.last <= 6 && touching&redirects == 0 {
			return s, touching
		}
	}
	return span{}, touching
}

// after returns the cue that touches span i from behind, and those further on in its clause.
func (u *utterance) after(i int) (touching, later cue) {
	at := u.spans[i]
	for j := i + 1; j < len(u.spans); j++ {
		s := u.spans[j]
		if s.clause != at.clause || s.figure >= 0 || s.first-at.last > reachAfter {
			break
		}
		if j == i+1 && u.adjacent(at, s) {
			touching = s.cue
		}
		if s.negated && !at.negated && s.cue&(proposed|approves) != 0 {
			return touching, later | refused
		}
		if later |= s.cue; s.cue&(proposes|besides|proposed|conditions) != 0 {
			break
		}
	}
	return touching, later
}

func (u *utterance) adjacent(a, b span) bool {
	for i := a.last + 1; i < b.first; i++ {
		if i > a.last+3 || !loadLexicon().fillers[u.tokens[i].text] {
			return false
		}
	}
	return true
}

func (u *utterance) weigh(i int, s situation) candidate {
	c := candidate{span: u.spans[i], asked: u.clauses[u.spans[i].clause].question}
	f := u.figures[c.figure]
	lead, touchingBefore := u.before(i)
	touchingAfter, later := u.after(i)
	marked, bounded := f.currency != "", touchingBefore&bounds != 0
	proposing := lead.cue&proposes != 0 || later&proposed != 0 || bounded && c.negated
	c.price = f.value
	if (!marked || proposing) && !f.percent {
		c.price = s.inScale(f, touchingBefore&proposes != 0)
	}
	change := touchingAfter&(reduced|raised|underAsking) != 0 || touchingBefore&shifts != 0 && touchingAfter&cited == 0 && (f.percent || !s.onTable(c.price))
	if change && touchingAfter&reduced == 0 && !marked && !f.percent && !proposing && c.asked {
		change = false // "the 8 by 10?"
	}
	switch {
	case marked && f.currency.String() != s.currency.String(), f.value <= 0 && (marked || proposing):
		c.use = unusable
		if lead.cue&cites != 0 || touchingAfter&cited != 0 {
			c.use = citedOnly
		}
	case change && lead.cue&(cites|quotes) == 0 && (marked || f.percent || !f.spelled || f.value > 4):
		return u.change(c, touchingAfter, proposing || touchingBefore&(shifts|leans) != 0 || c.asked || touchingAfter&reduced != 0 && u.sentence(c.span)&proposes != 0, s)
	case f.percent, !marked && (touchingBefore&names != 0 || !u.couldBePrice(i, c, touchingBefore&proposes != 0 && touchingBefore&leans == 0, proposing, touchingAfter, s)):
		c.use = noPrice
	case later&refused != 0:
		c.use = turnedDown
	case touchingAfter&cited != 0 && (touchingBefore&proposes == 0 || !s.onTable(c.price)), lead.cue&cites != 0 && touchingAfter&proposed == 0:
		c.use = citedOnly
	case bounded && c.negated:
		c.weight = proposeBonus
	case c.negated && (touchingAfter&proposed == 0 || c.disbelieved):
		c.use = turnedDown
	case lead.cue&quotes != 0 && later&proposed == 0, bounded,
		c.asked && same(c.price, s.theirs) && lead.cue&proposes == 0: // "$150?"
		c.use = quotedOnly
	case lead.cue&budgets != 0:
		c.weight = -1
	default:
		if proposing || u.clauses[c.clause].words == 0 {
			c.weight = proposeBonus
		} else if touchingBefore&leans != 0 {
			c.weight = leanBonus
		}
		if lead.cue&spans != 0 {
			c.cue = spans
		}
	}
	if marked {
		c.outright = c.weight >= proposeBonus
		c.weight += markBonus
	}
	if s.onTable(c.price) {
		c.weight += tableBonus
	} else if !s.plausible(c.price) {
		c.weight -= 3
		if s.role == dialogue.Seller && c.price < s.scale() {
			c.weight-- // far more often a fee than a giveaway
		}
	}
	return c
}

// couldBePrice judges a number that has no currency.
func (u *utterance) couldBePrice(i int, c candidate, proposedOutright, proposing bool, after cue, s situation) bool {
	f, next := u.figures[c.figure], c.last+1
	// "3080 still there?" and "a 2015 Silverado": a word that is no cue follows.
	qualifies := after == 0 && !u.spanAt(i+1, next) && next < len(u.tokens) && u.tokens[next].kind == wordToken && !loadLexicon().fillers[u.tokens[next].text]
	yearLike := !f.scaled && f.value >= 1950 && f.value <= 2040 && len(u.tokens[c.first].text) == 4
	switch {
	case f.spelled && !f.scaled && f.value < 10:
		return (proposedOutright || f.value != math.Trunc(f.value)) && f.value > 1 && !qualifies && s.scale() > 0 && s.plausible(c.price)
	case s.scale() == 0:
		return proposing && (!qualifies || f.value >= 20 && !yearLike) || u.clauses[c.clause].words == 0 && !yearLike
	case !s.plausible(c.price):
		return (proposedOutright && !qualifies || len(u.spans) == 1 && u.clauses[c.clause].words == 0 && !s.quizzed) && !yearLike
	case yearLike || f.value < 13 || c.price != f.value:
		return proposing && !qualifies || s.onTable(c.price) && (!qualifies && u.clauses[c.clause].words <= 1 || same(c.price, s.theirs) || proposing && yearLike)
	}
	return proposing || s.onTable(c.price) || !qualifies && u.clauses[c.clause].words <= 1
}

func (u *utterance) spanAt(i, token int) bool { return i < len(u.spans) && u.spans[i].first == token }

// change works out "$50 off", "15% off" and "another $20".
func (u *utterance) change(c candidate, after cue, proposing bool, s situation) candidate {
	f := u.figures[c.figure]
	base, _ := s.sides()
	sign := -1.0
	switch {
	case after&underAsking != 0:
		base = s.asking
	case after&reduced != 0:
	case s.role == dialogue.Buyer && s.mine > 0 && u.sentence(c.span)&reduced == 0:
		base, sign = s.mine, 1
	case s.role == dialogue.Seller && after&raised != 0:
		base, sign = s.theirs, 1
	}
	if c.price, c.derived = base+sign*f.value, true; f.percent {
		c.price = base * (1 + sign*f.value/100)
	}
	switch {
	case base == 0 || c.price <= 0:
		c.use = unusable
	case c.negated:
		c.use = turnedDown
	case proposing:
		c.weight = firmWeight
	case after&(raised|underAsking) != 0:
		c.use = citedOnly
	default:
		c.weight = 1
	}
	return c
}

// link reads two figures together: a range, a list, or "from $230K to $244K".
func (u *utterance) link(a, b *candidate, i int, s situation) {
	if a.clause != b.clause || i < 2 || u.spans[i-2].figure != a.figure || b.first-a.last > 3 {
		return
	}
	joint := u.spans[i-1].cue
	if joint&through != 0 && b.derived && a.use != quotedOnly { // "10-15% off"
		b.use = ranged
	}
	if joint&(through|besides) == 0 || a.derived || b.derived {
		return
	}
	if a.use == noPrice && u.figures[b.figure].scaled { // "4 to 5k"
		for scale := 10.0; scale <= 1e6 && a.price*10 <= b.price; scale *= 10 {
			a.price *= 10
		}
		a.use = putForward
	}
	moved := a.use == quotedOnly && joint&through != 0 && u.sentence(b.span)&spans == 0
	switch {
	case moved:
		b.use, b.weight = putForward, b.weight+proposeBonus
	case a.use == citedOnly || a.use == turnedDown && b.weight < firmWeight+markBonus+tableBonus:
		b.use = a.use
	case a.price < b.price && b.price <= 2*a.price && (joint&through != 0 || a.cue&spans != 0) && b.use != citedOnly:
		a.use, b.use = ranged, ranged
	case b.use == citedOnly && joint&through != 0 && !s.onTable(a.price):
		a.use = citedOnly
	}
}
