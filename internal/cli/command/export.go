package command

import (
	"context"
	"io"
	"iter"
	"maps"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/assessment"
	"github.com/haggle/haggle/internal/cli/terminal"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/play/guest"
)

type exportCommand struct {
	File   string `arg:"" name:"RUN.db" help:"The run, finished or not."`
	Format string `enum:"jsonl,csv" default:"jsonl" help:"jsonl or csv."`
	By     string `enum:"trial,turn" default:"trial" help:"A row for each trial or each turn."`
}

func (*exportCommand) Help() string {
	return example("haggle export run.db --format csv --by turn > turns.csv")
}

func (c *exportCommand) Run(ctx context.Context) error {
	run, err := store.OpenReader(c.File)
	if err != nil {
		return err
	}
	defer run.Close()
	scored, err := assessment.Read(run)
	if err != nil {
		return err
	}
	return toStdout(func(out io.Writer) error {
		return export.Write(out, export.Format{CSV: c.Format == "csv", ByTurn: c.By == "turn"}, trials(ctx, run, scored))
	})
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
