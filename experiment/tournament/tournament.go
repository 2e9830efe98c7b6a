// Package tournament plays strategies, models and agents against each other, in both
// roles, on the same scenarios. It is an ordinary design, and package report
// ranks its players.
package tournament

import (
	"errors"
	"fmt"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/experiment"
)

// Name is the name of a tournament's design.
const Name = "tournament"

// Design has each player sell to every other. A player is known by
// [experiment.Side.Player]. Players are ranked by their gain over their limits,
// so they are told them: a scenario that has none gets its 3:4:3 ones.
func Design(players []experiment.Side, scenarios []scenario.Scenario) (experiment.Design, error) {
	d := experiment.Design{Name: Name, Kind: experiment.Tournament, Seed: 1, Repeats: 1, MaxTurns: 20}
	if len(players) < 2 {
		return d, errors.New("a tournament needs at least two players")
	}
	for _, s := range scenarios {
		d.Scenarios = append(d.Scenarios, s.WithLimits())
	}
	for i, seller := range players {
		if speaksFreely := seller.Strategy == "" && seller.Model != ""; speaksFreely && d.Labeler.Model == "" {
			d.Labeler = experiment.AutoLabeler(seller.Model)
		}
		for j, buyer := range players {
			if i == j {
				continue
			}
			if seller.Player() == buyer.Player() {
				return d, fmt.Errorf("%s is entered twice; give each entry a name of its own", seller.Player())
			}
			name := seller.Player() + " vs " + buyer.Player()
			d.Conditions = append(d.Conditions, experiment.Condition{Name: name, Seller: seller, Buyer: buyer})
		}
	}
	return d, nil
}
