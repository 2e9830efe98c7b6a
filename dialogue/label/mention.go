package label

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/haggle/haggle/dialogue"
)

// mention is a figure, with the words round it and what the speaker does with it.
type mention struct {
	figure
	span  span
	price float64
	use   use
	why   string
	// derived says that price was worked out, not written.
	derived bool

	// lead is the nearest telling cue before it in its clause, and later has those after it.
	lead, later cue
	// before and after are the cues that touch it.
	before, after cue
	// words counts those in its clause that the rules do not read.
	words int
	// asked says that it stands in a question.
	asked bool
	// next is the token after it, and qualifies says that this is a word of no cue: "a 2015 Silverado".
	next      token
	qualifies bool
	previous  token
	// opensText says that it is in the first sentence of several.
	opensText bool
	// isStreet says that a street's name follows.
	isStreet bool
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
		m.classify(u, s)
		if n := len(all) - 1; n >= 0 && i >= 2 && u.hints[i-2].figure == all[n].span.figure {
			link(&all[n], &m, u.hints[i-1].cue, u.sentence(sp).cues, s)
		}
		all = append(all, m)
	}
	return all
}

func (u *utterance) mentionAt(i int, s *situation) mention {
	sp := u.hints[i]
	c := u.clauses[sp.clause]
	m := mention{figure: u.figures[sp.figure], span: sp, words: c.words, asked: c.question, next: u.token(sp.last + 1)}
	m.lead, m.before = u.cuesBefore(i)
	m.after, m.later = u.cuesAfter(i)
	startsSpan := i+1 < len(u.hints) && u.hints[i+1].first == sp.last+1
	m.previous, m.opensText = u.token(sp.first-1), c.sentence.number == 0 && sp.clause+2 < len(u.clauses)
	m.isStreet = u.token(sp.last+2).is(street) || u.token(sp.last+3).is(street) && u.token(sp.last+2).kind == wordToken
	m.qualifies = m.after == 0 && !u.startsStance(sp.last+1) && !startsSpan && m.next.kind == wordToken && !m.next.is(filler)
	if m.price = m.value; !m.percent && (!m.marked() || m.proposing()) {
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
		if later |= s.cue; s.cue.has(proposes | besides | proposed) {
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

func (m *mention) looksLikeAYear() bool {
	return !m.scaled && !m.spelled && m.end-m.start == 4 && m.value >= 1950 && m.value <= 2040
}

// looksLikeATime reports "at 530", "by 1100" and "in 20".
func (f figure) looksLikeATime() bool {
	hours, minutes := int(f.value)/100, int(f.value)%100
	return !f.scaled && f.currency == "" && (f.value <= 12 || f.value <= 45 && minutes%5 == 0 || hours >= 1 && hours <= 23 && minutes%15 == 0 && minutes < 60)
}

func (m *mention) isSmallWord() bool {
	return m.spelled && !m.scaled && m.value < 10 && m.value == math.Trunc(m.value)
}

// mayBeScaled reports a word after the number that could multiply it: "5 stacks", "$2B".
func (m *mention) mayBeScaled() bool {
	first, _ := utf8.DecodeRuneInString(m.next.text)
	strange := m.next.entry == nil && !unicode.Is(unicode.Hiragana, first) || len(m.next.text) == 1 && !m.next.spaced
	return m.after.has(magnifies) || m.next.kind == wordToken && strange && !m.closed
}

// hasGluedScale reports a number such as "78L", which is no figure because it could be a model's name.
func (u *utterance) hasGluedScale() bool {
	for i, t := range u.tokens {
		if next := u.token(i + 1); t.kind == digitsToken && t.spaced && next.kind == wordToken && !next.spaced {
			if c, _ := longestPhrase(amounts, u.tokens[i+1:]); c.has(magnifies) {
				return true
			}
		}
	}
	return false
}

// isChange reports "$50 off", "15% off" and "another $20".
func (m *mention) isChange(s *situation) bool {
	shifted := m.before.has(shifts) && !m.after.has(cited) && (m.percent || !s.onTable(m.price))
	mayBeASize := m.previous.is(ofTime) && !m.marked() && !m.percent && !m.proposing() && (m.asked || s.mine+s.theirs == 0) // "the 8 by 10?"
	mayBeACount := !m.marked() && m.spelled && m.value <= 4
	return (m.after.has(reduced|raised|underAsking) || shifted) && !mayBeASize && !mayBeACount && !m.lead.has(cites|quotes)
}

// changed returns the price that a change leads to, or 0.
func (m *mention) changed(sentence cue, s *situation) float64 {
	base, _ := s.sides()
	sign := -1.0
	switch {
	case m.after.has(underAsking):
		base = s.asking
	case m.after.has(reduced), m.before.has(reduced):
	case s.role == dialogue.Buyer && s.mine > 0 && !sentence.has(reduced):
		base, sign = s.mine, 1
	case s.role == dialogue.Seller && (m.after | m.before | m.lead).has(raised):
		base, sign = s.theirs, 1
	}
	switch {
	case base == 0:
		return 0
	case m.percent:
		return base * (1 + sign*m.value/100)
	}
	return base + sign*m.value
}

// link reads two figures that one word joins: a range, a list, or "from $230K to $244K".
func link(a, b *mention, joint, sentence cue, s *situation) {
	if a.span.clause != b.span.clause || b.span.first-a.span.last > 3 || !joint.has(through|besides) || b.use == noPrice && !a.lead.has(spans) {
		return
	}
	if b.derived && joint.has(through) && a.use != quoted {
		b.use, b.why = ranged, "one end of a range" // "10-15% off"
	}
	if a.derived || b.derived {
		return
	}
	if b.scaled && !a.scaled && joint.has(through) { // "$230-250k"
		for a.price*10 <= b.price && a.price > 0 {
			a.price *= 10
		}
	}
	eitherOr := a.use != noPrice && !b.marked() && b.use == mentioned && s.mine+s.theirs > 0
	isRange := a.price < b.price && b.price <= 2*a.price && (joint.has(through) || a.lead.has(spans) || eitherOr)
	switch {
	case a.use == quoted && joint.has(through) && !sentence.has(spans):
		b.use, b.why = putForward, "where the speaker moves to"
	case a.use == noPrice && !b.marked() && !b.scaled && !a.lead.has(spans): // "at 630 or 645"
		b.use, b.why = a.use, a.why
	case a.use == citedOnly, a.use == turnedDown && !b.proposing():
		b.use, b.why = a.use, a.why
	case b.use == citedOnly && joint.has(through) && !s.onTable(a.price):
		a.use, a.why = b.use, b.why
	case isRange:
		a.use, a.why, b.use, b.why = ranged, "one end of a range", ranged, "one end of a range"
	}
}
