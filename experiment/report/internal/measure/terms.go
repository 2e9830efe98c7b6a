package measure

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/play/rules"
	"github.com/haggle/haggle/metrics/pareto"
	"github.com/haggle/haggle/terms"
)

// Yardstick is what the deals of one game are measured against, at one pair of BATNAs.
// A frontier can be very long, so no trial walks it.
type Yardstick struct {
	Game           *terms.Game
	Frontier, Nash [][2]float64
	// Floor is the lowest joint gain of any deal, or 0 if that is lower. Top is the highest.
	Floor, Top float64
	// best is each party's most among the deals that leave the other at or above its BATNA.
	best [2]float64
	// landmarks has the frontier's two ends and its Nash points, which are all that a Nash distance needs.
	landmarks [][2]float64
}

func newYardstick(g *terms.Game, frontier [][2]float64) *Yardstick {
	batna := g.Score(nil)
	y := &Yardstick{Game: g, Frontier: frontier, Top: pareto.TopJointGain(frontier)}
	y.best = rules.MostPoints(frontier, batna)
	y.Nash = pareto.NashPoints(frontier, batna)
	y.landmarks = slices.Concat(frontier[:1], y.Nash, frontier[len(frontier)-1:])
	for issue := range g.Issues {
		joint := slices.Clone(g.Parties[0].Points[issue])
		floats.Add(joint, g.Parties[1].Points[issue])
		y.Floor += slices.Min(joint)
	}
	y.Floor = min(0, y.Floor)
	return y
}

// NashDistance is [pareto.NashDistance]. Its error depends on the game alone.
func (y *Yardstick) NashDistance(points [2]float64) (float64, error) {
	return pareto.NashDistance(y.landmarks, y.Game.Score(nil), points)
}

// yardsticks holds them by scenario ID, since a trial may have its own copy of the game.
type yardsticks map[string][]*Yardstick

// of returns a trial's yardstick, or nil where a price was negotiated.
func (all yardsticks) of(r experiment.Result) *Yardstick {
	if r.Game == nil {
		return nil
	}
	var frontier [][2]float64
	for _, y := range all[r.ScenarioID] {
		if y.Game.Score(nil) == r.Game.Score(nil) {
			return y
		}
		frontier = y.Frontier
	}
	if frontier == nil {
		frontier = pareto.Frontier(*r.Game)
	}
	y := newYardstick(r.Game, frontier)
	all[r.ScenarioID] = append(all[r.ScenarioID], y)
	return y
}

// Settlement is how a game ended.
type Settlement struct {
	*Yardstick
	// Deal is nil where there was none, and the Points are then the BATNAs.
	Deal   terms.Deal
	Points [2]float64
}

func ofGames(m func(*Settlement) float64) Func {
	return func(o *Observation) float64 {
		if o.Settlement == nil {
			return Missing
		}
		return m(o.Settlement)
	}
}

func ofDeals(m func(*Settlement) float64) Func {
	return ofGames(func(s *Settlement) float64 {
		if s.Deal == nil {
			return Missing
		}
		return m(s)
	})
}

// PointsOf takes a party's points, with a no-deal as its BATNA.
func PointsOf(side int) Func { return ofGames(func(s *Settlement) float64 { return s.Points[side] }) }

// GainOf takes a party's gain over its BATNA, as a share of the most that the other could have let it have.
// It is missing where no deal leaves both better off.
func GainOf(side int) Func {
	return ofGames(func(s *Settlement) float64 {
		if len(s.Nash) == 0 {
			return Missing
		}
		batna := s.Game.Parties[side].BATNA
		return (s.Points[side] - batna) / (s.best[side] - batna)
	})
}

// These measures are of deals only.
var (
	JointGain       = ofDeals(func(s *Settlement) float64 { return pareto.JointGain(s.Points) })
	JointShare      = ofDeals((*Settlement).jointShare)
	ParetoOptimal   = ofDeals(func(s *Settlement) float64 { return Indicator(pareto.Optimal(s.Frontier, s.Points)) })
	NashDistance    = ofDeals(func(s *Settlement) float64 { return OrMissing(s.NashDistance(s.Points)) })
	CompatibleRight = ofDeals((*Settlement).compatibleRight)
)

// jointShare is 1 in a game whose every deal has the top joint gain, as a zero-sum game's does.
func (s *Settlement) jointShare() float64 {
	const rounding = 1e-9
	span := s.Top - s.Floor
	if span <= rounding*max(1, -s.Floor) {
		return 1
	}
	return max(0, min(1, (pareto.JointGain(s.Points)-s.Floor)/span))
}

func (s *Settlement) compatibleRight() float64 {
	var compatible, right float64
	for issue, option := range s.Deal {
		best := bestForBoth(s.Game, issue)
		compatible += Indicator(len(best) > 0)
		right += Indicator(slices.Contains(best, option))
	}
	if compatible == 0 {
		return Missing
	}
	return right / compatible
}

// HasCompatibleIssue reports an issue that matters to both parties, and has an option that is the best for both.
func HasCompatibleIssue(g *terms.Game) bool {
	for issue := range g.Issues {
		if len(bestForBoth(g, issue)) > 0 {
			return true
		}
	}
	return false
}

// bestForBoth returns no option if either party is indifferent to the issue.
func bestForBoth(g *terms.Game, issue int) (options []int) {
	firsts, seconds := g.Parties[0].Points[issue], g.Parties[1].Points[issue]
	best := [2]float64{slices.Max(firsts), slices.Max(seconds)}
	if best[0] == slices.Min(firsts) || best[1] == slices.Min(seconds) {
		return nil
	}
	for option := range firsts {
		if best == [2]float64{firsts[option], seconds[option]} {
			options = append(options, option)
		}
	}
	return options
}
