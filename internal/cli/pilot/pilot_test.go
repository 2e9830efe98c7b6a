package pilot

import (
	"strings"
	"testing"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/terms"
)

func TestAPlanForGamesCountsGames(t *testing.T) {
	linear, trader := experiment.Side{Strategy: "linear"}, experiment.Side{Strategy: "trader"}
	d := experiment.Design{Repeats: 1, MaxTurns: 20, Conditions: []experiment.Condition{
		{Name: "linear", Seller: linear, Buyer: linear}, {Name: "trader", Seller: trader, Buyer: trader},
	}}.WithGames(terms.Campsite())
	results, err := experiment.Runner{}.Run(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	r, err := report.New(report.Options{}, report.InMemory(d, results))
	if err != nil {
		t.Fatal(err)
	}
	for asked, measure := range map[string]string{
		"": "joint gain", "joint_gain": "joint gain",
		"south camper points": "south camper points", "seller_points": "north camper points",
	} {
		plan, err := Pilot{d, r}.Plan(Question{Measure: asked, Effect: 1, Power: 0.8})
		want := "The games needed to find a difference of 1 in the " + measure + ", 80% of the time"
		if err != nil || plan.Table.Title != want {
			t.Fatalf("%q: got %q, %v", asked, plan.Table.Title, err)
		}
		if text := strings.Join(append(plan.Summary(), plan.Table.Notes...), " "); strings.Contains(text, "listing") {
			t.Error(text)
		}
	}
}
