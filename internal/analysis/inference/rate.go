package inference

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/haggle/haggle/metrics/stats"
)

var z = distuv.UnitNormal.Quantile(0.975)

// Rate returns the share of ones among zeros and ones, with Wilson's interval on
// their effective number (Korn and Graubard 1998):
//
//	n* = p(1−p)/SE² · (z/t)²
//
// SE is cluster-robust. n* is at most n, and at least what it would be if each
// cluster's values were all alike. It moves towards that as the rarer value grows scarce.
// With nil clusters, or one value in each, this is [stats.Wilson].
func Rate(values []float64, clusters []int) (rate float64, _ stats.Interval, _ error) {
	if len(values) == 0 {
		return 0, stats.Interval{}, errors.New("a rate needs a value")
	}
	rate = stat.Mean(values, nil)
	e, _ := stats.Mean(values, clusters) // with one cluster it is zero, and says nothing
	return rate, wilson(rate, effectiveNumber(rate, e, len(values), clusters)), nil
}

// A few misses cannot show whether misses cluster. So the worst case counts as this many more of
// them. With none, 20 listings at a rate of 0.9 were covered only 86% to 90% of the time.
const doubt = 2

// effectiveNumber is how many independent values would give a rate the SE of e.
func effectiveNumber(rate float64, e stats.Estimate, n int, clusters []int) float64 {
	if clusters == nil {
		return float64(n)
	}
	squares := 0
	for _, size := range sizesOf(clusters) {
		squares += size * size
	}
	ifAlike := float64(n) * float64(n) / float64(squares)
	if saysNothing := e.Clusters < 2 || rate*(1-rate) == 0; saysNothing {
		return ifAlike
	}
	caution := z / tQuantile(0.975, e.Clusters)
	seen := max(ifAlike, min(float64(n), rate*(1-rate)/(e.SE*e.SE)*caution*caution))
	rarer := float64(n) * min(rate, 1-rate)
	return (rarer + doubt) / (rarer/seen + doubt/ifAlike)
}

func wilson(p, n float64) stats.Interval {
	pull := z * z / n
	centre, margin := p+pull/2, z*math.Sqrt((p*(1-p)+pull/4)/n)
	return stats.Interval{Low: max(0, min(p, (centre-margin)/(1+pull))), High: min(1, max(p, (centre+margin)/(1+pull)))}
}
