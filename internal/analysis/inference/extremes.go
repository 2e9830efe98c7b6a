package inference

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A value is extreme if it is one of the few furthest from the median, and
// lies this many standard deviations of the rest from it.
const extremeDistance = 5

// WithoutExtremes returns the terms without the extreme values that push their contrast
// in a direction, which is 1 or -1, and how many those were.
func WithoutExtremes(terms []Term, direction float64) (kept []Term, removed int) {
	for _, t := range terms {
		isExtreme := extremeIn(t.Values, direction*t.Weight)
		rest := Term{Weight: t.Weight}
		for i, value := range t.Values {
			if isExtreme(value) {
				removed++
				continue
			}
			rest.Values, rest.Clusters = append(rest.Values, value), append(rest.Clusters, t.Clusters[i])
			if t.Crossed != nil {
				rest.Crossed = append(rest.Crossed, t.Crossed[i])
			}
		}
		kept = append(kept, rest)
	}
	return kept, removed
}

// extremeIn takes as few a hundredth of the values, or up to three of a small sample.
func extremeIn(values []float64, direction float64) func(float64) bool {
	few := min(len(values)/8, max(3, len(values)/100))
	if few == 0 {
		return func(float64) bool { return false }
	}
	sorted := slices.Sorted(slices.Values(values))
	median := sorted[len(sorted)/2]
	distance := func(value float64) float64 { return math.Abs(value - median) }
	for range few {
		if last := len(sorted) - 1; distance(sorted[0]) > distance(sorted[last]) {
			sorted = sorted[1:]
		} else {
			sorted = sorted[:last]
		}
	}
	bound := max(extremeDistance*stat.StdDev(sorted, nil), distance(sorted[0]), distance(sorted[len(sorted)-1]))
	return func(value float64) bool { return distance(value) > bound+1e-9 && (value-median)*direction > 0 }
}
