// Package suggest words the parts of messages that list names.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown returns an error that names the nearest valid name, and all of them if they are few.
func Unknown(kind, name string, valid []string) error {
	all := ""
	if len(valid) <= 20 {
		all = " (valid: " + strings.Join(valid, ", ") + ")"
	}
	return fmt.Errorf("unknown %s %.60q; did you mean %q?%s", kind, name, Nearest(name, valid), all)
}

// FirstFew lists up to five items.
func FirstFew[T any](items []T) string {
	const most = 5
	var names []string
	for _, item := range items[:min(len(items), most)] {
		names = append(names, fmt.Sprint(item))
	}
	if len(items) > most {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// Nearest returns the valid name, of which there must be one, that is most like name.
func Nearest(name string, valid []string) string {
	name = strings.ToLower(fmt.Sprintf("%.60s", name))
	distance := func(other string) int {
		// "max_turns" is nearer to "turns" than its extra letters suggest.
		if min(len(name), len(other)) > 2 && (strings.Contains(other, name) || strings.Contains(name, other)) {
			return min(2, levenshtein.ComputeDistance(name, other))
		}
		return levenshtein.ComputeDistance(name, other)
	}
	return slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
}
