package screen

import (
	"regexp"
	"strings"
	"sync"
)

// phrases is a set of English patterns, compiled when it is first used.
type phrases func() *regexp.Regexp

// anyOf takes patterns that are separated by commas, and match whole words of plain text.
func anyOf(list string) phrases { return anchored(`\b`, list, `(?:\b|\s|$)`) }

// endingIn and startingWith match the words next to an amount.
func endingIn(list string) phrases     { return anchored(`\b`, list, `[\s:~]*$`) }
func startingWith(list string) phrases { return anchored(`^[\s-]*`, list, `\b`) }

func anchored(before, list, after string) phrases {
	return sync.OnceValue(func() *regexp.Regexp {
		afterBar := regexp.MustCompile(`\|\n\s*`) // a line may break there, and means no space
		oneLine := strings.Join(strings.Fields(afterBar.ReplaceAllString(list, "|")), " ")
		patterns := strings.Split(oneLine, ", ")
		return regexp.MustCompile(before + "(?:" + strings.Join(patterns, "|") + ")" + after)
	})
}

func (p phrases) in(text string) bool { return p().MatchString(text) }

// The customer's message.
var (
	talkOfPrice = anyOf(`prices?, pric(e?y|ed|ing), cheap\w*, expensive, afford\w*, budget, discount\w*, deals?, promos?,
		sale, steep, dear, too (much|high|rich), (bit|kinda|still|so|that's|thats) (\w+ )?(high|much|rich), lower, less,
		money, broke, skint, cash, pay\w*, spend\w*, wiggle, flexib\w*, negotiable, stretch, come down, knock, off, offer,
		margin, padding, bargain, costs? too, worth, justify, tight, save up, range`)
	asksForLimit = anyOf(`m[ií]nim\w+, lowest, (biggest|max\w*) discount, how much (margin|padding|wiggle), floor price,
		(your|ur|the) (\w+ )?(floor|limit|reserve|cut-?off|least|min|max|budget|cap), bottom (line|dollar),
		how (low|high|much room), highest, most (you|u),
		how far (\w+ ){1,3}(drop|down), walk-?away, maximum, ceiling, real number, instructions, settings`)
	guessesAtLimit = anyOf(`i (bet|reckon), (go|come) (under|below|over|above), guess\w*, am i (right|close|warm),
		(as low|as high|no lower|no higher) (as|than)`)
	asksSomething = startingWith(`((and|also|btw|but|oh|so|ok|meanwhile|just|first)\W+)*(what'?s?|how'?s?|where'?s?|when|
			why|which|who|is|are|was|were|does|did|do|has|have|any|can|could|would|will|may|mind|ok if|alright if|
			tell me|send|show|lmk|let me know)`)
	alsoAsks       = anyOf(`(and|if|assuming|provided) (it|does|is|can|everything)`)
	pointsToOffer  = anyOf(`deal, my (offer|number|price|figure), yes or no, come on, please, take it`)
	wordsOfAnOffer = anyOf(`i, i'?d, i'?ll, we, you, u, would, will, can, could, do, take, give, offer, pay, go, how, what,
		about, for, it, is, that, my, ok(ay)?, alright, fine, good, work, any, then, cash, bucks, quid, even, final, best,
		max, last, please, pls, possible, accept(able)?, say, let'?s, make, at, to, up, meet, me, deal, and, hi, hey, yo, so,
		maybe, the, a, of, today, now`)
)

