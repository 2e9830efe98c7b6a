package label

import (
	"maps"
	"strings"
	"sync"

	"github.com/haggle/haggle/dialogue"
)

// language is everything that the rules know of one language. The decision itself knows no words.
type language struct {
	numerals  map[string]float64
	scales    map[string]float64
	fractions map[string]float64
	// percents gives each word's worth in percent.
	percents   map[string]float64
	currencies map[string]dialogue.Currency
	// spellings gives the usual spelling of a word as people type it.
	spellings map[string]string
	// words lists each class's words, separated by spaces.
	words map[class]string
	// phrases lists each cue's phrases, separated by commas. "(a|b)" is a choice
	// and "(a|)" is optional. Apostrophes, case and width do not matter.
	phrases []map[cue]string
}

// class is what a single word can be.
type class uint32

const (
	common     class = 1 << iota // shows that a text is in this language, as every word of a phrase does
	borrowed                     // shows nothing, since other languages use it too: "ok"
	filler                       // skipped inside a phrase: "I can really only do"
	tentative                    // "probably"
	awaiting                     // opens a condition that is only a step still to come
	innerScale                   // a scale that counts within a larger one: "two hundred thousand"
	article                      // "a" in "a grand"
	point                        // "point" in "seven point four"
	joiner                       // "and" in "a hundred and ten"
	cent
	minus
	suffix     // may be glued to a price: "50obo"
	auxiliary  // "does", "how": opens a question
	subject    // "I", "it's": starts a clause after "and"
	determiner // "the", which may stand before a price as well as a size
	copula     // "is"
	vagueScale // "large": a scale of which we cannot be sure
	ofTime     // "at", "by"
	street     // "Avenue"
	startsNumber
)

// entry is what the lexicon knows of one token.
type entry struct {
	text  string
	class class
	id    int32
	// starts has the node of the phrases that start with it, or 0.
	starts [layers]int32
}

// lexicon is all the languages, merged and indexed.
type lexicon struct {
	numerals, scales, fractions, percents map[string]float64
	currencies                            map[string]dialogue.Currency
	entries                               map[string]*entry
	// The trie has no pointers, which the collector would follow all through a run.
	nodes []phraseNode
	edges map[edge]int32
}

type phraseNode struct {
	cue    cue
	goesOn bool
}

// edge leads from a node of the trie of phrases, by a word, to the next.
type edge struct{ node, word int32 }

var loadLexicon = sync.OnceValue(func() *lexicon { return newLexicon(english, japanese) })

func newLexicon(languages ...language) *lexicon {
	l := &lexicon{
		numerals: map[string]float64{}, scales: map[string]float64{}, fractions: map[string]float64{},
		percents: map[string]float64{}, currencies: map[string]dialogue.Currency{}, entries: map[string]*entry{},
		nodes: make([]phraseNode, 1), edges: map[edge]int32{},
	}
	for _, lang := range languages {
		l.add(lang)
	}
	return l
}

func (l *lexicon) entry(text string) *entry {
	if l.entries[text] == nil {
		l.entries[text] = &entry{text: text, class: common, id: int32(len(l.entries))}
	}
	return l.entries[text]
}

func (l *lexicon) add(lang language) {
	maps.Copy(l.numerals, lang.numerals)
	maps.Copy(l.scales, lang.scales)
	maps.Copy(l.percents, lang.percents)
	maps.Copy(l.currencies, lang.currencies)
	maps.Copy(l.fractions, lang.fractions)
	for typed, usual := range lang.spellings {
		l.entries[typed] = l.entry(usual)
	}
	for c, words := range lang.words {
		if c&(article|innerScale) != 0 {
			c |= startsNumber
		}
		for word := range strings.FieldsSeq(words) {
			l.entry(word).class |= c
		}
	}
	for _, words := range []map[string]float64{lang.numerals, lang.fractions} {
		for word := range words {
			l.entry(word).class |= startsNumber
		}
	}
	for word := range lang.scales {
		l.entry(word).class |= borrowed
	}
	for word := range lang.currencies {
		l.entry(word).class |= borrowed
	}
	for _, phrases := range lang.phrases {
		for c, list := range phrases {
			for pattern := range strings.SplitSeq(list, ",") {
				for _, phrase := range spellOut(pattern) {
					words := split(strings.Join(strings.Fields(phrase), " "))
					l.addPhrase(amounts, words, c&aboutAmounts)
					l.addPhrase(stances, words, c&^aboutAmounts|c&neutral)
				}
			}
		}
	}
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

func (l *lexicon) addPhrase(in layer, words []token, c cue) {
	if len(words) == 0 || c == 0 {
		return
	}
	first := l.entry(words[0].text)
	if first.starts[in] == 0 {
		first.starts[in] = l.newNode()
	}
	node := first.starts[in]
	for _, word := range words[1:] {
		next := edge{node, l.entry(word.text).id}
		if l.edges[next] == 0 {
			l.edges[next] = l.newNode()
		}
		l.nodes[node].goesOn, node = true, l.edges[next]
	}
	l.nodes[node].cue |= c
}

func (l *lexicon) newNode() int32 {
	l.nodes = append(l.nodes, phraseNode{})
	return int32(len(l.nodes) - 1)
}

// tokenize splits a text, and looks each token up under its usual spelling.
func (l *lexicon) tokenize(text string) []token {
	tokens := split(text)
	for i := range tokens {
		t := &tokens[i]
		if t.kind == digitsToken {
			continue
		}
		if t.text == "s" && i > 0 && tokens[i-1].kind == digitsToken && tokens[i-1].end < t.start {
			t.text, t.spaced = "is", true // a contraction, as in "60's fine"
		}
		t.entry = l.entries[t.text]
		// "yesss" is "yes".
		for word := t.text; t.entry == nil && len(word) > 2 && len(word) < 20 && word[len(word)-1] == word[len(word)-2]; {
			word = word[:len(word)-1]
			t.entry = l.entries[word]
		}
		if t.entry != nil {
			t.text = t.entry.text
		}
	}
	return tokens
}

// longestPhrase returns the cues of the longest phrase at the start of tokens, and its length.
func longestPhrase(in layer, tokens []token) (found cue, length int) {
	if len(tokens) == 0 || tokens[0].entry == nil || tokens[0].entry.starts[in] == 0 {
		return 0, 0
	}
	l, node, skipped := loadLexicon(), tokens[0].entry.starts[in], 0
	found, length = l.nodes[node].cue, 1
	for i := 1; i < len(tokens) && tokens[i].entry != nil && l.nodes[node].goesOn; i++ {
		next := l.edges[edge{node, tokens[i].entry.id}]
		if next == 0 {
			skipped++
			if skipped > 2 || !tokens[i].is(filler) {
				break
			}
			continue
		}
		node = next
		if l.nodes[node].cue != 0 {
			found, length = l.nodes[node].cue, i+1
		}
	}
	return found, length
}
