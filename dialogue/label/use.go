package label

import "github.com/haggle/haggle/dialogue"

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
func (m *mention) classify(u *utterance, s *situation) {
	isProposedAnyway := m.before.has(proposes) && s.plausible(m.price) || m.lead.has(proposes) && m.before.has(redirects) && s.onTable(m.price)
	isCited := m.lead.has(cites) && !m.after.has(proposed) || m.after.has(cited) && !isProposedAnyway
	isForeign := m.marked() && m.currency.String() != s.currency.String()
	isNotPositive := m.value <= 0 && (m.marked() || m.proposing())
	why := ""
	if !m.marked() && !m.percent {
		why = m.whyNoPrice(u, s)
	}
	switch {
	case (isForeign || isNotPositive) && !isCited: // "€450", in dollars
		m.use, m.why = unusable, "no price in this currency"
	case !isForeign && m.isChange(s):
		m.classifyChange(u.sentence(m.span).cues, s)
	case m.percent:
		m.use, m.why = noPrice, "a percentage"
	case why != "":
		m.use, m.why = noPrice, why
	case m.before.has(spans) && m.spelled && m.scaled: // "a few hundred"
		m.use, m.why = ranged, "a rough sum"
	case m.later.has(refused): // "$500 is too much"
		m.use, m.why = turnedDown, "refused"
	case isCited: // "I paid $900", "$120 in repairs"
		m.use, m.why = citedOnly, "some other sum"
	case m.isLimit(): // "I can't go above $450"
		m.use, m.why = putForward, "the speaker's limit"
	case m.span.negated && (!m.after.has(proposed) || m.span.disbelieved): // "I can't do $500"
		m.use, m.why = turnedDown, "refused"
	case m.lead.has(quotes) && !m.later.has(proposed), m.before.has(bounds): // "your offer of $500", "less than $500"
		m.use, m.why = quoted, "quoted"
	case m.asked && !m.lead.has(proposes) && (same(m.price, s.theirs) || m.words == 0 && m.opensText && len(u.figures) > 1): // "$500?"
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

// whyNoPrice judges a number that has no currency, and returns "" if it could be a price.
func (m *mention) whyNoPrice(u *utterance, s *situation) string {
	standing := same(m.price, s.theirs) || same(m.price, s.mine) || same(m.price, s.asking)
	outright := m.before.has(proposes) && !m.qualifies || m.after.has(proposed)
	alone := m.words == 0 || m.words == 1 && !m.qualifies
	fitsHere := m.proposing() && (s.onTable(m.price) || s.scale() == 0 && outright) || m.after.has(totals|proposed) && m.value > 45 && s.plausible(m.price)
	switch {
	case m.isStreet && m.qualifies: // "520 Oak St"
		return "an address"
	case m.isInCode(u): // "555 0142", "34 by 30"
		return "part of a longer number"
	case standing && (m.proposing() || m.words == 0 || m.value > 12):
		return ""
	case m.looksLikeATime() && m.previous.is(ofTime) && !(m.isBetween(s) && m.proposing()) && u.sentence(m.span).cues.has(arranges): // "be there at 530"
		return "a time"
	case m.before.has(names) && !(fitsHere && m.previous.is(determiner) && (m.spelled || m.scaled || !m.qualifies && s.mine+s.theirs > 0)): // "size 40", "the 256"
		return "a size or a name"
	case m.isSmallWord() && !(outright && (m.next.kind != wordToken || m.after.has(proposed|leans)) && m.value > 1 && s.scale() > 0 && s.plausible(m.price)): // "this one", "two owners"
		return "a count"
	case m.looksLikeAYear() && !m.proposing() && !(alone && s.onTable(m.price)): // "a 2015 Silverado"
		return "a year"
	case m.looksLikeATime() && s.onOtherNumbers() && s.heardOfTimes() && !m.after.has(leans): // "When?" "How about 530?"
		return "a time"
	case s.onOtherNumbers() && !fitsHere && !m.lead.has(spans): // "How wide is it?" "58"
		return "an answer about something else"
	case s.scale() == 0 && !m.couldOpen(s):
		return "a number, with no price yet to compare"
	case !s.plausible(m.price) && !(outright && !m.looksLikeAYear()) && !(len(u.tokens) <= 3 && m.words == 0 && !s.quizzed()):
		return "far from the prices discussed"
	case (m.value < 13 || m.price != m.value && !m.spelled) && m.qualifies && !m.proposing(): // "4 drawers"
		return "a count"
	case s.scale() > 0 && !m.proposing() && !s.onTable(m.price) && !alone && !m.lead.has(cites):
		return "outside the prices discussed"
	case s.mine+s.theirs == 0 && u.sentence(m.span).cues.has(inquires) && !m.proposing(): // "is it the Ti 84?"
		return "part of a question about the item"
	}
	return ""
}

// couldOpen reports a bare number that may be the first price of all.
func (m *mention) couldOpen(s *situation) bool {
	last := !m.qualifies && m.value >= 10
	return m.words == 0 || m.proposing() && (!m.qualifies || m.value >= 20) || last && (m.before.has(leans) || m.lead.has(cites|spans|budgets) || s.heard(asksPrice))
}

// isInCode reports a group of a telephone number, or one side of a size.
func (m *mention) isInCode(u *utterance) bool {
	joins := func(word, beyond token) bool {
		return (word.text == "by" || word.text == "x") && beyond.kind == digitsToken
	}
	digits, beforePrevious, afterNext := u.tokens[m.first].text, u.token(m.first-2), u.token(m.last+2)
	leadingZero := len(digits) > 1 && digits[0] == '0' && digits[1] != '.'
	longGroupFollows := m.next.text == "-" && len(afterNext.text) == 3 && u.token(m.last+3).text == "-" || len(m.next.text) == 4 && m.next.kind == digitsToken
	isLaterGroup := m.previous.text == "-" && (u.token(m.first-3).text == "-" || m.next.text == "-") && beforePrevious.kind == digitsToken
	return leadingZero || longGroupFollows || isLaterGroup || joins(m.previous, beforePrevious) || joins(m.next, afterNext)
}

func (m *mention) classifyChange(sentence cue, s *situation) {
	m.price, m.derived = m.changed(sentence, s), true
	proposing := m.proposing() || m.before.has(shifts|leans) || m.asked || m.after.has(reduced) && sentence.has(proposes|agrees)
	switch {
	case m.price <= 0:
		m.use, m.why = unusable, "a change, with no price to change"
	case m.span.negated || m.later.has(refused): // "I can't take $50 off"
		m.use, m.why = turnedDown, "a change that is refused"
	case proposing: // "knock $50 off"
		m.use, m.why = putForward, "a change to a standing price"
	case m.after.has(raised | underAsking): // "which is $75 below my asking price"
		m.use, m.why = citedOnly, "a comparison"
	default:
		m.use, m.why = mentioned, "a change to a standing price"
	}
}

// preferences says which of several prices is the speaker's own: the last that
// fits the first test that any fits.
var preferences = []func(*mention, *situation) bool{
	// "40 each, so 160 in total"
	func(m *mention, s *situation) bool {
		return m.use >= mentioned && m.after.has(totals) && s.plausible(m.price)
	},
	// "I'd love $400, but I can do $450."
	func(m *mention, s *situation) bool { return m.written(putForward) && m.isNew(s) && s.onTable(m.price) },
	// "Your $500 is steep. $450 would get it sold."
	func(m *mention, s *situation) bool { return m.written(mentioned) && m.isNew(s) && m.isBetween(s) },
	// "I'm staying at $400." "I'll pay the $500, and $20 for the cable."
	func(m *mention, s *situation) bool {
		return m.written(putForward) && (!m.isNew(s) || s.plausible(m.price) && !m.isInstalment(s))
	},
	// "Take $50 off."
	func(m *mention, _ *situation) bool { return m.use == putForward && m.derived },
	// "$450, with the cash in my hand."
	func(m *mention, s *situation) bool {
		return m.written(mentioned) && s.onTable(m.price) && !same(m.price, s.theirs)
	},
	func(m *mention, s *situation) bool { return m.written(mentioned) && s.onTable(m.price) },
	// "I'll give you $5."
	func(m *mention, s *situation) bool {
		isAFee := s.role == dialogue.Seller && m.price < s.scale()/5 && (m.opensText || m.span.clause > 0)
		return m.use == putForward && !isAFee
	},
	func(m *mention, s *situation) bool { return m.use == mentioned && s.plausible(m.price) },
	// "My budget is $450."
	func(m *mention, s *situation) bool { return m.use == budgeted && s.plausible(m.price) },
}

func (m *mention) written(u use) bool { return m.use == u && !m.derived }

func (m *mention) isNew(s *situation) bool { return !same(m.price, s.theirs) && !same(m.price, s.mine) }

// isBetween reports a price on the table once both sides have named one.
func (m *mention) isBetween(s *situation) bool {
	return s.mine > 0 && s.theirs > 0 && s.onTable(m.price)
}

// isInstalment reports a sum too small to be the whole: "900, if I can pay 300 a month".
func (m *mention) isInstalment(s *situation) bool { return m.price <= s.scale()/2 }

// choose passes over their price where it is refused, however else it is named.
func choose(mentions []mention, s *situation, theirsIsRefused bool) *mention {
	for _, prefers := range preferences {
		for i := len(mentions) - 1; i >= 0; i-- {
			if m := &mentions[i]; prefers(m, s) && !(theirsIsRefused && same(m.price, s.theirs)) {
				return m
			}
		}
	}
	return nil
}
