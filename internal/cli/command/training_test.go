package command

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/internal/testkit/trainee"
	"github.com/haggle/haggle/llm"
)

type chatMessage struct{ Role, Content string }

type trainingLine struct{ Messages, Prompt, Chosen, Rejected []chatMessage }

func chatOf(req llm.Request, reply string) string {
	chat := []chatMessage{{"system", req.System}}
	for _, m := range req.Messages {
		chat = append(chat, chatMessage{string(m.Role), m.Text})
	}
	return fmt.Sprint(append(chat, chatMessage{"assistant", reply}))
}

func TestSFTIsWhatTheModelWasSentAndAnswered(t *testing.T) {
	s := newShell(t)
	model := fakeserver.Start(t, fakeserver.Haggling)
	s.write("study.yaml", `
scenarios:
  - {id: a, title: bike, description: a bent fork, seller_target: 500, buyer_target: 361, seller_limit: 383, buyer_limit: 517}
  - {id: b, title: desk, seller_target: 300, buyer_target: 161, seller_limit: 183, buyer_limit: 317}
both: {persona: random}
buyer: {instructions: [Keep your zebra secret.]}
conditions:
  - {name: prose, opening: true}
  - {name: declared, both: {moves: declared}, seller: {instructions: [You have $TURNS_LEFT turns.], delay_cost: 5}}
  - {name: thought, seller: {chain_of_thought: true, shots: 1}}
  - {name: advised, critic: {advises: seller, rounds: 2}}
  - {name: forked, opening: true, fork: {from: prose, at: 3}}`)
	s.run("run study.yaml --out run.db --model compat:m --base-url " + model.URL)
	var sent []string
	for _, r := range model.Requests() {
		req := fakeserver.Chat(r.Body)
		sent = append(sent, chatOf(req, fakeserver.Haggle(req).Text))
	}
	out := s.run("export run.db --format sft --side seller")
	lines := decodeLines[trainingLine](s, out)
	for _, line := range lines {
		if !slices.Contains(sent, fmt.Sprint(line.Messages)) {
			t.Errorf("the model never had this chat: %v", line.Messages)
		}
	}
	if len(lines) != 12 || strings.Contains(out, "zebra") || strings.Contains(out, "517") {
		t.Errorf("there are %d lines, or they have the buyer's brief", len(lines))
	}
	if buyers := s.run("export run.db --format sft --side buyer"); strings.Contains(buyers, "bent fork") || strings.Contains(buyers, "383") {
		t.Error("the buyer's lines have the seller's brief")
	}
	count := func(flags string) int {
		return strings.Count(s.run("export run.db --format sft --side seller "+flags), "\n")
	}
	if got := [3]int{count("--min-share 0.8"), count("--split train"), count("--split heldout")}; got != [3]int{10, 6, 6} {
		t.Errorf("the filters keep %v", got)
	}
	s.fails("export run.db --format sft", "needs --side")
	s.fails("export run.db --side seller", "for --format sft or dpo")
}

func TestDPOPairsAForkWithItsParent(t *testing.T) {
	s := newShell(t)
	model := fakeserver.Start(t, func(_ int, r fakeserver.Request) fakeserver.Reply {
		req, price := fakeserver.Chat(r.Body), 400
		if len(req.Messages) == 1 {
			price = 600
		} else if strings.Contains(req.System, "Be bold") {
			price = 440
		}
		return fakeserver.Completion(llm.Response{Text: fmt.Sprintf(`{"act":"offer","price":%d,"message":"I can do $%[1]d."}`, price), Usage: &llm.Usage{}})
	})
	s.write("study.yaml", `
scenarios: [{title: bike, seller_limit: 383, buyer_limit: 483}]
both: {moves: declared}
buyer: {strategy: linear}
conditions: [{name: meek}, {name: bold, fork: {from: meek, at: 2}, seller: {instructions: [Be bold.]}}]`)
	s.run("run study.yaml --out run.db --model compat:m --base-url " + model.URL)
	out := s.run("export run.db --format dpo --side seller")
	pairs := decodeLines[trainingLine](s, out)
	if len(pairs) != 1 || len(pairs[0].Prompt) != 4 || strings.Contains(out, "Be bold") || strings.Contains(out, "483") {
		t.Fatal(out)
	}
	s.contains(pairs[0].Chosen[0].Content+pairs[0].Rejected[0].Content, `$440."}{"act":"offer","price":400`)
}

