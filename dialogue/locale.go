package dialogue

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// style is how a locale writes money. The facts are CLDR's.
type style struct {
	group, point string
	// layout places the symbol, ¤, and the number, #.
	layout string
	// groupsFrom is the fewest digits that are grouped, where that is not four.
	groupsFrom int
	// lakhs groups by twos above the thousands: 1,20,000.
	lakhs bool
}

// A price must not break across lines, so its spaces are no-break ones.
const (
	space     = "\u00a0"
	thinSpace = "\u202f"

	symbolFirst  = "¤#"
	symbolSpaced = "¤" + space + "#"
	symbolLast   = "#" + space + "¤"
)

var (
	english   = style{group: ",", point: ".", layout: symbolFirst}
	indian    = style{group: ",", point: ".", layout: symbolFirst, lakhs: true}
	german    = style{group: ".", point: ",", layout: symbolLast}
	dutch     = style{group: ".", point: ",", layout: symbolSpaced}
	swedish   = style{group: space, point: ",", layout: symbolLast}
	polish    = style{group: space, point: ",", layout: symbolLast, groupsFrom: 5}
	spanish   = style{group: ".", point: ",", layout: symbolLast, groupsFrom: 5}
	pointLeft = style{group: ".", point: ",", layout: symbolFirst}
)

// styles is keyed by language, and by region where that differs.
var styles = map[string]style{
	"en": english, "ja": english, "ko": english, "zh": english, "th": english, "es-mx": english, "es-us": english,
	"hi": indian, "en-in": indian,
	"de": german, "da": german, "el": german, "ro": german, "vi": german,
	"nl": dutch, "pt": dutch, "de-at": dutch, "es-ar": dutch, "es-co": dutch,
	"sv": swedish, "fi": swedish, "nb": swedish, "cs": swedish, "ru": swedish, "uk": swedish, "fr-ca": swedish,
	"pl": polish, "pt-pt": polish,
	"es": spanish, "it": spanish,
	"tr": pointLeft, "id": pointLeft, "es-cl": pointLeft,
	"fr":    {group: thinSpace, point: ",", layout: symbolLast},
	"de-ch": {group: "’", point: ".", layout: symbolSpaced},
}

// homeSymbols are those that a currency has where it is the only one in use.
var homeSymbols = map[Currency]string{
	"AUD": "$", "CAD": "$", "NZD": "$", "SGD": "$", "MXN": "$", "ARS": "$", "CLP": "$", "COP": "$", "HKD": "HK$",
	"BRL": "R$", "CNY": "¥", "INR": "₹", "KRW": "₩", "IDR": "Rp", "THB": "฿", "VND": "₫", "TRY": "₺",
	"SEK": "kr", "NOK": "kr", "DKK": "kr", "PLN": "zł", "CZK": "Kč", "RUB": "₽", "UAH": "₴",
}

func styleOf(locale string) (style, error) {
	tag := strings.ToLower(strings.ReplaceAll(locale, "_", "-"))
	language, _, _ := strings.Cut(tag, "-")
	if s := cmp.Or(styles[tag], styles[language]); s != (style{}) {
		return s, nil
	}
	return english, fmt.Errorf("the locale %q is not one whose prices haggle can write; "+
		"use a tag such as de or pt-BR that writes them alike", locale)
}

// Format writes an amount in the transcript's currency, as its Locale does:
// "1.250,50 €" in de, "R$ 1.500" in pt-BR. With none, it is [Currency.Format].
func (t Transcript) Format(m Money) string {
	if t.Locale == "" {
		return t.Currency.Format(m)
	}
	s, _ := styleOf(t.Locale) // Validate reports an unknown one, which is written as English is
	symbol := cmp.Or(t.Currency.symbol(), homeSymbols[t.Currency])
	if symbol == "" {
		symbol = string(t.Currency)
		s.layout = strings.Replace(s.layout, symbolFirst, symbolSpaced, 1)
	}
	return s.write(m, t.Currency.Unit(), symbol)
}

func (s style) write(m, unit Money, symbol string) string {
	text, magnitude := make([]byte, 0, 32), uint64(m)
	if m < 0 {
		text, magnitude = append(text, '-'), -magnitude
	}
	for _, part := range s.layout {
		switch part {
		case '¤':
			text = append(text, symbol...)
		case '#':
			text = s.appendNumber(text, magnitude, uint64(unit))
		default:
			text = append(text, string(part)...)
		}
	}
	return string(text)
}

func (s style) appendNumber(text []byte, magnitude, unit uint64) []byte {
	digits := strconv.FormatUint(magnitude/unit, 10)
	for i := range len(digits) {
		if i > 0 && len(digits) >= s.groupsFrom && s.groupsBefore(len(digits)-i) {
			text = append(text, s.group...)
		}
		text = append(text, digits[i])
	}
	if fraction := magnitude % unit; fraction != 0 {
		text = append(append(text, s.point...), strconv.FormatUint(unit+fraction, 10)[1:]...)
	}
	return text
}

func (s style) groupsBefore(digitsLeft int) bool {
	if s.lakhs {
		return digitsLeft >= 3 && digitsLeft%2 == 1
	}
	return digitsLeft%3 == 0
}
