package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/cli/chats"
	"github.com/haggle/haggle/internal/cli/importer"
	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/plumbing/outfile"
)

type importCommand struct {
	File     string `arg:"" name:"FILE" help:"CraigslistBargain, CaSiNo, an export, saved practice, or chats as \"haggle label\" reads them, such as CSV with role and text; - for standard input."`
	Out      string `required:"" placeholder:"RUN.db" help:"The run to make. It must be a new file."`
	Players  string `placeholder:"WHO" help:"Who negotiated, such as people or a model's name, where the file does not say."`
	Currency string `group:"Files" placeholder:"CODE" help:"Currency of dialogues that give none (default: the one that their texts name, or USD)."`
	Sheet    string `group:"Files" placeholder:"NAME" help:"Sheet of a workbook (default: the first that has the columns)."`
	inputs.FileFlags
}

func (*importCommand) Help() string {
	return "The file's own outcomes and labels are kept, and the rules read the rest.\n\n" +
		example("haggle import dev.json --out people.db", "haggle report people.db run.db --html both.html")
}

func (c *importCommand) Run(ctx context.Context) error {
	if err := outfile.CheckNew(c.Out); err != nil {
		return fmt.Errorf("--out %w", err)
	}
	currency, err := c.Files().Currency(c.Currency)
	if err != nil {
		return err
	}
	source, done, err := load.Rewindable(c.File, importer.MaxFile)
	if err != nil {
		return err
	}
	defer done()
	options := importer.Options{Name: c.File, Players: c.Players, Options: chats.Options{
		Encoding: c.Encoding, Sheet: c.Sheet, Currency: currency, Warn: c.Files().WarnOf(c.File),
	}}
	if c.File == "-" {
		options.Name = "standard input"
	}
	design, results, err := importer.Read(ctx, source, options)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if err := writeWhole(ctx, c.Out, design, results); err != nil {
		return err
	}
	tell("imported %d dialogues", len(results))
	progress := experiment.Progress{Planned: len(results), Done: len(results), Deals: deals(results)}
	return summarize(ctx, c.Out, progress, false)
}

func deals(results []experiment.Result) (n int) {
	for _, r := range results {
		if r.Outcome().End == dialogue.Agreed {
			n++
		}
	}
	return n
}

// writeWhole makes a run under another name first, so that a stop leaves no partial file.
func writeWhole(ctx context.Context, path string, d experiment.Design, results []experiment.Result) error {
	dir, remove, err := outfile.Workshop(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer remove()
	draft := filepath.Join(dir, filepath.Base(path))
	writer, err := store.OpenWriter(draft)
	if err != nil {
		return err
	}
	_, err = writer.Begin(d)
	if err == nil {
		err = saveAll(ctx, writer, results)
	}
	if err := errors.Join(err, writer.Close(), outfile.CheckNew(path)); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// Saves that wait together share a commit.
const savesAtOnce = 256

func saveAll(ctx context.Context, writer *store.Writer, results []experiment.Result) error {
	saves, saving := errgroup.WithContext(ctx)
	saves.SetLimit(savesAtOnce)
	for i := 0; i < len(results) && saving.Err() == nil; i++ {
		saves.Go(func() error { return writer.SaveResult(results[i]) })
	}
	return cmp.Or(saves.Wait(), context.Cause(ctx))
}
