package label

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	wordToken   tokenKind = iota // a run of letters, or one ideograph or kana
	digitsToken                  // digits with any separators inside them
	markToken                    // any other character, or a line break
)

// token is a piece of text in lower case and plain width, without apostrophes.
type token struct {
	text       string
	start, end int // bytes of the original
	kind       tokenKind
	spaced     bool   // white space precedes it
	entry      *entry // nil for a word that the lexicon lacks
}

func (t token) is(c class) bool { return t.entry != nil && t.entry.class&c != 0 }

// tokenAt returns tokens[i], or a blank mark if i lies beyond either end.
func tokenAt(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{kind: markToken, spaced: true}
	}
	return tokens[i]
}

func fold(r rune) rune {
	switch {
	case 'A' <= r && r <= 'Z':
		return r + 'a' - 'A'
	case r < utf8.RuneSelf:
		return r
	case '！' <= r && r <= '～':
		return unicode.ToLower(r - '！' + '!')
	}
	switch r {
	case '’', '‘':
		return '\''
	case '–', '−', '〜':
		return '-'
	case '￥':
		return '¥'
	}
	return unicode.ToLower(r)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// Scripts from U+2E80 up are written without spaces, so each character is a token.
func isLetter(r rune) bool {
	return 'a' <= r && r <= 'z' || r >= utf8.RuneSelf && r < 0x2E80 && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// Emphasis, quotation marks and invisible characters carry no meaning here.
func isIgnored(r rune) bool {
	switch r {
	case '*', '_', '`', '"', '\\', '\'', '“', '”', '「', '」':
		return true
	}
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

// isInchMark reports the mark in 36", as against one that closes a quotation.
func isInchMark(text string, i int) bool {
	if text[i] != '"' || i == 0 || !isDigit(rune(text[i-1])) {
		return false
	}
	before := " " + text[max(0, i-60):i]
	return !strings.Contains(before, ` "`)
}

func runeAt(text string, i int) (rune, int) {
	switch {
	case i >= len(text):
		return 0, 0
	case 'a' <= text[i] && text[i] <= 'z', text[i] == ' ':
		return rune(text[i]), 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return fold(r), size
}

// split returns a text's tokens, not yet looked up.
func split(text string) []token {
	tokens := make([]token, 0, len(text)/4+4)
	folded := make([]byte, 0, len(text))
	ends := make([]int, 0, cap(tokens))
	spaced := true
	for i := 0; i < len(text); {
		if text[i] == ' ' {
			spaced, i = true, i+1
			continue
		}
		r, size := runeAt(text, i)
		if n := stageDirection(text, i); n > 0 {
			spaced, i = true, i+n
			continue
		}
		if blank := r != '\n' && unicode.IsSpace(r); blank || isIgnored(r) && !isInchMark(text, i) {
			spaced, i = spaced || blank, i+size
			continue
		}
		t := token{start: i, kind: markToken, spaced: spaced}
		next, _ := runeAt(text, i+size)
		switch {
		case isDigit(r) || r == '.' && isDigit(next) && (spaced || text[i-1] == '$'):
			t.kind = digitsToken
			folded, i = scanDigits(folded, text, i)
		case isLetter(r):
			t.kind = wordToken
			folded, i = scanWord(folded, text, i)
		default:
			if unicode.IsLetter(r) {
				t.kind = wordToken
			}
			folded, i = utf8.AppendRune(folded, r), i+size
		}
		t.end, spaced = i, r == '\n'
		tokens, ends = append(tokens, t), append(ends, len(folded))
	}
	all, start := string(folded), 0
	for i, end := range ends {
		tokens[i].text, start = all[start:end], end
	}
	return tokens
}

// stageDirection returns the length of a gesture such as *shakes head* at i, or 0.
// Emphasis is told apart by its double stars, its single word or its digits.
func stageDirection(text string, i int) int {
	if text[i] != '*' || i > 0 && text[i-1] == '*' {
		return 0
	}
	inside, _, closed := strings.Cut(text[i+1:min(len(text), i+120)], "*")
	isSpeech := strings.ContainsFunc(inside, unicode.IsDigit) || strings.ContainsAny(inside, ".!?\n")
	if !closed || !strings.Contains(strings.TrimSpace(inside), " ") || isSpeech {
		return 0
	}
	return len(inside) + 2
}

func scanWord(folded []byte, text string, i int) ([]byte, int) {
	for {
		for ; i < len(text) && 'a' <= text[i] && text[i] <= 'z'; i++ {
			folded = append(folded, text[i])
		}
		r, size := runeAt(text, i)
		if r == '\'' {
			if next, _ := runeAt(text, i+size); isLetter(next) {
				i += size
				continue
			}
		}
		if !isLetter(r) {
			return folded, i
		}
		folded, i = utf8.AppendRune(folded, r), i+size
	}
}

// scanDigits writes every grouping mark other than a point or comma as an apostrophe.
func scanDigits(folded []byte, text string, i int) ([]byte, int) {
	for {
		r, size := runeAt(text, i)
		next, _ := runeAt(text, i+size)
		switch {
		case isDigit(r), (r == ',' || r == '.') && isDigit(next):
		case (r == '\'' || r == '\u00a0' || r == '\u202f' || r == '\u2009') && startsGroup(text, i+size):
			r = '\''
		case r == ' ' && startsGroup(text, i+size) && (next == '0' || endsInEuros(text, i+size)):
			r = '\''
		default:
			return folded, i
		}
		folded, i = append(folded, byte(r)), i+size
	}
}

// startsGroup reports whether exactly three digits stand at i.
func startsGroup(text string, i int) bool {
	for n := range 4 {
		r, size := runeAt(text, i)
		if isDigit(r) != (n < 3) {
			return false
		}
		i += size
	}
	return true
}

// endsInEuros reports whether the number at i runs on to a euro sign, the one
// setting in which a plain space commonly groups thousands.
func endsInEuros(text string, i int) bool {
	for range 16 {
		r, size := runeAt(text, i)
		if !isDigit(r) && r != ',' && !unicode.IsSpace(r) {
			return r == '€'
		}
		i += size
	}
	return false
}
