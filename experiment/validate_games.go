package experiment

import (
	"errors"
	"fmt"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/internal/play/rules"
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
	settings := []setting{
		{"labeler", d.Labeler != Labeler{} && d.RelabelOf == ""},
		{"kind of study but plain or tournament", d.Kind == Anchoring || d.Kind == Midpoint},
		{"fixed opening", d.setupOf(c).opening}, {"zone", c.Zone != nil}, {"prices_only", c.PricesOnly},
	}
	for _, s := range []Side{c.Seller, c.Buyer} {
		if _, err := rules.GameStrategy(s.Strategy); err != nil && s.Strategy != "" {
			return err
		}
		settings = append(settings, []setting{
			{"voice", s.Strategy != "" && s.Model != ""}, {"guard", s.Guard}, {"examples", len(s.Examples) > 0},
			{"target", s.Target != Delta{}}, {"cost of delay", s.DelayCost != Delta{}},
		}...)
	}
	if err := refuse("a game of several issues", settings); err != nil {
		return err
	}
	for id, game := range d.Games {
		if moved := c.withBATNAs(game); moved != game && moved.Validate() != nil {
			return fmt.Errorf("in the game %s, %w", id, moved.Validate())
		}
	}
	return nil
}
