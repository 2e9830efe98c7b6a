package command

import (
	"context"
	"io"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/launch"
	"github.com/haggle/haggle/internal/record"
)

type exportCommand struct {
	File   string `arg:"" name:"RUN.db" help:"The run, finished or not."`
	Format string `enum:"jsonl,csv" default:"jsonl" help:"jsonl or csv."`
	By     string `enum:"trial,turn" default:"trial" help:"A row for each trial or each turn."`
}

func (*exportCommand) Help() string {
	return example("haggle export run.db --format csv --by turn > turns.csv")
}

// turnLine is a turn with the trial that it belongs to.
type turnLine struct {
	record.Trial
	Turns  int `json:"turns"`
	Number int `json:"turn"`
	record.Turn
}

func (c *exportCommand) Run(ctx context.Context) error {
	run, err := store.OpenReader(c.File)
	if err != nil {
		return err
	}
	defer run.Close()
	return toStdout(func(out io.Writer) error {
		if c.Format == "csv" {
			table, err := record.NewCSV(out, c.By == "turn")
			if err != nil {
				return err
			}
			if err := eachTrial(ctx, run, table.Write); err != nil {
				return err
			}
			return table.Flush()
		}
		lines := record.NewEncoder(out)
		return eachTrial(ctx, run, func(t record.Trial) error {
			if c.By == "trial" {
				return lines.Encode(t)
			}
			for i, turn := range t.Turns {
				if err := lines.Encode(turnLine{Trial: t, Turns: len(t.Turns), Number: i + 1, Turn: turn}); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func eachTrial(ctx context.Context, run *store.Reader, write func(record.Trial) error) error {
	design, conditions := run.Design(), map[string]experiment.Condition{}
	for _, condition := range design.Conditions {
		conditions[condition.Name] = condition
	}
	written := 0
	for result, err := range results(ctx, run) {
		if err == nil {
			err = write(record.FromResult(result, conditions[result.Condition], design.Prices))
		}
		if err != nil {
			return err
		}
		written++
	}
	if written < design.Planned() {
		launch.Warn("the run is unfinished: %d of its %d trials were exported, without the calls of the others", written, design.Planned())
	}
	return nil
}
