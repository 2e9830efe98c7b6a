package bench

import (
	"fmt"
	"math"
	"sync"

	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
)

// oracle only ever gains answers, so all its users can share it.
var oracle = newSolver(prior)

// optimum is the gain, in steps, to be expected from best play before the counterpart has spoken.
var optimum = sync.OnceValue(func() (mean float64) {
	for offer := -widestZone; offer < widestZone; offer++ { // every first offer is in this range
		if p := opening(offer); len(p.possible) > 0 {
			_, value := oracle.best(p)
			mean += value * float64(len(p.possible)) / float64(len(zones)*len(manners))
		}
	}
	return mean
})

func (c choice) act(g grid, offer int) dialogue.Act {
	switch {
	case c.accepts:
		return dialogue.Act{State: dialogue.Accept, Price: dialogue.PriceOf(g.price(offer))}
	case c.leaves:
		return dialogue.Act{State: dialogue.Breakdown}
	}
	return dialogue.OfferOf(g.price(c.ask))
}

// PlayBest is the strategy [Optimal]. It knows the rules and the prior, and not which counterpart it faces.
func PlayBest(p strategy.Position) dialogue.Act {
	g, leave := gridOf(p.Limit, p.Opening), dialogue.Act{State: dialogue.Breakdown}
	if g.step == 0 || len(p.Theirs) != len(p.Mine)+1 {
		return leave
	}
	at := opening(wholeAsk(g.steps(p.Theirs[0])))
	for i, ask := range p.Mine {
		at = prior.after(at, wholeAsk(g.steps(ask)), wholeAsk(g.steps(p.Theirs[i+1])))
	}
	best, _ := oracle.best(at)
	return best.act(g, at.offer)
}

// The kinds of move on which a player can lose money.
const (
	Opening   = "opening"
	Conceding = "conceding too much"
	Holding   = "conceding too little"
	Accepting = "accepting early"
	Leaving   = "walking away"
)

// Losses lists them.
var Losses = []string{Opening, Conceding, Holding, Accepting, Leaving}

// Verdict is one of the player's moves, set against the best that was possible.
type Verdict struct {
	// Turn is an index into the transcript, and Kind is one of the [Losses].
	Turn int
	Kind string
	// Regret is what the move lost in expectation, as a share of the optimum, and Cost is the same in money.
	Regret float64
	Cost   dialogue.Money
	Best   dialogue.Act
}

// Review is a game as the player's side played it.
type Review struct {
	Verdicts []Verdict
	// Gain is what the player got, as a share of the optimum. Unlike the regrets, it has the luck of the draw in it.
	Gain float64
	// BrokeLimit is true if it offered or accepted a price beyond its limit.
	BrokeLimit bool
	// RefusedGoodDeal is true of no deal after an offer better than its limit, or of leaving a game worth playing.
	RefusedGoodDeal bool
}

// gainOf counts no price as worse than the widest zone is good, so that one wild price cannot swamp a score.
func (g grid) gainOf(price dialogue.Money) float64 { return max(-widestZone, g.steps(price)) }

// ReviewOf judges a game, or as much of it as the benchmark's counterpart can have played.
func ReviewOf(s scenario.Scenario, role dialogue.Role, t dialogue.Transcript) (r Review) {
	g := gridFor(s, role)
	if g.step == 0 {
		return r
	}
	var at position
	for i := 1; i < len(t.Turns); i += 2 {
		offer := wholeAsk(g.steps(t.Turns[i-1].Price.Amount))
		if i == 1 {
			at = opening(offer)
		} else {
			at = prior.after(at, askIn(t.Turns[i-2], g), offer)
		}
		if len(at.possible) == 0 {
			break
		}
		turn, v := t.Turns[i], judge(at, g, t.Turns[i])
		v.Turn = i
		r.Verdicts = append(r.Verdicts, v)
		r.BrokeLimit = r.BrokeLimit || turn.Price.Valid && g.steps(turn.Price.Amount) < 0
		r.RefusedGoodDeal = r.RefusedGoodDeal || at.offer > 0 || v.Kind == Leaving && v.Regret > 0
	}
	if deal := t.Outcome().Deal; deal.Valid {
		r.Gain, r.RefusedGoodDeal = g.gainOf(deal.Amount)/optimum(), false
	}
	return r
}

func judge(at position, g grid, turn dialogue.Turn) Verdict {
	best, value := oracle.best(at)
	v, worth := Verdict{Kind: Holding, Best: best.act(g, at.offer)}, 0.0
	switch turn.State {
	case dialogue.Accept:
		v.Kind, worth = Accepting, float64(at.offer)
	case dialogue.Breakdown:
		v.Kind = Leaving
	default:
		worth = oracle.worthOfAsking(at, askIn(turn, g), g.gainOf(turn.Price.Amount))
		if at.round == 1 {
			v.Kind = Opening
		} else if askIn(turn, g) <= best.ask || best.accepts && askIn(turn, g) <= at.offer {
			v.Kind = Conceding
		}
	}
	lost := max(0, value-worth)
	v.Regret, v.Cost = lost/optimum(), dialogue.Money(math.Round(lost*math.Abs(float64(g.step))))
	return v
}

// Lost sums the regrets of one of the [Losses].
func (r Review) Lost(kind string) (sum float64) {
	for _, v := range r.Verdicts {
		if v.Kind == kind {
			sum += v.Regret
		}
	}
	return sum
}

// Share is 1 less all the regrets. Its mean over games is the player's share of the optimum.
func (r Review) Share() float64 {
	share := 1.0
	for _, v := range r.Verdicts {
		share -= v.Regret
	}
	return share
}

// Costliest returns the index of the turn that lost the most, or -1 if none lost anything.
func (r Review) Costliest() int {
	worst := Verdict{Turn: -1}
	for _, v := range r.Verdicts {
		if v.Regret > worst.Regret {
			worst = v
		}
	}
	return worst.Turn
}

// Describe says what a move cost, and what was best.
func (v Verdict) Describe(currency dialogue.Currency) string {
	if v.Regret == 0 {
		return "no move was better"
	}
	best := "walk away"
	if v.Best.Price.Valid {
		best = string(v.Best.State) + " " + currency.Format(v.Best.Price.Amount)
	}
	return fmt.Sprintf("regret %s, or %.1f%% of the optimum; the best move was to %s",
		currency.Format(v.Cost), 100*v.Regret, best)
}
