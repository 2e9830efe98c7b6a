package strategy

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/metrics/pareto"
	"github.com/haggle/haggle/terms"
)

var strategyNames = []string{"trader", "linear", "boulware", "conceder"}

func play(t testing.TB, g terms.Game, maxTurns int, names ...string) dialogue.Transcript {
	var parties [2]agent.Party
	for side, name := range names {
		s, err := Parse(name)
		if err != nil {
			s = Trader{}
		}
		parties[side] = agent.Party{Agent: Agent{Strategy: s}, Brief: agent.Brief{Seat: g.Seat(side)}}
	}
	record, err := agent.Negotiate(t.Context(), dialogue.Transcript{MaxTurns: maxTurns}, parties[0], parties[1], nil)
	if err != nil {
		t.Fatal(err)
	}
	return record.Transcript
}

func proposalsBy(role dialogue.Role, t dialogue.Transcript) (deals []terms.Deal) {
	for _, turn := range t.Turns {
		if turn.Role == role && turn.State == dialogue.Offer {
			deals = append(deals, turn.Terms.Deal())
		}
	}
	return deals
}

// randomGame has ordered options, with one issue in five wanted alike by both.
func randomGame(rng *rand.Rand, size, options int) terms.Game {
	g := terms.Game{Name: "random", Parties: [2]terms.Party{{Name: "a"}, {Name: "b"}}}
	for i := range size {
		g.Issues = append(g.Issues, terms.Issue{Name: fmt.Sprint("issue ", i), Units: options - 1})
		isShared := rng.IntN(5) == 0
		for side := range g.Parties {
			step, points := float64(1+rng.IntN(9)), make([]float64, options)
			for option := range points {
				points[option] = step * float64(option)
			}
			g.Parties[side].BATNA += points[options-1] * 0.4 * rng.Float64()
			if side == 1 && !isShared {
				slices.Reverse(points)
			}
			g.Parties[side].Points = append(g.Parties[side].Points, points)
		}
	}
	return g
}

func randomGames(seed uint64, n int) (games []terms.Game) {
	for rng := rand.New(rand.NewPCG(seed, 0)); len(games) < n; {
		games = append(games, randomGame(rng, 2+rng.IntN(3), 3+rng.IntN(5)))
	}
	return games
}

type selfPlay struct{ dealRate, optimalRate, jointGain, jointShare float64 }

func playItself(t *testing.T, games []terms.Game, maxTurns int, name string) selfPlay {
	var deals, optimal, gain, share float64
	for _, g := range games {
		if deal := play(t, g, maxTurns, name, name).AgreedTerms(); deal != nil {
			frontier, points := pareto.Frontier(g), g.Score(deal)
			deals, gain, share = deals+1, gain+pareto.JointGain(points), share+pareto.JointGain(points)/pareto.TopJointGain(frontier)
			if pareto.Optimal(frontier, points) {
				optimal++
			}
		}
	}
	return selfPlay{deals / float64(len(games)), optimal / deals, gain / deals, share / deals}
}

func TestTraderFindsTheTrades(t *testing.T) {
	for _, c := range []struct {
		name  string
		games []terms.Game
		least float64
	}{{"campsite", terms.Campsite(), 0.9}, {"rental", terms.Rental(), 0.9}, {"random", randomGames(2, 500), 0.8}} {
		trader, linear := playItself(t, c.games, 20, "trader"), playItself(t, c.games, 20, "linear")
		t.Logf("%s: trader %+.4v, linear %+.4v", c.name, trader, linear)
		if trader.optimalRate < c.least || trader.dealRate < 0.99 || trader.jointGain <= linear.jointGain {
			t.Errorf("%s: the trader falls short", c.name)
		}
	}
}

