package strategy

import (
	"fmt"
	"strings"
)

// Parse returns a built-in strategy by name: boulware, linear or conceder, or
// any of them after "anchor:" to open with an [Anchor].
func Parse(name string) (Strategy, error) {
	if inner, anchored := strings.CutPrefix(name, "anchor:"); anchored && !strings.HasPrefix(inner, "anchor:") {
		then, err := Parse(inner)
		if err != nil {
			return nil, err
		}
		return Anchor{Then: then}, nil
	}
	switch name {
	case "boulware":
		return TimeDependent{Beta: 0.25}, nil
	case "linear":
		return TimeDependent{}, nil
	case "conceder":
		return TimeDependent{Beta: 4}, nil
	}
	return nil, fmt.Errorf("strategy %q is none of boulware, linear, conceder, or anchor:NAME", name)
}
