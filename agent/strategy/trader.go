package strategy

import (
	"cmp"
	"math"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/frontier"
	"github.com/haggle/haggle/terms"
)

// Trader negotiates several issues. It concedes at a steady pace, by the deal that seems best for the other
// side, whose priorities it guesses from what they give up first. It never takes a concession back.
// Over a price there is nothing to trade, and it plays as the zero [TimeDependent] does.
type Trader struct{}

// Decide implements [Strategy].
func (Trader) Decide(p Position) dialogue.Act { return TimeDependent{}.Decide(p) }

// Until this share of the time has passed, a trader gives way on what it cares least
// about, whatever it has guessed. That shows its priorities to whoever looks.
const showingPriorities = 0.45

// trade returns the deal that meets the aim and seems best for the other side. If their
// own proposal meets it, that is the best for itself that seems no worse for them.
func (p standing) trade(aim float64) terms.Deal {
	theirs, mine := last(p.theirs), last(p.mine)
	takesBack := func(deal terms.Deal) bool { return mine != nil && !p.reaches(mine, p.own.Score(deal)) }
	if theirs != nil && p.reaches(theirs, aim) {
		guess := terms.Party{Points: p.guessTable(true)}
		best := frontier.Thinned(p.own.Points, guess.Points, mostWeighed)
		better := best.Deal(best.BestForFirst(guess.Score(theirs)))
		if wasTurnedDown := slices.Equal(better, mine); wasTurnedDown || takesBack(better) {
			return theirs
		}
		return better
	}
	best := frontier.Thinned(p.own.Points, p.guessTable(p.elapsed() > showingPriorities), mostWeighed)
	if next := best.Deal(best.BestForSecond(aim)); !takesBack(next) {
		return next
	}
	return mine
}

// guessTable makes up the other side's table. It takes them to want the opposite on each issue,
// unless they have only ever asked for our best option, and to care least where they have given most.
func (p standing) guessTable(infers bool) [][]float64 {
	weights := p.weigh()
	stakes := make([]float64, len(weights))
	for i, issue := range weights {
		stakes[i] = issue.stake
	}
	slices.Sort(stakes)
	slices.SortStableFunc(weights, func(a, b weighed) int {
		if infers && a.given != b.given {
			return cmp.Compare(b.given, a.given)
		}
		return cmp.Compare(b.stake, a.stake)
	})
	table := make([][]float64, len(weights))
	for rank, issue := range weights {
		// Their stakes are taken to be spread as ours are. The tilt tells equal ones apart.
		stake := stakes[rank] * (1 + 0.01*float64(rank))
		for _, points := range p.own.Points[issue.index] {
			table[issue.index] = append(table[issue.index], stake*issue.theirShare(points))
		}
	}
	return table
}

// weighed is what is known of one issue.
type weighed struct {
	index        int
	worst, stake float64
	// given sums our shares of the stake in their proposals, in which the early ones count most.
	given    float64
	isShared bool
}

func (w weighed) ourShare(points float64) float64 {
	if w.stake == 0 {
		return 0
	}
	return (points - w.worst) / w.stake
}

func (w weighed) theirShare(points float64) float64 {
	if w.isShared {
		return w.ourShare(points)
	}
	return 1 - w.ourShare(points)
}

func (p standing) weigh() []weighed {
	weights := make([]weighed, len(p.own.Points))
	for i, points := range p.own.Points {
		w := weighed{index: i, worst: slices.Min(points), isShared: len(p.theirs) > 0}
		w.stake = slices.Max(points) - w.worst
		for n, deal := range p.theirs {
			share := w.ourShare(points[deal[i]])
			w.given, w.isShared = w.given+share*math.Pow(0.25, float64(n)), w.isShared && share == 1
		}
		weights[i] = w
	}
	return weights
}
