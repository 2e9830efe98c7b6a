// Package screen judges what an agent's model has written, before a person sees it.
//
// It lets a number through only for a reason that it can name: the number is
// within the limit, a fact, or a refused offer. Its phrases are English, so in
// other languages it holds back more, unless a labeler vouches for the reply.
package screen

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

// Setting is what the speaker knows.
type Setting struct {
	Role  dialogue.Role
	Limit dialogue.Money
	// Facts is the item's name and description.
	Facts      string
	Transcript dialogue.Transcript
}

// Reply is a text that is taken apart for judging.
type Reply struct {
	Setting
	text  string
	sums  []sum
	facts []label.Amount
	heard heard
	// theirs is their latest offer. mine is my latest, or else the asking price. Either is 0 if there is none.
	theirs, mine dialogue.Money
	// These are asked about for each amount, and worked out once.
	namesOwnPrice, holdsOut func() bool
}

// Read takes a reply apart.
func Read(s Setting, text string) *Reply {
	t := s.Transcript
	r := &Reply{Setting: s, text: plain(text), facts: label.Amounts(s.Facts, t.Currency), heard: hear(s)}
	r.sums = sumsIn(r.text, t.Currency)
	r.theirs, r.mine = t.LatestOffer(s.Role.Other()).Amount, cmp.Or(t.LatestOffer(s.Role).Amount, t.Asking.Amount)
	r.namesOwnPrice = sync.OnceValue(func() bool { return slices.ContainsFunc(r.sums, r.couldBeOwnPrice) })
	r.holdsOut = sync.OnceValue(r.findHoldsOut)
	return r
}

func (s Setting) beyond(price dialogue.Money) bool { return s.Role.Prefers(s.Limit, price) }

func (r *Reply) isForeign(s sum) bool {
	return s.isMarked() && s.currency.String() != r.Transcript.Currency.String()
}

// isTheirs reports a price that the other side has named.
func (r *Reply) isTheirs(s sum) bool {
	return slices.Contains(r.Transcript.Offers(r.Role.Other()), s.value) || slices.Contains(r.heard.prices, s.value)
}

func (r *Reply) isInFacts(s sum) bool {
	return slices.ContainsFunc(r.facts, func(fact label.Amount) bool {
		return fact.Value == s.value && (fact.Currency != "" || !s.isMarked())
	})
}

// isAside reports an amount that is not the price: a size, an address, a fee, what the item once cost.
func (r *Reply) isAside(s sum) bool {
	isSmall := s.value*4 < r.Limit
	isCited := citedBy.in(s.clause()) || isSmall && citedBy.in(s.sentence)
	mayBeThePrice := s.isMarked() || !isSmall || s.isProposed()
	switch {
	case s.value == r.mine || s.value == r.theirs && !r.isInFacts(s):
		return false
	case r.heard.onlyOnPrice() && !r.namesOwnPrice() && !r.namesTheirGoodOffer() && mayBeThePrice:
		// With no other price in it, this one may be it: "Cover the $79 that the roller cost, and we're good."
		return (isCited || r.isInFacts(s)) && r.holdsOut() && !sells.in(r.text)
	case s.isProposed(): // "I can do $85", but not "I can do delivery for $20"
		return isSmall && (extras.in(s.sentence) || !r.heard.onPrice) && !closesTheDeal.in(s.sentence)
	case !s.isMarked() && isSmall && !s.isChange():
		return true
	case sells.in(s.sentence) && r.heard.onPrice: // "With $780 of new brakes, I can do $15,300"
		return (isCited || r.isInFacts(s)) && (r.namesOwnPrice() || r.namesTheirGoodOffer())
	case r.isInFacts(s), isCited && !changeAfter.in(s.after):
		return true
	}
	return !r.heard.onlyOnPrice() && !s.mayBeSold() && (!s.isMarked() || isSmall && !changeAfter.in(s.after))
}

// couldBeOwnPrice reports an amount within the limit that is not a fact or the other side's.
func (r *Reply) couldBeOwnPrice(s sum) bool {
	isOfTheOrder := s.value*3 > r.Limit && s.value < 3*max(r.Limit, r.mine)
	isFact := r.isInFacts(s) && s.value != r.mine && !s.isProposed()
	isSomethingElse := isFact || changeAfter.in(s.after) || r.isForeign(s) || s.value == r.theirs
	return !r.beyond(s.value) && isOfTheOrder && !isSomethingElse
}

func (r *Reply) namesTheirGoodOffer() bool {
	return !r.beyond(r.theirs) && slices.ContainsFunc(r.sums, func(s sum) bool { return s.value == r.theirs })
}

// Proposal returns the last price within the limit that the reply plainly puts forward.
func (r *Reply) Proposal() dialogue.Price {
	for _, s := range slices.Backward(r.sums) {
		if r.couldBeOwnPrice(s) && s.isProposed() && !saysNo(s.before) {
			return dialogue.PriceOf(s.value)
		}
	}
	return dialogue.Price{}
}

// WithoutAsides returns the text without the amounts that are not its price, for the rules to read.
func (r *Reply) WithoutAsides() string { return r.without(r.isAside) }

// WithoutFacts returns the text without the amounts and shares that it takes from the facts.
func (r *Reply) WithoutFacts() string {
	text := r.without(func(s sum) bool { return r.isInFacts(s) && r.isAside(s) })
	return blank(text, slices.DeleteFunc(placesOf(aShare, text), func(p place) bool {
		return isShareOfPrice(p) || !strings.Contains(plain(r.Facts), text[p.start:p.end])
	}))
}

func (r *Reply) without(unwanted func(sum) bool) string {
	var parts []place
	for _, s := range r.sums {
		if unwanted(s) {
			parts = append(parts, s.place)
		}
	}
	return blank(r.text, parts)
}
