// Package amount reads a price that a file or a flag gives as a value of its own.
// Prices inside sentences are the labeler's.
package amount

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/plumbing/table"
)

// Written is a price taken apart, before its currency and decimal mark are settled.
type Written struct {
	// Unit is the sign or code beside the number, if any.
	Unit string

	text string
	// number is empty for a text such as "1.5k", or one that is no price.
	number          string
	negative, exact bool
	// otherSign says that an exact number is shown in a unit that we cannot name.
	otherSign bool
	marks     marks
}

// marks says which decimal marks a number can be read with.
type marks struct{ point, comma bool }

var (
	priceCell = regexp.MustCompile(`^([+-]?) ?(US\$|[$€£¥]|[A-Za-z]{3})? ?(-?)(\.?\d[\d.,' ]*?(?:[eE][+-]?\d+)?)` +
		`(?:[.,]-+)? ?([$€£¥円]|[A-Za-z]{3})?$`)
	pointDecimal = regexp.MustCompile(`^(\d*|\d{1,3}([,' ]\d{2,3})*[,' ]\d{3})(\.\d*)?([eE][+-]?\d+)?$`)
	commaDecimal = regexp.MustCompile(`^(\d+|\d{1,3}([.' ]\d{3})+)(,\d+)?([eE][+-]?\d+)?$`)
	// One mark before three digits may group thousands or start decimals.
	eitherWay  = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	lookalikes = strings.NewReplacer("’", "'", "−", "-", "_", "")
)

// Parse takes a cell apart.
func Parse(cell table.Cell) Written {
	w := Written{text: cell.Text}
	digits, inDollars := strings.CutPrefix(cell.Text, "$")
	// Most cells are this plain, and the pattern would take most of the time for a file.
	if isPlain := strings.Trim(digits, "0123456789.,") == "" && strings.IndexAny(digits, "0123456789") == 0; isPlain {
		w.number = digits
		if inDollars {
			w.Unit = "$"
		}
	} else if match := priceCell.FindStringSubmatch(normalize(cell.Text)); match != nil {
		w.number, w.negative = match[4], match[1] == "-" || match[3] == "-"
		w.Unit = strings.TrimPrefix(cmp.Or(match[2], match[5]), "US$")
	} else if strings.HasSuffix(cell.Text, "円") {
		w.Unit = "円"
	}
	w.marks = marksOf(w.number)
	// A workbook's format may show a sign that only the labeler knows, such as ₹, or one that nobody does.
	if hasOtherSign := w.number == "" && strings.ContainsFunc(cell.Text, isSignOrWord); cell.Number != "" && hasOtherSign {
		w.Unit = strings.TrimFunc(cell.Text, func(r rune) bool { return !isSignOrWord(r) })
		w.Unit = cmp.Or(string(signedIn(cell.Text, dialogue.USD)), w.Unit)
		w.otherSign = CurrencyOf(w.Unit, "") == "" && !strings.EqualFold(w.Unit, "k") && !strings.EqualFold(w.Unit, "m")
	}
	if cell.Number != "" {
		// An exact number needs no mark, and its display says nothing of the file's other prices.
		w.number, w.negative = strings.CutPrefix(cell.Number, "-")
		w.exact, w.marks = true, marks{}
	}
	return w
}

// normalize writes lookalike characters plainly, and drops what a spreadsheet puts round a value.
func normalize(text string) string {
	return strings.Trim(lookalikes.Replace(norm.NFKC.String(text)), `='" `)
}

func isSignOrWord(r rune) bool { return unicode.Is(unicode.Sc, r) || unicode.IsLetter(r) }

// signedIn returns the currency that a text's one amount is written in, or "".
func signedIn(text string, home dialogue.Currency) dialogue.Currency {
	if found := label.Amounts(text, home); len(found) == 1 {
		return found[0].Currency
	}
	return ""
}

func marksOf(number string) marks {
	if strings.Trim(number, "0123456789") == "" {
		return marks{point: true, comma: true}
	}
	return marks{pointDecimal.MatchString(number), commaDecimal.MatchString(number)}
}

// Reader reads prices by the conventions that their file shows. The zero Reader has seen none.
type Reader struct {
	// seen has each mark that some price plainly uses as its decimal one.
	seen marks
}

// WithDecimal returns a reader that takes mark, "." or ",", for the decimal one.
func WithDecimal(mark string) Reader { return Reader{marks{point: mark == ".", comma: mark == ","}} }

