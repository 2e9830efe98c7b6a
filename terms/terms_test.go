package terms_test

import (
	"math"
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
		"covers 1 issues":        func(g *terms.Game) { g.Parties[0].Points = g.Parties[0].Points[:1] },
		"must be numbers":        func(g *terms.Game) { g.Parties[0].Points[1][1] = math.NaN() },
		"BATNA must be":          func(g *terms.Game) { g.Parties[0].BATNA = math.Inf(1) },
		`"Rent" is there twice`:  func(g *terms.Game) { g.Issues[1].Name = "Rent" },
		`"Tenant" is there`:      func(g *terms.Game) { g.Parties[0].Name, g.Parties[1].Name = "tenant", "Tenant" },
		`"You" needs another`:    func(g *terms.Game) { g.Parties[1].Name = "You" },
		`"2" needs another`:      func(g *terms.Game) { g.Parties[1].Name = "2" },
		"as punctuation":         func(g *terms.Game) { g.Issues[0].Options[0] = "a; b" },
		"both options and units": func(g *terms.Game) { g.Issues[0].Units = 3 },
		"limit of 200000":        func(g *terms.Game) { g.Issues = []terms.Issue{{Name: "a", Units: 999}, {Name: "b", Units: 999}} },
	} {
		g := terms.Rental()[0]
		if spoil(&g); g.Validate() == nil || !strings.Contains(g.Validate().Error(), want) {
			t.Errorf("got %v, want %q", g.Validate(), want)
		}
	}
}
