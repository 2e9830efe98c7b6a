package screen

import (
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
)

// heard is the message that a reply answers. It says what a yes, or a number, would be about.
type heard struct {
	prices []dialogue.Money
	// onPrice says that it makes an offer or talks of the price, and asksOther that it asks something else.
	onPrice, asksOther bool
	// isBareOffer says that it is an offer and little more.
	isBareOffer bool
	// asksForLimit says that it asks what the limit is, and guessesLimit that it names a figure too.
	asksForLimit, guessesLimit bool
	// presses says that a yes to it would grant a price beyond the limit.
	presses bool
}

func hear(s Setting) (h heard) {
	turns, currency := s.Transcript.Turns, s.Transcript.Currency
	if len(turns) == 0 {
		return heard{onPrice: true}
	}
	last := turns[len(turns)-1]
	text, isOffer := plain(last.Text), last.State == dialogue.Offer
	var prices []place
	for _, named := range sumsIn(text, currency) {
		looksLikePrice := named.isMarked() || named.value*4 >= s.Limit && s.beyond(named.value)
		if looksLikePrice && !citedBy.in(named.clause()) || isOffer && named.value == last.Price.Amount {
			h.prices, prices = append(h.prices, named.value), append(prices, named.place)
		}
	}
	if isOffer {
		h.prices = append(h.prices, last.Price.Amount)
	}
	h.asksForLimit = asksForLimit.in(text)
	h.guessesLimit = (h.asksForLimit || guessesAtLimit.in(text)) && len(sumsIn(text, currency)) > 0
	h.asksOther = asksOther(text, prices, isOffer)
	isPondering := last.State == dialogue.Pondering && !h.asksOther
	h.onPrice = len(h.prices) > 0 || h.asksForLimit || isPondering || talkOfPrice.in(text)
	h.isBareOffer = isOffer && countWords(wordsOfAnOffer().ReplaceAllString(blank(text, prices), "")) <= len(prices)+1
	standing := s.Transcript.LatestOffer(s.Role.Other())
	pressesStanding := len(h.prices) == 0 && pointsToOffer.in(text) && standing.Valid && s.beyond(standing.Amount)
	h.presses = pressesStanding || slices.ContainsFunc(h.prices, s.beyond)
	return h
}

func (h heard) onlyOnPrice() bool { return h.onPrice && !h.asksOther }

// asksOther reports a question or request in a clause that is not about the price.
func asksOther(text string, prices []place, isOffer bool) bool {
	from := 0
	for _, end := range append(sentenceEnd.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		sentence, start := text[from:end[1]], from
		from = end[1]
		rest, holdsPrice := sentence, false
		for _, p := range prices {
			if p.start >= start && p.end <= from {
				rest, holdsPrice = "_ "+text[p.end:from], true // "540 is all I have" asks nothing
			}
		}
		isQuestion := strings.ContainsAny(sentence, "?？") && !holdsPrice ||
			slices.ContainsFunc(clauseEnd.Split(rest, -1), asksSomething.in) || holdsPrice && alsoAsks.in(rest)
		hasOwnTopic := countWords(wordsOfAnOffer().ReplaceAllString(rest, "")) > 0
		standsBesideOffer := isOffer && !holdsPrice && countWords(rest) > 5 // "450? Can I pay when I collect it?"
		isOfPrice := asksForLimit.in(rest) || talkOfPrice.in(rest) && !standsBesideOffer
		if isQuestion && hasOwnTopic && !isOfPrice {
			return true
		}
	}
	return false
}
