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
	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

var (
	shopkeeper = strategy.Agent{Strategy: strategy.Shopkeeper{}}
	roadBike   = agent.Brief{Item: "road bike", Description: "A 54 cm frame. The new chain cost $85.",
		Target: dialogue.PriceOf(500_00), Limit: dialogue.PriceOf(400_00)}
	down = llm.Func(func(context.Context, llm.Request) (llm.Response, error) { return llm.Response{}, errors.New("down") })
)

func lastText(t dialogue.Transcript) string { return t.Turns[len(t.Turns)-1].Text }

const (
	asListed = "That is for the item as listed, with nothing added."
	asks     = " " + asListed + ` Is it a deal? A plain "yes" will do.`
	asks480  = "I can do $480." + asks
	deal480  = "We have a deal at $480."
	stands   = deal480 + ` To call it off, write "cancel".`
	isOff    = "The deal is off."
)

// at480 returns a seller who has just come down to $480.
func at480(t *testing.T) (agent.Chat, dialogue.Transcript) {
	brief := agent.Brief{Item: "bike", Target: dialogue.PriceOf(520_00), Limit: dialogue.PriceOf(410_00)}
	chat := agent.Chat{Agent: shopkeeper, Brief: brief}
	talk := send(t, chat, send(t, chat, dialogue.Transcript{}), "Would you take $430?")
	if lastText(talk) != "I can do $480." {
		t.Fatalf("%+v", talk)
	}
	return chat, talk
}

// send fails the test on any error but the one that says a deal stands.
func send(t *testing.T, chat agent.Chat, talk dialogue.Transcript, messages ...string) dialogue.Transcript {
	t.Helper()
	talk, _, err := chat.Reply(t.Context(), talk, messages...)
	if dealStands := errors.Is(err, dialogue.ErrOver) && talk.Outcome().Deal.Valid; err != nil && !dealStands {
		t.Fatalf("%q: %v", messages, err)
	}
	if err := talk.Validate(); err != nil {
		t.Fatalf("%q: %v", messages, err)
	}
	return talk
}

// follow takes pairs of the person's messages, with " + " between those in a row, and the answer that is wanted.
func follow(t *testing.T, chat agent.Chat, talk dialogue.Transcript, steps ...string) dialogue.Transcript {
	t.Helper()
	for step := range slices.Chunk(steps, 2) {
		talk = send(t, chat, talk, strings.Split(step[0], " + ")...)
		isDeal := talk.Outcome().Deal.Valid
		if got := lastText(talk); got != step[1] || isDeal != strings.Contains(step[1], "We have a deal") {
			t.Fatalf("in %q, %q gave %q and %v", steps, step[0], got, talk.Outcome())
		}
	}
	return talk
}

func TestOnlyAWholeYesIsADeal(t *testing.T) {
	chat, offered := at480(t)
	for _, yes := range []string{"yes", "ok 480", "sounds good", "👍", "👍🏽", "480", "Deal! When can I pick it up?", "I’ll take it"} {
		follow(t, chat, offered, yes, deal480)
	}
	for _, unclear := range []string{
		"ok", "480?", "deal?", "I want it cheaper", "I'd like to take it for a test ride.", "ill take the bus", "yes no",
		"ill take it if u deliver", "480 shipped", "sure...", "yes 🙄", "yeah right", "480 euros", "4800", "deal #1",
		"come on man, 480", "wait 480", "really 480", "is 480 ok", "well done", "ill buy it later",
	} {
		talk := send(t, chat, offered, unclear)
		if talk.Outcome().Deal.Valid || !strings.HasSuffix(lastText(talk), "$480."+asks) {
			t.Errorf("%q: %+v", unclear, talk.Turns[3:])
		}
	}
	asked := follow(t, chat, offered, "ill take it if u deliver", asks480)
	for answer := range strings.SplitSeq("yes|ok|yep that's my offer|that is my offer|yes, $480|correct|はい|sí", "|") {
		follow(t, chat, asked, answer, deal480)
	}
	for answer := range strings.SplitSeq("yeah right lol|cancel|wait|maybe|ok thanks|no|no 480|yes if u deliver|nein danke", "|") {
		if talk := send(t, chat, asked, answer); talk.Outcome().Deal.Valid {
			t.Errorf("%q made a deal", answer)
		}
	}
}

