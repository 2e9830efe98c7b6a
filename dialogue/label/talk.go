package label

import "github.com/haggle/haggle/dialogue"

func (e *evidence) isLeaving() bool {
	if !e.has(leaves) {
		return false
	}
	m := e.own
	stillBidding := m != nil && m.isNew() && m.plausible() && (m.use == putForward || m.onTable())
	saidYes := e.has(agrees) && !e.afterYes.has(leaves)
	stillAsking := e.question && (!e.anyOffer() || e.has(inquires|bargains) || e.u.isShort() && !e.has(parts))
	onlyTakesBack := e.afterYes.has(retracts) && !e.has(parts) && e.unread == 0 // "deal. wait no, nvm"
	return !stillBidding && !saidYes && !stillAsking && !onlyTakesBack
}

func (e *evidence) refusesAndParts() bool {
	saysNo := e.objects() || e.has(negates) || !e.has(anyYes) && e.unread <= 6
	meansToGoOn := e.question || e.has(bargains|hesitates|arranges)
	return e.has(parts) && e.anyOffer() && saysNo && !meansToGoOn
}

func (e *evidence) remarksOnAskingPrice() bool {
	isBuyersFirst := e.role == dialogue.Buyer && e.mine == 0 && e.atNewPrice() && e.own.isAsking()
	asksOrObjects := e.question || e.has(declines|refused|bargains)
	return isBuyersFirst && asksOrObjects && !e.has(agrees|takesAsk) && !e.own.before.has(proposes)
}

func (e *evidence) holdsToOwnPrice() bool {
	callsItADeal := e.has(agrees) && !e.heard().quizzes || e.has(invites) && !e.fresh
	return e.mine > 0 && (e.has(holds) || callsItADeal && !e.objects())
}

func (e *evidence) standsOnAskingPrice() bool {
	holdsToIt := e.role == dialogue.Seller && e.has(holds)
	paysIt := e.role == dialogue.Buyer && e.has(agrees|takesAsk) && !e.objects()
	return e.asking > 0 && (holdsToIt || paysIt)
}

func (e *evidence) talksOfPrice() bool {
	asksOnlyOfItem := e.has(inquires) && e.question && !e.has(bargains|defers|refused) && len(e.mentions) == 0
	objectsToPrice := e.objects() && (e.anyOffer() || e.has(bargains)) && !asksOnlyOfItem
	complains := e.has(namesPrice) && e.has(declines|refused)
	asksOnlyThePrice := e.has(asksPrice) && !e.anyOffer()
	haggles := e.has(bargains|splits|holds) && !asksOnlyThePrice || e.uses(budgeted)
	return objectsToPrice || complains || haggles || e.weighsAPrice() || e.arguesOn()
}

func (e *evidence) weighsAPrice() bool {
	citesARival := e.some(func(m *mention) bool {
		return m.use == citedOnly && (m.onTable() || e.role == dialogue.Buyer && m.plausible())
	})
	commentsOnTheirs := e.has(praises|invites) && !e.has(inquires) || e.uses(quoted) || e.atTheirPrice()
	return e.theirs > 0 && (commentsOnTheirs || citesARival) || e.role == dialogue.Buyer && e.asking > 0 && citesARival
}

// arguesOn reports a statement that, by its place, is more likely about the deal than the item.
func (e *evidence) arguesOn() bool {
	switch {
	case e.question || e.has(inquires|greets):
		return false
	case e.theirTurn.State == dialogue.Pondering && !e.heard().cues.has(defers|inquires):
		return true
	case !e.fresh:
		return false
	}
	saysNothingOfItem := len(e.mentions) == 0 && !e.has(neutral|besides|arranges) && !e.heard().quizzes
	return e.has(negates|conditions|contrasts) || saysNothingOfItem
}

func (e *evidence) bidsHalf() bool {
	return e.has(halves) && !e.has(negates) && e.role == dialogue.Buyer && e.theirs > 0
}
