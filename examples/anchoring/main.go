// Anchoring reproduces Takenami et al. (2025): a seller who is told to anchor,
// against a buyer who is or is not warned.
//
//	go run ./examples/anchoring
//	go run ./examples/anchoring --model openai:gpt-6-luna --listings craigslist.csv --out run.db
//
// It has three stages. Here a design is built and played; tables.go scores it.
package main

import (
	"os"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/experiment/cli"
)

// Without flags or a progress bar, playing a design is
//
//	runner := experiment.Runner{Models: map[string]llm.Model{name: model}}
//	results, err := runner.Run(ctx, design)
func main() {
	cli.Program{
		Name: "anchoring",
		Description: "Play the anchoring study and print its tables. With no --model the agents are scripted.\n\n" +
			"Example:\n\n  go run ./examples/anchoring --model openai:gpt-6-luna --sample 10 --out run.db",
		// A design is plain data: three conditions, some listings, two persona draws
		// for each. To try an idea of your own, append to its Conditions.
		Design: func(chosen cli.Choices) (experiment.Design, error) {
			return anchoring.Design(chosen.Model, chosen.Wording), nil
		},
		// Scoring needs no model.
		Show: func(design experiment.Design, results []experiment.Result) error {
			return printTables(os.Stdout, design, results)
		},
	}.Main()
}