func TestChat(t *testing.T) {
	const holds = "I'm staying at $480."
	for name, steps := range map[string][]string{
		"a condition":                  {"475 in 3 instalments", "I can do $475." + asks, "yes", "We have a deal at $475."},
		"a condition that follows":     {"deal + if you deliver", asks480},
		"a condition that leads":       {"can you deliver? + deal", asks480},
		"an offer and a quick yes":     {"475 + deal", "I can do $475." + asks},
		"a no and a quick yes":         {"too much + yeah", asks480},
		"a yes and plans":              {"deal + I can come Saturday", deal480},
		"a time after a deal":          {"deal", deal480, "can you do 6?", stands, "sorry make that 7", stands},
		"an apology after calling off": {"deal", deal480, "cancel", isOff, "sorry about that", isOff, "ok", isOff},
		"an ok that is a goodbye":      {"ok let me think", holds, "👍", asks480},
		"a thumb after a goodbye":      {"no thanks", holds, "bye", holds, "ok 👍", asks480},
		"a starred correction":         {"460", "I can do $470.", "*400", "I'm staying at $470.", "450", "I can do $465."},
		"a no and an offer":            {"no 450", "I can do $465."},
		"a slip":                       {"475", "I accept $475. We have a deal.", "sorry typo i meant 440", isOff + " I can do $470."},
		"a slip, mended at once":       {"I can pay $470. + Sorry, I meant $440.", "I can do $470."},
		"an offer and a question":      {"I can pay $440. + Is the chain new?", "I can do $470.", "yes", "I can do $470." + asks},
		"an offer taken back":          {"I can pay $475. + Actually, scratch that.", holds},
		"an offer, perhaps":            {"I can pay $475. + oh hang about", "I can do $475." + asks},
		"a question":                   {"is it 21 inches", holds, "👍", asks480},
		"a question with a number":     {"top tube 450?", holds + asks},
		"a yes after a no":             {"no", holds, "👍", asks480},
		"a yes and thanks":             {"Deal. + Thanks!", deal480},
		"a yes taken back at once":     {"Deal. + Wait, I changed my mind.", holds},
		"a deal called off":            {"deal", deal480, "changed my mind", isOff, "ok thanks", isOff, "👍", isOff},
		"called off, and taken up":     {"deal", deal480, "cancel", isOff, "actually I'll take it", asks480, "y", deal480},
		"our yes called off":           {"475", "I accept $475. We have a deal.", "cancel", isOff, "still got it?", holds},
		"a better deal sought":         {"deal", deal480, "No, wait. How about $440?", isOff + " I can do $470."},
		"a deal, perhaps called off":   {"deal", deal480, "that was my kid typing", stands, "cancel", isOff},
		"leaving and coming back":      {"I'll pass, thanks. Goodbye.", isOff, "OK, how about $440?", "I can do $470."},
	} {
		t.Run(name, func(t *testing.T) {
			chat, offered := at480(t)
			follow(t, chat, offered, steps...)
		})
	}
}

func TestAButtonActsInAGame(t *testing.T) {
	game := terms.Rental()[1]
	chat := agent.Chat{Agent: strategy.Agent{Strategy: strategy.Trader{}}, Brief: agent.Brief{Seat: game.Seat(0)}}
	talk, _, err := chat.Reply(t.Context(), dialogue.Transcript{MaxTurns: 10})
	if err == nil {
		talk, _, err = chat.Act(t.Context(), talk, dialogue.Act{State: dialogue.Accept})
	}
	if err != nil || talk.Outcome().End != dialogue.Agreed {
		t.Errorf("%+v, %v", talk, err)
	}
}

func TestAFirstMessage(t *testing.T) {
	seller := agent.Chat{Agent: shopkeeper, Brief: roadBike}
	follow(t, seller, dialogue.Transcript{}, "I can pay $4500", "I can do $500."+asks)
	follow(t, seller, dialogue.Transcript{}, "490", "I accept $490. We have a deal.",
		"sorry typo i meant 390", isOff+" I can do $485.", "420", "I can do $455.")

	jacket := agent.Brief{Item: "jacket", Target: dialogue.PriceOf(28_00), Limit: dialogue.PriceOf(20_00)}
	follow(t, agent.Chat{Agent: shopkeeper, Brief: jacket}, dialogue.Transcript{Currency: dialogue.GBP},
		"hi", "I can do £28.", "pit to pit 21?", "I'm staying at £28."+asks, "would you do 22?", "I can do £25.")

	wanted := agent.Brief{Item: "desk", Target: dialogue.PriceOf(350_00), Limit: dialogue.PriceOf(400_00)}
	buyer := agent.Chat{Agent: shopkeeper, Role: dialogue.Buyer, Brief: wanted}
	opened := follow(t, buyer, dialogue.Transcript{Asking: dialogue.PriceOf(300_00)}, "hello", "I can do $300.")
	follow(t, buyer, opened, "sorry its sold", isOff)
	follow(t, buyer, opened, "it's yours", "We have a deal at $300.")
	if talk := send(t, buyer, opened, "sold"); talk.Outcome().Deal.Valid {
		t.Error(`a seller's "sold" may mean that it is gone, and made a deal`)
	}
}

func TestSmallTalkLeavesADealStanding(t *testing.T) {
	chat, offered := at480(t)
	for _, closing := range []string{"I can pay $475.", "Deal."} {
		agreed := send(t, chat, offered, closing)
		for _, text := range []string{"thanks", "Deal!", "👍", "when can I pick it up?", "bye", "I can come Saturday", "6",
			"im running late", "my name is Sam", "never mind", "no thanks", "cancel saturday", "can you do 530?"} {
			after, _, err := chat.Reply(t.Context(), agreed, text)
			isKept := after.Turns[len(after.Turns)-2].Text == text && after.Validate() == nil
			if !errors.Is(err, dialogue.ErrOver) || after.Outcome() != agreed.Outcome() || !isKept {
				t.Errorf("%q after %q: %+v, %v", text, closing, after.Turns[3:], err)
			}
		}
	}
}

