package label

import "slices"

// mention is a figure, with the words round it and what the speaker does with it.
type mention struct {
	figure
	u     *utterance
	s     *situation
	span  span
	price float64
	use   use
	why   string
	// derived says that price was worked out, not written.
	derived bool

	// lead is the nearest telling cue before it in its clause, and later has those after it.
	lead, later cue
	// before and after are the cues that touch it, and previous and next the tokens.
	before, after  cue
	previous, next token
	// words counts those in its clause that the rules do not read.
	words int
	// asked says that it stands in a question.
	asked bool
	// qualifies says that next is a word of no cue: "a 2015 Silverado".
	qualifies bool
}

// How many tokens may stand between a cue and the figure it is about.
const (
	reachBefore = 12
	reachAfter  = 7
	quoteReach  = 6
)

func (u *utterance) mentions(s *situation) []mention {
	all := make([]mention, 0, len(u.figures))
	for i, sp := range u.hints {
		if sp.figure < 0 {
			continue
		}
		m := u.mentionAt(i, s)
		m.classify()
		if n := len(all) - 1; n >= 0 && i >= 2 && u.hints[i-2].figure == all[n].span.figure {
			link(&all[n], &m, u.hints[i-1].cue)
		}
		all = append(all, m)
	}
	return all
}

func (u *utterance) mentionAt(i int, s *situation) mention {
	sp := u.hints[i]
	c := u.clauses[sp.clause]
	m := mention{figure: u.figures[sp.figure], u: u, s: s, span: sp, words: c.words, asked: c.question,
		previous: u.token(sp.first - 1), next: u.token(sp.last + 1)}
	m.lead, m.before = u.cuesBefore(i)
	m.after, m.later = u.cuesAfter(i)
	phraseFollows := m.after != 0 || u.startsStance(sp.last+1) || i+1 < len(u.hints) && u.hints[i+1].first == sp.last+1
	m.qualifies = !phraseFollows && m.next.kind == wordToken && !m.next.is(filler)
	m.price = m.value
	if !m.percent && (!m.marked() || m.proposing()) {
		m.price = s.inScale(m.figure, m.before.has(proposes) || m.spelled && m.value >= 10)
	}
	return m
}

func (u *utterance) cuesBefore(i int) (telling, touching cue) {
	at := u.hints[i]
	for j := i - 1; j >= 0; j-- {
		s, distance := u.hints[j], at.first-u.hints[j].last
		anotherPrice := s.figure >= 0 && u.figures[s.figure].currency != ""
		if s.clause != at.clause || anotherPrice || distance > reachBefore {
			break
		}
		if j == i-1 && u.adjacent(s, at) {
			touching = s.cue
		}
		quotesIt := s.cue.has(quotes|budgets) && distance <= quoteReach && !touching.has(redirects)
		if s.cue.has(proposes|cites|spans) || quotesIt {
			return s.cue, touching
		}
	}
	return 0, touching
}

func (u *utterance) cuesAfter(i int) (touching, later cue) {
	at := u.hints[i]
	for j := i + 1; j < len(u.hints); j++ {
		s := u.hints[j]
		touches := j == i+1 && u.adjacent(at, s) // "$450 and it's yours" starts a clause
		if s.clause != at.clause && !touches || s.figure >= 0 || s.first-at.last > reachAfter {
			break
		}
		if touches {
			touching = s.cue
		}
		if s.negated && !at.negated && s.cue.has(proposed) { // "$500 won't ever work"
			return touching, later | refused
		}
		later |= s.cue
		if s.cue.has(proposes | besides | proposed) {
			break
		}
	}
	return touching, later
}

func (u *utterance) startsStance(token int) bool {
	_, found := slices.BinarySearchFunc(u.spans, token, func(s span, at int) int { return s.first - at })
	return found
}

func (m *mention) marked() bool { return m.currency != "" }

// isLimit reports a bound that is negated: "I can't go above $450".
func (m *mention) isLimit() bool { return m.before.has(bounds) && m.span.afterNegation }

func (m *mention) proposing() bool {
	return m.lead.has(proposes) || m.later.has(proposed) || m.isLimit()
}

func (m *mention) sentence() *sentence { return m.u.sentence(m.span) }

// opensText reports a mention in the first sentence of several.
func (m *mention) opensText() bool {
	return m.sentence().number == 0 && m.span.clause+2 < len(m.u.clauses)
}

func (m *mention) isMine() bool    { return same(m.price, m.s.mine) }
func (m *mention) isTheirs() bool  { return same(m.price, m.s.theirs) }
func (m *mention) isAsking() bool  { return same(m.price, m.s.asking) }
func (m *mention) isNew() bool     { return !m.isMine() && !m.isTheirs() }
func (m *mention) onTable() bool   { return m.s.onTable(m.price) }
func (m *mention) plausible() bool { return m.s.plausible(m.price) }

// isBetween reports a price on the table once both sides have named one.
func (m *mention) isBetween() bool { return m.s.mine > 0 && m.s.theirs > 0 && m.onTable() }

// isInstalment reports a sum too small to be the whole: "900, if I can pay 300 a month".
func (m *mention) isInstalment() bool { return m.price <= m.s.scale()/2 }

// link reads two figures that one word joins: a range, a list, or "from $230K to $244K".
func link(a, b *mention, joint cue) {
	areJoined := a.span.clause == b.span.clause && b.span.first-a.span.last <= 3 && joint.has(through|besides)
	if !areJoined || b.use == noPrice && !a.lead.has(spans) {
		return
	}
	const endOfRange = "one end of a range"
	if b.derived && joint.has(through) && a.use != quoted { // "10-15% off"
		b.use, b.why = ranged, endOfRange
	}
	if a.derived || b.derived {
		return
	}
	if b.scaled && !a.scaled && joint.has(through) { // "$230-250k"
		for a.price*10 <= b.price && a.price > 0 {
			a.price *= 10
		}
	}
	eitherOr := a.use != noPrice && !b.marked() && b.use == mentioned && a.s.anyOffer()
	isRange := a.price < b.price && b.price <= 2*a.price && (joint.has(through) || a.lead.has(spans) || eitherOr)
	isFeeThenPrice := !joint.has(through) && b.onTable() && !a.onTable() // "$100 deposit and $1,300"
	switch {
	case a.use == quoted && joint.has(through) && !b.sentence().cues.has(spans): // "from $400 to $450"
		b.use, b.why = putForward, "where the speaker moves to"
	case a.use == noPrice && !b.marked() && !b.scaled && !a.lead.has(spans): // "at 630 or 645"
		b.use, b.why = a.use, a.why
	case a.use == citedOnly && !isFeeThenPrice, a.use == turnedDown && !b.proposing(): // "not $500 or $475"
		b.use, b.why = a.use, a.why
	case b.use == citedOnly && joint.has(through) && !a.onTable(): // "$80 to $100 in repairs"
		a.use, a.why = b.use, b.why
	case isRange:
		a.use, a.why, b.use, b.why = ranged, endOfRange, ranged, endOfRange
	}
}
