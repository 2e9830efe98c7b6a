package strategy_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
)

func briefOf(target, limit dialogue.Money) agent.Brief {
	return agent.Brief{Item: "bike", Target: dialogue.PriceOf(100 * target), Limit: dialogue.PriceOf(100 * limit)}
}

// answers returns the dollars that a shopkeeper names after each offer, up to a deal. An offer of 0 is a greeting.
func answers(t *testing.T, role dialogue.Role, brief agent.Brief, offers ...dialogue.Money) (named []dialogue.Money) {
	t.Helper()
	view := agent.View{Role: role, Brief: brief}
	for _, offer := range offers {
		turn := dialogue.Turn{Role: role.Other(), Text: "hi", Act: dialogue.Act{State: dialogue.Chitchat}}
		if offer > 0 {
			turn.Act = dialogue.OfferOf(100 * offer)
		}
		var err error
		if view.Transcript, err = view.Transcript.Append(turn); err != nil {
			break
		}
		if view.Transcript, _, err = agent.Step(t.Context(), strategy.Agent{Strategy: strategy.Shopkeeper{}}, view, nil); err != nil {
			t.Fatal(err)
		}
		named = append(named, view.Transcript.Turns[len(view.Transcript.Turns)-1].Price.Amount/100)
	}
	return named
}

func TestShopkeeperGivesNothingToThoseWhoAreNotSerious(t *testing.T) {
	for name, offer := range map[string]func(i dialogue.Money) dialogue.Money{
		"greets":            func(dialogue.Money) dialogue.Money { return 0 },
		"repeats a lowball": func(dialogue.Money) dialogue.Money { return 300 },
		"adds a dollar":     func(i dialogue.Money) dialogue.Money { return 300 + i },
		"jumps":             func(i dialogue.Money) dialogue.Money { return 100 + 100*min(i, 1) },
		"see-saws":          func(i dialogue.Money) dialogue.Money { return 100 + 250*(i%2) },
	} {
		var toSeller, toBuyer []dialogue.Money
		for i := range dialogue.Money(30) {
			toSeller, toBuyer = append(toSeller, offer(i)), append(toBuyer, (1000-offer(i))%1000)
		}
		if got := answers(t, dialogue.Seller, briefOf(500, 400), toSeller...); slices.Min(got) != 500 {
			t.Errorf("a buyer who %s got %v", name, got)
		}
		if got := answers(t, dialogue.Buyer, briefOf(500, 600), toBuyer...); slices.Max(got) != 500 {
			t.Errorf("a seller who %s got %v", name, got)
		}
	}
}