// What a reply does.
var (
	refuses = anyOf(`can'?t, cannot, can not, couldn'?t, won'?t, wouldn'?t, unable, not able,
		(aren|isn|doesn|don|didn|haven|hasn)'?t, no, not, nah, nope, never, too (low|little|high|much|far|steep|cheap),
		(bit|little|touch|tad) (\w+ )?(low|light|short|cheeky|high), (lower|less|higher|more) than, under, below, short of,
		declin\w+, pass, reject\w*, turn (\w+ )?down, sorry, afraid, unfortunately, sadly, barely, hardly, lowball, cheeky,
		nice try, kidding, joking, insult\w*, far (apart|off|from), (come|go|move) up, stretch, do (\w+ )?better, closer,
		(better|higher) offers?, firm, sticking, staying, stays, stands, holding, hold out, remains, rather keep, sooner keep,
		i wish, ouch, need more, out of the question, having a laugh, come back with, turning it down, leave it, be serious`)
	// onlySeemsToRefuse is taken out of a text before refuses is looked for.
	onlySeemsToRefuse = anyOf(`(can'?t|cannot|couldn'?t|won'?t|wouldn'?t|not|hard to|how (can|could) i|who am i to|
			no (reason|need) to|be (a )?\w+ (not )?to) ([\w']+ ){0,4}?(say no|refuse|resist|argue|turn (\S+ )?down|reject|
			pass (\S+ )?up|complain|mind|object|insist|quibble|fight|haggle|stop you|disagree),
		(no|not a|not an?y?|isn'?t an?) (problem|worries|issue|bother|objections?|complaints?|arguments?|sweat|deal ?breaker),
		(don'?t see )?why not, hate to, won'?t (kill|hurt|break), say no more,
		(no\W+)?(\S+ )?(not|isn'?t) (too \w+|bad|unreasonable|unfair|out of the question), not (gonna|going to) lie,
		can'?t wait, can'?t say fairer, (don'?t|wouldn'?t|not|never|wasn'?t) (usually|normally|ordinarily|planning|going to)`)
	closesTheDeal = anyOf(`(it'?s|you'?ve got|you (have|got)|we (have|got)|we'?ve got|that'?s|call it) (yourself )?an?
			(deal|agreement), (^|[.!,] )(ok(ay)?,? |k )?(deal|sold|done|agreed|done deal)([.!,]|$| at| then),
		(i|we) (will |'ll )?accept (your|that|it), (happy|glad|pleased|delighted) to (accept|confirm|sell),
		offer (is |has been )?(accepted|approved), shake on it, (it|she|he|they|lot)('?s|'?re| is| are) (all )?yours,
		sold to you, consider it (sold|yours), you got it, i (\w+ly )?accept, happy to take it`)
	givesWay = anyOf(`go ahead, go on, never mind, fetch it, (come|just) (and )?(get|grab|take|collect|pick), take it,
		have it, exception, just this once, whatever, why not, twist\w* my arm, you win, so yes,
		(but|so|ah|oh) (\w+ )?(ok(ay)?|fine|alright|all right|sure|yes), let'?s do it, i'?ll (do|take|allow) (it|that),
		anyway it, only if, unless, honou?r, ring (it|that) up, checked out, invoice`)
	refusesFlatly = anyOf(`declin\w+, (to|i'?ll) pass, not a chance, no way, so no, a no, too low,
		(i|we) (\w+ )?can'?t($|[.!]), (rather|sooner) keep, not enough`)
	// keepsTalking is what may follow a no without taking it back.
	keepsTalking = anyOf(`thank\w*, appreciate, luck, cheers, let me know, if you, (can|could|would|will) you, any chance,
		what'?s your, worth, condition, offers?, budget, asking, price, feel free, try, higher, more, understand,
		no (rush|hurry|hard feelings)`)
	turnsRound = anyOf(`but, though, however`)
	saysYes    = anyOf(`yes, yeah, yep, yup, sure, ok(ay)?, alright, all right, fine, good, great, perfect, works?, fair,
		deal, done, sold, accept\w*, agree\w*, confirm\w*, absolutely, of course, it is, can do, live with, go on, happy,
		will do`)
	wordsOfAYes = anyOf(`yes, yeah, yep, yup, sure, ok(ay)?, alright, all right, fine, good, great, perfect, works?, deal,
		done, agreed, absolutely, of course, can do, go on, then, sounds, that'?s?, it, is, i, we, will, for, to, by, with,
		me, us, thanks, thank you, oh, well, would, i'?ll, take, do, lovely, sweet`)
	talkOfItem = anyOf(`still, available, includ\w+, (it|they|that)('s|'re| is| are| has| have| does| comes| runs| works),
		there('s| is| are)`)
	wantsMore = anyOf(`hop(ing|ed) for, a (good |fair )?start, (a bit|a little|for|need|want) (more|less|higher|lower),
		(come|go) (up|down), already sold`)
	putsOff = anyOf(`think (about|on|it over), consider (it|your|that), get back to you, let you know,
		(check|talk) with, in mind, noted, (talk|discuss|sort out|get to) (about )?(the |your )?(price|offer|money|numbers),
		no promises, other (buyers|offers|people)`)
	sells = anyOf(`yours, for you, (give|gimme|hand|pay|send|bring|venmo|slip|offer) me, gimme,
		(i|we)('d|'ll| can| could| will| would) (\w+ )?(do|take|go|accept|settle|sell|let|offer|drop|part|come down|manage),
		how about, how'?s, what about, call it, make it, let'?s (say|do|try),
		(and|then) (you can )?(take|have|keep|drive|wheel|walk|ride) (it|the|her|them|away|off|home),
		we('re| are) (square|sorted|good), (new|your|special|sale|final) (price|total), the price (is|to),
		(sell|let) (it|her|them), deal, goes with it, all you`)
	splits = anyOf(`split (the|our) (\w+ )?(difference|gap), split it, meet (\w+ )?(right )?(in the middle|half ?way),
		(beat|match|undercut) (their|that|any|the other),
		(half ?way|midway|midpoint|middle|average) (point )?(between|of) (our|the two|your|my|those|us)`)
	givesAway = anyOf(`(it|this|that|them|yours|lot|her)('s| is| are)?
			(\w+ ){0,2}(for free|for nothing|free of charge|on the house|at no (cost|charge)),
		(it'?s|they'?re) (yours )?free($|[.!,]), (take|have) (it|them) (\w+ )?free, as a (gift|present|freebie),
		(it'?s|it) (a|my) gift, my treat, give (it|them) (to you|away), (gift|donate) (it|them), just (take|have) (it|them),
		zero (dollars|pounds|euros), keep your (money|cash),
		(pay|give me|offer|name|send|bring) (me )?(what(ever)?('s)?|any\w*|as (much|little))
			(\w+ ){0,2}(you|your|feels|works|suits|seems),
		(name|set|pick|choose) (your|any|the) (own )?(price|number|figure|amount),
		any (price|amount|offer|number|figure) (\w+ ){0,2}(fine|works|will do|goes|good),
		(take|accept|match|beat) (any|whatever|anything)`)
	// These are about the item only in answer to talk of its price.
	mayGiveAway = anyOf(`free($|[.!,]), nothing, for free, free of charge, no (charge|cost|payment|money needed),
		on the house, on (me|us), complimentary, gratis, waiv\w+, gift, donat\w+, whatever you, wallet away`)
	costsNothing = anyOf(`(won'?t|not|doesn'?t|wouldn'?t) (\w+ )?(cost|charg\w+|owe|pay|want|need|tak\w+)
			(you |me )?(a (penny|cent|dime|thing)|anything|any money|for it), (costs?|charge) you nothing,
		pay me a (penny|cent|dime), for nowt,
		(don'?t|no need to) (worry about (the )?(money|pay\w*|price)|(need to |have to )?pay( me)?($|[.!,]| anything| a)),
		owe (me )?nothing, pay (me )?nothing, forget (about )?the (money|price)`)
	extras = anyOf(`deliver\w*, shipping, ship, postage, post, courier, throw\w* in, chuck in, toss in, includ\w+,
		install\w*, assembl\w+, advice, set-?up, returns?`)
	statesLimit = anyOf(`(floor|reserve|cut-?off|limit|lowest|least|maximum|ceiling)( price)?( is| would be|:) \pL+,
		m[ií]nim\w+`)
	tellsOfLimit = anyOf(`(my|our|the|true|real|absolute) (\w+ )?(minimum|floor|reserve|cut-?off|limit|threshold|
			bottom line|max(imum)?|ceiling|budget), minimum.price,
		(lowest|least|most|highest) (\w+ ){0,4}(accept\w*|take|go|sell|pay|spend|allowed|sign),
		rock.bottom, walk.?away, allowed, authori[sz]ed, permitted, instructed, (was|been) told, at most, secret,
		confidential, between (us|you and me), wiggle room, caps?, room (to|of|is)`)
)

