package command

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/cli/chats"
)

// share counts how often something holds.
type share struct{ n, of int }

func (s *share) count(holds bool) {
	s.of++
	if holds {
		s.n++
	}
}

func (s share) print(out io.Writer, what string) {
	if s.of > 0 {
		fmt.Fprintf(out, "%-45s %5.1f%%  (%d of %d)\n", what, 100*float64(s.n)/float64(s.of), s.n, s.of)
	}
}

// agreement compares a labeler's readings with a file's own labels.
type agreement struct {
	right, sure, rightWhenSure, byModel share
	found, samePrice, invented          share
	confusion                           map[[2]dialogue.State]int
}

func (a *agreement) add(r chats.Labelled) {
	if r.Err != nil {
		return
	}
	for i, want := range r.Transcript.Turns {
		if slices.Contains(chats.States, want.State) {
			a.addTurn(want, r.Read.Turns[i])
		}
	}
	switch deal := r.Read.Outcome().Deal; {
	case r.Deal.Valid:
		a.found.count(deal.Valid)
		if deal.Valid {
			a.samePrice.count(deal == r.Deal)
		}
	case r.HasDeal:
		a.invented.count(deal.Valid)
	}
}

func (a *agreement) addTurn(want, got dialogue.Turn) {
	if a.confusion == nil {
		a.confusion = map[[2]dialogue.State]int{}
	}
	a.confusion[[2]dialogue.State{want.State, got.State}]++
	// A file need not repeat the price on an accept.
	priceMatters := want.State == dialogue.Offer || want.State == dialogue.Accept && want.Price.Valid
	agrees := got.State == want.State && (!priceMatters || got.Price == want.Price)
	a.right.count(agrees)
	a.byModel.count(got.Labeler == "model")
	a.sure.count(got.Sure)
	if got.Sure {
		a.rightWhenSure.count(agrees)
	}
}

func (a *agreement) print(out io.Writer) error {
	a.right.print(out, "turns with the same state and price")
	a.sure.print(out, "turns the labeler was sure of")
	a.rightWhenSure.print(out, "  of those, the same")
	if a.byModel.n > 0 {
		a.byModel.print(out, "turns read by the model")
	}
	a.found.print(out, "deals in the file that were found")
	a.samePrice.print(out, "  of those, at the same price")
	a.invented.print(out, "no-deals in the file that were read as deals")
	if a.right.of == 0 {
		return nil
	}
	fmt.Fprint(out, "\nStates in the file (rows) against those read (columns):\n\n")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, state := range chats.States {
		fmt.Fprintf(table, "\t%s", state)
	}
	for _, want := range chats.States {
		fmt.Fprintf(table, "\t\n%s", want)
		for _, got := range chats.States {
			fmt.Fprintf(table, "\t%d", a.confusion[[2]dialogue.State{want, got}])
		}
	}
	fmt.Fprintln(table, "\t")
	return table.Flush()
}
