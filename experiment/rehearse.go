package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
)

// Estimate is what a design would send and use.
type Estimate struct {
	// Low is for dialogues of two offers and an acceptance, in short replies that
	// the rules can read. High is for dialogues that all reach the cap, in long
	// replies that they cannot. Neither counts retries, second tries or caching.
	// Reasoning is allowed for where the design sets an effort, by a guess for each
	// level. A token is taken as four bytes.
	Low, High Bill
	// Prompts has the first request for each purpose in each condition's first
	// trial, exactly as it would be sent. [StandInReply] stands for a model's words.
	Prompts []Prompt
}

// Prompt is a request, and what it is for.
type Prompt struct {
	Key
	// Purpose is that of a [Call].
	Purpose, Model string
	Request        llm.Request
}

// StandInReply stands in an [Estimate]'s prompts for what a model would have said.
const StandInReply = "‹the model's reply›"

// Estimate rehearses a design with stand-ins for its models. It calls none, and
// needs no [Runner.Models].
func (r Runner) Estimate(d Design) (Estimate, error) {
	strategies, err := r.check(d)
	if err != nil {
		return Estimate{}, err
	}
	e := Estimate{Low: Bill{}, High: Bill{}}
	// A few scenarios, spread over the list, stand for the rest. In a large sweep, the first does.
	sample := min(len(d.Scenarios), 5, 1+1000/len(d.Conditions))
	for c := range d.Conditions {
		for n := range sample {
			i, share := n*len(d.Scenarios)/sample*len(d.Conditions)+c, (n+1)*len(d.Scenarios)/sample-n*len(d.Scenarios)/sample
			low, high := rehearsal{trials: share * d.Repeats, bill: e.Low, brief: true}, rehearsal{trials: share * d.Repeats, bill: e.High}
			if err := cmp.Or(low.play(&d, i, strategies), high.play(&d, i, strategies)); err != nil {
				return Estimate{}, err
			}
			if n == 0 {
				e.Prompts = append(e.Prompts, high.prompts...)
			}
		}
	}
	return e, nil
}

// check validates a design and finds its strategies. It rehearses every
// condition on each kind of scenario, so that a placeholder with no value is
// found now and not halfway through a paid run.
func (r Runner) check(d Design) (map[string]strategy.Strategy, error) {
	if err := d.Validate(); err != nil || d.RelabelOf != "" {
		return nil, err
	}
	strategies := map[string]strategy.Strategy{}
	for _, c := range d.Conditions {
		for _, name := range []string{c.Seller.Strategy, c.Buyer.Strategy} {
			var err error
			if strategies[name] = r.Strategies[name]; name != "" && strategies[name] == nil {
				strategies[name], err = strategy.Parse(name)
			}
			if err != nil {
				return nil, fmt.Errorf("condition %s: %w", c.Name, err)
			}
		}
	}
	kinds := map[[4]bool]bool{}
	for s, scenario := range d.Scenarios {
		if kind := kindOf(scenario); !kinds[kind] {
			kinds[kind] = true
			for c := range d.Conditions {
				if err := (&rehearsal{bill: Bill{}, brief: true}).play(&d, s*len(d.Conditions)+c, strategies); err != nil {
					return nil, err
				}
			}
		}
	}
	return strategies, nil
}

// kindOf says which optional values a scenario has.
func kindOf(s dataset.Scenario) [4]bool {
	return [4]bool{strings.TrimSpace(s.Description) != "", s.Asking.Valid, s.SellerTarget.Valid, s.SellerLimit.Valid}
}

// rehearsal plays one trial with stand-in models, and bills it as so many trials.
type rehearsal struct {
	trials  int
	brief   bool
	bill    Bill
	prompts []Prompt
}

func (r *rehearsal) play(d *Design, i int, strategies map[string]strategy.Strategy) error {
	key, condition, scenario := d.place(i)
	utterances := 0
	s := stage{design: d, condition: condition, strategies: strategies, beginStep: func() {}}
	s.model = func(purpose, name string) llm.Model {
		return llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) {
			if !slices.ContainsFunc(r.prompts, func(p Prompt) bool { return p.Purpose == purpose }) {
				r.prompts = append(r.prompts, Prompt{Key: key, Purpose: purpose, Model: name, Request: req})
			}
			role, _, _ := strings.Cut(purpose, " ")
			side := s.condition.side(dialogue.Role(role))
			text, output := `{"state":"chitchat"}`, 15
			switch {
			case strings.HasSuffix(purpose, "survey"):
				text, output = "["+strings.Repeat("4,", 15)+"4]", 100
			case purpose != "labeler":
				utterances++
				text, output = r.utterance(scenario, side, utterances)
			case r.brief && utterances > 2:
				text = `{"state":"breakdown"}`
			}
			// Each stand-in utterance in a prompt would have been a whole one.
			input := requestBytes(req) / 4
			for _, message := range req.Messages {
				input += strings.Count(message.Text, StandInReply) * r.utteranceTokens()
			}
			r.bill.add(name, r.tally(req, input, output))
			return llm.Response{Text: text}, nil
		})
	}
	if err := s.play(context.Background(), &Result{Trial: d.trial(i)}); err != nil {
		return fmt.Errorf("condition %s, scenario %s: %w", key.Condition, key.ScenarioID, err)
	}
	return nil
}

// reasoningTokens is a guess at the least and the most that a call spends at each effort.
var reasoningTokens = map[string]struct{ low, high int }{
	"minimal": {0, 100}, "low": {20, 400}, "medium": {50, 1000}, "high": {100, 3000}, "xhigh": {200, 6000}, "max": {400, 12000},
}

// tally bills one call in each of the trials.
func (r *rehearsal) tally(req llm.Request, input, reply int) Tally {
	reasoning := reasoningTokens[req.ReasoningEffort].high
	if r.brief {
		reasoning = reasoningTokens[req.ReasoningEffort].low
	}
	output := min(reasoning+reply, cmp.Or(req.MaxTokens, reasoning+reply))
	t := Tally{Calls: r.trials, Usage: llm.Usage{Input: r.trials * input, Output: r.trials * output, Reasoning: r.trials * min(reasoning, output)}}
	if req.ServiceTier == "flex" {
		t.Flex = t.Usage
	}
	return t
}

func (r *rehearsal) utteranceTokens() int {
	if r.brief {
		return 25
	}
	return 90
}

func (r *rehearsal) utterance(scenario *dataset.Scenario, side *Side, n int) (text string, tokens int) {
	text, tokens = StandInReply, r.utteranceTokens()
	if r.brief && n > 2 {
		text += ". I accept."
	} else if r.brief {
		text += " I offer " + scenario.Currency.Format(cmp.Or(scenario.SellerTarget, scenario.SellerLimit).Amount+dialogue.Money(2-n)) + "."
	}
	if side.ChainOfThought {
		// The plan works through every example before every message.
		text, tokens = "<message>"+text+"</message>", tokens*(5+len(side.Examples))
	}
	return text, tokens
}