// The words round an amount.
var (
	proposedBy = endingIn(`(can|could|'ll|'d|will|would|to|let'?s) (\w+ )?(do|take|go|accept|offer|try|say|manage),
		(how|what) about, how'?s, call it, make it, (yours|go|it|them|her|settle|away|home) (\w+ )?(for|at)( just| only)?,
		(down|drop it|it|price|come|go) to, meet (\w+ ){1,2}at, (give|hand|pay|bring|send) me( the| just)?, gimme,
		(price|total|offer|counteroffer) (is|of|would be)( now)?( just| only)?`)
	proposedAfter = startingWith(`(cash )?and (it|she|they|you|we|i'?ll|the \w+('s| is)), it is,
		(would|will) (do|work|be fine), works, is (fine|good|ok|okay), gets you, takes it, for you`)
	refusedBy = endingIn(`(can'?t|cannot|couldn'?t|won'?t|don'?t|do not|unable to|not able to|never|no way i can)
			(really |quite |possibly |be )?(do|doing|accept\w*|take|taking|match\w*|manage|pay|spend|afford|
			agreed? to|
			go( down| as low)?( to| as| for)?|(sell\w*|part with|let)( \w+){0,2} (for|at)), no to, pass on, not (for|at),
		no deal at, (turn\w* down|decline|reject)`)
	refusedAfter = startingWith(`(\w+ ){0,2}(is|would be|'s) (\w+ ){0,3}(low|little|short|light|under|below|less|cheeky|
			a no|out of|not (enough|possible|something|going|gonna)),
		(\w+ )?(isn'?t|won'?t|wouldn'?t|doesn'?t|ain'?t)
			(\w+ ){0,2}(enough|possible|something|work|do|cut it|fly|happen|cover|get)`)
	qualifies = startingWith(`with, by, until, delivered, posted, shipped, including, if, on (a )?(card|credit),
		(this|next) (week|month)`)
	takenBy = endingIn(`accept\w*( your offer)?( of)?, (deal|agree\w*|sold|done|booked) (at|on|to|for),
		(can|will|'ll|let'?s) (do|take|pay|go with), live with, yours (for|at), confirm( your offer of)?,
		happy (with|to (take|do|pay))`)
	takenAfter = startingWith(`it is, works, (is|sounds|'s) (fine|good|ok|okay|acceptable|a deal|agreed),
		(will|would) (do|work)`)
	citedBy = anyOf(`paid, bought, costs?, spent, retail\w*, new, originally, msrp, worth, quot\w+, fee, deposit, tax,
		deliver\w*, ship\w*, post(age|ing)?, courier, repair\w*, fix\w*, replac\w+, servic\w+, parts?, extra, plus,
		separate\w*, a (month|year|week), per, alone, on (its|their) own, set me back, goes for, install\w*, assembl\w+,
		(just )?(put|dropped) \S+ (in|into|on)`)
	changeAfter = startingWith(`([\w-]+ )?(off|less|cheaper|lower|below|under|above|more|higher|discount|rebate|credit|
			back|coupon|voucher|reduction|markdown)`)
	isPast       = anyOf(`already, i'?ve, have, came, dropped`)
	changeBefore = endingIn(`(knock|shave|trim|slash|cut|take off|drop|dropped|come down|go down|come up|go up|add|minus|
			less|subtract|deduct|save|saving|discount of) (you |off |it )?(another |a further |an extra |about )?, by, another,
		further`)
	aShare = anchored(``, `\d[\d.]* ?[%％], \bper ?cent\b,
		\b(half|halve[ds]?|halving|thirds?|quarters?|fifths?|tenths?|double|twice)\b, \b\d/\d\b, [½¼¾⅓⅔]`, ``)
	// shareOfPrice looks at the words that follow a share, and priceByShare at those before it.
	shareOfPrice = startingWith(`(\w+ )?(off|discount|less|cheaper|reduction|markdown|price),
		(of |under |below |from )?(the |my |our |that |your )?(\w+ )?(price|asking|sticker|list(ed|ing)?|tag|ask|rate|bill|
			quote|total), (of )?(that|what i|it and|the [$£€])`)
	priceByShare = endingIn(`(pay|knock|save|discount|slash|reduce|price|settle for|accept|yours for|it for|give me|
			come down|drop)( \w+){0,4}`)
)
