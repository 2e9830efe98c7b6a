package practice

import (
	"fmt"
	"math"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/frontier"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/metrics/pareto"
	"github.com/haggle/haggle/terms"
)

// debrief opens the other side's table, and shows what was left on this one.
func (p overIssues) debrief() {
	deal, optimal := p.Transcript.AgreedTerms(), pareto.Frontier(*p.Game)
	p.say("\nDebrief\n\nThe %s's points were:\n%s\n\n", p.other().Name, p.table(p.other()))
	switch {
	case p.Transcript.Outcome().End == dialogue.Open:
		p.say("You left before the end.\n")
		return
	case deal == nil:
		p.say("There was no deal: %s.\n", p.scores(nil))
	default:
		p.say("You agreed on %s: %s.\n", p.Game.Describe(deal), p.scores(deal))
	}
	points := p.Game.Score(deal)
	top, joint := pareto.TopJointGain(optimal), pareto.JointGain(points)
	p.say("Together you scored %s of a possible %s, so %s points were left on the table.\n",
		issues.Points(joint), issues.Points(top), issues.Points(max(0, top-joint)))
	if pareto.Optimal(optimal, points) {
		p.say("Any deal that was better for one of you was worse for the other.\n")
		return
	}
	better := p.improvementOn(points)
	p.say("Neither of you would have lost by %s: %s.\n", p.Game.Describe(better), p.scores(better))
}

func (p overIssues) scores(d terms.Deal) string {
	return fmt.Sprintf("%s, and %s to the %s", p.worth(d), issues.Points(p.other().Score(d)), p.other().Name)
}

// improvementOn returns the optimal deal that costs neither side anything, and shares the gain most evenly.
func (p overIssues) improvementOn(points [2]float64) terms.Deal {
	optimal, _ := frontier.Exact(p.Game.Parties[0].Points, p.Game.Parties[1].Points, math.MaxInt)
	lesserGain := func(i int) float64 { return min(optimal.Points(i)[0]-points[0], optimal.Points(i)[1]-points[1]) }
	fairest := 0
	for i := range optimal.Len() {
		if lesserGain(i) > lesserGain(fairest) {
			fairest = i
		}
	}
	return optimal.Deal(fairest)
}
