package terms

import (
	"fmt"
	"slices"
	"strings"
)

// Campsite returns the game of CaSiNo (Chawla et al. 2021), once for each of the 36 pairs of
// priorities. Two campers divide three packs each of food, water and firewood, which
// are worth 5, 4 or 3 points a pack. No deal scores 5.
//
// A game is named by the two orders of priority, as in "water-food-firewood vs food-water-firewood".
func Campsite() []Game {
	const packs, topWorth, noDeal = 3, 5, 5
	supplies := []string{"food", "water", "firewood"}
	var orders [][]string
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		orders = append(orders, []string{supplies[order[0]], supplies[order[1]], supplies[order[2]]})
	}
	var games []Game
	for _, north := range orders {
		for _, south := range orders {
			g := Game{
				Name: strings.Join(north, "-") + " vs " + strings.Join(south, "-"),
				Setting: "Two campers have pitched their tents side by side. The campsite has spare supplies, " +
					"3 packs each of food, water and firewood, and the two must agree how to divide all of them.",
				Parties: [2]Party{{Name: "north camper", BATNA: noDeal}, {Name: "south camper", BATNA: noDeal}},
			}
			for _, supply := range supplies {
				g.Issues = append(g.Issues, Issue{Name: supply, Units: packs})
				for side, order := range [][]string{north, south} {
					whole := float64(packs * (topWorth - slices.Index(order, supply)))
					g.Parties[side].Points = append(g.Parties[side].Points, ramp(packs, whole, side == 0))
				}
			}
			games = append(games, g)
		}
	}
	return games
}

// ramp goes in equal steps between 0 and top.
func ramp(steps int, top float64, rises bool) []float64 {
	points := make([]float64, steps+1)
	for step := range points {
		points[step] = top * float64(step) / float64(steps)
	}
	if !rises {
		slices.Reverse(points)
	}
	return points
}

// Rental returns six games between a landlord and a tenant, after LAMEN (Davidson et al. 2024).
// Each issue has 11 options, a party's best deal scores 100, and no deal scores 0.
// The games run from pure conflict to four issues with unequal stakes.
func Rental() []Game {
	return []Game{
		rental("opposed", stake{rent, 1, 1}, stake{subletting, 1, 1}),
		rental("trade-off", stake{rent, 2, 1}, stake{subletting, 1, 2}),
		rental("shared interest", stake{rent, 1, 1}, stake{lease, 1, 1}),
		rental("reversed trade-off", stake{rent, 1, 3}, stake{deposit, 3, 1}),
		rental("three issues", stake{rent, 5, 3}, stake{deposit, 3, 2}, stake{subletting, 2, 5}),
		rental("four issues", stake{rent, 4, 3}, stake{deposit, 1, 4}, stake{subletting, 3, 1}, stake{lease, 2, 2}),
	}
}

// clause is an issue of a tenancy, whose options rise by a step.
type clause struct {
	name, format string
	first, step  int
	// wantsMore is by party.
	wantsMore [2]bool
}

var (
	rent       = clause{"rent", "$%d", 500, 100, [2]bool{true, false}}
	deposit    = clause{"deposit", "$%d", 0, 250, [2]bool{true, false}}
	subletting = clause{"subletting", "%d days", 0, 1, [2]bool{false, true}}
	lease      = clause{"lease", "%d months", 6, 3, [2]bool{true, true}}
)

// stake is how much a clause weighs with each party.
type stake struct {
	clause
	landlord, tenant float64
}

func rental(name string, stakes ...stake) Game {
	const steps, best = 10, 100
	g := Game{
		Name: name, Parties: [2]Party{{Name: "landlord"}, {Name: "tenant"}},
		Setting: "A landlord and a would-be tenant are settling the terms of a flat. " +
			"Rent is by the month, and any subletting is in days a year.",
	}
	var total [2]float64
	for _, s := range stakes {
		total[0], total[1] = total[0]+s.landlord, total[1]+s.tenant
	}
	for _, s := range stakes {
		issue := Issue{Name: s.name}
		for step := range steps + 1 {
			option := fmt.Sprintf(s.format, s.first+step*s.step)
			if option == "1 days" {
				option = "1 day"
			}
			issue.Options = append(issue.Options, option)
		}
		g.Issues = append(g.Issues, issue)
		for side, weight := range [2]float64{s.landlord, s.tenant} {
			g.Parties[side].Points = append(g.Parties[side].Points, ramp(steps, best*weight/total[side], s.wantsMore[side]))
		}
	}
	return g
}
