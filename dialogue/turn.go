// Package dialogue is the vocabulary of a negotiation, over a price or over several issues.
//
// A seller and a buyer alternate. Each [Turn] is some text and the [Act] it
// performs: one of five states, and perhaps a price or [Terms]. A [Transcript] is the
// public record of those turns. It is a plain value that survives JSON at any
// point, and [Transcript.Append] returns a new one, so it can be kept in a
// database between requests or shared between goroutines.
//
// The first accept or breakdown ends a negotiation, as does the cap on turns.
// [Transcript.Outcome] derives the ending; it is never stored.
//
// Amounts are [Money], in minor units: 1250_00 is $1,250.
package dialogue

import (
	"errors"
	"fmt"
)

// Role is a side of the table.
type Role string

// The two roles.
const (
	Seller Role = "seller"
	Buyer  Role = "buyer"
)

// Other returns the counterpart's role.
func (r Role) Other() Role {
	if r == Seller {
		return Buyer
	}
	return Seller
}

// Prefers reports whether price a is strictly better for the role than price b.
func (r Role) Prefers(a, b Money) bool {
	if r == Seller {
		return a > b
	}
	return a < b
}

// State is what an utterance does.
type State string

// The five states.
const (
	// Offer puts forward one price the speaker would trade at. Holding firm, a
	// conditional yes, "$50 off" and "split the difference" are offers.
	Offer State = "offer"
	// Accept is an unconditional yes to the counterpart's latest offer.
	Accept State = "accept"
	// Breakdown ends the negotiation with no deal.
	Breakdown State = "breakdown"
	// Pondering is about the deal but commits to no one price: a refusal with
	// no counter, a range, needing time.
	Pondering State = "pondering"
	// Chitchat is a greeting, talk about the product, or asking the price.
	Chitchat State = "chitchat"
)

// Act is a state with its price. An offer has a positive price, an accept has
// that of the offer it takes, and the other states have none. In a game of several
// issues no act has a price, and an offer has Terms instead.
type Act struct {
	State State `json:"state"`
	Price Price `json:"price_minor,omitzero"`
	Terms Terms `json:"terms,omitempty"`
}

// OfferOf returns the act of offering m.
func OfferOf(m Money) Act { return Act{State: Offer, Price: PriceOf(m)} }

// Validate reports an unknown state, or a price or terms that do not fit the state.
func (a Act) Validate() error {
	switch {
	case a.Terms == "":
	case a.State != Offer || a.Price.Valid:
		return errors.New("only an offer with no price takes terms")
	case a.Terms.Deal() == nil:
		return fmt.Errorf("the terms %.40q are not a list of options; make them with ProposalOf", a.Terms)
	}
	switch a.State {
	case Offer:
		if !a.Price.Valid && a.Terms == "" {
			return fmt.Errorf("an offer needs a price or terms; use %s for talk that commits to none", Pondering)
		}
	case Accept:
	case Breakdown, Pondering, Chitchat:
		if a.Price.Valid {
			return fmt.Errorf("%s takes no price", a.State)
		}
	default:
		return fmt.Errorf("state %q is none of offer, accept, breakdown, pondering, chitchat", a.State)
	}
	if a.Price.Valid && (a.Price.Amount <= 0 || a.Price.Amount > MaxMoney) {
		return fmt.Errorf("a price of %d minor units is outside 1 to %d", a.Price.Amount, MaxMoney)
	}
	return nil
}

// Turn is one utterance and how it was read.
type Turn struct {
	Role Role   `json:"role"`
	Text string `json:"text"`
	Act
	// Labeler names who decided the act: "rules", "model", or "speaker" for an
	// agent that declared its own.
	Labeler string `json:"labeler,omitempty"`
	// Sure is false where the labeler guessed.
	Sure bool `json:"sure"`
}

// SurveyItems is the length of the satisfaction survey that may follow a negotiation.
const SurveyItems = 16
