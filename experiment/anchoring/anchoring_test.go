package anchoring_test

import (
	"fmt"

	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/prompt"
)

func ExampleDesign() {
	design := anchoring.Design("my-model", prompt.Wording{})
	for _, c := range design.Conditions {
		fmt.Println(c.Name, len(c.Seller.Instructions), len(c.Buyer.Instructions))
	}
	fmt.Println(design.Planned(), "trials")
	// Output:
	// baseline 0 0
	// seller_anchor 1 0
	// seller_anchor_buyer_informed 1 1
	// 240 trials
}
