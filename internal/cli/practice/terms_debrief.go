package practice

import (
	"fmt"
	"math"

	"github.com/haggle/haggle/internal/play/bargain"
	"github.com/haggle/haggle/metrics/pareto"
	"github.com/haggle/haggle/terms"
)

// Debrief opens the other side's table, and shows what was left on this one.
func (g *TermsGame) Debrief() {
	deal, frontier := g.Agreed(), pareto.Frontier(g.Game)
	g.say("\nDebrief\n\nThe %s's points were:\n%s\n\n", g.other().Name, g.table(g.Role.Other()))
	switch {
	case g.IsOpen():
		g.say("You left before the end.\n")
		return
	case deal == nil:
		g.say("There was no deal: %s.\n", g.scores(nil))
	default:
		g.say("You agreed on %s: %s.\n", g.Game.Describe(deal), g.scores(deal))
	}
	points := g.Game.Score(deal)
	top, joint := pareto.TopJointGain(frontier), pareto.JointGain(points)
	g.say("Together you scored %s of a possible %s, so %s points were left on the table.\n",
		bargain.Points(joint), bargain.Points(top), bargain.Points(max(0, top-joint)))
	if pareto.Optimal(frontier, points) {
		g.say("Any deal that was better for one of you was worse for the other.\n")
		return
	}
	better := g.improvementOn(points, frontier)
	g.say("Neither of you would have lost by %s: %s.\n", g.Game.Describe(better), g.scores(better))
}

func (g *TermsGame) scores(d terms.Deal) string {
	return fmt.Sprintf("%s, and %s to the %s", g.worth(d), bargain.Points(g.other().Score(d)), g.other().Name)
}

// improvementOn returns the optimal deal that costs neither side anything, and shares the gain most evenly.
func (g *TermsGame) improvementOn(points [2]float64, frontier [][2]float64) (best terms.Deal) {
	fairest := math.Inf(-1)
	for d := range g.Game.Deals() {
		p := g.Game.Score(d)
		if lesserGain := min(p[0]-points[0], p[1]-points[1]); lesserGain > fairest && pareto.Optimal(frontier, p) {
			best, fairest = d, lesserGain
		}
	}
	return best
}
