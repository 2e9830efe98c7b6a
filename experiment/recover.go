package experiment

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
)

// The journal has a stopped trial's calls, and not how the rules read its turns.
// If an upgrade has changed a reading, the trial would now ask for other calls, or
// end elsewhere, and lose what it paid for. But each stored call has the digest of
// its request, so the readings that led to it can be found again by trying them.

// keptReadings are those, by index of the turn, that take the place of today's.
// A zero reading stands for asking the model.
type keptReadings map[int]label.Reading

// earlierRules is the labeler of a turn whose reading was kept.
const earlierRules = "earlier rules"

// A call depends on the readings of this many turns before it, at most.
const turnsInDoubt = 6

func (s *trialRun) recoverReadings(ctx context.Context, trial Trial) keptReadings {
	// A user's own code is not run again and again to find out.
	hasOwnCode := s.design.Labeler.Name != "" || s.mayCallInAnyOrder("seller") || s.mayCallInAnyOrder("buyer")
	if s.design.Labeler.Kind == "model" || hasOwnCode || trial.Game != nil || !slices.ContainsFunc(s.stored, Call.usable) {
		return nil
	}
	best := s.dryReplay(ctx, trial, keptReadings{})
	for slices.ContainsFunc(s.stored[best.followed:], Call.usable) {
		better, found := s.improve(ctx, trial, best)
		if !found {
			break
		}
		best = better
	}
	return best.kept
}

// improve looks for one reading with which the trial follows more of its stored calls.
func (s *trialRun) improve(ctx context.Context, trial Trial, best dryReplay) (_ dryReplay, found bool) {
	for _, turn := range slices.Backward(best.heard[max(0, len(best.heard)-turnsInDoubt):]) {
		for _, reading := range turn.possibleReadings(ctx, s.design.Labeler.usesModel()) {
			kept := maps.Clone(best.kept)
			kept[len(turn.history.Turns)] = reading
			if tried := s.dryReplay(ctx, trial, kept); tried.followed > best.followed {
				return tried, true
			}
		}
	}
	return best, false
}

// dryReplay is how far a trial follows its stored calls under some readings.
type dryReplay struct {
	kept     keptReadings
	followed int
	heard    []heardTurn
}

var errLeftTheJournal = errors.New("no stored call is for this request")

// dryReplay calls no model and stores nothing.
func (s *trialRun) dryReplay(ctx context.Context, trial Trial, kept keptReadings) dryReplay {
	replay, left := dryReplay{kept: kept}, false
	dry := s.stage()
	dry.kept, dry.beginStep = kept, func() {}
	dry.onHeard = func(turn heardTurn) {
		if !left {
			replay.heard = append(replay.heard, turn)
		}
	}
	dry.model = func(purpose, _ string) llm.Model {
		return llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) {
			at, found := findCall(s.stored, replay.followed, Call{Purpose: purpose, Request: digest(req)})
			switch left = left || !found; {
			case left:
				return llm.Response{}, errLeftTheJournal
			case !s.stored[at].usable():
				return llm.Response{}, replayedFailure(s.stored[at].Error)
			}
			replay.followed = at + 1
			return s.stored[at].Response, nil
		})
	}
	_ = dry.play(ctx, &Result{Trial: trial}) // it ends where the stored calls do
	return replay
}

// heardTurn is a text that was given to the labeler.
type heardTurn struct {
	history dialogue.Transcript
	role    dialogue.Role
	text    string
}

// possibleReadings starts with those that change least, and has the endings last.
func (t heardTurn) possibleReadings(ctx context.Context, withModel bool) []label.Reading {
	today, _ := label.Rules{}.Label(ctx, t.history, t.role, t.text)
	readings := []label.Reading{today}
	if withModel {
		readings = append(readings, label.Reading{})
	}
	theirs := t.history.LatestOffer(t.role.Other())
	prices := []dialogue.Money{theirs.Amount, t.history.LatestOffer(t.role).Amount, t.history.Asking.Amount}
	for _, amount := range label.Amounts(t.text, t.history.Currency) {
		prices = append(prices, amount.Value, amount.Value*1000)
	}
	acts := []dialogue.Act{{State: dialogue.Pondering}}
	for _, price := range append(prices, (prices[0]+prices[1])/2) {
		acts = append(acts, dialogue.OfferOf(price))
	}
	endings := []dialogue.Act{{State: dialogue.Accept, Price: theirs}, {State: dialogue.Breakdown}}
	for _, act := range append(acts, endings...) {
		if act.Validate() == nil {
			readings = append(readings, label.Reading{Act: act, Labeler: earlierRules})
		}
	}
	return readings
}
