package dialogue

import (
	"strconv"
	"strings"

	"github.com/haggle/haggle/terms"
)

// Terms is a [terms.Deal] as a turn holds it: the index of each issue's option, as in "3 0 2".
// Unlike a slice, it can be compared with ==. The zero Terms is no deal.
type Terms string

// ProposalOf returns the act of offering a whole deal, in a game of several issues.
func ProposalOf(deal terms.Deal) Act {
	options := make([]string, len(deal))
	for issue, option := range deal {
		options[issue] = strconv.Itoa(option)
	}
	return Act{State: Offer, Terms: Terms(strings.Join(options, " "))}
}

// Deal returns the deal, or nil if t is empty or malformed.
func (t Terms) Deal() (deal terms.Deal) {
	for field := range strings.FieldsSeq(string(t)) {
		option, err := strconv.Atoi(field)
		if err != nil || option < 0 {
			return nil
		}
		deal = append(deal, option)
	}
	return deal
}

// LatestProposal returns the deal in the role's most recent offer, or nil.
func (t Transcript) LatestProposal(role Role) terms.Deal { return t.latestOffer(role).Terms.Deal() }

// AgreedTerms returns the deal that was accepted in a game of several issues, or nil.
func (t Transcript) AgreedTerms() terms.Deal {
	_, accepted := t.ending()
	return accepted.Terms.Deal()
}
