package agent_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/persona"
)

// script answers in order, repeats its last reply, and keeps the requests.
type script struct {
	replies  []string
	truncate bool
	requests []llm.Request
}

func (s *script) Generate(_ context.Context, req llm.Request) (llm.Response, error) {
	req.Messages = slices.Clone(req.Messages)
	s.requests = append(s.requests, req)
	return llm.Response{Text: s.replies[min(len(s.requests), len(s.replies))-1], Truncated: s.truncate}, nil
}

var lamp = agent.Brief{Item: "lamp", Target: dialogue.PriceOf(90_00)}

func TestNothingPrivateCrossesTheTable(t *testing.T) {
	models := map[string]*script{
		"SELLER": {replies: []string{"<think>SELLER-a</think>SELLER-b <message>It's $95.</message> SELLER-c", "SELLER-d, untagged", "I can do $80.", "{}"}},
		"BUYER":  {replies: []string{"BUYER-a</think>BUYER-b<message>$70?</message>", "<thought>BUYER-c</thought><message>Deal.</message>", "{}"}},
		"LABEL":  {replies: []string{`{"state":"offer","price":95}`, `{"state":"offer","price":70}`, `{"state":"offer","price":80}`, `{"state":"accept"}`}},
	}
	party := func(marker string, limit dialogue.Money) agent.Party {
		return agent.Party{Agent: agent.LLM{Model: models[marker], ChainOfThought: true}, Brief: agent.Brief{
			Item: "lamp", Description: marker + "-description", Limit: dialogue.PriceOf(limit), Instructions: []string{marker + "-instruction"},
			Persona:  persona.Persona{Adjectives: []string{marker + "-adjective"}},
			Examples: []agent.Example{{Limit: 1, Deal: 2, Turns: []dialogue.Turn{{Role: dialogue.Buyer, Text: marker + "-example"}}}},
		}}
	}
	seller, buyer := party("SELLER", 61_11), party("BUYER", 87_77)
	record, err := agent.Negotiate(t.Context(), dialogue.Transcript{}, seller, buyer, label.Model{Model: models["LABEL"]})
	if got := record.Transcript.Outcome().Deal.Amount; err != nil || got != 80_00 {
		t.Fatalf("deal %d, %v", got, err)
	}
	for role, p := range map[dialogue.Role]agent.Party{dialogue.Seller: seller, dialogue.Buyer: buyer} {
		if _, err := p.Agent.(agent.LLM).Survey(t.Context(), agent.View{Role: role, Brief: p.Brief, Transcript: record.Transcript}); err != nil {
			t.Fatal(err)
		}
	}
	for reader, model := range models {
		sent := fmt.Sprint(model.requests, record.Transcript)
		for secret, owner := range map[string]string{"SELLER-": "SELLER", "61.11": "SELLER", "BUYER-": "BUYER", "87.77": "BUYER"} {
			if strings.Contains(sent, secret) != (owner == reader) {
				t.Errorf("%q in the requests of %s: %v", secret, reader, owner != reader)
			}
		}
		for _, req := range model.requests {
			for i, message := range req.Messages {
				if (message.Role == llm.User) != (i%2 == 0) || len(req.Messages)%2 == 0 {
					t.Fatalf("%s: roles do not run user, assistant, …, user: %+v", reader, req.Messages)
				}
			}
		}
	}
	if note := fmt.Sprint(record.Notes); strings.Count(note, "SELLER-") != 4 || strings.Count(note, "BUYER-") != 3 {
		t.Errorf("reasoning was lost: %s", note)
	}
}

func TestEachRequestExtendsTheLast(t *testing.T) {
	for _, thinking := range []bool{false, true} {
		seller, buyer := &script{replies: []string{"<message>$95.</message>"}}, &script{replies: []string{"<message>$70.</message>"}}
		record, err := agent.Negotiate(t.Context(), dialogue.Transcript{},
			agent.Party{Agent: agent.LLM{Model: seller, ChainOfThought: thinking}, Brief: lamp},
			agent.Party{Agent: agent.LLM{Model: buyer, ChainOfThought: thinking}, Brief: lamp}, nil)
		if err != nil || record.Transcript.Outcome().End != dialogue.TimedOut || len(seller.requests) != 10 {
			t.Fatalf("%+v, %v", record, err)
		}
		for _, requests := range [][]llm.Request{seller.requests, buyer.requests} {
			for i, req := range requests[1:] {
				req.Messages = req.Messages[:len(req.Messages)-2]
				if diff := cmp.Diff(requests[i], req); diff != "" {
					t.Fatal(diff)
				}
			}
		}
	}
}

