package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/budget"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/play/protocol"
)

const (
	maxTrials   = 100_000_000
	maxTurnsCap = 1000
)

// Validate reports the first thing that would keep the design from running.
func (d Design) Validate() error {
	switch {
	case !slices.Contains([]Kind{"", Plain, Anchoring, Midpoint, Tournament, bench.Kind}, d.Kind) &&
		!guest.IsServed(d.Kind):
		return fmt.Errorf("the kind %q is none of plain, anchoring, midpoint, tournament", d.Kind)
	case len(d.Conditions) == 0:
		return errors.New("the design has no conditions")
	case len(d.Scenarios) == 0:
		return errors.New("the design has no scenarios")
	case d.Repeats < 1 || d.Repeats > maxTrials/len(d.Conditions)/len(d.Scenarios):
		return fmt.Errorf("repeats is %d; use at least 1, and at most %d million trials in all",
			d.Repeats, maxTrials/1_000_000)
	}
	if err := validateCap(d.MaxTurns, d.Opening); err != nil && d.ImportOf == "" {
		return err
	}
	if err := d.validateScenarios(); err != nil {
		return err
	}
	return cmp.Or(d.Shard.validate(), d.validateConditions(), d.Labeler.validate(), d.validatePrices(),
		d.validateQuestionnaire(), d.validateVersion())
}

func (d Design) validateQuestionnaire() error {
	if d.Questionnaire == nil {
		return nil
	}
	if err := d.Questionnaire.Validate(); err != nil {
		return fmt.Errorf("questionnaire: %w", err)
	}
	return nil
}

func validateCap(maxTurns int, opening bool) error {
	shortest, why := 2, "the papers use 20"
	if opening {
		shortest, why = 4, "the opening takes two"
	}
	if maxTurns < shortest || maxTurns > maxTurnsCap {
		return fmt.Errorf("the cap on turns is %d; use %d to %d (%s)", maxTurns, shortest, maxTurnsCap, why)
	}
	return nil
}

// conditionError is a fault in one condition, or in a part of it.
type conditionError struct {
	name, part string
	cause      error
}

func (e *conditionError) Error() string {
	return fmt.Sprintf("condition %s: %v", strings.TrimSuffix(e.name+", "+e.part, ", "), e.cause)
}

func (e *conditionError) Unwrap() error { return e.cause }

// Condition lets the reader of a study file add the condition's line.
func (e *conditionError) Condition() string { return e.name }

func (d Design) validateScenarios() error {
	ids := make(map[string]bool, len(d.Scenarios))
	for i, s := range d.Scenarios {
		if s.ID == "" || ids[s.ID] {
			return fmt.Errorf("scenario %d has the ID %q; each needs one of its own", i+1, s.ID)
		}
		ids[s.ID] = true
		if err := d.validateScenario(s); err != nil {
			return fmt.Errorf("scenario %s: %w", s.ID, err)
		}
	}
	return nil
}

func (d Design) validateConditions() error {
	names := map[string]bool{}
	for i, c := range d.Conditions {
		if strings.TrimSpace(c.Name) == "" || names[c.Name] {
			return fmt.Errorf("condition %d has the name %q; each needs one of its own", i+1, c.Name)
		}
		names[c.Name] = true
		if d.ImportOf != "" {
			continue
		}
		for _, role := range roles {
			if err := c.side(role).validate(); err != nil {
				return &conditionError{c.Name, string(role), err}
			}
		}
		if err := cmp.Or(d.validateForGames(&c), d.validateForGuests(&c)); err != nil {
			return &conditionError{name: c.Name, cause: err}
		}
		if err := cmp.Or(d.validateSetup(&c), d.validateColumns(&c)); err != nil {
			return &conditionError{name: c.Name, cause: err}
		}
	}
	return d.validateParents()
}

func (s Side) validate() error {
	isRemote := protocol.IsURL(s.Agent)
	switch {
	case s.Model == "" && s.Strategy == "" && s.Agent == "":
		return errors.New("give it a model or a strategy, or an agent of your own")
	case s.Agent != "" && s.Strategy != "":
		return errors.New("it has both an agent and a strategy; give it one")
	case isRemote && s.Model != "":
		return errors.New("an agent at a URL makes its own calls, so it takes no model")
	case s.Settings != "" && (s.Agent == "" || isRemote):
		return errors.New("its settings would go unused, since they are for a Go agent of your own")
	case isRemote && protocol.CheckURL(s.Agent) != nil:
		return protocol.CheckURL(s.Agent)
	}
	for _, d := range []Delta{s.Target, s.Limit, s.DelayCost} {
		if sum := d.Percent + d.Amount; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return errors.New("its target, limit and cost of delay must be finite numbers")
		}
	}
	_, err := s.drawPersona(Key{}, 0, "")
	return cmp.Or(err, s.Moves.Validate(), s.Sampling.Validate())
}

func (l Labeler) validate() error {
	switch {
	case l.Name != "" && l.Kind != "":
		return fmt.Errorf("the labeler is both %q and of the kind %q; give it one", l.Name, l.Kind)
	case l.Settings != "" && l.Name == "":
		return errors.New("the labeler's settings would go unused, since they are for one of your own")
	case !l.usesModel() && l.Kind != "rules" && l.Kind != "":
		return fmt.Errorf("labeler %q is none of rules, model, auto", l.Kind)
	case l.usesModel() && l.Model == "":
		return fmt.Errorf("the %s labeler needs a model; name one, or use the rules", l.Kind)
	}
	return l.Sampling.Validate()
}

func (d Design) validatePrices() error {
	for name, p := range d.Prices {
		if !budget.IsValid(p) {
			return fmt.Errorf("the price of %s must be dollars per million tokens, and not negative", name)
		}
	}
	return nil
}

// setting is something that a design may ask for.
type setting struct {
	name  string
	isSet bool
}

// refuse reports the first of the settings that is set.
func refuse(what string, settings []setting) error {
	for _, s := range settings {
		if s.isSet {
			return fmt.Errorf("%s takes no %s", what, s.name)
		}
	}
	return nil
}
