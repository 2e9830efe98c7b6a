package label

import (
	"slices"

	"github.com/haggle/haggle/dialogue"
)

// takesYesBack reports a retraction, or a yes that goes on to say why not.
func (e *evidence) takesYesBack() bool {
	after := e.afterYes
	thenCannot := after.has(negates) && e.u.isShort() && !after.has(anyYes|conditions|addsTerms|contrasts)
	thenObjects := after.has(contrasts) && after.has(declines) && !e.repeatsTheirs() && !after.has(anyYes)
	return e.theirs > 0 && !e.atNewPrice() && (after.has(retracts) || e.has(agrees) && (thenCannot || thenObjects))
}

func (e *evidence) putsOff() bool {
	if !e.has(defers) || !e.anyOffer() {
		return false
	}
	bidsAnyway := e.atNewPrice() && (e.own.use == putForward || e.own.isBetween() || !e.u.isShort())
	madeUpMind := e.has(agrees) && !e.afterYes.has(defers) && e.u.saysBefore(defers, contrasts)
	isACondition := e.conditional && (e.atTheirPrice() || e.has(anyYes)) && e.u.isShort() // "if you clean it first"
	return !bidsAnyway && !madeUpMind && !isACondition
}

// saysBefore reports that the first cue a has a cue b somewhere after it.
func (u *utterance) saysBefore(a, b cue) bool {
	first := slices.IndexFunc(u.spans, func(sp span) bool { return sp.cue.has(a) })
	return first >= 0 && slices.ContainsFunc(u.spans[first:], func(sp span) bool { return sp.cue.has(b) })
}

// bidsBesideTheirs reports a new price that is put forward beside theirs. A yes that adds to the deal is no such bid.
func (e *evidence) bidsBesideTheirs() bool {
	bid := e.first((*mention).isBid)
	if bid == nil || !e.atTheirPrice() || e.conditional {
		return false
	}
	addsToTheDeal := e.setsNewTerms() && (e.has(agrees) || !bid.lead.has(proposes))
	return !addsToTheDeal
}

func (m *mention) isBid() bool {
	return m.written(putForward) && m.isNew() && m.plausible() && !m.s.overshoots(m.price)
}

func (e *evidence) agreesDespiteAnotherPrice() bool {
	if !e.atNewPrice() || e.own.isBid() || !e.has(agrees) || e.conditional || e.theirs == 0 {
		return false
	}
	m := e.own
	namesTheirs := e.some(func(m *mention) bool { return m.use == putForward && m.isTheirs() })
	inPassing := m.use < putForward && !m.derived && (namesTheirs || !m.isNew() || !m.onTable())
	isAFee := e.role == dialogue.Seller && !m.plausible() && m.price < e.theirs
	wasOnlyAWish := m.use < putForward || !m.isNew() || m.lead.has(budgets)
	return inPassing || isAFee || e.yielded && e.fresh && wasOnlyAWish
}

// takenForTheirs returns a price that a yes may take for their offer, though we read another, or 0.
func (e *evidence) takenForTheirs() float64 {
	saysYes := e.has(agrees) || e.has(approves) && !e.objects()
	if !saysYes || e.repeatsTheirs() {
		return 0
	}
	m := e.first(func(m *mention) bool {
		return m.use == quoted && m.lead.has(quotes) && !e.isStanding(m.price) && m.plausible()
	})
	if m != nil {
		return m.price
	}
	return e.missedPrice()
}

// reservations are the cues that keep a short answer from being only a yes.
const reservations = negates | declines | hesitates | defers | retracts | contrasts |
	conditions | leaves | addsTerms | bargains

// confirms reports a yes and nothing else, when they have put my own price back to me.
func (e *evidence) confirms() bool {
	saysYes := e.has(nods|agrees|approves|holds) || e.atTheirPrice()
	saysMore := e.has(reservations|parts) || e.question || e.unread > 1 || e.namesAnotherPrice()
	return e.offerIsConditional() && e.fresh && !e.mineIsSure && saysYes && !saysMore
}

// isPleasantry reports thanks, a goodbye or a question that leaves a deal as it is.
func (e *evidence) isPleasantry() bool {
	isFriendly := e.has(thanks|nods|approves|arranges|inquires|greets|parts) || e.question || e.unread == 0
	return e.followsADeal() && isFriendly && !e.has(reservations|agrees) && !e.namesAnotherPrice() && !e.atNewPrice()
}

