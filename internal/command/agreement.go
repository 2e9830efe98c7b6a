package command

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/record"
)

var states = []dialogue.State{dialogue.Offer, dialogue.Accept, dialogue.Breakdown, dialogue.Pondering, dialogue.Chitchat}

func hasLabels(given []record.Given) bool {
	return slices.ContainsFunc(given, func(g record.Given) bool {
		return g.HasDeal || slices.ContainsFunc(g.Transcript.Turns, func(t dialogue.Turn) bool { return slices.Contains(states, t.State) })
	})
}

// share counts how often something holds.
type share struct{ n, of int }

func (s *share) count(holds bool) {
	if s.of++; holds {
		s.n++
	}
}

func (s share) print(out io.Writer, what string) {
	if s.of > 0 {
		fmt.Fprintf(out, "%-45s %5.1f%%  (%d of %d)\n", what, 100*float64(s.n)/float64(s.of), s.n, s.of)
	}
}

func printAgreement(out io.Writer, given []record.Given, read []labelled) error {
	confusion := map[[2]dialogue.State]int{}
	var right, sure, rightWhenSure, byModel, found, samePrice, invented share
	for i, r := range read {
		if r.err != nil {
			continue
		}
		for j, want := range given[i].Transcript.Turns {
			if !slices.Contains(states, want.State) {
				continue
			}
			got := r.Turns[j]
			confusion[[2]dialogue.State{want.State, got.State}]++
			// A file need not repeat the price on an accept.
			agrees := got.Act == want.Act || got.State == want.State && want.State != dialogue.Offer && (!want.Price.Valid || want.State != dialogue.Accept)
			right.count(agrees)
			byModel.count(got.Labeler == "model")
			if sure.count(got.Sure); got.Sure {
				rightWhenSure.count(agrees)
			}
		}
		deal := r.Outcome().Deal
		if given[i].Deal.Valid {
			if found.count(deal.Valid); deal.Valid {
				samePrice.count(deal == given[i].Deal)
			}
		} else if given[i].HasDeal {
			invented.count(deal.Valid)
		}
	}
	right.print(out, "turns with the same state and price")
	sure.print(out, "turns the labeler was sure of")
	rightWhenSure.print(out, "  of those, the same")
	if byModel.n > 0 {
		byModel.print(out, "turns read by the model")
	}
	found.print(out, "deals in the file that were found")
	samePrice.print(out, "  of those, at the same price")
	invented.print(out, "no-deals in the file that were read as deals")
	if right.of == 0 {
		return nil
	}
	fmt.Fprint(out, "\nStates in the file (rows) against those read (columns):\n\n")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, state := range states {
		fmt.Fprintf(table, "\t%s", state)
	}
	for _, want := range states {
		fmt.Fprintf(table, "\t\n%s", want)
		for _, got := range states {
			fmt.Fprintf(table, "\t%d", confusion[[2]dialogue.State{want, got}])
		}
	}
	fmt.Fprintln(table, "\t")
	return table.Flush()
}
