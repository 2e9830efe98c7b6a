package dialogue

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrOver is returned for a turn taken after the negotiation has ended.
var ErrOver = errors.New("the negotiation is over")

// Transcript is the public record of a negotiation. The zero value is an empty
// negotiation in dollars with no cap.
type Transcript struct {
	Currency Currency `json:"currency,omitempty"`
	// Locale is a tag such as "de" or "pt-BR". It sets how agents write prices.
	Locale string `json:"locale,omitempty"`
	// Asking is a price that both sides know beforehand. It is not an offer.
	Asking Price `json:"asking_minor,omitzero"`
	// MaxTurns caps the utterances of both sides together. Zero is no cap.
	MaxTurns int    `json:"max_turns,omitempty"`
	Turns    []Turn `json:"turns"`
}

// Append returns the transcript with one more turn, leaving t as it was. An
// accept with no price takes that of the counterpart's latest offer.
//
// It fails if the negotiation is over, the same side spoke last, the text is
// blank, the act is invalid, or an accept names a price that is not on offer.
func (t Transcript) Append(turn Turn) (Transcript, error) {
	if t.Outcome().End != Open {
		return t, ErrOver
	}
	if turn.State == Accept && !turn.Price.Valid {
		turn.Price = t.LatestOffer(turn.Role.Other())
	}
	if err := t.admit(turn); err != nil {
		return t, fmt.Errorf("turn %d: %w", len(t.Turns)+1, err)
	}
	turns := make([]Turn, len(t.Turns)+1)
	turns[copy(turns, t.Turns)] = turn
	t.Turns = turns
	return t, nil
}

func (t Transcript) admit(turn Turn) error {
	switch {
	case turn.Role != Seller && turn.Role != Buyer:
		return fmt.Errorf("role %q is neither seller nor buyer", turn.Role)
	case len(t.Turns) > 0 && turn.Role != t.Next():
		return fmt.Errorf("the %s spoke last; it is the %s's turn", turn.Role, t.Next())
	case strings.TrimSpace(turn.Text) == "":
		return errors.New("the text is blank")
	}
	if err := turn.Validate(); err != nil {
		return err
	}
	if other := turn.Role.Other(); turn.State == Accept && turn.Price != t.LatestOffer(other) {
		return fmt.Errorf("an accept must be at the %s's latest offer; a yes at another price is an offer", other)
	}
	return nil
}

// Validate checks a transcript that did not come from [Transcript.Append],
// such as one decoded from JSON, against the same rules. It also allows chitchat
// after an accept or a breakdown, which an agent.Chat adds.
func (t Transcript) Validate() error {
	if t.MaxTurns < 0 {
		return fmt.Errorf("the cap on turns is %d; use a positive number, or 0 for none", t.MaxTurns)
	}
	if _, err := styleOf(t.Locale); t.Locale != "" && err != nil {
		return err
	}
	before, hasEnded := t, false
	for i, turn := range t.Turns {
		before.Turns = t.Turns[:i]
		err := before.admit(turn)
		if isPastCap := i > 0 && i == t.MaxTurns; isPastCap || hasEnded && turn.State != Chitchat {
			err = ErrOver
		}
		hasEnded = hasEnded || turn.State == Accept || turn.State == Breakdown
		if err != nil {
			return fmt.Errorf("turn %d: %w", i+1, err)
		}
	}
	return nil
}

// Next returns whose turn it is. Either side may open, and Next says the seller.
func (t Transcript) Next() Role {
	if len(t.Turns) == 0 {
		return Seller
	}
	return t.Turns[len(t.Turns)-1].Role.Other()
}

// LatestOffer returns the role's most recent offer, if it has made one.
func (t Transcript) LatestOffer(role Role) Price {
	return t.latestOffer(role).Price
}

// OfferIsGuessed reports whether a labeler was unsure of the role's most recent
// offer. An agent asks before it accepts such an offer.
func (t Transcript) OfferIsGuessed(role Role) bool {
	offer := t.latestOffer(role)
	return offer.Labeler != "" && !offer.Sure
}

func (t Transcript) latestOffer(role Role) *Turn {
	for i := range slices.Backward(t.Turns) {
		if turn := &t.Turns[i]; turn.State == Offer && turn.Role == role {
			return turn
		}
	}
	return &Turn{}
}

// Offers returns the prices that the role has offered, oldest first. A game of several issues has none.
func (t Transcript) Offers(role Role) []Money {
	var offers []Money
	for i := range t.Turns {
		if turn := &t.Turns[i]; turn.State == Offer && turn.Role == role && turn.Price.Valid {
			if offers == nil {
				offers = make([]Money, 0, (len(t.Turns)-i+1)/2)
			}
			offers = append(offers, turn.Price.Amount)
		}
	}
	return offers
}

// End is how a negotiation stands.
type End string

// The endings. A failed call is none of them: it is an error, never a no-deal.
const (
	Open      End = "open"      // not ended
	Agreed    End = "agreed"    // an offer was accepted
	BrokeDown End = "breakdown" // one side left
	TimedOut  End = "timeout"   // the cap was reached
	Unclear   End = "unclear"   // an accept with no offer standing
)

// Outcome is the ending and, if a price was agreed, that price. See also [Transcript.AgreedTerms].
type Outcome struct {
	End  End
	Deal Price
}

// String gives the ending, such as "timeout" or "agreed at 45000 minor units".
func (o Outcome) String() string {
	if !o.Deal.Valid {
		return string(o.End)
	}
	return fmt.Sprintf("%s at %s", o.End, o.Deal)
}

// Outcome derives the ending from the first accept or breakdown, or the cap.
func (t Transcript) Outcome() Outcome {
	end, accepted := t.ending()
	return Outcome{End: end, Deal: accepted.Price}
}

// ending returns how the negotiation stands, and the offer that was accepted, if any was.
func (t Transcript) ending() (_ End, accepted Act) {
	for i := range t.Turns {
		switch turn := &t.Turns[i]; turn.State {
		case Breakdown:
			return BrokeDown, Act{}
		case Accept:
			offer := Transcript{Turns: t.Turns[:i]}.latestOffer(turn.Role.Other()).Act
			if offer.Price.Valid || offer.Terms != "" {
				return Agreed, offer
			}
			return Unclear, Act{}
		}
	}
	if t.MaxTurns > 0 && len(t.Turns) >= t.MaxTurns {
		return TimedOut, Act{}
	}
	return Open, Act{}
}
