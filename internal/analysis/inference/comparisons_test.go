package inference

import (
	"math"
	"testing"
)

// testdata/reference.py prints the expected values.

func TestARegressionOnRedundantIndicatorsMatchesStatsmodels(t *testing.T) {
	const secondRole = 6
	var rows []Row
	for listing := range 6 {
		for seller := range 3 {
			for buyer := range 3 {
				if seller != buyer && (listing+2*seller+buyer)%5 != 0 {
					share := float64((listing*7+seller*5+buyer*buyer*listing)%11)/20 + 0.1*float64(seller-buyer)
					rows = append(rows, Row{share, []int{seller, 3 + buyer}, listing}, Row{0.9 - share, []int{buyer, 3 + seller, secondRole}, listing})
				}
			}
		}
	}
	fit := must(Regress(rows, 7))
	difference := must(fit.Combine([]float64{-1, 0, 1, 0, 0, 0, 0}))
	near(t, "the difference", difference.Mean, 0.29006172839506)
	near(t, "its SE", difference.SE, 0.03379111260357)
	near(t, "its p", must(P(difference)), 0.00035375354494818456)
	adjusted := must(fit.Combine([]float64{1, 0, 0, 1. / 3, 1. / 3, 1. / 3, 0.5}))
	near(t, "the adjusted mean's lower end", adjusted.Low, 0.23976343774459)
	if e, err := fit.Combine([]float64{1, 0, 0, 0, 0, 0, 0}); err == nil {
		t.Errorf("a player against no opponent has the estimate %+v", e)
	}
}

func TestWeightedKappaMatchesStatsmodels(t *testing.T) {
	e := must(WeightedKappa(
		[]float64{1, 2, 3, 4, 5, 2, 3, 3, 4, 1, 5, 4, 2, 3}, []float64{2, 2, 3, 5, 4, 1, 3, 4, 4, 1, 5, 2, 3, 3}, nil))
	near(t, "kappa", e.Mean, 0.7727272727272727)
	near(t, "its SE, without the factor for a small sample", e.SE*math.Sqrt(13./14), 0.1038107493250672)
}

func TestWithNoVarianceTheTestIsExact(t *testing.T) {
	constant := func(weight, value float64, clusters ...int) Term {
		term := Term{Weight: weight, Clusters: clusters}
		for range clusters {
			term.Values = append(term.Values, value)
		}
		return term
	}
	p := func(terms ...Term) (float64, error) { return P(must(Contrast(terms...)), terms...) }
	near(t, "six pairs' p", must(p(constant(1, 0.3, 0, 1, 2, 3, 4, 5))), 0.03125)
	near(t, "four against four", must(p(constant(1, 442, 0, 1, 2, 3), constant(-1, 410, 4, 5, 6, 7))), 0.028571428571428567)
	if got, err := p(constant(1, 0, 0, 1, 2)); err == nil {
		t.Errorf("no difference at all has a p of %v", got)
	}
}
