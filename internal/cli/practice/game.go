// Package practice is a negotiation between a person at a terminal and an agent.
package practice

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
)

// Game is one sitting. Its scenario must have limits.
type Game struct {
	Scenario dataset.Scenario
	Role     dialogue.Role // the person's
	Opponent agent.Party
	Labeler  label.Labeler
	Console
	agent.Record
}

// Play runs the dialogue until it ends, the input does, or ctx is done.
func (g *Game) Play(ctx context.Context, in io.Reader) {
	g.listen(in)
	g.Notes = map[int]agent.Note{}
	g.introduce()
	for err := error(nil); err == nil && g.Transcript.Outcome().End == dialogue.Open; {
		if g.Transcript.Next() == g.Role {
			err = g.personsTurn(ctx)
		} else {
			err = g.opponentsTurn(ctx)
		}
	}
}

func (g *Game) money(m dialogue.Money) string { return g.Scenario.Currency.Format(m) }

const commands = "Write in your own words, or use /offer PRICE, /accept, /walk or /quit.\n"

func (g *Game) introduce() {
	s, brief := g.Scenario, g.Scenario.Brief(g.Role)
	g.say("You are the %s: %s\n%s\n", g.Role, s.Title, s.Description)
	if s.Asking.Valid {
		g.say("It is on the market at %s. ", g.money(s.Asking.Amount))
	}
	if brief.Target.Valid {
		g.say("You hope for %s. ", g.money(brief.Target.Amount))
	}
	g.say("Your private limit is %s.\nThere are %d messages in all.\n%s", g.money(brief.Limit.Amount), g.Transcript.MaxTurns, commands)
}

func (g *Game) describe(act dialogue.Act) string {
	if act.Price.Valid {
		return string(act.State) + " " + g.money(act.Price.Amount)
	}
	return string(act.State)
}

func (g *Game) personsTurn(ctx context.Context) error {
	line, err := g.ask(ctx, "\n%d. you> ", len(g.Transcript.Turns)+1)
	if err != nil || line == "" {
		return err
	}
	if line == "/quit" {
		return errLeft
	}
	next, err := g.read(ctx, line)
	if err != nil {
		g.say("   not sent: %v\n", err)
		return nil
	}
	turn := next.Turns[len(next.Turns)-1]
	g.say("   read as: %s%s\n", g.describe(turn.Act), map[bool]string{false: " (unsure)"}[turn.Sure])
	question := ""
	switch outcome := next.Outcome(); {
	case outcome.End == dialogue.Unclear:
		g.say("   not sent: there is no offer to accept yet\n")
		return nil
	case outcome.End == dialogue.Agreed:
		question = g.dealQuestion(turn.Price.Amount)
	case outcome.End == dialogue.BrokeDown:
		question = "   Walk away with no deal?"
	case turn.State == dialogue.Offer && !turn.Sure:
		question = "   Is that your offer?"
	case !turn.Sure && len(label.Amounts(line, g.Transcript.Currency)) > 0:
		question = "   No offer was read in that (/offer PRICE makes one). Send it as it is?"
	}
	if question != "" {
		if agreed, err := g.confirm(ctx, question); !agreed {
			g.say("   not sent\n")
			return err
		}
		next.Turns[len(next.Turns)-1].Sure = true // the person has said so
	}
	g.Transcript = next
	return nil
}

func (g *Game) dealQuestion(price dialogue.Money) string {
	if limit := g.Scenario.Brief(g.Role).Limit.Amount; g.Role.Prefers(limit, price) {
		return fmt.Sprintf("   %s is beyond your limit of %s. Close the deal anyway?", g.money(price), g.money(limit))
	}
	return fmt.Sprintf("   Close the deal at %s?", g.money(price))
}

// read returns the transcript with the person's line or command added.
func (g *Game) read(ctx context.Context, line string) (dialogue.Transcript, error) {
	t := g.Transcript
	var act dialogue.Act
	switch command, argument, _ := strings.Cut(line, " "); {
	case !strings.HasPrefix(command, "/"):
		return agent.Hear(ctx, t, g.Role, line, g.Labeler)
	case command == "/walk":
		act.State = dialogue.Breakdown
	case command == "/accept":
		if act = (dialogue.Act{State: dialogue.Accept, Price: t.LatestOffer(g.Role.Other())}); !act.Price.Valid {
			return t, errors.New("there is no offer to accept yet")
		}
	case command == "/offer":
		amounts := label.Amounts(argument, t.Currency)
		if len(amounts) != 1 || amounts[0].Value <= 0 || amounts[0].Currency != "" && amounts[0].Currency.String() != t.Currency.String() {
			return t, fmt.Errorf("give one price in %s, as in /offer 1,250", t.Currency)
		}
		act = dialogue.OfferOf(amounts[0].Value)
	default:
		return t, errors.New(strings.TrimSpace(commands))
	}
	text, err := g.Wording.Say(t, g.Role, act)
	if err != nil {
		return t, err
	}
	return t.Append(dialogue.Turn{Role: g.Role, Text: text, Act: act, Labeler: "speaker", Sure: true})
}

func (g *Game) opponentsTurn(ctx context.Context) error {
	role, number := g.Role.Other(), len(g.Transcript.Turns)
	next, note, err := agent.Step(ctx, g.Opponent.Agent, agent.View{Role: role, Brief: g.Opponent.Brief, Transcript: g.Transcript}, g.Labeler)
	if err != nil {
		return g.offerRetry(ctx, err)
	}
	turn := next.Turns[number]
	g.say("\n%d. %s: %s\n   read as: %s\n", number+1, role, oneLine(turn.Text), g.describe(turn.Act))
	if deal := next.Outcome().Deal; deal.Valid {
		if agreed, err := g.confirm(ctx, g.dealQuestion(deal.Amount)); !agreed {
			g.withdrawOffer()
			return err
		}
	}
	g.Transcript, g.Notes[number] = next, note
	return nil
}

// withdrawOffer winds the dialogue back to before the person's latest offer.
func (g *Game) withdrawOffer() {
	for i, turn := range slices.Backward(g.Transcript.Turns) {
		if turn.Role == g.Role && turn.State == dialogue.Offer {
			g.Transcript.Turns = g.Transcript.Turns[:i]
			g.say("   Your offer in turn %d is withdrawn.\n", i+1)
			return
		}
	}
}

// Result has the opponent's persona as the seller's.
func (g *Game) Result() experiment.Result {
	return experiment.Result{Record: g.Record, Trial: experiment.Trial{Scenario: g.Scenario, SellerPersona: g.Opponent.Brief.Persona}}
}
