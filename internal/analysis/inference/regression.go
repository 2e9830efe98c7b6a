package inference

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/haggle/haggle/metrics/stats"
)

// Row is a value, and the indicators that are 1 for it.
type Row struct {
	Value      float64
	Indicators []int
	Cluster    int
}

// Fit is a least-squares regression on indicators, some of which may be redundant.
type Fit struct {
	coefficients mat.VecDense
	// covariance is the cluster-robust sandwich, scaled by G/(G−1)·(n−1)/(n−rank) as in Stata and statsmodels.
	covariance mat.Dense
	// known projects on the combinations of coefficients that the rows determine.
	known       mat.Dense
	n, clusters int
}

// Regress fits rows that have the given number of indicators.
func Regress(rows []Row, indicators int) (*Fit, error) {
	f := &Fit{n: len(rows)}
	gram, sums := mat.NewDense(indicators, indicators, nil), make([]float64, indicators)
	place := map[int]int{}
	for _, row := range rows {
		if _, isKnown := place[row.Cluster]; !isKnown {
			place[row.Cluster] = len(place)
		}
		for _, i := range row.Indicators {
			sums[i] += row.Value
			for _, j := range row.Indicators {
				gram.RawRowView(i)[j]++
			}
		}
	}
	f.clusters = len(place)
	var svd mat.SVD
	if f.clusters < 2 || !svd.Factorize(gram, mat.SVDThin) || svd.Rank(1e-10) >= f.n {
		return nil, errors.New("a regression needs 2 clusters, and more rows than coefficients")
	}
	rank := svd.Rank(1e-10)
	svd.SolveVecTo(&f.coefficients, mat.NewVecDense(indicators, sums), rank)
	svd.SolveTo(&f.known, gram, rank)

	scores := mat.NewDense(f.clusters, indicators, nil)
	for _, row := range rows {
		residual := row.Value
		for _, i := range row.Indicators {
			residual -= f.coefficients.AtVec(i)
		}
		for _, i := range row.Indicators {
			scores.RawRowView(place[row.Cluster])[i] += residual
		}
	}
	var influence mat.Dense
	svd.SolveTo(&influence, scores.T(), rank)
	f.covariance.Mul(&influence, influence.T())
	g, n := float64(f.clusters), float64(f.n)
	f.covariance.Scale(g/(g-1)*(n-1)/(n-float64(rank)), &f.covariance)
	return f, nil
}

// Combine returns Σ weight·coefficient, with a t interval on G−1 degrees of freedom.
func (f *Fit) Combine(weights []float64) (stats.Estimate, error) {
	w := mat.NewVecDense(len(weights), weights)
	var projected mat.VecDense
	projected.MulVec(&f.known, w)
	if !floats.EqualApprox(projected.RawVector().Data, weights, 1e-6) {
		return stats.Estimate{}, errors.New("the rows cannot tell those coefficients from the others")
	}
	e := stats.Estimate{Mean: mat.Dot(w, &f.coefficients), N: f.n, Clusters: f.clusters}
	const rounding = 1e-9
	if se := math.Sqrt(mat.Inner(w, &f.covariance, w)); se > rounding {
		e.SE = se
	}
	e.Interval = tInterval(e)
	return e, nil
}
