package importer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/plumbing/parquetfile"
	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// sale is a dialogue of CraigslistBargain (He et al. 2018), from either of its forms.
// Its people chatted, and then pressed buttons to offer, accept, reject or quit.
type sale struct {
	id     string
	agents []bargainer
	events []event
	// hasButtons is false for Hugging Face's test split, which leaves them out.
	hasButtons bool
}

type bargainer struct {
	role               dialogue.Role
	target, listed     table.Cell
	title, description string
}

type event struct {
	agent        int
	action, text string
	price        table.Cell
}

func (b *builder) readCraigslist(ctx context.Context, source io.ReadSeeker) error {
	text, err := textfile.Open(source, textfile.Options{Limit: MaxFile, Encoding: b.Encoding, Warn: b.Warn})
	if err != nil {
		return err
	}
	add := b.saleAdder(ctx)
	for value, err := range textfile.Values(text, textfile.MaxRow) {
		if err == nil {
			err = add(value.JSON)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) readParquet(ctx context.Context, source io.ReadSeeker) error {
	raw, err := textfile.Unpack(source, MaxFile)
	if err != nil {
		return err
	}
	return parquetfile.Read(raw, MaxFile, b.saleAdder(ctx))
}

func (b *builder) saleAdder(ctx context.Context) func(json.RawMessage) error {
	records := 0
	return func(data json.RawMessage) error {
		records++
		var record struct {
			cocoaRecord
			huggingFaceRow
		}
		err := textfile.Unmarshal(data, &record)
		if err == nil && record.AgentInfo.Role != nil {
			err = b.addSale(ctx, record.huggingFaceRow.sale())
		} else if err == nil {
			err = b.addSale(ctx, record.cocoaRecord.sale())
		}
		if err != nil {
			return fmt.Errorf("record %d: %w", records, err)
		}
		return context.Cause(ctx)
	}
}

type cocoaRecord struct {
	UUID     string
	Scenario struct {
		KBs []struct {
			Personal struct {
				Role   dialogue.Role
				Target table.Cell
			}
			Item struct{ Title, Description, Price table.Cell }
		}
	}
	Events []struct {
		Agent  int
		Action string
		Data   json.RawMessage
	}
}

func (r cocoaRecord) sale() sale {
	s := sale{id: r.UUID, hasButtons: true}
	for _, kb := range r.Scenario.KBs {
		own, item := kb.Personal, kb.Item
		s.agents = append(s.agents, bargainer{own.Role, own.Target, item.Price, item.Title.Text, item.Description.Text})
	}
	for _, e := range r.Events {
		var text string
		var offer struct{ Price table.Cell }
		// The data is a text, an offer or nothing, so one of these fails.
		_, _ = json.Unmarshal(e.Data, &text), json.Unmarshal(e.Data, &offer)
		s.events = append(s.events, event{e.Agent, e.Action, text, offer.Price})
	}
	return s
}

// huggingFaceRow has parallel arrays: an entry a side, or an entry a turn.
type huggingFaceRow struct {
	AgentInfo struct {
		Role   []dialogue.Role
		Target []table.Cell
	} `json:"agent_info"`
	Items     struct{ Title, Description, Price []table.Cell }
	AgentTurn []int `json:"agent_turn"`
	Utterance []string
	Acts      struct {
		Intent []string
		Price  []table.Cell
	} `json:"dialogue_acts"`
}

func at[T any](list []T, i int) (value T) {
	if i < len(list) {
		return list[i]
	}
	return value
}

func (r huggingFaceRow) sale() sale {
	s := sale{hasButtons: slices.ContainsFunc(r.Acts.Intent, func(intent string) bool { return intent != "" })}
	for i, role := range r.AgentInfo.Role {
		s.agents = append(s.agents, bargainer{
			role, at(r.AgentInfo.Target, i), at(r.Items.Price, i), at(r.Items.Title, i).Text, at(r.Items.Description, i).Text,
		})
	}
	for i, agent := range r.AgentTurn {
		e := event{agent, at(r.Acts.Intent, i), at(r.Utterance, i), at(r.Acts.Price, i)}
		if e.text != "" {
			e.action = "message"
		}
		s.events = append(s.events, e)
	}
	return s
}

func dollars(cell table.Cell) dialogue.Price {
	major, err := strconv.ParseFloat(cell.Number, 64)
	if amount, tooLarge := dialogue.USD.FromMajor(major); err == nil && tooLarge == nil && amount > 0 {
		return dialogue.PriceOf(amount)
	}
	return dialogue.Price{}
}

func (b *builder) addSale(ctx context.Context, s sale) (err error) {
	find := func(role dialogue.Role) int {
		return slices.IndexFunc(s.agents, func(a bargainer) bool { return a.role == role })
	}
	if len(s.agents) != 2 || find(dialogue.Seller) < 0 || find(dialogue.Buyer) < 0 {
		return errors.New("a CraigslistBargain record needs one buyer and one seller")
	}
	seller, buyer, r := s.agents[find(dialogue.Seller)], s.agents[find(dialogue.Buyer)], experiment.Result{}
	r.Scenario = b.usable(scenario.Scenario{
		ID: s.id, Title: seller.title, Description: seller.description, Currency: dialogue.USD,
		Asking: dollars(seller.listed), SellerTarget: dollars(seller.target), BuyerTarget: dollars(buyer.target),
	})
	chat := dialogue.Transcript{Currency: dialogue.USD, Asking: r.Scenario.Asking}
	for _, e := range s.events {
		if e.agent != 0 && e.agent != 1 {
			return fmt.Errorf("it has a turn by agent %d, and only two agents", e.agent)
		}
		if e.action == "message" && strings.TrimSpace(e.text) != "" {
			chat.Turns = append(chat.Turns, dialogue.Turn{Role: s.agents[e.agent].role, Text: e.text})
		}
	}
	r.Transcript, err = label.All(ctx, label.Rules{}, chat)
	if s.hasButtons {
		r.Stated = s.outcome()
	}
	b.addAlone(b.soleCondition("people"), r)
	return err
}

// outcome reads the ending from the buttons. If none was pressed, there was no deal and the reason is unclear.
func (s sale) outcome() dialogue.Outcome {
	var offered dialogue.Price
	// Each side stamps its own events, so an accept can stand just before its offer.
	isAccepted := false
	for _, e := range s.events {
		switch e.action {
		case "offer":
			offered = dollars(e.price)
		case "accept":
			isAccepted = true
		case "reject", "quit":
			return dialogue.Outcome{End: dialogue.BrokeDown}
		}
		if isAccepted && offered.Valid {
			return dialogue.Outcome{End: dialogue.Agreed, Deal: offered}
		}
	}
	return dialogue.Outcome{End: dialogue.Unclear}
}
