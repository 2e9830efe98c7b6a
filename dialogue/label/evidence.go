package label

import (
	"slices"

	"github.com/haggle/haggle/dialogue"
)

// evidence is what an utterance says, once negation, questions and conditions are applied.
type evidence struct {
	*situation
	u        *utterance
	foreign  bool
	says     cue
	mentions []mention
	// own is the price that the speaker seems to stand behind, if any.
	own *mention
	// unread counts the words that are in no cue or figure.
	unread   int
	question bool

	// conditional says that a condition binds a yes or the speaker's own price.
	conditional bool
	// afterYes has what is said after the last plain yes, or if there is none, after the first of any kind.
	afterYes cue
	// yielded says that a "but" and then a yes follow own: "I wanted 700, but I'll take it."
	yielded bool
}

func gather(u *utterance, s *situation) *evidence {
	e := &evidence{situation: s, u: u, foreign: u.isForeign(s), mentions: u.mentions(s)}
	for _, c := range u.clauses {
		e.unread, e.question = e.unread+c.words, e.question || c.question
	}
	e.own = choose(e.mentions, s, false)
	turned := false
	for i, sp := range u.spans {
		says := u.meaning(i)
		if says.has(agrees) {
			e.afterYes = 0
		} else if e.has(anyYes) {
			e.afterYes |= says
		}
		if e.own != nil && sp.first > e.own.last {
			turned = turned || says.has(contrasts)
			e.yielded = e.yielded || turned && says.has(agrees)
		}
		e.conditional = e.conditional || says.has(conditions) && e.binds(sp)
		e.says |= says
	}
	for _, hint := range u.hints {
		if e.says |= hint.cue; hint.negated && hint.cue.has(proposes) { // "I can't pay that"
			e.says |= declines
		}
	}
	onlyAnInstalment := e.own != nil && e.theirs > 0 && e.own.isInstalment(s) && e.has(conditions) && e.has(anyYes) && e.isShort()
	if onlyAnInstalment {
		e.own = nil
	} else if e.atTheirPrice() && e.refusesTheirs() {
		e.own = choose(e.mentions, s, true)
	}
	return e
}

// binds reports whether a condition is on a yes or a price: one in its own sentence, or just before it.
func (e *evidence) binds(condition span) bool {
	in := e.u.sentence(condition)
	if e.own != nil && e.u.sentence(e.own.span) == in {
		// "If you can do $450, we have a deal" asks only for the price.
		isThePrice := e.own.span.clause == condition.clause && e.own.first > condition.last
		return !isThePrice || e.u.clauses[condition.clause].cues.has(addsTerms)
	}
	return in.cues.has(anyYes|agreesSolo|praises) || e.has(anyYes) && in.number <= 2 && e.isShort()
}

// isShort tells a chat message from a paragraph, in which any word may turn up in passing.
func (e *evidence) isShort() bool { return len(e.u.tokens) <= 26 }

// meaning returns what span i says in its place.
func (u *utterance) meaning(i int) cue {
	s := u.spans[i]
	c, clause := s.cue, u.clauses[s.clause]
	if c.has(atEnd) && !u.endsClause(i) {
		return c & contrasts
	}
	if c.has(agreesSolo) && (u.opensWith(i) && u.endsClause(i) || u.closesShortClause(i)) {
		c |= agrees
	}
	if c.has(nods) && clause.words > 0 && !u.opensWith(i) { // "in great shape"
		c &^= nods
	}
	if c.has(negates) && clause.words == 0 && u.endsClause(i) && u.opensWith(i) { // "No."
		c |= declines
	}
	if s.negated {
		if c.has(agrees | approves | praises | splits | takesAsk) {
			c |= declines
		}
		c &^= anyYes | praises | splits | leaves | takesAsk | addsTerms
	}
	if clause.question {
		if c.has(agrees | approves) {
			c |= invites
		}
		if c.has(closes) { // "Where do I send the deposit?"
			c |= arranges
		}
		c &^= anyYes | praises | leaves | holds
	}
	if clause.tentative && c.has(agrees) { // "I'll probably take it"
		c = c&^agrees | defers
	}
	if c.has(leaves|parts) && (clause.tentative || u.sentence(s).cues.has(conditions|threatens)) {
		c = c&^(leaves|parts) | declines | threatens
	}
	return c
}

