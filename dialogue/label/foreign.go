package label

import (
	"unicode"
	"unicode/utf8"
)

// familiarity counts the words of a text that are, and are not, English or Japanese.
type familiarity struct{ known, unknown int }

func (u *utterance) familiarity() (f familiarity) {
	ideographs := 0
	for _, t := range u.tokens {
		switch first, _ := utf8.DecodeRuneInString(t.text); {
		case t.kind == markToken && unicode.IsDigit(first): // "٢٥٠٠"
			f.unknown++
		case t.kind != wordToken || t.is(borrowed):
		case first >= 0x2E80 && unicode.In(first, unicode.Hiragana, unicode.Katakana):
			return familiarity{known: len(u.tokens) + plentyOfWords}
		case first >= 0x2E80 && t.entry != nil:
			ideographs++
		case t.entry == nil:
			f.unknown++
		case len(t.text) > 1 || t.text == "i":
			f.known++
		}
	}
	// With no kana, the ideographs that Japanese shares are as likely Chinese.
	if f.unknown > 0 {
		f.unknown += ideographs
	}
	return f
}

// With fewer words of ours than this, a text may be in any language: "ok deal", "no, 300".
const plentyOfWords = 3

func (f familiarity) plainlyOurs() bool { return f.known >= plentyOfWords && f.known > f.unknown }

func (f familiarity) plus(other familiarity) familiarity {
	return familiarity{f.known + other.known, f.unknown + other.unknown}
}

// isForeign reports a text in a language that the rules do not read. One of few
// words takes its language from the turns before it.
func (u *utterance) isForeign(s *situation) bool {
	own := u.familiarity()
	switch {
	case own.plainlyOurs():
		return false
	case own.unknown >= plentyOfWords && own.unknown > 2*own.known:
		return true
	}
	all := own
	for _, text := range s.recent() {
		all = all.plus(read(text, s.currency).familiarity())
	}
	return all.unknown > all.known
}
