// Strategy enters a new strategy in a tournament against the built-in ones.
//
//	go run ./examples/strategy
package main

import (
	"context"
	"log"
	"os"
	"slices"

	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/experiment/tournament"
)

// patient waits while the other side keeps conceding, and moves only when it stalls.
type patient struct {
	// step is the share of the remaining gap that it concedes in a move.
	step float64
}

func (s patient) Decide(p strategy.Position) dialogue.Act {
	if len(p.Mine) == 0 || len(p.Theirs) < 2 {
		return p.Propose(p.Opening)
	}
	mine := p.Mine[len(p.Mine)-1]
	latest, before := p.Theirs[len(p.Theirs)-1], p.Theirs[len(p.Theirs)-2]
	if p.Role.Prefers(latest, before) && p.TurnsLeft > 0 {
		return p.Propose(mine)
	}
	// Propose keeps to the limit, and accepts if their offer is already as good.
	return p.Propose(mine + dialogue.Money(s.step*float64(latest-mine)))
}

func main() {
	players := []experiment.Side{{Strategy: "patient"}}
	for _, name := range strategy.Names() {
		players = append(players, experiment.Side{Strategy: name})
	}
	design, err := tournament.Design(players, dataset.Listings())
	check(err)

	runner := experiment.Runner{Strategies: map[string]strategy.Strategy{"patient": patient{step: 0.4}}}
	results, err := runner.Run(context.Background(), design)
	check(err)

	r, err := report.New(report.Options{}, report.InMemory(design, results))
	check(err)
	isUnwanted := func(t report.Table) bool { return t.ID != "ranking" && t.ID != "head_to_head" }
	r.Tables = slices.DeleteFunc(r.Tables, isUnwanted)
	check(r.WriteText(os.Stdout))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
