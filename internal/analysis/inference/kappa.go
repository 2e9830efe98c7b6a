package inference

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/haggle/haggle/metrics/stats"
)

// Kappa returns Cohen's κ = (p_o − p_e)/(1 − p_e) for two labels of each item.
//
// Its SE is that of Fleiss, Cohen and Everitt (1969), made cluster-robust. κ ± 2 SE
// is too narrow near 1, where a good labeler is. So the interval is Wilson's for
// p_o, on the number of items that would give that SE, put on κ's scale.
func Kappa(first, second []string, clusters []int) (stats.Estimate, error) {
	n := float64(len(first))
	byFirst, bySecond, observed := map[string]float64{}, map[string]float64{}, 0.0
	for i := range first {
		byFirst[first[i]]++
		bySecond[second[i]]++
		observed += alike(first[i], second[i])
	}
	if len(byFirst) < 2 && len(bySecond) < 2 && slices.Equal(first, second) {
		return stats.Estimate{}, errors.New("kappa needs more than one label to have been used")
	}
	expected := 0.0
	for _, label := range first {
		expected += bySecond[label]
	}
	observed, expected = observed/n, expected/(n*n)
	onScale := func(agreement float64) float64 { return (agreement - expected) / (1 - expected) }
	kappa := onScale(observed)

	// influence holds each item's influence on κ, times 1 − p_e.
	influence := make([]float64, len(first))
	for i := range first {
		influence[i] = alike(first[i], second[i]) - (1-kappa)*(bySecond[first[i]]+byFirst[second[i]])/n
	}
	spread, err := stats.Mean(influence, clusters)
	if err != nil {
		return stats.Estimate{}, err
	}
	bounds := wilson(observed, effectiveNumber(observed, spread, len(first), clusters))
	return stats.Estimate{
		Mean: kappa, Interval: stats.Interval{Low: max(-1, onScale(bounds.Low)), High: onScale(bounds.High)},
		SE: spread.SE / (1 - expected), N: len(first), Clusters: spread.Clusters,
	}, nil
}

func alike(a, b string) float64 {
	if a == b {
		return 1
	}
	return 0
}

// WeightedKappa is Cohen's κ with quadratic weights, for two scores of each item:
//
//	κ = 1 − mean (x − y)² / (var x + var y + (mean x − mean y)²)
//
// Its interval is by the delta method, cluster-robust, and stops at ±1.
func WeightedKappa(first, second []float64, clusters []int) (stats.Estimate, error) {
	meanX, varX := stat.PopMeanVariance(first, nil)
	meanY, varY := stat.PopMeanVariance(second, nil)
	square := func(value float64) float64 { return value * value }
	byChance := varX + varY + square(meanX-meanY)
	if !(byChance > 0) {
		return stats.Estimate{}, errors.New("kappa needs more than one score to have been used")
	}
	kappa := 1 - square(floats.Distance(first, second, 2))/float64(len(first))/byChance
	influence := make([]float64, len(first))
	for i, x := range first {
		y := second[i]
		influence[i] = (square(x-y) - (1-kappa)*(square(x-meanY)+square(y-meanX))) / byChance
	}
	e, err := stats.Mean(influence, clusters)
	margin := e.High - e.Mean
	e.Mean, e.Low, e.High, e.SD = kappa, max(-1, kappa-margin), min(1, kappa+margin), 0
	return e, err
}
