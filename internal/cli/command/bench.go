package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/analysis/scorecard"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/play/bench"
)

type benchCommand struct {
	Players []string `arg:"" optional:"" name:"PLAYER" help:"optimal, strategies, models as PROVIDER:NAME, or agents' URLs, or NAME=URL (default: optimal and every built-in strategy). --model is entered too."`
	launch.RunFlags
	Sample    *int              `group:"Design" placeholder:"N" help:"Play only the first N of the 56 games. More can be added later."`
	Repeats   *int              `group:"Design" placeholder:"N" help:"Times to play each game."`
	Shard     *experiment.Shard `group:"Design" placeholder:"I/N" help:"Play only share I of N, from 1. \"haggle merge\" joins them."`
	MaxTokens *int              `group:"Design" placeholder:"N" help:"Cap on the tokens of each reply, its reasoning included."`
}

func (*benchCommand) Help() string {
	return "Strategies: " + strings.Join(strategy.Names(), ", ") + ", or any after \"anchor:\". " +
		"The run is kept in --out, by default bench.db. \"haggle report\" joins several runs in one leaderboard.\n\n" +
		example("haggle bench", "haggle bench optimal openai:gpt-6-luna --budget 1 --out luna.db",
			"haggle report bench.db luna.db --html board.html")
}

func (c *benchCommand) Run(ctx context.Context) error {
	all := len(bench.Games())
	games := *cmp.Or(c.Sample, &all)
	if games < 1 || games > all {
		return fmt.Errorf("--sample is %d; the benchmark has %d games, so use 1 to %[2]d", games, all)
	}
	if len(c.Players) == 0 {
		c.Players = append([]string{bench.Optimal, "anchor:linear"}, strategy.Names()...)
	}
	players, err := enter(&c.RunFlags, c.Players, experiment.Design{Kind: bench.Kind})
	if err != nil {
		return err
	}
	design, err := scorecard.Design(players, games)
	if err != nil {
		return err
	}
	c.Out = cmp.Or(c.Out, "bench.db")
	flags := launch.Flags{RunFlags: c.RunFlags, Repeats: c.Repeats, Shard: c.Shard, MaxTokens: c.MaxTokens}
	flags.Adjust(&design)
	err = recordRun(ctx, &c.RunFlags, design)
	if _, isAnothers := errors.AsType[*store.DesignError](err); isAnothers {
		return fmt.Errorf("%w\nGive these players their own --out, and join the runs with \"haggle report\"", err)
	}
	return err
}
