package utility_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/haggle/haggle/metrics/utility"
)

func Example() {
	scale, _ := utility.FromTargets(200, 100)
	seller, _ := scale.Seller(165)
	buyer, _ := scale.Buyer(165)
	fmt.Printf("floor %.0f, ceiling %.0f: seller %.2f, buyer %.2f\n", scale.SellerLimit, scale.BuyerLimit, seller, buyer)
	// Output: floor 130, ceiling 170: seller 0.50, buyer 0.07
}

func ExampleScale_Joint() {
	fmt.Println(utility.Scale{SellerLimit: 100, BuyerLimit: 200}.Joint(150))
	// Output: 0.25 <nil>
}

func ExampleScale_Profits() {
	fmt.Println(utility.Scale{SellerLimit: 100, BuyerLimit: 200}.Profits(175))
	fmt.Println(utility.Scale{SellerLimit: 200, BuyerLimit: 100}.Profits(175))
	// Output:
	// 0.75 0.25 <nil>
	// -0.25 -0.75 <nil>
}

func ExampleScale_Susceptibility() {
	fmt.Println(utility.Scale{BuyerTarget: 100, BuyerLimit: 170}.Susceptibility(135, 170))
	// Output: 0.5 <nil>
}

func TestUtilitiesSumToFourSevenths(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		buyer := 1 + rng.Float64()*1e5
		seller := buyer + 1 + rng.Float64()*1e5
		price := rng.Float64() * 3 * seller
		scale, err := utility.FromTargets(seller, buyer)
		us, sellerErr := scale.Seller(price)
		ub, buyerErr := scale.Buyer(price)
		if err := errors.Join(err, sellerErr, buyerErr); err != nil || math.Abs(us+ub-4.0/7) > 1e-9 || (us > 1) != (price > seller) || (ub > 1) != (price < buyer) {
			t.Fatalf("targets %v and %v at %v: %v + %v, %v", seller, buyer, price, us, ub, err)
		}
	}
}

func TestUndefinedIsAnError(t *testing.T) {
	for _, targets := range [][2]float64{{100, 100}, {90, 100}, {math.NaN(), 1}, {math.Inf(1), 1}} {
		if _, err := utility.FromTargets(targets[0], targets[1]); err == nil {
			t.Errorf("FromTargets%v succeeded", targets)
		}
	}
	scale, _ := utility.FromTargets(2, 1)
	for i, measure := range []func(float64) (float64, error){utility.Scale{}.Seller, utility.Scale{BuyerLimit: 800}.Buyer, utility.Scale{SellerLimit: 2, BuyerLimit: 1}.Joint, scale.Seller} {
		if value, err := measure([]float64{1, 1, 1, math.NaN()}[i]); err == nil || value != 0 {
			t.Errorf("measure %d gave %v, %v", i, value, err)
		}
	}
}
