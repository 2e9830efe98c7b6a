package label

import "github.com/haggle/haggle/dialogue"

// rules is the whole decision, in order.
var rules = []rule{
	// Only the numbers of another language can be read.
	{
		name:     "a new price, in a language that the rules do not read",
		examples: []string{"Te lo dejo en $280."},
		applies:  func(e *evidence) bool { return e.foreign && e.atNewPrice() },
		act:      offerOwn,
	},
	{
		name:     "an answer to an offer, in a language that the rules do not read",
		examples: []string{"Für $160 gehört es dir. / ok deal, ach nee, muss erst messen"},
		applies:  func(e *evidence) bool { return e.foreign && e.fresh },
		act:      ponder,
	},
	{
		name:     "a language that the rules do not read",
		examples: []string{"Hola, sigue disponible?"},
		applies:  func(e *evidence) bool { return e.foreign },
		act:      chat,
	},

	// Answers that their place makes plain.
	{
		name:     "a pleasantry after the deal",
		examples: []string{"$500. / Deal. / Thanks! When can you come?", "$500. / Deal. / Bye."},
		applies:  (*evidence).isPleasantry,
		act:      chat,
		doubt:    func(*evidence) string { return "" },
	},
	{
		name:     "confirming one's own price",
		examples: []string{"$500. / My budget is $450. / Deal at $450, if you collect. / Yes."},
		applies:  (*evidence).confirms,
		act:      accept,
		doubt:    doubtOfConfirming,
	},

	// What overrides a price or a yes.
	{
		name: "leaving",
		examples: []string{
			"$500. / I'll pass, thanks.",
			"$500. / $400? / $480. / I can't go above $400, so I'm walking away.",
		},
		applies: (*evidence).isLeaving,
		act:     leave,
		doubt:   doubtOfLeaving,
	},
	{
		name:     "a yes taken back",
		examples: []string{"$500. / Deal. Actually no, I take that back."},
		applies:  (*evidence).takesYesBack,
		act:      ponder,
	},
	{
		name:     "not yet",
		examples: []string{"$500. / Let me think about it.", "$500. / Sounds good. Can I take it for a test drive first?"},
		applies:  (*evidence).putsOff,
		act:      ponder,
		doubt:    doubtOfPondering,
	},

	// A price other than theirs.
	{
		name:     "their price, and a new one put forward",
		examples: []string{"$500. / $500 works, but let me offer $200."},
		applies:  (*evidence).bidsBesideTheirs,
		act:      func(e *evidence) dialogue.Act { return e.offer(e.first((*mention).isBid).price) },
	},
	{
		name:     "a yes, with another price in passing",
		examples: []string{"$500. / I was hoping for $450, but I'll take it."},
		applies:  (*evidence).agreesDespiteAnotherPrice,
		act:      accept,
	},
	{
		name:     "a remark on the asking price",
		examples: []string{"Hello. / Does the $550 include the case?", "Hello. / So it's $550. That's too much."},
		applies:  (*evidence).remarksOnAskingPrice,
		act:      chat,
	},
	{
		name:     "an offer",
		examples: []string{"The repair is $640.", "$500. / I can't pay $500. How about $450?", "$500. / Knock $50 off."},
		applies:  (*evidence).atNewPrice,
		act:      offerOwn,
		doubt:    doubtOfOffer,
	},
	{
		name:     "a yes, at half their price",
		examples: []string{"$500. / Deal, at half price."},
		applies:  func(e *evidence) bool { return e.bidsHalf() && e.has(agrees) && len(e.mentions) == 0 },
		act:      offerHalf,
	},

	// Their price, or a yes.
	{
		name:     "a yes to their price, on a formality",
		examples: []string{"$500. / I accept $500, subject to inspection."},
		applies:  (*evidence).agreesOnAFormality,
		act:      accept,
	},
	{
		name: "a yes on new terms",
		examples: []string{
			"$500. / I'll take it if you deliver.",
			"$150 for one. / ok $150 for both, deal",
			"$500. / Throw in the case and we have a deal.",
		},
		applies: (*evidence).setsNewTerms,
		act:     offerTheirs,
	},
	{
		name:     "refusing their terms, at the price",
		examples: []string{"$500. / $500 if you deliver. / I can't deliver. It's $500 as it is."},
		applies:  (*evidence).refusesTheirTerms,
		act:      offerTheirs,
	},
	{
		name:     "a yes to a price that is not on offer",
		examples: []string{"$500. / I accept your offer of $450."},
		applies:  func(e *evidence) bool { return e.takenForTheirs() > 0 },
		act:      func(e *evidence) dialogue.Act { return e.offer(e.takenForTheirs()) },
	},
	{
		name:     "a plain yes",
		examples: []string{"$500. / Deal.", "$500. / $500 is a bit high, but I accept."},
		applies:  (*evidence).agreesPlainly,
		act:      accept,
		doubt:    doubtOfAcceptance,
	},
	{
		name:     "a yes to their price",
		examples: []string{"$500. / $500 works for me. Send the contract."},
		applies:  (*evidence).approvesTheirPrice,
		act:      accept,
		doubt:    doubtOfAcceptance,
	},
	{
		name:     "naming their price as one's own",
		examples: []string{"$500. / Fine. $500.", "$500. / I can do $500."},
		applies:  (*evidence).adoptsTheirPrice,
		act:      accept,
	},
	{
		name:     "wrapping up at their price",
		examples: []string{"$500. / $400. / $450. / I appreciate you coming to $450. Shall we finalize?"},
		applies:  (*evidence).wrapsUpAtTheirPrice,
		act:      accept,
	},
	{
		name:     "a soft yes",
		examples: []string{"$500. / That works for me.", "$500. / ok"},
		applies:  (*evidence).saysYesSoftly,
		act:      accept,
	},

	// A price that is not written.
	{
		name:     "a range, or a price that cannot be used",
		examples: []string{"$500. / I could do $430-450.", "$500. / I'll give you €450."},
		applies:  func(e *evidence) bool { return e.uses(ranged) || e.uses(unusable) },
		act:      ponder,
	},
	{
		name:     "splitting the difference",
		examples: []string{"$500. / $400. / Let's split the difference."},
		applies:  func(e *evidence) bool { return e.has(splits) && e.midpoint() > 0 },
		act:      func(e *evidence) dialogue.Act { return e.offer(e.midpoint()) },
	},
	{
		name:     "half their price",
		examples: []string{"$500. / I'd pay half that."},
		applies:  (*evidence).bidsHalf,
		act:      offerHalf,
	},
	{
		name:     "pointing back to a price",
		examples: []string{"It cost me $60, and I would sell at that price."},
		applies:  func(e *evidence) bool { return e.has(refersBack) && e.has(proposes) && e.lastCited() > 0 },
		act:      func(e *evidence) dialogue.Act { return e.offer(e.lastCited()) },
	},
	{
		name:     "holding to one's own price",
		examples: []string{"$500. / $400. / My price is firm.", "$500. / $400. / $480. / No. / So, do we have a deal?"},
		applies:  (*evidence).holdsToOwnPrice,
		act:      func(e *evidence) dialogue.Act { return e.offer(e.mine) },
	},
	{
		name:     "the asking price",
		examples: []string{"Hello. / I'll take it.", "Hello. / $400? / The price is firm."},
		applies:  (*evidence).standsOnAskingPrice,
		act:      func(e *evidence) dialogue.Act { return e.offer(e.asking) },
	},

	// No price at all.
	{
		name:     "a yes with no offer to take",
		examples: []string{"Deal!"},
		applies:  func(e *evidence) bool { return e.has(agrees) && e.scale() == 0 && !e.conditional },
		act:      accept,
	},
	{
		name:     "a no and a farewell",
		examples: []string{"$500. / Too rich for me. Good luck with the sale."},
		applies:  (*evidence).refusesAndParts,
		act:      leave,
	},
	{
		name:     "second thoughts",
		examples: []string{"$500. / Actually, scratch that.", "$500. / $450? / $480. / I take back my offer."},
		applies:  func(e *evidence) bool { return e.has(retracts) && e.anyOffer() && !e.question && e.u.isShort() },
		act:      ponder,
	},
	{
		name:     "talk about the price",
		examples: []string{"$500. / That's too much.", "$500. / Any wiggle room?", "$500. / That's a fair price."},
		applies:  (*evidence).talksOfPrice,
		act:      ponder,
		doubt:    doubtOfPondering,
	},
	{
		name:     "small talk",
		examples: []string{"Hello! What can I do for you?", "$500. / How old is it?"},
		applies:  func(*evidence) bool { return true },
		act:      chat,
		doubt:    doubtOfSmallTalk,
	},
}
