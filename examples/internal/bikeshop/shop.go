// Package bikeshop sells one bike, once. The shop and mcp examples are two ways in to it.
package bikeshop

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// Shop keeps nothing in memory: each call loads a chat, changes it and saves it.
type Shop struct {
	Store *Store
	// Model may be nil, for plain sentences.
	Model llm.Model
	// QuoteLife is how long an agreed price holds.
	QuoteLife time.Duration
	Logger    *slog.Logger
}

// Chat lives on the server, so a client cannot forge it.
type Chat struct {
	ID string `json:"-"`
	// Version counts saves. A client names the version that it is answering.
	Version    int                 `json:"version"`
	Customer   string              `json:"customer,omitempty"`
	Transcript dialogue.Transcript `json:"transcript"`
	// Quote is set while a price is agreed.
	Quote Quote `json:"quote,omitzero"`
	// Order is set when the customer has confirmed the price.
	Order string `json:"order,omitempty"`
	// SoldOut says that another chat has bought the bike.
	SoldOut bool `json:"-"`
}

// Quote is a deal, for a checkout to take. It does not reserve the bike.
type Quote struct {
	ID      string    `json:"id"`
	Expires time.Time `json:"expires"`
}

func (q Quote) hasExpired() bool { return !q.Expires.IsZero() && time.Now().After(q.Expires) }

// The states of a chat besides the endings of its transcript.
const (
	Quoted  = "awaiting confirmation"
	Expired = "expired"
	Sold    = "sold"
	SoldOut = "sold out"
)

// Status says how the chat stands.
func (c Chat) Status() string {
	switch outcome := c.Transcript.Outcome(); {
	case c.Order != "":
		return Sold
	case c.SoldOut:
		return SoldOut
	case c.Quote.hasExpired():
		return Expired
	case outcome.Deal.Valid:
		return Quoted
	default:
		return string(outcome.End)
	}
}

// Price returns the agreed price as it is shown, or "".
func (c Chat) Price() string {
	if deal := c.Transcript.Outcome().Deal; deal.Valid {
		return c.Transcript.Format(deal.Amount)
	}
	return ""
}

// Refusal is an error that the customer may see.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals that a caller may need to tell from the rest.
const (
	ErrNoChat     Refusal = "there is no such chat"
	ErrBlank      Refusal = "the message is blank"
	ErrDealStands Refusal = "the price is agreed: confirm it to buy, or make another offer"

	errStale   Refusal = "the chat has moved on; fetch it again"
	errSoldOut Refusal = "the bike has been sold"
	errOver    Refusal = "this chat is over"
)

// The cap is even, so that the seller never faces a last turn, in which it would take less.
const maxTurns = 60

// Open starts a chat, with the seller's first offer.
func (s Shop) Open(ctx context.Context, customer string) (Chat, error) {
	chat := Chat{ID: rand.Text(), Customer: customer, Transcript: dialogue.Transcript{MaxTurns: maxTurns}}
	if sale, err := s.Store.sale(); err != nil {
		return chat, err
	} else if sale.Order != "" {
		return chat, errSoldOut
	}
	return s.reply(ctx, chat, nil)
}

// Say adds what the customer wrote in answer to that version of the chat, and the seller's reply.
func (s Shop) Say(ctx context.Context, id string, version int, text string) (Chat, error) {
	chat, err := s.Store.Load(id)
	switch {
	case err != nil:
		return chat, err
	case strings.TrimSpace(text) == "":
		return chat, ErrBlank
	case version != chat.Version:
		return chat, errStale
	}
	return s.reply(ctx, chat, nil, text)
}

// Do is Say for a customer that declares its act, so that nothing can be misread.
func (s Shop) Do(ctx context.Context, id string, act dialogue.Act) (Chat, error) {
	chat, err := s.Store.Load(id)
	if err != nil {
		return chat, err
	}
	text, err := prompt.Wording{}.Say(chat.Transcript, dialogue.Buyer, act)
	if err != nil {
		return chat, Refusal(err.Error())
	}
	declared := func(context.Context, dialogue.Transcript, dialogue.Role, string) (label.Reading, error) {
		return label.Reading{Act: act, Labeler: "speaker", Sure: true}, nil
	}
	return s.reply(ctx, chat, declared, text)
}

func (s Shop) reply(ctx context.Context, chat Chat, declared label.Func, messages ...string) (Chat, error) {
	talk := chat.Transcript
	switch chat.Status() {
	case Sold:
		return chat, errOver
	case SoldOut:
		return chat, errSoldOut
	case Expired:
		talk = talk.Withdraw(dialogue.Seller).Withdraw(dialogue.Buyer)
	}
	earlier, err := s.Store.offers(chat.Customer)
	if err != nil {
		return chat, err
	}
	seller := newSeller(s.Model, s.Logger, earlier)
	if declared != nil {
		seller.Labeler = declared
	}
	talk, _, err = seller.Reply(ctx, talk, messages...)
	switch isAgreed := talk.Outcome().Deal.Valid; {
	case errors.Is(err, dialogue.ErrOver) && isAgreed:
		return chat, ErrDealStands
	case errors.Is(err, dialogue.ErrOver):
		return chat, errOver
	case err != nil:
		return chat, err
	case isAgreed:
		chat.Quote = Quote{ID: rand.Text(), Expires: time.Now().Add(s.QuoteLife).UTC()}
	default:
		chat.Quote = Quote{}
	}
	chat.Transcript = talk
	return s.Store.save(chat)
}

// Confirm buys the bike. The customer names what they saw: the quote's ID, its price, or both.
func (s Shop) Confirm(id, quote, price string) (Chat, error) {
	chat, err := s.Store.Load(id)
	if err != nil {
		return chat, err
	}
	isWhatTheySaw := quote+price != "" && (quote == "" || quote == chat.Quote.ID) && (price == "" || price == chat.Price())
	switch status := chat.Status(); {
	case status == Sold:
		return chat, Refusal("this chat already has the order " + chat.Order)
	case status == SoldOut:
		return chat, errSoldOut
	case status == Expired:
		return chat, Refusal("the quote has expired; send a message for a new one")
	case status != Quoted:
		return chat, Refusal("no price has been agreed")
	case !isWhatTheySaw:
		return chat, Refusal("the agreed price is " + chat.Price() + ", in quote " + chat.Quote.ID)
	}
	chat.Order = rand.Text()
	return s.Store.save(chat)
}
