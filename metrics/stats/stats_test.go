package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/haggle/haggle/metrics/stats"
)

var (
	treated  = []float64{0.9, 1.1, 0.7, 1.4, 1.2, 0.5, 0.8, 1.0, 0.6, 1.3, 0.9, 0.4}
	control  = []float64{0.6, 0.7, 0.7, 0.8, 0.9, 0.6, 0.3, 0.9, 0.7, 0.6, 0.8, 0.5}
	listings = []int{7, 7, 3, 9, 9, 3, 1, 1, 3, 9, 4, 5}
)

func ExamplePaired() {
	effect, _ := stats.Paired(treated, control, listings)
	p, _ := effect.P()
	fmt.Printf("%.2f to %.2f, p = %.2f, %d pairs on %d listings\n", effect.Low, effect.High, p, effect.N, effect.Clusters)
	// Output: -0.09 to 0.54, p = 0.13, 12 pairs on 6 listings
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The wanted values are SciPy's and statsmodels', printed by testdata/reference.py.
func TestAgainstSciPyAndStatsmodels(t *testing.T) {
	clustered, independent := must(stats.Paired(treated, control, listings)), must(stats.Paired(treated, control, nil))
	spearman := must(stats.Spearman(treated, control))
	none, some, all := must(stats.Wilson(0, 20)), must(stats.Wilson(13, 20)), must(stats.Wilson(322, 322))
	needed := func(effect float64) float64 { return float64(must(independent.ClustersNeeded(effect))) }
	for name, c := range map[string][2][]float64{
		"clustered": {{clustered.Mean, clustered.SE, clustered.Low, clustered.High, must(clustered.P())},
			{0.225, 0.1234065098228885, -0.09222653254999155, 0.5422265325499916, 0.1278745434625221}},
		"independent": {{independent.Low, independent.High, must(independent.P()), must(independent.EffectSize())},
			{0.04503522581345765, 0.40496477418654236, 0.01883096552270918, 0.7943675660727398}},
		"needed": {{needed(0.05), needed(-0.15), needed(0.3)}, {math.Ceil(253.80), math.Ceil(29.96), math.Ceil(9.10)}},
		"wilson": {{none.Low, none.High, some.Low, some.High, all.Low, all.High},
			{0, 0.1611251580528194, 0.43285427668523624, 0.818808175898918, 0.9882106505581045, 1}},
		"holm":     {must(stats.Holm([]float64{0.04, 0.001, 0.03, 0.5, 0.03})), {0.12, 0.005, 0.12, 0.5, 0.12}},
		"spearman": {{spearman.Rho, spearman.P}, {0.5187833416816767, 0.0839519855167876}},
		"alpha":    {{must(stats.CronbachAlpha([][]float64{{5, 6, 5, 4}, {3, 3, 4, 2}, {7, 6, 6, 7}, {4, 5, 2, 4}, {2, 4, 3, 3}}))}, {0.9111111111111111}},
	} {
		if diff := cmp.Diff(c[1], c[0], cmpopts.EquateApprox(0, 1e-9)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

// Each listing has an effect of its own, and one to four pairs.
func simulate(rng *rand.Rand, clusters int, effect float64) (a, b []float64, ids []int) {
	for g := range clusters {
		level, own := rng.NormFloat64(), 0.3*rng.NormFloat64()
		for range 1 + rng.IntN(4) {
			a, b, ids = append(a, level+effect+own+0.2*rng.NormFloat64()), append(b, level+0.2*rng.NormFloat64()), append(ids, g)
		}
	}
	return a, b, ids
}

func TestCoverageAndFalseAlarms(t *testing.T) {
	const runs = 2000
	for _, clusters := range []int{20, 40, 161} {
		rng := rand.New(rand.NewPCG(uint64(clusters), 1))
		var covered, naive, alarms float64
		for range runs {
			a, b, ids := simulate(rng, clusters, 0.3)
			if e := must(stats.Paired(a, b, ids)); e.Low <= 0.3 && 0.3 <= e.High {
				covered += 100.0 / runs
			}
			if e := must(stats.Paired(a, b, nil)); e.Low <= 0.3 && 0.3 <= e.High {
				naive += 100.0 / runs
			}
			if must(must(stats.Paired(simulate(rng, clusters, 0))).P()) < 0.05 {
				alarms += 100.0 / runs
			}
		}
		t.Logf("%d listings: coverage %.1f%% (%.1f%% without clustering), false alarms %.1f%%", clusters, covered, naive, alarms)
		if covered < 93 || covered > 97 || alarms < 3.5 || alarms > 6.5 || naive > 90 {
			t.Fail()
		}
	}
}

func TestSpearmanCoverage(t *testing.T) {
	rng, covered := rand.New(rand.NewPCG(1, 2)), 0
	truth := 6 / math.Pi * math.Asin(0.25) // for normal data with r = 0.5
	for range 1000 {
		x, y := make([]float64, 60), make([]float64, 60)
		for i := range x {
			x[i] = rng.NormFloat64()
			y[i] = 0.5*x[i] + math.Sqrt(0.75)*rng.NormFloat64()
		}
		if c := must(stats.Spearman(x, y)); c.Low <= truth && truth <= c.High {
			covered++
		}
	}
	if covered < 930 || covered > 970 {
		t.Errorf("%d of 1000 intervals cover the truth", covered)
	}
}

func failure[T any](_ T, err error) error { return err }

func TestUndefinedIsAnError(t *testing.T) {
	flat := must(stats.Mean([]float64{0.1 + 0.2, 0.3, 0.3}, nil))
	for i, err := range []error{
		failure(stats.Mean(nil, nil)), failure(stats.Mean([]float64{1, 2}, []int{1, 1})), failure(stats.Mean([]float64{1, math.NaN()}, nil)),
		failure(stats.Paired([]float64{1}, nil, nil)), failure(flat.P()), failure(flat.EffectSize()), failure(must(stats.Mean(treated, nil)).ClustersNeeded(0)),
		failure(stats.Wilson(0, 0)), failure(stats.Holm([]float64{2})), failure(stats.Spearman(treated, make([]float64, 12))),
		failure(stats.CronbachAlpha([][]float64{{4, 4}, {4, 4}})), failure(stats.CronbachAlpha([][]float64{{4, 4}, {4}})),
	} {
		if err == nil {
			t.Errorf("case %d gave no error", i)
		}
	}
}
