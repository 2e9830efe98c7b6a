package persona

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func ExampleDraw() {
	p, _ := Draw(rand.NewPCG(1, 1), Levels{Agreeableness: -3})
	fmt.Println(p.Levels)
	fmt.Println(strings.Join(p.Adjectives[:3], ", "))
	// Output:
	// OPE-1 CON+3 EXT+3 AGR-3 NEU+2
	// jealous, very talkative, very uncharitable
}

func TestDrawProperties(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(1200) {
		p, err := Draw(rand.NewPCG(seed, 0), nil)
		if err != nil {
			t.Fatal(err)
		}
		for trait, level := range p.Levels {
			counts[Levels{trait: level}.String()]++
			drawn := 0
			for _, word := range level.pool(trait) {
				if slices.Contains(p.Adjectives, level.modifier()+word) {
					drawn++
				}
			}
			if drawn != 3 || len(p.Adjectives) != 15 {
				t.Fatalf("%v has %d distinct adjectives for %s", p, drawn, trait)
			}
		}
		back, err := Parse(p.String())
		if diff := cmp.Diff(p, back); diff != "" || err != nil {
			t.Fatal(diff, err)
		}
	}
	for level, n := range counts {
		if len(counts) != 30 || n < 150 || n > 250 {
			t.Errorf("%s drawn %d times in 1200, among %d levels; want about 200 among 30", level, n, len(counts))
		}
	}
}

func TestFixingATraitChangesOnlyItsWords(t *testing.T) {
	calm, _ := Draw(rand.NewPCG(5, 0), Levels{Neuroticism: -3})
	tense, _ := Draw(rand.NewPCG(5, 0), Levels{Neuroticism: 3})
	differing := 0
	for i := range calm.Adjectives {
		if calm.Adjectives[i] != tense.Adjectives[i] {
			differing++
		}
	}
	if differing != 3 {
		t.Errorf("%d adjectives differ, want 3:\n%v\n%v", differing, calm, tense)
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"OPE+0 CON+1 EXT+1 AGR+1 NEU+1: shy": "no neutral",
		"OPE+4":                              "level 4",
		"FUN+1":                              "none of OPE",
		"OPE+1 ope-1":                        "twice",
		"OPE":                                "such as AGR+2",
		"OPE+1: shy":                         "no level for CON",
		"OPE+1 CON+1 EXT+1 AGR+1 NEU+1":      "no adjectives",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want an error with %q", text, err, want)
		}
	}
}
