package experiment

import (
	"errors"
	"fmt"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/internal/play/bargain"
	"github.com/haggle/haggle/internal/play/protocol"
)

func (d *Design) hasGames() bool { return len(d.Games) > 0 }

func (d *Design) validateScenario(s scenario.Scenario) error {
	game := d.Games[s.ID]
	switch {
	case game != nil:
		return game.Validate()
	case d.hasGames():
		return errors.New("it has no game; a design is over games of several issues or over prices, and not both")
	case d.ImportOf != "":
		return nil
	}
	return s.Validate()
}

// validateForGames refuses what speaks of a price, so that nothing is asked for and then ignored.
func (d *Design) validateForGames(c *Condition) error {
	if !d.hasGames() {
		return nil
	}
	type setting struct {
		name  string
		isSet bool
	}
	settings := []setting{
		{"labeler", d.Labeler != Labeler{} && d.RelabelOf == ""},
		{"kind of study but plain", d.Kind != "" && d.Kind != Plain},
		{"fixed opening", d.gameOf(c).opening}, {"zone", c.Zone != nil},
		{"prices_only", c.PricesOnly}, {"critic", c.Critic != Critic{}},
	}
	for _, s := range []Side{c.Seller, c.Buyer} {
		if _, err := bargain.ParseStrategy(s.Strategy); err != nil && s.Strategy != "" {
			return err
		}
		settings = append(settings, []setting{
			{"Go agent; serve yours at a URL", s.Agent != "" && !protocol.IsURL(s.Agent)},
			{"voice", s.Strategy != "" && s.Model != ""}, {"guard", s.Guard},
			{"examples", len(s.Examples) > 0}, {"chain of thought", s.ChainOfThought},
			{"target or limit", s.Target != Delta{} || s.Limit != Delta{} || s.KnowsTarget || s.KnowsLimit},
			{"cost of delay", s.DelayCost != Delta{}},
		}...)
	}
	for _, s := range settings {
		if s.isSet {
			return fmt.Errorf("a game of several issues takes no %s", s.name)
		}
	}
	return nil
}
