package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/cli/dryrun"
	"github.com/haggle/haggle/internal/cli/hosting"
	"github.com/haggle/haggle/internal/cli/terminal"
	"github.com/haggle/haggle/llm"
)

// Replies in flight at Ctrl-C are paid for, and worth a short wait.
const grace = 5 * time.Second

// Play runs a design as the flags say, and hands show the results, even of a run
// that stopped early. It returns an error unless every trial finished.
func (f *RunFlags) Play(
	ctx context.Context, d experiment.Design, show func(experiment.Design, []experiment.Result) error,
) error {
	var results []experiment.Result
	_, err := f.Watch(ctx, &d, func(r experiment.Runner) (err error) {
		if f.Out == "" {
			results, err = r.Run(ctx, d)
			return err
		}
		err = f.Record(ctx, r, d)
		if _, refused := errors.AsType[*store.DesignError](err); !refused {
			// A run that has grown keeps its first scenarios and conditions first.
			d, results = f.storedDesign(), storedResults(f.Out)
		}
		return err
	})
	if len(results) > 0 {
		err = errors.Join(show(d, results), err)
	}
	return err
}

// Record plays a design into the file of --out.
func (f *RunFlags) Record(ctx context.Context, r experiment.Runner, d experiment.Design) error {
	writer, err := f.openWriter()
	if err != nil {
		return err
	}
	_, err = r.Record(ctx, d, notingServers{writer, f.ownServers(d)})
	return errors.Join(err, writer.Close())
}

func (f *RunFlags) openWriter() (*store.Writer, error) {
	writer, err := store.OpenWriter(f.Out)
	if err == nil {
		writer.NetworkDisk = f.NetworkDisk
	}
	return writer, err
}

// notingServers lets "haggle resume" know which models need an address.
type notingServers struct {
	*store.Writer
	ownServers [][]string
}

func (n notingServers) Begin(d experiment.Design) (experiment.Progress, error) {
	progress, err := n.Writer.Begin(d)
	if err == nil {
		err = n.KeepOwnServers(n.ownServers)
	}
	return progress, err
}

// WithJournal calls work with the file of --out open.
func (f *RunFlags) WithJournal(work func(experiment.Journal) error) error {
	writer, err := f.openWriter()
	if err != nil {
		return err
	}
	return errors.Join(work(writer), writer.Close())
}

// Watch prepares a runner for the design, and shows its progress while play uses
// it. If the run does not finish, the error says how to go on. With --dry-run it
// prints the estimate instead.
func (f *RunFlags) Watch(
	ctx context.Context, d *experiment.Design, play func(experiment.Runner) error,
) (experiment.Progress, error) {
	runner, err := f.prepare(d)
	if err != nil || f.DryRun {
		return experiment.Progress{}, err
	}
	defer collectAt(400)()
	meter := terminal.StartMeter(ctx, d.Prices)
	runner.OnProgress, runner.OnWarning = meter.Update, meter.Warn
	err = play(runner)
	p := meter.Stop()
	if p.Planned == 0 || err == nil && p.Faults == 0 {
		return p, err
	}
	return p, f.unfinished(p, err)
}

// prepare prices a design and opens its models. With --dry-run it also prints the estimate.
func (f *RunFlags) prepare(d *experiment.Design) (experiment.Runner, error) {
	if err := d.Validate(); err != nil {
		return experiment.Runner{}, err
	}
	listings, priceErr := f.pricing().Apply(d, f.called(d))
	runner, err := f.runner(d)
	if err := cmp.Or(priceErr, err); err != nil {
		return runner, err
	}
	if d.Shard.Of > 1 && f.Budget != nil {
		fmt.Fprintf(os.Stderr, "the budget of $%g is for shard %s alone; %d such shards may spend $%.10g\n",
			*f.Budget, d.Shard, d.Shard.Of, *f.Budget*float64(d.Shard.Of))
	}
	if f.DryRun {
		options := dryrun.Options{Show: f.Show, HasBudget: f.Budget != nil}
		return runner, options.Print(runner, *d, listings)
	}
	for _, name := range f.called(d) {
		if retirement := listings[name].Retirement(name); retirement != "" {
			terminal.Warn("%s", retirement)
		}
	}
	runner.Grace = grace
	return runner, nil
}

// Host lets a server play a design's trials, into the file of --out if there is one.
func (f *RunFlags) Host(ctx context.Context, d experiment.Design, serve hosting.Server) error {
	runner, err := f.prepare(&d)
	if err != nil || f.DryRun {
		return err
	}
	if len(d.Models()) > 0 && f.Budget == nil {
		terminal.Warn("there is no --budget, so nothing caps what the models cost")
	}
	runner.OnWarning = func(message string) { terminal.Warn("%s", message) }
	defer collectAt(250)() // a server also holds its connections
	return hosting.Play(ctx, runner, d, f.Out, serve)
}

func (f *RunFlags) unfinished(p experiment.Progress, cause error) error {
	next := "Run the same command to go on"
	failure, _ := errors.AsType[*llm.Error](cause)
	switch {
	case f.Out == "":
		next = "Nothing was kept: with --out RUN.db a run can resume"
	case cause == nil:
		next = "Run the same command to retry them"
	case errors.Is(cause, experiment.ErrBudget):
		next = "Run the same command with a larger --budget to go on"
		if p.Bill.Total().Uncounted > 0 {
			next = "It also counts the calls that gave no usage. " + next
		}
	case failure != nil && !failure.Retryable():
		next = "Mend that, then run the same command to go on"
	}
	if failure != nil && failure.Kind == llm.Unauthorized && f.BaseURL != "" && os.Getenv("HAGGLE_API_KEY") == "" {
		next = "A server named by --base-url gets the key in HAGGLE_API_KEY, which is not set. " + next
	}
	if p.InBatches > 0 {
		next = fmt.Sprintf("A batch of %d is out, and will not be paid for twice. %s", p.InBatches, next)
	}
	if cause == nil {
		return fmt.Errorf("%d of %d trials faulted. %s", p.Faults, p.Planned, next)
	}
	return fmt.Errorf("stopped with %d of %d trials done: %w\n%s", p.Done, p.Planned, cause, next)
}

// collectAt trades about 50 MB for a fifth of the CPU. A run's live heap
// is a few megabytes, so by default the collector would run all the time.
func collectAt(percent int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	usual := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(usual) }
}
