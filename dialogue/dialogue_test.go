package dialogue_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/dialogue"
)

func Example() {
	var t dialogue.Transcript
	t, _ = t.Append(dialogue.Turn{Role: dialogue.Seller, Text: "$1,050, final.", Act: dialogue.OfferOf(1050_00)})
	t, _ = t.Append(dialogue.Turn{Role: dialogue.Buyer, Text: "Fine.", Act: dialogue.Act{State: dialogue.Accept}})
	outcome := t.Outcome()
	fmt.Println(outcome.End, t.Currency.Format(outcome.Deal.Amount))
	// Output: agreed $1,050
}

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		currency dialogue.Currency
		amount   dialogue.Money
		want     string
	}{
		{"", 5, "$0.05"}, {"USD", 230000_00, "$230,000"}, {"USD", 101_50, "$101.50"}, {"USD", -1250_00, "-$1,250"},
		{"JPY", 230000, "¥230,000"}, {"EUR", 999_00, "€999"}, {"ZUP", 45_00, "45 ZUP"}, {"KWD", 1005, "1.005 KWD"},
		{"JPY", math.MinInt64, "-¥9,223,372,036,854,775,808"},
	} {
		if got := c.currency.Format(c.amount); got != c.want {
			t.Errorf("Format(%d %s) = %q, want %q", c.amount, c.currency, got, c.want)
		}
	}
}

func TestFromMajor(t *testing.T) {
	if got, err := dialogue.USD.FromMajor(19.99); got != 1999 || err != nil {
		t.Errorf("FromMajor(19.99) = %d, %v", got, err)
	}
	for _, bad := range []float64{math.NaN(), math.Inf(1), 1e30} {
		if _, err := dialogue.USD.FromMajor(bad); err == nil {
			t.Errorf("FromMajor(%v) succeeded", bad)
		}
	}
}

func TestAppendRefuses(t *testing.T) {
	start := dialogue.Transcript{Turns: []dialogue.Turn{{Role: dialogue.Seller, Text: "$50", Act: dialogue.OfferOf(50_00)}}}
	for want, turn := range map[string]dialogue.Turn{
		"buyer's turn":     {Role: dialogue.Seller, Text: "x", Act: dialogue.OfferOf(1)},
		"neither seller":   {Role: "judge", Text: "x", Act: dialogue.OfferOf(1)},
		"blank":            {Role: dialogue.Buyer, Text: " \n", Act: dialogue.OfferOf(1)},
		"needs a price":    {Role: dialogue.Buyer, Text: "x", Act: dialogue.Act{State: dialogue.Offer}},
		"outside 1 to":     {Role: dialogue.Buyer, Text: "x", Act: dialogue.OfferOf(0)},
		"takes no price":   {Role: dialogue.Buyer, Text: "x", Act: dialogue.Act{State: dialogue.Chitchat, Price: dialogue.PriceOf(1)}},
		"none of offer":    {Role: dialogue.Buyer, Text: "x"},
		"at another price": {Role: dialogue.Buyer, Text: "x", Act: dialogue.Act{State: dialogue.Accept, Price: dialogue.PriceOf(5_00)}},
	} {
		if _, err := start.Append(turn); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Append(%+v) = %v, want an error with %q", turn, err, want)
		}
	}
}

// Random turns, legal or not, are checked against an independent account of the rules.
func TestTranscriptProperties(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	states := []dialogue.State{"offer", "offer", "offer", "pondering", "chitchat", "chitchat", "accept", "breakdown"}
	seen := map[dialogue.End]bool{}
	for range 1000 {
		tr := dialogue.Transcript{MaxTurns: 1 + rng.IntN(8)}
		latest := map[dialogue.Role]dialogue.Price{}
		want := dialogue.Outcome{End: dialogue.Open}
		for role := []dialogue.Role{dialogue.Seller, dialogue.Buyer}[rng.IntN(2)]; want.End == dialogue.Open; role = role.Other() {
			turn := dialogue.Turn{Role: role, Text: "x", Act: dialogue.Act{State: states[rng.IntN(len(states))]}}
			switch {
			case turn.State == dialogue.Offer:
				turn.Price = dialogue.PriceOf(dialogue.Money(1 + rng.IntN(1000)))
				latest[role] = turn.Price
			case turn.State == dialogue.Breakdown:
				want.End = dialogue.BrokeDown
			case turn.State == dialogue.Accept && latest[role.Other()].Valid:
				want = dialogue.Outcome{End: dialogue.Agreed, Deal: latest[role.Other()]}
			case turn.State == dialogue.Accept:
				want.End = dialogue.Unclear
			}
			if want.End == dialogue.Open && len(tr.Turns)+1 == tr.MaxTurns {
				want.End = dialogue.TimedOut
			}
			next, err := tr.Append(turn)
			if err != nil {
				t.Fatal(err)
			}
			// A second branch from the same value must not disturb the first.
			if _, err := tr.Append(dialogue.Turn{Role: role, Text: "other", Act: dialogue.OfferOf(7)}); err != nil || next.Turns[len(tr.Turns)].Text != "x" {
				t.Fatalf("branching changed a transcript, or failed: %v", err)
			}
			tr = throughJSON(t, next)
			if got := tr.Outcome(); got != want {
				t.Fatalf("Outcome() = %+v, want %+v for %+v", got, want, tr)
			}
		}
		seen[want.End] = true
		late := dialogue.Turn{Role: tr.Next(), Text: "x", Act: dialogue.OfferOf(1)}
		if _, err := tr.Append(late); !errors.Is(err, dialogue.ErrOver) {
			t.Fatalf("Append after the end = %v", err)
		}
		tr.Turns = append(tr.Turns, late)
		if err := tr.Validate(); !errors.Is(err, dialogue.ErrOver) {
			t.Fatalf("Validate with a turn after the end = %v", err)
		}
	}
	if len(seen) != 4 {
		t.Errorf("endings reached: %v, want all four", seen)
	}
}

func throughJSON(t *testing.T, in dialogue.Transcript) (out dialogue.Transcript) {
	t.Helper()
	data, err := json.Marshal(in)
	if err := errors.Join(err, json.Unmarshal(data, &out), out.Validate()); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(in, out); diff != "" {
		t.Fatal(diff)
	}
	return out
}

func TestLocales(t *testing.T) {
	for _, c := range []struct {
		locale   string
		currency dialogue.Currency
		want     string
	}{
		{"", "EUR", "€1,250.50"}, {"", "BRL", "1,250.50 BRL"}, {"de-DE", "EUR", "1.250,50_€"}, {"es", "EUR", "1250,50_€"},
		{"pt_BR", "BRL", "R$_1.250,50"}, {"es-MX", "MXN", "$1,250.50"}, {"sv", "SEK", "1_250,50_kr"},
		{"en-IN", "JPY", "¥1,25,050"}, {"en", "ZUP", "ZUP_1,250.50"},
	} {
		chat := dialogue.Transcript{Locale: c.locale, Currency: c.currency}
		if got := strings.ReplaceAll(chat.Format(1250_50), "\u00a0", "_"); got != c.want || chat.Validate() != nil {
			t.Errorf("%+v: got %q, %v", c, got, chat.Validate())
		}
	}
	if err := (dialogue.Transcript{Locale: "German"}).Validate(); err == nil || !strings.Contains(err.Error(), "German") {
		t.Errorf("an unknown locale gave %v", err)
	}
}
