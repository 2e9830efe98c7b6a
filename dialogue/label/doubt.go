package label

import "github.com/haggle/haggle/dialogue"

// Nobody checks a sure reading, so each of these returns the first reason that it finds not to be.

// doubtOfScale applies to every reading, whichever rule decided it.
func doubtOfScale(e *evidence) string {
	mayBeScaledPrice := func(m *mention) bool {
		couldBeTheOffer := !e.atNewPrice() && (m.before.has(proposes|leans) || m.words <= 1)
		return m.mayBeScaled() && (m.use != noPrice || couldBeTheOffer)
	}
	if e.some(mayBeScaledPrice) || !e.atNewPrice() && e.u.hasGluedScale() {
		return "the word after an amount may scale it"
	}
	return ""
}

func doubtOfOffer(e *evidence) string {
	m := e.own
	yesIsPartOfOffer := e.has(conditions) || m.after.has(proposed) || m.isBetween() // "$450 and we have a deal"
	splitsElsewhere := e.has(splits) && !m.sentence().cues.has(splits) && e.isStanding(m.price)
	isInPassing := !m.proposing() && m.words > 2 && e.u.isShort() && !m.isBetween()
	repeatsTheAd := e.role == dialogue.Buyer && m.isAsking() && e.theirs == 0
	switch {
	case m.use != putForward && !e.statesOwnPrice():
		return "nothing puts the amount forward"
	case e.some(m.isRivalledBy), e.uses(unusable), e.uses(ranged) && !m.before.has(proposes):
		return "another amount could be the offer"
	case m.derived && len(e.mentions) > 1:
		return "the price is worked out from one of several amounts"
	case m.marked() && !m.derived && m.price != m.value:
		return "the amount is taken to be in another scale"
	case e.theirs > 0 && m.isInstalment() && !m.marked(), m.short && !m.onTable():
		return "the amount may be only part of the price"
	case !m.plausible() && (len(e.mentions) > 1 || !m.marked()):
		return "the amount is far from the prices discussed"
	case e.overshoots(m.price) && e.repeatsTheirs() && e.has(anyYes):
		return "it gives more than they ask"
	case e.has(agrees) && (!e.theirOffer.Sure || !yesIsPartOfOffer):
		return "it says yes too"
	case e.has(leaves | parts), splitsElsewhere:
		return "it may be leaving, or splitting the difference"
	case (e.has(defers) || e.retractsOwn) && e.u.isShort():
		return "it hesitates too"
	case e.anyOffer() && !e.theirTurn.Sure && e.mayHaveHeard(m.price):
		return "their last turn may have named this price"
	case !m.marked() && !m.isAsking() && e.mayBeOnOtherNumbers():
		return "the number may be no price"
	case isInPassing, repeatsTheAd:
		return "the amount may be someone else's"
	}
	return ""
}

// statesOwnPrice reports a price that needs no words to put it forward: "The repair is $640."
func (e *evidence) statesOwnPrice() bool {
	m := e.own
	isSellersOwn := e.role == dialogue.Seller && m.use == mentioned && m.before.has(leans) && m.marked()
	couldBeARivals := e.theirs > 0 && e.u.isShort()
	narrowsTheGap := m.isBetween() && (m.use == mentioned || e.role == dialogue.Buyer)
	return (isSellersOwn && !couldBeARivals || narrowsTheGap) && !m.asked && !e.hasStrayPrice()
}

func (m *mention) isRivalledBy(other *mention) bool {
	isStanding, comesLater := m.s.isStanding(other.price), other.first > m.first
	switch {
	case same(other.price, m.price):
		return false
	case other.use == putForward:
		return !isStanding || comesLater || other.isMine() && !m.onTable()
	}
	return other.use == mentioned && !isStanding && other.plausible() && (comesLater || m.use != putForward)
}

// mayBeOnOtherNumbers reports talk in which a bare number is as likely a time or a size.
func (e *evidence) mayBeOnOtherNumbers() bool {
	heard := e.heard()
	followsSmallTalk := e.theirTurn.State == dialogue.Chitchat && !heard.cues.has(asksPrice)
	followsOtherTalk := followsSmallTalk || !e.theirTurn.Sure && heard.quizzes
	isTerse := e.u.isShort() || !e.own.before.has(proposes)
	raisesOtherMatters := e.mine == 0 && e.has(arranges|inquires|visits)
	mayBeASize := e.own.previous.is(determiner) && e.u.isShort() // "I take a 42"
	return followsOtherTalk && isTerse || heard.ofOtherNumbers || raisesOtherMatters || mayBeASize
}

