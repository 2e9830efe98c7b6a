package chats

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// jsonRecords yields a draft for each value.
func jsonRecords(text *bufio.Reader, byTurn bool) iter.Seq2[*draft, error] {
	return func(yield func(*draft, error) bool) {
		n := 0
		for value, err := range textfile.Values(text, textfile.MaxRow) {
			if err != nil {
				yield(nil, err)
				return
			}
			n++
			d := &draft{place: "line " + strconv.Itoa(value.Line)}
			if byTurn {
				d, err = fromTurn(d.place, value.JSON)
			} else if problem := textfile.Unmarshal(value.JSON, d); problem != nil {
				err = fmt.Errorf("%s: %w", d.place, problem)
			} else {
				d.ID.Text = cmp.Or(d.ID.Text, strconv.Itoa(n))
			}
			if n == 1 && !byTurn && err == nil {
				d.leftOut = unreadKeys(value.JSON)
			}
			if !yield(d, err) || err != nil {
				return
			}
		}
	}
}

// dialogueKeys are those that are read, and "end", which follows from the turns and the deal.
var dialogueKeys = []string{
	"id", "turns", "currency", "asking", "deal", "end", "participant",
	"condition", "title", "seller_target", "buyer_target", "seller_limit", "buyer_limit",
}

func unreadKeys(dialogue json.RawMessage) []string {
	var record map[string]json.RawMessage
	_ = json.Unmarshal(dialogue, &record) // it has been read as an object
	return slices.DeleteFunc(slices.Sorted(maps.Keys(record)), func(key string) bool {
		return slices.Contains(dialogueKeys, strings.ToLower(key))
	})
}

// fromTurn reads a record as a table's row, whose headings are its keys.
func fromTurn(place string, data json.RawMessage) (*draft, error) {
	var record map[string]table.Cell
	if err := textfile.Unmarshal(data, &record); err != nil {
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	keys, row := slices.Sorted(maps.Keys(record)), table.Row{Place: place}
	for _, key := range keys {
		row.Cells = append(row.Cells, table.Cell{Text: textfile.EscapeFormula(record[key].Text), Number: record[key].Number})
	}
	layout, err := newColumns(keys)
	if missing := layout.Missing(); len(missing) > 0 {
		err = fmt.Errorf("it has no %q", missing[0])
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	return layout.draft(row)
}

// startsWithTurn reports whether the first value has a "role" and no list of "turns".
func startsWithTurn(text *bufio.Reader) bool {
	start, _ := text.Peek(text.Size())
	for value, err := range textfile.Values(bufio.NewReader(bytes.NewReader(start)), len(start)) {
		var first struct{ Role, Turns json.RawMessage }
		if err != nil || json.Unmarshal(value.JSON, &first) != nil {
			return false
		}
		return first.Role != nil && !bytes.HasPrefix(first.Turns, []byte("["))
	}
	return false
}
