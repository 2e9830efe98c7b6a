// Package bikeshop sells one bike, once. The shop and mcp examples are two ways in to it.
package bikeshop

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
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

// Refusal is an error that the customer may see.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals that a caller may need to tell from the rest.
const (
	ErrNoChat     Refusal = "there is no such chat"
	ErrBlank      Refusal = "the message is blank"
	ErrDealStands Refusal = "the price is agreed: confirm it to buy, or make another offer"
	ErrSoldOut    Refusal = "the bike has been sold"

	errStale  Refusal = "the chat has moved on; fetch it again"
	errUnseen Refusal = "there are newer messages here, so read them and then send yours again"
	errOver   Refusal = "this chat is over"
)

// The cap is even, so that the seller never faces a last turn, in which it would take less.
const maxTurns = 60

// Open starts a chat, with the seller's first offer.
func (s Shop) Open(ctx context.Context, customer string) (Chat, error) {
	defer s.Store.serve(customer)()
	return s.open(ctx, customer)
}

// Resume returns the chat that the customer can go on with, or opens one.
func (s Shop) Resume(ctx context.Context, customer string) (Chat, error) {
	defer s.Store.serve(customer)()
	if chat, err := s.Store.Latest(customer); err != nil || chat.ID != "" {
		return chat, err
	}
	return s.open(ctx, customer)
}

func (s Shop) open(ctx context.Context, customer string) (Chat, error) {
	if sale, err := s.Store.sale(); err != nil {
		return Chat{}, err
	} else if sale.Order != "" {
		return Chat{SoldOut: true}, ErrSoldOut
	}
	chat := Chat{ID: rand.Text(), Customer: customer, Transcript: dialogue.Transcript{MaxTurns: maxTurns}}
	return s.reply(ctx, chat, chat.Transcript, nil)
}

// change gives a step the chat as it stands, once the customer's earlier requests are done.
func (s Shop) change(id string, step func(Chat) (Chat, error)) (Chat, error) {
	chat, err := s.Store.Load(id)
	if err != nil {
		return chat, err
	}
	defer s.Store.serve(chat.Customer)()
	if chat, err = s.Store.Load(id); err != nil {
		return chat, err
	}
	return step(chat)
}

// Say adds what a program wrote in answer to the latest version of the chat, and the seller's reply.
func (s Shop) Say(ctx context.Context, id string, version int, text string) (Chat, error) {
	return s.change(id, func(chat Chat) (Chat, error) {
		if version != chat.Version && strings.TrimSpace(text) != "" {
			return chat, errStale
		}
		return s.take(ctx, chat, version, Input{Text: text})
	})
}

// Send is Say for a person, who may press a button, tap twice, or write again before the answer comes.
func (s Shop) Send(ctx context.Context, id string, version int, in Input) (Chat, error) {
	return s.change(id, func(chat Chat) (Chat, error) { return s.take(ctx, chat, version, in) })
}

func (s Shop) take(ctx context.Context, chat Chat, version int, in Input) (Chat, error) {
	talk, isFollowUp := chat.Transcript, version == chat.Last.Version && len(chat.Last.Sent) > 0
	switch status := chat.Status(); {
	case in.isTyped() && strings.TrimSpace(in.Text) == "":
		return chat, ErrBlank
	case isFollowUp && slices.Contains(chat.Last.Sent, in):
		return chat, nil
	case status == Sold:
		return chat, errOver
	case status == SoldOut:
		return chat, ErrSoldOut
	case in.isTyped() && version != chat.Version && !isFollowUp:
		return chat, errUnseen
	case in.Act.State == dialogue.Accept && in.Act.Price.Amount != chat.OnOffer():
		return chat, Refusal("the seller's price is " + talk.Format(chat.OnOffer()))
	case status == Expired:
		talk = talk.Withdraw(dialogue.Seller).Withdraw(dialogue.Buyer)
		if in.Act.State == dialogue.Accept {
			in.Act.State = dialogue.Offer // nothing is on offer any more
		}
	}
	last := exchange{Version: version, Seen: talk}
	if isFollowUp {
		last = chat.Last
	}
	last.Sent = append(slices.Clip(last.Sent), in)
	chat.Last = last
	hasPressed := slices.ContainsFunc(last.Sent, func(sent Input) bool { return !sent.isTyped() })
	if !hasPressed { // Quick messages are answered together, so a yes takes no price that has not been seen.
		return s.reply(ctx, chat, last.Seen, last.Sent)
	}
	if end := len(talk.Turns) - 1; in.isTyped() && talk.Outcome().End == dialogue.Open && !chat.IsFull() {
		talk.Turns = slices.Clip(talk.Turns[:end]) // Nor has the seller's answer to the button been seen.
	}
	return s.reply(ctx, chat, talk, []Input{in})
}

// reply has the seller go on from talk, and saves the result as the chat's next version.
func (s Shop) reply(ctx context.Context, chat Chat, talk dialogue.Transcript, sent []Input) (Chat, error) {
	earlier, err := s.Store.offers(chat.Customer)
	if err != nil {
		return chat, err
	}
	known := memory{earlier, chat.Transcript.Offers(dialogue.Buyer)}
	if chat.Quote.hasExpired() {
		known.inThisChat = nil // they lapse with the quote, but the customer has not taken them back
	}
	answered, err := s.answer(ctx, known, talk, sent)
	deal, isOver := answered.Outcome().Deal, errors.Is(err, dialogue.ErrOver)
	switch {
	case isOver && !deal.Valid:
		return chat, errOver
	case err != nil && !isOver:
		return chat, err
	case !deal.Valid:
		if last := &answered.Turns[len(answered.Turns)-1]; chat.Quote.hasExpired() && last.Role == dialogue.Seller {
			last.Text = "Your quote has expired. " + last.Text
		}
		chat.Quote = Quote{}
	case chat.Status() != Quoted || deal != chat.Transcript.Outcome().Deal:
		chat.Quote = Quote{ID: spokenID(), Expires: time.Now().Add(s.QuoteLife).UTC()}
	}
	chat.Transcript = answered
	if err := s.Store.remember(chat, known.after(answered.Offers(dialogue.Buyer))); err != nil {
		return chat, err
	}
	if chat, err = s.Store.save(chat); err == nil && isOver {
		err = ErrDealStands
	}
	return chat, err
}

// Confirm buys the bike. The customer names what they saw: the quote's ID, its price, or both.
func (s Shop) Confirm(id, quote, price string) (Chat, error) {
	return s.change(id, func(chat Chat) (Chat, error) {
		isOfAnother := quote != "" && !chat.Quote.isNamed(quote) || price != "" && price != chat.Price()
		switch status := chat.Status(); {
		case status == Sold:
			return chat, Refusal("this chat already has the order " + chat.Order)
		case status == SoldOut:
			return chat, ErrSoldOut
		case status == Expired:
			return chat, Refusal("the quote has expired; renew it at the same price")
		case status != Quoted:
			return chat, Refusal("no price has been agreed")
		case quote+price == "", isOfAnother:
			return chat, Refusal("the agreed price is " + chat.Price() + ", in quote " + chat.Quote.ID)
		}
		chat.Order = spokenID()
		return s.Store.save(chat)
	})
}
