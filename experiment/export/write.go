package export

import (
	"cmp"
	"encoding/csv"
	"io"
	"iter"

	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// Format is one of an export's four forms. The zero Format is JSON Lines with a line for each trial.
type Format struct {
	CSV bool
	// ByTurn gives each turn a line, which repeats its trial's fields.
	ByTurn bool
}

// turnLine is a turn with the trial that it belongs to.
type turnLine struct {
	Trial
	Turns  int `json:"turns"`
	Number int `json:"turn"`
	Turn
}

// Write writes trials as they come, and stops at the first error.
func Write(w io.Writer, format Format, trials iter.Seq2[Trial, error]) error {
	if format.CSV {
		table := csv.NewWriter(w)
		err := writeCSV(table, format.ByTurn, trials)
		table.Flush()
		return cmp.Or(err, table.Error())
	}
	lines := textfile.NewEncoder(w)
	for t, err := range trials {
		if err == nil && !format.ByTurn {
			err = lines.Encode(t)
		}
		for i := 0; err == nil && format.ByTurn && i < len(t.Turns); i++ {
			err = lines.Encode(turnLine{Trial: t, Turns: len(t.Turns), Number: i + 1, Turn: t.Turns[i]})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func writeCSV(table *csv.Writer, byTurn bool, trials iter.Seq2[Trial, error]) error {
	r, hasHeader := row{byTurn: byTurn}, false
	for t, err := range trials {
		if err == nil && !hasHeader {
			r.extras, hasHeader = extrasOf(t), true
			err = table.Write(r.header())
		}
		r.cells = r.cells[:0]
		r.trial(&t)
		if err == nil && !byTurn {
			r.parties(&t, nil)
			err = table.Write(r.cells)
		}
		for i, shared := 0, len(r.cells); err == nil && byTurn && i < len(t.Turns); i++ {
			r.cells = r.cells[:shared]
			r.turn(new(i+1), &t.Turns[i])
			r.parties(&t, &t.Turns[i])
			err = table.Write(r.cells)
		}
		if err != nil {
			return err
		}
	}
	if !hasHeader { // A run with no trials is still a table.
		return table.Write(r.header())
	}
	return nil
}

func (r row) header() []string {
	r.naming, r.cells = true, nil
	r.trial(&Trial{})
	if r.byTurn {
		r.turn(new(0), &Turn{})
	}
	r.parties(&Trial{}, &Turn{})
	return r.cells
}