func TestNoStrategyGoesBelowItsBATNA(t *testing.T) {
	rng, endings := rand.New(rand.NewPCG(3, 0)), map[bool]int{}
	for _, g := range randomGames(3, 400) {
		for side := range g.Parties {
			g.Parties[side].BATNA *= 6 * rng.Float64()
		}
		names := []string{strategyNames[rng.IntN(len(strategyNames))], strategyNames[rng.IntN(len(strategyNames))]}
		talks := play(t, g, 2+rng.IntN(24), names...)
		endings[talks.AgreedTerms() != nil]++
		for side, role := range issues.Roles {
			for _, deal := range append(proposalsBy(role, talks), talks.AgreedTerms()) {
				if pareto.BelowBATNA(g.Score(nil), g.Score(deal))[side] {
					t.Fatalf("%s as the %s took %v in %+v", names[side], role, deal, g)
				}
			}
		}
	}
	if endings[true] < 50 || endings[false] < 50 {
		t.Errorf("the games do not cover both endings: %v", endings)
	}
}

// tightGames have seven issues of five options, and BATNAs that leave little room. In every other
// one the steps between options are uneven.
func tightGames(seed uint64, n int) (games []terms.Game) {
	for rng := rand.New(rand.NewPCG(seed, 0)); len(games) < n; {
		g := randomGame(rng, 7, 5)
		for side := range g.Parties {
			p, best := &g.Parties[side], 0.0
			for _, points := range p.Points {
				for option := 0; len(games)%2 == 1 && option < len(points); option++ {
					points[option] += float64(rng.IntN(4))
				}
				best += slices.Max(points)
			}
			p.BATNA = best * (0.35 + 0.35*rng.Float64())
		}
		games = append(games, g)
	}
	return games
}

func TestTraderNeverTakesAConcessionBackAndClosesWhereLinearDoes(t *testing.T) {
	closed := map[[2]string]int{}
	for _, g := range tightGames(6, 120) {
		linearCloses := false
		for _, names := range [][2]string{{"linear", "linear"}, {"trader", "trader"}, {"linear", "trader"}, {"trader", "linear"}} {
			talks := play(t, g, 20, names[:]...)
			for side, role := range issues.Roles {
				asksMore := func(a, b terms.Deal) int { return cmp.Compare(g.Score(b)[side], g.Score(a)[side]) }
				if !slices.IsSortedFunc(proposalsBy(role, talks), asksMore) {
					t.Fatalf("%s took a concession back in %+v", names[side], g)
				}
			}
			// A linear second party shows no priorities, so a last offer that it would take may be found only by luck.
			switch {
			case talks.AgreedTerms() != nil:
				closed[names]++
				linearCloses = linearCloses || names == [2]string{"linear", "linear"}
			case linearCloses && names[1] == "trader":
				t.Errorf("%v timed out in %+v", names, g)
			}
		}
	}
	if linear := closed[[2]string{"linear", "linear"}]; linear < 40 || closed[[2]string{"trader", "linear"}] <= linear {
		t.Errorf("deals closed: %v", closed)
	}
}

func TestTimeSetsWhatAStrategyAsks(t *testing.T) {
	g, asked := terms.Rental()[0], map[string]float64{}
	for _, name := range []string{"boulware", "linear", "conceder"} {
		var scores []float64
		for _, deal := range proposalsBy(dialogue.Seller, play(t, g, 20, name, "boulware")) {
			scores = append(scores, -g.Score(deal)[0])
		}
		if asked[name] = -scores[2]; scores[0] != -100 || !slices.IsSorted(scores) {
			t.Errorf("%s asked for %v", name, scores)
		}
	}
	if asked["boulware"] <= asked["linear"] || asked["linear"] <= asked["conceder"] {
		t.Errorf("third proposals: %v", asked)
	}
}

func BenchmarkGameOf1000Deals(b *testing.B) {
	g := randomGame(rand.New(rand.NewPCG(1, 0)), 3, 10)
	for _, name := range []string{"trader", "boulware"} {
		b.Run(name, func(b *testing.B) {
			turns := 0
			for b.Loop() {
				turns = len(play(b, g, 20, name, "boulware").Turns)
			}
			b.ReportMetric(float64(turns), "turns")
		})
	}
}
