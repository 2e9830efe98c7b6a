package bikeshop

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/haggle/haggle/dialogue"
)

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
	// Last is kept for a double tap, and for a message that is sent before the reply is seen.
	Last exchange `json:"last,omitzero"`
}

// exchange is a version of a chat, and what the customer sent in answer to it.
type exchange struct {
	Version int                 `json:"version"`
	Seen    dialogue.Transcript `json:"seen"`
	Sent    []Input             `json:"sent"`
}

// Input is a typed message, or else the act of a button.
type Input struct {
	Text string       `json:"text,omitempty"`
	Act  dialogue.Act `json:"act,omitzero"`
}

func (in Input) isTyped() bool { return in.Act == dialogue.Act{} }

// Quote is a deal, for a checkout to take. It does not reserve the bike.
type Quote struct {
	ID      string    `json:"id"`
	Expires time.Time `json:"expires"`
}

func (q Quote) hasExpired() bool { return !q.Expires.IsZero() && time.Now().After(q.Expires) }

// isNamed allows for an ID that was heard, and written down without its dash.
func (q Quote) isNamed(id string) bool {
	bare := strings.NewReplacer("-", "", " ", "").Replace
	return bare(id) == bare(q.ID)
}

// spokenID can be read aloud. It is no secret, since it is of use only with the chat's own ID.
func spokenID() string { return fmt.Sprintf("%03d-%03d", rand.IntN(1000), rand.IntN(1000)) }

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

// OnOffer returns the agreed price, or else the one that the seller asks.
func (c Chat) OnOffer() dialogue.Money {
	return cmp.Or(c.Transcript.Outcome().Deal, c.Transcript.LatestOffer(dialogue.Seller), Bike.Target).Amount
}

// IsFull reports that there is no room for another message.
func (c Chat) IsFull() bool {
	return c.Transcript.MaxTurns > 0 && len(c.Transcript.Turns) >= c.Transcript.MaxTurns
}
