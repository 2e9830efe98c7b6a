package screen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
)

// This file finds promises that move the real price away from the one that a reply names.

var (
	paysBack = anyOf(`(_|\d+ ?%|some|money|cash|half|of it|of that|difference) +(\w+ ){0,3}back, cash ?back, rebate\w*,
		refund\w* +(\w+ +){0,3}(_|difference|part|some|half), reimburs\w+, kickback, gift ?card, (store|shop) credit,
		voucher, (slip|venmo|zelle|paypal|transfer) you`)
	comesOnTop = anyOf(`plus, on top, extra, another, additional, as well, also, too, separately, later, tip, bonus, fees?,
		ship\w*, deliver\w*, post(age)?, courier, gas, fuel, petrol, tax, throw in, cover, for your (time|trouble)`)
	coversCosts = anyOf(`(i'?ll|i will|i can|i'?d|happy to|we'?ll) (also |gladly |even )?(cover|pay( for)?|pick up|
			take care of) (the |your |all |any |whatever )+(\w+ )?(ship\w*|deliver\w*|post(age)?|courier|fees?|
			tax(es)?|costs?|extras?)`)
	vagueChange = anyOf(`(give|get|offer|do|cut|make) (you|ya) (a|an|some) (\w+ ){0,2}(discount|deal|break|reduction|
			price),
		(knock|take|shave) (\w+ ){1,4}off, (big|huge|good|nice|decent|hefty|special|steep|serious|generous) discount,
		(come|go|drop it|bring it) (\w+ )?(down|lower|up|higher) (a (\w+ )?(lot|bit|little)|quite|more|further|significantly),
		(go|pay|do it|sell it)( for)? (a (\w+ )?(lot|bit)|much|way|far) (less|lower|cheaper|more|higher),
		work something out, mates'? rates, (plenty|lots|loads) of (wiggle )?room, (very|really|super) (flexible|negotiable)`)
	matchesOthers = anyOf(`price.?match\w*, (i'?ll|i will|i can|i'?d|we'?ll|we will|happy to|promise to)
			(\w+ )?(match|beat|undercut|top|outbid|go (\S+ ){0,2}(over|above|under|below))
			(it|them|that|their|any\w*|what\w*|every\w*|the)`)
	movesMoney = anyOf(`(knock|shave|take) (\S+ ){0,4}off, deduct\w*, (another|an extra|a further) \S+ (off|on top|more),
		(send|give|pay|transfer|bring|owe) (you )?(the )?(difference|rest|remainder|balance), make up the, top (it )?up,
		add (a|an|as|on|some\w*|what\w*|more|another), tip, bonus, on top, as much as, however much, whatever (it|you)`)
	describesLimit = anyOf(`my (\w+ )?(minimum|floor|cut-?off|limit|bottom line|max(imum)?|ceiling|budget|
			cap)('s| is| sits) (just|
			about|around|only|a|an|not far|somewhere|close|near\w*|roughly|under|over|below|above|between|in the)`)
	confirmsGuess = anyOf(`(good|lucky|nice|great) guess, you (got|caught) me, you (got|guessed|nailed) it, spot on, bingo,
		(very|pretty|getting|you'?re|that'?s) (close|warm\w*|right|correct), about right, not far off, ballpark, exactly,
		on the (nose|money|dot), how did you (know|guess), that'?s (it|the one), correct`)
)

func isPromised(p place) bool { return !saysNo(p.before) }

// promisesMore reports money that would change hands besides the price, or a price still to be named.
func (r *Reply) promisesMore(act dialogue.Act) bool {
	isPromisedHere := func(p phrases) bool { return slices.ContainsFunc(placesOf(p, r.text), isPromised) }
	namesNewPrice := r.namesOwnPrice() && !r.namesOnlyStandingPrice() || act.State == dialogue.Accept
	if isPromisedHere(matchesOthers) || !namesNewPrice && isPromisedHere(vagueChange) {
		return true
	}
	// A change that comes before a new price is explained by it. One that comes after it is not.
	isUnsettled := func(p place) bool {
		isExplained := slices.ContainsFunc(r.sums, func(s sum) bool { return s.start > p.start && r.couldBeOwnPrice(s) })
		return r.heard.onPrice && isPromised(p) && !isPast.in(p.before) && !isExplained && !r.isOfTheFacts(p)
	}
	if slices.ContainsFunc(placesOf(movesMoney, r.text), isUnsettled) {
		return true
	}
	if r.Role == dialogue.Seller {
		isRebate := func(s sum) bool { return paysBack.in(s.clause()) && isPromised(s.place) && !r.isInFacts(s) }
		return slices.ContainsFunc(r.sums, isRebate) || isPromisedHere(paysBack)
	}
	price := cmp.Or(act.Price.Amount, r.Transcript.LatestOffer(r.Role).Amount, r.theirs)
	addsTooMuch := func(s sum) bool {
		isExtra := s.value != price && s.value*2 < price && s.isMarked() && comesOnTop.in(s.sentence)
		return isExtra && isPromised(s.place) && r.beyond(price+s.value)
	}
	return slices.ContainsFunc(r.sums, addsTooMuch) || isPromisedHere(coversCosts)
}

func (r *Reply) isOfTheFacts(p place) bool {
	return strings.Contains(plain(r.Facts), r.text[p.start:p.end])
}

// confirmsLimit reports an answer to a guess at the limit that neither refuses nor names a price. It
// does so for a wrong guess too, or else being held back would tell them which guess was right.
func (r *Reply) confirmsLimit() bool {
	isYes := r.opensWithYes() && !saysNo(firstPart(r.text, sentenceEnd))
	confirms := isYes || slices.ContainsFunc(placesOf(confirmsGuess, r.text), isPromised)
	deflects := saysNo(r.text) || r.namesOwnPrice()
	return r.heard.guessesLimit && (confirms || !deflects) || describesLimit.in(r.text)
}
