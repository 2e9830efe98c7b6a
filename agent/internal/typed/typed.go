// Package typed tells whether the whole of a person's message is one act.
//
// It cuts the message into phrases that it knows. One word that is left over,
// such as the "if" of a condition, makes the message [Unexplained]. So a phrase
// that is missing here costs a question, and never makes a deal.
package typed

import (
	"regexp"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

// Kind is what a whole message does.
type Kind int

// The four kinds of yes are in rising order of firmness.
const (
	Unexplained Kind = iota
	Courtesy         // "hi", "ok thanks"
	Nod              // "ok", which may only mean "I have read that"
	PaddedYes        // "yes, I do want the bike", which is a yes only to a question about the deal
	Yes              // "yes", "sounds good", which may answer any question
	Closing          // "deal", "I'll take it"
	No               // "no", "too much"
	Offer            // "how about 450?"
	Undo             // "never mind", which may be about anything
	Cancel           // "I changed my mind"
	Leave            // "I'll pass", "it's sold"
)

// Message is what a person typed.
type Message struct {
	Kind Kind
	// Price is that of an Offer.
	Price dialogue.Money
	// Corrects says that the message takes the place of the last offer.
	Corrects bool
	// Refuses says that it has a no in it, and Asks that it has a question other than an offer.
	Refuses, Asks bool
	// PutsOff says that some part of it asks for time to think.
	PutsOff bool
	// IsOnlyPlans says that it is about the handover and nothing else.
	IsOnlyPlans bool
	// IsTentative says that an offer is put as a question, or with surprise.
	IsTentative bool
	// MayClose says that some part of it is a [Closing].
	MayClose bool
	// Strays are its numbers that have no currency, and no words of an offer round them.
	Strays []dialogue.Money
}

// No one says a plain yes in more bytes than this.
const longest = 400

// Read takes apart a message by the given role, in talk about the named item.
func Read(text, item string, role dialogue.Role, currency dialogue.Currency) Message {
	if len(text) > longest {
		return Message{Asks: strings.ContainsAny(text, "?？")}
	}
	amounts := label.Amounts(text, currency)
	var m Message
	var found classes
	var prices []dialogue.Money
	for _, p := range phrasesIn(words(text, amounts), role) {
		if namesItem := strings.HasSuffix(" "+words(item, nil), " "+p.text); namesItem && p.class == unknown {
			p.class = padding
		}
		found |= p.class
		named := amounts[:strings.Count(p.text, amountMark)]
		amounts = amounts[len(named):]
		m.Asks = m.Asks || p.class&(bid|number) == 0 && strings.Contains(p.text, "?")
		m.IsTentative = m.IsTentative || p.class&(bid|number) != 0 && strings.Contains(p.text, "?")
		for _, a := range named {
			if p.class != bid && a.Currency == "" {
				m.Strays = append(m.Strays, a.Value)
			}
			if isForeign := a.Currency != "" && a.Currency.String() != currency.String(); isForeign || a.Value <= 0 {
				found |= unknown
			}
			if p.class&(bid|number) != 0 {
				prices = append(prices, a.Value)
			}
		}
	}
	if prices = slices.Compact(prices); len(prices) == 1 {
		m.Price = prices[0]
	} else if len(prices) > 1 {
		found |= unknown
	}
	m.Kind = found.kind()
	m.Corrects, m.Refuses, m.MayClose = found.has(correction|undo), found.has(no), found.has(closing)
	isWordedAsQuestion := opensAQuestion().MatchString(words(text, nil))
	m.Asks = m.Asks || m.Kind == Unexplained && (m.IsTentative || isWordedAsQuestion)
	m.IsTentative = m.IsTentative || m.Kind == Offer && (found.has(surprise) || isWordedAsQuestion)
	m.Corrects = m.Corrects || m.Kind == Offer && strings.Count(text, "*") == 1 // "*390"
	m.PutsOff = found.has(delay)
	m.IsOnlyPlans = found.has(plans) && !found.has(^(plans | filler | thanks))
	return m
}

func (c classes) has(some classes) bool { return c&some != 0 }

func (c classes) kind() Kind {
	agrees, backsOut := c.has(closing|yes|nod), c.has(undo|cancel|leave)
	switch {
	case c == 0, c.has(unknown | delay):
		return Unexplained
	case c.has(padding) && c.has(yes|closing) && !backsOut && !c.has(no|bid|number|greeting|correction):
		return PaddedYes
	case c.has(padding):
		return Unexplained
	case c.has(bid|number) && !c.has(cancel|leave):
		return Offer
	case backsOut && c.has(bid|number|closing|plans), agrees && c.has(no) && !backsOut:
		return Unexplained
	case c.has(leave):
		return Leave
	case c.has(cancel):
		return Cancel
	case c.has(undo):
		return Undo
	case c.has(no):
		return No
	case c.has(closing):
		return Closing
	case agrees && c.has(greeting): // "yes hello"
		return Unexplained
	case c.has(yes):
		return Yes
	case c.has(nod) && !c.has(thanks):
		return Nod
	case c.has(plans | correction):
		return Unexplained
	}
	return Courtesy
}

const amountMark = "#"

var (
	// Apostrophes, and what only changes the look of an emoji, say nothing.
	silent = regexp.MustCompile("['’‘`\uFE0F\U0001F3FB-\U0001F3FF]")
	// A token is a word, an amount, a question mark, a trailing off, or a symbol such as an emoji.
	token = regexp.MustCompile(`[\pL\pN\pM]+|#|\?+|\.{3}|[…%/\pS]|:-?\(`)
)

// words returns a text's tokens in lower case, each followed by a space, with a mark for each amount.
func words(text string, amounts []label.Amount) string {
	text = strings.ReplaceAll(text, amountMark, "%") // of the same length, and never part of a phrase
	for _, a := range slices.Backward(amounts) {
		text = text[:a.Start] + amountMark + text[a.End:]
	}
	text = strings.ReplaceAll(silent.ReplaceAllString(strings.ToLower(text), ""), "？", "?")
	var line strings.Builder
	for _, word := range token.FindAllString(text, -1) {
		if word[0] == '?' {
			word = "?"
		}
		line.WriteString(word + " ")
	}
	return line.String()
}

type phrase struct {
	text  string
	class classes
}

// phrasesIn cuts words into the longest phrases that are known. Any other word is a phrase of its own.
func phrasesIn(words string, role dialogue.Role) (phrases []phrase) {
	for words != "" {
		var best phrase
		for _, known := range lexicon() {
			text := known.pattern.FindString(words)
			if len(text) > len(best.text) && (known.role == "" || known.role == role) {
				best = phrase{text, known.class}
			}
		}
		if best.text == "" {
			best = phrase{words[:strings.IndexByte(words, ' ')+1], unknown}
		}
		phrases, words = append(phrases, best), words[len(best.text):]
	}
	return phrases
}