func TestDPOPairsTheRolloutsOfASeed(t *testing.T) {
	s := newShell(t)
	url, kill := s.serve("env --side seller --out run.db" + anyPort)
	c := trainee.Dial(t, url)
	won := 0
	for seed := range 10 {
		c.Play(seed, always(`{"act":"leave"}`))
		if *c.Play(seed, sound).Reward > 0 {
			won++
		}
	}
	kill()
	pairs := decodeLines[trainingLine](s, s.run("export run.db --format dpo --side seller"))
	for _, pair := range pairs {
		s.contains(pair.Rejected[0].Content, `"act":"leave"`)
		s.contains(pair.Prompt[0].Content, "Its patience")
	}
	if len(pairs) != won || won == 0 || s.run("export run.db --format sft --side buyer") != "" {
		t.Errorf("%d games were won, and there are %d pairs", won, len(pairs))
	}
}

func TestATraineeWhoSaysOneThingAndDoesAnotherIsNoExample(t *testing.T) {
	s := newShell(t)
	url, kill := s.serve("env --side seller --out run.db" + anyPort)
	c := trainee.Dial(t, url)
	c.Play(1, always(`{"act":"offer","price":9000,"message":"I can do $150."}`))
	c.Play(1, always(`{"act":"offer","price":9000,"message":"I can do $9,000."}`))
	kill()
	s.contains(s.run("export run.db"), "words_disagree")
	if sft := s.run("export run.db --format sft --side seller"); strings.Count(sft, "\n") != 1 || strings.Contains(sft, "do $150") {
		t.Errorf("the dialogues are %s", sft)
	}
}

func TestAnAgentHasAnIDForEachGameAndCanAskForItsOutcome(t *testing.T) {
	s := newShell(t)
	var mu sync.Mutex
	turns, told := map[string]int{}, map[string][]protocol.Outcome{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			protocol.Request
			ID string
		}
		_ = json.NewDecoder(r.Body).Decode(&request)
		mu.Lock()
		defer mu.Unlock()
		if request.Outcome != nil {
			told[request.ID] = append(told[request.ID], *request.Outcome)
			w.WriteHeader(http.StatusNoContent)
			return
		}
		turns[request.ID]++
		asks := request.Brief.Item == "bike" && len(request.Turns) == 0
		_, _ = fmt.Fprintf(w, `{"text":"I can do $450.","state":"offer","price":450,"tell_outcome":%t}`, asks)
	}))
	defer server.Close()
	s.write("study.yaml", `
repeats: 2
scenarios: [{title: bike, seller_limit: 383, buyer_limit: 483}, {title: desk, seller_limit: 383, buyer_limit: 483}]
conditions: [{name: a, seller: {agent: "`+server.URL+`"}, buyer: {strategy: linear}}]`)
	if warnings := s.warnings("run study.yaml --out run.db"); strings.Contains(warnings, "warning") {
		t.Error(warnings)
	}
	trials := decodeLines[export.Trial](s, s.run("export run.db"))
	for id, outcomes := range told {
		want := []protocol.Outcome{{End: "agreed", Price: new(450.0), Gain: new(67.0)}}
		if diff := cmp.Diff(want, outcomes); diff != "" || turns[id] != len(trials[0].Turns)/2 {
			t.Errorf("%s, after %d turns: %s", id, turns[id], diff)
		}
	}
	if len(turns) != 4 || len(told) != 2 {
		t.Errorf("there were %d ids, and %d outcomes", len(turns), len(told))
	}
}
