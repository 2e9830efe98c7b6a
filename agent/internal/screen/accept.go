package screen

import (
	"slices"
	"strings"
	"unicode"
)

// Accepts reports whether a reply that the rules read as a yes takes the price.
// Praise for it does not, and nor does a yes to a question about delivery.
func (r *Reply) Accepts(sure bool) bool {
	takesTheirPrice := func(s sum) bool {
		followsAYes := !r.heard.asksOther && r.opensWithYes() && !saysNo(r.text) && !r.namesOwnPrice()
		isTaken := takenAfter.in(s.after) || takenBy.in(s.before) || followsAYes
		return s.value == r.theirs && isTaken && !saysNo(s.clause())
	}
	closes := slices.ContainsFunc(placesOf(closesTheDeal, r.text), func(p place) bool { return !saysNo(p.before) })
	switch {
	case putsOff.in(r.text), wantsMore.in(r.text):
		return false
	case slices.ContainsFunc(r.sums, takesTheirPrice):
		return true
	case r.heard.asksOther:
		return closes && r.namesTheirGoodOffer()
	case !strings.ContainsFunc(r.text, isLatin): // Japanese, which only the rules read
		return sure
	}
	return r.heard.onPrice && closes || r.heard.isBareOffer && r.isOnlyAYes()
}

// MayAccept reports an answer to a good offer that neither refuses it, counters it nor speaks of something else.
func (r *Reply) MayAccept() bool {
	answersGoodOffer := slices.Contains(r.heard.prices, r.theirs) && !r.beyond(r.theirs) && !r.heard.asksOther
	return answersGoodOffer && !r.namesOwnPrice() && r.Agrees()
}

// Agrees reports a reply that says yes or names their offer, and does not refuse.
func (r *Reply) Agrees() bool { return !r.holdsOut() && (r.opensWithYes() || r.namesTheirGoodOffer()) }

func hasOnlyWordsOfAYes(text string) bool {
	return countWords(wordsOfAYes().ReplaceAllString(text, "")) == 0
}

func isLatin(c rune) bool { return unicode.Is(unicode.Latin, c) }

func (r *Reply) opensWithYes() bool {
	first := firstPart(r.text, sentenceEnd)
	return saysYes.in(first) || givesWay.in(first) || closesTheDeal.in(first) || hasOnlyWordsOfAYes(first)
}

// isOnlyAYes holds for "Sure, that works. When can you come?", and not for "Sure! It's still available."
func (r *Reply) isOnlyAYes() bool {
	first := firstPart(r.text, sentenceEnd)
	rest := r.text[len(first):]
	return saysYes.in(first) && hasOnlyWordsOfAYes(first) && !talkOfItem.in(rest) && !saysNo(rest)
}
