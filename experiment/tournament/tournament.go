// Package tournament plays strategies and models against each other, in both
// roles, on the same scenarios. It is an ordinary design, and package report
// ranks its players.
package tournament

import (
	"errors"
	"fmt"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
)

// Name is the name of a tournament's design.
const Name = "tournament"

// Design has each player sell to every other. A player is known by
// [experiment.Side.Player]. Players are ranked by their gain over their limits,
// so they are told them: a scenario that has none gets its 3:4:3 ones.
func Design(players []experiment.Side, scenarios []dataset.Scenario) (experiment.Design, error) {
	d := experiment.Design{Name: Name, Seed: 1, Repeats: 1, MaxTurns: 20}
	if len(players) < 2 {
		return d, errors.New("a tournament needs at least two players")
	}
	for _, s := range scenarios {
		d.Scenarios = append(d.Scenarios, s.WithLimits())
	}
	for i, seller := range players {
		if seller.Strategy == "" && d.Labeler.Model == "" {
			d.Labeler = experiment.AutoLabeler(seller.Model)
		}
		for j, buyer := range players {
			if i == j {
				continue
			}
			if seller.Player() == buyer.Player() {
				return d, fmt.Errorf("%s is entered twice", seller.Player())
			}
			d.Conditions = append(d.Conditions, experiment.Condition{Name: seller.Player() + " vs " + buyer.Player(), Seller: seller, Buyer: buyer})
		}
	}
	return d, nil
}
