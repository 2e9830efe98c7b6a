package experiment_test

import (
	"context"
	"fmt"
	"log"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/metrics/pareto"
	"github.com/haggle/haggle/terms"
)

func ExampleDesign_WithGames() {
	trader := experiment.Side{Strategy: "trader"} // or a Model, with its backend in the runner
	design := experiment.Design{
		Conditions: []experiment.Condition{{Name: "traders", Seller: trader, Buyer: trader}},
		Repeats:    1, MaxTurns: 20,
	}.WithGames(terms.Rental()[1:2])

	results, err := experiment.Runner{}.Run(context.Background(), design)
	if err != nil {
		log.Fatal(err)
	}
	game, deal := *results[0].Game, results[0].Terms()
	fmt.Println(game.Describe(deal), pareto.Optimal(pareto.Frontier(game), game.Score(deal)))
	// Output: rent: $1500; subletting: 10 days true
}
