package dataset

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/internal/plumbing/parquetfile"
	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

type object map[string]json.RawMessage

// recordReader collects the rows of JSON records.
type recordReader struct {
	rows []row
	// layout is that of the last record's keys, which the next is likely to share.
	keys   []string
	layout layout
}

func readJSON(text *bufio.Reader) ([]row, error) {
	var records recordReader
	// A file may be one object that wraps the list, so a value may be as large as the file.
	for value, err := range textfile.Values(text, maxFile) {
		if err == nil && len(records.rows) == 0 {
			err = records.addFirst(value.JSON)
		} else if err == nil {
			err = records.add(value.JSON)
		}
		if err != nil {
			return nil, err
		}
	}
	return records.rows, nil
}

// readParquet gives each row to the JSON reader, so both know the same shapes.
func readParquet(raw io.Reader) ([]row, error) {
	var records recordReader
	if err := parquetfile.Read(raw, maxFile, records.add); err != nil {
		return nil, err
	}
	return records.rows, nil
}

// addFirst adds a record, or those in the list that it wraps.
func (r *recordReader) addFirst(data json.RawMessage) error {
	var wrapper object
	_ = json.Unmarshal(data, &wrapper) // add reports anything but an object
	for _, key := range []string{"listings", "scenarios", "rows", "data"} {
		var list []json.RawMessage
		if json.Unmarshal(wrapper[key], &list) != nil || len(list) == 0 || list[0][0] != '{' {
			continue
		}
		for _, record := range list {
			if err := r.add(record); err != nil {
				return err
			}
		}
		return nil
	}
	return r.add(data)
}

func (r *recordReader) add(data json.RawMessage) error {
	place := "record " + strconv.Itoa(len(r.rows)+1)
	cells, err := r.cellsOf(data)
	if err != nil {
		return fmt.Errorf("%s: %w", place, err)
	}
	r.rows = append(r.rows, r.layout.row(table.Row{Place: place, Cells: cells}))
	return nil
}

// cellsOf returns a record's values in the order of r.layout, which it sets.
func (r *recordReader) cellsOf(data json.RawMessage) ([]table.Cell, error) {
	record, err := flatten(data)
	if err != nil {
		return nil, err
	}
	if keys := slices.Sorted(maps.Keys(record)); r.keys == nil || !slices.Equal(keys, r.keys) {
		r.keys = keys
		r.layout, err = newLayout(keys)
		if err != nil {
			return nil, err
		}
	}
	cells := make([]table.Cell, len(r.keys))
	for i, key := range r.keys {
		switch value := record[key]; {
		case len(value) == 0 || !r.layout.Uses(i) && r.layout.extras[i] == "":
		case value[0] == '{' && i == r.layout.column[titleField]:
			return nil, errors.New(`its title is an object; from pandas, save with orient="records"`)
		default:
			_ = cells[i].UnmarshalJSON(value) // it takes any valid JSON
		}
	}
	return cells, nil
}

// flatten returns a record of any known shape as one with a key for each column.
func flatten(data json.RawMessage) (record object, err error) {
	switch err := textfile.Unmarshal(data, &record); {
	case err != nil:
		return nil, err
	case record["row"] != nil && record["row_idx"] != nil: // a page of Hugging Face's viewer
		return flatten(record["row"])
	case record["agent_info"] != nil:
		return fromHuggingFace(data)
	case record["kbs"] != nil:
		return fromCocoa(data)
	case len(record["scenario"]) > 0 && record["scenario"][0] == '{':
		return fromCocoa(record["scenario"])
	}
	return record, nil
}

var errNoSides = errors.New("a CraigslistBargain record needs one buyer and one seller")

// fromCocoa flattens a scenario of CraigslistBargain's original JSON. The
// seller's copy of the item is used, as the buyer's has half the description.
func fromCocoa(data json.RawMessage) (object, error) {
	var scenario struct {
		PostID json.RawMessage `json:"post_id"`
		KBs    []struct {
			Personal struct {
				Role   string
				Target json.RawMessage
			}
			Item struct{ Title, Description json.RawMessage }
		}
	}
	if err := textfile.Unmarshal(data, &scenario); err != nil {
		return nil, err
	}
	flat, sides := object{"id": scenario.PostID}, map[string]bool{}
	for _, kb := range scenario.KBs {
		sides[kb.Personal.Role], flat[kb.Personal.Role+"_target"] = true, kb.Personal.Target
		if kb.Personal.Role == "seller" {
			flat["title"], flat["description"] = kb.Item.Title, kb.Item.Description
		}
	}
	if !sides["seller"] || !sides["buyer"] {
		return nil, errNoSides
	}
	return flat, nil
}

// fromHuggingFace flattens a row of parallel arrays, one entry a side.
func fromHuggingFace(data json.RawMessage) (object, error) {
	var record struct {
		Agents struct {
			Role   []string
			Target []json.RawMessage
		} `json:"agent_info"`
		Items struct {
			Title, Description []json.RawMessage
			Images             []string
		}
	}
	if err := textfile.Unmarshal(data, &record); err != nil {
		return nil, err
	}
	seller, buyer := slices.Index(record.Agents.Role, "seller"), slices.Index(record.Agents.Role, "buyer")
	if seller < 0 || buyer < 0 {
		return nil, errNoSides
	}
	at := func(list []json.RawMessage, i int) json.RawMessage {
		if i >= len(list) || string(list[i]) == "-1" || string(list[i]) == "-1.0" {
			return nil
		}
		return list[i]
	}
	flat := object{"title": at(record.Items.Title, seller), "description": at(record.Items.Description, seller),
		"seller_target": at(record.Agents.Target, seller), "buyer_target": at(record.Agents.Target, buyer)}
	// The post's number survives only in its picture's name: "bike/6122134540_0.jpg".
	if post, _, found := strings.Cut(path.Base(cmp.Or(record.Items.Images...)), "_"); found {
		flat["id"], _ = json.Marshal(post)
	}
	return flat, nil
}
