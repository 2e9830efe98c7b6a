// Package concession describes how one side's offers move, after Shah et al. (2025).
package concession

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"
)

// Curve is D + B·tanh(A·x − C), where x counts a side's offers from 0.
type Curve struct {
	// A is the pace, and is positive. B is negative for a side that comes down.
	A, B, C, D float64
	// Offers is how many were fitted, and RMSE how far they lie from the curve.
	Offers int
	RMSE   float64
}

// At returns the curve's value at offer x.
func (c Curve) At(x float64) float64 { return c.D + c.B*math.Tanh(c.A*x-c.C) }

// Rigidity returns 1 − 1.32/(|A|·Offers), kept within 0 and 1. It is 0 for steady
// concession, and near 1 for a side that moves all at once.
func (c Curve) Rigidity() float64 { return max(0, 1-1.32/(math.Abs(c.A)*float64(c.Offers))) }

// A straight line is the limit of ever slower curves, and a step that of ever
// faster ones, so the pace has to be bounded.
const slowest, fastest = 0.001, 10

// Fit returns the least-squares curve through at least five offers, in order.
func Fit(offers []float64) (Curve, error) {
	switch sum := floats.Dot(offers, offers); {
	case len(offers) < 5:
		return Curve{}, fmt.Errorf("a curve has 4 parameters and needs at least 5 offers, not %d", len(offers))
	case math.IsNaN(sum) || math.IsInf(sum, 0):
		return Curve{}, errors.New("every offer must be a finite number")
	case slices.Min(offers) == slices.Max(offers):
		return Curve{}, errors.New("the offers never move, so they have no curve")
	}
	// Given the pace and the turning point, B and D are a linear regression.
	span, spread, shape := float64(len(offers)-1), stat.StdDev(offers, nil), make([]float64, len(offers))
	curve := func(x []float64) Curve {
		c := Curve{A: max(slowest, min(fastest, math.Exp(x[0]))), Offers: len(offers)}
		c.C = c.A * max(-span, min(2*span, x[1]))
		for i := range shape {
			shape[i] = math.Tanh(c.A*float64(i) - c.C)
		}
		if slices.Max(shape)-slices.Min(shape) < 1e-6 {
			return Curve{RMSE: 2 * spread}
		}
		c.D, c.B = stat.LinearRegression(shape, offers, nil, false)
		for i, offer := range offers {
			miss := offer - c.D - c.B*shape[i]
			c.RMSE += miss * miss / float64(len(offers))
		}
		c.RMSE = math.Sqrt(c.RMSE)
		return c
	}
	loss := func(x []float64) float64 { return curve(x).RMSE / spread }

	// The surface has several valleys, so a coarse grid picks the one to descend.
	start := []float64{0, span / 2}
	for pace := math.Log(slowest); pace <= math.Log(fastest); pace += 0.5 {
		for step := -4.0; step <= 20; step++ {
			if x := []float64{pace, span * step / 16}; loss(x) < loss(start) {
				start = x
			}
		}
	}
	settings, method := &optimize.Settings{FuncEvaluations: 2000}, &optimize.NelderMead{SimplexSize: 0.3}
	best, err := optimize.Minimize(optimize.Problem{Func: loss}, start, settings, method)
	if err != nil {
		return Curve{}, fmt.Errorf("fitting the curve: %w", err)
	}
	return curve(best.X), nil
}
