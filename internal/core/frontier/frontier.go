// Package frontier finds the deals that are best for two tables of points, without listing every deal.
//
// A table goes by issue and then by option, and a deal scores the sum of its options. So a deal that is
// optimal is also optimal over its last few issues, and the frontier can be built one issue at a time.
package frontier

import (
	"math"
	"slices"
	"sort"
)

// Frontier is the deals that no other deal beats on both tables, from the first table's best to the
// second's. Of several deals with the same points, it has the one whose options come first.
type Frontier struct {
	// stages[i] is the frontier over issue i and those after it.
	stages [][]step
}

// step is an option, followed by the step at the index rest of the next stage.
type step struct {
	points       [2]float64
	option, rest int32
}

// Exceeds reports whether a is more than b by more than a rounding error.
func Exceeds(a, b float64) bool { return a-b > 1e-10*max(1, math.Abs(a), math.Abs(b)) }

// Exact returns the whole frontier, or false if it has more than so many points at any stage.
func Exact(first, second [][]float64, most int) (_ Frontier, fits bool) {
	return build(first, second, most, func([]step) []step { return nil })
}

// Thinned returns the frontier, or where that is too long, its two ends and an even sample between them.
func Thinned(first, second [][]float64, most int) Frontier {
	f, _ := build(first, second, most, func(steps []step) []step {
		for i := range most {
			steps[i] = steps[i*(len(steps)-1)/(most-1)]
		}
		return steps[:most]
	})
	return f
}

// build gives up if shorten returns nil for a stage that is too long.
func build(first, second [][]float64, most int, shorten func([]step) []step) (_ Frontier, fits bool) {
	stages := make([][]step, len(first)+1)
	stages[len(first)] = []step{{}}
	for issue := range slices.Backward(first) {
		var stage, spare []step
		for option := range first[issue] {
			added := step{points: [2]float64{first[issue][option], second[issue][option]}, option: int32(option)}
			stage, spare = merge(spare[:0], stage, added, stages[issue+1]), stage
			if len(stage) > most {
				stage = shorten(stage)
			}
			if stage == nil {
				return Frontier{}, false
			}
		}
		stages[issue] = stage
	}
	return Frontier{stages}, true
}

// merge appends the best of the earlier steps and of those in which an added option leads to each of the rest.
func merge(merged, earlier []step, added step, rest []step) []step {
	for i, after := range rest {
		next := step{
			points: [2]float64{added.points[0] + after.points[0], added.points[1] + after.points[1]},
			option: added.option, rest: int32(i),
		}
		for len(earlier) > 0 && !Exceeds(next.points[0], earlier[0].points[0]) {
			merged, earlier = appendIfOptimal(merged, earlier[0]), earlier[1:]
		}
		merged = appendIfOptimal(merged, next)
	}
	for _, next := range earlier {
		merged = appendIfOptimal(merged, next)
	}
	return merged
}

// appendIfOptimal takes steps in falling order of their first points.
func appendIfOptimal(steps []step, next step) []step {
	switch last := len(steps) - 1; {
	case last >= 0 && !Exceeds(next.points[1], steps[last].points[1]):
		return steps
	case last >= 0 && !Exceeds(steps[last].points[0], next.points[0]):
		return append(steps[:last], next)
	}
	return append(steps, next)
}

// Len returns the number of deals on the frontier.
func (f Frontier) Len() int { return len(f.stages[0]) }

// Points returns what deal i scores on each table.
func (f Frontier) Points(i int) [2]float64 { return f.stages[0][i].points }

// Deal returns the options of deal i.
func (f Frontier) Deal(i int) []int {
	deal := make([]int, len(f.stages)-1)
	for issue := range deal {
		deal[issue], i = int(f.stages[issue][i].option), int(f.stages[issue][i].rest)
	}
	return deal
}

// BestForSecond returns the deal that scores most on the second table, among those that score
// at least so much on the first. If there is none, it returns the first table's best.
func (f Frontier) BestForSecond(leastForFirst float64) int {
	return max(0, sort.Search(f.Len(), func(i int) bool { return Exceeds(leastForFirst, f.Points(i)[0]) })-1)
}

// BestForFirst is [Frontier.BestForSecond] with the tables the other way round.
func (f Frontier) BestForFirst(leastForSecond float64) int {
	return sort.Search(f.Len()-1, func(i int) bool { return !Exceeds(leastForSecond, f.Points(i)[1]) })
}
