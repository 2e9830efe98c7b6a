package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/tournament"
	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/study"
	"github.com/haggle/haggle/internal/play/rules"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

type tournamentCommand struct {
	Players []string `arg:"" optional:"" name:"PLAYER" help:"Strategies, models as PROVIDER:NAME, or agents' URLs (default: every built-in strategy). --model is entered too."`
	Games   string   `placeholder:"campsite|rental" help:"Play these games of several issues, in place of listings."`
	launch.Flags
	inputs.ListingFlags
}

func (*tournamentCommand) Help() string {
	return "Strategies: " + strings.Join(strategy.Names(), ", ") + ", or any after \"anchor:\". " +
		"The run is kept in --out, by default tournament.db. More players or repeats extend it. " +
		"For one model under two prompts, list players in a study file.\n\n" +
		example("haggle tournament", "haggle tournament boulware fair-share ollama:llama3.2 --sample 10 --out cup.db")
}

func (c *tournamentCommand) Run(ctx context.Context) (err error) {
	chosen := experiment.Design{Scenarios: dataset.Listings(), Seed: *cmp.Or(c.Seed, new(uint64(1)))}
	everyStrategy := append(strategy.Names(), "anchor:linear")
	if set := study.BuiltinGames[c.Games]; set != nil {
		chosen, everyStrategy = chosen.WithGames(set()), rules.GameStrategies()
	} else if c.Games != "" {
		return fmt.Errorf(`%w; for games of your own, put "players" in their study and use "haggle run"`,
			suggest.Unknown("built-in game", c.Games, slices.Sorted(maps.Keys(study.BuiltinGames))))
	}
	if len(c.Players) == 0 {
		c.Players = everyStrategy
	}
	players, err := enter(&c.RunFlags, c.Players, chosen)
	if err != nil {
		return err
	}
	if err := c.Choose(c.Files(), &chosen); err != nil {
		return err
	}
	design, err := tournament.Design(players, chosen.Scenarios)
	if err != nil {
		return err
	}
	if chosen.Games != nil {
		design.Games, design.Labeler = chosen.Games, chosen.Labeler
	}
	design.Wording, err = c.Files().Wording(c.Wording)
	if err != nil {
		return err
	}
	c.Adjust(&design)
	c.Out = cmp.Or(c.Out, "tournament.db")
	return recordRun(ctx, &c.RunFlags, design)
}
