package gym

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/play/rules"
)

// This file keeps a study's opponents from being gamed. The benchmark's counterpart has its own prior for that.

// varied returns a scenario whose prices cannot be learnt by heart, nor the opponent's limit worked out from the
// trainee's. All are multiplied by a half to two, and then that limit moves, at times so far that there is no zone.
func varied(s dataset.Scenario, opponent dialogue.Role, rng *rand.Rand) dataset.Scenario {
	scaled, percent := s, dialogue.Money(50+5*rng.IntN(31))
	for _, p := range []*dialogue.Price{
		&scaled.Asking, &scaled.SellerTarget, &scaled.BuyerTarget, &scaled.SellerLimit, &scaled.BuyerLimit,
	} {
		p.Amount = p.Amount * percent / 100
	}
	zone := scaled.BuyerLimit.Amount - scaled.SellerLimit.Amount
	moved, widening := scaled, max(zone, -zone)*dialogue.Money(rng.IntN(181)-120)/100
	if opponent == dialogue.Buyer {
		moved.BuyerLimit.Amount += widening
	} else {
		moved.SellerLimit.Amount -= widening
	}
	for _, candidate := range []dataset.Scenario{moved, scaled} {
		if candidate.Validate() == nil { // a limit may have passed its target, or two prices have rounded together
			return candidate
		}
	}
	return s
}

// patienceWarning is what a trainee is told of [episode.Oversee].
const patienceWarning = "The other side may lose patience after any of your turns. " +
	"It then takes your latest offer if it can, and otherwise leaves."

// Oversee gives the opponent a hidden patience, since one that concedes by the clock could
// otherwise be waited out. Over several issues it also keeps it to its BATNA, as a guard does to a price.
func (e *episode) Oversee(opponent agent.Agent) agent.Agent {
	if e.patience == 0 {
		return opponent
	}
	return agent.Func(func(ctx context.Context, view agent.View) (move agent.Move, err error) {
		t, played := view.Transcript, rules.Of(e.trial.Scenario, e.trial.Game)
		theirPrice, theirTerms := t.LatestOffer(view.Role.Other()), t.LatestProposal(view.Role.Other())
		canAccept := (theirPrice.Valid || theirTerms != nil) && played.Gain(view.Role, theirPrice, theirTerms) >= 0
		if (len(t.Turns)+1)/2 >= e.patience {
			if canAccept {
				return e.plainly(view, dialogue.Act{State: dialogue.Accept, Price: theirPrice}, agent.Note{})
			}
			return e.plainly(view, dialogue.Act{State: dialogue.Breakdown}, agent.Note{})
		}
		move, err = opponent.Respond(ctx, view)
		acceptsTooLittle := move.Act.State == dialogue.Accept && !canAccept
		offersTooMuch := move.Act.State == dialogue.Offer && played.Gain(view.Role, move.Act.Price, move.Act.Terms.Deal()) < 0
		if err != nil || !acceptsTooLittle && !offersTooMuch {
			return move, err
		}
		move.Reasoning = strings.TrimSpace(fmt.Sprintf("%s\nThe guard held back %q.", move.Reasoning, move.Text))
		move.Flags = append(move.Flags, agent.Guarded)
		return e.plainly(view, dialogue.Act{State: dialogue.Pondering}, move.Note)
	})
}

// plainly returns an act in the wording's own sentence. Over several issues, its tag is enough for all but talk.
func (e *episode) plainly(view agent.View, act dialogue.Act, note agent.Note) (move agent.Move, err error) {
	move = agent.Move{Act: act, Note: note}
	if view.Brief.Seat == nil || act.State == dialogue.Pondering {
		move.Text, err = e.gym.run.Design.Wording.Say(view.Transcript, view.Role, act)
	}
	return move, err
}