func (e *evidence) agreesPlainly() bool {
	return e.offerIsOpen() && e.has(agrees) && !e.refusesTheirs()
}

// staysOnTheirPrice reports their price, with no other in view and no question about the item.
func (e *evidence) staysOnTheirPrice() bool {
	return e.atTheirPrice() && !e.hasStrayPrice() && !e.has(inquires)
}

func (e *evidence) approvesTheirPrice() bool { return e.staysOnTheirPrice() && e.has(approves|closes) }

func (e *evidence) adoptsTheirPrice() bool {
	asksForLess := e.question && e.has(bargains) && !e.has(anyYes) && e.u.isShort()
	if !e.staysOnTheirPrice() || asksForLess || e.objects() && (e.question || !e.own.proposing()) {
		return false
	}
	isThanksForConcession := e.has(thanks) && e.u.isShort() && e.hasHaggled()
	onlyPraises := e.has(praises) && !e.own.lead.has(proposes) && !isThanksForConcession
	onlyEchoes := e.own.asked && e.unread <= 2
	return e.has(anyYes) || e.own.use == putForward && !onlyPraises && !onlyEchoes && !e.has(hesitates)
}

func (e *evidence) wrapsUpAtTheirPrice() bool {
	isUnsettled := e.objects() || e.has(inquires|bargains|conditions)
	return e.has(wrapsUp) && e.repeatsTheirs() && e.fresh && e.hasHaggled() && !isUnsettled
}

// saysYesSoftly reports a yes that rests on its place in the dialogue, not on its words.
func (e *evidence) saysYesSoftly() bool {
	switch {
	case !e.offerIsOpen() || e.rulesOutASoftYes():
		return false
	case e.has(approves): // "That works. When can I come?"
		return e.approvalIsOfTheOffer()
	case !e.fresh || e.isStillShopping():
		return false
	case e.has(closes): // "Send me the invoice."
		return true
	case e.heard().quizzes:
		return false
	case e.offerIsConditional(): // "No problem."
		movesOn := !e.has(negates) && len(e.mentions) == 0 && e.has(thanks|arranges)
		return !e.has(retracts|hesitates) && (e.has(nods) || movesOn)
	case e.has(praises): // "Ok, that's a fair price."
		return e.has(nods) && !e.has(contrasts) || e.has(arranges) || e.findsCounterOfferFair()
	case e.hasHaggled(), e.has(arranges): // "Sure, I'm home all day."
		return e.has(nods) && !e.has(negates|cites) && e.unread <= 14
	}
	return e.has(nods) && e.unread <= 1 // "Ok."
}

func (e *evidence) rulesOutASoftYes() bool {
	hasOtherPrice := e.hasStrayPrice() || e.uses(unusable) || e.has(splits)
	stillArgues := e.has(bargains|holds|leaves|parts) && !e.has(approves) || e.afterYes.has(contrasts) && !e.has(closes)
	approvesATime := e.some(func(m *mention) bool { return m.use == noPrice && m.after.has(proposed) }) // "615 works"
	return e.refusesTheirs() || e.objects() && !e.givesWay() || hasOtherPrice || stillArgues || approvesATime
}

// givesWay reports an objection that a later yes overrides: "It's steep, but that works."
func (e *evidence) givesWay() bool {
	endsOnYes := e.has(approves|closes) && !e.afterYes.has(declines|hesitates|contrasts|negates)
	return endsOnYes && e.has(contrasts|hesitates) && !e.has(defers) && !e.uses(ranged)
}

func (e *evidence) isStillShopping() bool {
	return e.has(inquires) || e.question && !e.has(arranges|closes|invites|wrapsUp)
}

func (e *evidence) approvalIsOfTheOffer() bool {
	namesIt := e.repeatsTheirs() && !e.has(inquires)
	answersAQuestion := e.heard().quizzes && e.u.isShort()
	isDoneShopping := !e.isStillShopping() || !e.has(inquires) && e.mine > 0
	saysLittleElse := !e.heard().quizzes && e.unread <= 6 && !e.isStillShopping()
	return namesIt || e.fresh && !answersAQuestion && isDoneShopping || saysLittleElse
}

func (e *evidence) findsCounterOfferFair() bool {
	saysLittleElse := e.unread <= 3 || e.has(thanks) && e.u.isShort()
	return e.has(findsFair) && e.hasHaggled() && saysLittleElse && !e.has(contrasts|negates)
}
