package experiment_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/terms"
)

const stingy = "<proposal>rent: $500; subletting: 10 days</proposal>"

// tenant thinks if it is asked to, and closes its message too early when it does.
func tenant(_ context.Context, req llm.Request) (llm.Response, error) {
	switch {
	case strings.HasPrefix(req.System, "You coach"):
		return llm.Response{Text: "Trade the rent."}, nil
	case strings.Contains(req.System, "Step 1."):
		return llm.Response{Text: "Step 1. Subletting first.\n<message>Hear me out.</message>\n" + stingy}, nil
	}
	return llm.Response{Text: "Hear me out.\n" + stingy}, nil
}

// agreeable is a Go agent that takes whatever is proposed.
func agreeable(experiment.Kit) (agent.Agent, error) {
	return agent.Func(func(_ context.Context, view agent.View) (agent.Move, error) {
		if view.Transcript.LatestProposal(view.Role.Other()) == nil {
			return agent.Move{Text: "What do you say?"}, nil
		}
		return agent.Move{Text: "Done.", Act: dialogue.Act{State: dialogue.Accept}}, nil
	}), nil
}

func TestWhatAGameTakes(t *testing.T) {
	plain := experiment.Condition{Name: "plain", Seller: experiment.Side{Agent: "agreeable"}, Buyer: experiment.Side{Model: "m"}}
	conditions := plain.Rounds(2, experiment.Critic{Advises: dialogue.Buyer, Model: "m"})
	vary := func(name string, change func(seller, buyer *experiment.Side)) {
		c := plain
		c.Name = name
		change(&c.Seller, &c.Buyer)
		conditions = append(conditions, c)
	}
	vary("thinking", func(_, buyer *experiment.Side) { buyer.ChainOfThought = true })
	vary("knowing", func(seller, buyer *experiment.Side) {
		seller.Limit, buyer.KnowsLimit, buyer.KnowsTarget = experiment.Delta{Percent: -100, Amount: 37}, true, true
	})
	design := experiment.Design{Conditions: conditions, Repeats: 1, MaxTurns: 6}.WithGames(terms.Rental()[1:2])
	var prompts []string
	runner := experiment.Runner{Concurrency: 1, Agents: map[string]func(experiment.Kit) (agent.Agent, error){"agreeable": agreeable}}
	runner.Models = map[string]llm.Model{"m": llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		prompts = append(prompts, fmt.Sprint(req.System, req.Messages))
		return tenant(ctx, req)
	})}
	results, err := runner.Run(t.Context(), design)
	if err != nil || len(results) != 4 || len(prompts) != 5 {
		t.Fatalf("%d results after %d calls, %v", len(results), len(prompts), err)
	}
	for _, r := range results {
		talks := r.Transcript
		isTrue := talks.Validate() == nil && talks.Outcome().End == dialogue.Agreed && talks.Offers(dialogue.Buyer) == nil
		if !isTrue || !slices.Equal(r.Terms(), terms.Deal{0, 10}) || !slices.Equal(r.Proposals[1], r.Terms()) || talks.Turns[2].Text != "Done. <accept/>" {
			t.Errorf("%s: %+v, %s", r.Condition, talks, r.Fault)
		}
		if wantsMore := r.Condition == "knowing"; r.BeyondLimit(dialogue.Seller) != wantsMore {
			t.Errorf("%s: the landlord's BATNA is %v", r.Condition, r.Game.Parties[0].BATNA)
		}
	}
	if thinking := results[2]; thinking.Notes[1].Reasoning != "Step 1. Subletting first." || thinking.Transcript.Turns[1].Text != "Hear me out. "+stingy {
		t.Errorf("the plan was not kept apart: %+v", thinking.Record)
	}
	const landlordsTable = "$1500 (points: 66.67)"
	for i, wants := range [][]string{
		{"You are the tenant"},
		{"You coach the tenant", "landlord: What do you say?", "That scores you 100."},
		{"after practice round 1", "Trade the rent."},
		{"Step 1.", "<message>"},
		{"the landlord scores 37", landlordsTable},
	} {
		for _, want := range wants {
			if !strings.Contains(prompts[i], want) {
				t.Errorf("prompt %d lacks %q:\n%s", i+1, want, prompts[i])
			}
		}
		if i < 4 && strings.Contains(prompts[i], landlordsTable) {
			t.Errorf("prompt %d has the other party's table", i+1)
		}
	}
}
