package strategy

import (
	"fmt"
	"strings"
)

var builtin = []struct {
	name     string
	strategy Strategy
}{
	{"boulware", TimeDependent{Beta: 0.25}},
	{"linear", TimeDependent{}},
	{"conceder", TimeDependent{Beta: 4}},
	{"tit-for-tat", TitForTat{}},
	{"offer-generator", OfferGenerator{}},
	{"fair-share", FairShare{}},
}

// Names returns the names of the built-in strategies.
func Names() []string {
	names := make([]string, len(builtin))
	for i, b := range builtin {
		names[i] = b.name
	}
	return names
}

// Parse returns a built-in strategy by name. After "anchor:" it opens with an [Anchor].
func Parse(name string) (Strategy, error) {
	plain, anchored := strings.CutPrefix(name, "anchor:")
	for _, b := range builtin {
		if b.name == plain && anchored {
			return Anchor{Then: b.strategy}, nil
		} else if b.name == plain {
			return b.strategy, nil
		}
	}
	return nil, fmt.Errorf("strategy %q is none of %s, or anchor:NAME", name, strings.Join(Names(), ", "))
}
