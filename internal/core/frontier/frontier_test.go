package frontier_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/haggle/haggle/internal/core/frontier"
	"github.com/haggle/haggle/terms"
)

func randomGame(rng *rand.Rand) (g terms.Game) {
	for range 1 + rng.IntN(4) {
		options := 2 + rng.IntN(4)
		g.Issues = append(g.Issues, terms.Issue{Units: options - 1})
		for side := range g.Parties {
			points := make([]float64, options)
			for i := range points {
				points[i] = float64(rng.IntN(9) - 3)
			}
			g.Parties[side].Points = append(g.Parties[side].Points, points)
		}
	}
	return g
}

func TestItIsWhatAListOfEveryDealGives(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		g := randomGame(rng)
		all := slices.Collect(g.Deals())
		slices.SortStableFunc(all, func(a, b terms.Deal) int {
			x, y := g.Score(a), g.Score(b)
			return slices.Compare(y[:], x[:])
		})
		want := all[:1:1]
		for _, deal := range all {
			if g.Score(deal)[1] > g.Score(want[len(want)-1])[1] {
				want = append(want, deal)
			}
		}
		f, fits := frontier.Exact(g.Parties[0].Points, g.Parties[1].Points, 1000)
		if !fits || f.Len() != len(want) {
			t.Fatalf("%d deals, want %v in %+v", f.Len(), want, g)
		}
		for i, deal := range want {
			points := g.Score(deal)
			if !slices.Equal(f.Deal(i), deal) || f.Points(i) != points || f.BestForFirst(points[1]) != i || f.BestForSecond(points[0]) != i {
				t.Fatalf("deal %d is %v, want %v in %+v", i, f.Deal(i), deal, g)
			}
		}
	}
}

func TestALongFrontierIsRefusedOrThinned(t *testing.T) {
	first, second := [][]float64{{0, 1}, {0, 2}, {0, 4}, {0, 8}}, [][]float64{{1, 0}, {2, 0}, {4, 0}, {8, 0}}
	if _, fits := frontier.Exact(first, second, 15); fits {
		t.Error("16 points fit in 15")
	}
	f := frontier.Thinned(first, second, 4)
	if f.Len() != 4 || !slices.Equal(f.Deal(0), []int{1, 1, 1, 1}) || f.Points(3) != [2]float64{0, 15} {
		t.Errorf("%d points, from %v to %v", f.Len(), f.Points(0), f.Points(f.Len()-1))
	}
}
