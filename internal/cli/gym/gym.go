// Package gym serves games to a trainer, over the OpenEnv protocol.
package gym

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/sides"
	"github.com/haggle/haggle/internal/cli/hosting"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/internal/play/split"
	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// Options are what a trainer chooses when the server starts.
type Options struct {
	// Split is that of a reset which names none.
	Split string
	// IsBenchLike draws each game's prices from the benchmark's prior. Otherwise they are varied, unless KeepsPrices.
	IsBenchLike, KeepsPrices bool
	MostConnections          int
	// Idle is how long a connection may send nothing.
	Idle time.Duration
}

// Gym is a run that is being served to trainers.
type Gym struct {
	Options
	run    hosting.Run
	splits map[string][]dataset.Scenario
	// hasSlowOpponent says that a move may wait on a model or another server.
	hasSlowOpponent bool

	mu sync.Mutex
	// played counts the episodes of each condition and scenario. Their repeats follow lastRepeat, the file's highest.
	played      map[[2]string]int
	lastRepeat  int
	connections int
	isClosed    bool
	sessions    sync.WaitGroup
}

// Open returns the gym of a run whose design is from [Design].
func Open(run hosting.Run, options Options) (g *Gym, err error) {
	g = &Gym{Options: options, run: run, splits: split.Of(run.Design.Scenarios), played: map[[2]string]int{}}
	g.hasSlowOpponent = len(run.Design.Models()) > 0 || slices.ContainsFunc(run.Design.Conditions,
		func(c experiment.Condition) bool { return protocol.IsURL(c.Seller.Agent + c.Buyer.Agent) })
	if run.Path != "" {
		g.lastRepeat, err = rundb.LastRepeat(run.Path)
	}
	if err == nil {
		err = g.checkSplit(options.Split)
	}
	return g, err
}

// Close waits for the connections, which end with the server's context.
func (g *Gym) Close() {
	g.mu.Lock()
	g.isClosed = true
	g.mu.Unlock()
	g.sessions.Wait()
}

func (g *Gym) checkSplit(name string) error {
	switch {
	case name != split.Train && name != split.HeldOut:
		return fmt.Errorf("the split is %.40q, and must be %s or %s", name, split.Train, split.HeldOut)
	case len(g.splits[name]) == 0:
		return fmt.Errorf("the study has one listing, so it has no %s split", name)
	}
	return nil
}

// draw returns the episode of a seed. Only its trial's repeat depends on what else has been played.
func (g *Gym) draw(seed int64, splitName string) (*episode, error) {
	d, scenarios := &g.run.Design, g.splits[splitName]
	rng := rand.New(rand.NewPCG(scrambled(uint64(seed)), d.Seed))
	condition, item := &d.Conditions[rng.IntN(len(d.Conditions))], scenarios[rng.IntN(len(scenarios))]
	role := dialogue.Buyer
	if condition.Seller.Agent == guest.Trainee {
		role = dialogue.Seller
	}
	const repeats = 1_000_000 // a trial's personas are drawn from its repeat
	key := experiment.Key{Condition: condition.Name, ScenarioID: item.ID, Repeat: 1 + rng.IntN(repeats)}
	trial, err := g.run.Trial(key)
	if err != nil {
		return nil, err
	}
	switch {
	case g.IsBenchLike:
		at := slices.IndexFunc(bench.TrainingItems, func(i bench.Item) bool { return i.Name == item.ID })
		trial.Scenario = bench.Draw(rng, bench.TrainingItems[at])
	case !g.KeepsPrices && trial.Game == nil:
		trial.Scenario = varied(trial.Scenario, role.Other(), rng)
	}
	trial.Repeat = g.nextRepeat(trial.Key)
	e := &episode{gym: g, trial: trial}
	e.view, err = g.run.View(trial, role)
	if sides.Of(condition, role.Other()).Agent != bench.Opponent {
		const least = 2
		e.patience = least + rng.IntN(max(1, e.view.Transcript.MaxTurns/2-least))
	}
	return e, err
}

func (g *Gym) nextRepeat(key experiment.Key) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	cell := [2]string{key.Condition, key.ScenarioID}
	g.played[cell]++
	return g.lastRepeat + g.played[cell]
}

// scrambled spreads out the small seeds that trainers count through.
func scrambled(seed uint64) uint64 { return rand.NewPCG(seed, seed).Uint64() }
