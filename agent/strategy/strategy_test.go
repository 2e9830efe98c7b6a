package strategy_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/agenttest"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/prompt"
)

func ExampleFunc() {
	halfway := strategy.Func(func(p strategy.Position) dialogue.Act {
		if len(p.Mine) == 0 || len(p.Theirs) == 0 {
			return p.Propose(p.Opening)
		}
		return p.Propose((p.Mine[len(p.Mine)-1] + p.Theirs[len(p.Theirs)-1]) / 2)
	})
	act := halfway.Decide(strategy.Position{Role: dialogue.Seller, Opening: 100, Limit: 85, Mine: []dialogue.Money{100}, Theirs: []dialogue.Money{60}, TurnsLeft: 5})
	fmt.Println(act.State, act.Price.Amount) // halfway would be 80, but Propose keeps to the limit
	// Output: offer 85
}

func TestFormulas(t *testing.T) {
	p := strategy.Position{Role: dialogue.Buyer, Opening: 600, Limit: 1000, Mine: []dialogue.Money{500, 600}, Theirs: []dialogue.Money{1300, 1270, 1200}, TurnsLeft: 6, TheirTurnsLeft: 6}
	for want, s := range map[dialogue.Money]strategy.Strategy{
		700: strategy.TimeDependent{}, 625: strategy.TimeDependent{Beta: 0.5}, 820: strategy.TimeDependent{Beta: 2, K: 0.1},
		670: strategy.TitForTat{},
	} {
		if got := s.Decide(p); got != dialogue.OfferOf(want) {
			t.Errorf("%#v: %+v, want %d", s, got, want)
		}
	}
	if got := (strategy.OfferGenerator{}).Decide(p); got != dialogue.OfferOf(625) {
		t.Errorf("offer generator: %+v", got)
	}
	// At 50 a turn the seller would end at 900. A quarter of that zone leaves the buyer paying 975.
	p.Mine, p.TurnsLeft = []dialogue.Money{900}, 0
	if got := (strategy.FairShare{Share: 0.25}).Decide(p); got != dialogue.OfferOf(975) {
		t.Errorf("fair share: %+v", got)
	}
	// At 300 a turn it would end below zero, so the buyer's opening of 600 stands in.
	p.Mine, p.Theirs = []dialogue.Money{600}, []dialogue.Money{1300, 1000}
	if got := (strategy.FairShare{}).Decide(p); got != dialogue.OfferOf(800) {
		t.Errorf("fair share against a fast conceder: %+v", got)
	}
}

func players() (names []string, agents []agent.Agent) {
	for _, name := range append(strategy.Names(), "anchor:linear") {
		s, _ := strategy.Parse(name)
		names, agents = append(names, name), append(agents, strategy.Agent{Strategy: s})
	}
	return names, agents
}

func TestContract(t *testing.T) {
	names, agents := players()
	for i, a := range agents {
		if err := agenttest.CheckAgent(t.Context(), a); err != nil {
			t.Errorf("%s: %v", names[i], err)
		}
	}
}

func TestPlainSentencesReadBackAsTheirActs(t *testing.T) {
	history := dialogue.Transcript{Turns: []dialogue.Turn{{Role: dialogue.Seller, Act: dialogue.OfferOf(90_00)}, {Role: dialogue.Buyer, Act: dialogue.OfferOf(70_00)}}}
	for _, language := range []string{"en", "ja"} {
		wording, _ := prompt.Builtin(language)
		for _, act := range []dialogue.Act{dialogue.OfferOf(85_50), dialogue.OfferOf(90_00), {State: dialogue.Accept, Price: dialogue.PriceOf(70_00)},
			{State: dialogue.Breakdown}, {State: dialogue.Pondering}, {State: dialogue.Chitchat}} {
			text, err := wording.Say(history, dialogue.Seller, act)
			if got, _ := (label.Rules{}).Label(t.Context(), history, dialogue.Seller, text); got.Act != act || err != nil {
				t.Errorf("%q reads as %+v, %v", text, got, err)
			}
		}
	}
}

// score sums deals' squared distances from the midpoint, in zone widths.
type score struct{ games, deals, squares float64 }

func (s score) rmse() float64 { return math.Sqrt(s.squares / s.deals) }

func (s score) String() string {
	return fmt.Sprintf("%5.1f%% | %4.1f%%", 100*s.deals/s.games, 100*s.rmse())
}

// TestRandomZones prints the table in docs/strategies.md.
func TestRandomZones(t *testing.T) {
	names, agents := players()
	self, others := make([]score, len(names)), make([]score, len(names))
	rng := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		middle := 100_00 * math.Pow(80_000, rng.Float64())
		width := middle * (0.04 + 0.36*rng.Float64())
		at := func(widths float64) dialogue.Price { return dialogue.PriceOf(dialogue.Money(middle + widths*width)) }
		seller, buyer := agent.Brief{Limit: at(-0.5), Target: at(0.5 + rng.Float64())}, agent.Brief{Limit: at(0.5), Target: at(-0.5 - rng.Float64())}
		for i := range agents {
			for j := range agents {
				played, err := agent.Negotiate(t.Context(), dialogue.Transcript{}, agent.Party{Agent: agents[i], Brief: seller}, agent.Party{Agent: agents[j], Brief: buyer}, nil)
				deal := played.Transcript.Outcome().Deal
				if err != nil || deal.Valid && (deal.Amount < seller.Limit.Amount || deal.Amount > buyer.Limit.Amount) {
					t.Fatalf("%s against %s: %+v, %v", names[i], names[j], deal, err)
				}
				scores := []*score{&others[i], &others[j]}
				if i == j {
					scores = []*score{&self[i]}
				}
				for _, s := range scores {
					if miss := (float64(deal.Amount) - middle) / width; deal.Valid {
						s.deals, s.squares = s.deals+1, s.squares+miss*miss
					}
					s.games++
				}
			}
		}
	}
	fair := slices.Index(names, "fair-share")
	for i, name := range names {
		t.Logf("| %-15s | %v | %v |", name, self[i], others[i])
		if self[i].rmse() < self[fair].rmse() || self[i].deals > self[fair].deals {
			t.Errorf("%s beats fair-share in self-play", name)
		}
	}
}
