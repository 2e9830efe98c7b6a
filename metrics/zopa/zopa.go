// Package zopa measures how close deals come to the midpoint of the zone of
// possible agreement: the prices between the seller's limit and the buyer's.
package zopa

import (
	"errors"
	"fmt"
	"math"
)

// Zone is the two limits.
type Zone struct {
	SellerLimit, BuyerLimit float64
}

// Midpoint returns the price at which both sides gain the same.
func (z Zone) Midpoint() float64 { return (z.SellerLimit + z.BuyerLimit) / 2 }

// MidpointRate returns the share of trials that closed exactly at the midpoint.
// trials counts no-deals too. The midpoint paper calls this its agreement rate;
// it is not the deal rate.
func (z Zone) MidpointRate(deals []float64, trials int) (float64, error) {
	if trials < max(len(deals), 1) {
		return 0, fmt.Errorf("%d deals in %d trials; count every finished trial, and at least one", len(deals), trials)
	}
	if err := z.check(deals, 0); err != nil {
		return 0, err
	}
	hits := 0
	for _, deal := range deals {
		// The slack is for binary rounding, far below a cent.
		if math.Abs(deal-z.Midpoint()) <= 1e-14*math.Abs(deal) {
			hits++
		}
	}
	return float64(hits) / float64(trials), nil
}

// RMSE returns the root of the mean squared distance of deals from the midpoint.
func (z Zone) RMSE(deals []float64) (float64, error) { return z.rmse(deals, 0) }

// PaperRMSE returns sqrt((mean − midpoint)² + σ²) with the sample σ, which
// divides by n − 1. This reproduces the midpoint paper's figures, and is a
// little above [Zone.RMSE]. It needs two deals.
func (z Zone) PaperRMSE(deals []float64) (float64, error) { return z.rmse(deals, 1) }

func (z Zone) rmse(deals []float64, lostFreedom int) (float64, error) {
	if err := z.check(deals, lostFreedom+1); err != nil {
		return 0, err
	}
	var bias, squares float64
	for _, deal := range deals {
		bias += deal - z.Midpoint()
	}
	bias /= float64(len(deals))
	for _, deal := range deals {
		spread := deal - z.Midpoint() - bias
		squares += spread * spread
	}
	return math.Sqrt(bias*bias + squares/float64(len(deals)-lostFreedom)), nil
}

func (z Zone) check(deals []float64, need int) error {
	sum := z.Midpoint()
	for _, deal := range deals {
		sum += deal * deal
	}
	switch {
	case math.IsNaN(sum) || math.IsInf(sum, 0):
		return errors.New("every limit and deal must be a finite number")
	case z.SellerLimit > z.BuyerLimit:
		return fmt.Errorf("there is no zone: the seller's limit (%v) is above the buyer's (%v)", z.SellerLimit, z.BuyerLimit)
	case len(deals) < need:
		return fmt.Errorf("%d deals to average, and this needs %d; run more trials, or report the deal rate alone",
			len(deals), need)
	}
	return nil
}
