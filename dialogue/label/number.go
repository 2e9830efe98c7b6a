package label

import (
	"math"
	"strconv"
	"strings"
)

// parseDigits reads digits with separators in any common convention. One point
// before exactly three digits groups thousands, unless pointIsDecimal.
func parseDigits(text string, pointIsDecimal bool) (float64, bool) {
	if len(text) > 32 {
		return 0, false
	}
	whole, fraction := text, ""
	if last := strings.LastIndexAny(text, ".,"); last >= 0 {
		mark, head, tail := text[last], text[:last], text[last+1:]
		mixed := strings.ContainsAny(head, ".,'") && strings.IndexByte(head, mark) < 0
		groups := len(tail) == 3 && strings.Trim(head, "0") != "" && (mark == ',' || !pointIsDecimal && len(head) <= 3)
		if mixed || !groups && strings.IndexByte(head, mark) < 0 {
			whole, fraction = head, tail
			if mark == ',' && len(tail) > 3 {
				return 0, false
			}
		}
	}
	digits := whole
	if strings.ContainsAny(whole, ".,'") {
		groups := strings.FieldsFunc(whole, func(r rune) bool { return !isDigit(r) })
		for i, group := range groups {
			// Groups of two are Indian lakhs and crores.
			if i > 0 && len(group) != 3 && (len(group) != 2 || i == len(groups)-1) {
				return 0, false
			}
		}
		digits = strings.Join(groups, "")
	}
	if fraction != "" {
		digits += "." + fraction
	}
	value, err := strconv.ParseFloat(digits, 64)
	return value, err == nil
}

// number is a quantity in digits, words or both: "1.5k", "two thirty", "1万2千".
type number struct {
	value   float64
	scaled  bool // it has a word such as k, hundred or 万
	spelled bool // it has no digits
	short   bool // it is said as in "nine fifty", which may be 950 or 9.50
}

// numberReader adds up the parts of one number.
type numberReader struct {
	number
	lexicon *lexicon
	tokens  []token
	at      int
	// total has the finished thousands, section the finished hundreds, and
	// pending what no scale word has multiplied yet.
	total, section, pending float64
	small, large            float64 // the latest scale words below and from a thousand up
	started                 bool
}

// readNumber reads the number at tokens[i], and returns the index after it, or i if there is none.
func (l *lexicon) readNumber(tokens []token, i int, marked, pointIsDecimal bool) (number, int) {
	r := numberReader{lexicon: l, tokens: tokens, at: i, number: number{spelled: true}}
	readPart := func() bool {
		return r.digits(pointIsDecimal) || r.numeral() || r.scale(marked) || r.half() || r.point() || r.joiner()
	}
	for r.at < len(tokens) && readPart() {
		r.started = true
	}
	r.value = r.total + r.section + r.pending
	return r.number, r.at
}

func (r *numberReader) token(offset int) token { return tokenAt(r.tokens, r.at+offset) }
func (r *numberReader) word(offset int) string { return r.token(offset).text }

// fits reports whether a value can follow the scale words read so far.
func (r *numberReader) fits(value float64) bool {
	return r.pending == 0 && (r.small == 0 || value < r.small) && (r.large == 0 || value < r.large)
}

func (r *numberReader) digits(pointIsDecimal bool) bool {
	t := r.tokens[r.at]
	if t.kind != digitsToken || r.started && (t.spaced || !r.scaled) {
		return false
	}
	value, ok := parseDigits(t.text, pointIsDecimal || r.lexicon.scales[r.word(1)] > 0)
	if !ok || !r.fits(value) {
		return false
	}
	// "2k5" and "1万5" leave the last scale word unsaid.
	if r.started && len(t.text) == 1 && r.small == 0 && r.lexicon.scales[r.word(1)] == 0 {
		value *= r.large / 10
	}
	r.pending, r.spelled = value, false
	r.at++
	return true
}

