package label

import "github.com/haggle/haggle/dialogue"

// Nobody checks a sure reading, so each of these returns the first reason that it finds not to be.

// doubtOfScale holds whichever rule decides.
func doubtOfScale(e *evidence) string {
	mayBeAPrice := func(m mention) bool {
		return m.use != noPrice || !e.atNewPrice() && (m.before.has(proposes|leans) || m.words <= 1)
	}
	if e.some(func(m mention) bool { return m.mayBeScaled() && mayBeAPrice(m) }) || !e.atNewPrice() && e.u.hasGluedScale() {
		return "the word after an amount may scale it"
	}
	return ""
}

func doubtOfOffer(e *evidence) string {
	m := e.own
	hasRival := e.some(func(other mention) bool {
		isStanding := !other.isNew(e.situation) || same(other.price, e.asking)
		couldBeOwn := other.use == putForward && (!isStanding || other.first > m.first || same(other.price, e.mine) && !e.onTable(m.price)) ||
			other.use == mentioned && !isStanding && (other.first > m.first || m.use != putForward) && e.plausible(other.price)
		return couldBeOwn && !same(other.price, m.price)
	})
	isSellersOwn := e.role == dialogue.Seller && m.before.has(leans) && m.marked() && (e.theirs == 0 || !e.isShort())
	isStated := (m.use == mentioned && isSellersOwn || m.isBetween(e.situation) && (m.use == mentioned || e.role == dialogue.Buyer)) && !m.asked && !e.hasStrayPrice()
	switch {
	case m.use != putForward && !isStated:
		return "nothing puts the amount forward"
	case hasRival, e.uses(unusable), e.uses(ranged) && !m.before.has(proposes):
		return "another amount could be the offer"
	case m.derived && len(e.mentions) > 1:
		return "the price is worked out from one of several amounts"
	case m.marked() && !m.derived && m.price != m.value:
		return "the amount is taken to be in another scale"
	case e.theirs > 0 && m.isInstalment(e.situation) && !m.marked(), m.short && !e.onTable(m.price):
		return "the amount may be only part of the price"
	case !e.plausible(m.price) && (len(e.mentions) > 1 || !m.marked()):
		return "the amount is far from the prices discussed"
	case e.overshoots(m.price) && e.repeatsTheirs() && e.has(anyYes):
		return "it gives more than they ask"
	case e.has(agrees) && (!e.theirOffer.Sure || !e.has(conditions) && !m.after.has(proposed) && !m.isBetween(e.situation)):
		return "it says yes too"
	case e.has(leaves | parts), e.has(splits) && !e.u.sentence(m.span).cues.has(splits) && (!m.isNew(e.situation) || same(m.price, e.asking)):
		return "it may be leaving, or splitting the difference"
	case e.has(defers|retracts) && e.isShort():
		return "it hesitates too"
	case e.mine+e.theirs > 0 && !e.theirTurn.Sure && e.mayHaveHeard(m.price):
		return "their last turn may have named this price"
	case !m.marked() && !same(m.price, e.asking) && (e.theirTurn.State == dialogue.Chitchat && !e.heard(asksPrice) && !m.before.has(proposes) || e.onOtherNumbers() || e.mine+e.theirs == 0 && e.has(arranges|inquires)):
		return "the number may be no price"
	case !m.proposing() && m.words > 2 && e.isShort() && !m.isBetween(e.situation), e.role == dialogue.Buyer && same(m.price, e.asking) && e.theirs == 0:
		return "the amount may be someone else's"
	}
	return ""
}

func doubtOfAcceptance(e *evidence) string {
	switch {
	case !e.theirOffer.Sure:
		return "the offer that it takes was a guess"
	case e.namesAnotherPrice():
		return "it names another price"
	case !e.fresh && !e.repeatsTheirs():
		return "their offer is not the latest thing said"
	case e.has(conditions | retracts | defers | leaves | holds), e.afterYes.has(contrasts | declines | hesitates | inquires), e.isShort() && (e.has(addsTerms) || e.afterYes.has(negates)):
		return "the yes may be qualified"
	case e.isShort() && e.unread > 2 && !e.repeatsTheirs() && e.u.sentence(e.u.spans[len(e.u.spans)-1]).number == 0:
		return "it has words that the rules do not read"
	case same(e.mine, e.theirs):
		return "their offer had a condition"
	case e.question && !e.has(arranges|closes), e.has(declines|hesitates) && !e.has(agrees):
		return "it asks a question too"
	}
	return ""
}

func doubtOfLeaving(e *evidence) string {
	switch {
	case e.own != nil || e.hasStrayPrice() || e.repeatsTheirs():
		return "it names a price too"
	case e.question || e.has(bargains|anyYes|holds|threatens|defers|arranges):
		return "it may be bargaining still"
	case !e.has(parts) && e.unread > 0 && (e.unread <= 6 || e.mine+e.theirs == 0):
		return "the phrase may be an idiom"
	}
	return ""
}

func doubtOfPondering(e *evidence) string {
	refusesPlainly := e.objects() && (e.question && e.has(bargains) && e.has(declines|refused) || e.refusesTheirs() && e.unread <= 6)
	switch {
	case e.has(agrees | agreesSolo | approves | closes | parts | holds | splits | asksPrice | refersBack | threatens):
		return "it may say more than no"
	case e.own != nil || e.hasStrayPrice() || e.uses(citedOnly) || e.uses(budgeted) || e.some(func(m mention) bool { return m.use == noPrice && m.spelled && m.value > 4 }):
		return "an amount in it could be an offer"
	case e.theirs == 0 || !refusesPlainly && !(e.has(defers) && e.fresh && e.unread <= 6 && e.isShort()):
		return "it has no plain no"
	}
	return ""
}

// Once an offer stands, words that we do not know may well be a yes or a no.
func doubtOfSmallTalk(e *evidence) string {
	asksAboutItem := e.has(inquires) && e.question && e.unread <= 8 && !e.has(negates|contrasts) && !e.u.cues().has(anyYes)
	switch {
	case e.some(func(m mention) bool {
		return m.use != noPrice || e.plausible(m.price) && !m.isSmallWord() && !m.before.has(names) && !m.qualifies
	}):
		return "an amount in it could be an offer"
	case e.has(agrees | agreesSolo | parts | leaves | bargains | declines | defers), e.has(namesPrice) && !e.has(asksPrice):
		return "it may be about the deal"
	case e.has(proposes|spans) && !e.question && e.isShort():
		return "it may hint at a price"
	case e.mine+e.theirs > 0 && !asksAboutItem:
		return "an offer stands"
	case !e.has(greets|asksPrice) && !e.question && !(e.heard(inquires|asks) && !e.heard(asksPrice|bargains) && !e.isShort() && !e.heardAPrice()):
		return "it has no greeting or question"
	}
	return ""
}
