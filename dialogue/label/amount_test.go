package label_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

func TestAmounts(t *testing.T) {
	for text, want := range map[string]string{
		"$230,000.":                       "[23000000]",
		"$1,250.50 or 1.250,50 €":         "[125050 125050]",
		"CHF 1'250.50":                    "[125050]",
		"₹1,25,000":                       "[12500000]",
		"$.99, 50 cents":                  "[99 50]",
		"five dollars and fifty cents":    "[550]",
		"12k, $1.25M, 1.250 million":      "[1200000 125000000 125000000]",
		"a grand, half a million":         "[100000 50000000]",
		"a million and a half":            "[150000000]",
		"nineteen ninety-nine":            "[199900]",
		"1億2500万円, 1万5, 三千五百円":            "[12500000000 1500000 350000]",
		"$20-$30, 20-30":                  "[2000 3000 2000 3000]",
		"-$5 and $-6":                     "[-500 -600]",
		"2 $20 bills":                     "[200 2000]",
		"F-150 20v 10:30 3/4 15% 6 miles": "[]",
		"1,2,3 and 10.0.0.1":              "[]",
		"$99999999999999999999":           "[]",
	} {
		values := []dialogue.Money{}
		for _, amount := range label.Amounts(text, dialogue.USD) {
			values = append(values, amount.Value)
		}
		if got := fmt.Sprint(values); got != want {
			t.Errorf("Amounts(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestEveryFormattedAmountReadsBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		currency := []dialogue.Currency{"USD", "EUR", "GBP", "JPY", "ZUP", "KWD", "CAD", "KRW"}[rng.IntN(8)]
		want := dialogue.Money(1 + rng.Int64N(1<<rng.IntN(44)))
		text := "Say " + currency.Format(want) + ", then."
		got := label.Amounts(text, currency)
		if len(got) != 1 || got[0].Value != want || got[0].Currency != currency || text[got[0].Start:got[0].End] != currency.Format(want) {
			t.Fatalf("Amounts(%q) = %+v", text, got)
		}
	}
}

func FuzzAmounts(f *testing.F) {
	for _, seed := range []string{"$1,250.50 off", "1.250,50 €", "two and a half grand", "１万２千円", "-$-5k to 6 % ", "a a hundred and", "\xff1\u00a0000"} {
		f.Add(seed)
	}
	history := standing("USD", dialogue.Buyer, 550, 400, 500)
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, amount := range label.Amounts(text, dialogue.USD) {
			if amount.Start < end || amount.End <= amount.Start || amount.End > len(text) || amount.Value > dialogue.MaxMoney {
				t.Fatalf("bad amount %+v after byte %d", amount, end)
			}
			end = amount.End
		}
		reading, _ := label.Rules{}.Label(t.Context(), history, dialogue.Buyer, text)
		if _, err := history.Append(reading.Turn(dialogue.Buyer, "x")); err != nil {
			t.Fatalf("reading %+v is not a legal turn: %v", reading, err)
		}
	})
}
