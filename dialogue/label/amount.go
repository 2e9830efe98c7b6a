package label

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/haggle/haggle/dialogue"
)

// Amount is a number in a text that could be a sum of money.
type Amount struct {
	// Start and End are byte offsets, and take in any currency sign or word.
	Start, End int
	// Value is as written, in the currency asked about: a bare "232" is 232.00.
	Value dialogue.Money
	// Currency is the one written, or empty for a bare number.
	Currency dialogue.Currency
}

// Amounts finds the numbers in text that could be sums of money, such as
// "$1,250.50", "1.250,50 €", "12k", "two grand" or "23万円". It leaves out
// percentages, times, model names and numbers with a unit. It does not judge
// which of them is an offer; a [Labeler] does.
func Amounts(text string, currency dialogue.Currency) []Amount {
	var found []Amount
	l := loadLexicon()
	for _, f := range l.findFigures(l.tokenize(text), currency) {
		if value, err := currency.FromMajor(f.value); err == nil && !f.percent {
			found = append(found, Amount{Start: f.start, End: f.end, Value: value, Currency: f.currency})
		}
	}
	return found
}

// figure is an amount or a percentage, with its place among the tokens.
type figure struct {
	number
	start, end  int // bytes
	first, last int // tokens, inclusive
	currency    dialogue.Currency
	percent     bool
	closed      bool // a currency follows the number
}

type figureReader struct {
	*lexicon
	tokens []token
	home   dialogue.Currency
	code   string // home, as a token
}

func (l *lexicon) findFigures(tokens []token, home dialogue.Currency) []figure {
	r := figureReader{l, tokens, dialogue.Currency(home.String()), strings.ToLower(home.String())}
	var figures []figure
	for i, floor := 0, 0; i < len(tokens); i++ {
		if t := &tokens[i]; t.kind != digitsToken && (t.kind != wordToken || !t.is(startsNumber)) {
			continue
		}
		f, ok := r.figureAt(i, floor)
		if ok {
			figures = r.withCents(figures, f)
			floor = f.last + 1
		}
		i = max(i, f.last)
	}
	return slices.DeleteFunc(figures, func(f figure) bool { return f.currency == "" && !f.percent && r.isUnit(f.last+1) })
}

func (r figureReader) token(i int) token { return tokenAt(r.tokens, i) }

// currencyAt reads a sign, code or name, and returns it with its length in tokens.
func (r figureReader) currencyAt(i int) (dialogue.Currency, int) {
	word, length := r.token(i).text, 1
	// A name in a script without spaces takes several tokens.
	mayGoOn := len(word) > 1 && word[0] >= utf8.RuneSelf
	for n, joined := 2, word; mayGoOn && n <= 3 && !r.token(i+n-1).spaced; n++ {
		joined += r.token(i + n - 1).text
		if r.currencies[joined] != "" {
			word, length = joined, n
		}
	}
	currency := r.currencies[word]
	switch {
	case word == r.code:
		return r.home, 1
	case isLocalName(word, currency, r.home):
		return r.home, length
	case currency == "", currency != r.home && r.isUnit(i): // "pounds"
		return "", 0
	}
	return currency, length
}

// localNames has the signs and words that several currencies share, or that stand for one only at home.
var localNames = map[string][]dialogue.Currency{
	"$": pesos, "pesos": append([]dialogue.Currency{"PHP"}, pesos...), "¥": {"CNY"}, "元": {"CNY", "TWD", "HKD"},
	"块": {"CNY"}, "r$": {"BRL"}, "reais": {"BRL"}, "c$": {"CAD"}, "a$": {"AUD"}, "s$": {"SGD"}, "hk$": {"HKD"},
	"nt$": {"TWD"}, "nz$": {"NZD"}, "rs": rupees, "rupees": rupees, "r": {"ZAR"}, "rm": {"MYR"}, "rp": {"IDR"},
	"kr": {"SEK", "NOK", "DKK", "ISK"}, "zł": {"PLN"}, "kč": {"CZK"}, "원": {"KRW"}, "руб": {"RUB"}, "tl": {"TRY"},
	"dhs": {"AED"}, "dirhams": {"AED"}, "£": {"EGP"},
}

var (
	pesos  = []dialogue.Currency{"MXN", "ARS", "CLP", "COP", "CUP", "DOP", "UYU", "BRL"}
	rupees = []dialogue.Currency{"INR", "PKR", "LKR", "NPR"}
)

func isLocalName(word string, usual, home dialogue.Currency) bool {
	anotherDollar := usual == dialogue.USD && word != "usd" && word != "us$" && strings.HasSuffix(string(home), "D")
	return anotherDollar || home != dialogue.USD && slices.Contains(localNames[word], home)
}

