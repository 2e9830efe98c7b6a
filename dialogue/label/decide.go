package label

import (
	"slices"

	"github.com/haggle/haggle/dialogue"
)

// evidence is what an utterance says, once negation, questions and conditions are applied.
type evidence struct {
	situation
	says cue
	// best is the likeliest price put forward, and rival the weight of the likeliest other.
	best  *candidate
	rival int
	// contested says that a weaker candidate comes later, where offers usually stand.
	contested bool
	// uses has a bit for each use that some figure was put to.
	uses uint
	// echo says that their price is repeated, and not to refuse it.
	echo bool
	// conditional says that a yes or a price comes with a condition.
	conditional bool
	question    bool
	// yielded says that a "but" and then a yes follow the best price: "I wanted 700, but I'll take it."
	yielded bool
	// hedged says that a "but" follows a yes.
	hedged bool
	// stray says that a new price between the two sides is named but not put forward.
	stray bool
	// unread counts the words that are in no cue or figure.
	unread int
}

const yes = agrees | approves | nods

func (e *evidence) has(c cue) bool  { return e.says&c != 0 }
func (e *evidence) used(u use) bool { return e.uses&(1<<u) != 0 }

func gather(u *utterance, s situation) evidence {
	e := evidence{situation: s}
	for _, c := range u.clauses {
		e.unread += c.words
		e.question = e.question || c.question
	}
	for i, sp := range u.spans {
		says := u.meaning(i)
		e.hedged = e.hedged || says&contrasts != 0 && e.has(agrees)
		e.says |= says
		// A condition binds the yes in its own sentence, or the one just before.
		if says&(agrees|approves) != 0 && u.sentence(sp)&conditions != 0 || sp.cue&conditions != 0 && e.has(yes) && u.clauses[sp.clause].sentence <= 2 && !e.has(agrees) {
			e.conditional = true
		}
	}
	e.choosePrice(u)
	for i, turned := 0, false; i < len(u.spans) && e.best != nil; i++ {
		if sp := u.spans[i]; sp.first > e.best.last {
			turned = turned || sp.cue&contrasts != 0
			e.yielded = e.yielded || turned && u.meaning(i)&agrees != 0
		}
	}
	return e
}

// meaning returns what span i says in its place.
func (u *utterance) meaning(i int) cue {
	s := u.spans[i]
	c, clause := s.cue, u.clauses[s.clause]
	if c&agreesSolo != 0 && clause.words == 0 {
		c |= agrees
	}
	if c&nods != 0 && clause.words > 0 && (i > 0 && u.spans[i-1].clause == s.clause || s.first > 0 && u.tokens[s.first-1].kind == wordToken) {
		c &^= nods // "in great shape"
	}
	if c&negates != 0 && clause.words == 0 && len(u.spans) == 1 {
		c |= declines // "No."
	}
	if s.negated {
		if c&(agrees|approves|proposes|splits|takesAsk) != 0 {
			c |= declines
		}
		c &^= yes | splits | leaves | takesAsk
	}
	if clause.question {
		if c&(agrees|approves) != 0 {
			c |= invites
		}
		c &^= yes | leaves | holds
	}
	if c&(leaves|parts) != 0 && u.sentence(s)&(conditions|threatens) != 0 {
		c = c&^(leaves|parts) | declines | threatens
	}
	return c
}

