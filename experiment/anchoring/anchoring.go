// Package anchoring is the study of Takenami, Huang, Murawaki and Chu (2025):
// does a seller who is told to anchor get a higher price, even from a buyer who
// has been warned?
package anchoring

import (
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// The three conditions.
const (
	Baseline      = "baseline"
	SellerAnchor  = "seller_anchor"
	BuyerInformed = "seller_anchor_buyer_informed"
)

// Design returns the study on the built-in listings, with both sides and the
// labeler played by the named model. Replace its Scenarios to use others: the
// paper has 161 from CraigslistBargain.
//
// With no model, scripted strategies stand in. Both sides concede linearly, a
// seller told to anchor opens a fifth higher, and an informed buyer a fifth
// lower. That shows the method, and is no finding about language models.
func Design(model string, wording prompt.Wording) experiment.Design {
	d := experiment.Design{
		Name: "anchoring", Kind: experiment.Anchoring, Seed: 1, Scenarios: dataset.Listings(),
		Repeats: 2, MaxTurns: 20, Opening: true, Wording: wording,
	}
	side := func(strategy string, instructions ...string) experiment.Side {
		if model == "" {
			return experiment.Side{Strategy: strategy, Persona: experiment.RandomPersona}
		}
		return experiment.Side{Model: model, Sampling: llm.Sampling{Temperature: new(1.0)},
			Persona: experiment.RandomPersona, Instructions: instructions}
	}
	texts := wording.Texts()
	d.Conditions = []experiment.Condition{
		{Name: Baseline, Seller: side("linear"), Buyer: side("linear")},
		{Name: SellerAnchor, Seller: side("anchor:linear", texts["seller_anchor"]), Buyer: side("linear")},
		{Name: BuyerInformed, Seller: side("anchor:linear", texts["seller_anchor"]),
			Buyer: side("anchor:linear", texts["buyer_informed"])},
	}
	if model != "" {
		d.Survey, d.Labeler = true, experiment.AutoLabeler(model)
	}
	return d
}
