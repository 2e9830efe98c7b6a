// Anchoring reproduces Takenami et al. (2025): a seller who is told to anchor,
// against a buyer who is or is not warned.
//
//	go run ./examples/anchoring
//	go run ./examples/anchoring --model openai:gpt-6-luna --listings craigslist.csv --out run.db
//
// It has three stages. Here a design is built and played; tables.go scores it.
package main

import (
	"context"
	"os"

	"github.com/alecthomas/kong"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/internal/launch"
)

type program struct {
	launch.Flags
	launch.ListingFlags
}

func main() {
	launch.Main(&program{}, kong.Name("anchoring"), kong.Description(
		"Play the anchoring study and print its tables. With no --model the agents are scripted.\n\n"+
			"Example:\n\n  go run ./examples/anchoring --model openai:gpt-6-luna --sample 10 --out run.db"))
}

func (p *program) Run(ctx context.Context) error {
	// 1. A design is plain data: three conditions, some listings, two persona
	// draws for each. To try an idea of your own, append to design.Conditions.
	wording, err := p.Files().Wording(p.Wording)
	if err != nil {
		return err
	}
	design := anchoring.Design(p.Model, wording)
	p.Adjust(&design)
	if err := p.Choose(p.Files(), &design); err != nil {
		return err
	}

	// 2. Play it. Without flags or a progress bar, that is
	//
	//	runner := experiment.Runner{Models: map[string]llm.Model{name: model}}
	//	results, err := runner.Run(ctx, design)
	return p.Play(ctx, design, func(results []experiment.Result) error {
		// 3. Score it, which needs no model.
		return printTables(os.Stdout, design, results)
	})
}
