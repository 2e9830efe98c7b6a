package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/textfile"
)

// Given is a dialogue from a user's file.
type Given struct {
	ID string
	// Transcript has whatever labels the file had that could be read.
	Transcript dialogue.Transcript
	// Deal is the file's, and HasDeal says whether it had the field at all.
	Deal    dialogue.Price
	HasDeal bool
}

const maxFile = 1 << 30

// Read reads dialogues from JSON Lines or a JSON array.
func Read(r io.Reader) ([]Given, error) {
	values, err := textfile.ReadValues(r, maxFile)
	if err != nil {
		return nil, err
	}
	all := make([]Given, len(values))
	for i, value := range values {
		if all[i], err = readOne(value.JSON); err != nil {
			return nil, fmt.Errorf("line %d: %w", value.Line, err)
		}
		all[i].ID = cmp.Or(all[i].ID, strconv.Itoa(i+1))
	}
	return all, nil
}

// scalar is a JSON string or number, as text.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(s)) != nil {
		*s = scalar(data)
	}
	return nil
}

func (s scalar) price(currency dialogue.Currency) dialogue.Price {
	if number, err := strconv.ParseFloat(string(s), 64); err == nil {
		amount, err := currency.FromMajor(number)
		return dialogue.Price{Amount: amount, Valid: err == nil && amount > 0}
	}
	if amounts := label.Amounts(string(s), currency); len(amounts) == 1 && amounts[0].Value > 0 {
		return dialogue.PriceOf(amounts[0].Value)
	}
	return dialogue.Price{}
}

func readOne(data json.RawMessage) (Given, error) {
	var line struct {
		ID, Asking scalar
		Currency   string
		Deal       json.RawMessage
		Turns      []struct {
			Role         string
			Text         *string
			State, Price scalar
		}
	}
	if err := textfile.Unmarshal(data, &line); err != nil {
		return Given{}, err
	}
	if line.Currency == "" {
		named := map[dialogue.Currency]bool{}
		for _, turn := range line.Turns {
			for _, amount := range label.Amounts(*cmp.Or(turn.Text, new("")), dialogue.USD) {
				if amount.Currency != "" {
					named[amount.Currency], line.Currency = true, string(amount.Currency)
				}
			}
		}
		if len(named) > 1 {
			line.Currency = ""
		}
	}
	currency, err := dialogue.ParseCurrency(line.Currency)
	if err != nil {
		return Given{}, err
	}
	g := Given{ID: string(line.ID), Transcript: dialogue.Transcript{Currency: currency, Asking: line.Asking.price(currency)},
		Deal: scalar(strings.Trim(string(line.Deal), `"`)).price(currency), HasDeal: line.Deal != nil}
	switch {
	case line.Asking != "" && !g.Transcript.Asking.Valid:
		return g, fmt.Errorf(`"asking" is %.40s; give a positive number, or leave it out`, line.Asking)
	case line.Turns == nil:
		return g, errors.New(`a dialogue needs "turns", a list of objects with "role" and "text"`)
	}
	lower := func(word string) string { return strings.ToLower(strings.TrimSpace(word)) }
	for i, turn := range line.Turns {
		role := dialogue.Role(lower(turn.Role))
		switch {
		case role != dialogue.Seller && role != dialogue.Buyer:
			return g, fmt.Errorf("turn %d: role %q is neither seller nor buyer", i+1, turn.Role)
		case turn.Text == nil:
			return g, fmt.Errorf(`turn %d has no "text"`, i+1)
		}
		g.Transcript.Turns = append(g.Transcript.Turns, dialogue.Turn{Role: role, Text: *turn.Text,
			Act: dialogue.Act{State: dialogue.State(lower(string(turn.State))), Price: turn.Price.price(currency)}})
	}
	return g, nil
}