func TestButtons(t *testing.T) {
	accept := func(price dialogue.Money) dialogue.Act {
		return dialogue.Act{State: dialogue.Accept, Price: dialogue.PriceOf(price)}
	}
	chat, talk := at480(t)
	for _, step := range []struct {
		act  dialogue.Act
		want string
	}{
		{accept(520_00), "the price is now $480, not $520"},
		{dialogue.OfferOf(-1), "a price of -1 minor units is outside 1 to " + fmt.Sprintf("%d", dialogue.MaxMoney)},
		{dialogue.OfferOf(4400_00), asks480},
		{dialogue.OfferOf(440_00), "I can do $470."},
		{accept(470_00), "We have a deal at $470."},
		{accept(470_00), dialogue.ErrOver.Error()},
		{dialogue.Act{State: dialogue.Breakdown}, isOff},
		{dialogue.Act{State: dialogue.Accept}, "We have a deal at $470."},
	} {
		next, _, err := chat.Act(t.Context(), talk, step.act)
		got := lastText(next)
		if talk = next; err != nil {
			got = err.Error()
		}
		if got != step.want || talk.Validate() != nil {
			t.Fatalf("%+v gave %q, and not %q", step.act, got, step.want)
		}
	}
	if _, _, err := chat.Act(t.Context(), dialogue.Transcript{}, accept(480_00)); err == nil {
		t.Error("a price that was never offered was accepted")
	}
}

func TestADealAtTheCapCanBeCalledOff(t *testing.T) {
	chat, talk := at480(t)
	talk.MaxTurns = 4
	if talk = send(t, chat, talk, "deal"); !talk.Outcome().Deal.Valid {
		t.Fatalf("%+v", talk)
	}
	if talk = send(t, chat, talk, "cancel"); talk.Outcome().Deal.Valid {
		t.Errorf("%+v", talk)
	}
}

func TestAChatKeepsToItsAgentsLanguage(t *testing.T) {
	japanese, _ := prompt.Builtin("ja")
	chat := agent.Chat{Agent: strategy.Agent{Strategy: strategy.Shopkeeper{}, Wording: japanese}, Brief: roadBike}
	talk := send(t, chat, send(t, chat, send(t, chat, dialogue.Transcript{}), "その値段なら買ってもいいかな"), "はい、お願いします")
	if got := lastText(talk); got != "$500で交渉成立です。" {
		t.Errorf("%+v", talk)
	}

	// This translation has only the sentences of a strategy.
	turkish, _ := prompt.Wording{}.With(map[string]string{
		"say_offer": "$PRICE olur.", "say_confirm": "Teklifiniz $PRICE mi?", "say_accept": "$PRICE, anlaştık.",
	})
	chat.Agent = strategy.Agent{Strategy: strategy.Shopkeeper{}, Wording: turkish}
	chat.Labeler = label.Model{Model: agenttest.NewModel(`{"state":"accept"}`)}
	asked := send(t, chat, send(t, chat, dialogue.Transcript{Locale: "tr"}), "tamamdır")
	if agreed := send(t, chat, asked, "aynen öyle"); !strings.HasPrefix(lastText(asked), "Teklifiniz") ||
		!agreed.Outcome().Deal.Valid || !strings.HasSuffix(lastText(agreed), "anlaştık.") {
		t.Errorf("%+v", agreed)
	}
}

func TestAVoiceInAChat(t *testing.T) {
	const (
		fact     = "It's in good shape, battery 88%. I'm staying at $480."
		question = "No delivery, sorry. Shall we shake on $480?"
		place    = "Come to 12 High Street. We're agreed at $480."
	)
	chat, talk := at480(t)
	chat.Brief.Description = "An e-bike, battery 88%. Collect it from 12 High Street."
	chat.Agent = agent.Voice{Agent: shopkeeper, Model: agenttest.NewModel(
		fact, "It's $480. Have you got a car?", question, "I'll bring it round for $20. That makes $500.", place)}
	talk = follow(t, chat, talk, "how's the battery?", fact, "ill take it if u deliver", question+" "+asListed, "ok", deal480)
	if talk, note, _ := chat.Reply(t.Context(), talk, "where do I pick it up?"); lastText(talk) != place {
		t.Errorf("%q: %+v", lastText(talk), note)
	}
}

func TestAnExpiredOfferCannotBeAccepted(t *testing.T) {
	chat := agent.Chat{Agent: shopkeeper, Brief: roadBike}
	talk, _, _ := chat.Reply(t.Context(), dialogue.Transcript{}, "I can pay $420.")
	talk, _, err := chat.Reply(t.Context(), talk.Withdraw(dialogue.Seller).Withdraw(dialogue.Buyer), "Deal!")
	if err != nil || lastText(talk) != "I can do $500."+asks {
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
			tookAGuess := last.Role == dialogue.Seller && last.State == dialogue.Accept && talk.OfferIsGuessed(dialogue.Buyer)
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
		talk, note, err := chat.Reply(t.Context(), dialogue.Transcript{}, "How about $420?")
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
