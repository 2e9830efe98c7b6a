package command

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/cli/terminal"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

type mergeCommand struct {
	Out    string   `arg:"" name:"OUT.db" help:"The run to make. It must be a new file."`
	Shards []string `arg:"" name:"SHARD.db" sep:"none" help:"The shards, in any order. They are not changed."`
}

func (*mergeCommand) Help() string {
	return "\"haggle run STUDY --shard I/N\" makes each shard. Missing and unfinished ones are named, " +
		"and resuming the merged run plays what they lack.\n\n" + example("haggle merge run.db shard-*.db")
}

func (c *mergeCommand) Run(ctx context.Context) error {
	merged, err := store.Merge(ctx, c.Out, c.Shards...)
	if err != nil {
		return err
	}
	if len(merged.Missing) > 0 {
		terminal.Warn("missing: %s", listShards(merged.Missing))
	}
	if len(merged.Unfinished) > 0 {
		terminal.Warn("unfinished: %s", listShards(merged.Unfinished))
	}
	if len(merged.Repriced) > 0 {
		terminal.Warn("the run keeps the first shard's prices, and not those of %s", suggest.FirstFew(merged.Repriced))
	}
	_, err = fmt.Printf("%s has %d of the study's %d trials\n", terminal.Printable(c.Out), merged.Done, merged.Planned)
	if err != nil {
		return err
	}
	if merged.Done == merged.Planned {
		tell("For the results: haggle report %s --html report.html", shellWord(c.Out))
		return nil
	}
	tell("To play the rest: haggle resume %s", shellWord(c.Out))
	if merged.Budget > 0 {
		tell("It keeps the sum of the shards' budgets, $%.10g.", merged.Budget)
	}
	return nil
}

// listShards writes ranges as sbatch's --array takes them.
func listShards(shards []experiment.Shard) string {
	if len(shards) == 1 {
		return "shard " + shards[0].String()
	}
	var ranges []string
	for first := 0; first < len(shards); {
		last := first
		for last+1 < len(shards) && shards[last+1].Index == shards[last].Index+1 {
			last++
		}
		text := strconv.Itoa(shards[first].Index)
		if last > first {
			text += "-" + strconv.Itoa(shards[last].Index)
		}
		ranges, first = append(ranges, text), last+1
	}
	return fmt.Sprintf("shards %s of %d", strings.Join(ranges, ","), shards[0].Of)
}