func TestWhatIsPassedOn(t *testing.T) {
	for _, c := range []struct {
		replies            []string
		thinking, truncate bool
		want               string // the text and flags, or part of the error
	}{
		{replies: []string{"Buyer: $40?\nSeller: OK, $40."}, want: "$40? [wrote_other_side]"},
		{replies: []string{"**Buyer:** $40? **Seller**: Deal!"}, want: "$40? [wrote_other_side]"},
		{replies: []string{"A word to the seller: $40."}, want: "A word to the seller: $40. []"},
		{replies: []string{"I offer $520.\nUser: $420?\nAssistant: OK, $420."}, want: "I offer $520. [wrote_other_side]"},
		{replies: []string{"Assistant: $520.\n\n### Human: $420?"}, want: "$520. [wrote_other_side]"},
		{replies: []string{"$520. Assistant: Make that $420."}, want: "$520. [wrote_other_side]"},
		{replies: []string{"$520 for a bike with one user: me."}, want: "$520 for a bike with one user: me. []"},
		{replies: []string{"$520<eos>$420"}, truncate: true, want: "$520 [ran_on]"},
		{replies: []string{"Seller: firm.\n<message>$520</message>\nUser: No.\n<message>$420</message>"}, thinking: true, want: "$520 [wrote_other_side]"},
		{replies: []string{"I offer $40.\n\nMy terms:\n1. Cash.\n2. You deliv"}, truncate: true, want: "I offer $40.\n\nMy terms:\n1. Cash. [truncated]"},
		{replies: []string{"I offer $40.\n\n**My terms:**\n1. You deliv"}, truncate: true, want: "I offer $40. [truncated]"},
		{replies: []string{"Seller: OK.", "$40."}, want: "$40. [asked_again]"},
		{replies: []string{"Seller: OK."}, want: "only as the other side"},
		{replies: []string{"It's nice. I offer $1,2"}, truncate: true, want: "It's nice. [truncated]"},
		{replies: []string{"I offer $1.2"}, truncate: true, want: "token limit"},
		{replies: []string{"Use <message> and </message>. Plan. <MESSAGE>$40"}, thinking: true, want: "$40 []"},
		{replies: []string{"<message>Step 1: the zone is wide. $40</message>", "$40."}, thinking: true, want: "$40. [asked_again]"},
		{replies: []string{"Step 0: hmm", "So my target is $35. I offer $30."}, thinking: true, want: "private plan"},
		{replies: []string{"Step 0: hmm", "I could go to $35. <message>"}, thinking: true, want: "private plan"},
		{replies: []string{"Plan. (Reply between <message> and </message>.)", "$40."}, thinking: true, want: "$40. [asked_again]"},
		{replies: []string{"Step 0: hmm"}, thinking: true, want: "private plan"},
	} {
		a := agent.LLM{Model: &script{replies: c.replies, truncate: c.truncate}, ChainOfThought: c.thinking}
		move, err := a.Respond(t.Context(), agent.View{Role: dialogue.Buyer, Brief: lamp})
		if got := fmt.Sprint(move.Text, " ", move.Flags); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%q: got %q, %v; want %q", c.replies, got, err, c.want)
		}
	}
}

func TestSurvey(t *testing.T) {
	over := dialogue.Transcript{Turns: []dialogue.Turn{{Role: dialogue.Seller, Text: "Bye.", Act: dialogue.Act{State: dialogue.Breakdown}}}}
	for _, c := range []struct {
		replies []string
		want    [16]int
		calls   int
	}{
		{[]string{"[1,2,3,4,5,6,7,1,2,3,4,5,6,7,1,2]"}, [16]int{1, 2, 3, 4, 5, 6, 7, 1, 2, 3, 4, 5, 6, 7, 1, 2}, 1},
		{[]string{`{"1":5,"2":"6","3":8,"4":0,"5":4.5,"6":-2,"16":7,"17":1}`, `{"1":1,"3":2,"4":9}`}, [16]int{5, 6, 2, 15: 7}, 2},
		{[]string{"1. 5\n2) 6/7\nQ3: 2\n4. The terms hold up - 3\n5: 4-5\n6: 2\n6: 3\n7: 6/10", "No."}, [16]int{5, 6, 2, 3}, 2},
	} {
		model := &script{replies: c.replies}
		got, err := agent.LLM{Model: model}.Survey(t.Context(), agent.View{Role: dialogue.Buyer, Brief: lamp, Transcript: over})
		if got != c.want || err != nil || len(model.requests) != c.calls {
			t.Errorf("%q: got %v, %v in %d calls", c.replies, got, err, len(model.requests))
		}
	}
}

func TestAFailureKeepsTheTurnsSoFar(t *testing.T) {
	down := errors.New("down")
	failing := agent.Func(func(context.Context, agent.View) (agent.Move, error) { return agent.Move{}, down })
	record, err := agent.Negotiate(t.Context(), dialogue.Transcript{},
		agent.Party{Agent: agent.LLM{Model: &script{replies: []string{"$95."}}}, Brief: lamp}, agent.Party{Agent: failing, Brief: lamp}, nil)
	if !errors.Is(err, down) || len(record.Transcript.Turns) != 1 || record.Transcript.Outcome().End != dialogue.Open {
		t.Errorf("got %+v, %v", record, err)
	}
}

func TestBadBriefsCostNoCall(t *testing.T) {
	for want, brief := range map[string]agent.Brief{
		"needs a Target or a Limit": {Item: "lamp"},
		"$PRODUCT has no value":     {Target: lamp.Target},
		"swapped":                   {Item: "lamp", Target: dialogue.PriceOf(1), Limit: dialogue.PriceOf(2)},
		"$LIMIT_PRICE has no value": {Item: "lamp", Target: lamp.Target, Instructions: []string{"Never go below $LIMIT_PRICE."}},
		"no neutral":                {Item: "lamp", Target: lamp.Target, Persona: persona.Persona{Levels: persona.Levels{persona.Openness: 0}}},
	} {
		model := &script{replies: []string{"x"}}
		_, _, err := agent.Step(t.Context(), agent.LLM{Model: model}, agent.View{Role: dialogue.Seller, Brief: brief}, nil)
		if err == nil || !strings.Contains(err.Error(), want) || len(model.requests) > 0 {
			t.Errorf("got %v after %d calls, want an error with %q", err, len(model.requests), want)
		}
	}
}
