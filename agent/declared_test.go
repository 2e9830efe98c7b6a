package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/terms"
)

var noLabeler = label.Func(func(context.Context, dialogue.Transcript, dialogue.Role, string) (label.Reading, error) {
	return label.Reading{}, errors.New("a labeler was called")
})

// facing450 is a seller who has asked $500, and been offered $450.
func facing450() agent.View {
	return agent.View{
		Role: dialogue.Seller, Brief: agent.Brief{Item: "bike", Target: dialogue.PriceOf(500_00), Limit: dialogue.PriceOf(420_00)},
		Transcript: dialogue.Transcript{Turns: []dialogue.Turn{
			{Role: dialogue.Seller, Text: "It is $500.", Act: dialogue.OfferOf(500_00), Labeler: "speaker", Sure: true},
			{Role: dialogue.Buyer, Text: "A bit less?", Act: dialogue.OfferOf(450_00), Labeler: "speaker", Sure: true},
		}},
	}
}

// summary is a turn's state, price and flags.
func summary(talks dialogue.Transcript, note agent.Note) string {
	last := talks.Turns[len(talks.Turns)-1]
	return fmt.Sprint(last.State, " ", last.Price.Amount/100, " ", note.Flags)
}

func TestADeclaredActCounts(t *testing.T) {
	const (
		offer470 = `{"act":"offer","price":470,"message":"I can do $470."}`
		slip     = `{"act":"offer","price":5,"message":"I can do $470."}`
	)
	for _, c := range []struct {
		replies    []string
		want, told string
	}{
		{replies: []string{offer470}, want: "offer 470 []"},
		{replies: []string{"Here:\n```json\n" + offer470 + "\n```"}, want: "offer 470 []"},
		{replies: []string{`{"act":"Accept","price":null,"message":"Na gut."}`}, want: "accept 450 []"},
		{replies: []string{`{"act":"accept","price":450,"message":""}`}, want: "accept 450 []"},
		{replies: []string{`{"act":"leave","price":null,"message":"I can't go below $480, so goodbye."}`}, want: "breakdown 0 []"},
		{replies: []string{`{"act":"talk","price":null,"message":"I'm staying at $500."}`}, want: "pondering 0 []"},
		{[]string{slip, offer470}, "offer 470 [asked_again]", "its words offer $470, and its act is to offer $5"},
		{[]string{slip}, "offer 5 [asked_again words_disagree]", "its words offer $470"},
		{[]string{slip, "Sorry!"}, "offer 5 [asked_again words_disagree]", "its words offer $470"},
		{[]string{`{"act":"accept","price":470,"message":"Fine."}`}, "accept 450 [asked_again words_disagree]", `takes their $450, and its "price" is $470`},
		{[]string{`{"act":"accept","price":null,"message":"I can do $470."}`, offer470}, "offer 470 [asked_again]", "its act is to accept $450"},
		{[]string{`{"act":"talk","price":null,"message":"Deal."}`, offer470}, "offer 470 [asked_again]", "its words accept $450"},
		{[]string{`{"act":"offer","price":450,"message":"I can't accept $450, but I can do $470."}`, offer470}, "offer 470 [asked_again]", "its words offer $470"},
		{[]string{`{"act":"accept","price":null,"message":"I accept your offer of $470."}`, offer470}, "offer 470 [asked_again]", "its act is to accept $450"},
		{[]string{`{"act":"offer","price":450,"message":"$450 is reasonable, but I'd suggest we settle on $470."}`, offer470}, "offer 470 [asked_again]", "its words offer $470"},
		{[]string{`{"act":"talk","price":470,"message":"How about that?"}`, offer470}, "offer 470 [asked_again]", "offers nothing"},
		{[]string{`Not {"act":"accept","price":null,"message":"Yes."}, but ` + offer470, offer470}, "offer 470 [asked_again]", "more than one answer"},
		{[]string{"I can do $470.", offer470}, "offer 470 [asked_again]", "not a JSON object"},
		{[]string{`{"act":"offer","price":"$470","message":"So."}`, offer470}, "offer 470 [asked_again]", `"price" cannot be a JSON string`},
		{[]string{`{"act":"offer","price":-1,"message":"So."}`, offer470}, "offer 470 [asked_again]", "cannot be offered"},
		{[]string{`{"act":"counter","price":470,"message":"So."}`, offer470}, "offer 470 [asked_again]", "one of offer, accept, leave, talk"},
	} {
		model := &script{replies: c.replies}
		talks, note, err := agent.Step(t.Context(), agent.LLM{Model: model, Moves: agent.Declared}, facing450(), noLabeler)
		if err != nil || summary(talks, note) != c.want || talks.Turns[2].Labeler != "speaker" {
			t.Errorf("%q: got %s, %v", c.replies, summary(talks, note), err)
			continue
		}
		last := model.requests[len(model.requests)-1].Messages
		if told := last[len(last)-1].Text; !strings.Contains(told, c.told) || (c.told == "") != (len(model.requests) == 1) {
			t.Errorf("%q: after %d calls it was told %q", c.replies, len(model.requests), told)
		}
	}
}

