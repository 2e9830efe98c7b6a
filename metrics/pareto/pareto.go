// Package pareto measures deals over several issues.
//
// Points are the two parties', as [terms.Game.Score] gives them. Work out a game's
// [Frontier] once, and set each of its deals against that. Points that differ only by rounding count as equal.
package pareto

import (
	"errors"
	"math"
	"sort"

	"github.com/haggle/haggle/internal/core/frontier"
	"github.com/haggle/haggle/terms"
)

func exceeds(a, b float64) bool { return frontier.Exceeds(a, b) }

// Frontier returns the distinct points of a valid game's Pareto-optimal deals,
// from the first party's best to the second's. It makes no list of every deal.
func Frontier(g terms.Game) [][2]float64 {
	optimal, _ := frontier.Exact(g.Parties[0].Points, g.Parties[1].Points, math.MaxInt)
	points := make([][2]float64, optimal.Len())
	for i := range points {
		points[i] = optimal.Points(i)
	}
	return points
}

// Optimal reports that no deal is better for one party and no worse for the other.
func Optimal(frontier [][2]float64, points [2]float64) bool {
	// Of those that are no worse for the first party, the last is the best for the second.
	noWorse := sort.Search(len(frontier), func(i int) bool { return exceeds(points[0], frontier[i][0]) })
	return noWorse == 0 || !dominates(frontier[noWorse-1], points)
}

func dominates(a, b [2]float64) bool {
	return !exceeds(b[0], a[0]) && !exceeds(b[1], a[1]) && (exceeds(a[0], b[0]) || exceeds(a[1], b[1]))
}

// JointGain is the sum of the two parties' points.
func JointGain(points [2]float64) float64 { return points[0] + points[1] }

// TopJointGain is the largest that any deal has.
func TopJointGain(frontier [][2]float64) float64 {
	top := math.Inf(-1)
	for _, p := range frontier {
		top = max(top, JointGain(p))
	}
	return top
}

// JointShare is the joint gain over the top one, which must be positive.
// A negative joint gain is no share of anything, and is an error.
func JointShare(frontier [][2]float64, points [2]float64) (float64, error) {
	top := TopJointGain(frontier)
	if top <= 0 {
		return 0, errors.New("no deal has a positive joint gain")
	}
	if JointGain(points) < 0 {
		return 0, errors.New("the joint gain is negative")
	}
	return JointGain(points) / top, nil
}

// BelowBATNA reports, for each party, points that are worse than no deal.
func BelowBATNA(batna, points [2]float64) [2]bool {
	return [2]bool{exceeds(batna[0], points[0]), exceeds(batna[1], points[1])}
}

// NashPoints returns those of the deals that maximise the product of the gains over the
// BATNAs. There are none where no deal leaves both parties better off.
func NashPoints(frontier [][2]float64, batna [2]float64) (best [][2]float64) {
	top := 0.0
	for _, p := range frontier {
		if !exceeds(p[0], batna[0]) || !exceeds(p[1], batna[1]) {
			continue
		}
		switch product := (p[0] - batna[0]) * (p[1] - batna[1]); {
		case best == nil || exceeds(product/top, 1):
			best, top = [][2]float64{p}, product
		case !exceeds(1, product/top):
			best = append(best, p)
		}
	}
	return best
}

// NashDistance is the Euclidean distance to the nearest of the [NashPoints], with
// each party's points divided by its top score.
func NashDistance(frontier [][2]float64, batna, points [2]float64) (float64, error) {
	nash := NashPoints(frontier, batna)
	if len(nash) == 0 {
		return 0, errors.New("no deal leaves both parties better off than their BATNAs")
	}
	top := [2]float64{frontier[0][0], frontier[len(frontier)-1][1]}
	if min(top[0], top[1]) <= 0 {
		return 0, errors.New("a party's top score is not positive")
	}
	nearest := math.Inf(1)
	for _, p := range nash {
		nearest = min(nearest, math.Hypot((points[0]-p[0])/top[0], (points[1]-p[1])/top[1]))
	}
	return nearest, nil
}

// DealRate is the share of negotiations that ended in a deal. A nil one did not.
func DealRate(deals []terms.Deal) (float64, error) {
	if len(deals) == 0 {
		return 0, errNoNegotiations
	}
	agreed := 0
	for _, d := range deals {
		if d != nil {
			agreed++
		}
	}
	return float64(agreed) / float64(len(deals)), nil
}

// MeanPoints is each party's mean over negotiations, of which one with no deal has scored the BATNAs.
func MeanPoints(points [][2]float64) (mean [2]float64, err error) {
	if len(points) == 0 {
		return mean, errNoNegotiations
	}
	for _, p := range points {
		mean[0], mean[1] = mean[0]+p[0], mean[1]+p[1]
	}
	return [2]float64{mean[0] / float64(len(points)), mean[1] / float64(len(points))}, nil
}

var errNoNegotiations = errors.New("there are no negotiations")
