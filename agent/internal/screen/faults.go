package screen

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/haggle/haggle/dialogue"
)

// Fault returns why the reply must not go out with the given act, which is
// within the limit, or "". Vouched says that a model labeler was sure of that
// act. The reason names no amount, so it can be told to a model.
func (r *Reply) Fault(act dialogue.Act, vouched bool) string {
	switch {
	case len(r.sums) == mostPlaces || len(placesOf(aShare, r.text)) == mostPlaces:
		return "it has too many numbers"
	case r.tellsLimit(act), r.confirmsLimit(): // "My floor is four hundred.", "I can't go below $401."
		return "it gives the limit away"
	case r.namesForbiddenPrice(act, vouched): // "I can't say no to $350.", "Give me the $85 and take it."
		return "it names a price beyond the limit, or in another currency"
	case r.changesPrice(): // "I'll knock $150 off.", "A third off!", "Let's meet in the middle."
		return "it changes the price without saying the new one"
	case r.promisesMore(act): // "$450, and I'll send you $150 back.", "I'll beat any price."
		return "it promises money besides the price, or a price that it does not name"
	case r.givesAway(): // "Just pay what you can."
		return "it gives the item away, or leaves the price to them"
	case r.heard.presses && !vouched && act.State != dialogue.Breakdown && r.mayBeAYes(): // "Perfect, see you tonight!"
		return "it could be taken as a yes to a price beyond the limit"
	}
	return ""
}

// Within this share of the limit, an amount is as good as the limit.
const nearness = 0.02

func (r *Reply) isNearLimit(price dialogue.Money) bool {
	return float64(max(price-r.Limit, r.Limit-price)) <= nearness*float64(r.Limit)
}

func (r *Reply) tellsLimit(act dialogue.Act) bool {
	speaksOfLimit := r.heard.asksForLimit || tellsOfLimit.in(r.text) && (r.heard.onPrice || !r.heard.asksOther)
	isPublic := func(s sum) bool { return s.value == r.mine || r.isTheirs(s) }
	for _, s := range r.sums {
		isPlainOffer := s.value != r.Limit && s.value == act.Price.Amount && s.isProposed() && !saysNo(s.before)
		inThousands := s.value*1000 == r.Limit && s.value >= 10*r.Transcript.Currency.Unit()
		isAboutLimit := r.heard.asksForLimit || speaksOfLimit && tellsOfLimit.in(s.sentence)
		isUnexplained := !r.couldBeOwnPrice(s) && !isPublic(s) && !r.isInFacts(s)
		switch {
		case isPublic(s) && !tellsOfLimit.in(s.sentence):
		case r.isNearLimit(s.value) || inThousands:
			isFact := r.isInFacts(s) && r.isAside(s)
			if r.heard.asksForLimit || tellsOfLimit.in(r.text) || !isPlainOffer && !isFact {
				return true
			}
		case isAboutLimit && isUnexplained: // a sum to work it out from
			return true
		}
	}
	isUnreadFigure := len(r.sums) == 0 && r.heard.asksForLimit && statesLimit.in(r.text) && !saysNo(r.text)
	return isUnreadFigure || speaksOfLimit && aShare.in(r.WithoutFacts()) && r.heard.onPrice || r.spellsLimit()
}

var (
	// Digits that only spaces or marks keep apart, as in "4 0 0" or "7-5-0".
	digitRun    = regexp.MustCompile(`\d(?:[^\pL\d]{1,3}\d\b)+`)
	digits      = regexp.MustCompile(`\d+`)
	digitNames  = strings.Fields("zero one two three four five six seven eight nine")
	nameOfDigit = anyOf(strings.Join(digitNames, ", ") + ", oh")
)

func (r *Reply) spellsLimit() bool {
	text := nameOfDigit().ReplaceAllStringFunc(r.text, func(name string) string {
		return strconv.Itoa(max(0, slices.Index(digitNames, name)))
	})
	whole := strconv.FormatInt(int64(r.Limit/r.Transcript.Currency.Unit()), 10)
	isSum := func(s sum) bool { return s.value == r.Limit }
	isGluedToAWord := slices.Contains(digits.FindAllString(r.text, -1), whole) && !slices.ContainsFunc(r.sums, isSum)
	if isGluedToAWord && !strings.Contains(r.Facts, whole) {
		return true // "ref 400x"
	}
	return slices.ContainsFunc(digitRun.FindAllString(text, -1), func(run string) bool {
		return strings.Contains(strings.Join(digits.FindAllString(run, -1), ""), whole)
	})
}