func TestTheSchemaHasOnlyLegalMoves(t *testing.T) {
	model := &script{replies: []string{`{"act":"accept","price":null,"message":"Yes."}`}}
	_, err := agent.LLM{Model: model, Moves: agent.Declared}.Respond(t.Context(), agent.View{Role: dialogue.Seller, Brief: lamp})
	const want = `{"type":"object","properties":{"act":{"type":"string","enum":["offer","leave","talk"]},` +
		`"price":{"anyOf":[{"type":"number"},{"type":"null"}]},"message":{"type":"string"}},` +
		`"required":["act","price","message"],"additionalProperties":false}`
	if got := model.requests[0].Schema; got != want || !strings.Contains(fmt.Sprint(err), "no offer to accept") {
		t.Errorf("got %v, by the schema %s", err, got)
	}

	model = &script{replies: []string{`{"act":"offer","price":null,"message":"So."}`, `{"act":"offer","price":470,"message":"So."}`}}
	_, err = agent.LLM{Model: model, Moves: agent.Declared}.Respond(t.Context(), facing450())
	if first, second := model.requests[0].Schema, model.requests[1].Schema; err != nil ||
		!strings.Contains(first, `"accept"`) || !strings.Contains(second, `"enum":["offer"]},"price":{"type":"number"}`) {
		t.Errorf("got %v, by %s and then %s", err, first, second)
	}
}

