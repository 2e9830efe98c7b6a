// Package cli makes a program of a study, with the flags of "haggle run": a model,
// a budget, a file that resumes, a dry run and a progress bar.
//
// Unlike the rest of the library, it reads the environment, prints and exits.
package cli

import (
	"context"
	"errors"

	"github.com/alecthomas/kong"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/terminal"
	"github.com/haggle/haggle/prompt"
)

// Program is a study as a command.
type Program struct {
	// Name and Description head its --help.
	Name, Description string
	// Design builds the study. Flags such as --repeats and --listings then adjust it.
	Design func(Choices) (experiment.Design, error)
	// Show is handed the results, even of a run that stopped early.
	Show func(experiment.Design, []experiment.Result) error
	// Runner supplies your own Agents, Labelers, Strategies and Models. The flags set the rest.
	Runner experiment.Runner
	// ChoosesCells gives it the midpoint study's flags, such as --shots, in place of those for listings.
	ChoosesCells bool
}

// Choices are the flags that a design is built from.
type Choices struct {
	// Model is empty without --model.
	Model   string
	Wording prompt.Wording
	// Cells and Examples are set for a program that chooses cells, if there is a model.
	Cells    []midpoint.Cell
	Examples []dataset.Example
}

// Main reads the command line and plays the study. Unless every trial finishes, it exits with a status above 0.
func (p Program) Main() {
	name, description := kong.Name(p.Name), kong.Description(p.Description)
	if p.ChoosesCells {
		terminal.Main(&withCells{program: p}, name, description)
	} else {
		terminal.Main(&withListings{program: p}, name, description)
	}
}

type withListings struct {
	launch.Flags
	inputs.ListingFlags
	program Program
}

func (c *withListings) Run(ctx context.Context) error {
	return c.program.play(ctx, &c.Flags, Choices{}, &c.ListingFlags)
}

type withCells struct {
	launch.Flags
	inputs.CellFlags
	program Program
}

func (c *withCells) Run(ctx context.Context) error {
	cells, examples, err := c.Read(c.Files(), c.Model)
	if err != nil {
		return err
	}
	return c.program.play(ctx, &c.Flags, Choices{Cells: cells, Examples: examples}, &inputs.ListingFlags{})
}

func (p Program) play(
	ctx context.Context, flags *launch.Flags, chosen Choices, listings *inputs.ListingFlags,
) (err error) {
	if p.Design == nil || p.Show == nil {
		return errors.New("a cli.Program needs a Design and a Show")
	}
	chosen.Model, flags.Base = flags.Model, p.Runner
	chosen.Wording, err = flags.Files().Wording(flags.Wording)
	if err != nil {
		return err
	}
	design, err := p.Design(chosen)
	if err != nil {
		return err
	}
	flags.Adjust(&design)
	if err := listings.Choose(flags.Files(), &design); err != nil {
		return err
	}
	return flags.Play(ctx, design, p.Show)
}
