// Package suggest words the error for a name that is not one of the valid ones.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown returns an error that names the nearest valid name, and all of them if they are few.
func Unknown(kind, name string, valid []string) error {
	name = fmt.Sprintf("%.60s", name)
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q; there are none", kind, name)
	}
	distance := func(other string) int {
		lower := strings.ToLower(name)
		// "max_turns" is nearer to "turns" than its extra letters suggest.
		if len(lower) > 2 && (strings.Contains(other, lower) || strings.Contains(lower, other)) {
			return min(2, levenshtein.ComputeDistance(lower, other))
		}
		return levenshtein.ComputeDistance(lower, other)
	}
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
	if len(valid) == 1 || len(valid) > 16 {
		return fmt.Errorf("unknown %s %q; did you mean %q?", kind, name, nearest)
	}
	return fmt.Errorf("unknown %s %q; did you mean %q? (valid: %s)", kind, name, nearest, strings.Join(valid, ", "))
}
