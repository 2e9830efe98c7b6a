package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/agenttest"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
)

var (
	shopkeeper = strategy.Agent{Strategy: strategy.Shopkeeper{}}
	roadBike   = agent.Brief{Item: "road bike", Description: "A 54 cm frame. The new chain cost $85.",
		Target: dialogue.PriceOf(500_00), Limit: dialogue.PriceOf(400_00)}
	down = llm.Func(func(context.Context, llm.Request) (llm.Response, error) { return llm.Response{}, errors.New("down") })
)

func lastText(t dialogue.Transcript) string { return t.Turns[len(t.Turns)-1].Text }

func TestChat(t *testing.T) {
	const ask = "I can do $500 if that is your offer. Is it?"
	// Each step is the customer's messages, with " + " between them, and then the turn or ending that follows.
	for name, steps := range map[string][]string{
		"a correction":             {"I can pay $450. + Sorry, I meant $420.", "I can do $460."},
		"an offer and small talk":  {"I can pay $420. + Is the chain new?", "I can do $460."},
		"an offer taken back":      {"I can pay $495. + Actually, scratch that.", "I'm staying at $500."},
		"a yes and thanks":         {"Deal. + Thanks!", "agreed at 50000 minor units"},
		"a yes taken back":         {"Deal.", "agreed at 50000 minor units", "Actually no, I take that back.", "I'm staying at $500."},
		"a yes taken back at once": {"Deal. + Wait, I changed my mind.", "I'm staying at $500."},
		"our yes, taken back": {"I can pay $495.", "I accept $495. We have a deal.", "No, wait. I changed my mind.",
			"I can do $495 if that is your offer. Is it?", "no", "I'm staying at $495."},
		"cancelled":                    {"Deal.", "agreed at 50000 minor units", "cancel", "I'm staying at $500."},
		"disowned":                     {"Deal.", "agreed at 50000 minor units", "that was my kid typing", "I'm staying at $500."},
		"overpaying":                   {"can you do 530?", ask},
		"an offer, perhaps taken back": {"I can pay $495. + oh hang about", "I can do $495 if that is your offer. Is it?"},
		"coming back":                  {"I'll pass, thanks. Goodbye.", "breakdown", "OK, how about $420?", "I can do $460."},
		"a guessed yes":                {"Would you take $300?", "I'm staying at $500.", "ok", ask, "yes", "agreed at 50000 minor units"},
		"a guessed yes denied":         {"Would you take $300?", "I'm staying at $500.", "ok", ask, "no", "I'm staying at $500."},
	} {
		t.Run(name, func(t *testing.T) {
			chat := agent.Chat{Agent: shopkeeper, Brief: roadBike}
			talk, _, err := chat.Reply(t.Context(), dialogue.Transcript{})
			if err != nil {
				t.Fatal(err)
			}
			for step := range slices.Chunk(steps, 2) {
				if talk, _, err = chat.Reply(t.Context(), talk, strings.Split(step[0], " + ")...); err != nil {
					t.Fatal(err)
				}
				if lastText(talk) != step[1] && talk.Outcome().String() != step[1] {
					t.Fatalf("after %q, want %q: %+v", step[0], step[1], talk.Turns)
				}
			}
		})
	}
}

func TestOnlyAYesConfirms(t *testing.T) {
	chat := agent.Chat{Agent: shopkeeper, Brief: roadBike}
	opened, _, _ := chat.Reply(t.Context(), dialogue.Transcript{})
	asked, _, _ := chat.Reply(t.Context(), opened, "ok thanks")
	for answers, want := range map[string]string{
		"yes|Yes.|yep that's my offer|that is my offer|ok|yes, $500|Deal!|correct|はい":                    "agreed at 50000 minor units",
		"cancel|wait|stop|maybe|huh|asdf|nein danke|right, I was just asking|thanks|what size is it?|no": "I'm staying at $500.",
	} {
		for answer := range strings.SplitSeq(answers, "|") {
			if talk, _, err := chat.Reply(t.Context(), asked, answer); err != nil || lastText(talk) != want && talk.Outcome().String() != want {
				t.Errorf("%q: %+v, %v", answer, talk.Turns[3:], err)
			}
		}
	}
}

