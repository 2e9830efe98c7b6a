package export

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// Read reads an export in any [Format], gzipped or not, telling which from the
// content. It also reads saved practice, and what "haggle label" writes.
//
// A CSV by trial holds no turns, and an export by turn no trial that had none.
// Fields that a newer haggle has added are passed over.
func Read(r io.Reader) ([]Trial, error) {
	text, err := textfile.Open(r, textfile.Options{Limit: math.MaxInt64})
	if err != nil {
		return nil, err
	}
	read := readCSV
	if textfile.IsJSON(text) {
		read = readJSON
	}
	var all trials
	if err := read(text, &all); err != nil {
		return nil, err
	}
	return all, nil
}

type trials []Trial

// add takes a line: a whole trial, or with a number above 0, one of its turns.
func (all *trials) add(line turnLine) error {
	if line.ID == "" || line.End == "" {
		return errors.New(`this is not an export of haggle's: it has no "id" and "end"`)
	}
	if line.Number <= 1 {
		*all = append(*all, line.Trial)
	}
	if line.Number == 0 {
		return nil
	}
	last := len(*all) - 1
	if last < 0 || (*all)[last].ID != line.ID || len((*all)[last].Turns) != line.Number-1 {
		return fmt.Errorf("turn %d of %s does not follow its turn %d; keep the lines in the order exported",
			line.Number, line.ID, line.Number-1)
	}
	(*all)[last].Turns = append((*all)[last].Turns, line.Turn)
	return nil
}

func readJSON(text *bufio.Reader, all *trials) error {
	for value, err := range textfile.Values(text, math.MaxInt) {
		if err != nil {
			return err
		}
		var line turnLine
		var shape struct{ Turn int }
		err = json.Unmarshal(value.JSON, &shape)
		if err == nil && shape.Turn > 0 {
			err = json.Unmarshal(value.JSON, &line)
		} else {
			err = json.Unmarshal(value.JSON, &line.Trial)
		}
		if err == nil {
			err = all.add(line)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", value.Line, err)
		}
	}
	return nil
}

func readCSV(text *bufio.Reader, all *trials) error {
	table := csv.NewReader(text)
	header, err := table.Read()
	r := row{columns: map[string]int{}, extras: extrasIn(header)}
	for i, name := range header {
		r.columns[name] = i
	}
	if _, hasEnd := r.columns["end"]; err == nil && !hasEnd {
		return errors.New(`this is not an export of haggle's: it has no column "end"`)
	}
	_, r.byTurn = r.columns["turn"]
	for err == nil {
		r.cells, err = table.Read()
		if err != nil {
			break
		}
		var line turnLine
		r.trial(&line.Trial)
		r.turn(&line.Number, &line.Turn)
		r.parties(&line.Trial, &line.Turn)
		if r.err == nil {
			r.err = all.add(line)
		}
		if n, _ := table.FieldPos(0); r.err != nil {
			return fmt.Errorf("line %d: %w", n, r.err)
		}
	}
	if errors.Is(err, io.EOF) { // A run with no trials exports an empty file.
		return nil
	}
	return err
}