func doubtOfAcceptance(e *evidence) string {
	backsOff := e.afterYes.has(contrasts | declines | hesitates | inquires)
	mayAddTerms := e.u.isShort() && (e.has(addsTerms) || e.afterYes.has(negates))
	isOneShortSentence := e.u.isShort() && e.u.sentence(e.u.spans[len(e.u.spans)-1]).number == 0
	hasUnreadWords := e.unread > 2 || e.unread == 2 && !e.has(arranges|closes|thanks)
	switch {
	case !e.theirOffer.Sure:
		return "the offer that it takes was a guess"
	case e.namesAnotherPrice():
		return "it names another price"
	case !e.fresh && !e.repeatsTheirs():
		return "their offer is not the latest thing said"
	case e.has(conditions | retracts | defers | leaves | holds), backsOff, mayAddTerms:
		return "the yes may be qualified"
	case isOneShortSentence && hasUnreadWords:
		return "it has words that the rules do not read"
	case !e.has(agrees|closes|wrapsUp) && e.own != nil && e.own.use != putForward:
		return "the yes may not be to the price"
	case e.offerIsConditional():
		return "their offer had a condition"
	case e.question && !e.has(arranges|closes), e.has(declines|hesitates) && !e.has(agrees):
		return "it asks or objects too"
	}
	return ""
}

func doubtOfConfirming(e *evidence) string {
	if !e.theirOffer.Sure {
		return "the offer that it takes was a guess"
	}
	return ""
}

func doubtOfLeaving(e *evidence) string {
	switch {
	case e.own != nil || e.hasStrayPrice() || e.repeatsTheirs():
		return "it names a price too"
	case e.question || e.has(bargains|anyYes|holds|threatens|defers|arranges):
		return "it may be bargaining still"
	case !e.has(parts) && e.unread > 0 && (e.unread <= 6 || !e.anyOffer()):
		return "the phrase may be an idiom"
	}
	return ""
}

func doubtOfPondering(e *evidence) string {
	asksForLess := e.question && e.has(bargains) && e.has(declines|refused)
	refusesPlainly := e.objects() && (asksForLess || e.refusesTheirs() && e.unread <= 6)
	defersPlainly := e.has(defers) && e.fresh && e.unread <= 6 && e.u.isShort()
	hasSpelledNumber := e.some(func(m *mention) bool { return m.use == noPrice && m.spelled && m.value > 4 })
	switch {
	case e.has(agrees | agreesSolo | approves | closes | parts | holds | splits | asksPrice | refersBack | threatens):
		return "it may say more than no"
	case e.own != nil, e.hasStrayPrice(), e.uses(citedOnly), e.uses(budgeted), hasSpelledNumber:
		return "an amount in it could be an offer"
	case e.theirs == 0, !refusesPlainly && !defersPlainly:
		return "it has no plain no"
	}
	return ""
}

// Once an offer stands, words that we do not know may well be a yes or a no.
func doubtOfSmallTalk(e *evidence) string {
	mayBeAPrice := func(m *mention) bool {
		return m.use != noPrice || m.plausible() && !m.isSmallWord() && !m.before.has(names) && !m.qualifies
	}
	saysNoYesOrNo := !e.has(negates|contrasts) && !e.u.cues.has(anyYes)
	asksAboutItem := e.has(inquires) && e.question && e.unread <= 8 && e.mine == 0 && saysNoYesOrNo
	remarksOnPrice := e.has(namesPrice) && !e.has(asksPrice)
	switch {
	case e.some(mayBeAPrice):
		return "an amount in it could be an offer"
	case e.has(agrees | agreesSolo | parts | leaves | bargains | declines | defers), remarksOnPrice:
		return "it may be about the deal"
	case e.has(proposes|spans) && !e.question && e.u.isShort():
		return "it may hint at a price"
	case e.anyOffer() && !asksAboutItem:
		return "an offer stands"
	case !e.has(greets|asksPrice) && !e.question && !e.describesItem():
		return "it has no greeting or question"
	}
	return ""
}

// describesItem reports a long answer to a question that was not about money.
func (e *evidence) describesItem() bool {
	heard := e.heard()
	return !e.u.isShort() && heard.cues.has(inquires|asks) && !heard.cues.has(asksPrice|bargains) && !heard.hasPrice()
}
