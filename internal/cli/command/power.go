package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/cli/pilot"
	"github.com/haggle/haggle/internal/cli/terminal"
	"github.com/haggle/haggle/internal/play/bench"
)

type powerCommand struct {
	File     string  `arg:"" name:"RUN.db" help:"The pilot."`
	Effect   float64 `required:"" placeholder:"SIZE" help:"The smallest true difference worth finding, in the measure's own units: 0.1 is a tenth of a utility, or ten points of a rate."`
	Measure  string  `placeholder:"NAME" help:"A measure of the table \"effects\" (default: the primary one, or else seller utility or joint gain)."`
	Compare  string  `placeholder:"TEXT" help:"Plan only for the comparisons whose names have this, such as a condition or a factor (default: all)."`
	Baseline string  `placeholder:"CONDITION" help:"The condition to compare the others with (default: the first)."`
	Power    float64 `default:"0.8" placeholder:"P" help:"The chance of finding it (default 0.8)."`
}

func (*powerCommand) Help() string {
	return example("haggle power pilot.db --effect 0.1",
		`haggle power pilot.db --effect 0.15 --measure "deal rate" --compare seller_anchor`)
}

func (c *powerCommand) Run(ctx context.Context) error {
	switch {
	case c.Effect == 0 || math.IsNaN(c.Effect) || math.IsInf(c.Effect, 0):
		return errors.New("--effect must be a number other than 0, such as 0.1")
	case !(c.Power >= 0.5 && c.Power < 1):
		return fmt.Errorf("--power is %g; use a chance from 0.5 to below 1, such as 0.8", c.Power)
	}
	design, last, err := readRun(c.File)
	if err != nil {
		return err
	}
	if design.Kind == bench.Kind {
		return fmt.Errorf("%s is a run of the benchmark, whose games are fixed, so there is no size to plan", c.File)
	}
	if design.Shard.Of > 1 {
		return fmt.Errorf(`%s is shard %s; plan from the run that "haggle merge" makes of the shards`, c.File, design.Shard)
	}
	r, err := buildReportWith(ctx, report.Options{Baseline: c.Baseline}, pilot.Tables, c.File)
	if err != nil {
		return err
	}
	p := pilot.Pilot{Design: design, Report: r}
	plan, err := p.Plan(pilot.Question{Measure: c.Measure, Compare: c.Compare, Effect: c.Effect, Power: c.Power})
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	return toStdout(func(out io.Writer) error {
		if err := (&report.Report{Notices: r.Notices, Tables: []report.Table{plan.Table}}).WriteText(out); err != nil {
			return err
		}
		advice := slices.Concat([]string{""}, plan.Summary(), c.growth(design, last, plan))
		for _, line := range advice {
			fmt.Fprintln(out, terminal.Printable(line)) // a failure shows when out is flushed
		}
		return nil
	})
}

// growth gives the commands that grow the run in place.
func (c *powerCommand) growth(d experiment.Design, last store.Sitting, plan pilot.Plan) []string {
	if plan.IsMet() {
		return nil
	}
	if err := checkResumable(d); err != nil {
		return []string{fmt.Sprintf("No command grows it: %s %v.", c.File, err)}
	}
	lead, flags := "To grow the run, and pay only for what is new:", fmt.Sprintf("--sample %d", plan.Needed)
	builtin := dataset.Listings()
	isOwn := func(s dataset.Scenario) bool { return !slices.Contains(builtin, s) }
	grown := strings.TrimSuffix(c.File, filepath.Ext(c.File)) + "-grown"
	run, study, out := shellWord(c.File), shellWord(grown+".yaml"), shellWord(c.File)
	switch {
	case plan.ByListing && len(d.Games) > 0:
		lead = fmt.Sprintf("To grow the run, where the study must have %d games to draw from:", plan.Needed)
	case !plan.ByListing:
		flags = fmt.Sprintf("--repeats %d", plan.Repeats())
	case slices.ContainsFunc(d.Scenarios, isOwn):
		lead = "To grow the run, where LISTINGS is the file that the pilot was drawn from:"
		flags = "--listings LISTINGS " + flags
	case plan.Needed > len(builtin):
		lead = fmt.Sprintf("Only %d listings are built in, so that takes a file of your own, LISTINGS, and a new run:",
			len(builtin))
		flags, out = "--listings LISTINGS "+flags, shellWord(grown+".db")
	}
	if budget := plan.Budget(); budget > 0 {
		flags += fmt.Sprintf(" --budget %g", budget)
	}
	lines := []string{lead, "", "  haggle init " + run + " > " + study}
	lines = append(lines, fmt.Sprintf("  haggle run %s %s --out %s", study, flags, out))
	if own := slices.Concat(last.OwnServers...); len(own) > 0 {
		models := strings.Join(own, ", ")
		lines = append(lines, "", "A run stores no address, so first give a base_url in that file to: "+models)
	}
	return lines
}
