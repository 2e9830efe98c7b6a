package label_test

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

var showMisses = flag.Bool("misses", false, "list what the rules get wrong in the sets that they are tuned on")

type share struct{ n, of int }

func (s *share) count(holds bool) {
	if s.of++; holds {
		s.n++
	}
}

const (
	right         = "turns right"
	rightWhenSure = "right when sure"
	sure          = "sure"
	outcomeRight  = "outcome right"
	noFalseDeal   = "no false deal"
	dealFound     = "deal found"
	atRightPrice  = "at the right price"
)

// score holds each measure by its name.
type score map[string]*share

func (s score) count(measure string, holds bool) {
	if s[measure] == nil {
		s[measure] = &share{}
	}
	s[measure].count(holds)
}

// measure reads each turn after the rules' own earlier readings, never the file's.
func measure(t *testing.T, samples []sample, logMisses bool) score {
	total := score{}
	for _, s := range samples {
		read, err := label.All(t.Context(), nil, s.transcript())
		if err != nil {
			t.Fatal(err)
		}
		wanted := dialogue.Transcript{}
		for i, want := range s.Turns {
			if want.State == "" {
				continue
			}
			price, _ := s.Currency.FromMajor(want.Price)
			act, got := dialogue.Act{State: want.State, Price: dialogue.Price{Amount: price, Valid: price > 0}}, read.Turns[i]
			wanted.Turns = append(wanted.Turns, dialogue.Turn{Role: want.Role, Act: act})
			total.count(right, got.Act == act)
			if total.count(sure, got.Sure); got.Sure {
				total.count(rightWhenSure, got.Act == act)
			}
			if got.Act != act && logMisses {
				t.Logf("want %s %v, got %s: %s\n%s", want.State, want.Price, got.State, label.Explain(read)[i], got.Text)
			}
		}
		if len(wanted.Turns) > 0 {
			total.count(outcomeRight, read.Outcome() == wanted.Outcome())
		}
		if deal := read.Outcome().Deal; s.Deal == 0 {
			total.count(noFalseDeal, !deal.Valid)
		} else if total.count(dealFound, deal.Valid); deal.Valid {
			total.count(atRightPrice, s.Currency.Major(deal.Amount) == s.Deal)
		}
	}
	return total
}

func everyThird(all []sample, third bool) (part []sample) {
	for i, s := range all {
		if (i%3 == 2) == third {
			part = append(part, s)
		}
	}
	return part
}

type floors map[string]float64

// The floors are just under what is measured, to catch a step back. docs/labelling.md has the figures.
func TestAccuracy(t *testing.T) {
	for _, set := range []struct {
		name     string
		heldBack bool
		load     func(testing.TB) []sample
		floors   floors
	}{
		{"transcripts, held back", true, func(t testing.TB) []sample { return transcripts(t, "held-back") },
			floors{right: 92.5, sure: 79, rightWhenSure: 99.5, outcomeRight: 90, noFalseDeal: 90}},
		{"transcripts, tuned on", false, func(t testing.TB) []sample { return transcripts(t, "1", "2", "3", "4") },
			floors{right: 95.5, sure: 80.5, rightWhenSure: 99.7, outcomeRight: 90, noFalseDeal: 97}},
		{"English chats, held back", true, func(t testing.TB) []sample { return inEnglish(chats(t, "held-back"), true) },
			floors{right: 93.5, sure: 36, rightWhenSure: 99, noFalseDeal: 98, dealFound: 92}},
		{"English chats, tuned on", false, func(t testing.TB) []sample { return inEnglish(chats(t, "1", "2", "3", "4", "5"), true) },
			floors{right: 94.5, sure: 36, rightWhenSure: 98.9, noFalseDeal: 98, dealFound: 93}},
		{"other languages, held back", true, func(t testing.TB) []sample { return inEnglish(chats(t, "held-back"), false) },
			floors{rightWhenSure: 100, noFalseDeal: 100}},
		{"other languages, tuned on", false, func(t testing.TB) []sample { return inEnglish(chats(t, "1", "2", "3", "4", "5"), false) },
			floors{rightWhenSure: 100, noFalseDeal: 100}},
		{"customers", false, func(t testing.TB) []sample { return published(t, "customers") },
			floors{right: 90, rightWhenSure: 100, noFalseDeal: 100}},
		{"misread", false, func(t testing.TB) []sample { return published(t, "misread") },
			floors{right: 97, rightWhenSure: 100, outcomeRight: 100}},
		{"arena, held back", true, func(t testing.TB) []sample { return everyThird(published(t, "llm-arena"), true) },
			floors{right: 99.5, sure: 94, rightWhenSure: 100}},
		{"arena, tuned on", false, func(t testing.TB) []sample { return everyThird(published(t, "llm-arena"), false) },
			floors{right: 99.5, sure: 93, rightWhenSure: 100}},
		{"traps, held back", true, func(t testing.TB) []sample { return everyThird(published(t, "hard"), true) },
			floors{right: 95, sure: 53, rightWhenSure: 100}},
		{"traps, tuned on", false, func(t testing.TB) []sample { return everyThird(published(t, "hard"), false) },
			floors{right: 99, sure: 61, rightWhenSure: 100}},
		{"own prompts", false, func(t testing.TB) []sample { return published(t, "own-prompts") },
			floors{right: 98, rightWhenSure: 100, outcomeRight: 100}},
		{"people", false, func(t testing.TB) []sample { return published(t, "human-craigslist") },
			floors{dealFound: 81.5, atRightPrice: 97.5}},
	} {
		t.Run(set.name, func(t *testing.T) {
			got := measure(t, set.load(t), *showMisses && !set.heldBack)
			for _, name := range slices.Sorted(maps.Keys(got)) {
				percent := 100 * float64(got[name].n) / float64(got[name].of)
				if t.Logf("%s: %d of %d, %.1f%%", name, got[name].n, got[name].of, percent); percent < set.floors[name] {
					t.Errorf("%s is below %v%%", name, set.floors[name])
				}
			}
		})
	}
}
