package practice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

// overPrice is the [dialect] of a price.
type overPrice struct{ *Practice }

func (p overPrice) money(m dialogue.Money) string { return p.Scenario.Currency.Format(m) }

const commands = "Write in your own words, or use /offer PRICE, /accept, /walk or /quit.\n"

func (p overPrice) introduce() {
	s, brief := p.Scenario, p.Scenario.Brief(p.Role)
	p.say("You are the %s: %s\n%s\n", p.Role, s.Title, s.Description)
	if s.Asking.Valid {
		p.say("It is on the market at %s. ", p.money(s.Asking.Amount))
	}
	if brief.Target.Valid {
		p.say("You hope for %s. ", p.money(brief.Target.Amount))
	}
	p.say("Your private limit is %s.\nThere are %d messages in all.\n%s",
		p.money(brief.Limit.Amount), p.MaxTurns, commands)
}

func (p overPrice) describe(act dialogue.Act) string {
	if act.Price.Valid {
		return string(act.State) + " " + p.money(act.Price.Amount)
	}
	return string(act.State)
}

func (p overPrice) question(turn dialogue.Turn) string {
	switch {
	case turn.State == dialogue.Accept:
		return p.dealQuestion(turn.Price.Amount)
	case turn.State == dialogue.Breakdown:
		return "Walk away with no deal?"
	case turn.State == dialogue.Offer && !turn.Sure:
		return "Is that your offer?"
	case !turn.Sure && len(label.Amounts(turn.Text, p.Transcript.Currency)) > 0:
		return "No offer was read in that (/offer PRICE makes one). Send it as it is?"
	}
	return ""
}

func (p overPrice) dealQuestion(price dialogue.Money) string {
	if limit := p.Scenario.Brief(p.Role).Limit.Amount; p.Role.Prefers(limit, price) {
		return fmt.Sprintf("%s is beyond your limit of %s. Close the deal anyway?", p.money(price), p.money(limit))
	}
	return fmt.Sprintf("Close the deal at %s?", p.money(price))
}

var errNoOffer = errors.New("there is no offer to accept yet")

func (p overPrice) read(ctx context.Context, line string) (dialogue.Turn, error) {
	next, err := p.withLine(ctx, line)
	if err != nil {
		return dialogue.Turn{}, err
	}
	turn := next.Turns[len(next.Turns)-1]
	p.say("   read as: %s%s\n", p.describe(turn.Act), map[bool]string{false: " (unsure)"}[turn.Sure])
	if next.Outcome().End == dialogue.Unclear {
		return turn, errNoOffer
	}
	return turn, nil
}

// withLine returns the transcript with the person's line or command added.
func (p overPrice) withLine(ctx context.Context, line string) (dialogue.Transcript, error) {
	t := p.Transcript
	var act dialogue.Act
	switch command, argument, _ := strings.Cut(line, " "); {
	case !strings.HasPrefix(command, "/"):
		return agent.Hear(ctx, t, p.Role, line, nil)
	case command == "/walk":
		act.State = dialogue.Breakdown
	case command == "/accept":
		act = dialogue.Act{State: dialogue.Accept, Price: t.LatestOffer(p.Role.Other())}
		if !act.Price.Valid {
			return t, errNoOffer
		}
	case command == "/offer":
		amounts := label.Amounts(argument, t.Currency)
		isForeign := func(a label.Amount) bool { return a.Currency != "" && a.Currency.String() != t.Currency.String() }
		if len(amounts) != 1 || amounts[0].Value <= 0 || isForeign(amounts[0]) {
			return t, fmt.Errorf("give one price in %s, as in /offer 1,250", t.Currency)
		}
		act = dialogue.OfferOf(amounts[0].Value)
	default:
		return t, errors.New(strings.TrimSpace(commands))
	}
	text, err := p.Wording.Say(t, p.Role, act)
	if err != nil {
		return t, err
	}
	return t.Append(dialogue.Turn{Role: p.Role, Text: text, Act: act, Labeler: "speaker", Sure: true})
}

// show lets the person take back an offer that has just been accepted, since it may have been misread.
func (p overPrice) show(ctx context.Context, turn dialogue.Turn) error {
	number := len(p.Transcript.Turns) + 1
	p.say("\n%d. %s: %s\n   read as: %s\n", number, turn.Role, oneLine(turn.Text), p.describe(turn.Act))
	if closesADeal := turn.State == dialogue.Accept && turn.Price.Valid; !closesADeal {
		return nil
	}
	isConfirmed, err := p.confirm(ctx, "   "+p.dealQuestion(turn.Price.Amount))
	if isConfirmed {
		return nil
	}
	p.withdrawOffer()
	return cmp.Or(err, errWithdrawn)
}

// withdrawOffer winds the dialogue back to before the person's latest offer.
func (p overPrice) withdrawOffer() {
	for i, turn := range slices.Backward(p.Transcript.Turns) {
		if turn.Role == p.Role && turn.State == dialogue.Offer {
			p.Transcript.Turns = p.Transcript.Turns[:i]
			maps.DeleteFunc(p.Notes, func(turn int, _ agent.Note) bool { return turn >= i })
			p.say("   Your offer in turn %d is withdrawn.\n", i+1)
			return
		}
	}
}
