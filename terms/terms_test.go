package terms_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/haggle/haggle/terms"
)

func TestBuiltinGames(t *testing.T) {
	names := map[string]bool{}
	for _, g := range append(terms.Campsite(), terms.Rental()...) {
		if names[g.Name] = true; g.Validate() != nil {
			t.Errorf("%s: %v", g.Name, g.Validate())
		}
	}
	g := terms.Campsite()[5]
	if got := g.Score(terms.Deal{3, 1, 0}); len(names) != 42 || g.Name != "food-water-firewood vs firewood-water-food" || got != [2]float64{19, 23} {
		t.Errorf("%d games; %s scores %v", len(names), g.Name, got)
	}
	if n := len(slices.Collect(g.Deals())); n != 64 || g.Allows(terms.Deal{1, 1}) || g.Allows(terms.Deal{1, 1, 4}) || !g.Allows(terms.Deal{0, 3, 1}) {
		t.Errorf("%d deals, or a wrong one is allowed", n)
	}
}

func TestValidateNamesTheCause(t *testing.T) {
	for want, spoil := range map[string]func(*terms.Game){
		"issue rent: the tenant has points for 10 options": func(g *terms.Game) { g.Parties[1].Points[0] = g.Parties[1].Points[0][1:] },
		"covers 1 issues":                        func(g *terms.Game) { g.Parties[0].Points = g.Parties[0].Points[:1] },
		"must be numbers":                        func(g *terms.Game) { g.Parties[0].Points[1][1] = math.NaN() },
		"BATNA must be":                          func(g *terms.Game) { g.Parties[0].BATNA = math.Inf(1) },
		`"Rent" is there twice`:                  func(g *terms.Game) { g.Issues[1].Name = "Rent" },
		`"Tenant" is there`:                      func(g *terms.Game) { g.Parties[0].Name, g.Parties[1].Name = "tenant", "Tenant" },
		`"You" needs another`:                    func(g *terms.Game) { g.Parties[1].Name = "You" },
		`"2" needs another`:                      func(g *terms.Game) { g.Parties[1].Name = "2" },
		"as punctuation":                         func(g *terms.Game) { g.Issues[0].Options[0] = "a; b" },
		"both options and units":                 func(g *terms.Game) { g.Issues[0].Units = 3 },
		"limit of 1000000 Pareto-optimal scores": func(g *terms.Game) { *g = purelyOpposed(21) },
	} {
		g := terms.Rental()[0]
		if spoil(&g); g.Validate() == nil || !strings.Contains(g.Validate().Error(), want) {
			t.Errorf("got %v, want %q", g.Validate(), want)
		}
	}
}

// purelyOpposed has issues of two options, and every one of its deals is Pareto-optimal with points of its own.
func purelyOpposed(issues int) terms.Game {
	g := terms.Game{Name: "opposed", Parties: [2]terms.Party{{Name: "a"}, {Name: "b"}}}
	for i := range issues {
		g.Issues = append(g.Issues, terms.Issue{Name: fmt.Sprint("issue ", i), Units: 1})
		g.Parties[0].Points = append(g.Parties[0].Points, []float64{0, float64(int(1) << i)})
		g.Parties[1].Points = append(g.Parties[1].Points, []float64{float64(int(1) << i), 0})
	}
	return g
}

func TestAGameMayHaveAnyNumberOfDeals(t *testing.T) {
	g := purelyOpposed(40)
	for i := range g.Issues {
		g.Parties[0].Points[i][1], g.Parties[1].Points[i][0] = float64(1+i%7), float64(1+i%5)
	}
	if err := g.Validate(); err != nil {
		t.Error(err)
	}
}

func TestASeatKnowsNothingOfTheOtherParty(t *testing.T) {
	g := terms.Rental()[1]
	g.Parties[0].Brief, g.Parties[0].BATNA = "a secret", 30
	want := terms.Game{Setting: g.Setting, Issues: g.Issues, Parties: [2]terms.Party{{Name: "landlord"}, g.Parties[1]}}
	if got := g.Seat(1).Game(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
