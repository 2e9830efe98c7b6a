package stats

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Wilson returns the score interval for a rate of hits in n independent trials:
// (p + z²/2n ± z·√(p(1−p)/n + z²/4n²)) / (1 + z²/n).
func Wilson(hits, n int) (Interval, error) {
	if n < 1 || hits < 0 || hits > n {
		return Interval{}, fmt.Errorf("%d of %d is not a rate", hits, n)
	}
	z, size := distuv.UnitNormal.Quantile(0.975), float64(n)
	p, pull := float64(hits)/size, z*z/size
	centre, margin := p+pull/2, z*math.Sqrt((p*(1-p)+pull/4)/size)
	return Interval{max(0, min(p, (centre-margin)/(1+pull))), min(1, max(p, (centre+margin)/(1+pull)))}, nil
}

// Holm corrects a family of m p-values for being tested together. The k-th
// smallest is multiplied by m−k+1, and none falls below one that was smaller.
func Holm(p []float64) ([]float64, error) {
	if i := slices.IndexFunc(p, func(p float64) bool { return !(p >= 0 && p <= 1) }); i >= 0 {
		return nil, fmt.Errorf("%v is not a p-value", p[i])
	}
	order, corrected, floor := make([]int, len(p)), make([]float64, len(p)), 0.0
	floats.Argsort(slices.Clone(p), order)
	for rank, i := range order {
		floor = max(floor, min(1, p[i]*float64(len(p)-rank)))
		corrected[i] = floor
	}
	return corrected, nil
}
