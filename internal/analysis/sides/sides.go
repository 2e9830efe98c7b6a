// Package sides answers two questions about a condition that package experiment does not export.
package sides

import (
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
)

// Of returns the side that plays a role.
func Of(c *experiment.Condition, role dialogue.Role) *experiment.Side {
	if role == dialogue.Seller {
		return &c.Seller
	}
	return &c.Buyer
}

// IsModel reports whether a model chooses a side's moves, and no strategy or agent does.
func IsModel(side experiment.Side) bool { return side.Strategy == "" && side.Agent == "" }