func (r *numberReader) numeral() bool {
	value, ok := r.lexicon.numerals[r.word(0)]
	tens := int(r.pending) % 100
	mayBeShort := r.spelled && r.pending < 100 && !r.scaled
	switch {
	case !ok || !r.spelled && r.tokens[r.at].spaced:
		return false
	case r.fits(value):
		r.pending = value
	case r.spelled && value < 10 && tens >= 20 && tens%10 == 0:
		r.pending += value
	case mayBeShort && value >= 10:
		r.pending, r.short = r.pending*100+value, true
	case mayBeShort && value > 0 && (r.word(-1) == "-" || r.pending > 10) && r.pending == math.Trunc(r.pending):
		r.pending += value / 10 // "twelve-five"
	default:
		return false
	}
	r.at++
	return true
}

func (r *numberReader) scale(marked bool) bool {
	word := r.word(0)
	scale := r.lexicon.scales[word]
	abbreviated, isInner := len(word) <= 2, r.token(0).is(innerScale)
	switch {
	case scale == 0, abbreviated && r.pending == 0:
		return false
	case abbreviated && word != "k" && !marked && r.tokens[r.at].spaced: // "5 m" is a length
		return false
	case isInner && (r.small == 0 || scale < r.small):
		r.section, r.small = r.section+orOne(r.pending)*scale, scale
	case !isInner && (r.large == 0 || scale < r.large) && (r.section+r.pending > 0 || !r.started && marked):
		r.total, r.large = r.total+orOne(r.section+r.pending)*scale, scale
		r.section, r.small = 0, 0
	default:
		return false
	}
	r.pending, r.scaled, r.short = 0, true, false
	r.at++
	return true
}

func orOne(value float64) float64 {
	if value == 0 {
		return 1
	}
	return value
}

// half reads "a grand", "half a million" and "and a half".
func (r *numberReader) half() bool {
	l := r.lexicon
	scaleAt := func(offset int) bool { return len(r.word(offset)) > 2 && l.scales[r.word(offset)] > 0 }
	switch {
	case !r.started && r.token(0).is(article) && scaleAt(1):
		r.pending, r.at = 1, r.at+1
	case !r.started && l.fractions[r.word(0)] > 0 && r.token(1).is(article) && scaleAt(2):
		r.pending, r.at = l.fractions[r.word(0)], r.at+2
	case r.started && r.token(0).is(joiner) && r.token(1).is(article) && l.fractions[r.word(2)] > 0:
		if r.pending > 0 {
			r.pending += l.fractions[r.word(2)]
		} else {
			r.total += r.large * l.fractions[r.word(2)]
		}
		r.at += 3
	default:
		return false
	}
	return true
}

// point reads the spelled decimals in "seven point four million".
func (r *numberReader) point() bool {
	digit, ok := r.lexicon.numerals[r.word(1)]
	if !ok || digit > 9 || r.pending == 0 || !r.token(0).is(point) {
		return false
	}
	r.at++
	for place := 0.1; ok && digit <= 9; place /= 10 {
		r.pending += digit * place
		r.at++
		digit, ok = r.lexicon.numerals[r.word(0)]
	}
	return true
}

// joiner steps over the hyphens in "thirty-two" and "four-hundred", the comma in
// "two thousand, five hundred", and the "and" in "a hundred and ten".
func (r *numberReader) joiner() bool {
	next, isNumeral := r.lexicon.numerals[r.word(1)]
	hyphen := r.word(0) == "-" && !r.token(0).spaced && !r.token(1).spaced
	beforeScale := len(r.word(1)) > 2 && r.lexicon.scales[r.word(1)] > 0
	// "Four-five" and "forty-fifty" may be ranges, but "thirteen-fifty" is not.
	couldBeRange := next > r.pending && next <= 2*r.pending && !r.scaled && r.word(2) != "-"
	switch {
	case !r.started || !r.spelled:
		return false
	case hyphen && (beforeScale || isNumeral && !couldBeRange):
	case r.word(0) == "," && isNumeral && r.large > 0 && r.fits(next) && r.token(2).is(innerScale):
	case r.token(0).is(joiner) && isNumeral && r.scaled && r.fits(next):
	default:
		return false
	}
	r.at++
	return true
}
