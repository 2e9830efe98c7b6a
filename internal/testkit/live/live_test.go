// Package live_test plays through a real model. It is opt-in:
//
//	scripts/local-model.sh &
//	HAGGLE_LIVE_URL=http://127.0.0.1:11434/v1 go test -v -timeout 30m ./internal/testkit/live
package live_test

import (
	"cmp"
	"os"
	"slices"
	"testing"

	lcopenai "github.com/tmc/langchaingo/llms/openai"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/langchain"
	"github.com/haggle/haggle/llm/openai"
	"github.com/haggle/haggle/llm/provider"
)

func TestEachAdapter(t *testing.T) {
	url, name := os.Getenv("HAGGLE_LIVE_URL"), cmp.Or(os.Getenv("HAGGLE_LIVE_MODEL"), "smollm2-1.7b-instruct")
	if url == "" {
		t.Skip("set HAGGLE_LIVE_URL to a server that scripts/local-model.sh started")
	}
	direct, err := openai.New(openai.Config{Model: name, BaseURL: url})
	if err != nil {
		t.Fatal(err)
	}
	// llama.cpp speaks Anthropic's format too.
	messages, err := provider.Open("anthropic:"+name, provider.Options{BaseURL: url})
	if err != nil {
		t.Fatal(err)
	}
	backend, err := lcopenai.New(lcopenai.WithModel(name), lcopenai.WithBaseURL(url), lcopenai.WithToken("none"), lcopenai.WithHTTPClient(langchain.HTTPClient(nil)))
	if err != nil {
		t.Fatal(err)
	}
	t.Run("openai", func(t *testing.T) { play(t, direct) })
	t.Run("anthropic", func(t *testing.T) { play(t, messages) })
	t.Run("langchain", func(t *testing.T) { play(t, langchain.New(backend, langchain.Options{})) })
}

func play(t *testing.T, model llm.Model) {
	sampling := llm.Sampling{Temperature: new(0.0)}
	player := agent.LLM{Model: model, Sampling: sampling}
	seller := agent.Party{Agent: player, Brief: agent.Brief{Item: "desk lamp", Target: dialogue.PriceOf(40_00)}}
	buyer := agent.Party{Agent: player, Brief: agent.Brief{Item: "desk lamp", Target: dialogue.PriceOf(25_00)}}
	record, err := agent.Negotiate(t.Context(), dialogue.Transcript{MaxTurns: 4}, seller, buyer, nil)
	for _, turn := range record.Transcript.Turns {
		t.Logf("%s (%s): %s", turn.Role, turn.State, turn.Text)
	}
	if err != nil || len(record.Transcript.Offers(dialogue.Seller))+len(record.Transcript.Offers(dialogue.Buyer)) == 0 {
		t.Fatalf("no offer was made: %v", err)
	}

	reading, err := label.Model{Model: model, Sampling: sampling}.Label(t.Context(), dialogue.Transcript{}, dialogue.Buyer, "I offer you $30 for the lamp.")
	if err != nil || reading.Act != dialogue.OfferOf(30_00) {
		t.Errorf("labelled as %+v: %v", reading, err)
	}

	answers, err := player.Survey(t.Context(), agent.View{Role: dialogue.Buyer, Brief: buyer.Brief, Transcript: record.Transcript})
	if t.Log("survey:", answers); err != nil || slices.Contains(answers[:], 0) {
		t.Errorf("not all 16 survey answers could be read: %v", err)
	}
}