func (e *evidence) choosePrice(u *utterance) {
	all := u.candidates(e.situation)
	refusesTheirs := false
	// A price that is put forward in so many words outranks one that has to be worked out.
	written := slices.ContainsFunc(all, func(c candidate) bool { return c.use == putForward && !c.derived && c.weight > firmWeight })
	for i := range all {
		c := &all[i]
		e.uses |= 1 << c.use
		theirs := same(c.price, e.theirs) && !c.derived
		refusesTheirs = refusesTheirs || theirs && c.use == turnedDown
		e.stray = e.stray || !theirs && c.use != noPrice && !same(c.price, e.mine) && !same(c.price, e.asking) && e.onTable(c.price)
		e.echo = e.echo || theirs && (c.use == putForward || c.use == quotedOnly)
		if c.derived && written {
			c.weight -= firmWeight
		}
		// With a new price beside it, an old one is more likely being recalled.
		if theirs {
			c.weight -= 3
		} else if same(c.price, e.mine) {
			c.weight--
		}
		if c.use == putForward && (e.best == nil || c.weight >= e.best.weight) {
			e.best = c
		}
	}
	// "It is below my cost, but I accept" refuses nothing.
	refusesTheirs = refusesTheirs && (!e.has(agrees) || e.has(declines) && !e.has(contrasts))
	if e.echo = e.echo && !refusesTheirs; !refusesTheirs && e.has(agrees) {
		e.uses &^= 1 << turnedDown
	}
	// "It cost me 60, and I would sell at that price."
	for i := len(all) - 1; i >= 0 && e.best == nil && e.has(refersBack) && e.has(proposes); i-- {
		if all[i].use == citedOnly && !same(all[i].price, e.theirs) && e.plausible(all[i].price) && !e.has(agrees) {
			e.best, all[i].weight = &all[i], 2
		}
	}
	if e.best == nil {
		return
	}
	for _, c := range all {
		if c.use == putForward && !same(c.price, e.best.price) {
			e.rival = max(e.rival, c.weight)
			e.contested = e.contested || c.first > e.best.first && c.weight > 0 && !same(c.price, e.theirs)
		}
	}
	if same(e.best.price, e.theirs) {
		e.best.weight += 3
		e.conditional = e.conditional || u.sentence(e.best.span)&conditions != 0
		if refusesTheirs {
			e.best = nil
		}
	} else if same(e.best.price, e.mine) {
		e.best.weight++
	}
}

func decide(u *utterance, s situation) (act dialogue.Act, sure bool) {
	e := gather(u, s)
	best := e.best
	switch {
	case best != nil && same(best.price, e.theirs):
		return e.atTheirPrice()
	case e.has(agrees) && !e.conditional && e.theirs > 0 && best != nil && (best.weight < firmWeight && !e.stray && (!best.outright && !best.derived || e.role == dialogue.Seller) || e.yielded && e.fresh):
		return e.accept(), false
	case best != nil && e.has(defers) && best.weight < firmWeight+tableBonus+2*markBonus:
		return dialogue.Act{State: dialogue.Pondering}, false
	case best != nil && (best.weight >= 2 || best.weight >= 0 && !e.has(leaves|splits) && (!e.has(yes) || !e.fresh) && (e.scale() == 0 || e.plausible(best.price))):
		return e.offer(best.price, best.weight >= firmWeight && best.weight-e.rival >= 2 && !e.contested && !e.has(leaves|parts) && (!e.has(hesitates) || e.unread > 20) && !e.used(unusable) &&
			(e.plausible(best.price) || e.uses == 1<<putForward) && !e.has(agrees) && (!best.derived || e.uses == 1<<putForward))
	case e.used(unusable):
		return dialogue.Act{State: dialogue.Pondering}, false
	case e.has(splits) && e.midpoint() > 0 && !e.has(agrees) && !e.used(ranged):
		return e.offer(e.midpoint(), false)
	}
	return e.withoutPrice()
}

// atTheirPrice decides an utterance whose own price is the counterpart's.
func (e *evidence) atTheirPrice() (dialogue.Act, bool) {
	doubt := e.has(declines | hesitates | leaves)
	switch {
	case e.has(leaves) && !e.has(agrees|approves):
		return dialogue.Act{State: dialogue.Breakdown}, false
	case e.stray && !e.has(agrees):
		return dialogue.Act{State: dialogue.Pondering}, false
	case e.has(defers):
		return dialogue.Act{State: dialogue.Pondering}, false
	case e.conditional:
		return e.offer(e.theirs, false)
	case e.has(agrees):
		return e.accept(), !doubt && !e.hedged && e.rival < firmWeight
	case doubt && !e.has(approves) && (e.best.weight < firmWeight+tableBonus || e.has(hesitates) || e.question):
		return dialogue.Act{State: dialogue.Pondering}, false
	case e.has(yes) || e.best.weight >= firmWeight+tableBonus && (!e.best.asked || e.unread > 2):
		return e.accept(), false
	}
	return dialogue.Act{State: dialogue.Pondering}, false
}