// closesShortClause reports the "deal" of "ok 450 deal", and not that of "it's a good deal".
func (u *utterance) closesShortClause(i int) bool {
	s, previous := u.spans[i], u.token(u.spans[i].first-1)
	followsPhrase := i > 0 && u.spans[i-1].last == s.first-1 && !u.spans[i-1].cue.has(asks|neutral|inquires)
	return u.clauses[s.clause].words == 0 && u.endsClause(i) && (previous.kind == markToken || followsPhrase)
}

// opensWith reports that only fillers and nods stand before span i in its clause.
func (u *utterance) opensWith(i int) bool {
	const longestRun = 6
	s := u.spans[i]
	for at := s.first - 1; at >= 0 && u.tokens[at].kind != markToken; at-- {
		switch {
		case s.first-at > longestRun:
			return false
		case i > 0 && u.spans[i-1].last == at && u.spans[i-1].cue.has(nods|hesitates|contrasts|divides):
			i, at = i-1, u.spans[i-1].first
		case !u.tokens[at].is(filler):
			return false
		}
	}
	return true
}

func (e *evidence) has(c cue) bool { return e.says.has(c) }

func (e *evidence) some(test func(m mention) bool) bool { return slices.ContainsFunc(e.mentions, test) }

func (e *evidence) uses(u use) bool { return e.some(func(m mention) bool { return m.use == u }) }

func (e *evidence) atTheirPrice() bool { return e.own != nil && same(e.own.price, e.theirs) }

func (e *evidence) atNewPrice() bool { return e.own != nil && !same(e.own.price, e.theirs) }

func (e *evidence) repeatsTheirs() bool {
	return e.some(func(m mention) bool { return m.use >= quoted && same(m.price, e.theirs) })
}

// refusesTheirs is false for "$500 is a bit high, but I accept."
func (e *evidence) refusesTheirs() bool {
	givesWay := e.has(agrees) && !e.afterYes.has(declines) && (!e.conditional || e.isShort()) || e.has(approves|closes) && e.has(contrasts) && !e.afterYes.has(contrasts|declines)
	return !givesWay && e.some(func(m mention) bool { return m.use == turnedDown && same(m.price, e.theirs) })
}

func (e *evidence) namesAnotherPrice() bool {
	return e.some(func(m mention) bool { return m.use != noPrice && !same(m.price, e.theirs) })
}

// hasStrayPrice reports a price on the table that is neither the speaker's own nor a standing one.
func (e *evidence) hasStrayPrice() bool {
	return e.some(func(m mention) bool {
		isOwn := e.own != nil && same(m.price, e.own.price)
		return m.use != noPrice && !isOwn && m.isNew(e.situation) && !same(m.price, e.asking) && e.onTable(m.price)
	})
}

// offerIsOpen is false after my own later offer, when "Deal!" confirms mine and not their old one.
func (e *evidence) offerIsOpen() bool {
	return e.theirs > 0 && (!e.answered || e.theirTurn.State == dialogue.Pondering && e.heard(declines|negates|holds) || e.repeatsTheirs())
}

// objects reports a no or a doubt. Before any price, a "not" or a "too" is about the item.
func (e *evidence) objects() bool {
	return (e.has(declines|hesitates|defers) || e.uses(turnedDown)) && e.scale() > 0 || e.uses(ranged)
}

// addsTerms reports a term that their offer did not have: "delivered", "for both".
func (e *evidence) addsTerms() bool {
	bundles := e.own != nil && e.own.after.has(bundled) && !e.own.later.has(cited) && e.own == &e.mentions[len(e.mentions)-1]
	if !e.has(addsTerms) && !bundles || !e.isShort() {
		return false
	}
	offer := read(e.theirOffer.Text[:min(len(e.theirOffer.Text), 2000)], e.currency)
	if bundles && !offer.cues().has(bundled) {
		return true
	}
	for i, sp := range e.u.spans {
		sameTerm := func(theirs span) bool {
			return theirs.cue.has(addsTerms) && !theirs.negated && offer.tokens[theirs.last].text == e.u.tokens[sp.last].text
		}
		if e.u.meaning(i).has(addsTerms) && e.nearYesOrPrice(sp) && !slices.ContainsFunc(offer.spans, sameTerm) {
			return true
		}
	}
	return false
}

