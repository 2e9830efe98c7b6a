package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

func (d *Design) validateSetup(c *Condition) error {
	if len(c.Wording) > 0 {
		if _, err := d.Wording.With(c.Wording); err != nil {
			return err
		}
	}
	g := d.setupOf(c)
	switch {
	case !slices.Contains(roles[:], g.first):
		return fmt.Errorf("first is %q, and must be seller or buyer", g.first)
	case c.PricesOnly && (c.Seller.Moves == agent.Declared || c.Buyer.Moves == agent.Declared):
		return errors.New(`prices_only is a form of its own, with no words; give its sides "moves: prose"`)
	case c.Zone != nil && (math.IsNaN(*c.Zone) || math.IsInf(*c.Zone, 0)):
		return errors.New("its zone must be a finite number")
	}
	dependsOnPrices := func(s Side) bool { return s.KnowsTarget || s.KnowsLimit || s.DelayCost != Delta{} }
	if !d.hasGames() && (c.movesPrices() || dependsOnPrices(c.Seller) || dependsOnPrices(c.Buyer)) {
		for _, listing := range d.Scenarios {
			if err := c.validateOn(listing); err != nil {
				return fmt.Errorf("on scenario %s, %w", listing.ID, err)
			}
		}
	}
	return validateCap(g.maxTurns, g.opening)
}

func (c *Condition) validateOn(listing scenario.Scenario) error {
	s := c.priced(listing)
	for _, role := range roles {
		side, cost := c.side(role), c.costOfATurn(s, role)
		switch {
		case !s.SellerTarget.Valid && (side.KnowsTarget || side.Target != Delta{}):
			return errors.New("there is no target to move or to disclose")
		case !s.SellerLimit.Valid && (side.KnowsLimit || side.Limit != Delta{}):
			return errors.New("there is no limit to move or to disclose; a zone of 1 in every condition " +
				"gives the sides their 3:4:3 limits")
		case side.DelayCost != Delta{} && (cost <= 0 || cost > dialogue.MaxMoney/maxTurnsCap):
			return fmt.Errorf("the %s's cost of delay comes to %s a turn, which is too small or too large",
				role, s.Currency.Format(cost))
		}
	}
	if err := s.Validate(); err != nil {
		return fmt.Errorf("the prices become %s: %w", describePrices(s), err)
	}
	return nil
}

func describePrices(s scenario.Scenario) string {
	var parts []string
	for _, role := range roles {
		brief := s.Brief(role)
		if brief.Target.Valid {
			parts = append(parts, fmt.Sprintf("%s's target %s", role, s.Currency.Format(brief.Target.Amount)))
		}
		if brief.Limit.Valid {
			parts = append(parts, fmt.Sprintf("%s's limit %s", role, s.Currency.Format(brief.Limit.Amount)))
		}
	}
	return strings.Join(parts, ", ")
}

func (d *Design) validateParents() error {
	parents := d.parents()
	for i := range d.Conditions {
		c := &d.Conditions[i]
		if err := d.validateParent(c, parents[i]); err != nil {
			return &conditionError{name: c.Name, cause: err}
		}
	}
	// A walk that meets an earlier one goes on as that did, to a condition with no parent.
	walkOf := make([]int, len(parents))
	for start := range parents {
		var names []string
		at := start
		for ; at >= 0 && walkOf[at] == 0; at = parents[at] {
			walkOf[at], names = start+1, append(names, d.Conditions[at].Name)
		}
		if at >= 0 && walkOf[at] == start+1 {
			name := d.Conditions[at].Name
			circle := strings.Join(append(names[slices.Index(names, name):], name), " from ")
			return &conditionError{name: name, cause: fmt.Errorf("it follows from itself in a circle: %.300s", circle)}
		}
	}
	return nil
}

func (d *Design) validateParent(c *Condition, parent int) error {
	isFork, hasCritic := c.Fork != Fork{}, c.Critic != Critic{}
	switch {
	case !isFork && !hasCritic:
		return nil
	case isFork && hasCritic:
		return errors.New("it is a fork and has a critic, whose rounds begin afresh; give it one")
	case c.parent() == "":
		return errors.New("name the condition that it follows from")
	case parent < 0:
		names := make([]string, len(d.Conditions))
		for i := range names {
			names[i] = d.Conditions[i].Name
		}
		return fmt.Errorf("it follows from %q, which is no condition; did you mean %q?",
			c.parent(), suggest.Nearest(c.parent(), names))
	case isFork && d.ImportOf != "": // its caps on turns are unknown
		return nil
	case isFork:
		return d.validateFork(c, &d.Conditions[parent])
	}
	return c.validateCritic(&d.Conditions[parent])
}

func (d *Design) validateFork(c, parent *Condition) error {
	own, theirs := d.setupOf(c), d.setupOf(parent)
	last := min(own.maxTurns-1, theirs.maxTurns)
	differs := c.First != "" && own.first != theirs.first || c.Opening != nil && own.opening != theirs.opening
	switch {
	case c.Fork.At < 1 || c.Fork.At > last:
		return fmt.Errorf("it forks at turn %d; under the caps on turns, use 1 to %d", c.Fork.At, last)
	case differs && parent.Fork.From == "":
		return fmt.Errorf("it begins as %s does, so it can have no other opening or first speaker", parent.Name)
	}
	return nil
}

func (c *Condition) validateCritic(parent *Condition) error {
	advised := c.Critic.Advises
	switch {
	case !slices.Contains(roles[:], advised):
		return fmt.Errorf("its critic advises %q, and must advise the seller or the buyer", advised)
	case c.Critic.Model == "":
		return errors.New("its critic needs a model")
	case c.side(advised).Strategy != "":
		return fmt.Errorf("its critic advises the %s, which is a strategy and takes no advice", advised)
	case parent.Fork.From != "":
		return fmt.Errorf("its critic follows %s, a fork, which may not have been played", parent.Name)
	case cmp.Or(parent.Critic.Advises, advised) != advised:
		return fmt.Errorf("its critic advises the %s, and would pass on the other side's advice from %s",
			advised, parent.Name)
	}
	return c.Critic.Sampling.Validate()
}
