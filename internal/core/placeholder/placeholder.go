// Package placeholder fills in the columns of a listing, ahead of the placeholders that package prompt fills.
package placeholder

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// OfBrief are the names that every instruction has. A column cannot take one.
var OfBrief = []string{"PRODUCT", "ASKING_PRICE", "ROLE", "DESCRIPTION", "TARGET_PRICE", "LIMIT_PRICE", "TURNS_LEFT"}

// ForHeading returns a column's name: YEAR_BUILT for "Year built". It is empty
// for a heading that can have none, such as "2024", which would read as a price.
func ForHeading(heading string) string {
	separates := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }
	name := strings.ToUpper(strings.Join(strings.FieldsFunc(heading, separates), "_"))
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) || slices.Contains(OfBrief, name) {
		return ""
	}
	return name
}

// A dollar sign, which a second one escapes, and the word that a name may begin.
var candidate = regexp.MustCompile(`[\\$]?\$\pL(?:[\pL\pN\pM]|\\?_[\pL\pN])*`)

// Fill replaces each $NAME that value knows, and leaves the others as they are.
func Fill(text string, value func(name string) (string, bool)) string {
	if !strings.Contains(text, "$") {
		return text
	}
	return candidate.ReplaceAllStringFunc(text, func(found string) string {
		if strings.HasPrefix(found, "$$") {
			return found
		}
		// Scripts without spaces run on after a name, so the longest one that fits is taken.
		word := strings.ReplaceAll(strings.TrimLeft(found, `\$`), `\`, "")
		for end := len(word); end > 0; end-- {
			if continuesName(word[end:]) {
				continue
			}
			if filled, known := value(word[:end]); known {
				return Escape(filled) + word[end:]
			}
		}
		return found
	})
}

func continuesName(rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	return next == '_' || unicode.In(next, unicode.Upper, unicode.Lower, unicode.Digit)
}

var start = regexp.MustCompile(`\$[A-Z]{3}`)

// Escape keeps package prompt from taking any of a text for a placeholder.
func Escape(text string) string { return start.ReplaceAllString(text, "$$$0") }
