// Package split holds some of a design's listings back from training.
package split

import (
	"slices"

	"github.com/haggle/haggle/dataset/scenario"
)

// The two splits.
const (
	Train   = "train"
	HeldOut = "heldout"
)

// Of returns the scenarios of each split. A fifth of the listings are held out, or one if that is more
// and there are two. They are those whose digests come first, so no seed or order of the file moves them.
func Of(scenarios []scenario.Scenario) map[string][]scenario.Scenario {
	var listings []string
	for _, s := range scenarios {
		listings = append(listings, s.Listing())
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(listings)))
	heldOut := max(len(distinct)/5, min(1, len(distinct)-1))
	splits := map[string][]scenario.Scenario{}
	for i, s := range scenarios {
		name := Train
		if rank, _ := slices.BinarySearch(distinct, listings[i]); rank < heldOut {
			name = HeldOut
		}
		splits[name] = append(splits[name], s)
	}
	return splits
}
