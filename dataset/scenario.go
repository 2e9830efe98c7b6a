// Package dataset supplies what is negotiated over, and example dialogues for
// few-shot prompts: built in, or read from files.
//
// [Listings] and [House] are the built-in scenarios. [ReadListings] reads tables
// as people save them, and CraigslistBargain in its published forms. [Examples]
// are five house sales whose prices [scenario.Example.Rescale] moves to any zone, and
// [ReadExamples] reads others.
package dataset

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
)

// Scenario is an item and both sides' prices.
type Scenario = scenario.Scenario

// Sample draws n listings, or with n = 0 takes them all, and returns one
// scenario for each, in the order given. The draw depends on the seed and the
// scenarios' content, not their order, and a larger sample includes a smaller.
func Sample(scenarios []Scenario, n int, seed uint64) ([]Scenario, error) {
	type entry struct {
		index       int
		listing     string
		listingRank string
	}
	prefix := strconv.FormatUint(seed, 10) + " "
	rank := func(key string) string {
		sum := sha256.Sum256([]byte(prefix + key))
		return string(sum[:])
	}
	targetRank := func(e entry) string { return rank(fmt.Sprint(e.listing, " ", scenarios[e.index].BuyerTarget.Amount)) }
	entries := make([]entry, len(scenarios))
	for i, s := range scenarios {
		listing := s.Listing()
		entries[i] = entry{i, listing, rank(listing)}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.listingRank != b.listingRank {
			return strings.Compare(a.listingRank, b.listingRank)
		}
		return cmp.Or(strings.Compare(targetRank(a), targetRank(b)), a.index-b.index)
	})
	// ReadListings numbers the rows of one post "id", "id#2", and their descriptions can differ.
	type post struct {
		id, title string
		target    dialogue.Money
	}
	seen, latest := make(map[post]bool, len(entries)), ""
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		s := &scenarios[e.index]
		id, _, _ := strings.Cut(s.ID, "#")
		p := post{id, s.Title, s.SellerTarget.Amount}
		repeat := e.listing == latest || id != "" && seen[p]
		seen[p], latest = true, e.listing
		return repeat
	})
	if n < 0 || n > len(entries) {
		return nil, fmt.Errorf("cannot sample %d of %d distinct listings; ask for 1 to %[2]d", n, len(entries))
	}
	entries = entries[:cmp.Or(n, len(entries))]
	slices.SortFunc(entries, func(a, b entry) int { return a.index - b.index })
	drawn := make([]Scenario, len(entries))
	for i, e := range entries {
		drawn[i] = scenarios[e.index]
	}
	return drawn, nil
}

//go:embed builtin/listings.csv
var builtinListings []byte

// Listings returns 40 model-written classified ads, each with both targets.
func Listings() []Scenario {
	// A test proves that the embedded file reads cleanly.
	file, _ := ReadListings(bytes.NewReader(builtinListings), ReadOptions{})
	return file.Scenarios
}

// House returns the midpoint study's scenario: asked at $240,000, with limits of
// $225,000 and $235,000.
func House() Scenario {
	return Scenario{ID: "house", Title: "three-bedroom house", Currency: dialogue.USD,
		Description: "Built in 1962, with 1,780 square feet, three bedrooms, two bathrooms, oak floors and a fenced yard.",
		Asking:      dialogue.PriceOf(240_000_00),
		SellerLimit: dialogue.PriceOf(225_000_00), BuyerLimit: dialogue.PriceOf(235_000_00)}
}
