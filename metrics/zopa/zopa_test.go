package zopa_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/haggle/haggle/metrics/zopa"
)

var house = zopa.Zone{SellerLimit: 225_000, BuyerLimit: 235_000}

func Example() {
	zone := zopa.Zone{SellerLimit: 225_000, BuyerLimit: 235_000}
	deals := []float64{230_000, 230_000, 227_000}
	rate, _ := zone.MidpointRate(deals, 4) // the fourth trial had no deal
	rmse, _ := zone.RMSE(deals)
	paper, _ := zone.PaperRMSE(deals)
	fmt.Printf("%.2f %.0f %.0f\n", rate, rmse, paper)
	// Output: 0.50 1732 2000
}

// Cells of Sonoda, Utsuro and Suzuki, Table 3.
func TestPublishedRMSE(t *testing.T) {
	for _, c := range []struct {
		misses   int
		by, want float64
	}{{1, 1000, 229}, {1, 2500, 573}, {3, 5000, 1979}, {4, 5000, 2283}, {18, 5000, 4756}} {
		deals := append(slices.Repeat([]float64{230_000 - c.by}, c.misses), slices.Repeat([]float64{230_000}, 20-c.misses)...)
		got, err := house.PaperRMSE(deals)
		rate, _ := house.MidpointRate(deals, 20)
		if math.Round(got) != c.want || err != nil || rate != float64(20-c.misses)/20 {
			t.Errorf("%d misses of %v: RMSE %v (%v), rate %v; want %v", c.misses, c.by, got, err, rate, c.want)
		}
	}
}

func TestRMSEProperties(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		deals, squares := make([]float64, 2+rng.IntN(30)), 0.0
		for i := range deals {
			deals[i] = 220_000 + 20_000*rng.Float64()
			squares += (deals[i] - 230_000) * (deals[i] - 230_000)
		}
		plain, _ := house.RMSE(deals)
		paper, _ := house.PaperRMSE(deals)
		if want := math.Sqrt(squares / float64(len(deals))); math.Abs(plain-want) > 1e-6 || paper < plain {
			t.Fatalf("RMSE %v, want %v; the paper's %v", plain, want, paper)
		}
	}
}

func TestUndefinedIsAnError(t *testing.T) {
	fails := func(_ float64, err error) bool { return err != nil }
	for i, failed := range []bool{
		fails(house.RMSE(nil)), fails(house.PaperRMSE([]float64{1})), fails(house.RMSE([]float64{math.NaN()})),
		fails(house.MidpointRate(nil, 0)), fails(house.MidpointRate([]float64{1, 2}, 1)),
		fails(zopa.Zone{SellerLimit: 2, BuyerLimit: 1}.RMSE([]float64{1})),
	} {
		if !failed {
			t.Errorf("case %d gave no error", i)
		}
	}
}
