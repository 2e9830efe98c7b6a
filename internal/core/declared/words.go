package declared

import (
	"context"
	"fmt"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/core/issues"
)

// Disagreement says how words surely disagree with the act declared beside them, or returns "".
// Over a price only a sure reading by the rules counts, and in a game only a whole deal that the words spell out.
func (f Form) Disagreement(ctx context.Context, words string, act dialogue.Act) string {
	said := f.saidIn(ctx, words, act)
	if f.agrees(said, act) {
		return ""
	}
	return fmt.Sprintf("its words %s, and its act is to %s", f.doing(said), f.doing(act))
}

// saidIn returns what words surely do, or the zero act.
func (f Form) saidIn(ctx context.Context, words string, act dialogue.Act) dialogue.Act {
	if f.Seat != nil {
		if deal := issues.NewReader(f.Seat.Game(), f.Role).Listed(words); deal != nil {
			return dialogue.ProposalOf(deal)
		}
		return dialogue.Act{}
	}
	reading, err := label.Rules{}.Label(ctx, f.Transcript, f.Role, words)
	// The rules doubt every counter-offer that has a yes or the other side's price in it.
	// Beside an act that takes that price it is still a disagreement, and one that would close a deal.
	theirs := f.theirs()
	takesTheirs := act == theirs ||
		act.State == dialogue.Accept && !Names(words, f.Transcript.Currency, theirs.Price.Amount)
	if err != nil || !reading.Sure && (!takesTheirs || reading.State != dialogue.Offer) {
		return dialogue.Act{}
	}
	return reading.Act
}

func (f Form) agrees(said, act dialogue.Act) bool {
	theirs := f.theirs()
	switch said.State {
	case dialogue.Offer:
		switch act.State {
		case dialogue.Offer:
			return said == act
		case dialogue.Accept:
			return said == theirs
		}
		return f.isStanding(said)
	case dialogue.Accept:
		return act.State == dialogue.Accept || act == theirs
	case dialogue.Breakdown:
		return act.State == dialogue.Breakdown
	case dialogue.Pondering:
		return act.State != dialogue.Accept
	}
	return true
}

func (f Form) doing(act dialogue.Act) string {
	switch act.State {
	case dialogue.Offer:
		return "offer " + f.Describe(act)
	case dialogue.Accept:
		return "accept " + f.Describe(f.theirs())
	case dialogue.Breakdown:
		return "leave"
	}
	return "agree to nothing and offer nothing"
}

// Names reports whether a text has an amount of that price.
func Names(text string, currency dialogue.Currency, price dialogue.Money) bool {
	return slices.ContainsFunc(label.Amounts(text, currency), func(a label.Amount) bool { return a.Value == price })
}
