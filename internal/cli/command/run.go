package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/examples/studies"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/internal/analysis/sides"
	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/study"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/prompt"
)

var builtinStudies = []string{"anchoring", "zopa", "campsite", "rental"}

type runCommand struct {
	Study string `arg:"" name:"STUDY" help:"anchoring, zopa, campsite, rental, or a YAML study file."`
	launch.Flags
	inputs.ListingFlags
	inputs.CellFlags

	// file is zero for a built-in study.
	file study.Study
}

func (*runCommand) Help() string {
	return "With no --model, scripted agents play. The same command resumes a run, " +
		"and retries its faulted trials.\n\n" +
		example("haggle run anchoring --model openai:gpt-6-luna --sample 20 --budget 5 --out run.db")
}

func (c *runCommand) design() (d experiment.Design, err error) {
	wording, err := c.Files().Wording(c.Wording)
	switch {
	case err != nil:
	case c.Study == "zopa":
		d, err = c.Design(c.Files(), c.Model, wording)
	case c.Given():
		err = errors.New("--setting, --method, --shots, --examples and --closed-at belong to the zopa study")
	case c.Study == "anchoring":
		d = anchoring.Design(c.Model, wording)
	default:
		d, err = c.fromFile(wording)
	}
	if err != nil {
		return d, err
	}
	if c.Moves != nil && variesMoves(d) {
		return d, errors.New(`this study's sides differ in "moves", which --moves would undo; change the study instead`)
	}
	c.Adjust(&d)
	err = c.Choose(c.Files(), &d)
	for i := 0; c.file.HasPlayers && i < len(d.Scenarios); i++ {
		d.Scenarios[i] = d.Scenarios[i].WithLimits()
	}
	return d, err
}

func variesMoves(d experiment.Design) bool {
	forms := map[agent.Moves]bool{}
	for _, c := range d.Conditions {
		for _, side := range []experiment.Side{c.Seller, c.Buyer} {
			if sides.IsModel(side) {
				forms[side.Moves] = true
			}
		}
	}
	return len(forms) > 1
}

func (c *runCommand) fromFile(wording prompt.Wording) (experiment.Design, error) {
	listings, err := c.File(c.Files())
	if err != nil {
		return experiment.Design{}, err
	}
	overrides := study.Overrides{Model: c.Model, BaseURL: c.BaseURL, Seed: c.Seed, Listings: listings,
		OwnSample: c.Sample != nil}
	if c.Wording != "" {
		overrides.Wording = &wording
	}
	file, err := c.load(overrides)
	c.file, c.Servers = file, file.Servers
	for _, url := range file.Agents {
		tell("%s sends an agent's turns to %s", c.Study, url)
	}
	for _, name := range file.Models() {
		if url := file.Servers[name].BaseURL; url != "" && url != c.BaseURL {
			tell("%s sends the prompts for %s to %s", c.Study, name, url)
		}
	}
	return file.Design, err
}

func (c *runCommand) load(overrides study.Overrides) (study.Study, error) {
	_, missing := os.Stat(c.Study)
	isGame := study.BuiltinGames[c.Study] != nil
	if isGame { // By name these have always been in prose, and their runs resume with the same command.
		c.Moves = cmp.Or(c.Moves, new(agent.Prose))
	}
	switch {
	case isGame || c.Study == "people" && missing != nil:
		text, _ := studies.Files.ReadFile(c.Study + ".yaml") // a test plays each
		return study.Read(c.Study, string(text), overrides, c.Files())
	case missing != nil && c.Study != "-":
		return study.Study{}, noSuchStudy(c.Study, missing)
	}
	return study.Load(c.Study, overrides, c.Files())
}

// noSuchStudy suggests the nearest built-in study, or study file in the same folder.
func noSuchStudy(name string, cause error) error {
	dir, base := filepath.Split(name)
	candidates, _ := filepath.Glob(dir + "*.y*ml") // with none, a built-in study is suggested
	if dir == "" || len(candidates) == 0 {
		candidates = append(candidates, studyNames()...)
	}
	nearest := suggest.Nearest(name, candidates)
	if base == "midpoint" {
		nearest = "zopa"
	}
	hint := fmt.Sprintf("did you mean %q?", nearest)
	if isFollowUp := !slices.Contains(builtinStudies, nearest) && slices.Contains(studyNames(), nearest); isFollowUp {
		hint = fmt.Sprintf(`did you mean %s? "haggle init %[1]s > study.yaml" writes its file`, nearest)
	}
	return fmt.Errorf("a study is %s or a YAML file: %w; %s", strings.Join(builtinStudies, ", "), cause, hint)
}

func (c *runCommand) Run(ctx context.Context) error {
	design, err := c.design()
	if err != nil {
		return err
	}
	return c.file.Locate(recordRun(ctx, &c.RunFlags, design))
}

// recordRun plays a design into the file of --out.
func recordRun(ctx context.Context, flags *launch.RunFlags, design experiment.Design) error {
	if flags.Out == "" && !flags.DryRun {
		return errors.New("name the file to keep the run in, such as --out run.db")
	}
	progress, err := flags.Watch(ctx, &design, func(runner experiment.Runner) error {
		return flags.Record(ctx, runner, design)
	})
	if isEmptyShard := err == nil && !flags.DryRun && progress.Planned == 0; isEmptyShard {
		tell("no trial falls to shard %s; its file can be merged like the others", design.Shard)
	}
	if progress.Done > 0 && ctx.Err() == nil {
		err = errors.Join(summarize(ctx, flags.Out, progress, len(design.Tables) > 0), err)
	}
	return err
}

// Above this many trials a summary would take longer than a resume, and more memory than the run.
const largestSummary = 5000

// mainTables lists the sets of tables that sum a run up. The first set that the run has is used.
var mainTables = [][]string{
	{"leaderboard", "losses", "loyalty"}, {"ranking", "head_to_head", "exploitability"}, {"ranking", "head_to_head"},
	{"counts", "price", "anchoring_table_2"}, {"counts", "anchoring_table_2"},
	{"counts", "midpoint_table_3"}, {"counts", "rounds"}, {"counts", "points"},
	{"counts", "price", "utility"}, {"counts", "zone"}, {"counts", "utility"}, {"counts"},
}

// summarize prints a run's main tables, or all that its design chose.
func summarize(ctx context.Context, path string, progress experiment.Progress, choseTables bool) error {
	if progress.Done == progress.Planned {
		defer fmt.Fprintf(os.Stderr, "\nFor intervals, tests and plots: haggle report %s --html report.html\n", path)
	}
	if progress.Done > largestSummary {
		_, err := fmt.Printf("%d of %d trials done, %d deals, %d faults\n", progress.Done, progress.Planned,
			progress.Deals, progress.Faults)
		return err
	}
	r, err := buildReport(ctx, report.Options{}, path)
	if err != nil {
		return err
	}
	for _, ids := range mainTables {
		if len(missingFrom(r, ids)) == 0 && !choseTables {
			return toStdout(only(r, ids).WriteText)
		}
	}
	return toStdout(r.WriteText)
}
