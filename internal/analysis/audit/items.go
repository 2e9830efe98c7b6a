// Package audit checks how a run's turns and endings were read, against a blind
// sample that someone labels afresh.
package audit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
)

// Kind is what an item asks about.
type Kind string

// An item is about one turn, or about how a dialogue ended.
const (
	Turn   Kind = "turn"
	Ending Kind = "ending"
)

// The labels of an ending. Those of a turn are the five states.
const deal, breakdown, neither = "deal", "breakdown", "neither"

// Reading is a label, and the price of an offer or a deal.
type Reading struct {
	Label string         `json:"label"`
	Price dialogue.Price `json:"price_minor,omitzero"`
}

// Item is a turn or an ending to label.
type Item struct {
	// ID shows nothing of the trial, and is the same whenever it is drawn.
	ID    string
	Kind  Kind
	Trial experiment.Key
	// Shown is the dialogue up to and including the turn, or all of it.
	Shown dialogue.Transcript
	Run   Reading
	// isDeclared is true of a turn that no labeler had to read.
	isDeclared bool
}

// itemsOf yields a trial's ending, and each turn but the opening's and those of a fork's parent.
func itemsOf(d *experiment.Design, c experiment.Condition, r experiment.Result) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		if r.Fault != "" || r.Unforked {
			return
		}
		first := c.Fork.At
		if *cmp.Or(c.Opening, &d.Opening) {
			first = max(first, 2)
		}
		// Each ID depends on all that is shown, so a sheet cannot be read against another run.
		digest, shown := sha256.New(), r.Transcript
		fmt.Fprintf(digest, "%q", r.Key)
		for i, turn := range r.Transcript.Turns {
			fmt.Fprintf(digest, "%d %s", len(turn.Text), turn.Text)
			if i < first {
				continue
			}
			read := Reading{Label: string(turn.State)}
			shown.Turns = r.Transcript.Turns[:i+1]
			if turn.State == dialogue.Offer {
				read.Price = turn.Price
			}
			if !yield(Item{fmt.Sprintf("t-%.6x", digest.Sum(nil)), Turn, r.Key, shown, read, turn.Labeler == "speaker"}) {
				return
			}
		}
		// An outcome that a file stated was not read from the words.
		if r.Stated.End == "" {
			id := fmt.Sprintf("e-%.6x", digest.Sum(nil))
			yield(Item{ID: id, Kind: Ending, Trial: r.Key, Shown: r.Transcript, Run: endingOf(r)})
		}
	}
}

func endingOf(r experiment.Result) Reading {
	switch outcome := r.Outcome(); outcome.End {
	case dialogue.Agreed:
		return Reading{deal, outcome.Deal}
	case dialogue.BrokeDown:
		return Reading{Label: breakdown}
	default:
		return Reading{Label: neither}
	}
}

// Run is the trials to audit.
type Run struct {
	Design  experiment.Design
	Results iter.Seq2[experiment.Result, error]
}

func (run Run) each(visit func(Item)) error {
	conditions := map[string]experiment.Condition{}
	for _, c := range run.Design.Conditions {
		conditions[c.Name] = c
	}
	for r, err := range run.Results {
		if err != nil {
			return err
		}
		for item := range itemsOf(&run.Design, conditions[r.Condition], r) {
			visit(item)
		}
	}
	return nil
}

// Draw returns up to so many turns and then endings, each in a random order. A larger
// draw with the same seed includes a smaller. The turns are those that a labeler
// read, unless every one was declared by its speaker.
func (run Run) Draw(turns, endings int, seed uint64) ([]Item, error) {
	read, declared, ended := lottery{size: turns}, lottery{size: turns}, lottery{size: endings}
	err := run.each(func(item Item) {
		switch {
		case item.Kind == Ending:
			ended.enter(item, seed)
		case item.isDeclared:
			declared.enter(item, seed)
		default:
			read.enter(item, seed)
		}
	})
	if len(read.tickets) == 0 {
		read = declared
	}
	return append(read.winners(), ended.winners()...), err
}

// lottery keeps the items with the lowest tickets, in memory that does not grow with the run.
type lottery struct {
	size    int
	tickets []ticket
}

type ticket struct {
	number string
	item   Item
}

func (l *lottery) enter(item Item, seed uint64) {
	number := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, item.ID))
	l.tickets = append(l.tickets, ticket{string(number[:8]), item})
	if len(l.tickets)/2 > l.size {
		l.cull()
	}
}

func (l *lottery) cull() {
	slices.SortFunc(l.tickets, func(a, b ticket) int { return cmp.Compare(a.number, b.number) })
	l.tickets = l.tickets[:min(l.size, len(l.tickets))]
}

func (l *lottery) winners() (items []Item) {
	l.cull()
	for _, t := range l.tickets {
		items = append(items, t.item)
	}
	return items
}
