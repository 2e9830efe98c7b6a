package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/assessment"
	"github.com/haggle/haggle/internal/cli/terminal"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/training"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/guest"
)

type exportCommand struct {
	File   string `arg:"" name:"RUN.db" help:"The run, finished or not."`
	Format string `enum:"jsonl,csv,sft,dpo" default:"jsonl" help:"jsonl or csv, or sft or dpo to train on."`
	By     string `enum:"trial,turn" default:"trial" help:"A row for each trial or each turn."`

	Side     string   `group:"Training data" enum:",seller,buyer" default:"" placeholder:"seller|buyer" help:"Whose turns to learn from. The seller is a game's first party."`
	MinShare *float64 `group:"Training data" placeholder:"0..1" help:"Keep only what gained at least this share of the surplus."`
	Split    string   `group:"Training data" enum:",train,heldout" default:"" placeholder:"train|heldout" help:"Keep only these listings, as \"haggle env\" splits them."`
}

func (*exportCommand) Help() string {
	return example("haggle export run.db --format csv --by turn > turns.csv",
		"haggle export run.db --format sft --side seller --min-share 0.5 > sft.jsonl")
}

func (c *exportCommand) Run(ctx context.Context) error {
	run, err := store.OpenReader(c.File)
	if err != nil {
		return err
	}
	defer run.Close()
	if c.Format == "sft" || c.Format == "dpo" {
		return c.writeTrainingData(ctx, run)
	}
	if c.Side+c.Split != "" || c.MinShare != nil {
		return errors.New("--side, --min-share and --split are for --format sft or dpo")
	}
	scored, err := assessment.Read(run)
	if err != nil {
		return err
	}
	return toStdout(func(out io.Writer) error {
		return export.Write(out, export.Format{CSV: c.Format == "csv", ByTurn: c.By == "turn"}, trials(ctx, run, scored))
	})
}

func (c *exportCommand) writeTrainingData(ctx context.Context, run *store.Reader) error {
	options := training.Options{Role: dialogue.Role(c.Side), MinShare: *cmp.Or(c.MinShare, new(-1.0)), Split: c.Split}
	switch {
	case c.Side == "":
		return fmt.Errorf("--format %s needs --side seller or --side buyer", c.Format)
	case c.By == "turn":
		return errors.New("--by is for --format jsonl or csv")
	case !(-1 <= options.MinShare && options.MinShare <= 1):
		return errors.New("--min-share is a share of the surplus, such as 0.5")
	case run.Design().Kind == bench.Kind:
		terminal.Warn(`a model that is trained on the benchmark's own games can no longer be scored by it; use "haggle env"`)
	}
	var counts training.Counts
	err := toStdout(func(out io.Writer) (err error) {
		counts, err = options.Write(ctx, out, c.Format, run, launch.Results(ctx, run))
		return err
	})
	if err != nil {
		return err
	}
	tell("lines written: %d", counts.Written)
	if counts.Recast > 0 {
		tell("no model played the %s in %d of them, which have the prompt of a model that declares", c.Side, counts.Recast)
	}
	if counts.Flawed > 0 {
		tell("left out for a malformed move, or for words that disagree with their act: %d", counts.Flawed)
	}
	if counts.Unmatched > 0 {
		terminal.Warn("lines left out, since no stored call has their prompt: %d", counts.Unmatched)
	}
	if counts.Written == 0 && c.Format == "dpo" {
		tell("a pair needs two trials with the same prompt and opponent and different results. " +
			"Forks can give them, and so can repeats unless each draws its own persona")
	}
	return nil
}

// trials yields what can be exported, and then warns of the rest.
func trials(ctx context.Context, run *store.Reader, scored assessment.Set) iter.Seq2[export.Trial, error] {
	design := run.Design()
	return func(yield func(export.Trial, error) bool) {
		written := 0
		for trial, err := range export.Trials(design, launch.Results(ctx, run), scored.Measures()...) {
			key := experiment.Key{Condition: trial.Condition, ScenarioID: trial.Scenario, Repeat: trial.Repeat}
			for i := range trial.Turns {
				if judged := scored.TurnScores(key, i); judged != nil {
					maps.Copy(judged, trial.Turns[i].Scores)
					trial.Turns[i].Scores = judged
				}
			}
			if !yield(trial, err) {
				return
			}
			written++
		}
		if written < design.Planned() && design.ImportOf == "" && !guest.IsServed(design.Kind) {
			terminal.Warn("the run is unfinished: %d of its %d trials were exported, without the calls of the others",
				written, design.Planned())
		}
	}
}
