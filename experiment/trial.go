package experiment

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/play/rules"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/terms"
)

// Key identifies a trial for good, however the design grows.
type Key struct {
	Condition  string
	ScenarioID string
	// Repeat counts from 1.
	Repeat int
}

// String returns "condition/scenario/repeat".
func (k Key) String() string { return fmt.Sprintf("%s/%s/%d", k.Condition, k.ScenarioID, k.Repeat) }

// Trial is one negotiation to play.
type Trial struct {
	Key
	// Scenario has the prices that the condition gives it.
	Scenario                    scenario.Scenario
	SellerPersona, BuyerPersona persona.Persona
	// Game has the BATNAs that the condition gives it, and is nil where a price is negotiated.
	Game *terms.Game
}

func (t Trial) rules() rules.Rules { return rules.Of(t.Scenario, t.Game) }

func (t Trial) personaOf(role dialogue.Role) persona.Persona {
	if role == dialogue.Seller {
		return t.SellerPersona
	}
	return t.BuyerPersona
}

// Trials yields every trial of a valid design, or of its shard. Conditions vary fastest, so that
// a run stopped anywhere is still balanced.
func (d Design) Trials() iter.Seq[Trial] {
	return func(yield func(Trial) bool) {
		inShard := d.inShard()
		for i := range d.wholeSize() {
			if inShard(i) && !yield(d.trial(i)) {
				return
			}
		}
	}
}

func (d Design) place(i int) (Key, *Condition, *scenario.Scenario) {
	pair := i / len(d.Conditions)
	c, s := &d.Conditions[i%len(d.Conditions)], &d.Scenarios[pair%len(d.Scenarios)]
	return Key{Condition: c.Name, ScenarioID: s.ID, Repeat: pair/len(d.Scenarios) + 1}, c, s
}

func (d Design) trial(i int) Trial {
	key, c, item := d.place(i)
	t := Trial{Key: key, Scenario: c.priced(*item), Game: c.withBATNAs(d.Games[key.ScenarioID])}
	// Validate has shown that both personas can be drawn.
	t.SellerPersona, _ = c.Seller.drawPersona(key, d.Seed, dialogue.Seller)
	t.BuyerPersona, _ = c.Buyer.drawPersona(key, d.Seed, dialogue.Buyer)
	return t
}

// drawPersona leaves the condition out of the seed: that is what pairs trials.
func (s Side) drawPersona(key Key, seed uint64, role dialogue.Role) (persona.Persona, error) {
	var fixed persona.Levels
	switch {
	case s.Persona == "" || strings.Contains(s.Persona, ":"):
		return persona.Parse(s.Persona)
	case s.Persona != RandomPersona:
		levels, err := persona.ParseLevels(s.Persona)
		if err != nil {
			return persona.Persona{}, fmt.Errorf("persona: %w", err)
		}
		fixed = levels
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %d %s %s", seed, key.Repeat, role, key.ScenarioID))
	return persona.Draw(rand.NewPCG(binary.BigEndian.Uint64(sum[:]), binary.BigEndian.Uint64(sum[8:])), fixed)
}

// Result is a played trial.
type Result struct {
	Trial
	agent.Record
	// The survey answers are 0 where missing, and nil for a side that took none.
	SellerSurvey, BuyerSurvey *[dialogue.SurveyItems]int
	// The answers to a [Design.Questionnaire] are nil where missing.
	SellerAnswers, BuyerAnswers []*int
	// Fault says why the trial could not be finished, and is empty if it was. A
	// faulted trial has no outcome: it is not a no-deal.
	Fault string
	// Bill covers every call made for the trial, however often it was resumed.
	Bill Bill
	// RulesVersion is the version of the rule labeler when the trial was finished. See label.RulesVersion.
	// It is negative where an import does not say.
	RulesVersion int

	// Advice is what a [Critic] has told its side, after each earlier round.
	Advice []string
	// The delay costs cover the whole dialogue. See [Side.DelayCost].
	SellerDelayCost, BuyerDelayCost dialogue.Money
	// Unforked marks a [Fork] whose parent had ended by the turn that it forks at. It
	// has that parent's record and no outcome of its own: it is not a no-deal.
	Unforked bool
	// Stated is the outcome that an imported file gave, which its words may not show.
	Stated dialogue.Outcome
	// Participant names the person who took part, if one did. A report does not take their trials as independent.
	Participant string
	// Proposals has the deal of each offer in a Game, by index into the turns. It is still filled in, and read.
	//
	// Deprecated: Use the Terms of each turn.
	Proposals map[int]terms.Deal
}

// These are the endings of a trial with a [Result.Fault], and of one that is [Result.Unforked].
const (
	Faulted  dialogue.End = "fault"
	Unforked dialogue.End = "unforked"
)

// Outcome returns the transcript's outcome, or the stated one, [Faulted] or [Unforked].
// A deal in a game has [Result.Terms] and no price.
func (r Result) Outcome() dialogue.Outcome {
	switch {
	case r.Fault != "":
		return dialogue.Outcome{End: Faulted}
	case r.Unforked:
		return dialogue.Outcome{End: Unforked}
	case r.Stated.End != "":
		return r.Stated
	}
	return r.transcript().Outcome()
}

// BeyondLimit reports a deal that is worse for role than its limit: its own, or
// the 3:4:3 scoring limit where the scenario gives it none, or in a game its BATNA.
func (r Result) BeyondLimit(role dialogue.Role) bool {
	return r.rules().IsBeyondLimit(role, r.Outcome().Deal, r.Terms())
}

func (r Result) lacksAnswers() bool {
	hasGap := func(answers *[dialogue.SurveyItems]int) bool { return answers != nil && slices.Contains(answers[:], 0) }
	return hasGap(r.SellerSurvey) || hasGap(r.BuyerSurvey) ||
		slices.Contains(r.SellerAnswers, nil) || slices.Contains(r.BuyerAnswers, nil)
}
