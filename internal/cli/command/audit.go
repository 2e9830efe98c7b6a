package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/analysis/assessment"
	"github.com/haggle/haggle/internal/analysis/audit"
	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/terminal"
	"github.com/haggle/haggle/internal/plumbing/outfile"
	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

type auditCommand struct {
	File string `arg:"" name:"RUN.db" help:"The run whose readings to check."`

	Out     string `group:"Drawing" xor:"step" placeholder:"SHEET.csv" help:"Write the sheet here, as .csv or .xlsx (default: standard output)."`
	Turns   int    `group:"Drawing" default:"100" placeholder:"N" help:"Turns to draw (default 100)."`
	Endings int    `group:"Drawing" default:"50" placeholder:"N" help:"Endings to draw (default 50)."`
	Seed    uint64 `group:"Drawing" default:"1" placeholder:"N" help:"Seed for the draw (default 1)."`
	Force   bool   `group:"Drawing" help:"Write over a file that is there, even a sheet that has been filled in."`

	Read string `group:"Reading back" xor:"step" placeholder:"SHEET" help:"The sheet, filled in, as CSV or .xlsx. Its answers are kept in the run."`
	By   string `group:"Reading back" placeholder:"WHO" help:"Who labelled it, in the words that the report is to use."`
	inputs.FileFlags
}

func (*auditCommand) Help() string {
	return example("haggle audit run.db --out sheet.csv", `haggle audit run.db --read sheet.csv --by "the first author"`)
}

func (c *auditCommand) Run(ctx context.Context) error {
	c.By = strings.TrimSpace(c.By)
	switch {
	case c.Read != "" && c.By == "":
		return errors.New(`say who labelled the sheet, such as --by "the first author", or a model's name if one did`)
	case c.Read != "":
		return c.readBack(ctx)
	case c.By != "":
		return errors.New("--by goes with --read, which names the sheet that was filled in")
	case c.Turns < 0 || c.Endings < 0 || c.Turns == 0 && c.Endings == 0:
		return errors.New("--turns and --endings cannot be negative, or both 0")
	}
	return c.draw(ctx)
}

func (c *auditCommand) draw(ctx context.Context) error {
	write, err := table.WriterFor(c.Out)
	if err != nil {
		return fmt.Errorf("--out %w", err)
	}
	deliver := toStdout
	if c.Out != "" {
		// No existing sheet counts as haggle's own output, since it may hold hours of labelling.
		target, err := outfile.Rules{Force: c.Force, Inputs: []string{c.File}}.Check(c.Out, outfile.Kind{Name: "empty"})
		if err != nil {
			return fmt.Errorf("--out %w", err)
		}
		deliver = target.Replace
	}
	run, err := store.OpenReader(c.File)
	if err != nil {
		return err
	}
	defer run.Close()
	if err := checkIsLabelled(c.File, run.Design()); err != nil {
		return err
	}
	items, err := auditOf(ctx, run).Draw(c.Turns, c.Endings, c.Seed)
	if err != nil {
		return err
	}
	if len(items) == 0 {
		return fmt.Errorf("%s has no finished trial with such an item", c.File)
	}
	if err := deliver(func(w io.Writer) error { return write(w, audit.SheetRows(items)) }); err != nil {
		return err
	}
	next := "haggle audit " + shellWord(c.File) + " --read SHEET --by WHO"
	tell(`Drew %d items. Fill in "label" and "price", then: %s`, len(items), next)
	return nil
}

func auditOf(ctx context.Context, run *store.Reader) audit.Run {
	return audit.Run{Design: run.Design(), Results: launch.Results(ctx, run)}
}

func (c *auditCommand) readBack(ctx context.Context) error {
	source, err := load.Open(c.Read)
	if err != nil {
		return err
	}
	defer source.Close()
	sheet, err := audit.ReadSheet(source, textfile.Options{Encoding: c.Encoding, Warn: c.Files().WarnOf(c.Read)})
	if err != nil {
		return fmt.Errorf("%s: %w", c.Read, err)
	}
	if sheet.Blank > 0 {
		terminal.Warn("%d rows have no label, and are left out; skipping the hard ones would flatter the result", sheet.Blank)
	}
	file, err := assessment.Open(c.File, false)
	if err != nil {
		return err
	}
	answers, err := auditOf(ctx, file.Run).Answers(sheet)
	if err != nil {
		err = fmt.Errorf("%s: %w", c.Read, err)
	} else {
		err = file.KeepAudit(assessment.Audit{By: c.By, Answers: answers})
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return printTables(ctx, c.File, "audit", "audit_differences")
}
