package stats

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Correlation is a rank correlation of N independent pairs.
type Correlation struct {
	Rho float64
	// Interval is Fisher's, with the variance (1 + ρ²/2)/(n − 3) of Bonett and Wright.
	Interval
	// P is two-sided, from t = ρ·√((n−2)/(1−ρ²)).
	P float64
	N int
}

// Spearman returns the correlation of the ranks of x and y. Ties share their mean rank.
func Spearman(x, y []float64) (Correlation, error) {
	if len(x) != len(y) || len(x) < 4 {
		return Correlation{}, fmt.Errorf("a correlation needs at least 4 pairs, and there are %d and %d values",
			len(x), len(y))
	}
	if err := errors.Join(finite(x), finite(y)); err != nil {
		return Correlation{}, err
	}
	if slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return Correlation{}, errNoSpread
	}
	n, rho := float64(len(x)), max(-1, min(1, stat.Correlation(ranks(x), ranks(y), nil)))
	c := Correlation{Rho: rho, Interval: Interval{rho, rho}, N: len(x)}
	if math.Abs(rho) < 1 {
		margin := distuv.UnitNormal.Quantile(0.975) * math.Sqrt((1+rho*rho/2)/(n-3))
		c.Interval = Interval{math.Tanh(math.Atanh(rho) - margin), math.Tanh(math.Atanh(rho) + margin)}
		c.P = 2 * student(n-2).Survival(math.Abs(rho)*math.Sqrt((n-2)/(1-rho*rho)))
	}
	return c, nil
}

func ranks(values []float64) []float64 {
	sorted, order, ranked := slices.Clone(values), make([]int, len(values)), make([]float64, len(values))
	floats.Argsort(sorted, order)
	for start, end := 0, 0; start < len(sorted); start = end {
		for end < len(sorted) && sorted[end] == sorted[start] {
			end++
		}
		for _, i := range order[start:end] {
			ranked[i] = float64(start+end+1) / 2
		}
	}
	return ranked
}

// CronbachAlpha returns how well k items measure one thing:
// k/(k−1) · (1 − Σ variance(item) / variance(total)). Each response has every
// item, with any reversed ones already turned round.
func CronbachAlpha(responses [][]float64) (float64, error) {
	if len(responses) < 2 || len(responses[0]) < 2 {
		return 0, errors.New("alpha needs at least 2 responses to at least 2 items")
	}
	k, totals, column := len(responses[0]), make([]float64, len(responses)), make([]float64, len(responses))
	for i, response := range responses {
		if len(response) != k {
			return 0, fmt.Errorf("response %d has %d items and the first has %d; leave incomplete ones out",
				i+1, len(response), k)
		}
		totals[i] = floats.Sum(response)
	}
	if err := finite(totals); err != nil {
		return 0, err
	}
	if slices.Min(totals) == slices.Max(totals) {
		return 0, errNoSpread
	}
	itemVariance := 0.0
	for item := range k {
		for i, response := range responses {
			column[i] = response[item]
		}
		itemVariance += stat.Variance(column, nil)
	}
	return float64(k) / float64(k-1) * (1 - itemVariance/stat.Variance(totals, nil)), nil
}