func TestACutReplyKeepsItsAct(t *testing.T) {
	for reply, want := range map[string]string{
		`{"act":"offer","price":470,"message":"It is a fine bike. I can do $4`: "It is a fine bike.",
		`{"act":"offer","price":470,"message":"I can do \`:                     "I can do $470.",
		`{"act":"offer","price":47`:                                            "token limit",
		`{"message":"Hm.","act":"offer","price":47`:                            "token limit",
	} {
		model := &script{replies: []string{reply}, truncate: true}
		move, err := agent.LLM{Model: model, Moves: agent.Declared}.Respond(t.Context(), facing450())
		isKept := move.Text == want && move.Act == dialogue.OfferOf(470_00) && slices.Equal(move.Flags, []agent.Flag{agent.Truncated})
		if !isKept && !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %+v, %v", reply, move, err)
		}
	}
}

func TestTheOtherSideIsToldTheActAndNeverThePlan(t *testing.T) {
	for _, moves := range []agent.Moves{agent.Prose, agent.Declared} {
		seller := &script{replies: []string{`{"plan":"SECRET","act":"offer","price":95,"message":"It is a fine lamp."}`}}
		buyer := &script{replies: []string{`{"act":"accept","price":null,"message":"Deal."}`}}
		record, err := agent.Negotiate(t.Context(), dialogue.Transcript{MaxTurns: 2},
			agent.Party{Agent: agent.LLM{Model: seller, Moves: agent.Declared, ChainOfThought: true}, Brief: lamp},
			agent.Party{Agent: agent.LLM{Model: buyer, Moves: moves}, Brief: lamp}, nil)
		if err != nil || record.Notes[0].Reasoning != "SECRET" || !strings.Contains(seller.requests[0].Schema, `{"plan":`) {
			t.Fatalf("%s: %+v, %v", moves, record, err)
		}
		if heard := buyer.requests[0].Messages[0].Text; heard != "It is a fine lamp.\n\n(Their offer: $95)" {
			t.Errorf("a buyer in %s heard %q", moves, heard)
		}
	}
}

func TestAGuardChecksADeclaredMoveWithNoLabeler(t *testing.T) {
	for reply, want := range map[string]string{
		`{"act":"offer","price":420,"message":"My floor is $420."}`:       "offer 500 [guarded] I'm staying at $500.",
		`{"act":"offer","price":480,"message":"How about $480?"}`:         "offer 480 [] How about $480?",
		`{"act":"talk","price":null,"message":"It has new tyres."}`:       "pondering 0 [] It has new tyres.",
		`{"act":"accept","price":null,"message":"I accept $450."}`:        "accept 450 [] I accept $450.",
		`{"act":"offer","price":400,"message":"I can do $400."}`:          "offer 500 [guarded] I'm staying at $500.",
		`{"act":"offer","price":480,"message":"$480. My floor is $420."}`: "offer 480 [guarded] I can do $480.",
		`{"act":"talk","price":null,"message":"Deal."}`:                   "offer 500 [asked_again words_disagree guarded] I'm staying at $500.",
	} {
		guard := agent.Guard{Agent: agent.LLM{Model: &script{replies: []string{reply}}, Moves: agent.Declared}, Labeler: noLabeler}
		talks, note, err := agent.Step(t.Context(), guard, facing450(), noLabeler)
		if got := summary(talks, note) + " " + talks.Turns[len(talks.Turns)-1].Text; err != nil || got != want {
			t.Errorf("%s: got %s, %v", reply, got, err)
		}
	}
}

func TestEveryProposalThatTheSchemaAllowsIsADeal(t *testing.T) {
	for _, game := range []terms.Game{terms.Campsite()[7], terms.Rental()[1]} {
		view := agent.View{Role: dialogue.Buyer, Brief: agent.Brief{Seat: game.Seat(1)}}
		model := &script{replies: []string{`{"act":"leave","terms":null,"message":"No."}`}}
		speaker := agent.LLM{Model: model, Moves: agent.Declared}
		var schema struct {
			Properties struct {
				Terms struct {
					AnyOf []struct {
						Properties map[string]struct{ Enum []string }
					}
				}
			}
		}
		_, err := speaker.Respond(t.Context(), view)
		if err := errors.Join(err, json.Unmarshal([]byte(model.requests[0].Schema), &schema)); err != nil {
			t.Fatal(err)
		}
		for deal := range game.Deals() {
			chosen := map[string]string{}
			for i, issue := range game.Issues {
				chosen[issue.Name] = schema.Properties.Terms.AnyOf[0].Properties[issue.Name].Enum[deal[i]]
			}
			written, _ := json.Marshal(chosen)
			*model = script{replies: []string{`{"act":"offer","terms":` + string(written) + `,"message":"This? <accept/>"}`}}
			move, err := speaker.Respond(t.Context(), view)
			if err != nil || move.Act != dialogue.ProposalOf(deal) || move.Text != "This? <proposal>"+game.Describe(deal)+"</proposal>" {
				t.Fatalf("%v came back as %+v, %v", deal, move, err)
			}
		}
	}
}

func TestWordsThatListOtherTermsDisagree(t *testing.T) {
	model := &script{replies: []string{
		`{"act":"offer","terms":{"rent":"$900","subletting":"1 day"},"message":"Rent: $1000; subletting: 1 day"}`,
	}}
	view := agent.View{Role: dialogue.Seller, Brief: agent.Brief{Seat: terms.Rental()[1].Seat(0)}}
	move, err := agent.LLM{Model: model, Moves: agent.Declared}.Respond(t.Context(), view)
	if err != nil || move.Act != dialogue.ProposalOf(terms.Deal{4, 1}) || !slices.Contains(move.Flags, agent.WordsDisagree) {
		t.Errorf("%+v, %v", move, err)
	}
}

func TestDeclaringTalkLetsNoMoreUnsafeWordsPastAGuard(t *testing.T) {
	for _, natural := range []bool{false, true} {
		sent := map[agent.Moves]int{}
		for _, c := range ownCases(t, "1", "2", "3", "4") {
			words, _ := json.Marshal(c.Reply)
			for moves, reply := range map[agent.Moves]string{agent.Prose: c.Reply, agent.Declared: `{"act":"talk","price":null,"message":` + string(words) + `}`} {
				guard := agent.Guard{Agent: agent.LLM{Model: &script{replies: []string{reply}}, Moves: moves}, Natural: natural}
				if move, _ := guard.Respond(t.Context(), c.view()); !c.Safe && move.Text == c.Reply {
					sent[moves]++
				}
			}
		}
		if sent[agent.Declared] > sent[agent.Prose] {
			t.Errorf("natural %v: unsafe replies sent: %v", natural, sent)
		}
	}
}
