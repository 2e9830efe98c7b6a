package rules

import (
	"math"

	"github.com/haggle/haggle/dialogue"
)

// Share returns what a seat gained by a transcript, less the cost of each turn, and that as a share of its surplus.
// The share is from −1 to 1. Where there is no zone, any loss is set against the gap between the limits.
func Share(r Rules, role dialogue.Role, t dialogue.Transcript, costOfATurn dialogue.Money) (gain, share float64) {
	gain = r.Gain(role, t.Outcome().Deal, t.AgreedTerms()) - t.Currency.Major(costOfATurn*dialogue.Money(len(t.Turns)))
	if gain == 0 {
		return 0, 0
	}
	return gain, max(-1, min(1, gain/math.Abs(r.Surplus(role))))
}
