package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/prompt"
)

// The formats have the same tables. The first release ignores a key that it does
// not know, so a design with one takes format 2, which that release refuses.
// From format 2 on, a reader refuses such a key itself.
const newestFormat = 2

// decodeDesign never ignores a key: that would play another experiment under this one's name.
func decodeDesign(data []byte) (d experiment.Design, err error) {
	stored := storedDesign{Design: &d}
	err = decodeStrictly(data, &stored)
	// encoding/json has no type for this error.
	if key, unknown := strings.CutPrefix(fmt.Sprint(err), "json: unknown field "); unknown {
		return d, fmt.Errorf("it was written by a newer haggle: its design has %s, which this one does not know; "+
			"upgrade haggle", key)
	}
	known := prompt.Wording{}.Texts()
	names := slices.Collect(maps.Keys(stored.Wording))
	for _, c := range d.Conditions {
		names = slices.AppendSeq(names, maps.Keys(c.Wording))
	}
	for _, name := range names {
		if _, ok := known[name]; !ok {
			return d, fmt.Errorf("it was written by a newer haggle: its wording has %q, "+
				"which this one does not know; upgrade haggle", name)
		}
	}
	if err == nil {
		d.Wording, err = stored.wording()
	}
	if err == nil {
		err = d.Validate()
	}
	if err != nil {
		return d, fmt.Errorf("the stored design is damaged: %w", err)
	}
	return d, nil
}

func decodeStrictly[T any](data []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// formatOf returns the oldest format that can hold a design, given as JSON.
func formatOf(design []byte) int {
	var old format1Design
	if decodeStrictly(design, &old) != nil {
		return newestFormat
	}
	for name := range old.Wording {
		if !slices.Contains(format1Texts, name) {
			return newestFormat
		}
	}
	for _, c := range old.Conditions {
		if c.Seller.hasLaterStrategy() || c.Buyer.hasLaterStrategy() {
			return newestFormat
		}
	}
	return 1
}

func (s format1Side) hasLaterStrategy() bool {
	later := []string{"shopkeeper", "closer", "lowballer", "stepper"}
	return slices.Contains(later, strings.TrimPrefix(s.Strategy, "anchor:"))
}

func setFormat(tx *sql.Tx, format int) error {
	var current int
	if err := tx.QueryRow("PRAGMA user_version").Scan(&current); err != nil || current == format {
		return err
	}
	_, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", format))
	return err
}

// anything takes any JSON value.
type anything struct{}

func (*anything) UnmarshalJSON([]byte) error { return nil }

// format1Design has every key that the first release knows. It must never change.
// Prices, the kind, the tables, factors and checks are not played, so they need no new format.
type format1Design struct {
	Name, Seed, Repeats, Opening, Survey, Prices, Kind, Tables anything

	MaxTurns   anything `json:"max_turns"`
	RelabelOf  anything `json:"relabel_of"`
	Wording    map[string]anything
	Scenarios  []format1Scenario
	Conditions []struct {
		Name, Factors, Check anything
		Seller, Buyer        format1Side
	}
	Labeler struct {
		Kind, Model anything
		Sampling    format1Sampling
	}
}

type format1Limits struct {
	ID, Currency anything
	SellerLimit  anything `json:"seller_limit_minor"`
	BuyerLimit   anything `json:"buyer_limit_minor"`
}

type format1Scenario struct {
	format1Limits
	Title, Name, Description anything

	Asking       anything `json:"asking_minor"`
	SellerTarget anything `json:"seller_target_minor"`
	BuyerTarget  anything `json:"buyer_target_minor"`
}

type format1Side struct {
	Model, Persona, Instructions, Guard anything

	Strategy       string
	ChainOfThought anything `json:"chain_of_thought"`
	Sampling       format1Sampling
	Examples       []struct {
		format1Limits
		Deal  anything `json:"deal_minor"`
		Lines []struct{ Role, Text anything }
	}
}

type format1Sampling struct {
	Temperature anything
	TopP        anything `json:"top_p"`
	MaxTokens   anything `json:"max_tokens"`
}

var format1Texts = strings.Fields(`
	asking buyer buyer_informed buyer_limit buyer_no_target chain_of_thought chain_of_thought_no_examples conduct
	description example examples labeler labeler_input labeler_retry message_retry opening_buyer opening_seller
	persona persona_words say_accept say_breakdown say_chitchat say_hold say_offer say_pondering seller
	seller_anchor seller_limit seller_no_target speakers start survey survey_deal survey_items survey_no_deal
	survey_retry thought_cue thought_format voice voice_input`)
