// Langchain has a langchaingo model bargain for a bike with a scripted seller.
//
//	go run ./examples/langchain -model llama3.2                         on Ollama
//	go run ./examples/langchain -model NAME -base-url URL               on any server that speaks OpenAI's protocol
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"

	lcopenai "github.com/tmc/langchaingo/llms/openai"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/langchain"
)

func main() {
	name := flag.String("model", "llama3.2", "the model's name at its server")
	baseURL := flag.String("base-url", "http://localhost:11434/v1", "the server, which gets any key in HAGGLE_API_KEY")
	flag.Parse()

	// Any other of langchaingo's constructors will do. The client adds what langchaingo cannot send, such as a schema.
	theirs, err := lcopenai.New(lcopenai.WithModel(*name), lcopenai.WithBaseURL(*baseURL),
		lcopenai.WithToken(cmp.Or(os.Getenv("HAGGLE_API_KEY"), "none")), lcopenai.WithHTTPClient(langchain.HTTPClient(nil)))
	if err != nil {
		log.Fatal(err)
	}
	model := llm.Retry{Model: langchain.New(theirs, langchain.Options{}), Attempts: 2}

	seller := agent.Party{
		Agent: strategy.Agent{Strategy: strategy.Closer{}},
		Brief: agent.Brief{Item: "road bike", Target: dialogue.PriceOf(500_00), Limit: dialogue.PriceOf(380_00)},
	}
	buyer := agent.Party{
		Agent: agent.LLM{Model: model, Moves: agent.Declared},
		Brief: agent.Brief{Item: "road bike", Target: dialogue.PriceOf(350_00), Limit: dialogue.PriceOf(460_00)},
	}
	record, err := agent.Negotiate(context.Background(), dialogue.Transcript{MaxTurns: 10}, seller, buyer, nil)
	for _, turn := range record.Transcript.Turns {
		fmt.Printf("%s: %q\n", turn.Role, turn.Text)
	}
	if err != nil {
		log.Fatal(err)
	}
	outcome := record.Transcript.Outcome()
	if outcome.Deal.Valid {
		fmt.Println("agreed at", record.Transcript.Format(outcome.Deal.Amount))
	} else {
		fmt.Println("no deal:", outcome.End)
	}
}
