package bargain

import (
	"cmp"
	"math"
	"slices"

	"github.com/haggle/haggle/terms"
)

// Until this share of the time has passed, a trader gives way on what it cares least
// about, whatever it has guessed. That shows its priorities to whoever looks.
const showingPriorities = 0.45

// trade returns the deal that meets the aim and seems best for the other side. If their
// own proposal meets it, that is the best for itself that seems no worse for them.
func (c *chooser) trade(t Talks, aim float64) terms.Deal {
	theirs := t.By(c.role.Other())
	if len(theirs) == 0 || c.own.Score(theirs[len(theirs)-1]) < aim {
		c.guesses = sums(c.guessTable(theirs, elapsed(t) > showingPriorities), c.guesses)
		return c.dealAt(highest(c.guesses, c.scores, aim))
	}
	latest, guess := theirs[len(theirs)-1], terms.Party{Points: c.guessTable(theirs, true)}
	c.guesses = sums(guess.Points, c.guesses)
	better := c.dealAt(highest(c.scores, c.guesses, guess.Score(latest)-rounding))
	if wasTurnedDown := slices.Equal(better, t.Latest(c.role)); wasTurnedDown {
		return latest
	}
	return better
}

// highest returns the deal with the most of one score, among those with enough of the other. More of the other breaks a tie.
func highest(wanted, other []float64, enough float64) int {
	chosen := -1
	for i, score := range wanted {
		switch {
		case other[i] < enough:
		case chosen < 0, score > wanted[chosen]+rounding, score >= wanted[chosen]-rounding && other[i] > other[chosen]:
			chosen = i
		}
	}
	return chosen
}

// guessTable makes up the other side's table. It takes them to want the opposite on each issue,
// unless they have only ever asked for our best option, and to care least where they have given most.
func (c *chooser) guessTable(theirs []terms.Deal, infers bool) [][]float64 {
	issues := c.weigh(theirs)
	stakes := make([]float64, len(issues))
	for i, issue := range issues {
		stakes[i] = issue.stake
	}
	slices.Sort(stakes)
	slices.SortStableFunc(issues, func(a, b weighed) int {
		if infers && a.given != b.given {
			return cmp.Compare(b.given, a.given)
		}
		return cmp.Compare(b.stake, a.stake)
	})
	table := make([][]float64, len(issues))
	for rank, issue := range issues {
		// Their stakes are taken to be spread as ours are. The tilt tells equal ones apart.
		stake := stakes[rank] * (1 + 0.01*float64(rank))
		for _, points := range c.own.Points[issue.index] {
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

func (c *chooser) weigh(theirs []terms.Deal) []weighed {
	issues := make([]weighed, len(c.own.Points))
	for i, points := range c.own.Points {
		w := weighed{index: i, worst: slices.Min(points), stake: slices.Max(points) - slices.Min(points), isShared: len(theirs) > 0}
		for n, deal := range theirs {
			share := w.ourShare(points[deal[i]])
			w.given, w.isShared = w.given+share*math.Pow(0.25, float64(n)), w.isShared && share == 1
		}
		issues[i] = w
	}
	return issues
}
