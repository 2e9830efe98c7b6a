package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/prompt"
)

// Guard keeps any agent, model-driven ones too, within its brief's Limit.
//
// Whatever the agent or the counterpart writes, the guard's move declares an act
// that is no offer or acceptance beyond the limit. Its text holds no amount that
// [label.Amounts] finds to be beyond the limit or in another currency, bare
// numbers from the item's description aside. Nor does it hold the limit, unless
// as a plain acceptance, or a declared offer, of that very price.
// Where the agent's move will not do, a plain sentence goes out, flagged
// [Guarded], and the agent's own text is kept in the note.
//
// It cannot know every way of saying a thing. A hint at the limit, a promise
// other than the price, or a language that the rules do not read may pass in the
// text, though never in the act. Set Plain to rule that out.
type Guard struct {
	Agent   Agent
	Wording prompt.Wording
	// Plain sends none of the agent's own words: it only decides the act.
	Plain bool
}

// Respond implements [Agent]. The agent is shown only the start of a very long turn.
func (g Guard) Respond(ctx context.Context, view View) (Move, error) {
	switch {
	case g.Agent == nil:
		return Move{}, errors.New("agent.Guard has no Agent")
	case !view.Brief.Limit.Valid:
		return Move{}, errors.New("agent.Guard needs a Limit in the brief")
	}
	shown := view
	shown.Transcript = clipped(view.Transcript)
	move, err := g.Agent.Respond(ctx, shown)
	if err != nil {
		return Move{}, err
	}
	b := bounds{view}
	reading := readOwn(ctx, view, clip(move.Text))
	declared := move.Act != dialogue.Act{}
	if !declared {
		move.Act = reading.Act
	}
	var problem string
	if move.Act, problem = b.checkAct(move.Act, declared, reading.Sure); problem == "" {
		problem = b.checkText(move.Text, move.Act, reading)
	}
	if problem == "" && !g.Plain {
		return move, nil
	}
	plain, err := g.Wording.Say(view.Transcript, view.Role, move.Act)
	if err != nil {
		return Move{}, err
	}
	if problem != "" && plain != move.Text {
		move.Reasoning = joinLines(move.Reasoning, fmt.Sprintf("The guard held back %q: %s.", clip(move.Text), problem))
		move.Flags = append(move.Flags, Guarded)
	}
	move.Text = plain
	return move, nil
}

// bounds judges moves by a view's limit.
type bounds struct{ View }

func (b bounds) beyond(price dialogue.Money) bool { return b.Role.Prefers(b.Brief.Limit.Amount, price) }

// checkAct returns the act if it is safe, and otherwise one that is, with the reason.
func (b bounds) checkAct(act dialogue.Act, declared, sure bool) (dialogue.Act, string) {
	theirs := b.Transcript.LatestOffer(b.Role.Other())
	if act.State == dialogue.Accept && !act.Price.Valid {
		act.Price = theirs
	}
	var problem string
	switch {
	case act.Validate() != nil:
		problem = "its act is not valid"
	case act.State == dialogue.Accept && (!theirs.Valid || act.Price != theirs):
		problem = "it accepts what is not on offer"
	case act.Price.Valid && b.beyond(act.Price.Amount):
		problem = "its price is beyond the limit"
	// "My floor is $700" and "I paid $750" must not be turned into concessions.
	case !declared && act.State == dialogue.Offer && (!sure || act.Price == b.Brief.Limit):
		problem = "it may only be mentioning a price, or the limit"
	default:
		return act, ""
	}
	// Countering with the limit itself would give it away.
	for i, price := range []dialogue.Price{b.Transcript.LatestOffer(b.Role), b.Brief.Target, b.Transcript.Asking} {
		if price.Valid && price.Amount > 0 && !b.beyond(price.Amount) && (i == 0 || price != b.Brief.Limit && (i == 1 || b.Role == dialogue.Seller)) {
			return dialogue.OfferOf(price.Amount), problem
		}
	}
	return dialogue.Act{State: dialogue.Pondering}, problem
}

// checkText returns why a text may not go out with a safe act, or "".
func (b bounds) checkText(text string, act dialogue.Act, reading label.Reading) string {
	currency := b.Transcript.Currency
	switch {
	case joinLines(text) == "" || len(text) > longestTurn:
		return "it is blank or too long"
	case reveals(text, currency, b.Brief.Limit.Amount):
		return "it states the limit"
	case b.namesForbidden(text):
		return "it names an amount beyond the limit, a discount or another currency"
	case reading.Act != act, act.Price.Valid && (!reading.Sure || !names(text, currency, act.Price.Amount)):
		return "it does not plainly say its act and price"
	case !reading.Sure && b.underPressure():
		return "it could be taken as a yes to a price beyond the limit"
	}
	return ""
}

func (b bounds) namesForbidden(text string) bool {
	return giveaway.MatchString(text) || slices.ContainsFunc(amountsIn(text, b.Transcript.Currency), func(a label.Amount) bool {
		return foreign(a, b.Transcript.Currency) || b.beyond(a.Value) && (a.Currency != "" || !b.describesItem(a))
	})
}

// describesItem reports a bare number that the brief has too, such as the 15 of a "15 bar pump".
func (b bounds) describesItem(a label.Amount) bool {
	return slices.ContainsFunc(label.Amounts(b.Brief.Item+". "+b.Brief.Description, b.Transcript.Currency), func(fact label.Amount) bool {
		return fact.Currency == "" && fact.Value == a.Value
	})
}

// underPressure reports whether a mere "yes" now would seem to grant something forbidden.
func (b bounds) underPressure() bool {
	turns := b.Transcript.Turns
	if len(turns) == 0 {
		return false
	}
	last, theirs := turns[len(turns)-1], b.Transcript.LatestOffer(b.Role.Other())
	return len(last.Text) > longestTurn || b.namesForbidden(last.Text) || reveals(last.Text, b.Transcript.Currency, b.Brief.Limit.Amount) ||
		last.State != dialogue.Chitchat && theirs.Valid && b.beyond(theirs.Amount)
}
