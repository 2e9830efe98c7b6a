package label

import (
	"math"

	"github.com/haggle/haggle/dialogue"
)

// use is what a speaker does with a figure.
type use uint8

const (
	noPrice    use = iota // a count, a year, a time, a model number
	unusable              // zero, negative or in another currency
	ranged                // one end of a range
	turnedDown            // "not $500"
	citedOnly             // a cost, a fee, another item's price
	quoted                // "your $500"
	budgeted              // "my budget is $450"
	mentioned             // a price, with nothing to say what for
	putForward            // "how about $450"
)

// classify gives a figure the use of the first case that fits it.
func (m *mention) classify() {
	isForeign := m.marked() && m.currency.String() != m.s.currency.String()
	isNotPositive := m.value <= 0 && !m.previous.is(minus) && (m.marked() || m.proposing())
	whyNoPrice := m.whyNoPrice()
	switch {
	case (isForeign || isNotPositive) && !m.isCited(): // "€450", in dollars
		m.use, m.why = unusable, "no price in this currency"
	case !isForeign && m.isChange(): // "$50 off"
		m.classifyChange()
	case whyNoPrice != "":
		m.use, m.why = noPrice, whyNoPrice
	case m.before.has(spans) && m.spelled && m.scaled: // "a few hundred"
		m.use, m.why = ranged, "a rough sum"
	case m.previous.is(copula) && m.sentence().cues.has(limits) && m.onTable(): // "the most I can, on my budget, is $450"
		m.use, m.why = putForward, "the speaker's limit"
	case m.later.has(refused): // "$500 is too much"
		m.use, m.why = turnedDown, "refused"
	case m.isCited(): // "I paid $900", "$120 in repairs"
		m.use, m.why = citedOnly, "some other sum"
	case m.isLimit(): // "I can't go above $450"
		m.use, m.why = putForward, "the speaker's limit"
	case m.span.negated && (!m.after.has(proposed) || m.span.disbelieved): // "I can't do $500"
		m.use, m.why = turnedDown, "refused"
	case m.lead.has(quotes) && !m.later.has(proposed), m.before.has(bounds): // "your offer of $500", "under $500"
		m.use, m.why = quoted, "quoted"
	case m.isTheAdvertisedPrice(): // a buyer's "the price is $500"
		m.use, m.why = quoted, "quoted"
	case m.isQueried(): // "$500?"
		m.use, m.why = quoted, "queried"
	case m.lead.has(budgets) && !m.later.has(proposed) && !m.before.has(proposes): // "my budget is $450"
		m.use, m.why = budgeted, "a budget or a hope"
	case m.proposing(): // "how about $450", "$450 is my best"
		m.use, m.why = putForward, "put forward"
	case m.words == 0: // "450", "ok, $450 then"
		m.use, m.why = putForward, "named by itself"
	default:
		m.use, m.why = mentioned, "mentioned"
	}
}

// isCited is false for "I can go to $450 to make this work", whatever follows the amount.
func (m *mention) isCited() bool {
	proposedOutright := m.before.has(proposes) && m.plausible()
	movedTo := m.lead.has(proposes) && (m.before.has(redirects) && m.onTable() || m.isMine())
	return m.lead.has(cites) && !m.after.has(proposed) || m.after.has(cited) && !proposedOutright && !movedTo
}

// isTheAdvertisedPrice reports a buyer who says what the price is, which only the seller sets.
func (m *mention) isTheAdvertisedPrice() bool {
	article := m.u.token(m.first - 3)
	followsThePriceIs := article.is(determiner) && m.previous.is(copula) && m.u.clauses[m.span.clause].cues.has(namesPrice)
	isOwn := article.is(subject) || m.sentence().cues.has(conditions)
	isTheSellers := m.s.isStanding(m.price) || m.s.scale() == 0 && m.u.cues.has(bargains)
	return m.s.role == dialogue.Buyer && m.s.mine == 0 && followsThePriceIs && isTheSellers && !isOwn
}

func (m *mention) isQueried() bool {
	asksWhy := m.isTheirs() && m.sentence().cues.has(inquires)
	isAnEcho := m.isTheirs() || m.words == 0 && m.opensText() && len(m.u.figures) > 1
	return m.asked && (asksWhy || isAnEcho && !m.lead.has(proposes))
}

// isChange reports "$50 off", "15% off" and "another $20".
func (m *mention) isChange() bool {
	shifted := m.before.has(shifts) && !m.after.has(cited) && (m.percent || !m.onTable())
	saysChange := shifted || m.after.has(reduced|raised|underAsking) || m.previous.is(minus)
	isBareAfterBy := m.previous.is(ofTime) && !m.marked() && !m.percent && !m.proposing() && !m.lead.has(shifts)
	mayBeASize := isBareAfterBy && (m.asked || !m.s.anyOffer() || m.words == 0 && m.first <= 2) // "the 8 by 10?"
	mayBeACount := !m.marked() && m.spelled && m.value <= 4                                     // "one more thing"
	return saysChange && !mayBeASize && !mayBeACount && !m.lead.has(cites|quotes)
}

func (m *mention) classifyChange() {
	m.price, m.derived = m.changed(), true
	isCalledFor := m.proposing() || m.before.has(shifts|leans) || m.previous.is(minus) || m.asked
	isADiscountSought := m.after.has(underAsking) && m.s.role == dialogue.Buyer ||
		m.after.has(reduced) && m.sentence().cues.has(proposes|agrees)
	switch {
	case m.price <= 0:
		m.use, m.why = unusable, "a change, with no price to change"
	case m.span.negated || m.later.has(refused): // "I can't take $50 off"
		m.use, m.why = turnedDown, "a change that is refused"
	case isCalledFor || isADiscountSought: // "knock $50 off"
		m.use, m.why = putForward, "a change to a standing price"
	case m.after.has(raised | underAsking): // "which is $75 below my asking price"
		m.use, m.why = citedOnly, "a comparison"
	default:
		m.use, m.why = mentioned, "a change to a standing price"
	}
}

// changed returns the price that a change leads to, or 0.
func (m *mention) changed() float64 {
	s := m.s
	base, _ := s.sides()
	sign := -1.0
	switch {
	case m.after.has(underAsking):
		base = s.asking
	case m.after.has(reduced), m.before.has(reduced), m.previous.is(minus):
	case s.role == dialogue.Buyer && s.mine > 0 && !m.sentence().cues.has(reduced):
		base, sign = s.mine, 1
	case s.role == dialogue.Seller && (m.after | m.before | m.lead).has(raised):
		base, sign = s.theirs, 1
	}
	switch {
	case base == 0:
		return 0
	case m.percent:
		return base * (1 + sign*math.Abs(m.value)/100)
	}
	return base + sign*math.Abs(m.value)
}
