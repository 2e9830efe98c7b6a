// Package split holds some of a design's listings back from training.
package split

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"

	"github.com/haggle/haggle/dataset/scenario"
)

// The two splits.
const (
	Train   = "train"
	HeldOut = "heldout"
)

// Of returns the scenarios of each split. About a fifth of the listings are held out, by a digest of their
// words alone, so that no price, seed or sample moves one.
// Only where that would leave a split empty does one cross over.
func Of(scenarios []scenario.Scenario) map[string][]scenario.Scenario {
	digests := make([]uint64, len(scenarios))
	for i, s := range scenarios {
		sum := sha256.Sum256([]byte(s.Title + "\n" + s.Description))
		digests[i] = binary.BigEndian.Uint64(sum[:])
	}
	lowest, highest := slices.Min(digests), slices.Max(digests)
	splits := map[string][]scenario.Scenario{}
	for i, s := range scenarios {
		name := Train
		if digests[i] != highest && (digests[i] == lowest || digests[i] < math.MaxUint64/5) {
			name = HeldOut
		}
		splits[name] = append(splits[name], s)
	}
	return splits
}