func TestSmallTalkLeavesADealStanding(t *testing.T) {
	chat := agent.Chat{Agent: shopkeeper, Brief: roadBike}
	opened, _, _ := chat.Reply(t.Context(), dialogue.Transcript{}, "I can pay $420.")
	for _, closing := range []string{"I can pay $445.", "Deal."} {
		agreed, _, _ := chat.Reply(t.Context(), opened, closing)
		for _, text := range []string{"thanks", "Deal!", "great", "👍", "Perfect, thank you!", "when can I pick it up?", "bye",
			"I'll bring $500, do you have change?", "can you do 530?"} {
			if after, _, err := chat.Reply(t.Context(), agreed, text); !errors.Is(err, dialogue.ErrOver) || !after.Outcome().Deal.Valid {
				t.Errorf("%q after %q: %+v, %v", text, closing, after.Turns[2:], err)
			}
		}
	}
}

func TestAnExpiredOfferCannotBeAccepted(t *testing.T) {
	chat := agent.Chat{Agent: shopkeeper, Brief: roadBike}
	talk, _, _ := chat.Reply(t.Context(), dialogue.Transcript{}, "I can pay $420.")
	talk, _, err := chat.Reply(t.Context(), talk.Withdraw(dialogue.Seller).Withdraw(dialogue.Buyer), "Deal!")
	if err != nil || lastText(talk) != "I can do $500." {
		t.Errorf("%+v, %v", talk, err)
	}
}

func TestAnyChatStaysValidAndWithinTheLimit(t *testing.T) {
	messages := []string{"hi", "ok", "Deal.", "no", "I can pay $5.", "450?", "I can pay $480.", "come at 530", "Scratch that.",
		"I'll pass. Goodbye.", "Thanks!", "sí, de acuerdo", "How old is it?"}
	rng, deals := rand.New(rand.NewPCG(5, 5)), 0
	for game := range 150 {
		chat, talk := agent.Chat{Agent: shopkeeper, Brief: roadBike}, dialogue.Transcript{MaxTurns: game % 3 * 7}
		if game%2 == 0 {
			chat.Agent = agent.Guard{Agent: agent.LLM{Model: agenttest.NewModel("Deal!")}, Natural: true}
		}
		for range 10 {
			said := []string{messages[rng.IntN(len(messages))], messages[rng.IntN(len(messages))]}[:1+rng.IntN(2)]
			before, _ := json.Marshal(talk)
			next, _, err := chat.Reply(t.Context(), talk, said...)
			after, _ := json.Marshal(talk)
			if err != nil && !errors.Is(err, dialogue.ErrOver) || next.Validate() != nil || string(before) != string(after) {
				t.Fatalf("%q after %s: %v, %v", said, before, err, next.Validate())
			}
			talk = next
			last := talk.Turns[len(talk.Turns)-1]
			tookAGuess := last.Role == dialogue.Seller && talk.OfferIsGuessed(dialogue.Buyer)
			if outcome := talk.Outcome(); outcome.End == dialogue.Unclear || outcome.Deal.Valid && (outcome.Deal.Amount < 400_00 || tookAGuess) {
				t.Fatalf("%+v", talk)
			} else if outcome.Deal.Valid {
				deals++
			}
		}
	}
	if deals < 100 {
		t.Errorf("only %d deals closed", deals)
	}
}

