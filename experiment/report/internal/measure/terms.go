package measure

import (
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/metrics/pareto"
	"github.com/haggle/haggle/terms"
)

// Settlement is how a game of several issues ended.
type Settlement struct {
	Game     *terms.Game
	Frontier [][2]float64
	// Points are the BATNAs where there was no deal.
	Points [2]float64
	// nashDistance is slow to work out on a long frontier.
	nashDistance float64
}

func settle(r experiment.Result, frontier [][2]float64) *Settlement {
	points := r.Game.Score(r.Terms())
	return &Settlement{r.Game, frontier, points, OrMissing(pareto.NashDistance(frontier, r.Game.Score(nil), points))}
}

// PointsOf takes a party's points, with a no-deal as its BATNA.
func PointsOf(side int) Func {
	return func(o *Observation) float64 {
		if o.Settlement == nil {
			return Missing
		}
		return o.Settlement.Points[side]
	}
}

func ofDeals(m func(*Settlement) float64) Func {
	return func(o *Observation) float64 {
		if o.Settlement == nil || !o.agreed {
			return Missing
		}
		return m(o.Settlement)
	}
}

// These are of deals only.
var (
	JointGain     = ofDeals(func(s *Settlement) float64 { return pareto.JointGain(s.Points) })
	JointShare    = ofDeals(func(s *Settlement) float64 { return OrMissing(pareto.JointShare(s.Frontier, s.Points)) })
	ParetoOptimal = ofDeals(func(s *Settlement) float64 { return Indicator(pareto.Optimal(s.Frontier, s.Points)) })
	NashDistance  = ofDeals(func(s *Settlement) float64 { return s.nashDistance })
)
