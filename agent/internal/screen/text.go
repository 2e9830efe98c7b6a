package screen

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

// plain lowers a text, and drops the markup and invisible characters that would keep its words apart.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '’' || r == '‘':
			return '\''
		case r == '*' || unicode.Is(unicode.Cf, r):
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

var (
	sentenceEnd = regexp.MustCompile(`[.!?]+(\s+|$)|[\n。！？]`)
	clauseEnd   = regexp.MustCompile(`[,;—–]\s|\s-\s|\b(but|though|however)\b|[，、；]`)
)

// place is a part of a text, with what surrounds it.
type place struct {
	start, end int
	sentence   string
	// before and after reach to the ends of its clause.
	before, after string
}

func placeIn(text string, start, end int) place {
	const reach = 160 // bytes; words further off say nothing of it, and would make the work quadratic
	before := lastPart(text[max(0, start-reach):start], sentenceEnd)
	after := firstPart(text[end:min(len(text), end+reach)], sentenceEnd)
	return place{start, end, before + text[start:end] + after, lastPart(before, clauseEnd), firstPart(after, clauseEnd)}
}

func (p place) clause() string { return p.before + " _ " + p.after }

func firstPart(text string, end *regexp.Regexp) string { return end.Split(text, 2)[0] }

func lastPart(text string, end *regexp.Regexp) string {
	parts := end.Split(text, -1)
	return parts[len(parts)-1]
}

// No one bargains with more numbers than this in a message. A reply that has more is held back.
const mostPlaces = 24

func placesOf(p phrases, text string) (found []place) {
	for _, at := range p().FindAllStringIndex(text, mostPlaces) {
		found = append(found, placeIn(text, at[0], at[1]))
	}
	return found
}

// sum is an amount in a text.
type sum struct {
	place
	value    dialogue.Money
	currency dialogue.Currency
}

// sumsIn returns the amounts in a text, leaving out the pronoun "one".
func sumsIn(text string, currency dialogue.Currency) (sums []sum) {
	for _, a := range label.Amounts(text, currency) {
		if written := text[a.Start:a.End]; written != "one" && written != "一" && len(sums) < mostPlaces {
			sums = append(sums, sum{placeIn(text, a.Start, a.End), a.Value, a.Currency})
		}
	}
	return sums
}

func (s sum) isMarked() bool   { return s.currency != "" }
func (s sum) isProposed() bool { return proposedBy.in(s.before) || proposedAfter.in(s.after) }
func (s sum) mayBeSold() bool  { return sells.in(s.sentence) && (s.isMarked() || sells.in(s.clause())) }
func (s sum) isChange() bool   { return changeAfter.in(s.after) || changeBefore.in(s.before) }

// blank replaces parts of a text, which must be in order, by a word that says nothing.
func blank(text string, parts []place) string {
	var out strings.Builder
	from := 0
	for _, p := range parts {
		if p.start >= from {
			out.WriteString(text[from:p.start] + " some ")
			from = p.end
		}
	}
	return out.String() + text[from:]
}

func saysNo(text string) bool { return refuses.in(onlySeemsToRefuse().ReplaceAllString(text, " ")) }

func countWords(text string) int {
	return len(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }))
}
