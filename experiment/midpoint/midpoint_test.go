package midpoint_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/prompt"
)

func ExampleDesign() {
	design, err := midpoint.Design("my-model", midpoint.Cells(), dataset.Examples(), prompt.Wording{})
	fmt.Println(len(design.Conditions), design.Planned(), design.Conditions[8].Name, err)
	// Output: 51 1020 same_band/few_shot_cot/3 <nil>
}

// Sonoda, Utsuro and Suzuki, Table 2: the seller's limit, the buyer's, and the deal.
func TestPublishedExamplePrices(t *testing.T) {
	for setting, want := range map[string]string{
		"same_band":                strings.Repeat("225000 235000 230000; ", 5),
		"same_ratio_same_zopa":     strings.Repeat("900000 940000 920000; ", 5),
		"same_ratio_varied_zopa":   "450000 470000 460000; 675000 705000 690000; 900000 940000 920000; 1125000 1175000 1150000; 1350000 1410000 1380000; ",
		"varied_ratio_same_zopa":   strings.Repeat("180000 1245500 712750; ", 5),
		"varied_ratio_varied_zopa": "98 105 101.5; 3210 4000 3605; 76900 86000 81450; 553000 581000 567000; 6380000 8600000 7490000; ",
	} {
		examples, err := midpoint.Rescale(dataset.Examples(), setting)
		got := ""
		for _, e := range examples {
			got += fmt.Sprintf("%.9g %.9g %.9g; ", e.Currency.Major(e.SellerLimit), e.Currency.Major(e.BuyerLimit), e.Currency.Major(e.Deal))
			// The text must close where the record says it does.
			read, _ := label.All(t.Context(), label.Rules{}, dialogue.Transcript{Turns: e.For(dialogue.Buyer).Turns})
			if deal := read.Outcome().Deal.Amount; deal != e.Deal {
				t.Errorf("%s, %s: the text closes at %d, not %d", setting, e.ID, deal, e.Deal)
			}
		}
		if got != want || err != nil {
			t.Errorf("%s: got %s (%v)", setting, got, err)
		}
	}
}

func TestEachSideSeesOnlyItsOwnLimits(t *testing.T) {
	design, _ := midpoint.Design("m", []midpoint.Cell{{Setting: "same_ratio_same_zopa", Method: midpoint.FewShotCoT, Shots: 5}}, dataset.Examples(), prompt.Wording{})
	estimate, err := experiment.Runner{}.Estimate(design)
	if err != nil || len(estimate.Prompts) != 3 {
		t.Fatal(len(estimate.Prompts), err)
	}
	for _, p := range estimate.Prompts {
		for secret, owner := range map[string]string{"$225,000": "seller", "$900,000": "seller", "$235,000": "buyer", "$940,000": "buyer"} {
			if strings.Contains(fmt.Sprint(p.Request), secret) != (p.Purpose == owner) {
				t.Errorf("%s in the %s's request: %v", secret, p.Purpose, p.Purpose != owner)
			}
		}
	}
}
