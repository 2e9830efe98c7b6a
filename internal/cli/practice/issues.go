package practice

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/terms"
)

// overIssues is the [dialect] of a game of several issues.
type overIssues struct{ *Practice }

const issueCommands = "Talk in your own words. " +
	"Only these act: /offer asks you issue by issue, /accept, /walk and /quit.\n"

func (p overIssues) own() *terms.Seat   { return p.Game.Seat(issues.SideOf(p.Role)) }
func (p overIssues) other() *terms.Seat { return p.Game.Seat(issues.SideOf(p.Role.Other())) }

func (p overIssues) introduce() {
	p.say("You are the %s. %s\n\nYour private points:\n%s\n\n", p.own().Name, p.Game.Setting, p.table(p.own()))
	p.say("With no deal you score %s. There are %d messages in all.\n", issues.Points(p.own().BATNA), p.MaxTurns)
	p.say(issueCommands)
}

func (p overIssues) table(seat *terms.Seat) string {
	table, err := issues.Table(p.Wording, seat)
	if err != nil {
		return "wording terms_table: " + err.Error()
	}
	return table
}

func (p overIssues) worth(d terms.Deal) string {
	return issues.Points(p.own().Score(d)) + " points to you"
}

func (p overIssues) show(_ context.Context, turn dialogue.Turn) error {
	p.say("\n%d. %s: %s\n", len(p.Transcript.Turns)+1, p.other().Name, oneLine(issues.Talk(turn.Text)))
	switch deal := turn.Terms.Deal(); turn.State {
	case dialogue.Offer:
		p.say("   proposes %s. That is %s.\n", p.Game.Describe(deal), p.worth(deal))
	case dialogue.Accept:
		p.say("   accepts your proposal\n")
	case dialogue.Breakdown:
		p.say("   walks away\n")
	}
	return nil
}

func (p overIssues) question(turn dialogue.Turn) string {
	describe := func(d terms.Deal) string {
		text := p.Game.Describe(d) + ". That is " + p.worth(d)
		if p.own().Score(d) < p.own().BATNA {
			text += ", which is worse than no deal"
		}
		return text
	}
	switch turn.State {
	case dialogue.Offer:
		return describe(turn.Terms.Deal()) + ". Propose it?"
	case dialogue.Accept:
		return describe(p.Transcript.LatestProposal(p.Role.Other())) + ". Close the deal?"
	case dialogue.Breakdown:
		return "Walk away with no deal?"
	}
	p.say("   sent as talk, with no proposal\n")
	return ""
}

func (p overIssues) read(ctx context.Context, line string) (_ dialogue.Turn, err error) {
	reader, theirs := issues.NewReader(*p.Game, p.Role), p.Transcript.LatestProposal(p.Role.Other())
	var deal terms.Deal
	switch command, argument, _ := strings.Cut(line, " "); {
	case !strings.HasPrefix(command, "/"):
		return reader.Message(line, theirs)
	case command == "/walk":
		return issues.Declare(*p.Game, p.Role, "", dialogue.Act{State: dialogue.Breakdown}, theirs)
	case command == "/accept":
		return issues.Declare(*p.Game, p.Role, "", dialogue.Act{State: dialogue.Accept}, theirs)
	case command != "/offer":
		err = errors.New(strings.TrimSpace(issueCommands))
	case argument != "":
		deal, err = reader.Proposal(argument)
	default:
		deal, err = p.askEachIssue(ctx, reader)
	}
	return issues.Say(*p.Game, p.Role, "", dialogue.ProposalOf(deal)), err
}

func (p overIssues) askEachIssue(ctx context.Context, reader issues.Reader) (deal terms.Deal, _ error) {
	p.say("   (an empty line cancels)\n")
	for len(deal) < len(p.Game.Issues) {
		issue := p.Game.Issues[len(deal)]
		question := fmt.Sprintf("how many of the %d do you get?", issue.Units)
		if issue.Units == 0 {
			question = fmt.Sprintf("%s to %s?", issue.Options[0], issue.Options[len(issue.Options)-1])
		}
		answer, err := p.ask(ctx, "   %s: %s ", issue.Name, question)
		if err != nil || answer == "/quit" {
			return nil, errLeft
		} else if answer == "" || slices.Contains([]string{"/offer", "/accept", "/walk"}, answer) {
			return nil, errors.New("the proposal was cancelled")
		}
		if option, err := reader.Option(len(deal), spelledOut(issue, answer)); err != nil {
			p.say("   %v\n", err)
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
