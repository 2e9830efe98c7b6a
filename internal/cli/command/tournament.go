package command

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/play/protocol"

	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/tournament"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/load"
)

type tournamentCommand struct {
	Players []string `arg:"" optional:"" name:"PLAYER" help:"Strategies, models as PROVIDER:NAME, or agents' URLs (default: every built-in strategy). --model is entered too."`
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
	if len(c.Players) == 0 {
		c.Players = append(strategy.Names(), "anchor:linear")
	}
	if c.Model != "" && !slices.Contains(c.Players, c.Model) {
		c.Players = append(c.Players, c.Model)
	}
	var players []experiment.Side
	for _, name := range c.Players {
		prefix, rest, hasPrefix := strings.Cut(name, ":")
		isModel := name == c.Model || hasPrefix && prefix != "anchor" && !slices.Contains(strategy.Names(), rest)
		if protocol.IsURL(name) {
			players = append(players, experiment.Side{Agent: name})
		} else if isModel {
			players = append(players, experiment.Side{Model: name})
		} else if _, err := load.Strategy(name); err != nil {
			return err
		} else {
			players = append(players, experiment.Side{Strategy: name})
		}
	}
	chosen := experiment.Design{Scenarios: dataset.Listings(), Seed: *cmp.Or(c.Seed, new(uint64(1)))}
	if err := c.Choose(c.Files(), &chosen); err != nil {
		return err
	}
	design, err := tournament.Design(players, chosen.Scenarios)
	if err != nil {
		return err
	}
	if design.Wording, err = c.Files().Wording(c.Wording); err != nil {
		return err
	}
	c.Adjust(&design)
	c.Out = cmp.Or(c.Out, "tournament.db")
	return recordRun(ctx, &c.RunFlags, design)
}
