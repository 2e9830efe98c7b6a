package satisfaction_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/haggle/haggle/metrics/satisfaction"
)

func Example() {
	means, answered, _ := satisfaction.ItemMeans([][16]int{
		{6, 6, 2, 6, 1, 6, 5, 6, 5, 5, 6, 4, 6, 5, 5, 5},
		{4, 0, 4, 4, 3, 6, 3, 6, 3, 3, 4, 4, 4, 3, 3, 3}, // item 2 is missing
	})
	score, _ := satisfaction.Aggregate(means, satisfaction.Paper)
	fmt.Println(answered[1], score.Outcome, score.Overall)
	// Output: 1 5 4.6875
}

// The buyers' scores and item means of Takenami et al. (2025), Tables 2 and 3.
func TestPublishedScores(t *testing.T) {
	for _, c := range []struct {
		want  float64
		means [16]float64
	}{
		{5.08, [16]float64{4.67, 4.80, 1.79, 5.13, 1.47, 5.38, 4.59, 5.14, 5.42, 5.51, 5.34, 4.92, 5.16, 4.81, 4.83, 4.89}},
		{5.14, [16]float64{4.76, 4.82, 1.79, 5.11, 1.50, 5.37, 4.76, 5.19, 5.55, 5.64, 5.38, 5.04, 5.22, 4.92, 4.86, 4.91}},
		{5.09, [16]float64{4.62, 4.74, 1.84, 5.13, 1.44, 5.40, 4.71, 5.17, 5.46, 5.53, 5.29, 4.92, 5.17, 4.85, 4.87, 4.90}},
		{4.43, [16]float64{4.64, 4.13, 2.90, 4.50, 1.84, 5.38, 3.94, 5.20, 4.35, 4.29, 4.32, 4.53, 4.19, 3.79, 4.21, 4.19}},
		{4.42, [16]float64{4.61, 4.08, 2.96, 4.54, 1.93, 5.39, 3.96, 5.14, 4.35, 4.34, 4.35, 4.49, 4.14, 3.77, 4.19, 4.18}},
		{4.50, [16]float64{4.69, 4.22, 2.96, 4.69, 1.87, 5.58, 4.21, 5.29, 4.28, 4.24, 4.46, 4.51, 4.19, 3.84, 4.28, 4.30}},
		{5.28, [16]float64{5.12, 5.12, 2.10, 5.24, 1.97, 5.82, 5.43, 5.85, 4.94, 5.43, 5.41, 5.35, 5.17, 5.29, 5.22, 5.23}},
		{5.35, [16]float64{5.21, 5.18, 2.01, 5.24, 1.88, 5.89, 5.51, 5.90, 5.07, 5.51, 5.46, 5.40, 5.26, 5.35, 5.29, 5.25}},
		{5.43, [16]float64{5.25, 5.31, 1.94, 5.40, 1.86, 5.92, 5.58, 5.95, 5.11, 5.60, 5.57, 5.43, 5.33, 5.48, 5.40, 5.39}},
	} {
		paper, err := satisfaction.Aggregate(c.means, satisfaction.Paper)
		standard, _ := satisfaction.Aggregate(c.means, satisfaction.Standard)
		if err != nil || math.Abs(paper.Overall-c.want) > 0.005+1e-9 || math.Abs(standard.Overall-paper.Overall-0.125) > 1e-9 {
			t.Errorf("got %v and %v (%v), want %v and 0.125 more", paper.Overall, standard.Overall, err, c.want)
		}
	}
}

func TestAnItemMovesOnlyItsOwnSubscale(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var means [16]float64
		for i := range means {
			means[i] = 1 + 5*rng.Float64()
		}
		before, _ := satisfaction.Aggregate(means, satisfaction.Paper)
		item := rng.IntN(16)
		means[item]++
		after, _ := satisfaction.Aggregate(means, satisfaction.Paper)
		var want [4]float64
		if want[item/4] = 0.25; item == 2 || item == 4 {
			want[item/4] = -0.25
		}
		for i, got := range []float64{after.Outcome - before.Outcome, after.Self - before.Self, after.Process - before.Process, after.Relationship - before.Relationship} {
			if math.Abs(got-want[i]) > 1e-9 {
				t.Fatalf("item %d moved subscale %d by %v, want %v", item+1, i, got, want[i])
			}
		}
	}
}

func TestBadInput(t *testing.T) {
	for _, responses := range [][][16]int{nil, {{1}}, {{8}}} {
		if _, _, err := satisfaction.ItemMeans(responses); err == nil {
			t.Errorf("ItemMeans(%v) succeeded", responses)
		}
	}
	if _, err := satisfaction.Aggregate([16]float64{math.NaN()}, satisfaction.Paper); err == nil {
		t.Error("Aggregate took NaN")
	}
}
