package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/experiment/store"
)

type reportCommand struct {
	Files         []string `arg:"" name:"RUN.db" help:"One run, or several to set side by side. They need not be finished."`
	Format        string   `enum:"text,json,markdown,latex" default:"text" help:"text, json, markdown or latex."`
	HTML          string   `name:"html" placeholder:"FILE" help:"Also write one page with plots and transcripts."`
	Plots         string   `placeholder:"DIR" help:"Also write each plot as an SVG file."`
	Only          []string `placeholder:"TABLE" help:"Print only these tables, such as counts,effects."`
	Baseline      string   `placeholder:"CONDITION" help:"The condition to compare the others with (default: the first)."`
	NoDealUtility float64  `placeholder:"U" help:"What a no-deal is worth in the rows that count them (default 0)."`
}

func (*reportCommand) Help() string {
	return example("haggle report run.db --html run.html", "haggle report gpt.db llama.db --only side_by_side --format latex")
}

func buildReport(ctx context.Context, options report.Options, paths ...string) (*report.Report, error) {
	var runs []report.Run
	for _, path := range paths {
		reader, err := store.OpenReader(path)
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		run, err := report.FromFile(filepath.Base(path), reader)
		if err != nil {
			return nil, err
		}
		run.Results = results(ctx, reader)
		runs = append(runs, run)
	}
	return report.New(options, runs...)
}

// results is a run's results, cut short by Ctrl-C.
func results(ctx context.Context, reader *store.Reader) func(func(experiment.Result, error) bool) {
	return func(yield func(experiment.Result, error) bool) {
		for result, err := range reader.Results() {
			if !yield(result, errors.Join(err, context.Cause(ctx))) {
				return
			}
		}
	}
}

func (c *reportCommand) Run(ctx context.Context) error {
	if run, err := store.OpenReader(c.HTML); c.HTML != "" && err == nil {
		return errors.Join(fmt.Errorf("--html %s would overwrite a run; name another file", c.HTML), run.Close())
	}
	r, err := buildReport(ctx, report.Options{Baseline: c.Baseline, NoDealUtility: c.NoDealUtility}, c.Files...)
	if err != nil {
		return err
	}
	shown, err := only(r, c.Only)
	if err != nil {
		return err
	}
	if c.HTML != "" {
		if err := toFile(c.HTML, r.WriteHTML); err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, "wrote", c.HTML)
	}
	if c.Plots != "" {
		if err := writePlots(r, c.Plots); err != nil {
			return err
		}
	}
	return toStdout(map[string]func(io.Writer) error{
		"text": shown.WriteText, "json": shown.WriteJSON, "markdown": shown.WriteMarkdown, "latex": shown.WriteLaTeX,
	}[c.Format])
}

func only(r *report.Report, wanted []string) (*report.Report, error) {
	var ids []string
	for _, t := range r.Tables {
		if !slices.Contains(ids, t.ID) {
			ids = append(ids, t.ID)
		}
	}
	for _, id := range wanted {
		if !slices.Contains(ids, id) {
			return nil, fmt.Errorf("this run has no table %q; it has %s", id, strings.Join(ids, ", "))
		}
	}
	shown := *r
	shown.Tables = slices.DeleteFunc(slices.Clone(r.Tables), func(t report.Table) bool { return len(wanted) > 0 && !slices.Contains(wanted, t.ID) })
	return &shown, nil
}

func writePlots(r *report.Report, dir string) error {
	figures, err := r.Figures()
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	for i := 0; err == nil && i < len(figures); i++ {
		err = os.WriteFile(filepath.Join(dir, figures[i].Name+".svg"), figures[i].SVG, 0o666)
	}
	if err == nil {
		fmt.Fprintf(os.Stderr, "wrote %d plots to %s\n", len(figures), dir)
	}
	return err
}
