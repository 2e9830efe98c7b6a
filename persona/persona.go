// Package persona draws Big Five personalities and puts them into words.
//
// Each of five traits is at one of six levels: two poles by three degrees, with
// no neutral. A [Persona] holds those levels and the 15 adjectives drawn for
// them, three a trait, as in "very bold" or "a bit careless".
//
// The text form is the levels, then a colon and the adjectives:
//
//	OPE+2 CON-1 EXT+3 AGR-2 NEU+1: very bold, a bit careless, ...
package persona

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Trait is one of the Big Five.
type Trait string

// The five traits.
const (
	Openness          Trait = "OPE"
	Conscientiousness Trait = "CON"
	Extraversion      Trait = "EXT"
	Agreeableness     Trait = "AGR"
	Neuroticism       Trait = "NEU"
)

// Traits returns the five traits in their usual order.
func Traits() [5]Trait {
	return [5]Trait{Openness, Conscientiousness, Extraversion, Agreeableness, Neuroticism}
}

// Level is a pole and a degree: ±1 is "a bit", ±2 has no modifier, ±3 is "very".
// There is no level 0.
type Level int

// Levels gives some or all traits a level.
type Levels map[Trait]Level

// Validate reports an unknown trait or a level outside the six.
func (l Levels) Validate() error {
	for trait, level := range l {
		if _, known := markers[trait]; !known {
			return fmt.Errorf("trait %q is none of OPE, CON, EXT, AGR, NEU", trait)
		}
		if level == 0 || level < -3 || level > 3 {
			return fmt.Errorf("%s is at level %d; use -3, -2, -1, +1, +2 or +3 (there is no neutral)", trait, level)
		}
	}
	return nil
}

// Persona is a personality and the words drawn for it. The zero Persona is none.
type Persona struct {
	Levels Levels
	// Adjectives carry their modifiers, and are in the order a prompt gives them.
	Adjectives []string
}

const adjectivesPerTrait = 3

// Draw returns a random persona in which the traits in fixed, which may be nil,
// have the levels given. Fixing a trait changes nothing else that is drawn, so
// a sweep over one trait stays paired.
func Draw(source rand.Source, fixed Levels) (Persona, error) {
	if err := fixed.Validate(); err != nil {
		return Persona{}, err
	}
	// Exactly one value a choice, whatever the pool's size, keeps the draws aligned.
	choose := func(n int) int { return int(source.Uint64() % uint64(n)) }
	p := Persona{Levels: make(Levels, 5), Adjectives: make([]string, 0, 5*adjectivesPerTrait)}
	for _, trait := range Traits() {
		level := [...]Level{-3, -2, -1, 1, 2, 3}[choose(6)]
		if given, ok := fixed[trait]; ok {
			level = given
		}
		p.Levels[trait] = level
		pool := slices.Clone(level.pool(trait))
		for range adjectivesPerTrait {
			i := choose(len(pool))
			p.Adjectives = append(p.Adjectives, level.modifier()+pool[i])
			pool = slices.Delete(pool, i, i+1)
		}
	}
	for i := len(p.Adjectives) - 1; i > 0; i-- {
		j := choose(i + 1)
		p.Adjectives[i], p.Adjectives[j] = p.Adjectives[j], p.Adjectives[i]
	}
	return p, nil
}

func (l Level) pool(trait Trait) []string {
	if l < 0 {
		return markers[trait].negative
	}
	return markers[trait].positive
}

func (l Level) modifier() string {
	switch l {
	case -1, 1:
		return "a bit "
	case -3, 3:
		return "very "
	}
	return ""
}

// String returns the text form, which [Parse] reads.
func (p Persona) String() string {
	if len(p.Adjectives) == 0 {
		return p.Levels.String()
	}
	return p.Levels.String() + ": " + strings.Join(p.Adjectives, ", ")
}
