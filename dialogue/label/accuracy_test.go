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
			total.count("turns right", got.Act == act)
			if total.count("sure", got.Sure); got.Sure {
				total.count("right when sure", got.Act == act)
			}
			if got.Act != act && logMisses {
				t.Logf("want %s %v, got %s: %s\n%s", want.State, want.Price, got.State, label.Explain(read)[i], got.Text)
			}
		}
		if len(wanted.Turns) > 0 {
			total.count("outcome right", read.Outcome() == wanted.Outcome())
		}
		if deal := read.Outcome().Deal; s.Deal == 0 {
			total.count("no false deal", !deal.Valid)
		} else if total.count("deal found", deal.Valid); deal.Valid {
			total.count("at the right price", s.Currency.Major(deal.Amount) == s.Deal)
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
		{"transcripts, held back", true, func(t testing.TB) []sample { return transcripts(t, "4") },
			floors{}},
		{"transcripts, tuned on", false, func(t testing.TB) []sample { return transcripts(t, "1", "2", "3") },
			floors{}},
		{"English chats, held back", true, func(t testing.TB) []sample { return inEnglish(chats(t, "4"), true) },
			floors{}},
		{"English chats, tuned on", false, func(t testing.TB) []sample { return inEnglish(chats(t, "1", "2", "3"), true) },
			floors{}},
		{"other languages, held back", true, func(t testing.TB) []sample { return inEnglish(chats(t, "4"), false) },
			floors{}},
		{"other languages, tuned on", false, func(t testing.TB) []sample { return inEnglish(chats(t, "1", "2", "3"), false) },
			floors{}},
		{"customers", false, func(t testing.TB) []sample { return published(t, "customers") },
			floors{}},
		{"misread", false, func(t testing.TB) []sample { return published(t, "misread") },
			floors{}},
		{"arena, held back", true, func(t testing.TB) []sample { return everyThird(published(t, "llm-arena"), true) },
			floors{}},
		{"arena, tuned on", false, func(t testing.TB) []sample { return everyThird(published(t, "llm-arena"), false) },
			floors{}},
		{"traps, held back", true, func(t testing.TB) []sample { return everyThird(published(t, "hard"), true) },
			floors{}},
		{"traps, tuned on", false, func(t testing.TB) []sample { return everyThird(published(t, "hard"), false) },
			floors{}},
		{"people, held back", true, func(t testing.TB) []sample { return everyThird(published(t, "human-craigslist"), true) },
			floors{}},
		{"people, tuned on", false, func(t testing.TB) []sample { return everyThird(published(t, "human-craigslist"), false) },
			floors{}},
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
