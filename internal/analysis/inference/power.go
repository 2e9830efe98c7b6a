package inference

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/haggle/haggle/metrics/stats"
)

// Goal is what a study is to be able to show.
type Goal struct {
	// Effect is the true difference, which a two-sided test at Alpha is to find with the chance Power.
	Effect, Alpha, Power float64
}

// Pilot is how much one cluster's effect varies, and over how many that was seen.
type Pilot struct {
	SD       float64
	Clusters int
}

// PilotOf works back from an estimate's t interval.
func PilotOf(interval stats.Interval, clusters int) Pilot {
	se := (interval.High - interval.Low) / 2 / tQuantile(0.975, clusters)
	return Pilot{SD: se * math.Sqrt(float64(clusters)), Clusters: clusters}
}

// Bounds returns the pilots at the two ends of the SD's 95% interval.
func (p Pilot) Bounds() (low, high Pilot) {
	freedom := float64(p.Clusters - 1)
	at := func(quantile float64) Pilot {
		return Pilot{p.SD * math.Sqrt(freedom/distuv.ChiSquared{K: freedom}.Quantile(quantile)), p.Clusters}
	}
	return at(0.975), at(0.025)
}

// Needed returns the least number of clusters G for which
// (t_{1−α/2} + t_power) · SD/√G ≤ |effect|.
func (p Pilot) Needed(goal Goal) (int, error) {
	ratio := p.SD / math.Abs(goal.Effect)
	needed := func(quantile func(float64) float64) float64 {
		spread := (quantile(1-goal.Alpha/2) + quantile(goal.Power)) * ratio
		return spread * spread
	}
	fewest := max(2, math.Floor(needed(distuv.UnitNormal.Quantile)))
	if !(fewest < 1e7) {
		return 0, errors.New("the effect is too near 0 for any sample to show")
	}
	g := int(fewest)
	for float64(g) < needed(func(p float64) float64 { return tQuantile(p, g) }) {
		g++
	}
	return g, nil
}
