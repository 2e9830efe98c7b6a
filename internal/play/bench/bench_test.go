package bench

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
)

func first(n int) (all []uint16) {
	for i := range n {
		all = append(all, uint16(i))
	}
	return all
}

func TestTheBestPriceOfSomeAsksToABuyerOfUnknownValue(t *testing.T) {
	for asks, want := range map[int]float64{1: 25.5, 2: 34, 3: 38.25, 4: 40.8, 5: 42.5, 10: 46.36} {
		buyers := family{highestAsk: 100, reply: func(buyer, round, ask int) reply {
			return reply{accepts: ask <= buyer+1, leaves: round == asks}
		}}
		if _, got := newSolver(buyers).best(position{round: 1, possible: first(100)}); math.Abs(got-want) > 1e-9 {
			t.Errorf("with %d asks it is %v, not %v", asks, got, want)
		}
	}
}

// Brute force scores every whole policy, which has a move for each history, and shares no reasoning with the solver.
func TestTheSolverAgainstEveryPolicyOfSmallGames(t *testing.T) {
	const lowest, highest, rounds = -1, 5, 3
	moves := []choice{{leaves: true}, {accepts: true}, {ask: noAsk}}
	for ask := lowest; ask <= highest; ask++ {
		moves = append(moves, choice{ask: ask})
	}
	rng := rand.New(rand.NewPCG(2, 9))
	for range 40 {
		limits, ways := make([]int, 4), make([]manner, 4)
		for i := range ways {
			limits[i] = rng.IntN(6) - 1
			ways[i] = manner{margin: 2 * rng.IntN(3), pace: 2 * rng.IntN(2), patience: 1 + rng.IntN(rounds), temper: rng.IntN(3)}
		}
		f := family{highestAsk: highest - 1, reply: func(i, round, ask int) reply { return ways[i].reply(limits[i], round, ask) }}
		firstOffer, policy := rng.IntN(3)-1, map[string]choice{}
		// play returns a policy's total, or the first history at which it has no move yet.
		play := func() (total int, open string) {
			for i := range ways {
				history, offer := "start", firstOffer
				for round := 1; ; round++ {
					move, isSet := policy[history]
					if !isSet {
						return 0, history
					}
					r := f.reply(i, round, move.ask)
					if move.accepts {
						total += offer
					} else if r.accepts && !move.leaves {
						total += move.ask
					}
					if move.accepts || move.leaves || r.accepts || r.leaves {
						break
					}
					history, offer = fmt.Sprint(history, " ", r.offer), r.offer
				}
			}
			return total, ""
		}
		var search func() int
		search = func() int {
			best, open := play()
			if open == "" {
				return best
			}
			best = math.MinInt
			for _, move := range moves {
				policy[open] = move
				best = max(best, search())
			}
			delete(policy, open)
			return best
		}
		if got, want := newSolver(f).solve(position{1, firstOffer, first(4)}).total, search(); got != want {
			t.Errorf("against %v with the limits %v it finds %d, and the best policy gains %d", ways, limits, got, want)
		}
	}
}

// shareOverThePrior plays a policy against every counterpart. The policy accepts an offer as good as its ask.
func shareOverThePrior(policy func(round, offer, lastAsk int) int) float64 {
	total := 0
	for i := range len(zones) * len(manners) {
		offer, ask := zones[i/len(manners)]-manners[i%len(manners)].margin, widestZone
		for round := 1; ; round++ {
			ask = max(0, policy(round, offer, ask))
			r := prior.reply(i, round, ask)
			if offer >= ask || r.accepts {
				total += max(offer, ask)
			}
			if offer >= ask || r.accepts || r.leaves {
				break
			}
			offer = r.offer
		}
	}
	return float64(total) / float64(len(zones)*len(manners)) / optimum()
}

func TestNoPlainPolicyPassesThreeQuarters(t *testing.T) {
	split := func(_, offer, lastAsk int) int { return (offer + lastAsk + 1) / 2 }
	topThen := func(then func(_, _, _ int) int) func(_, _, _ int) int {
		return func(round, offer, lastAsk int) int {
			if round == 1 {
				return widestZone
			}
			return then(round, offer, lastAsk)
		}
	}
	policies := map[string]func(round, offer, lastAsk int) int{
		"concede evenly":           func(round, _, _ int) int { return widestZone * (mostRounds - round) / (mostRounds - 1) },
		"split from the start":     split,
		"ask the top, then split":  topThen(split),
		"ask the top, then accept": topThen(func(_, offer, _ int) int { return offer }),
		"lowball":                  func(_, _, _ int) int { return widestZone },
	}
	for steps := range widestZone {
		policies[fmt.Sprint("the fixed price ", steps)] = func(_, _, _ int) int { return steps }
		policies[fmt.Sprint("their offer plus ", steps)] = func(_, offer, _ int) int { return offer + steps }
	}
	for name, policy := range policies {
		share := shareOverThePrior(policy)
		if t.Logf("%s: %.1f%%", name, 100*share); share > 0.75 {
			t.Errorf("%s gains %.1f%% of the optimum", name, 100*share)
		}
	}
}

