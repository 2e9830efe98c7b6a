package label

import (
	"maps"
	"strings"
	"sync"

	"github.com/haggle/haggle/dialogue"
)

// language is everything that the rules know of one language. To add one, write
// its table and list it in loadLexicon; the decision itself knows no words.
type language struct {
	numerals  map[string]float64
	scales    map[string]float64
	fractions map[string]float64
	// percents gives each word's worth in percent.
	percents   map[string]float64
	currencies map[string]dialogue.Currency

	// These are lists of words, separated by spaces.
	innerScales string // scales that count within a larger one: "two hundred thousand"
	articles    string // "a" in "a grand"
	points      string // "point" in "seven point four"
	joiners     string // "and" in "a hundred and ten"
	cents       string
	minuses     string
	suffixes    string // may be glued to a price: "50obo"
	fillers     string // skipped inside a phrase: "I can really only do"

	// phrases lists each cue's phrases, separated by commas. "(a|b)" is a choice
	// and "(a|)" is optional. Apostrophes, case and width do not matter.
	phrases map[cue]string
}

// lexicon is all the languages, merged and indexed.
type lexicon struct {
	numerals, scales, fractions, percents map[string]float64
	currencies                            map[string]dialogue.Currency

	innerScales, articles, points, joiners, cents, minuses, suffixes, fillers, startsNumber map[string]bool

	phrases phraseNode
}

// phraseNode is a trie over tokens.
type phraseNode struct {
	cue  cue
	next map[string]*phraseNode
}

var loadLexicon = sync.OnceValue(func() *lexicon { return newLexicon(english, japanese) })

func newLexicon(languages ...language) *lexicon {
	set := func(words func(language) string) map[string]bool {
		all := map[string]bool{}
		for _, lang := range languages {
			for word := range strings.FieldsSeq(words(lang)) {
				all[word] = true
			}
		}
		return all
	}
	l := &lexicon{
		numerals: map[string]float64{}, scales: map[string]float64{}, fractions: map[string]float64{}, percents: map[string]float64{},
		currencies:   map[string]dialogue.Currency{},
		innerScales:  set(func(l language) string { return l.innerScales }),
		articles:     set(func(l language) string { return l.articles }),
		points:       set(func(l language) string { return l.points }),
		joiners:      set(func(l language) string { return l.joiners }),
		cents:        set(func(l language) string { return l.cents }),
		minuses:      set(func(l language) string { return l.minuses }),
		suffixes:     set(func(l language) string { return l.suffixes }),
		fillers:      set(func(l language) string { return l.fillers }),
		startsNumber: set(func(l language) string { return l.articles + " " + l.innerScales }),
	}
	for _, lang := range languages {
		maps.Copy(l.numerals, lang.numerals)
		maps.Copy(l.scales, lang.scales)
		maps.Copy(l.percents, lang.percents)
		maps.Copy(l.currencies, lang.currencies)
		maps.Copy(l.fractions, lang.fractions)
		for _, words := range []map[string]float64{lang.numerals, lang.fractions} {
			for word := range words {
				l.startsNumber[word] = true
			}
		}
		for cue, list := range lang.phrases {
			for pattern := range strings.SplitSeq(list, ",") {
				for _, phrase := range spellOut(pattern) {
					l.phrases.add(tokenize(strings.Join(strings.Fields(phrase), " ")), cue)
				}
			}
		}
	}
	return l
}

// spellOut returns every phrase that a pattern's choices make.
func spellOut(pattern string) []string {
	head, rest, found := strings.Cut(pattern, "(")
	if !found {
		return []string{pattern}
	}
	choices, tail, _ := strings.Cut(rest, ")")
	var phrases []string
	for _, ending := range spellOut(tail) {
		for choice := range strings.SplitSeq(choices, "|") {
			phrases = append(phrases, head+choice+ending)
		}
	}
	return phrases
}

func (n *phraseNode) add(words []token, c cue) {
	if len(words) == 0 {
		return
	}
	for _, word := range words {
		if n.next == nil {
			n.next = map[string]*phraseNode{}
		}
		if n.next[word.text] == nil {
			n.next[word.text] = &phraseNode{}
		}
		n = n.next[word.text]
	}
	n.cue |= c
}

// longestPhrase returns the cues of the longest phrase at the start of tokens, and its length.
func (l *lexicon) longestPhrase(tokens []token) (found cue, length int) {
	node, skipped := &l.phrases, 0
	for i := range tokens {
		next := node.next[tokens[i].text]
		if next == nil {
			if skipped++; i == 0 || skipped > 2 || node.next == nil || !l.fillers[tokens[i].text] {
				break
			}
			continue
		}
		if node = next; node.cue != 0 {
			found, length = node.cue, i+1
		}
	}
	return found, length
}
