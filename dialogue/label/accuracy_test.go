package label_test

import (
	"bufio"
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

var (
	heldBack   = flag.Bool("held-back", false, "measure on every third dialogue, which the rules are not tuned on")
	showMisses = flag.Bool("misses", false, "list what the rules get wrong")
)

type sample struct {
	ID       string
	Currency dialogue.Currency
	Asking   float64
	Deal     float64
	Turns    []struct {
		Role  dialogue.Role
		Text  string
		State dialogue.State
		Price float64
	}
}

func samples(t testing.TB, name string) []sample {
	file, err := os.Open("../../../shared/data/dialogues/" + name)
	if err != nil {
		t.Skip("the labelled dialogues are not part of the repository:", err)
	}
	defer file.Close()
	var all []sample
	lines := bufio.NewScanner(file)
	for n := 1; lines.Scan(); n++ {
		var s sample
		if err := json.Unmarshal(lines.Bytes(), &s); err != nil {
			t.Fatal(err)
		}
		if (n%3 == 0) == *heldBack {
			all = append(all, s)
		}
	}
	return all
}

// relabel reads each turn after the rules' own earlier readings, never the file's.
func (s sample) relabel(t *testing.T) dialogue.Transcript {
	asking, _ := s.Currency.FromMajor(s.Asking)
	tr := dialogue.Transcript{Currency: s.Currency, Asking: dialogue.Price{Amount: asking, Valid: asking > 0}}
	for _, turn := range s.Turns {
		tr.Turns = append(tr.Turns, dialogue.Turn{Role: turn.Role, Text: turn.Text})
	}
	tr, err := label.All(t.Context(), label.Rules{}, tr)
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func atLeast(t *testing.T, what string, n, of int, floor float64) {
	t.Helper()
	percent := 100 * float64(n) / float64(of)
	t.Logf("%s: %d of %d, %.1f%%", what, n, of, percent)
	if percent < floor {
		t.Errorf("%s is below %v%%", what, floor)
	}
}

func TestAccuracyByTurn(t *testing.T) {
	for name, floor := range map[string]struct{ right, sure, rightWhenSure float64 }{
		"llm-arena.jsonl": {97, 70, 99},
		"hard.jsonl":      {85, 40, 97},
	} {
		t.Run(name, func(t *testing.T) {
			var turns, right, sure, rightWhenSure int
			for _, s := range samples(t, name) {
				tr := s.relabel(t)
				for i, got := range tr.Turns {
					want := s.Turns[i]
					ok := got.State == want.State && s.Currency.Major(got.Price.Amount) == want.Price
					turns++
					right, sure, rightWhenSure = right+count(ok), sure+count(got.Sure), rightWhenSure+count(ok && got.Sure)
					if !ok && *showMisses {
						t.Logf("want %s %v, got %s %v (sure %v, theirs %v): %s", want.State, want.Price, got.State, s.Currency.Major(got.Price.Amount), got.Sure,
							s.Currency.Major(dialogue.Transcript{Turns: tr.Turns[:i]}.LatestOffer(got.Role.Other()).Amount), got.Text)
					}
				}
			}
			atLeast(t, "right", right, turns, floor.right)
			atLeast(t, "sure", sure, turns, floor.sure)
			atLeast(t, "right when sure", rightWhenSure, sure, floor.rightWhenSure)
		})
	}
}

func TestAccuracyByDeal(t *testing.T) {
	var found, right int
	all := samples(t, "human-craigslist.jsonl")
	for _, s := range all {
		tr := s.relabel(t)
		deal := tr.Outcome().Deal
		ok := s.Currency.Major(deal.Amount) == s.Deal
		found, right = found+count(deal.Valid), right+count(ok)
		if !ok && *showMisses {
			t.Logf("want %v, got %s %v (asking %v)", s.Deal, tr.Outcome().End, s.Currency.Major(deal.Amount), s.Asking)
			for _, turn := range tr.Turns {
				t.Logf("  %.1s %.4s %v: %s", turn.Role, turn.State, s.Currency.Major(turn.Price.Amount), turn.Text)
			}
		}
	}
	atLeast(t, "deals found", found, len(all), 70)
	atLeast(t, "at the right price", right, found, 95)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
