package amount

import (
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/plumbing/table"
)

// Whatever is read as a price is within bounds, and reads the same when haggle writes it.
func FuzzCell(f *testing.F) {
	for _, seed := range []string{"$1,250.50", "1.250,50 €", "(5)", "1e3", "１万２千円", "two grand", "USD 1 000", "-0"} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, isYen bool) {
		cell, currency := table.Cell{Text: text}, dialogue.USD
		if isYen {
			currency = "JPY"
		}
		price, err := For(cell).Read(Parse(cell), currency)
		if err != nil || !price.Valid || price.Amount <= 0 {
			return
		}
		written := table.Cell{Text: currency.Format(price.Amount)}
		again, err := WithDecimal(".").Read(Parse(written), currency)
		if err != nil || again != price || price.Amount > dialogue.MaxMoney {
			t.Fatalf("%q is %+v, but %q is %+v, %v", text, price, written.Text, again, err)
		}
	})
}
