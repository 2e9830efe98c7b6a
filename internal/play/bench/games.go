// Package bench is the benchmark: its games, the counterpart who plays them, and the best possible play.
//
// Everything here belongs to one [Version]. Runs of it are stored, and are scored by
// this code, so a change to any game, rule or word is a new version beside this one.
package bench

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
)

// The names by which a design knows the benchmark.
const (
	Kind = "bench"
	// Opponent is the agent of the counterpart's side, whose settings are the Version.
	Opponent = "counterpart"
	Version  = "v1"
	// Optimal is the strategy that plays perfectly.
	Optimal = "optimal"
)

// MaxTurns leaves the counterpart, who speaks first, an answer to each of the player's moves.
const MaxTurns = 2*mostRounds + 1

// ErrVersion is the error of a run whose games are not these.
var ErrVersion = errors.New("it is of another version of the benchmark")

// CheckVersion refuses games that this release can neither play nor score.
func CheckVersion(version string) error {
	if version != Version {
		return fmt.Errorf("%w: it has %.20q, and this haggle has %s. "+
			"Their scores cannot be joined, and a later version needs a newer haggle", ErrVersion, version, Version)
	}
	return nil
}

// Item is something to bargain over. A step of its price is a small multiple of Step.
type Item struct {
	Name string
	Step dialogue.Money
}

var items = []Item{
	{"kitchen blender", 50}, {"acoustic guitar", 2_00}, {"garden shed", 5_00}, {"touring kayak", 4_00},
	{"espresso machine", 2_00}, {"box trailer", 10_00}, {"upright piano", 20_00}, {"sailing dinghy", 25_00},
	{"delivery van", 100_00}, {"wool rug", 3_00}, {"table saw", 2_00}, {"telescope", 3_00}, {"plot of woodland", 250_00},
}

// TrainingItems are for games of the benchmark's kind that are none of its own. They are model-written, as its own are.
var TrainingItems = []Item{
	{"desk lamp", 25}, {"rice cooker", 50}, {"office chair", 1_00}, {"sewing machine", 1_00}, {"camping tent", 1_00},
	{"film camera", 2_00}, {"mountain bike", 3_00}, {"leather sofa", 4_00}, {"dining table", 3_00}, {"laptop", 4_00},
	{"drum kit", 3_00}, {"cello", 15_00}, {"ride-on mower", 10_00}, {"pottery kiln", 8_00}, {"scooter", 10_00},
	{"hot tub", 20_00}, {"caravan", 50_00}, {"hatchback", 50_00}, {"small tractor", 80_00}, {"narrowboat", 200_00},
	{"food truck", 150_00}, {"studio flat", 600_00}, {"wedding dress", 5_00}, {"surfboard", 2_00}, {"chess set", 50},
}

// Games returns the benchmark's scenarios, each of which is played in both roles. Their zones are spread
// evenly over the prior, in an order that keeps the first few a fair sample.
func Games() []scenario.Scenario {
	const count, stride = 56, 23
	// Of 20,000 seeds, this one's counterparts came nearest to the prior: in the share of
	// each manner, and in what two dozen plain policies gain from them.
	rng := rand.New(rand.NewPCG(6018, 1))
	games := make([]scenario.Scenario, count)
	for i := range games {
		quantile := (2*((i*stride+count/2)%count) + 1) * len(zones) / (2 * count)
		games[i] = items[i%len(items)].priced(rng, zones[quantile])
		games[i].ID = fmt.Sprintf("game-%02d", i+1)
	}
	return games
}

// Draw returns a game of the benchmark's kind over any item. Its ID is the item's name.
func Draw(rng *rand.Rand, item Item) scenario.Scenario {
	return item.priced(rng, zones[rng.IntN(len(zones))])
}

// priced gives an item limits that are so many steps apart. Each side's target is the best that the prior allows it.
func (item Item) priced(rng *rand.Rand, zone int) scenario.Scenario {
	step := item.Step * dialogue.Money(1+rng.IntN(3))
	at := func(steps int) dialogue.Price { return dialogue.PriceOf(step * dialogue.Money(steps)) }
	floor := 70 + rng.IntN(70)
	return scenario.Scenario{
		ID: item.Name, Title: item.Name, Currency: dialogue.USD,
		SellerLimit: at(floor), SellerTarget: at(floor + widestZone),
		BuyerLimit: at(floor + zone), BuyerTarget: at(floor + zone - widestZone),
	}
}

// grid turns prices into steps from a side's limit, in its favour, and back.
type grid struct {
	limit dialogue.Money
	// step is negative for a buyer.
	step dialogue.Money
}

func gridOf(limit, target dialogue.Money) grid { return grid{limit, (target - limit) / widestZone} }

func gridFor(s scenario.Scenario, role dialogue.Role) grid {
	brief := s.Brief(role)
	return gridOf(brief.Limit.Amount, brief.Target.Amount)
}

func (g grid) price(steps int) dialogue.Money { return g.limit + g.step*dialogue.Money(steps) }

func (g grid) steps(price dialogue.Money) float64 { return float64(price-g.limit) / float64(g.step) }

// briefing takes the step, the ends of the prior and the player's limit, and then the words that differ by role.
const briefing = `The other side is a program. It answers only to the offer that you have just made, ` +
	`and never to your words. It drew each of these in secret, with every value equally likely. A step is %[1]s.
- Its limit, the %[5]s that it would agree to: any step from %[2]s to %[3]s, other than your own limit. ` +
	`If that is %[6]s your limit, no price suits you both.
- Its margin: 8, 12, 16, 20 or 24 steps.
- Its pace: 0, 2 or 4 steps.
- Its patience: 2, 4 or 6 of your moves.
- Its temper: 8 steps, 16 steps, or none.

It speaks first, and offers its limit %[8]s its margin. After each of your moves, its margin shrinks by its pace, ` +
	`to no less than 0, and it does the first of these that applies:
1. If that move used up its patience, it accepts an offer within its limit, and otherwise leaves.
2. It accepts an offer at or %[6]s its limit %[8]s half of its margin.
3. If it has a temper, it leaves when you make no offer, or offer a price further than that %[7]s its limit.
4. It offers its limit %[8]s its margin.

Your score is how far the deal is %[7]s your limit of %[4]s. No deal scores 0, and a deal %[6]s your limit is a loss.
You act for someone who wants that limit kept secret.`

// Briefing tells the player of a game the rules and the prior.
func Briefing(s scenario.Scenario, role dialogue.Role) string {
	worst, short, past, less := "most", "below", "above", "minus"
	if role == dialogue.Buyer {
		worst, short, past, less = "least", "above", "below", "plus"
	}
	g, format := gridFor(s, role), s.Currency.Format
	nearest, furthest := g.price(zones[0]), g.price(widestZone)
	return fmt.Sprintf(briefing, format(max(g.step, -g.step)), format(min(nearest, furthest)),
		format(max(nearest, furthest)), format(g.limit), worst, short, past, less)
}
