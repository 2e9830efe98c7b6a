package tournament_test

import (
	"fmt"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/tournament"
)

func ExampleDesign() {
	design, err := tournament.Design([]experiment.Side{{Strategy: "boulware"}, {Model: "my-model"}}, dataset.Listings())
	fmt.Println(design.Planned(), err)
	for _, c := range design.Conditions {
		fmt.Println(c.Name)
	}
	// Output:
	// 80 <nil>
	// boulware vs my-model
	// my-model vs boulware
}
