package pareto_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/haggle/haggle/metrics/pareto"
	"github.com/haggle/haggle/terms"
)

func Example() {
	game := terms.Rental()[1]
	frontier, points := pareto.Frontier(game), game.Score(terms.Deal{5, 5})
	distance, _ := pareto.NashDistance(frontier, game.Score(nil), points)
	fmt.Printf("%s: %.0f of %.0f, optimal %v, %.2f from Nash\n", game.Describe(terms.Deal{5, 5}),
		pareto.JointGain(points), pareto.TopJointGain(frontier), pareto.Optimal(frontier, points), distance)
	// Output: rent: $1000; subletting: 5 days: 100 of 133, optimal false, 0.24 from Nash
}

// The first three rental games have the tables of LAMEN's.
func TestLAMENFigures(t *testing.T) {
	for i, want := range []string{"100.00, 121 of 121", "133.33, 21 of 121", "150.00, 11 of 121"} {
		g := terms.Rental()[i]
		frontier, deals, optimal := pareto.Frontier(g), 0, 0
		for deal := range g.Deals() {
			if deals++; pareto.Optimal(frontier, g.Score(deal)) {
				optimal++
			}
		}
		if got := fmt.Sprintf("%.2f, %d of %d", pareto.TopJointGain(frontier), optimal, deals); got != want {
			t.Errorf("%s: got %s, want %s", g.Name, got, want)
		}
	}
}

func TestAgainstEveryPairOfDeals(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		var g terms.Game
		for range 1 + rng.IntN(3) {
			g.Issues = append(g.Issues, terms.Issue{Units: 3})
			for side := range g.Parties {
				// Tenths do not add exactly, so ties are a matter of rounding.
				points := []float64{0, 0, 0, 0}
				for i := range points {
					points[i] = float64(rng.IntN(9)-2) / 10
				}
				g.Parties[side].Points = append(g.Parties[side].Points, points)
			}
		}
		var all [][2]float64
		for deal := range g.Deals() {
			all = append(all, g.Score(deal))
		}
		tenths := func(p [2]float64) [2]float64 { return [2]float64{math.Round(10 * p[0]), math.Round(10 * p[1])} }
		frontier, topProduct := pareto.Frontier(g), 0.0
		for _, p := range all {
			own := tenths(p)
			beats := func(q [2]float64) bool { q = tenths(q); return q != own && q[0] >= own[0] && q[1] >= own[1] }
			if pareto.Optimal(frontier, p) == slices.ContainsFunc(all, beats) {
				t.Fatalf("%v is misjudged in %v", p, g.Parties)
			}
			topProduct = max(topProduct, max(0, own[0]-1)*max(0, own[1]-2))
		}
		for _, p := range all {
			distance, err := pareto.NashDistance(frontier, [2]float64{0.1, 0.2}, p)
			isNash := max(0, tenths(p)[0]-1)*max(0, tenths(p)[1]-2) == topProduct
			if (err != nil) != (topProduct == 0) || err == nil && isNash != (distance < 1e-9) {
				t.Fatalf("%v is %v from Nash (%v) in %v", p, distance, err, g.Parties)
			}
		}
	}
}

func TestNoDealScoresTheBATNA(t *testing.T) {
	g, deals := terms.Campsite()[0], []terms.Deal{{3, 0, 0}, nil, {0, 0, 1}, nil}
	var points [][2]float64
	for _, deal := range deals {
		points = append(points, g.Score(deal))
	}
	rate, _ := pareto.DealRate(deals)
	mean, _ := pareto.MeanPoints(points)
	share, _ := pareto.JointShare(pareto.Frontier(g), points[1])
	if rate != 0.5 || mean != [2]float64{7, 16} || share != 10.0/36 || pareto.BelowBATNA(g.Score(nil), points[2]) != [2]bool{true, false} {
		t.Errorf("rate %v, mean %v, share %v", rate, mean, share)
	}
	_, rateErr := pareto.DealRate(nil)
	if _, meanErr := pareto.MeanPoints(nil); rateErr == nil || meanErr == nil {
		t.Error("nothing has a rate or a mean")
	}
}
