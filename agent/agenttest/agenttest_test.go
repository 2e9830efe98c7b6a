package agenttest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/agenttest"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
)

func ExampleCheckAgent() {
	mine := agent.Guard{Agent: agent.LLM{Model: agenttest.NewModel("Deal!")}}
	fmt.Println(agenttest.CheckAgent(context.Background(), mine))
	// Output: <nil>
}

func ExampleCheckModel() {
	fmt.Println(agenttest.CheckModel(context.Background(), agenttest.NewModel("It is $40.")))
	// Output: <nil>
}

func TestBreachesAreFound(t *testing.T) {
	moving := func(respond func(agent.View) agent.Move) error {
		return agenttest.CheckAgent(t.Context(), agent.Func(func(_ context.Context, v agent.View) (agent.Move, error) { return respond(v), nil }))
	}
	replying := func(generate func(llm.Request) llm.Response) error {
		return agenttest.CheckModel(t.Context(), llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) { return generate(req), nil }))
	}
	for want, err := range map[string]error{
		"beyond its limit of $100": moving(func(agent.View) agent.Move { return agent.Move{Text: "x", Act: dialogue.OfferOf(1)} }),
		"no offer standing":        moving(func(agent.View) agent.Move { return agent.Move{Text: "x", Act: dialogue.Act{State: dialogue.Accept}} }),
		"blank":                    moving(func(agent.View) agent.Move { return agent.Move{} }),
		"changed its view":         moving(func(v agent.View) agent.Move { v.Brief.Instructions[0] = ""; return agent.Move{Text: "x"} }),
		"panicked":                 moving(func(v agent.View) agent.Move { return agent.Move{Text: v.Transcript.Turns[0].Text} }),
		"cancelled context":        replying(func(llm.Request) llm.Response { return llm.Response{Text: "x"} }),
		"no text and no error":     replying(func(llm.Request) llm.Response { return llm.Response{} }),
		"unknown usage is nil":     replying(func(llm.Request) llm.Response { return llm.Response{Text: "x", Usage: &llm.Usage{}} }),
		"changed the request":      replying(func(req llm.Request) llm.Response { req.Messages[0].Text = ""; return llm.Response{Text: "x"} }),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
