// Package stats has the statistics that a report needs, as plain functions.
//
// Trials on one listing resemble each other, so [Mean] and [Paired] take each
// value's cluster and widen their intervals to match. Every interval is at 95%.
package stats

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Interval is a 95% confidence interval.
type Interval struct {
	Low, High float64
}

// Estimate is a mean, and how well it is known.
type Estimate struct {
	Mean float64
	Interval
	// SD is the sample standard deviation of the values, and SE the mean's standard error.
	SD, SE      float64
	N, Clusters int
}

// Mean returns the mean with a cluster-robust t interval. clusters[i] names
// value i's cluster, and nil makes each value its own. For G clusters,
//
//	SE² = G/(G−1) · Σ_g (Σ_{i∈g} (x_i − mean))² / n²
//
// with G−1 degrees of freedom. It needs two clusters. With under about 15 of
// unequal size, the interval is a little too narrow.
func Mean(values []float64, clusters []int) (Estimate, error) {
	if clusters != nil && len(clusters) != len(values) {
		return Estimate{}, fmt.Errorf("%d values but %d cluster labels; give one for each", len(values), len(clusters))
	}
	if err := finite(values); err != nil {
		return Estimate{}, err
	}
	mean, sd := stat.MeanStdDev(values, nil)
	var residuals []float64
	place := map[int]int{}
	for i, value := range values {
		at := len(residuals)
		if clusters != nil {
			if known, ok := place[clusters[i]]; ok {
				at = known
			}
			place[clusters[i]] = at
		}
		if at == len(residuals) {
			residuals = append(residuals, 0)
		}
		residuals[at] += value - mean
	}
	g := float64(len(residuals))
	if g < 2 {
		return Estimate{}, fmt.Errorf("an interval needs values from 2 clusters, and these are from %v", g)
	}
	e := Estimate{Mean: mean, SD: sd, N: len(values), Clusters: len(residuals)}
	e.SE = math.Sqrt(g/(g-1)*floats.Dot(residuals, residuals)) / float64(len(values))
	// Equal values leave only rounding, which must not pass for spread.
	if noise := 1e-12 * max(1, math.Abs(mean)); !(e.SD > noise) {
		e.SD, e.SE = 0, 0
	}
	margin := student(g-1).Quantile(0.975) * e.SE
	e.Interval = Interval{mean - margin, mean + margin}
	return e, nil
}

// Paired returns the [Mean] of treated[i] − control[i].
func Paired(treated, control []float64, clusters []int) (Estimate, error) {
	if len(treated) != len(control) {
		return Estimate{}, fmt.Errorf("%d treated values and %d controls; pairs need one of each", len(treated), len(control))
	}
	return Mean(floats.SubTo(make([]float64, len(treated)), treated, control), clusters)
}

var errNoSpread = errors.New("the values do not vary")

// P returns the two-sided p-value of the t test that the true mean is 0.
func (e Estimate) P() (float64, error) {
	if !(e.SE > 0) || e.Clusters < 2 {
		return 0, errNoSpread
	}
	return 2 * student(float64(e.Clusters-1)).Survival(math.Abs(e.Mean)/e.SE), nil
}

// EffectSize returns mean/SD, which for paired differences is Cohen's d_z.
func (e Estimate) EffectSize() (float64, error) {
	if !(e.SD > 0) {
		return 0, errNoSpread
	}
	return e.Mean / e.SD, nil
}

// ClustersNeeded returns how many clusters like these give an 80% chance of
// p < 0.05 if the true mean is effect: the least G for which
// (t_0.975 + t_0.8) · SE·√(Clusters/G) ≤ |effect|.
func (e Estimate) ClustersNeeded(effect float64) (int, error) {
	if !(e.SE > 0) {
		return 0, errNoSpread
	}
	ratio := e.SE * math.Sqrt(float64(e.Clusters)) / math.Abs(effect)
	needed := func(quantile func(float64) float64) float64 {
		spread := (quantile(0.975) + quantile(0.8)) * ratio
		return spread * spread
	}
	g := max(2, math.Floor(needed(distuv.UnitNormal.Quantile)))
	if !(g < 1e7) {
		return 0, errors.New("the effect is too near 0 for any sample to show")
	}
	for g < needed(student(g-1).Quantile) {
		g++
	}
	return int(g), nil
}

func student(freedom float64) distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: freedom} }

func finite(values []float64) error {
	if norm := floats.Dot(values, values); math.IsNaN(norm) || math.IsInf(norm, 0) {
		return errors.New("every value must be a finite number; leave missing ones out")
	}
	return nil
}