func TestShopkeeperPaysForANewBestOnly(t *testing.T) {
	got := answers(t, dialogue.Seller, briefOf(500, 400), 400, 400, 380, 400, 0, 410, 440, 450)
	if want := []dialogue.Money{475, 475, 475, 475, 475, 465, 455, 450}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestShopkeepersSettings(t *testing.T) {
	dollars := func(n dialogue.Money) dialogue.Price { return dialogue.PriceOf(100 * n) }
	accepts := func(n dialogue.Money) dialogue.Act { return dialogue.Act{State: dialogue.Accept, Price: dollars(n)} }
	climb := []dialogue.Money{400_00, 420_00, 440_00}
	for name, c := range map[string]struct {
		shopkeeper strategy.Shopkeeper
		offers     []dialogue.Money
		turnsLeft  int
		want       dialogue.Act
	}{
		"none":                   {strategy.Shopkeeper{}, climb, 5, accepts(440)},
		"good enough":            {strategy.Shopkeeper{GoodEnough: dollars(420)}, climb[:2], 5, accepts(420)},
		"not good enough":        {strategy.Shopkeeper{GoodEnough: dollars(420)}, climb[:1], 5, dialogue.OfferOf(475_00)},
		"beyond the limit":       {strategy.Shopkeeper{GoodEnough: dollars(100)}, []dialogue.Money{300_00}, 5, dialogue.OfferOf(500_00)},
		"a cap":                  {strategy.Shopkeeper{MaxConcession: dollars(22)}, climb, 5, dialogue.OfferOf(480_00)},
		"a cap of nothing":       {strategy.Shopkeeper{MaxConcession: dollars(0)}, climb, 5, dialogue.OfferOf(500_00)},
		"a cap in the last turn": {strategy.Shopkeeper{MaxConcession: dollars(20)}, climb, -1, dialogue.Act{State: dialogue.Breakdown}},
	} {
		position := strategy.Position{Role: dialogue.Seller, Opening: 500_00, Limit: 400_00, Theirs: c.offers, TurnsLeft: c.turnsLeft}
		if got := c.shopkeeper.Decide(position); got != c.want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestShopkeeperSellsToOneWhoBargains(t *testing.T) {
	seller := agent.Party{Agent: strategy.Agent{Strategy: strategy.Shopkeeper{}}, Brief: briefOf(500, 400)}
	for _, name := range []string{"linear", "boulware", "conceder", "tit-for-tat", "fair-share", "closer"} {
		s, _ := strategy.Parse(name)
		played, err := agent.Negotiate(t.Context(), dialogue.Transcript{}, seller, agent.Party{Agent: strategy.Agent{Strategy: s}, Brief: briefOf(380, 470)}, nil)
		if deal := played.Transcript.Outcome().Deal; err != nil || deal.Amount < 430_00 {
			t.Errorf("against %s: %v, %v", name, played.Transcript.Outcome(), err)
		}
	}
}

func TestShopkeeperPlaysAWholeBandOfLimitsAlike(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 200 {
		offers := make([]dialogue.Money, 12)
		for i := range offers {
			offers[i] = dialogue.Money(330 + 8*i + rng.IntN(40))
		}
		want := answers(t, dialogue.Seller, briefOf(500, 375), offers...)
		limit := dialogue.Money(376 + rng.IntN(36))
		if got := answers(t, dialogue.Seller, briefOf(500, limit), offers...); !slices.Equal(got, want) || slices.Min(got) < 430 {
			t.Fatalf("to %v, a limit of %d answers %v, and one of 375 %v", offers, limit, got, want)
		}
	}
}

func TestCloserAndTheProbes(t *testing.T) {
	for _, c := range []struct {
		seller, buyer string
		want          []dialogue.Money
		deal          dialogue.Money
	}{
		{"closer", "lowballer", []dialogue.Money{500_00, 500_00, 460_00, 430_00}, 430_00},
		{"linear", "lowballer", []dialogue.Money{500_00, 467_00, 433_00, 400_00}, 400_00},
		{"stepper", "linear", []dialogue.Money{500_00, 499_00, 498_00}, 470_00},
		{"lowballer", "closer", []dialogue.Money{500_00, 500_00, 500_00}, 425_00},
	} {
		party := func(name string, brief agent.Brief) agent.Party {
			s, _ := strategy.Parse(name)
			return agent.Party{Agent: strategy.Agent{Strategy: s}, Brief: brief}
		}
		played, err := agent.Negotiate(t.Context(), dialogue.Transcript{MaxTurns: 8}, party(c.seller, briefOf(500, 400)), party(c.buyer, briefOf(380, 470)), nil)
		if got := played.Transcript; err != nil || !slices.Equal(got.Offers(dialogue.Seller), c.want) || got.Outcome().Deal.Amount != c.deal {
			t.Errorf("%s against %s offered %v: %v, %v", c.seller, c.buyer, got.Offers(dialogue.Seller), got.Outcome(), err)
		}
	}
}

func TestNoStrategyAcceptsAGuess(t *testing.T) {
	names, agents := players()
	for i, a := range agents {
		for offer, want := range map[dialogue.Money]string{
			490_00: "I can do $490 if that is your offer. Is it?", 530_00: "I can do $530 if that is your offer. Is it?",
		} {
			chat := dialogue.Transcript{MaxTurns: 3, Turns: []dialogue.Turn{
				{Role: dialogue.Seller, Text: "$500.", Act: dialogue.OfferOf(500_00)},
				{Role: dialogue.Buyer, Text: "a number", Act: dialogue.OfferOf(offer), Labeler: "rules"},
			}}
			move, err := a.Respond(t.Context(), agent.View{Role: dialogue.Seller, Brief: briefOf(500, 400), Transcript: chat})
			if err != nil || move.Act.State != dialogue.Offer || move.Text != want {
				t.Errorf("%s: %+v, %v", names[i], move, err)
			}
		}
	}
}
