package experiment

import (
	"cmp"
	"math"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/prompt"
)

var roles = [2]dialogue.Role{dialogue.Seller, dialogue.Buyer}

// setup is how a condition is played: by its own settings, and by the design's for the rest.
type setup struct {
	maxTurns int
	opening  bool
	first    dialogue.Role
	wording  prompt.Wording
}

func (d *Design) setupOf(c *Condition) setup {
	s := setup{
		maxTurns: cmp.Or(c.MaxTurns, d.MaxTurns), opening: *cmp.Or(c.Opening, &d.Opening),
		first: cmp.Or(c.First, dialogue.Seller), wording: d.Wording,
	}
	if len(c.Wording) > 0 {
		s.wording, _ = d.Wording.With(c.Wording) // Validate has tried it
	}
	return s
}

func (c *Condition) movesPrices() bool {
	return c.Zone != nil || cmp.Or(c.Seller.Target, c.Seller.Limit, c.Buyer.Target, c.Buyer.Limit) != Delta{}
}

// priced returns a listing as the condition plays it.
func (c *Condition) priced(s scenario.Scenario) scenario.Scenario {
	if !c.movesPrices() {
		return s
	}
	if c.Zone != nil {
		s = s.WithLimits()
		outwards := rounded(float64(s.BuyerLimit.Amount-s.SellerLimit.Amount) * (*c.Zone - 1) / 2)
		s.SellerLimit.Amount -= outwards
		s.BuyerLimit.Amount += outwards
	}
	move := func(p *dialogue.Price, by Delta) {
		if p.Valid {
			p.Amount += by.of(*p, s.Currency)
		}
	}
	move(&s.SellerTarget, c.Seller.Target)
	move(&s.SellerLimit, c.Seller.Limit)
	move(&s.BuyerTarget, c.Buyer.Target)
	move(&s.BuyerLimit, c.Buyer.Limit)
	return s
}

func (d Delta) of(p dialogue.Price, currency dialogue.Currency) dialogue.Money {
	return rounded(float64(p.Amount)*d.Percent/100 + d.Amount*float64(currency.Unit()))
}

// rounded rounds an amount. An absurd one does not overflow, and stays too large to be valid.
func rounded(minorUnits float64) dialogue.Money {
	const most = 2 * float64(dialogue.MaxMoney)
	return dialogue.Money(math.Round(max(-most, min(most, minorUnits))))
}

// costOfATurn is what delay costs a role, in a scenario that the condition has priced.
func (c *Condition) costOfATurn(s scenario.Scenario, role dialogue.Role) dialogue.Money {
	brief := s.Brief(role)
	return c.side(role).DelayCost.of(cmp.Or(brief.Target, brief.Limit), s.Currency)
}

// parent names the condition whose trials this one's wait for, if any.
func (c *Condition) parent() string { return cmp.Or(c.Fork.From, c.Critic.After) }

// parents returns the index of each condition's parent, or -1.
func (d *Design) parents() []int {
	indexes := make(map[string]int, len(d.Conditions))
	for i, c := range d.Conditions {
		indexes[c.Name] = i
	}
	parents := make([]int, len(d.Conditions))
	for i := range d.Conditions {
		if at, known := indexes[d.Conditions[i].parent()]; known {
			parents[i] = at
		} else {
			parents[i] = -1
		}
	}
	return parents
}
