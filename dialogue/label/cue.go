package label

import (
	"github.com/haggle/haggle/dialogue"
)

// cue is what a phrase signals. A phrase may signal several things, and only the
// longest phrase at a place counts, so "let me know if" can hide "if".
type cue uint64

const (
	neutral cue = 1 << iota // only hides shorter phrases

	// About the amount that follows.
	proposes  // "how about"
	leans     // "for", "at": proposes, faintly
	redirects // "to": what follows is not the thing quoted, as in "raise my first offer to"
	cites     // "it cost", "retails for"
	quotes    // "your offer of", "instead of"
	budgets   // "my budget is": an offer only if there is no other
	bounds    // "lower than": an offer once negated
	shifts    // "come down by"
	spans     // "between"
	names     // "size", "model": what follows is no price

	// About the amount before.
	proposed    // "is my final offer"
	cited       // "new", "in repairs"
	refused     // "is too low"
	reduced     // "off"
	underAsking // "off the list price"
	raised      // "more"
	measured    // "miles"
	through     // "to", joining a range
	besides     // "and", "or", joining a list

	// About the utterance.
	agrees     // "I accept"
	agreesSolo // "deal", "sold": agrees only as a clause of its own
	approves   // "that works"
	nods       // "ok", "great"
	declines   // "too high"
	hesitates  // "let me think"
	bargains   // "any flexibility"
	holds      // "my offer stands"
	splits     // "split the difference"
	refersBack // "at that price"
	takesAsk   // "full price"
	leaves     // "I'm walking away"
	parts      // "good luck": leaves, faintly
	inquires   // "how old": the speaker is still shopping
	arranges   // "when can I": the speaker has moved on to the handover
	invites    // a yes put as a question: "do we have a deal?"
	closes     // "send the invoice": a yes, straight after an offer
	defers     // "I have to ask first": no price in the utterance is a commitment
	insists    // "only if": a yes with a condition, though no yes is said
	asksPrice  // "how much"
	greets     // "hello"

	// Grammar.
	negates     // "can't"
	disbelieves // "don't think": negates a whole claim, such as "$20 is fair"
	conditions  // "provided"
	threatens   // "otherwise"
	asks        // "do we", opening a question
	contrasts   // "but"; also starts a clause
	divides     // "because"; starts a clause
)

// span is a cue or a figure, in its place.
type span struct {
	cue                  cue
	figure               int // index into figures, or -1
	first, last          int // tokens, inclusive
	clause               int
	negated, disbelieved bool
}

type clause struct {
	sentence int
	words    int  // tokens that are in no cue or figure, fillers aside
	question bool // it is the part of its sentence that asks
}

// utterance is a text taken apart. It holds no judgement yet.
type utterance struct {
	tokens  []token
	figures []figure
	spans   []span
	clauses []clause
	// sentences has, for each sentence, all the cues in it.
	sentences []cue
}

// A negation reaches this many tokens ahead, within its clause.
const negationReach = 9

func read(text string, currency dialogue.Currency) *utterance {
	l := loadLexicon()
	u := &utterance{tokens: tokenize(text), clauses: make([]clause, 1, 12), sentences: make([]cue, 1, 8), spans: make([]span, 0, 24)}
	u.figures = l.findFigures(u.tokens, currency)
	negatedUntil, disbelief, figure := -1, false, 0
	for i := 0; i < len(u.tokens); {
		s, limit := span{figure: -1, first: i, last: i}, len(u.tokens)
		if figure < len(u.figures) {
			limit = u.figures[figure].first
		}
		if i == limit {
			s.figure, s.last = figure, u.figures[figure].last
			figure++
		} else if c, length := l.longestPhrase(u.tokens[i:limit]); c != 0 {
			s.cue, s.last = c, i+length-1
		}
		// "Sounds great can we meet today?" says yes and then asks.
		if s.cue&(contrasts|divides) != 0 || s.cue&asks != 0 && u.justSaid(agrees|approves) {
			u.endClause()
			negatedUntil = -1
		}
		s.clause, s.negated = len(u.clauses)-1, i <= negatedUntil
		s.disbelieved = s.negated && disbelief
		switch {
		case s.cue != 0 || s.figure >= 0:
			u.add(s)
		case u.tokens[i].kind != markToken && !l.fillers[u.tokens[i].text]:
			u.clauses[s.clause].words++
		case u.punctuate(i):
			negatedUntil = -1
		}
		if s.cue&(negates|disbelieves) != 0 {
			negatedUntil, disbelief = s.last+negationReach, s.cue&disbelieves != 0
		} else if s.cue&conditions != 0 {
			negatedUntil = -1
		}
		i = s.last + 1
	}
	return u
}

func (u *utterance) add(s span) {
	c := &u.clauses[s.clause]
	opensClause := c.words == 0 && (len(u.spans) == 0 || u.spans[len(u.spans)-1].clause != s.clause || u.spans[len(u.spans)-1].cue&(contrasts|divides|nods) != 0)
	c.question = c.question || s.cue&asks != 0 && opensClause
	u.sentences[c.sentence] |= s.cue
	u.spans = append(u.spans, s)
}

func (u *utterance) justSaid(c cue) bool {
	n := len(u.spans) - 1
	return n >= 0 && u.spans[n].clause == len(u.clauses)-1 && u.spans[n].cue&c != 0
}

func (u *utterance) endClause() {
	u.clauses = append(u.clauses, clause{sentence: len(u.sentences) - 1})
}

// punctuate ends a clause or sentence at the mark i, and reports whether it did.
func (u *utterance) punctuate(i int) bool {
	switch u.tokens[i].text {
	case "?":
		u.clauses[len(u.clauses)-1].question = true
		fallthrough
	case ".", "!", "\n", "。", "…":
		u.sentences = append(u.sentences, 0)
	case ",", ";", "—", "、", "(", ")":
	case "-":
		if !u.tokens[i].spaced || i+1 < len(u.tokens) && !u.tokens[i+1].spaced {
			return false
		}
	default:
		return false
	}
	u.endClause()
	return true
}

// sentence returns all the cues in the sentence that holds s.
func (u *utterance) sentence(s span) cue { return u.sentences[u.clauses[s.clause].sentence] }