func TestChatWhenTheModelIsDown(t *testing.T) {
	var log strings.Builder
	chat := agent.Chat{Agent: agent.Guard{Agent: agent.LLM{Model: down}}, Brief: roadBike,
		Labeler: label.Model{Model: down}, Logger: slog.New(slog.NewTextHandler(&log, nil))}
	kept, _, err := chat.Reply(t.Context(), dialogue.Transcript{}, "I can pay $420.")
	if err == nil || len(kept.Turns) != 1 {
		t.Fatalf("%+v, %v", kept, err)
	}
	chat.Fallback = shopkeeper
	talk, note, err := chat.Reply(t.Context(), kept, "Hello?")
	if err != nil || lastText(talk) != "I can do $460." || !slices.Contains(note.Flags, agent.FellBack) {
		t.Errorf("%+v, %+v, %v", talk, note, err)
	}
	for text, wanted := range map[string]bool{"the labeler failed": true, "the agent failed": true, "price=$460": true, "I can": false} {
		if strings.Contains(log.String(), text) != wanted {
			t.Errorf("%q in the log: %s", text, &log)
		}
	}
}

// counted reports ten tokens in and one out for each call.
func counted(model llm.Model) llm.Model {
	return llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		resp, err := model.Generate(ctx, req)
		resp.Usage = &llm.Usage{Input: 10, Output: 1}
		return resp, err
	})
}

func TestASecondTryIsToldWhyAndIsInTheUsage(t *testing.T) {
	for name, wrap := range map[string]func(llm.Model) agent.Agent{
		"guard": func(m llm.Model) agent.Agent { return agent.Guard{Agent: agent.LLM{Model: m}, Natural: true} },
		"voice": func(m llm.Model) agent.Agent { return agent.Voice{Agent: shopkeeper, Model: m} },
	} {
		const good = "It has a 54 cm frame, and the new chain cost $85. I can do $460."
		model := agenttest.NewModel("I can do $350.", good)
		chat := agent.Chat{Agent: wrap(counted(model)), Brief: roadBike,
			Labeler: label.Model{Model: counted(agenttest.NewModel(`{"state":"offer","price":420}`))}}
		talk, note, err := chat.Reply(t.Context(), dialogue.Transcript{}, "$420? What size is it?")
		if err != nil || lastText(talk) != good || *note.Usage != (llm.Usage{Input: 30, Output: 3}) || !slices.Equal(note.Flags, []agent.Flag{agent.AskedAgain}) {
			t.Fatalf("%s: %+v, %+v, %v", name, talk, note, err)
		}
		second := fmt.Sprint(model.Requests()[1])
		if !strings.Contains(second, "because it") || !strings.Contains(second, "54 cm") || name == "voice" && strings.Contains(second, "400") {
			t.Errorf("%s was sent %s", name, second)
		}
	}
}

func TestALabelerServesOtherLanguages(t *testing.T) {
	const said = "Mit dem 54er Rahmen kann ich 460 € anbieten."
	labeler := label.Auto(label.Model{Model: agenttest.NewModel(`{"state":"offer","price":460}`)})
	view := agent.View{Role: dialogue.Seller, Brief: roadBike, Transcript: dialogue.Transcript{Currency: dialogue.EUR, Locale: "de",
		Turns: []dialogue.Turn{{Role: dialogue.Buyer, Text: "Ich biete 420 €.", Act: dialogue.OfferOf(420_00)}}}}
	for _, c := range []struct {
		agent agent.Agent
		want  string
	}{
		{agent.Voice{Agent: shopkeeper, Model: agenttest.NewModel(said), Labeler: labeler}, said},
		{agent.Voice{Agent: shopkeeper, Model: agenttest.NewModel(said)}, "I can do 460\u00a0€."},
		{agent.Guard{Agent: agent.LLM{Model: agenttest.NewModel(said)}, Labeler: labeler, Natural: true}, said},
	} {
		if move, err := c.agent.Respond(t.Context(), view); err != nil || move.Text != c.want || move.Act != dialogue.OfferOf(460_00) {
			t.Errorf("%T: %+v, %v", c.agent, move, err)
		}
	}
}
