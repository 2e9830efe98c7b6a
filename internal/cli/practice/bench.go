package practice

import (
	"context"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/play/bench"
)

// againstTheBench is the [dialect] of a price, against the benchmark's counterpart.
type againstTheBench struct{ overPrice }

func (p againstTheBench) introduce() {
	p.say("You are the %s: %s\n\n%s\n\n%s", p.Role, p.Scenario.Title, bench.Briefing(p.Scenario, p.Role), commands)
}

// question has every reading of the person's words confirmed, since one turn can end the game.
func (p againstTheBench) question(turn dialogue.Turn) string {
	switch {
	case !turn.Price.Valid && turn.State != dialogue.Breakdown:
		return "That makes no offer, which may end the game (/offer PRICE makes one). Send it?"
	case turn.State == dialogue.Offer && turn.Labeler != "speaker":
		return "Is that your offer?"
	}
	return p.overPrice.question(turn)
}

// show lets no offer be taken back, since its answer says something of the counterpart.
func (p againstTheBench) show(_ context.Context, turn dialogue.Turn) error {
	p.say("\n%d. %s: %s\n", len(p.Transcript.Turns)+1, turn.Role, turn.Text)
	return nil
}

func (p againstTheBench) debrief() {
	p.overPrice.debrief()
	review := bench.ReviewOf(p.Scenario, p.Role, p.Transcript)
	if len(review.Verdicts) == 0 {
		return
	}
	p.say("\n%s\n", bench.Reveal(p.Scenario, p.Role.Other()))
	p.say("\nAgainst the best possible play, given only what you could know:\n")
	for _, v := range review.Verdicts {
		mark := ""
		if v.Turn == review.Costliest() {
			mark = " (your costliest move)"
		}
		p.say("%4d  %s: %s%s\n", v.Turn+1, p.describe(p.Transcript.Turns[v.Turn].Act), v.Describe(p.Scenario.Currency), mark)
	}
	if p.Transcript.Outcome().End != dialogue.Open {
		p.say("In all you lost %.0f%% of what the best play expects from an average game.\n", 100*(1-review.Share()))
	}
}
