package inference

import (
	"math"
	"testing"

	"github.com/haggle/haggle/metrics/stats"
)

// The expected values are from statsmodels 0.15 and SciPy.

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-9) {
		t.Errorf("%s is %.12g, want %.12g", what, got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// simpleEffect is that of a at one level of b, in a 2×2 on 6 listings played twice.
func simpleEffect(b int, weight float64) Term {
	term := Term{Weight: weight}
	for l := range 6 {
		for r := range 2 {
			y := func(a int) float64 { return float64((l*7+r*3+a*5*(l+1)+b*11*(r+l)+a*b*l*l)%13)/10 + float64(a)*0.4 }
			term.Values, term.Clusters = append(term.Values, y(1)-y(0)), append(term.Clusters, l)
		}
	}
	return term
}

// ols("y ~ a*b") with the factors at ±½, clustered by listing, and the covariance times G/(G−1).
func TestFactorialContrastsMatchAClusteredRegression(t *testing.T) {
	main := must(Contrast(simpleEffect(0, 0.5), simpleEffect(1, 0.5)))
	near(t, "the main effect", main.Mean, 0.27916666666666673)
	near(t, "its SE", main.SE, 0.15308176827361836)
	near(t, "its p", must(main.P()), 0.12780849108778997)
	interaction := must(Contrast(simpleEffect(1, 1), simpleEffect(0, -1)))
	near(t, "the interaction", interaction.Mean, 0.15833333333333388)
	near(t, "its SE", interaction.SE, 0.24980547987940116)
	near(t, "its p", must(interaction.P()), 0.5540524143503135)
}

func TestContrastOfSeparateSamplesHasWelchsSE(t *testing.T) {
	e := must(Contrast(
		Term{Weight: 1, Values: []float64{.3, .9, .4, 1.2, .8, .1, .7}, Clusters: []int{0, 1, 2, 3, 4, 5, 6}},
		Term{Weight: -1, Values: []float64{.2, -.1, .5, 0, .3}, Clusters: []int{7, 8, 9, 10, 11}}))
	near(t, "the difference", e.Mean, 0.44857142857142845)
	near(t, "its SE", e.SE, 0.17948907078318793)
	if _, err := Contrast(Term{Weight: 1, Values: []float64{1, 2}, Clusters: []int{0, 0}}); err == nil || e.Clusters != 5 {
		t.Errorf("one cluster gave %v, and the smaller sample counts %d", err, e.Clusters)
	}
}

func inClustersOf(size, n int) (clusters []int) {
	for i := range n {
		clusters = append(clusters, i/size)
	}
	return clusters
}

func TestRate(t *testing.T) {
	mixed := []float64{1, 1, 1, 1, 0, 0, 1, 0, 1, 1, 1, 1, 0, 0, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 1, 1, 0, 1, 1}
	ones := make([]float64, 30)
	for i := range ones {
		ones[i] = 1
	}
	for name, c := range map[string]struct {
		values   []float64
		clusters []int
		want     stats.Interval
	}{
		"clustered":                 {mixed, inClustersOf(3, 30), stats.Interval{Low: 0.4336250819623697, High: 0.876713753218934}},
		"all alike counts listings": {ones, inClustersOf(3, 30), stats.Interval{Low: 0.7224672001371106, High: 1}},
		"one trial a listing":       {mixed, inClustersOf(1, 30), must(stats.Wilson(21, 30))},
		"independent":               {mixed, nil, must(stats.Wilson(21, 30))},
		"one cluster is one value":  {ones, inClustersOf(30, 30), must(stats.Wilson(1, 1))},
	} {
		t.Run(name, func(t *testing.T) {
			_, got, err := Rate(c.values, c.clusters)
			if err != nil {
				t.Fatal(err)
			}
			near(t, "the lower end", got.Low, c.want.Low)
			near(t, "the upper end", got.High, c.want.High)
		})
	}
}

func TestKappaMatchesStatsmodels(t *testing.T) {
	var first, second []string
	for i, row := range [][]int{{20, 3, 1}, {2, 12, 2}, {0, 1, 9}} {
		for j, count := range row {
			for range count {
				first, second = append(first, "abc"[i:i+1]), append(second, "abc"[j:j+1])
			}
		}
	}
	e := must(Kappa(first, second, nil))
	near(t, "kappa", e.Mean, 0.7180451127819547)
	near(t, "its SE", e.SE, 0.08462598114232127*math.Sqrt(50.0/49)) // statsmodels divides by n
	if perfect := must(Kappa(first, first, nil)); perfect.Mean != 1 || perfect.Low > 0.95 {
		t.Errorf("50 agreements give %+v, which is too sure", perfect)
	}
	if _, err := Kappa(first[:5], first[:5], nil); err == nil {
		t.Error("one label alone has a kappa")
	}
}

// TTestPower().solve_power gives 33.4, 198.2, 153.0 and 9.9.
func TestNeededIsWithinOneOfTheNoncentralT(t *testing.T) {
	pilot := Pilot{SD: 1, Clusters: 20}
	for goal, want := range map[Goal]int{
		{0.5, 0.05, 0.8}: 34, {0.2, 0.05, 0.8}: 199, {0.3, 0.05 / 3, 0.9}: 153, {-1, 0.05, 0.8}: 10,
	} {
		if got := must(pilot.Needed(goal)); got != want && got != want+1 {
			t.Errorf("%+v needs %d, want %d", goal, got, want)
		}
	}
	low, high := pilot.Bounds()
	near(t, "the SD's lower end", math.Round(low.SD*1e8)/1e8, 0.76049039)
	near(t, "its upper end", math.Round(high.SD*1e8)/1e8, 1.46057164)
	e := must(stats.Mean([]float64{1, 4, 2, 8, 5}, nil))
	near(t, "the SD behind an interval", PilotOf(e.Interval, 5).SD, e.SD)
}
