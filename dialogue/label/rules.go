package label

import (
	"cmp"

	"github.com/haggle/haggle/dialogue"
)

// rule is one way to read a turn. The first in rules that applies decides.
type rule struct {
	name string
	// examples are dialogues, begun by the seller, whose last turn this rule decides. A test holds
	// it to that. Those that begin with "Hello." have an asking price of $550.
	examples []string
	applies  func(*evidence) bool
	act      func(*evidence) dialogue.Act
	// doubt says why the reading is a guess, or returns "". With none, it always is one.
	doubt func(*evidence) string
}

// verdict is what decided a turn.
type verdict struct{ rule, doubt string }

func decide(e *evidence) (Reading, verdict) {
	r := &rules[0]
	for i := 1; !r.applies(e); i++ {
		r = &rules[i]
	}
	act, v := r.act(e), verdict{r.name, "this rule only guesses"}
	if r.doubt != nil {
		v.doubt = cmp.Or(r.doubt(e), doubtOfScale(e))
	}
	if act.Validate() != nil {
		act, v.doubt = dialogue.Act{State: dialogue.Pondering}, "the price is out of range"
	}
	return Reading{Act: act, Labeler: "rules", Sure: v.doubt == ""}, v
}

func chat(*evidence) dialogue.Act   { return dialogue.Act{State: dialogue.Chitchat} }
func ponder(*evidence) dialogue.Act { return dialogue.Act{State: dialogue.Pondering} }
func leave(*evidence) dialogue.Act  { return dialogue.Act{State: dialogue.Breakdown} }
func accept(e *evidence) dialogue.Act {
	return dialogue.Act{State: dialogue.Accept, Price: e.theirOffer.Price}
}

func offerOwn(e *evidence) dialogue.Act    { return e.offer(e.own.price) }
func offerTheirs(e *evidence) dialogue.Act { return e.offer(e.theirs) }

func (e *evidence) offer(price float64) dialogue.Act {
	amount, _ := e.currency.FromMajor(price) // too large is 0, which is no valid offer
	return dialogue.OfferOf(amount)
}

