// Package inference has the report's statistics that are no part of the API:
// contrasts of several means, clustered rates, kappa and sample sizes. Every
// interval is at 95%.
package inference

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/haggle/haggle/metrics/stats"
)

// Term is a sample whose mean enters a contrast with a weight.
type Term struct {
	Weight float64
	Values []float64
	// Clusters names each value's cluster. Terms may share clusters.
	Clusters []int
	// Crossed, if every term has it, is a second way in which the values cluster.
	Crossed []int
}

// Contrast returns Σ weight·mean over the terms, with a cluster-robust t interval.
// For term k with n_k values in G_k clusters,
//
//	SE² = Σ_g (Σ_k w_k·√(G_k/(G_k−1))·Σ_{i∈g,k} (x_i − mean_k)/n_k)²
//
// The degrees of freedom are those of the term with the fewest clusters, which is
// the estimate's Clusters. For one term this is [stats.Mean]. It has no SD.
func Contrast(terms ...Term) (stats.Estimate, error) {
	e, err := contrast(terms)
	crossed, both := slices.Clone(terms), slices.Clone(terms)
	cells := map[[2]int]int{}
	for i, t := range terms {
		crossed[i].Clusters, both[i].Clusters = t.Crossed, nil
		for j, other := range t.Crossed {
			cell := [2]int{t.Clusters[j], other}
			cells[cell] = cmp.Or(cells[cell], len(cells)+1)
			both[i].Clusters = append(both[i].Clusters, cells[cell])
		}
	}
	other, otherErr := contrast(crossed)
	if err != nil || otherErr != nil {
		return e, err
	}
	// This is the two-way variance of Cameron, Gelbach and Miller (2011), and no less than either way's own.
	shared, _ := contrast(both)
	e.SE = max(e.SE, other.SE, math.Sqrt(max(0, e.SE*e.SE+other.SE*other.SE-shared.SE*shared.SE)))
	e.Clusters = min(e.Clusters, other.Clusters)
	e.Interval = tInterval(e)
	return e, nil
}

// P returns the two-sided p-value that a contrast is 0. Where nothing varies there is no t, so
// the test is exact: of the ways to give the G clusters a sign, 2 in 2^G agree as well. For two
// samples with clusters of their own, 2 of the ways to deal the clusters between them do.
func P(e stats.Estimate, terms ...Term) (float64, error) {
	if e.SE > 0 || e.Clusters < 2 || math.Abs(e.Mean) < 1e-12 {
		return e.P()
	}
	if len(terms) == 2 && terms[0].Weight*terms[1].Weight < 0 && terms[0].Crossed == nil {
		first, second := len(sizesOf(terms[0].Clusters)), len(sizesOf(terms[1].Clusters))
		if areApart := len(sizesOf(slices.Concat(terms[0].Clusters, terms[1].Clusters))) == first+second; areApart {
			return 2 * math.Exp(-combin.LogGeneralizedBinomial(float64(first+second), float64(first))), nil
		}
	}
	return math.Exp2(float64(1 - e.Clusters)), nil
}

func contrast(terms []Term) (stats.Estimate, error) {
	e := stats.Estimate{Clusters: math.MaxInt}
	var shares []float64
	place := map[int]int{}
	for _, t := range terms {
		g := float64(len(sizesOf(t.Clusters)))
		if g < 2 {
			return stats.Estimate{}, errors.New("an interval needs every term to have 2 clusters")
		}
		mean := stat.Mean(t.Values, nil)
		scale := t.Weight * math.Sqrt(g/(g-1)) / float64(len(t.Values))
		for i, value := range t.Values {
			at, known := place[t.Clusters[i]]
			if !known {
				at, shares = len(shares), append(shares, 0)
				place[t.Clusters[i]] = at
			}
			shares[at] += scale * (value - mean)
		}
		e.Mean, e.N, e.Clusters = e.Mean+t.Weight*mean, e.N+len(t.Values), min(e.Clusters, int(g))
	}
	if len(terms) == 0 {
		return stats.Estimate{}, errors.New("a contrast needs a term")
	}
	for _, share := range shares {
		e.SE = math.Hypot(e.SE, share)
	}
	// Equal values leave only rounding, which must not pass for spread.
	if noise := 1e-12 * max(1, math.Abs(e.Mean)); e.SE < noise {
		e.SE = 0
	}
	e.Interval = tInterval(e)
	return e, nil
}

// sizesOf counts the values in each cluster.
func sizesOf(clusters []int) map[int]int {
	sizes := map[int]int{}
	for _, cluster := range clusters {
		sizes[cluster]++
	}
	return sizes
}

// tInterval is the 95% interval, on one degree of freedom fewer than the clusters.
func tInterval(e stats.Estimate) stats.Interval {
	margin := tQuantile(0.975, e.Clusters) * e.SE
	return stats.Interval{Low: e.Mean - margin, High: e.Mean + margin}
}

func tQuantile(p float64, clusters int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(clusters - 1)}.Quantile(p)
}
