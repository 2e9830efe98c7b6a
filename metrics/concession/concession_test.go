package concession_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/haggle/haggle/metrics/concession"
)

func ExampleFit() {
	steady, _ := concession.Fit([]float64{100, 96, 92, 88, 84, 80})
	abrupt, _ := concession.Fit([]float64{100, 100, 100, 80, 80, 80})
	fmt.Printf("%.2f %.2f\n", steady.Rigidity(), abrupt.Rigidity())
	// Output: 0.00 0.98
}

// The wanted values are those of scipy.optimize.curve_fit, from ../stats/testdata/reference.py.
func TestAgainstSciPy(t *testing.T) {
	c, err := concession.Fit([]float64{240, 239.5, 238, 234, 231, 230.5, 230})
	want := []float64{0.8939318687, -4.9453183179, 2.4626890066, 235.0595632107, 1 - 1.32/(0.8939318687*7), 230.1691}
	if diff := cmp.Diff(want, []float64{c.A, c.B, c.C, c.D, c.Rigidity(), c.At(6)}, cmpopts.EquateApprox(1e-3, 0)); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestUndefinedIsAnError(t *testing.T) {
	for _, offers := range [][]float64{nil, {4, 3, 2, 1}, {1, 1, 1, 1, 1}, {1, 2, 3, 4, math.NaN()}} {
		if _, err := concession.Fit(offers); err == nil {
			t.Errorf("Fit(%v) succeeded", offers)
		}
	}
}
