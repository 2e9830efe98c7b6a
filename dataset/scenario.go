// Package dataset supplies what is negotiated over, and example dialogues for
// few-shot prompts: built in, or read from files.
//
// [Listings] and [House] are the built-in scenarios. [ReadListings] reads tables
// as people save them, and CraigslistBargain in its published forms. [Examples]
// are five house sales whose prices [Example.Rescale] moves to any zone, and
// [ReadExamples] reads others.
package dataset

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/metrics/utility"
)

// Scenario is an item and both sides' prices. It needs both targets, both
// limits, or all four. No agent is handed one: [Scenario.Brief] makes each side's part.
type Scenario struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Name is a short name for the item in prompts. It defaults to the title.
	Name string `json:"name,omitempty"`
	// Description is known to the seller alone.
	Description string            `json:"description,omitempty"`
	Currency    dialogue.Currency `json:"currency,omitempty"`
	// Asking is shown to both sides.
	Asking       dialogue.Price `json:"asking_minor,omitzero"`
	SellerTarget dialogue.Price `json:"seller_target_minor,omitzero"`
	BuyerTarget  dialogue.Price `json:"buyer_target_minor,omitzero"`
	// The limits need not overlap.
	SellerLimit dialogue.Price `json:"seller_limit_minor,omitzero"`
	BuyerLimit  dialogue.Price `json:"buyer_limit_minor,omitzero"`
}

// Validate reports why a scenario cannot be played or scored.
func (s Scenario) Validate() error {
	for _, p := range []dialogue.Price{s.Asking, s.SellerTarget, s.BuyerTarget, s.SellerLimit, s.BuyerLimit} {
		if p.Valid && (p.Amount <= 0 || p.Amount > dialogue.MaxMoney) {
			return errors.New("a price is zero, negative or too large")
		}
	}
	switch {
	case strings.TrimSpace(s.Title) == "":
		return errors.New("it has no title")
	case !s.SellerTarget.Valid && !s.SellerLimit.Valid && !s.BuyerLimit.Valid, !s.SellerTarget.Valid && s.BuyerTarget.Valid:
		return errors.New("it has no seller target")
	case s.SellerTarget.Valid && !s.BuyerTarget.Valid:
		return errors.New("it has no buyer target")
	case s.SellerLimit.Valid != s.BuyerLimit.Valid:
		return errors.New("it has a limit for one side only")
	case s.SellerTarget.Valid && s.BuyerTarget.Amount >= s.SellerTarget.Amount:
		return errors.New("the buyer's target is at or above the seller's, and must be below it")
	}
	return cmp.Or(s.Brief(dialogue.Seller).Validate(dialogue.Seller), s.Brief(dialogue.Buyer).Validate(dialogue.Buyer))
}

// Brief returns what one side knows of the scenario.
func (s Scenario) Brief(role dialogue.Role) agent.Brief {
	item := cmp.Or(s.Name, s.Title)
	if role == dialogue.Seller {
		return agent.Brief{Item: item, Description: s.Description, Target: s.SellerTarget, Limit: s.SellerLimit}
	}
	return agent.Brief{Item: item, Target: s.BuyerTarget, Limit: s.BuyerLimit}
}

// Scale returns what deals are scored against, in major units. A scenario with
// no limits gets the 3:4:3 ones, which agents never see. One with no targets
// takes the other side's limit for each, so that utility is the share of the zone.
func (s Scenario) Scale() (utility.Scale, error) {
	major := func(p dialogue.Price) float64 { return s.Currency.Major(p.Amount) }
	if !s.SellerLimit.Valid {
		return utility.FromTargets(major(s.SellerTarget), major(s.BuyerTarget))
	}
	return utility.Scale{SellerLimit: major(s.SellerLimit), BuyerLimit: major(s.BuyerLimit),
		SellerTarget: major(cmp.Or(s.SellerTarget, s.BuyerLimit)), BuyerTarget: major(cmp.Or(s.BuyerTarget, s.SellerLimit))}, nil
}

// WithLimits returns the scenario with limits that agents are told: its own, or
// else its 3:4:3 ones.
func (s Scenario) WithLimits() Scenario {
	if scale, err := s.Scale(); err == nil && !s.SellerLimit.Valid {
		// Both lie between two valid targets.
		floor, _ := s.Currency.FromMajor(scale.SellerLimit)
		ceiling, _ := s.Currency.FromMajor(scale.BuyerLimit)
		s.SellerLimit, s.BuyerLimit = dialogue.PriceOf(floor), dialogue.PriceOf(ceiling)
	}
	return s
}

// Listing identifies the item for sale. Scenarios that differ only in their ID
// and the buyer's target share it.
func (s Scenario) Listing() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %s %d %d %d %d", s.Title, s.Description, s.Currency,
		s.Asking.Amount, s.SellerTarget.Amount, s.SellerLimit.Amount, s.BuyerLimit.Amount))
	return hex.EncodeToString(sum[:8])
}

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
		Asking:      dialogue.PriceOf(240_000_00), SellerLimit: dialogue.PriceOf(225_000_00), BuyerLimit: dialogue.PriceOf(235_000_00)}
}
