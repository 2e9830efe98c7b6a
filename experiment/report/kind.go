package report

import (
	"slices"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
)

// kindOf returns what the design says that it is. One that does not say, as none
// from the first release does, is known by its conditions.
func (a *analysis) kindOf() experiment.Kind {
	switch said := a.Design.Kind; {
	case said == experiment.Midpoint && !a.isMidpointStudy(): // The paper's figures would not be comparable.
		return experiment.Plain
	case said != experiment.Tournament && !a.applies("utility"): // Both papers are about utilities.
		return experiment.Plain
	case said != "":
		return said
	case a.Group(anchoring.Baseline) != nil && a.Group(anchoring.SellerAnchor) != nil:
		return experiment.Anchoring
	case a.isMidpointStudy():
		return experiment.Midpoint
	case !slices.ContainsFunc(a.Design.Conditions, isNoMatch):
		return experiment.Tournament
	}
	return experiment.Plain
}

func isNoMatch(c experiment.Condition) bool {
	seller, buyer := c.Seller.Player(), c.Buyer.Player()
	return seller == buyer || c.Name != seller+" vs "+buyer
}

// isMidpointStudy reports a run on the paper's house whose conditions are all its cells.
func (a *analysis) isMidpointStudy() bool {
	house, s := dataset.House(), a.Design.Scenarios[0]
	hasItsZone := s.SellerLimit == house.SellerLimit && s.BuyerLimit == house.BuyerLimit
	isInDollars := s.Currency.String() == house.Currency.String()
	return len(a.Design.Scenarios) == 1 && hasItsZone && isInDollars && len(a.cells()) == len(a.Groups)
}