func (e *evidence) withoutPrice() (dialogue.Act, bool) {
	// Before any price is on the table, a "not" or a "too" is about the item.
	doubt := (e.has(declines|hesitates|defers) || e.used(turnedDown)) && e.scale() > 0 || e.used(ranged)
	// "Deal!" after my own later offer confirms mine, not their old one.
	open := e.theirs > 0 && (!e.answered || e.rebuffed || e.echo)
	willing := e.has(agrees) && !e.has(defers) || !doubt && !e.stray && !e.has(contrasts|bargains|holds) && e.softYes()
	switch {
	case e.has(leaves) && !e.has(agrees):
		return dialogue.Act{State: dialogue.Breakdown}, !e.has(bargains|yes|holds|threatens) && !e.question && e.best == nil && !e.stray && !e.echo && (e.has(parts) || e.unread == 0 || e.unread > 6)
	case open && e.conditional && (e.has(agrees) || e.has(yes) && e.fresh && !doubt), e.has(insists) && e.fresh && !doubt:
		return e.offer(e.theirs, false)
	case open && willing && !e.used(turnedDown):
		return e.accept(), e.has(agrees) && !doubt && !e.stray && !e.hedged && e.best == nil && (e.fresh || e.echo) && !e.has(conditions)
	case e.has(holds) && e.role == dialogue.Seller && e.mine == 0 && e.asking > 0 && e.theirs > 0, e.has(takesAsk) && e.asking > 0 && !doubt:
		return e.offer(e.asking, false)
	case e.mine > 0 && (e.has(holds) || (e.has(agrees) || e.has(invites) && !e.fresh) && !doubt):
		return e.offer(e.mine, false)
	case e.has(agrees) && !doubt && e.role == dialogue.Buyer && e.asking > 0:
		return e.offer(e.asking, false)
	case e.has(agrees) && !doubt && !e.conditional && e.asking == 0:
		return e.accept(), false
	case e.has(parts) && (doubt || e.theirs > 0 && !e.has(yes|arranges)) && !e.question && !e.has(bargains|hesitates):
		return dialogue.Act{State: dialogue.Breakdown}, false
	case doubt || e.has(bargains|splits|holds) || e.has(invites) && e.fresh || e.used(quotedOnly) && e.scale() > 0,
		e.fresh && !e.question && e.has(negates|conditions) && !e.has(inquires):
		return dialogue.Act{State: dialogue.Pondering}, doubt && (e.question || e.has(hesitates) || e.used(turnedDown) && e.unread <= 6) && !e.has(yes|agreesSolo|parts|holds|splits|asksPrice) && e.best == nil && !e.stray && !e.used(citedOnly) && !e.has(refersBack) && e.theirs > 0
	}
	// Once an offer stands, words that we do not know may well be a yes or a no.
	return dialogue.Act{State: dialogue.Chitchat}, e.theirs == 0 && e.mine == 0 && e.uses == 0 && !e.has(agrees|parts) && (e.has(greets|asksPrice) || e.question)
}

// softYes reports a yes that rests on its place in the dialogue, not on its words.
func (e *evidence) softYes() bool {
	switch {
	case e.has(approves):
		return e.fresh && !e.has(inquires) && (!e.question || e.mine > 0 || e.unread <= 4 || e.has(arranges)) || e.echo || !e.quizzed && e.unread <= 6 && !e.question
	case !e.fresh || e.question && (!e.has(closes) || e.has(inquires)):
		return false
	case e.has(closes):
		return true
	case same(e.mine, e.theirs): // only a condition stood between them
		return e.has(nods) || !e.has(negates) && e.unread <= 8
	}
	return e.has(nods) && e.unread <= 14
}

func (e *evidence) accept() dialogue.Act {
	return dialogue.Act{State: dialogue.Accept, Price: e.theirPrice}
}

func (e *evidence) offer(price float64, sure bool) (dialogue.Act, bool) {
	amount, err := e.currency.FromMajor(price)
	if err != nil || amount <= 0 {
		return dialogue.Act{State: dialogue.Pondering}, false
	}
	return dialogue.OfferOf(amount), sure
}
