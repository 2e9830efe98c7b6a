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
	{"shopkeeper", Shopkeeper{}},
	{"closer", Closer{}},
}

// probes measure how far others can be exploited. They are no players, so [Names] leaves them out.
var probes = map[string]Func{"lowballer": lowballer, "stepper": stepper}

// Names returns the names of the built-in strategies.
func Names() []string {
	names := make([]string, len(builtin))
	for i, b := range builtin {
		names[i] = b.name
	}
	return names
}

// Parse returns a built-in strategy by name. After "anchor:" it opens with an [Anchor].
// It also knows the two probes of a tournament, "lowballer" and "stepper".
func Parse(name string) (Strategy, error) {
	if probe := probes[name]; probe != nil {
		return probe, nil
	}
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
