package amount

import (
	"fmt"
	"slices"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/currency"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

// CurrencyOf reads a symbol or an ISO code, and gives "" for any other word. A
// sign that home is written with stands for home.
func CurrencyOf(unit string, home dialogue.Currency) dialogue.Currency {
	if unit == "" {
		return ""
	}
	isSign := unit == "$" || unit == "¥"
	if isSign && home != "" && home != dialogue.USD && signedIn(unit+"1", home) == home {
		return home
	}
	if code, err := dialogue.ParseCurrency(unit); err == nil && isISO(code) {
		return code
	}
	return ""
}

func isISO(code dialogue.Currency) bool {
	_, err := currency.ParseISO(string(code))
	return err == nil
}

// CurrencyCalled reads a name such as "euros", and gives "" for any other word.
func CurrencyCalled(name string) dialogue.Currency {
	if amounts := label.Amounts("1 "+name, dialogue.GBP); len(amounts) == 1 && amounts[0].End == len("1 "+name) {
		return amounts[0].Currency
	}
	return ""
}

// A code is a slip if it has the letters of any of these, or is a letter away
// from one of the first four. Any wider, and ECU, GEM or ZUP would be one.
var commonCurrencies = []dialogue.Currency{
	"USD", "EUR", "GBP", "JPY", "CNY", "INR", "CAD", "AUD", "CHF", "KRW",
	"BRL", "MXN", "HKD", "SGD", "NZD", "SEK", "NOK", "DKK", "PLN", "RUB",
}

// notSlips are real or customary units that are a letter away from a common code.
var notSlips = []dialogue.Currency{"USDT", "USDC", "EURC", "GBX", "GP"}

// Slip reports a code that is no currency's, and looks meant for a common one.
func Slip(code dialogue.Currency) error {
	if code == "" || isISO(code) || slices.Contains(notSlips, code) {
		return nil
	}
	letters := func(c dialogue.Currency) string { return string(slices.Sorted(slices.Values([]byte(c)))) }
	named := CurrencyCalled(string(code))
	for i, common := range commonCurrencies {
		isALetterAway := i < 4 && levenshtein.ComputeDistance(string(code), string(common)) == 1
		if named == common || letters(code) == letters(common) || isALetterAway {
			return fmt.Errorf("currency %q looks like a slip; did you mean %s? "+
				"An invented code must look like no common one", code, common)
		}
	}
	return nil
}
