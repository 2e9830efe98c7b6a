package dialogue

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Money is an amount in a currency's minor units: cents for dollars, yen for yen.
type Money int64

// MaxMoney is the largest amount accepted. Up to it, float64 holds every amount exactly.
const MaxMoney Money = 1e15

// Price is an amount that may be absent. The zero Price is absent, not free.
// In JSON it is a number of minor units, or null.
type Price struct {
	Amount Money
	Valid  bool
}

// PriceOf returns the present price m.
func PriceOf(m Money) Price { return Price{Amount: m, Valid: true} }

// String gives "45000 minor units" or "no price". A Price does not know its
// currency, so write one for people with [Transcript.Format].
func (p Price) String() string {
	if !p.Valid {
		return "no price"
	}
	return fmt.Sprintf("%d minor units", p.Amount)
}

// MarshalJSON implements [encoding/json.Marshaler].
func (p Price) MarshalJSON() ([]byte, error) {
	if !p.Valid {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, int64(p.Amount), 10), nil
}

// UnmarshalJSON implements [encoding/json.Unmarshaler].
func (p *Price) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*p = Price{}
		return nil
	}
	n, err := strconv.ParseInt(string(data), 10, 64)
	if err != nil {
		return fmt.Errorf("price %s is not a whole number of minor units", data)
	}
	*p = PriceOf(Money(n))
	return nil
}

// Currency is an upper-case code such as "USD". An invented code works too and
// has two decimals. The empty Currency is USD.
type Currency string

// Currencies that are written with a symbol.
const (
	USD Currency = "USD"
	EUR Currency = "EUR"
	GBP Currency = "GBP"
	JPY Currency = "JPY"
)

// ParseCurrency reads a code in any case, or one of the symbols $, €, £, ¥ and 円.
func ParseCurrency(s string) (Currency, error) {
	code := strings.ToUpper(strings.TrimSpace(s))
	switch code {
	case "", "$":
		return USD, nil
	case "€":
		return EUR, nil
	case "£":
		return GBP, nil
	case "¥", "￥", "円":
		return JPY, nil
	}
	if len(code) < 2 || len(code) > 12 || strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" {
		return "", fmt.Errorf("currency %q is not a code of 2 to 12 letters, such as USD or JPY", s)
	}
	return Currency(code), nil
}

// String returns the code.
func (c Currency) String() string {
	if c == "" {
		return string(USD)
	}
	return string(c)
}

// Unit is the number of minor units in one major unit: 100 for USD, 1 for JPY.
func (c Currency) Unit() Money {
	switch c {
	case JPY, "KRW", "VND", "CLP", "ISK", "PYG", "UGX", "RWF", "XAF", "XOF", "XPF", "BIF", "DJF", "GNF", "KMF", "VUV":
		return 1
	case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND":
		return 1000
	}
	return 100
}

// FromMajor converts major units to the nearest minor unit: 12.5 dollars to 1250.
func (c Currency) FromMajor(major float64) (Money, error) {
	minor := math.Round(major * float64(c.Unit()))
	if math.IsNaN(minor) || math.Abs(minor) > float64(MaxMoney) {
		return 0, fmt.Errorf("amount %v is not a number within %s", major, c.Format(MaxMoney))
	}
	return Money(minor), nil
}

// Major converts minor units to major units.
func (c Currency) Major(m Money) float64 { return float64(m) / float64(c.Unit()) }

// Format writes an amount as people do: "$1,250.50", "¥230,000", "45 ZUP".
func (c Currency) Format(m Money) string {
	if symbol := c.symbol(); symbol != "" {
		return english.write(m, c.Unit(), symbol)
	}
	return english.write(m, c.Unit(), "") + " " + string(c)
}

func (c Currency) symbol() string {
	switch c {
	case "", USD:
		return "$"
	case EUR:
		return "€"
	case GBP:
		return "£"
	case JPY:
		return "¥"
	}
	return ""
}
