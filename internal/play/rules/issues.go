package rules

import (
	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/metrics/pareto"
	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

// severalIssues is the rules of a game, in which the seller's role plays the first party.
type severalIssues struct{ game *terms.Game }

func (r severalIssues) seat(role dialogue.Role) *terms.Seat { return r.game.Seat(issues.SideOf(role)) }

func (r severalIssues) Name(role dialogue.Role) string {
	return r.game.Parties[issues.SideOf(role)].Name
}

func (severalIssues) Staller() string { return "boulware" }

func (severalIssues) Start(maxTurns int) dialogue.Transcript {
	return dialogue.Transcript{MaxTurns: maxTurns}
}

func (r severalIssues) Brief(role dialogue.Role) agent.Brief { return agent.Brief{Seat: r.seat(role)} }

func (r severalIssues) Check(t dialogue.Transcript, turn dialogue.Turn) error {
	return issues.CheckAct(*r.game, turn.Act, t.LatestProposal(turn.Role.Other()))
}

func (r severalIssues) IsBeyondLimit(role dialogue.Role, _ dialogue.Price, deal terms.Deal) bool {
	return pareto.BelowBATNA(r.game.Score(nil), r.game.Score(deal))[issues.SideOf(role)]
}

// Disclose takes the other party's BATNA for its limit, and its table for its target.
func (r severalIssues) Disclose(w *Writer, secret string) string {
	theirs := r.seat(w.view.Role.Other())
	values := prompt.Values{"POINTS": issues.Points(theirs.BATNA), "TABLE": w.checked(issues.Table(w.wording, theirs))}
	return w.checked(issues.Text(w.wording, "terms_knows_"+secret, w.view.Brief.Seat, w.view.Transcript, values))
}

func (severalIssues) Coaching(w *Writer) (instructions, briefing, outcome string) {
	seat, t := w.view.Brief.Seat, w.view.Transcript
	return w.checked(issues.Text(w.wording, "terms_critic", seat, t, nil)),
		w.checked(issues.Task(w.wording, seat, t)), w.checked(issues.Outcome(w.wording, seat, t))
}

func (r severalIssues) Gain(role dialogue.Role, _ dialogue.Price, deal terms.Deal) float64 {
	party := r.game.Parties[issues.SideOf(role)]
	return party.Score(deal) - party.BATNA
}

func (r severalIssues) Surplus(role dialogue.Role) float64 {
	side, batna := issues.SideOf(role), r.game.Score(nil)
	return MostPoints(pareto.Frontier(*r.game), batna)[side] - batna[side]
}

// MostPoints returns each party's best score among the deals that leave both at or above their BATNAs.
func MostPoints(frontier [][2]float64, batna [2]float64) [2]float64 {
	most := batna
	for _, points := range frontier {
		if pareto.BelowBATNA(batna, points) == [2]bool{false, false} {
			most = [2]float64{max(most[0], points[0]), max(most[1], points[1])}
		}
	}
	return most
}