var rules = []rule{
	// Only the numbers of another language can be read.
	{
		name: "a new price, in a language that the rules do not read", examples: []string{"Te lo dejo en $280."},
		applies: func(e *evidence) bool { return e.foreign && e.atNewPrice() },
		act:     offerOwn,
	},
	{
		name: "a language that the rules do not read", examples: []string{"Für 160 € gehört es dir. / ok deal, ach nee, muss erst messen"},
		applies: func(e *evidence) bool { return e.foreign },
		act: func(e *evidence) dialogue.Act {
			if e.fresh {
				return ponder(e)
			}
			return chat(e)
		},
	},

	// What overrides a price or a yes.
	{
		name: "leaving", examples: []string{"$500. / I'll pass, thanks.", "$500. / $400? / $480. / I can't go above $400, so I'm walking away."},
		applies: func(e *evidence) bool {
			stillBidding := e.own != nil && e.own.isNew(e.situation) && e.plausible(e.own.price) && (e.own.use == putForward || e.onTable(e.own.price))
			saidYes := e.has(agrees) && !e.afterYes.has(leaves)
			stillAsking := e.mine+e.theirs == 0 && e.question || e.has(inquires|bargains) && e.question
			onlyTakesBack := e.afterYes.has(retracts) && !e.has(parts) && e.unread == 0
			return e.has(leaves) && !stillBidding && !saidYes && !stillAsking && !onlyTakesBack
		},
		act: leave, doubt: doubtOfLeaving,
	},
	{
		name: "a yes taken back", examples: []string{"$500. / Deal. Actually no, I take that back."},
		applies: func(e *evidence) bool { return e.afterYes.has(retracts) && e.theirs > 0 && !e.atNewPrice() },
		act:     ponder,
	},
	{
		name: "not yet", examples: []string{"$500. / Let me think about it.", "$500. / Sounds good. Can I take it for a test drive first?"},
		applies: func(e *evidence) bool {
			bidsAnyway := e.atNewPrice() && (e.own.use == putForward || e.own.isBetween(e.situation) || !e.isShort())
			madeUpMind := e.has(agrees) && !e.afterYes.has(defers) && e.u.saysBefore(defers, contrasts)
			return e.has(defers) && e.mine+e.theirs > 0 && !bidsAnyway && !madeUpMind && !(e.conditional && (e.atTheirPrice() || e.has(anyYes)) && e.isShort())
		},
		act: ponder, doubt: doubtOfPondering,
	},

	// A price other than theirs.
	{
		name: "a yes, with another price in passing", examples: []string{"$500. / I was hoping for $450, but I'll take it."},
		applies: func(e *evidence) bool {
			if !e.atNewPrice() || !e.has(agrees) || e.conditional || e.theirs == 0 {
				return false
			}
			namesTheirs := e.some(func(m mention) bool { return m.use == putForward && same(m.price, e.theirs) })
			inPassing := e.own.use < putForward && !e.own.derived && (namesTheirs || !e.own.isNew(e.situation) || !e.onTable(e.own.price))
			isAFee := e.role == dialogue.Seller && !e.plausible(e.own.price) && e.own.price < e.theirs
			return inPassing || isAFee || e.yielded && e.fresh && (e.own.use < putForward || !e.own.isNew(e.situation) || e.own.lead.has(budgets))
		},
		act: accept,
	},
	{
		name: "a question about the asking price", examples: []string{"Hello. / Does the $550 include the case?"},
		applies: func(e *evidence) bool {
			return e.atNewPrice() && e.role == dialogue.Buyer && same(e.own.price, e.asking) && e.question && e.mine == 0 && !e.has(agrees) && !e.own.before.has(proposes)
		},
		act: chat,
	},
	{
		name: "an offer", examples: []string{"The repair is $640.", "$500. / I can't pay $500. How about $450?", "$500. / Knock $50 off."},
		applies: (*evidence).atNewPrice,
		act:     offerOwn, doubt: doubtOfOffer,
	},

	// Their price, or a yes.
	{
		name: "a yes on new terms",
		examples: []string{
			"$500. / I'll take it if you deliver.", "$150 for one. / ok $150 for both, deal", "$500. / Throw in the case and we have a deal.",
		},
		applies: func(e *evidence) bool {
			willing := e.atTheirPrice() || e.repeatsTheirs() && e.has(wrapsUp|approves) || e.has(agrees) || e.has(anyYes|insists) && e.fresh && (!e.objects() || e.conditional && e.isShort())
			butMore := e.atTheirPrice() && e.u.saysAfter(e.own, contrasts) && e.isShort() && !e.afterYes.has(praises) && !e.has(holds) && !e.yielded
			return e.offerIsOpen() && willing && !e.refusesTheirs() && (e.conditional || e.has(insists) || e.addsTerms() || butMore)
		},
		act: offerTheirs,
	},
	{
		name: "refusing their terms, at the price", examples: []string{"$500. / $500 if you deliver. / I can't deliver. It's $500 as it is."},
		applies: func(e *evidence) bool {
			return e.atTheirPrice() && !e.has(agrees) && (same(e.mine, e.theirs) && e.has(declines|holds) || e.has(withholds) && e.heard(conditions|addsTerms))
		},
		act: offerTheirs,
	},
	{
		name: "a yes to a price that is not on offer", examples: []string{"$500. / I accept your offer of $450."},
		applies: func(e *evidence) bool {
			return (e.has(agrees) || e.has(approves) && !e.objects()) && e.takenForTheirs() > 0
		},
		act: func(e *evidence) dialogue.Act { return e.offer(e.takenForTheirs()) },
	},
	{
		name: "a plain yes", examples: []string{"$500. / Deal.", "$500. / $500 is a bit high, but I accept."},
		applies: func(e *evidence) bool { return e.offerIsOpen() && e.has(agrees) && !e.refusesTheirs() },
		act:     accept, doubt: doubtOfAcceptance,
	},
	{
		name: "a yes to their price", examples: []string{"$500. / $500 works for me. Send the contract."},
		applies: func(e *evidence) bool {
			return e.atTheirPrice() && e.has(approves|closes) && !e.hasStrayPrice() && !e.has(inquires)
		},
		act: accept, doubt: doubtOfAcceptance,
	},
	{
		name: "naming their price as one's own", examples: []string{"$500. / Fine. $500.", "$500. / I can do $500."},
		applies: func(e *evidence) bool {
			if !e.atTheirPrice() || e.hasStrayPrice() || e.has(inquires) || e.objects() && (e.question || !e.own.proposing()) {
				return false
			}
			onlyPraises := e.has(praises) && !e.own.lead.has(proposes) && !(e.has(thanks) && e.isShort() && e.hasHaggled())
			return e.has(anyYes) || e.own.use == putForward && !onlyPraises && !(e.own.asked && e.unread <= 2) && !e.has(hesitates)
		},
		act: accept,
	},
	{
		name: "wrapping up at their price", examples: []string{"$500. / $400. / $450. / I appreciate you coming to $450. Shall we finalize?"},
		applies: func(e *evidence) bool {
			return e.repeatsTheirs() && e.fresh && e.has(wrapsUp) && e.hasHaggled() && !e.objects() && !e.has(inquires|bargains|conditions)
		},
		act: accept,
	},
	{
		name: "a soft yes", examples: []string{"$500. / That works for me.", "$500. / ok"},
		applies: func(e *evidence) bool {
			return e.offerIsOpen() && !e.refusesTheirs() && !e.uses(unusable) && !e.has(splits) && e.saysYesSoftly()
		},
		act: accept,
	},

	// A price that is not written.
	{
		name: "a range, or a price that cannot be used", examples: []string{"$500. / I could do $430-450.", "$500. / I'll give you €450."},
		applies: func(e *evidence) bool { return e.uses(ranged) || e.uses(unusable) },
		act:     ponder,
	},
	{
		name: "splitting the difference", examples: []string{"$500. / $400. / Let's split the difference."},
		applies: func(e *evidence) bool { return e.has(splits) && e.midpoint() > 0 },
		act:     func(e *evidence) dialogue.Act { return e.offer(e.midpoint()) },
	},
	{
		name: "half their price", examples: []string{"$500. / I'd pay half that."},
		applies: func(e *evidence) bool {
			return e.has(halves) && !e.has(negates) && e.role == dialogue.Buyer && e.theirs > 0
		},
		act: func(e *evidence) dialogue.Act { return e.offer(e.theirs / 2) },
	},
	{
		name: "pointing back to a price", examples: []string{"It cost me $60, and I would sell at that price."},
		applies: func(e *evidence) bool { return e.has(refersBack) && e.has(proposes) && e.lastCited() > 0 },
		act:     func(e *evidence) dialogue.Act { return e.offer(e.lastCited()) },
	},
	{
		name: "holding to one's own price", examples: []string{"$500. / $400. / My price is firm.", "$500. / $400. / $480. / No. / So, do we have a deal?"},
		applies: func(e *evidence) bool {
			return e.mine > 0 && (e.has(holds) || (e.has(agrees) || e.has(invites) && !e.fresh) && !e.objects())
		},
		act: func(e *evidence) dialogue.Act { return e.offer(e.mine) },
	},
	{
		name: "the asking price", examples: []string{"Hello. / I'll take it.", "Hello. / $400? / The price is firm."},
		applies: func(e *evidence) bool {
			holdsToIt := e.role == dialogue.Seller && e.has(holds)
			paysIt := e.role == dialogue.Buyer && e.has(agrees|takesAsk) && !e.objects()
			return e.asking > 0 && (holdsToIt || paysIt)
		},
		act: func(e *evidence) dialogue.Act { return e.offer(e.asking) },
	},

	// No price at all.
	{
		name: "a yes with no offer to take", examples: []string{"Deal!"},
		applies: func(e *evidence) bool { return e.has(agrees) && e.scale() == 0 && !e.conditional },
		act:     accept,
	},
	{
		name: "a no and a farewell", examples: []string{"$500. / Too rich for me. Good luck with the sale."},
		applies: func(e *evidence) bool {
			return e.has(parts) && e.mine+e.theirs > 0 && !e.question && !e.has(bargains|hesitates|arranges) && (e.objects() || e.has(negates) || !e.has(anyYes) && e.unread <= 6)
		},
		act: leave,
	},
	{
		name: "talk about the price", examples: []string{"$500. / That's too much.", "$500. / Any wiggle room?", "$500. / That's a fair price."},
		applies: func(e *evidence) bool {
			weighsOffer := e.role == dialogue.Buyer && e.asking > 0 && e.citesARival() || e.has(namesPrice) && e.has(declines|refused) || e.theirs > 0 && (e.has(praises|invites) && !e.has(inquires) || e.uses(quoted) || e.citesARival() || e.atTheirPrice())
			saysNothingOfItem := len(e.mentions) == 0 && !e.has(neutral|besides|arranges) && !e.quizzed()
			arguesOn := e.theirTurn.State == dialogue.Pondering && !e.heard(defers|inquires) || e.fresh && (e.has(negates|conditions|contrasts) || saysNothingOfItem)
			answersOffer := arguesOn && !e.question && !e.has(inquires|greets)
			asksOnlyThePrice := e.has(asksPrice) && e.mine+e.theirs == 0
			asksOnlyOfItem := e.has(inquires) && e.question && !e.has(bargains|defers|refused) && len(e.mentions) == 0
			return e.objects() && (e.mine+e.theirs > 0 || e.has(bargains)) && !asksOnlyOfItem || e.has(bargains|splits|holds) && !asksOnlyThePrice || e.uses(budgeted) || weighsOffer || answersOffer
		},
		act: ponder, doubt: doubtOfPondering,
	},
	{
		name: "small talk", examples: []string{"Hello! What can I do for you?", "$500. / How old is it?"},
		applies: func(*evidence) bool { return true },
		act:     chat, doubt: doubtOfSmallTalk,
	},
}
