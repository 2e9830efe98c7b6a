package command

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/gym"
	"github.com/haggle/haggle/internal/cli/hosting"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/play/bench"
)

type envCommand struct {
	Study          string        `arg:"" optional:"" name:"STUDY" help:"A built-in study or a YAML file (default: the benchmark's kind of game)."`
	Side           string        `enum:"seller,buyer,both" default:"both" help:"The trainee's seat: seller, buyer or both. The seller is a game's first party."`
	Opponent       []string      `placeholder:"PLAYER" sep:"none" help:"A strategy, a model or an agent's URL, in place of the study's own. Repeat it for a pool. With no study, counterpart is the usual one."`
	Split          string        `enum:"train,heldout" default:"train" help:"The games of a reset that names no split: train or heldout."`
	KeepPrices     bool          `help:"Play a study's prices as they are, and do not vary them in each game."`
	Out            string        `placeholder:"RUN.db" help:"Keep the episodes in this file."`
	Addr           string        `default:"127.0.0.1:8000" placeholder:"HOST:PORT" help:"Where to listen (default ${default})."`
	MaxConnections int           `default:"2000" help:"Connections at once."`
	Idle           time.Duration `default:"10m" help:"Close a connection that sends nothing for so long."`
	servedFlags
}

func (*envCommand) Help() string {
	return "It speaks OpenEnv, and prints its address. The reward is the trainee's share of the surplus.\n\n" +
		example("haggle env", "haggle env campsite --opponent trader --opponent linear --out episodes.db")
}

func (c *envCommand) design(run *runCommand) (study experiment.Design, err error) {
	choosesGames := c.KeepPrices || c.Wording != "" || c.Listings != "" || c.Sample != nil
	switch {
	case c.Study != "":
		study, err = run.design()
	case choosesGames:
		err = errors.New("the benchmark's kind of game has its own items, prices and words; name a study to choose those")
	default:
		study = gym.BenchLike()
	}
	if err != nil {
		return study, err
	}
	opponents, err := c.opponents(run, study)
	if err != nil {
		return study, err
	}
	roles := issues.Roles[:]
	if c.Side != "both" {
		roles = []dialogue.Role{dialogue.Role(c.Side)}
	}
	return gym.Design(study, roles, opponents)
}

// opponents returns the pool that the flags name, or nil for the study's own.
func (c *envCommand) opponents(run *runCommand, study experiment.Design) ([]experiment.Side, error) {
	if isStudys := len(c.Opponent) == 0 && (c.Study != "" || c.Model == ""); isStudys {
		return nil, nil
	}
	isCounterpart := func(name string) bool { return name == bench.Opponent && c.Study == "" }
	pool, err := enter(&run.RunFlags, slices.DeleteFunc(slices.Clone(c.Opponent), isCounterpart), study)
	for i := range pool {
		if pool[i].Model != "" {
			pool[i].Sampling = c.Sampling(pool[i].Sampling)
		}
	}
	if slices.ContainsFunc(c.Opponent, isCounterpart) {
		pool = append(pool, study.Conditions[0].Seller)
	}
	return pool, err
}

func (c *envCommand) Run(ctx context.Context) error {
	if c.MaxConnections < 1 || c.Idle <= 0 {
		return errors.New("--max-connections and --idle must be above 0")
	}
	run := c.asRun(c.Study, c.Out)
	design, err := c.design(run)
	if err != nil {
		return err
	}
	listener, err := c.listen(c.Addr)
	if err != nil {
		return err
	}
	options := gym.Options{
		Split: c.Split, IsBenchLike: c.Study == "", KeepsPrices: c.KeepPrices,
		MostConnections: c.MaxConnections, Idle: c.Idle,
	}
	return run.Host(ctx, design, func(ctx context.Context, run hosting.Run) error {
		g, err := gym.Open(run, options)
		if err != nil {
			return err
		}
		announce(listener, "it asks for no key, so anyone there can play and spend the budget")
		ctx, stop := context.WithCancel(ctx)
		defer g.Close()
		defer stop()
		return hosting.Serve(ctx, listener, g.Handler())
	})
}
