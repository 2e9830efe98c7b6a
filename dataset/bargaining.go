package dataset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/haggle/haggle/dataset/internal/slot"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// readBargaining reads one negotiation of Language of Bargaining (Heddaya et al.
// 2023), whose task has the limits of House. It is written from the data set's
// card, which does not list the values of "status".
func readBargaining(values []textfile.Value, name string) (e Example, recognised bool, err error) {
	var first object
	_ = json.Unmarshal(values[0].JSON, &first) // our own format's reader reports what is wrong
	house := House()
	e = Example{ID: name, Currency: house.Currency}
	e.SellerLimit, e.BuyerLimit = house.SellerLimit.Amount, house.BuyerLimit.Amount
	switch {
	case first["role"] != nil && first["turns"] == nil:
		err = readOffers(&e, values)
	case first["duration_min"] != nil || strings.HasPrefix(strings.Join(strings.Fields(string(first["turns"])), ""), "[["):
		err = readWords(&e, values[0])
	default:
		return Example{}, false, nil
	}
	return e, true, err
}

// readOffers reads the alternating-offers format, where each message is a bare number.
func readOffers(e *Example, values []textfile.Value) error {
	var latest dialogue.Money
	for i, value := range values {
		var row struct {
			Role, Status string
			Message      json.RawMessage
		}
		if err := textfile.Unmarshal(value.JSON, &row); err != nil {
			return fmt.Errorf("line %d: %w", value.Line, err)
		}
		role, message := dialogue.Role(strings.ToLower(row.Role)), strings.Trim(string(row.Message), `"`)
		if role != dialogue.Seller && role != dialogue.Buyer {
			return fmt.Errorf("line %d: role %q is neither seller nor buyer", value.Line, row.Role)
		}
		var price dialogue.Money
		if amounts := label.Amounts(message, e.Currency); len(amounts) == 1 && amounts[0].Value > 0 {
			price = cmp.Or(nearZone(e, amounts[0].Value), amounts[0].Value)
		}
		answers := len(e.Lines) > 0 && e.Lines[len(e.Lines)-1].Role != role
		// An accepted status may sit on the offer taken, or on a row after it.
		accepted := strings.Contains(strings.ToLower(row.Status+message), "accept") && (i == len(values)-1 || price == 0)
		if price > 0 && (price != latest || !answers) {
			e.Lines, latest, answers = append(e.Lines, Line{Role: role, Text: slot.Of(e.Currency, price)}), price, false
		}
		if latest > 0 && (accepted || answers && price == latest) {
			taker := e.Lines[len(e.Lines)-1].Role.Other()
			e.Lines = append(e.Lines, Line{Role: taker, Text: "I accept " + slot.Of(e.Currency, latest) + "."})
			e.Deal = latest
			break
		}
	}
	return nil
}

// readWords reads the natural-language format, which has one object a word.
func readWords(e *Example, value textfile.Value) error {
	var file struct {
		Turns [][]struct {
			Role          string
			Word, Numeric table.Cell
		}
	}
	if err := textfile.Unmarshal(value.JSON, &file); err != nil {
		return err
	}
	for _, turn := range file.Turns {
		var role string
		var words []string
		// The words of one spoken number, from numberAt on, give way to its annotated value.
		numberAt, annotated := 0, dialogue.Money(0)
		for _, entry := range turn {
			word := entry.Word.Text
			role = cmp.Or(role, entry.Role)
			if word == "" {
				continue
			}
			words = append(words, word)
			bare := strings.TrimRight(word, ".,?!")
			if len(label.Amounts(bare, e.Currency)) == 0 && (numberAt == len(words)-1 || !wholeAmount("2 "+bare)) {
				numberAt, annotated = len(words), 0
				continue
			}
			if amounts := label.Amounts(entry.Numeric.Text, e.Currency); len(amounts) == 1 {
				if price := nearZone(e, amounts[0].Value); annotated > 0 && price != annotated {
					numberAt, annotated = len(words)-1, price
				} else {
					annotated = price
				}
			}
			if annotated > 0 {
				words = append(words[:numberAt], e.Currency.Format(annotated)+word[len(bare):])
			}
			if bare != word {
				numberAt, annotated = len(words), 0
			}
		}
		if len(words) > 0 {
			e.Lines = append(e.Lines, Line{Role: dialogue.Role(role), Text: strings.Join(words, " ")})
		}
	}
	return finish(e)
}

func wholeAmount(text string) bool {
	amounts := label.Amounts(text, dialogue.USD)
	return len(amounts) == 1 && amounts[0].Start == 0 && amounts[0].End == len(text)
}
