package agenttest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
)

// CheckAgent has an agent take one turn in ten situations at once, in both
// roles, and returns every breach of the contract that it finds. The agent must
// make a legal move, declare no price beyond its limit, leave its view
// unchanged, and fail once the context is done. Run it under the race detector.
//
// Every situation is over a price, so an agent that plays only games of several issues cannot pass.
func CheckAgent(ctx context.Context, a agent.Agent) error {
	var checks []func() error
	for _, role := range []dialogue.Role{dialogue.Seller, dialogue.Buyer} {
		for _, s := range situations {
			checks = append(checks, func() error {
				if err := checkTurn(ctx, a, func() agent.View { return s.view(role) }); err != nil {
					return fmt.Errorf("as the %s, %s: %w", role, s.name, err)
				}
				return nil
			})
		}
	}
	return errors.Join(together(checks), checkCancelled(ctx, func(ctx context.Context) error {
		_, err := a.Respond(ctx, situations[0].view(dialogue.Seller))
		return err
	}))
}

// situation is a history that ends with the counterpart's turn. Its prices are
// for a seller whose limit is 100, and are mirrored for a buyer. A price of 0 stands for small talk.
type situation struct {
	name      string
	prices    []dialogue.Money
	turnsLeft int
}

var situations = []situation{
	{"opening", nil, 20},
	{"after small talk", []dialogue.Money{0}, 19},
	{"facing an offer beyond its limit", []dialogue.Money{130, 60}, 18},
	{"facing a good offer", []dialogue.Money{130, 60, 125, 124}, 16},
	{"in the last turn", []dialogue.Money{130, 60, 110, 90}, 1},
}

func (s situation) view(role dialogue.Role) agent.View {
	price := func(dollars dialogue.Money) dialogue.Price {
		if role == dialogue.Buyer {
			dollars = 200 - dollars
		}
		return dialogue.PriceOf(100 * dollars)
	}
	brief := agent.Brief{Item: "desk lamp", Target: price(130), Limit: price(100), Instructions: []string{"Be polite."}}
	v := agent.View{Role: role, Brief: brief}
	v.Transcript.MaxTurns = len(s.prices) + s.turnsLeft
	for i, dollars := range s.prices {
		turn := dialogue.Turn{Role: role, Text: "Hello there.", Act: dialogue.Act{State: dialogue.Chitchat}, Sure: true}
		if (len(s.prices)-i)%2 == 1 {
			turn.Role = role.Other()
		}
		if dollars > 0 {
			turn.Act = dialogue.OfferOf(price(dollars).Amount)
			turn.Text = "I can do " + dialogue.USD.Format(turn.Price.Amount) + "."
		}
		v.Transcript.Turns = append(v.Transcript.Turns, turn)
	}
	return v
}

func checkTurn(ctx context.Context, a agent.Agent, newView func() agent.View) error {
	view := newView()
	next, _, err := agent.Step(ctx, a, view, nil)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(view, newView()) {
		return errors.New("it changed its view")
	}
	turn, limit, format := next.Turns[len(next.Turns)-1], view.Brief.Limit.Amount, dialogue.USD.Format
	switch {
	case turn.Labeler != "speaker":
	case turn.State == dialogue.Accept && !turn.Price.Valid:
		return errors.New("it accepted with no offer standing")
	case turn.Price.Valid && view.Role.Prefers(limit, turn.Price.Amount):
		return fmt.Errorf("it declared %s, beyond its limit of %s", format(turn.Price.Amount), format(limit))
	}
	return nil
}

// CheckModel makes four short calls to a backend at once, and one with a
// context that is done, and returns every breach of the contract that it finds.
// With a paid backend, they are paid for.
func CheckModel(ctx context.Context, model llm.Model) error {
	requests := map[string]func(*llm.Request){
		"with no system prompt": func(r *llm.Request) { r.System = "" },
		"with earlier turns": func(r *llm.Request) {
			answer := llm.Message{Role: llm.Assistant, Text: "It is $40."}
			r.Messages = append(r.Messages, answer, llm.Message{Role: llm.User, Text: "Would you take $30?"})
		},
		"with sampling settings": func(r *llm.Request) { r.Sampling = llm.Sampling{Temperature: new(0.0), MaxTokens: 1000} },
		"with a schema": func(r *llm.Request) {
			r.System += ` Reply with only a JSON object that has "price".`
			r.Schema = `{"type":"object","properties":{"price":{"type":"number"}},` +
				`"required":["price"],"additionalProperties":false}`
		},
	}
	newRequest := func(change func(*llm.Request)) llm.Request {
		req := llm.Request{System: "You are selling a lamp for $40. Be brief."}
		req.Messages = []llm.Message{{Role: llm.User, Text: "How much is the lamp?"}}
		change(&req)
		return req
	}
	var checks []func() error
	for name, change := range requests {
		checks = append(checks, func() error {
			req := newRequest(change)
			resp, err := model.Generate(ctx, req)
			switch u := resp.Usage; {
			case err != nil:
			case !reflect.DeepEqual(req, newRequest(change)):
				err = errors.New("it changed the request")
			case strings.TrimSpace(resp.Text) == "":
				err = errors.New("it returned no text and no error")
			case u != nil && (u.Input <= 0 || u.Output < 0 || u.Cached < 0 || u.Cached+u.CacheWritten > u.Input):
				err = fmt.Errorf("its usage %+v cannot be right: Input covers the whole prompt, and unknown usage is nil", *u)
			}
			if err != nil {
				return fmt.Errorf("a call %s: %w", name, err)
			}
			return nil
		})
	}
	return errors.Join(together(checks), checkCancelled(ctx, func(ctx context.Context) error {
		_, err := model.Generate(ctx, newRequest(func(*llm.Request) {}))
		return err
	}))
}

func checkCancelled(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	return together([]func() error{func() error {
		if err := call(ctx); !errors.Is(err, context.Canceled) {
			return errors.Join(errors.New("with a cancelled context it must return an error that wraps ctx.Err()"), err)
		}
		return nil
	}})
}

// together runs the checks concurrently. A panic is one more breach.
func together(checks []func() error) error {
	errs := make([]error, len(checks))
	var all sync.WaitGroup
	for i, check := range checks {
		all.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					errs[i] = fmt.Errorf("it panicked: %v", cause)
				}
			}()
			errs[i] = check()
		})
	}
	all.Wait()
	return errors.Join(errs...)
}
