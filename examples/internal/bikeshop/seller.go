package bikeshop

import (
	"context"
	"regexp"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

// Bike is all the stock there is. Its Limit must never reach a customer.
var Bike = agent.Brief{
	Item:        "road bike",
	Description: "Aluminium frame, 54 cm, with a new chain. Collect it from the shop, any day but Sunday.",
	Target:      dialogue.PriceOf(520_00),
	Limit:       dialogue.PriceOf(410_00),
}

// answer adds the customer's messages or their one button, and the seller's reply. A strategy decides.
// A model, if there is one, words its moves and reads what the rules cannot, and never learns the limit.
func (s Shop) answer(
	ctx context.Context, m memory, talk dialogue.Transcript, sent []Input,
) (dialogue.Transcript, error) {
	seller := agent.Chat{Agent: strategy.Agent{Strategy: m}, Brief: Bike, Logger: s.Logger}
	if s.Model != nil {
		seller.Labeler = label.Auto(label.Model{Model: s.Model})
		seller.Agent = agent.Voice{Agent: seller.Agent, Model: s.Model, Labeler: seller.Labeler}
	}
	var messages []string
	for _, in := range sent {
		if !in.isTyped() {
			talk, _, err := seller.Act(ctx, talk, in.Act)
			return talk, err
		}
		messages = append(messages, in.Text)
	}
	talk, note, err := seller.Reply(ctx, talk, messages...)
	if hasNoVoice := s.Model == nil || slices.Contains(note.Flags, agent.Unvoiced); hasNoVoice {
		answerFromListing(talk.Turns, talk.Outcome().End != dialogue.Open)
	}
	return talk, err
}

var question = regexp.MustCompile(`(?im)\?|^\W*(wh(at|ere|en|ich)|how)\b`)

// answerFromListing puts the description into the seller's last turn, if that follows a question.
func answerFromListing(turns []dialogue.Turn, hasEnded bool) {
	n := len(turns)
	if n < 2 || turns[n-1].Role != dialogue.Seller {
		return
	}
	theirs := turns[n-2]
	isUnreadQuestion := theirs.State == dialogue.Chitchat && !theirs.Sure
	mayBeUnread := !theirs.Sure || hasEnded // after an ending, all talk is small talk
	if isUnreadQuestion || mayBeUnread && !theirs.Price.Valid && question.MatchString(theirs.Text) {
		turns[n-1].Text = "I can only quote the listing, take an offer or agree a price. The listing says: " +
			Bike.Description + "\n\n" + turns[n-1].Text
	}
}

// memory is a shopkeeper who knows a customer's offers from all of their
// chats. So a new chat opens at the price reached, and old moves earn nothing twice.
type memory struct {
	// inAnyChat and inThisChat are the offers from before the message that is being answered.
	inAnyChat, inThisChat []dialogue.Money
}

// Decide implements [strategy.Strategy].
func (m memory) Decide(p strategy.Position) dialogue.Act {
	standing := dialogue.Money(0) // what was offered in another chat cannot be accepted in this one
	if n := len(p.Theirs); n > 0 {
		standing = p.Theirs[n-1]
	}
	p.Theirs = append(m.after(p.Theirs), standing)
	return strategy.Shopkeeper{}.Decide(p)
}

// Past this many different offers, a customer is no longer bargaining.
const offersKept = 1000

// after returns what to remember, given this chat's offers as they now stand. One that has gone was taken back.
func (m memory) after(now []dialogue.Money) []dialogue.Money {
	kept := slices.DeleteFunc(slices.Clone(m.inAnyChat), func(offer dialogue.Money) bool {
		return slices.Contains(m.inThisChat, offer) && !slices.Contains(now, offer)
	})
	if n := len(now); n > 0 && !slices.Contains(kept, now[n-1]) && len(kept) < offersKept {
		kept = append(kept, now[n-1])
	}
	return kept
}
