package persona

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// String returns the levels as "OPE+2 AGR-1".
func (l Levels) String() string {
	parts := make([]string, 0, len(l))
	for _, trait := range Traits() {
		if level, ok := l[trait]; ok && level < 0 {
			parts = append(parts, string(trait)+strconv.Itoa(int(level)))
		} else if ok {
			parts = append(parts, string(trait)+"+"+strconv.Itoa(int(level)))
		}
	}
	return strings.Join(parts, " ")
}

// ParseLevels reads levels for some or all traits, such as "AGR-3 EXT+1", in
// any case and order, separated by spaces or commas.
func ParseLevels(text string) (Levels, error) {
	levels := Levels{}
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		number := strings.TrimLeftFunc(field, unicode.IsLetter)
		trait := Trait(strings.ToUpper(strings.TrimSuffix(field, number)))
		level, err := strconv.Atoi(strings.TrimPrefix(number, "="))
		if err != nil {
			return nil, fmt.Errorf("%q is not a trait and a level, such as AGR+2 or NEU-1", field)
		}
		if _, twice := levels[trait]; twice {
			return nil, fmt.Errorf("%s is given twice in %q", trait, text)
		}
		levels[trait] = Level(level)
	}
	if err := levels.Validate(); err != nil {
		return nil, err
	}
	return levels, nil
}

// Parse reads the text form of a whole persona: five levels, a colon and its
// adjectives. Blank text is no persona. To have adjectives drawn, use
// [ParseLevels] and [Draw].
func Parse(text string) (Persona, error) {
	if strings.TrimSpace(text) == "" {
		return Persona{}, nil
	}
	head, tail, _ := strings.Cut(text, ":")
	levels, err := ParseLevels(head)
	if err != nil {
		return Persona{}, err
	}
	for _, trait := range Traits() {
		if _, ok := levels[trait]; !ok {
			return Persona{}, fmt.Errorf("persona %q has no level for %s; give all five traits", head, trait)
		}
	}
	p := Persona{Levels: levels}
	for word := range strings.SplitSeq(tail, ",") {
		word = strings.TrimSpace(word)
		if word != "" {
			p.Adjectives = append(p.Adjectives, word)
		}
	}
	if len(p.Adjectives) == 0 {
		return Persona{}, fmt.Errorf("persona %q has no adjectives; list them after a colon", text)
	}
	return p, nil
}

// MarshalText implements [encoding.TextMarshaler].
func (p Persona) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Persona) UnmarshalText(text []byte) (err error) {
	*p, err = Parse(string(text))
	return err
}
