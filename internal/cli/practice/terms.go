package practice

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/play/bargain"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/terms"
)

// TermsGame is one sitting at a game of several issues.
type TermsGame struct {
	Game     terms.Game
	Role     dialogue.Role // the person's
	Opponent bargain.Player
	Persona  persona.Persona // the opponent's
	Console
	bargain.Talks
	Notes map[int]agent.Note
}

const termsCommands = "Talk in your own words. Only these act: /offer asks you issue by issue, /accept, /walk and /quit.\n"

func (g *TermsGame) own() terms.Party   { return g.Game.Parties[bargain.SideOf(g.Role)] }
func (g *TermsGame) other() terms.Party { return g.Game.Parties[bargain.SideOf(g.Role.Other())] }

// Play runs the talks until they end, the input does, or ctx is done.
func (g *TermsGame) Play(ctx context.Context, in io.Reader) {
	g.listen(in)
	g.Notes = map[int]agent.Note{}
	g.say("You are the %s. %s\n\nYour private points:\n%s\n\nWith no deal you score %s. There are %d messages in all.\n%s",
		g.own().Name, g.Game.Setting, g.table(g.Role), bargain.Points(g.own().BATNA), g.MaxTurns, termsCommands)
	for err := error(nil); err == nil && g.IsOpen(); {
		if g.Next() == g.Role {
			err = g.personsTurn(ctx)
		} else {
			err = g.opponentsTurn(ctx)
		}
	}
}

func (g *TermsGame) table(role dialogue.Role) string {
	table, err := bargain.Table(g.Game, bargain.SideOf(role), g.Wording)
	if err != nil {
		return "wording terms_table: " + err.Error()
	}
	return table
}

func (g *TermsGame) worth(d terms.Deal) string {
	return fmt.Sprintf("%s points to you", bargain.Points(g.own().Score(d)))
}

func (g *TermsGame) opponentsTurn(ctx context.Context) error {
	move, err := g.Opponent(ctx, g.Talks)
	if err != nil {
		return g.offerRetry(ctx, err)
	}
	g.say("\n%d. %s: %s\n", len(g.Turns)+1, g.other().Name, oneLine(bargain.Talk(move.Text)))
	switch move.State {
	case dialogue.Offer:
		g.say("   proposes %s. That is %s.\n", g.Game.Describe(move.Deal), g.worth(move.Deal))
	case dialogue.Accept:
		g.say("   accepts your proposal\n")
	case dialogue.Breakdown:
		g.say("   walks away\n")
	}
	g.Notes[len(g.Turns)] = move.Note
	g.Add(g.Role.Other(), move)
	return nil
}

func (g *TermsGame) personsTurn(ctx context.Context) error {
	line, err := g.ask(ctx, "\n%d. you> ", len(g.Turns)+1)
	if err != nil || line == "" {
		return err
	}
	move, err := g.read(ctx, line)
	if errors.Is(err, errLeft) {
		return err
	} else if err != nil {
		g.say("   not sent: %v\n", err)
		return nil
	}
	if question := g.question(move); question != "" {
		if agreed, err := g.confirm(ctx, "   "+question); !agreed {
			g.say("   not sent\n")
			return err
		}
	} else {
		g.say("   sent as talk, with no proposal\n")
	}
	g.Add(g.Role, move)
	return nil
}

// question is what the person confirms before an act is sent.
func (g *TermsGame) question(move bargain.Move) string {
	describe := func(d terms.Deal) string {
		text := g.Game.Describe(d) + ". That is " + g.worth(d)
		if g.own().Score(d) < g.own().BATNA {
			text += ", which is worse than no deal"
		}
		return text
	}
	switch move.State {
	case dialogue.Offer:
		return describe(move.Deal) + ". Propose it?"
	case dialogue.Accept:
		return describe(g.Latest(g.Role.Other())) + ". Close the deal?"
	case dialogue.Breakdown:
		return "Walk away with no deal?"
	}
	return ""
}

func (g *TermsGame) read(ctx context.Context, line string) (bargain.Move, error) {
	reader, theirs := bargain.NewReader(g.Game, g.Role), g.Latest(g.Role.Other())
	var deal terms.Deal
	var err error
	switch command, argument, _ := strings.Cut(line, " "); {
	case !strings.HasPrefix(command, "/"):
		return reader.Message(line, theirs)
	case command == "/quit":
		err = errLeft
	case command == "/walk":
		return reader.Declared("", dialogue.Breakdown, nil, theirs)
	case command == "/accept":
		return reader.Declared("", dialogue.Accept, nil, theirs)
	case command != "/offer":
		err = errors.New(strings.TrimSpace(termsCommands))
	case argument != "":
		deal, err = reader.Proposal(argument)
	default:
		deal, err = g.askEachIssue(ctx, reader)
	}
	if err != nil {
		return bargain.Move{}, err
	}
	return reader.Declared("", dialogue.Offer, deal, theirs)
}

func (g *TermsGame) askEachIssue(ctx context.Context, reader bargain.Reader) (deal terms.Deal, _ error) {
	g.say("   (an empty line cancels)\n")
	for len(deal) < len(g.Game.Issues) {
		issue := g.Game.Issues[len(deal)]
		question := fmt.Sprintf("how many of the %d do you get?", issue.Units)
		if issue.Units == 0 {
			question = fmt.Sprintf("%s to %s?", issue.Options[0], issue.Options[len(issue.Options)-1])
		}
		answer, err := g.ask(ctx, "   %s: %s ", issue.Name, question)
		if err != nil || answer == "/quit" {
			return nil, errLeft
		} else if answer == "" || slices.Contains([]string{"/offer", "/accept", "/walk"}, answer) {
			return nil, errors.New("the proposal was cancelled")
		}
		if option, err := reader.Option(len(deal), spelledOut(issue, answer)); err != nil {
			g.say("   %v\n", err)
		} else {
			deal = append(deal, option)
		}
	}
	return deal, nil
}

// spelledOut takes a bare number for one's own share.
func spelledOut(issue terms.Issue, answer string) string {
	if own, err := strconv.Atoi(answer); err == nil && issue.Units > 0 {
		return fmt.Sprintf("I %d, you %d", own, max(0, issue.Units-own))
	}
	return answer
}

// Result has the opponent's persona as the seller's.
func (g *TermsGame) Result() experiment.Result {
	item := scenario.Scenario{ID: g.Game.Name, Title: g.Game.Name}
	return experiment.Result{
		Trial:  experiment.Trial{Scenario: item, Game: &g.Game, SellerPersona: g.Persona},
		Record: agent.Record{Transcript: g.Transcript, Notes: g.Notes}, Proposals: g.Proposals,
	}
}
