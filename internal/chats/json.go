package chats

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"strconv"

	"github.com/haggle/haggle/internal/textfile"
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
				err = d.fromTurn(value.JSON)
			} else {
				err = textfile.Unmarshal(value.JSON, d)
				d.ID.Text = cmp.Or(d.ID.Text, strconv.Itoa(n))
			}
			if err != nil {
				err = fmt.Errorf("%s: %w", d.place, err)
			}
			if !yield(d, err) || err != nil {
				return
			}
		}
	}
}

func (d *draft) fromTurn(data json.RawMessage) error {
	var line struct {
		header
		draftTurn
		Turn *float64
	}
	err := textfile.Unmarshal(data, &line)
	line.place, line.number = d.place, line.Turn
	d.header, d.Turns = line.header, []draftTurn{line.draftTurn}
	return err
}

// startsWithTurn reports whether the first value has a "role" and no list of "turns".
func startsWithTurn(text *bufio.Reader) bool {
	start, _ := text.Peek(text.Size())
	for value := range textfile.Values(bufio.NewReader(bytes.NewReader(start)), len(start)) {
		var first struct{ Role, Turns json.RawMessage }
		return json.Unmarshal(value.JSON, &first) == nil && first.Role != nil && !bytes.HasPrefix(first.Turns, []byte("["))
	}
	return false
}
