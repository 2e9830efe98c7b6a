package agent_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/terms"
)

func ExampleChat_severalIssues() {
	game := terms.Rental()[1]
	landlord := agent.Chat{Agent: strategy.Agent{Strategy: strategy.Trader{}}, Brief: agent.Brief{Seat: game.Seat(0)}}

	talks := dialogue.Transcript{MaxTurns: 20}
	for _, message := range []string{"<proposal>rent: $1200; subletting: 10 days</proposal>", "Very well. <accept/>"} {
		var err error
		if talks, _, err = landlord.Reply(context.Background(), talks, message); err != nil {
			fmt.Println(err)
		}
	}
	fmt.Println(talks.Outcome(), "on", game.Describe(talks.AgreedTerms()))
	// Output: agreed on rent: $1500; subletting: 0 days
}

func TestAModelHearsAProposalThatAProgramMade(t *testing.T) {
	game, heard := terms.Rental()[1], ""
	model := agent.LLM{Model: llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) {
		heard = req.Messages[0].Text
		return llm.Response{Text: "Good.\n<accept/>"}, nil
	})}
	fromAForm := dialogue.Turn{Role: dialogue.Buyer, Text: "This?", Act: dialogue.ProposalOf(terms.Deal{9, 2})}
	view := agent.View{Role: dialogue.Seller, Brief: agent.Brief{Seat: game.Seat(0)}}
	view.Transcript.Turns = []dialogue.Turn{fromAForm}
	talks, _, err := agent.Step(t.Context(), model, view, nil)
	if err != nil || heard != "This? <proposal>rent: $1400; subletting: 2 days</proposal>" || !slices.Equal(talks.AgreedTerms(), terms.Deal{9, 2}) {
		t.Errorf("it heard %q, and agreed on %v, %v", heard, talks.AgreedTerms(), err)
	}
}

func TestAMisuseOfAGameIsNamed(t *testing.T) {
	game := terms.Rental()[1]
	trader := strategy.Agent{Strategy: strategy.Trader{}}
	making := func(act dialogue.Act) agent.Func {
		return func(context.Context, agent.View) (agent.Move, error) { return agent.Move{Text: "So.", Act: act}, nil }
	}
	for want, seller := range map[string]agent.Party{
		"plays Seat(0), and its brief has the tenant's": {Agent: trader, Brief: agent.Brief{Seat: game.Seat(1)}},
		"the two seats of one game":                     {Agent: trader, Brief: agent.Brief{Seat: terms.Campsite()[0].Seat(0)}},
		"points do not fit":                             {Agent: trader, Brief: agent.Brief{Seat: &terms.Seat{Issues: game.Issues}}},
		"use a Trader":                                  {Agent: strategy.Agent{Strategy: strategy.Closer{}}},
		"takes no game":                                 {Agent: agent.Guard{Agent: trader}},
		"has terms, and no price":                       {Agent: making(dialogue.OfferOf(5))},
		"one option for each":                           {Agent: making(dialogue.ProposalOf(terms.Deal{11, 0}))},
		"no proposal to accept":                         {Agent: making(dialogue.Act{State: dialogue.Accept})},
	} {
		seller.Brief.Seat = cmp.Or(seller.Brief.Seat, game.Seat(0))
		buyer := agent.Party{Agent: trader, Brief: agent.Brief{Seat: game.Seat(1)}}
		if _, err := agent.Negotiate(t.Context(), dialogue.Transcript{}, seller, buyer, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASecondTryKeepsTheSystemPrompt(t *testing.T) {
	var prompts []string
	model := agent.LLM{Model: llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) {
		prompts = append(prompts, req.System)
		return llm.Response{Text: "<proposal>nothing</proposal>"}, nil
	})}
	view := agent.View{Role: dialogue.Seller, Brief: agent.Brief{Seat: terms.Rental()[1].Seat(0)}}
	view.Transcript.MaxTurns = 8
	if _, err := model.Respond(t.Context(), view); err == nil || len(prompts) != 2 || prompts[0] != prompts[1] {
		t.Errorf("got %v after %q", err, prompts)
	}
}

func TestAChatRefusesAnOfferThatIsNotOfItsGame(t *testing.T) {
	chat := agent.Chat{Agent: strategy.Agent{Strategy: strategy.Trader{}}, Brief: agent.Brief{Seat: terms.Rental()[1].Seat(0)}}
	for role, message := range map[dialogue.Role]string{dialogue.Buyer: "Hello?", dialogue.Seller: "<accept/>"} {
		talks := dialogue.Transcript{Turns: []dialogue.Turn{{Role: role, Text: "This?", Act: dialogue.ProposalOf(terms.Deal{99, 0})}}}
		if _, _, err := chat.Reply(t.Context(), talks, message); !strings.Contains(fmt.Sprint(err), "turn 1: the terms") {
			t.Errorf("after the %s's offer: %v", role, err)
		}
	}
}
