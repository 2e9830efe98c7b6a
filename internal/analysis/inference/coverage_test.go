package inference

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/haggle/haggle/metrics/stats"
)

const simulations = 2000

// share runs a seeded simulation, and returns how often it came out true.
func share(holds func(random *rand.Rand) bool) float64 {
	random, hits := rand.New(rand.NewPCG(1, 2)), 0
	for range simulations {
		if holds(random) {
			hits++
		}
	}
	return float64(hits) / simulations
}

func covers(i stats.Interval, truth float64) bool { return i.Low <= truth && truth <= i.High }

func wantCoverage(t *testing.T, got float64) {
	t.Helper()
	if t.Logf("covered %.1f%%", 100*got); got < 0.93 || got > 0.985 {
		t.Errorf("95%% intervals cover the truth %.1f%% of the time", 100*got)
	}
}

// effects draws paired differences. Each listing has an effect of its own, and
// each of its two pairs is lost with the given chance, as to a no-deal.
func effects(random *rand.Rand, own []float64, firstListing int, mean, lost, weight float64) Term {
	term := Term{Weight: weight}
	for listing, effect := range own {
		for range 2 {
			if random.Float64() >= lost {
				term.Values = append(term.Values, mean+effect+random.NormFloat64())
				term.Clusters = append(term.Clusters, firstListing+listing)
			}
		}
	}
	return term
}

func listings(random *rand.Rand, n int) []float64 {
	own := make([]float64, n)
	for i := range own {
		own[i] = random.NormFloat64()
	}
	return own
}

func TestCoverageOfContrasts(t *testing.T) {
	for name, draw := range map[string]func(r *rand.Rand, own []float64) (terms []Term, truth float64){
		"main effect": func(r *rand.Rand, own []float64) ([]Term, float64) {
			return []Term{effects(r, own, 0, 0, 0.1, 0.5), effects(r, own, 0, 2, 0.5, 0.5)}, 1
		},
		"interaction, or two runs on the same listings": func(r *rand.Rand, own []float64) ([]Term, float64) {
			return []Term{effects(r, own, 0, 1, 0.3, 1), effects(r, own, 0, 1, 0.3, -1)}, 0
		},
		"two runs on other listings": func(r *rand.Rand, own []float64) ([]Term, float64) {
			return []Term{effects(r, own, 0, 1, 0.3, 1), effects(r, listings(r, 30), len(own), 1, 0.3, -1)}, 0
		},
	} {
		for _, n := range []int{20, 40} {
			t.Run(fmt.Sprint(name, " ", n), func(t *testing.T) {
				wantCoverage(t, share(func(r *rand.Rand) bool {
					terms, truth := draw(r, listings(r, n))
					return covers(must(Contrast(terms...)).Interval, truth)
				}))
			})
		}
	}
}

func TestCoverageOfAFactorialFamily(t *testing.T) {
	alarms := share(func(r *rand.Rand) bool {
		own := listings(r, 20)
		a0, a1 := effects(r, own, 0, 0, 0.3, 0.5), effects(r, own, 0, 0, 0.3, 0.5)
		own = listings(r, 20)
		b0, b1 := effects(r, own, 0, 0, 0.3, 0.5), effects(r, own, 0, 0, 0.3, 0.5)
		var p []float64
		for _, terms := range [][]Term{{a0, a1}, {b0, b1}, {{Weight: 1, Values: a1.Values, Clusters: a1.Clusters}, {Weight: -1, Values: a0.Values, Clusters: a0.Clusters}}} {
			p = append(p, must(must(Contrast(terms...)).P()))
		}
		return floats.Min(must(stats.Holm(p))) < 0.05
	})
	if t.Logf("any of three effects found where there is none: %.1f%%", 100*alarms); alarms > 0.065 {
		t.Error("too many false alarms")
	}
}

// A listing's four repeats copy its first with a chance of 0.7.
func TestCoverageOfRates(t *testing.T) {
	for _, n := range []int{20, 40} {
		for _, truth := range []float64{0.5, 0.9} {
			t.Run(fmt.Sprint(n, " listings at ", truth), func(t *testing.T) {
				clusters, unclustered := inClustersOf(4, 4*n), 0.0
				wantCoverage(t, share(func(r *rand.Rand) bool {
					values := make([]float64, 4*n)
					for i := range values {
						if i%4 > 0 && r.Float64() < 0.7 {
							values[i] = values[i-i%4]
						} else if r.Float64() < truth {
							values[i] = 1
						}
					}
					if covers(must(stats.Wilson(int(floats.Sum(values)), len(values))), truth) {
						unclustered++
					}
					_, interval, err := Rate(values, clusters)
					return err == nil && covers(interval, truth)
				}))
				t.Logf("without clustering %.1f%%", 100*unclustered/simulations)
			})
		}
	}
}

// The second labeler copies the first with a chance of κ, and otherwise draws a label afresh.
func TestCoverageOfKappa(t *testing.T) {
	const labels = "oooooaacpb"
	for _, n := range []int{50, 200} {
		for _, truth := range []float64{0.6, 0.9} {
			t.Run(fmt.Sprint(n, " items at ", truth), func(t *testing.T) {
				wantCoverage(t, share(func(r *rand.Rand) bool {
					draw := func() string { return string(labels[r.IntN(len(labels))]) }
					first, second := make([]string, n), make([]string, n)
					for i := range first {
						if first[i], second[i] = draw(), draw(); r.Float64() < truth {
							second[i] = first[i]
						}
					}
					return covers(must(Kappa(first, second, inClustersOf(2, n))).Interval, truth)
				}))
			})
		}
	}
}

func TestCoverageOfPower(t *testing.T) {
	const effect = 0.5
	needed := must(Pilot{SD: math.Sqrt(1 + 0.5), Clusters: 20}.Needed(Goal{effect, 0.05, 0.8}))
	found := share(func(r *rand.Rand) bool {
		return must(must(Contrast(effects(r, listings(r, needed), 0, effect, 0, 1))).P()) < 0.05
	})
	if t.Logf("%d listings find the effect %.1f%% of the time", needed, 100*found); math.Abs(found-0.8) > 0.03 {
		t.Error("that is not 80%")
	}
}
