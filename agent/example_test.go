package agent_test

import (
	"context"
	"fmt"
	"log"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
)

func ExampleNegotiate() {
	seller := agent.Party{
		Agent: strategy.Agent{Strategy: strategy.Anchor{}}, // or agent.LLM{Model: model}
		Brief: agent.Brief{Item: "road bike", Target: dialogue.PriceOf(500_00), Limit: dialogue.PriceOf(400_00)},
	}
	buyer := agent.Party{
		Agent: strategy.Agent{Strategy: strategy.TimeDependent{}},
		Brief: agent.Brief{Item: "road bike", Target: dialogue.PriceOf(350_00), Limit: dialogue.PriceOf(480_00)},
	}
	record, err := agent.Negotiate(context.Background(), dialogue.Transcript{MaxTurns: 8}, seller, buyer, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, turn := range record.Transcript.Turns {
		fmt.Printf("%s: %s\n", turn.Role, turn.Text)
	}
	// Output:
	// seller: I can do $600.
	// buyer: I can do $350.
	// seller: I can do $533.
	// buyer: I can do $415.
	// seller: I can do $467.
	// buyer: I accept $467. We have a deal.
}
