package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/analysis/assessment"
	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/study"
	"github.com/haggle/haggle/internal/cli/terminal"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/llm"
)

type judgeCommand struct {
	File   string `arg:"" name:"RUN.db" help:"The run to score. The scores are kept in it."`
	Rubric string `required:"" placeholder:"FILE" help:"YAML with the criteria."`
	Name   string `placeholder:"NAME" help:"What to call the scores (default: the rubric's name). Give each judge its own."`
	launch.ModelFlags
	inputs.FileFlags
	launch.PaceFlags
}

func (*judgeCommand) Help() string {
	return "The model sees the two sides' words alone. The same command resumes, and scores any trials " +
		"that the run has gained. A rubric:\n\n" +
		"    per: dialogue    # or turn\n    scale: [1, 5]\n    criteria:\n" +
		"      warmth: How warm is the tone? 1 is hostile, and 5 is friendly.\n\n" +
		example("haggle judge run.db --rubric manner.yaml --model openai:gpt-6-luna --budget 2")
}

func (c *judgeCommand) Run(ctx context.Context) error {
	rubric, err := study.LoadRubric(c.Rubric, c.Files())
	if err != nil {
		return err
	}
	rubric.Name = cmp.Or(c.Name, rubric.Name)
	switch {
	case c.Model == "":
		return errors.New("name the judge with --model")
	case c.Show != "":
		return errors.New("--show would not be used: a judge's prompt is the same in every condition")
	}
	judge := assessment.Judge{Rubric: rubric, Model: c.Model, Sampling: c.Sampling(llm.Sampling{Temperature: new(0.0)})}
	if c.DryRun {
		return c.preview(ctx, judge)
	}
	file, err := assessment.Open(c.File, c.NetworkDisk)
	if err != nil {
		return err
	}
	progress, err := c.score(ctx, file, judge)
	err = errors.Join(err, file.Close())
	if progress.Done == 0 {
		return cmp.Or(err, fmt.Errorf("%s has no finished trial to score", c.File))
	}
	if ctx.Err() != nil {
		return err
	}
	return errors.Join(printTables(ctx, c.File, "measures"), err)
}

// runFlags returns the flags by which a runner calls the judge, and none of the run's own models.
func (c *judgeCommand) runFlags() *launch.RunFlags {
	return &launch.RunFlags{
		ModelFlags: c.ModelFlags, FileFlags: c.FileFlags, Out: c.File, PaceFlags: c.PaceFlags, Reviewer: c.Model,
	}
}

func (c *judgeCommand) score(
	ctx context.Context, file *assessment.Writer, judge assessment.Judge,
) (experiment.Progress, error) {
	journal, err := file.Journal(judge)
	if err != nil {
		return experiment.Progress{}, fmt.Errorf("%s: %w", c.File, err)
	}
	review := func(ctx context.Context, model llm.Model, r experiment.Result) error {
		scores, err := judge.Rubric.Score(ctx, model, judge.Sampling, r)
		if err != nil {
			return err
		}
		return journal.SaveScores(r.Key, scores)
	}
	flags, design := c.runFlags(), withEveryRepeat(file.Run)
	return flags.Watch(ctx, &design, func(runner experiment.Runner) error {
		_, err := runner.Review(ctx, design, readable(file.Run), journal, review)
		return err
	})
}

// A dry run assumes these sizes for a token and a score.
const bytesPerToken, tokensPerScore = 4, 8

func (c *judgeCommand) preview(ctx context.Context, judge assessment.Judge) error {
	run, err := store.OpenReader(c.File)
	if err != nil {
		return err
	}
	defer run.Close()
	flags, design := c.runFlags(), run.Design()
	if err := flags.SetPrices(&design); err != nil {
		return err
	}
	var tally experiment.Tally
	var sample llm.Request
	rounds := 0
	for r, err := range launch.Results(ctx, run) {
		if err != nil {
			return err
		}
		if r.Fault != "" || r.Unforked {
			continue
		}
		isFirst, before := tally.Calls == 0, tally.Calls
		for req := range judge.Rubric.Requests(r, judge.Sampling) {
			if isFirst {
				sample = req
			}
			tally.Calls++
			tally.Input += (len(req.System) + len(req.Schema) + len(req.Messages[0].Text)) / bytesPerToken
			tally.Output += tokensPerScore * len(judge.Rubric.Criteria)
		}
		rounds = max(rounds, tally.Calls-before)
	}
	if tally.Calls == 0 {
		return fmt.Errorf("%s has no finished trial to score", c.File)
	}
	inBatches := ""
	if c.Batch {
		tally.Batch, inBatches = tally.Usage, fmt.Sprintf(" Rounds of batches: %d.", rounds)
	}
	cost := "at a price that is not known (give --price)"
	if dollars, known := (experiment.Bill{judge.Model: tally}).Cost(design.Prices); known {
		cost = "about " + terminal.Dollars(dollars) + " with no reasoning"
	}
	return toStdout(func(out io.Writer) error {
		_, err := fmt.Fprintf(out, "Dry run: scoring the whole run takes %d calls and about %d tokens, %s.%s\n\n"+
			"[system]\n%s\n\n[user]\n%s", tally.Calls, tally.Input+tally.Output, cost, inBatches,
			terminal.Printable(sample.System), terminal.Printable(sample.Messages[0].Text))
		return err
	})
}

// withEveryRepeat returns a run's design, with room for the trials that a server played beyond its plan.
func withEveryRepeat(run *store.Reader) experiment.Design {
	design := run.Design()
	if guest.IsServed(design.Kind) {
		for result, err := range run.Results() {
			if err == nil { // the judge reports what cannot be read
				design.Repeats = max(design.Repeats, result.Repeat)
			}
		}
	}
	return design
}

// printTables prints some of a run's tables, whichever its design asks for.
func printTables(ctx context.Context, path string, ids ...string) error {
	r, err := buildReportWith(ctx, report.Options{}, ids, path)
	if err != nil {
		return err
	}
	return toStdout((&report.Report{Tables: r.Tables}).WriteText)
}
