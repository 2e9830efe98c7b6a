package dataset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/haggle/haggle/internal/textfile"
)

type object map[string]json.RawMessage

func readJSON(text []byte) ([]row, error) {
	values, err := textfile.Values(text)
	if err != nil {
		return nil, err
	}
	if len(values) == 1 {
		var wrapper object
		_ = json.Unmarshal(values[0].JSON, &wrapper) // anything but an object is reported below
		for _, key := range []string{"listings", "scenarios", "rows", "data"} {
			if list := wrapper[key]; len(list) > 0 && list[0] == '[' {
				if values, err = textfile.Values(list); err != nil {
					return nil, err
				}
				break
			}
		}
	}
	rows := make([]row, len(values))
	for i, value := range values {
		place := fmt.Sprintf("record %d", i+1)
		if rows[i], err = readRecord(place, value.JSON); err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
	}
	return rows, nil
}

func readRecord(place string, data json.RawMessage) (row, error) {
	var record object
	if err := textfile.Unmarshal(data, &record); err != nil {
		return row{}, err
	}
	var err error
	switch {
	case record["row"] != nil && record["row_idx"] != nil: // a page of Hugging Face's viewer
		return readRecord(place, record["row"])
	case record["agent_info"] != nil:
		record, err = fromHuggingFace(data)
	case record["kbs"] != nil:
		record, err = fromCocoa(data)
	case len(record["scenario"]) > 0 && record["scenario"][0] == '{':
		record, err = fromCocoa(record["scenario"])
	}
	if err != nil {
		return row{}, err
	}
	keys := slices.Sorted(maps.Keys(record))
	l, err := newLayout(keys)
	cells := make([]cell, len(keys))
	for i, key := range keys {
		if cells[i] = jsonCell(record[key]); i == l.column[titleField] && strings.HasPrefix(cells[i].text, "{") && cells[i].exact {
			return row{}, errors.New(`its title is an object; from pandas, save with orient="records"`)
		}
	}
	return l.row(place, cells), err
}

func jsonCell(value json.RawMessage) (c cell) {
	var lines []string
	switch {
	case json.Unmarshal(value, &c.text) == nil:
	case json.Unmarshal(value, &lines) == nil:
		c.text = strings.Join(lines, " ")
	default:
		c.text, c.exact = string(value), true
	}
	return c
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
