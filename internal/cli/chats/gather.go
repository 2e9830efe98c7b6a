package chats

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"iter"
	"maps"
	"slices"
	"strings"
)

// withIDs gives a row with no ID that of the row above, as under a merged cell.
func withIDs(rows iter.Seq2[*draft, error]) iter.Seq2[*draft, error] {
	return func(yield func(*draft, error) bool) {
		id := "1"
		for row, err := range rows {
			if err == nil {
				row.unnamed, id = row.ID.Text == "", cmp.Or(row.ID.Text, id)
				row.ID.Text = id
			}
			if !yield(row, err) {
				return
			}
		}
	}
}

// returns counts, by an ID's hash, the times that its rows resume after another's.
// Most files have none, so this stays small however many dialogues there are.
type returns map[uint64]int

var seed = maphash.MakeSeed()

func countReturns(rows iter.Seq2[*draft, error]) (returns, error) {
	var stretches []uint64
	latest := ""
	for row, err := range withIDs(rows) {
		if err != nil {
			return nil, err
		}
		if row.ID.Text != latest {
			latest, stretches = row.ID.Text, append(stretches, maphash.String(seed, row.ID.Text))
		}
	}
	slices.Sort(stretches)
	counts := returns{}
	for i := 1; i < len(stretches); i++ {
		if stretches[i] == stretches[i-1] {
			counts[stretches[i]]++
		}
	}
	return counts, nil
}

// gatherer joins rows into dialogues, and holds each only until its last row.
type gatherer struct {
	toCome returns
	// open has the dialogues that may gain rows, and waiting all that are not yet yielded.
	open    map[string]*draft
	waiting []*draft
	latest  string
}

func gather(rows iter.Seq2[*draft, error], counts returns) iter.Seq2[*draft, error] {
	return func(yield func(*draft, error) bool) {
		g := gatherer{toCome: maps.Clone(counts), open: map[string]*draft{}}
		for row, err := range withIDs(rows) {
			if err != nil {
				yield(nil, err)
				return
			}
			g.add(row)
			if !g.yieldWhole(yield) {
				return
			}
		}
		clear(g.open)
		g.yieldWhole(yield)
	}
}

func (g *gatherer) add(row *draft) {
	id := row.ID.Text
	if id != g.latest {
		if hash := maphash.String(seed, g.latest); g.toCome[hash] > 0 {
			g.toCome[hash]--
		} else {
			delete(g.open, g.latest)
		}
		g.latest = id
	}
	if d := g.open[id]; d != nil {
		d.add(row)
	} else {
		g.open[id], g.waiting = row, append(g.waiting, row)
	}
}

func (g *gatherer) yieldWhole(yield func(*draft, error) bool) (more bool) {
	for len(g.waiting) > 0 && g.open[g.waiting[0].ID.Text] == nil {
		whole := g.waiting[0]
		g.waiting[0], g.waiting = nil, g.waiting[1:]
		if err := whole.sortTurns(); !yield(whole, err) || err != nil {
			return false
		}
	}
	return true
}

// add takes a row's turn, and whatever else only it gives.
func (d *draft) add(row *draft) {
	d.Turns, d.Currency = append(d.Turns, row.Turns...), cmp.Or(d.Currency, row.Currency)
	// Where each side has a name, the two together tell one person's dialogues from another's.
	if name, known := row.Participant.Text, strings.Split(d.Participant.Text, " and "); name != "" && len(known) == 1 {
		names := slices.Compact(slices.Sorted(slices.Values([]string{name, cmp.Or(known[0], name)})))
		d.Participant.Text = strings.Join(names, " and ")
	}
	d.fillFrom(&row.design)
	if d.Asking.Blank() {
		d.Asking = row.Asking
	}
	if row.Deal.present && (d.Deal.Blank() || dealSaid(row.Deal.Cell) > dealSaid(d.Deal.Cell)) {
		d.Deal = row.Deal
	}
}

// sortTurns puts numbered turns in order. Both sides' turns of one round may share a number.
func (d *draft) sortTurns() error {
	if slices.ContainsFunc(d.Turns, func(t draftTurn) bool { return t.number == nil }) {
		return nil
	}
	slices.SortStableFunc(d.Turns, func(a, b draftTurn) int { return cmp.Compare(*a.number, *b.number) })
	for i, turn := range d.Turns {
		for _, earlier := range d.Turns[max(0, i-2):i] {
			if *earlier.number == *turn.number && earlier.Role == turn.Role {
				return fmt.Errorf("%s: dialogue %q already has the %s's turn %g, on %s; give each dialogue an id of its own",
					turn.place, d.ID.Text, turn.Role, *turn.number, earlier.place)
			}
		}
	}
	return nil
}