// For returns a reader that has learnt from the prices of one record.
func For(cells ...table.Cell) (r Reader) {
	for _, cell := range cells {
		r.Learn(Parse(cell))
	}
	return r
}

// Learn notes a price's decimal mark, if it shows one.
func (r *Reader) Learn(w Written) {
	if w.marks.point != w.marks.comma {
		r.seen = marks{r.seen.point || w.marks.point, r.seen.comma || w.marks.comma}
	}
}

// Read returns the price that w stands for, which is not valid if w is no price. It fails if w
// could be either of two prices, or is in a currency other than home.
func (r Reader) Read(w Written, home dialogue.Currency) (dialogue.Price, error) {
	named := CurrencyOf(w.Unit, home)
	if named != "" && named.String() != home.String() {
		return dialogue.Price{}, &CurrencyError{w.text, named, home}
	}
	hasOtherWord := w.Unit != "" && named == "" && !strings.EqualFold(w.Unit, home.String())
	decimal := "."
	switch {
	case w.otherSign && signedIn(w.text, home) == "":
		return dialogue.Price{}, nil
	case w.exact:
	case w.number == "" || hasOtherWord:
		return inWords(w.text, home)
	case eitherWay.MatchString(w.number):
		var err error
		decimal, err = r.decimalIn(w.number, home)
		if err != nil {
			return dialogue.Price{}, err
		}
	case w.marks.point:
	case w.marks.comma:
		decimal = ","
	default:
		return dialogue.Price{}, nil
	}
	value, err := strconv.ParseFloat(ungrouped[decimal].Replace(w.number), 64)
	if w.negative {
		value = -value
	}
	minor, tooLarge := home.FromMajor(value)
	return dialogue.Price{Amount: minor, Valid: err == nil && tooLarge == nil}, nil
}

var ungrouped = map[string]*strings.Replacer{
	".": strings.NewReplacer(",", "", "'", "", " ", ""),
	",": strings.NewReplacer(".", "", ",", ".", "'", "", " ", ""),
}

// inWords reads "1.5k" and "23万円".
func inWords(text string, home dialogue.Currency) (dialogue.Price, error) {
	amounts := label.Amounts(text, home)
	if len(amounts) != 1 || amounts[0].End-amounts[0].Start != len(text) {
		return dialogue.Price{}, nil
	}
	if named := amounts[0].Currency; named != "" && named.String() != home.String() {
		return dialogue.Price{}, &CurrencyError{text, named, home}
	}
	return dialogue.PriceOf(amounts[0].Value), nil
}

// CurrencyError is a price in the wrong currency.
type CurrencyError struct {
	text        string
	Named, home dialogue.Currency
}

func (e *CurrencyError) Error() string { return fmt.Sprintf("%s is not in %s", e.text, e.home) }

// decimalIn decides the decimal mark for a number such as 1.250 or 1,250.
func (r Reader) decimalIn(number string, home dialogue.Currency) (string, error) {
	mark, other := ".", ","
	markIsDecimal, otherIsDecimal := r.seen.point, r.seen.comma
	if strings.Contains(number, ",") {
		mark, other, markIsDecimal, otherIsDecimal = other, mark, otherIsDecimal, markIsDecimal
	}
	hasThreeDecimals := home.Unit() == 1000
	mayBePadded := mark == "." && strings.HasSuffix(number, "0") && home != dialogue.EUR
	switch noEvidence := r.seen == (marks{}); {
	case home.Unit() == 1, otherIsDecimal && !markIsDecimal:
		return other, nil
	case markIsDecimal && !otherIsDecimal && (hasThreeDecimals || mayBePadded):
		return mark, nil
	case noEvidence && (mark == "," || hasThreeDecimals):
		return ".", nil
	case noEvidence && home == dialogue.EUR:
		return ",", nil
	}
	return "", fmt.Errorf("%q could be %s or %s; write it without the mark or with two decimals",
		number, strings.Replace(number, mark, "", 1), strings.Replace(number, mark, " point ", 1))
}

// Require reads a cell that must be a price, or else blank.
func (r Reader) Require(cell table.Cell, home dialogue.Currency) (dialogue.Price, error) {
	if cell.Blank() {
		return dialogue.Price{}, nil
	}
	price, err := r.Read(Parse(cell), home)
	if err == nil && !price.Valid {
		err = fmt.Errorf("expected a price, found %.40q", cell.Text)
	}
	return price, err
}
