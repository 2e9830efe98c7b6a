package label

import (
	"slices"

	"github.com/haggle/haggle/dialogue"
)

// setsNewTerms reports a yes, or their price, that asks for something more.
func (e *evidence) setsNewTerms() bool {
	warmsToTheirs := e.atTheirPrice() || e.repeatsTheirs() && e.has(wrapsUp|approves)
	isUnreserved := !e.objects() || e.conditional && e.u.isShort()
	willing := warmsToTheirs || e.has(agrees) || e.has(anyYes|insists|takesAsk) && e.fresh && isUnreserved
	if !willing || !e.offerIsOpen() || e.refusesTheirs() {
		return false
	}
	return e.conditional || e.has(insists) || e.u.isShort() && (e.addsTerms() || e.addsABut())
}

// agreesOnAFormality reports a yes that names their price, on no condition but a step such as "pending paperwork".
func (e *evidence) agreesOnAFormality() bool {
	isToTheirOffer := e.offerIsOpen() && e.atTheirPrice() && !e.namesAnotherPrice()
	if !e.has(agrees) || !isToTheirOffer || !e.conditional || e.has(insists) {
		return false
	}
	return !slices.ContainsFunc(e.u.spans, func(sp span) bool { return sp.cue.has(conditions) && !e.u.isFormality(sp) })
}

// isFormality reports a condition that only names a step, in a few words, and asks nothing of anyone.
func (u *utterance) isFormality(condition span) bool {
	const longestStep = 3
	end := condition.last + 1
	for u.token(end).kind == wordToken && !u.token(end).is(subject|auxiliary) {
		end++
	}
	isShort := end-condition.last-1 <= longestStep && u.token(end).kind == markToken
	return u.token(condition.first).is(awaiting) && isShort && !u.clauses[condition.clause].cues.has(addsTerms)
}

// refusesTheirTerms reports their price, without what they asked for with it.
func (e *evidence) refusesTheirTerms() bool {
	if !e.atTheirPrice() || e.has(agrees) {
		return false
	}
	saysNoToCondition := e.offerIsConditional() && e.has(declines|holds|withholds)
	return saysNoToCondition || e.has(withholds) && e.heard().cues.has(conditions|addsTerms)
}

// binds reports whether a condition is on a yes or a price: one in its own sentence, or just before it.
func (e *evidence) binds(condition span) bool {
	in := e.u.sentence(condition)
	if e.own != nil && e.own.sentence() == in {
		// "If you can do $450, we have a deal" asks only for the price.
		distance := e.own.first - condition.last
		isThePrice := e.own.span.clause == condition.clause && distance > 0 && distance <= reachAfter+1
		return !isThePrice || e.u.clauses[condition.clause].cues.has(addsTerms)
	}
	return in.cues.has(anyYes|agreesSolo|praises) || e.has(anyYes) && in.number <= 2 && e.u.isShort()
}

// addsABut reports "deal, but shipping's on you".
func (e *evidence) addsABut() bool {
	afterPrice := e.atTheirPrice() && slices.ContainsFunc(e.u.spans, func(sp span) bool {
		return sp.first > e.own.last && sp.cue.has(contrasts) && e.u.sentence(sp) == e.own.sentence()
	})
	afterYes := e.has(agrees) && e.afterYes.has(contrasts) && !e.has(closes)
	return (afterPrice || afterYes) && !e.afterYes.has(praises) && !e.has(holds) && !e.yielded
}

// addsTerms reports a term that their offer did not have: "delivered", "for both", "with the case".
func (e *evidence) addsTerms() bool {
	paysInParts := e.some(func(m *mention) bool { return m.use == putForward && m.isInstalment() })
	isNew := func(term string) bool { return !slices.Contains(e.offeredTerms(), term) }
	return paysInParts || e.mayUndoExclusion() || e.asksFirst() || slices.ContainsFunc(e.terms(), isNew)
}

// After "$150 for the frame alone", words that we do not read are likely the rest of the bed.
func (e *evidence) mayUndoExclusion() bool {
	saysEnough := e.own != nil || e.unread > 2
	if e.role != dialogue.Buyer || !saysEnough || e.has(closes|excludes) {
		return false
	}
	return e.heard().cues.has(excludes) && e.heard().isShort() && slices.ContainsFunc(e.u.clauses, func(c clause) bool {
		isBesideYes := c.sentence.cues.has(anyYes|agreesSolo) || e.own != nil && c.sentence == e.own.sentence()
		return isBesideYes && c.words > 0 && !c.cues.has(arranges|thanks)
	})
}

// terms returns the words that name each term beside a yes or the speaker's price.
func (e *evidence) terms() (terms []string) {
	u := e.u
	besideOwn := func(sp span) bool { return e.own != nil && u.sentence(sp) == e.own.sentence() }
	for i, sp := range u.spans {
		if u.meaning(i).has(addsTerms) && (besideOwn(sp) || u.sentence(sp).cues.has(anyYes|agreesSolo|praises)) {
			terms = append(terms, u.tokens[sp.last].text)
		}
	}
	for i, hint := range u.hints {
		followsOwn := besideOwn(hint) && hint.first > e.own.last && hint.first <= e.own.last+4
		isOfAFee := i+1 < len(u.hints) && u.hints[i+1].figure >= 0 && u.figures[u.hints[i+1].figure].currency != ""
		if hint.cue.has(bundled) && followsOwn && !isOfAFee {
			terms = append(terms, u.wordAfter(hint))
		}
	}
	return terms
}

func (e *evidence) offeredTerms() (terms []string) {
	offer := read(e.theirOffer.Text[:min(len(e.theirOffer.Text), 2000)], e.currency)
	for _, sp := range slices.Concat(offer.spans, offer.hints) {
		if sp.negated {
			continue
		}
		if sp.cue.has(addsTerms) {
			terms = append(terms, offer.tokens[sp.last].text)
		}
		// All that follows "with" is offered: "with the pillows and delivery".
		for i := sp.last + 1; sp.cue.has(bundled) && offer.token(i).kind == wordToken && i <= sp.last+reachAfter; i++ {
			terms = append(terms, offer.tokens[i].text)
		}
	}
	return terms
}

// wordAfter returns the word after a span, or after its "the".
func (u *utterance) wordAfter(sp span) string {
	next := sp.last + 1
	if u.token(next).is(determiner) {
		next++
	}
	return u.token(next).text
}

// asksFirst reports a yes that follows a demand: "put a new blade on it and I'm in".
func (e *evidence) asksFirst() bool {
	u := e.u
	for i, sp := range u.spans {
		if isOwn := e.own != nil && sp.first == e.own.first; !isOwn && !u.meaning(i).has(anyYes) {
			continue
		}
		and := sp.first - 1
		if u.token(and).is(subject) {
			and--
		}
		followsAnd := and >= 2 && u.token(and).is(joiner) && u.token(and-1).kind != markToken
		opensWithAVerb := u.sentence(sp).number == 0 && !u.tokens[0].is(subject)
		return followsAnd && opensWithAVerb
	}
	return false
}
