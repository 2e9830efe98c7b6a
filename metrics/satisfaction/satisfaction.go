// Package satisfaction scores the 16-item survey that follows a negotiation,
// after the Subjective Value Inventory (Curhan et al. 2006).
//
// Items are rated from 1 to 7, four each on the outcome, the self, the process
// and the relationship. Items 3 and 5 ask about bad feelings, so they are reversed.
package satisfaction

import (
	"fmt"

	"github.com/haggle/haggle/dialogue"
)

// Reversal is the number that items 3 and 5 are subtracted from.
type Reversal int

const (
	// Paper is 7 − x, which reproduces the anchoring paper's figures.
	Paper Reversal = 7
	// Standard is 8 − x, the inventory's own. It scores 0.125 higher overall.
	Standard Reversal = 8
)

// Score is the overall mean and its four subscales.
type Score struct {
	Overall      float64 `json:"overall"`
	Outcome      float64 `json:"outcome"`
	Self         float64 `json:"self"`
	Process      float64 `json:"process"`
	Relationship float64 `json:"relationship"`
}

// ItemMeans returns each item's mean, unreversed, and how many answered it.
// An answer of 0 is missing and is left out.
func ItemMeans(
	responses [][dialogue.SurveyItems]int,
) (means [dialogue.SurveyItems]float64, answered [dialogue.SurveyItems]int, err error) {
	for n, response := range responses {
		for i, answer := range response {
			if answer < 0 || answer > 7 {
				err = fmt.Errorf("response %d rates item %d as %d; use 1 to 7, or 0 for missing", n+1, i+1, answer)
				return [dialogue.SurveyItems]float64{}, answered, err
			}
			means[i] += float64(answer)
			answered[i] += min(answer, 1)
		}
	}
	for i, n := range answered {
		if n == 0 {
			err = fmt.Errorf("none of %d responses answers item %d; a score needs every item at least once", len(responses), i+1)
			return [dialogue.SurveyItems]float64{}, answered, err
		}
		means[i] /= float64(n)
	}
	return means, answered, nil
}

// Aggregate returns the mean of the 16 item means, and of each four, with items
// 3 and 5 reversed.
func Aggregate(means [dialogue.SurveyItems]float64, reversal Reversal) (Score, error) {
	if reversal != Paper && reversal != Standard {
		return Score{}, fmt.Errorf("reversal %d is neither satisfaction.Paper nor satisfaction.Standard", reversal)
	}
	var scales [4]float64
	for i, mean := range means {
		if !(mean >= 1 && mean <= 7) {
			return Score{}, fmt.Errorf("item %d has a mean of %v, outside 1 to 7", i+1, mean)
		}
		if Reversed(i + 1) {
			mean = float64(reversal) - mean
		}
		scales[i/4] += mean / 4
	}
	return Score{Overall: (scales[0] + scales[1] + scales[2] + scales[3]) / 4,
		Outcome: scales[0], Self: scales[1], Process: scales[2], Relationship: scales[3]}, nil
}

// Reversed reports whether a low rating is the satisfied one for an item, numbered from 1.
func Reversed(item int) bool { return item == 3 || item == 5 }
