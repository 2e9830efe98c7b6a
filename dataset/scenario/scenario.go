// Package scenario has the values that an experiment is made of: what is
// negotiated over, and example dialogues. Package dataset supplies them, and has
// the same types by the same names. They stand apart so that a program that
// reads no files links no readers.
package scenario

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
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
	hasNoPrices := !s.SellerTarget.Valid && !s.SellerLimit.Valid && !s.BuyerLimit.Valid
	switch {
	case strings.TrimSpace(s.Title) == "":
		return errors.New("it has no title")
	case hasNoPrices, !s.SellerTarget.Valid && s.BuyerTarget.Valid:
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
		SellerTarget: major(cmp.Or(s.SellerTarget, s.BuyerLimit)),
		BuyerTarget:  major(cmp.Or(s.BuyerTarget, s.SellerLimit))}, nil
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

// Columns holds further facts about scenarios, for instructions to use. It goes
// by a placeholder's name, such as YEAR_BUILT, and then by a scenario's ID.
type Columns map[string]map[string]string

// Set stores one value.
func (c *Columns) Set(name, scenarioID, value string) {
	if *c == nil {
		*c = Columns{}
	}
	if (*c)[name] == nil {
		(*c)[name] = map[string]string{}
	}
	(*c)[name][scenarioID] = value
}