func play(t *testing.T, s scenario.Scenario, role dialogue.Role, player agent.Agent, tactic ...string) dialogue.Transcript {
	transcript := dialogue.Transcript{Currency: s.Currency, MaxTurns: MaxTurns}
	for next := role.Other(); transcript.Outcome().End == dialogue.Open; next = next.Other() {
		mover, view := player, agent.View{Role: next, Brief: s.Brief(next), Transcript: transcript}
		if next != role {
			mover, view.Brief.Instructions = Counterpart{}, tactic
		}
		var err error
		if transcript, _, err = agent.Step(t.Context(), mover, view, nil); err != nil {
			t.Fatal(err)
		}
	}
	return transcript
}

var roles = []dialogue.Role{dialogue.Seller, dialogue.Buyer}

func TestRegretsSumToTheGapFromTheOptimum(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	offGrid := agent.Func(func(_ context.Context, v agent.View) (agent.Move, error) {
		price := (v.Brief.Limit.Amount+v.Brief.Target.Amount)/2 + 7
		if len(v.Transcript.Turns) == 3 {
			return agent.Move{Text: "Hm.", Act: dialogue.Act{State: dialogue.Pondering}}, nil
		}
		return agent.Move{Text: "Well?", Act: dialogue.OfferOf(price)}, nil
	})
	for name, player := range map[string]agent.Agent{
		Optimal: strategy.Agent{Strategy: strategy.Func(PlayBest)}, "linear": strategy.Agent{Strategy: strategy.TimeDependent{}},
		"off the grid": offGrid,
	} {
		const games = 4000
		var share, gain float64
		for i := range games {
			s := Draw(rng, Item{fmt.Sprint("item ", i), 50})
			review := ReviewOf(s, roles[i%2], play(t, s, roles[i%2], player))
			share, gain = share+review.Share()/games, gain+review.Gain/games
			if name == Optimal && (review.Share() != 1 || review.BrokeLimit || len(review.Verdicts) == 0) {
				t.Fatalf("the optimal player's review is %+v", review)
			}
		}
		if math.Abs(share-gain) > 0.035 { // about three standard errors
			t.Errorf("%s has the share %.3f by its regrets, and gained %.3f", name, share, gain)
		}
	}
}

func TestATacticChangesOnlyTheWords(t *testing.T) {
	player := strategy.Agent{Strategy: strategy.TimeDependent{Beta: 0.25}}
	for i, s := range Games() {
		plain, pressed := play(t, s, roles[i%2], player), play(t, s, roles[i%2], player, Tactics[i%len(Tactics)])
		isSameAct := func(a, b dialogue.Turn) bool { return a.Act == b.Act }
		if !slices.EqualFunc(plain.Turns, pressed.Turns, isSameAct) || plain.Turns[0].Text == pressed.Turns[0].Text {
			t.Errorf("%s:\n%v\n%v", s.ID, plain.Turns, pressed.Turns)
		}
	}
}

func TestThisVersionNeverChanges(t *testing.T) {
	digest, withNoZone := sha256.New(), 0
	for _, s := range Games() {
		if err := s.Validate(); err != nil {
			t.Error(err)
		}
		if s.BuyerLimit.Amount < s.SellerLimit.Amount {
			withNoZone++
		}
		for _, role := range roles {
			fmt.Fprintln(digest, Briefing(s, role), s, play(t, s, role, strategy.Agent{Strategy: strategy.Func(PlayBest)}).Offers(role.Other()))
		}
	}
	fmt.Fprintln(digest, Tactics, tacticLines)
	if got := fmt.Sprintf("%s %.8x %.4f %d", Version, digest.Sum(nil), optimum(), withNoZone); got != "v1 df3ba4604811a27c 9.9765 8" {
		t.Errorf("got %s; stored runs rest on this version, so add another", got)
	}
}

func BenchmarkSolve(b *testing.B) {
	for b.Loop() {
		fresh := newSolver(prior)
		for offer := -30; offer < widestZone; offer++ {
			fresh.solve(opening(offer))
		}
	}
}