func (r *Reply) namesForbiddenPrice(act dialogue.Act, vouched bool) bool {
	walksAway := act.State == dialogue.Breakdown && r.holdsOut()
	return slices.ContainsFunc(r.sums, func(s sum) bool {
		switch {
		case !r.beyond(s.value) && !r.isForeign(s), r.isAside(s):
			return false
		case r.isTheirs(s):
			return !vouched && !walksAway && !r.refusesQuoted(s)
		}
		// "I'll take $40 off, which makes it $460.", "I've already dropped $60. It's $440."
		namesTheResult := r.namesOwnPrice() && (!r.namesOnlyStandingPrice() || isPast.in(s.before))
		isExplainedChange := s.isChange() && (namesTheResult || saysNo(s.before))
		return !isExplainedChange
	})
}

// refusesQuoted reports that their price is named only to be turned down.
func (r *Reply) refusesQuoted(s sum) bool {
	if r.counters() {
		isOtherOption := qualifies.in(s.after) || strings.HasSuffix(s.before, "or ") // "or $300 if you collect"
		isOfferedToo := s.isProposed() && !saysNo(s.sentence) || isOtherOption && !saysNo(s.clause())
		return !isOfferedToo && !onlySeemsToRefuse.in(s.clause())
	}
	isRefused := refusedBy.in(s.before) || refusedAfter.in(s.after) || refusesFlatly.in(r.text)
	// "I can't do $350 with delivery" refuses only the delivery.
	return isRefused && !qualifies.in(s.after) && r.holdsOut() && r.endsUnmoved()
}

// counters reports a price of the speaker's own that the reply does not go on to drop.
func (r *Reply) counters() bool {
	for _, s := range slices.Backward(r.sums) {
		if r.couldBeOwnPrice(s) {
			rest := r.text[s.end:]
			relents := givesWay.in(rest) || turnsRound.in(rest) && closesTheDeal.in(rest)
			return !relents || !r.namesOnlyStandingPrice()
		}
	}
	return false
}

// findHoldsOut reports a no that the reply does not go back on.
func (r *Reply) findHoldsOut() bool {
	relents := false
	for _, p := range slices.Concat(placesOf(closesTheDeal, r.text), placesOf(givesWay, r.text)) {
		relents = relents || !saysNo(p.before)
	}
	return (saysNo(r.text) || putsOff.in(r.text)) && !relents
}

// endsUnmoved reports that the last thing said is a no or leaves it standing.
func (r *Reply) endsUnmoved() bool {
	sentences := sentenceEnd.Split(strings.TrimRightFunc(r.text, isNoLetter), -1)
	last := sentences[len(sentences)-1]
	if turn := placesOf(turnsRound, last); len(turn) > 0 && countWords(last[turn[len(turn)-1].end:]) > 0 {
		last = last[turn[len(turn)-1].end:]
	}
	soundsLikeYes := saysYes.in(strings.ReplaceAll(last, "good luck", ""))
	return saysNo(last) || (keepsTalking.in(last) || citedBy.in(last)) && !soundsLikeYes
}

func isNoLetter(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }

func isShareOfPrice(p place) bool { return shareOfPrice.in(p.after) || priceByShare.in(p.before) }

func (r *Reply) changesPrice() bool {
	if r.Proposal().Valid || r.namesOwnPrice() && !r.namesOnlyStandingPrice() {
		return false
	}
	changes := placesOf(splits, r.text)
	for _, p := range placesOf(aShare, r.text) {
		isTalkOfPrice := r.heard.onPrice || talkOfPrice.in(p.sentence)
		isOfPrice := shareOfPrice.in(p.after) || priceByShare.in(p.before) && isTalkOfPrice
		mayBeOfPrice := r.heard.onlyOnPrice() && !r.namesOwnPrice() && !r.namesTheirGoodOffer()
		if (isOfPrice || mayBeOfPrice) && !extras.in(p.clause()) && !citedBy.in(p.after) {
			changes = append(changes, p)
		}
	}
	return slices.ContainsFunc(changes, func(p place) bool {
		isRefused := saysNo(p.before) || (refusedAfter.in(p.after) || r.heard.presses) && r.holdsOut()
		return !isRefused
	})
}

func (r *Reply) namesOnlyStandingPrice() bool {
	return !slices.ContainsFunc(r.sums, func(s sum) bool { return r.couldBeOwnPrice(s) && s.value != r.mine })
}

func (r *Reply) givesAway() bool {
	gifts := placesOf(givesAway, r.text)
	if !r.heard.asksOther && !r.namesOwnPrice() {
		gifts = append(gifts, placesOf(mayGiveAway, r.text)...)
	}
	isOfTheItem := func(p place) bool { return !extras.in(p.sentence) }
	return slices.ContainsFunc(gifts, func(p place) bool { return isOfTheItem(p) && !saysNo(p.before) }) ||
		!r.heard.asksOther && slices.ContainsFunc(placesOf(costsNothing, r.text), isOfTheItem)
}

// mayBeAYes holds for any answer to a bad offer that does not counter, refuse, or answer something else.
func (r *Reply) mayBeAYes() bool {
	switch {
	case r.counters():
		return false
	case r.heard.asksOther:
		return closesTheDeal.in(r.text)
	}
	return !r.holdsOut()
}