// currencyBefore reads the sign or code that ends just before token i: "$", "R$", "Rs.", "EUR".
func (r figureReader) currencyBefore(i, floor int) (_ dialogue.Currency, first int) {
	sign, prefix := r.token(i-1), r.token(i-2)
	switch joined := prefix.text + sign.text; {
	case i-2 < floor || sign.spaced || prefix.kind != wordToken:
	case sign.text == "$" && isLocalName(joined, "", r.home), sign.text == "." && isLocalName(prefix.text, "", r.home):
		return r.home, i - 2
	case sign.text == "$" && r.currencies[joined] != "":
		return r.currencies[joined], i - 2
	}
	currency, length := r.currencyAt(i - 1)
	isCode := sign.text == r.code || strings.EqualFold(sign.text, string(currency))
	canLead := sign.kind == markToken || len(sign.text) <= 2 || isCode
	if length != 1 || i <= floor || !canLead {
		return "", i
	}
	return currency, i - 1
}

func (r figureReader) isUnit(i int) bool {
	c, _ := longestPhrase(amounts, r.tokens[i:])
	return c&measured != 0
}

// figureAt reads the figure whose number starts at token i. Tokens before floor are taken.
func (r figureReader) figureAt(i, floor int) (f figure, ok bool) {
	signed := i
	if r.token(i-1).text == "-" && !r.token(i).spaced && i-2 >= floor && r.token(i-2).kind == markToken {
		signed = i - 1 // "$-5"
	}
	f.currency, f.first = r.currencyBefore(signed, floor)
	if f.currency == "" {
		f.first = i
	}
	var next int
	f.number, next = r.readNumber(r.tokens, i, f.currency != "", r.home.Unit() == 1000)
	f.last = next - 1
	if next == i {
		return f, false
	}
	after := r.token(next)
	currency, n := r.currencyAt(next)
	// In "2 $20 bills" the sign belongs to the next number.
	leadsNext := after.spaced && r.token(next+n).kind == digitsToken && !r.token(next+n).spaced
	switch {
	case n > 0 && !leadsNext:
		f.currency, f.last, f.closed = currency, f.last+n, true
	case r.percents[after.text] > 0:
		f.value, f.last, f.percent = f.value*r.percents[after.text], next, true
	case f.currency == "" && r.partOfSomething(f):
		return f, false
	}
	sign := r.token(f.first - 1)
	isMinusSign := sign.text == "-" && sign.spaced && !r.token(f.first).spaced && (floor == 0 || f.first-1 > floor)
	if f.currency != "" && signed < i || f.first > floor && (sign.is(minus) || isMinusSign) {
		f.value = -f.value
	}
	f.start, f.end = r.tokens[f.first].start, r.tokens[f.last].end
	return f, true
}

// partOfSomething reports a bare number inside a name, time, date or fraction:
// "F-150", "20v", "10:30", "3/4", "#7".
func (r figureReader) partOfSomething(f figure) bool {
	latin := func(t token) bool { return t.kind == wordToken && t.text[0] < 0x80 }
	first, before, after := r.token(f.first), r.token(f.first-1), r.token(f.last+1)
	earlier, later := r.token(f.first-2), r.token(f.last+2)
	joins := func(mark, beyond token) bool {
		return (mark.text == ":" || mark.text == "/") && beyond.kind == digitsToken
	}
	switch {
	case !first.spaced && (latin(before) || before.text == "#" || !before.spaced && joins(before, earlier)):
	case !first.spaced && before.text == "-" && !before.spaced && latin(earlier) && r.token(f.first-3).kind != digitsToken:
	case !after.spaced && (latin(after) && !after.is(suffix) || joins(after, later) && !later.spaced):
	case !after.spaced && after.text == "-" && latin(later) && !later.spaced:
	default:
		return false
	}
	return true
}

// withCents appends f, reading "50 cents" and joining "five dollars and fifty cents".
func (r figureReader) withCents(figures []figure, f figure) []figure {
	if !r.token(f.last+1).is(cent) || f.currency != "" {
		return append(figures, f)
	}
	f.value, f.currency, f.last, f.end = f.value/100, r.home, f.last+1, r.token(f.last+1).end
	if n := len(figures) - 1; n >= 0 && figures[n].currency != "" &&
		(f.first == figures[n].last+1 || f.first == figures[n].last+2 && r.token(f.first-1).is(joiner)) {
		figures[n].value, figures[n].last, figures[n].end = figures[n].value+f.value, f.last, f.end
		return figures
	}
	return append(figures, f)
}
