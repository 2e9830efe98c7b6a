// Package slot writes the prices in an example dialogue, such as {232500}.
package slot

import (
	"regexp"
	"strconv"

	"github.com/haggle/haggle/dialogue"
)

// Pattern matches a slot.
var Pattern = regexp.MustCompile(`\{\d{1,13}(?:\.\d{1,3})?\}`)

// Of returns the slot for an amount.
func Of(currency dialogue.Currency, m dialogue.Money) string {
	return "{" + strconv.FormatFloat(currency.Major(m), 'f', -1, 64) + "}"
}
