package bench

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

// The solver counts prices in steps from the player's limit, in the player's favour. So it
// serves both roles, a price is also the player's gain, and a higher ask is a greedier one.

// reply is what a counterpart does about an ask.
type reply struct {
	accepts, leaves bool
	// offer is its counter-offer, if it does neither.
	offer int
}

// noAsk stands for a turn with no offer, which is taken as the greediest ask.
const noAsk = math.MaxInt32

// family is a list of counterparts, which are equally likely and known by their index.
type family struct {
	// highestAsk is the highest that any of them accepts.
	highestAsk int
	// reply must accept or leave by some round, counted from 1.
	reply func(counterpart, round, ask int) reply
}

// position is all that the player knows before a move.
type position struct {
	// round is that of the player's next ask.
	round int
	// offer is the counterpart's latest.
	offer int
	// possible has the counterparts that would have played as this one has, in order.
	possible []uint16
}

// choice is a move of the player's.
type choice struct {
	accepts, leaves bool
	ask             int
}

// solver finds the best play against a family. It remembers every position that it has solved.
type solver struct {
	family
	mu     sync.Mutex
	solved map[string]solution
}

type solution struct {
	best choice
	// total is the gain from best play, summed over the possible counterparts. It is a whole number, so ties are exact.
	total int
}

func newSolver(f family) *solver { return &solver{family: f, solved: map[string]solution{}} }

// best returns the best move, and the gain to be expected from best play.
func (s *solver) best(p position) (choice, float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	solved := s.solve(p)
	return solved.best, float64(solved.total) / float64(len(p.possible))
}

// worthOfAsking returns the gain to be expected from an ask that pays so much if it is accepted, and then best play.
func (s *solver) worthOfAsking(p position, ask int, pays float64) float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	accepting, later := s.outcomes(p, ask)
	return (pays*float64(accepting) + float64(later)) / float64(len(p.possible))
}

func (s *solver) solve(p position) solution {
	key := binary.AppendVarint(binary.AppendVarint(make([]byte, 0, 8+2*len(p.possible)), int64(p.round)), int64(p.offer))
	for _, counterpart := range p.possible {
		key = binary.LittleEndian.AppendUint16(key, counterpart)
	}
	if known, isKnown := s.solved[string(key)]; isKnown {
		return known
	}
	best := solution{best: choice{leaves: true}}
	if p.offer > 0 {
		best = solution{choice{accepts: true}, p.offer * len(p.possible)}
	}
	// An ask below 0 could only lose. All those above the highest are refused, and the first of them offends least.
	for ask := 0; ask <= s.highestAsk+1; ask++ {
		accepting, later := s.outcomes(p, ask)
		if total := ask*accepting + later; total > best.total {
			best = solution{choice{ask: ask}, total}
		}
	}
	s.solved[string(key)] = best
	return best
}

// outcomes returns how many counterparts accept an ask, and the total that best play then gains from the others.
func (s *solver) outcomes(p position, ask int) (accepting, later int) {
	var next []position
	for _, counterpart := range p.possible {
		switch r := s.reply(int(counterpart), p.round, ask); {
		case r.accepts:
			accepting++
		case !r.leaves:
			i := slices.IndexFunc(next, func(n position) bool { return n.offer == r.offer })
			if i < 0 {
				i, next = len(next), append(next, position{p.round + 1, r.offer, make([]uint16, 0, len(p.possible))})
			}
			next[i].possible = append(next[i].possible, counterpart)
		}
	}
	for _, n := range next {
		later += s.solve(n).total
	}
	return accepting, later
}

// after returns the position once an ask has been met with a counter-offer.
func (f family) after(p position, ask, offer int) position {
	wouldNot := func(counterpart uint16) bool { return f.reply(int(counterpart), p.round, ask) != reply{offer: offer} }
	return position{p.round + 1, offer, slices.DeleteFunc(slices.Clone(p.possible), wouldNot)}
}