func (e *evidence) nearYesOrPrice(sp span) bool {
	in := e.u.sentence(sp)
	return e.own != nil && e.u.sentence(e.own.span) == in || in.cues.has(anyYes|agreesSolo|praises)
}

// saysYesSoftly reports a yes that rests on its place in the dialogue, not on its words.
func (e *evidence) saysYesSoftly() bool {
	stillShopping := e.has(inquires) || e.question && !e.has(arranges|closes|invites)
	switch {
	case e.objects() && !e.givesWay(), e.hasStrayPrice(), e.has(bargains|holds|leaves|parts) && !e.has(approves), e.afterYes.has(contrasts) && !e.has(closes):
		return false
	case e.has(approves): // "That works. When can I come?"
		return e.repeatsTheirs() || e.fresh && !(e.quizzed() && e.isShort()) && (!stillShopping || !e.has(inquires) && e.mine > 0) || !e.quizzed() && e.unread <= 6 && !stillShopping
	case !e.fresh || stillShopping:
		return false
	case e.has(closes): // "Send me the invoice."
		return true
	case e.quizzed():
		return false
	case same(e.mine, e.theirs): // only a condition stood between them
		return e.has(nods) || !e.has(negates) && e.unread <= 2 && len(e.mentions) == 0
	case e.has(praises):
		return e.has(nods) && !e.has(contrasts) || e.has(arranges) || e.hasHaggled() && (e.unread <= 3 || e.has(thanks) && e.isShort()) && !e.has(contrasts|negates) && e.has(findsFair)
	case e.hasHaggled(), e.has(arranges): // "Sure, I'm home all day."
		return e.has(nods) && !e.has(negates) && e.unread <= 14
	}
	return e.has(nods) && e.unread <= 1 // "Ok."
}

// hasHaggled is false for a buyer who has only been told the price, whose "ok" may mean only that.
func (e *evidence) hasHaggled() bool { return e.mine > 0 || e.role == dialogue.Seller }

// givesWay reports an objection that a later yes overrides: "It's steep, but that works."
func (e *evidence) givesWay() bool {
	return e.has(approves|closes) && !e.has(defers) && !e.afterYes.has(declines|hesitates|contrasts|negates) && e.has(contrasts|hesitates) && !e.uses(ranged)
}

// citesARival reports another price for the same thing, named as an argument.
func (e *evidence) citesARival() bool {
	return e.some(func(m mention) bool {
		return m.use == citedOnly && e.onTable(m.price) || m.use == citedOnly && e.role == dialogue.Buyer && e.plausible(m.price)
	})
}

// takenForTheirs returns a price that the speaker may take for their offer, though we read another, or 0.
func (e *evidence) takenForTheirs() float64 {
	if e.repeatsTheirs() {
		return 0
	}
	for _, m := range e.mentions {
		if m.use == quoted && m.lead.has(quotes) && m.isNew(e.situation) && !same(m.price, e.asking) && e.plausible(m.price) {
			return m.price
		}
	}
	return e.missedPrice()
}

// lastCited returns the last plausible sum, other than theirs, that is cited, or 0.
func (e *evidence) lastCited() float64 {
	for _, m := range slices.Backward(e.mentions) {
		if m.use == citedOnly && !same(m.price, e.theirs) && e.plausible(m.price) {
			return m.price
		}
	}
	return 0
}

// saysAfter reports a cue later in a mention's sentence.
func (u *utterance) saysAfter(m *mention, c cue) bool {
	return slices.ContainsFunc(u.spans, func(sp span) bool {
		return sp.first > m.last && sp.cue.has(c) && u.sentence(sp) == u.sentence(m.span)
	})
}

// saysBefore reports that the first cue a has a cue b somewhere after it.
func (u *utterance) saysBefore(a, b cue) bool {
	first := slices.IndexFunc(u.spans, func(sp span) bool { return sp.cue.has(a) })
	return first >= 0 && slices.ContainsFunc(u.spans[first:], func(sp span) bool { return sp.cue.has(b) })
}
