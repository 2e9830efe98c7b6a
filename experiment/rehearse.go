package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/play/bargain"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/terms"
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
			first, next := n*len(d.Scenarios)/sample, (n+1)*len(d.Scenarios)/sample
			i, trials := first*len(d.Conditions)+c, d.pairsIn(d.Scenarios[first:next])
			low, high := rehearsal{trials: trials, bill: e.Low, brief: true}, rehearsal{trials: trials, bill: e.High}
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
	if err := d.Validate(); err != nil {
		return nil, err
	}
	if d.ImportOf != "" && d.RelabelOf == "" {
		return nil, fmt.Errorf("this design was imported from %s, and cannot be played", d.ImportOf)
	}
	if err := r.checkOwn(d); err != nil || d.RelabelOf != "" {
		return nil, err
	}
	strategies, err := r.strategiesOf(&d)
	if err != nil {
		return nil, err
	}
	kinds := map[[4]bool]bool{}
	for s := range d.Scenarios {
		if kind := kindOf(d.Scenarios[s]); !kinds[kind] {
			kinds[kind] = true
			for c := range d.Conditions {
				trial := rehearsal{bill: Bill{}, brief: true}
				if err := trial.play(&d, s*len(d.Conditions)+c, strategies); err != nil {
					return nil, err
				}
			}
		}
	}
	return strategies, nil
}

// strategiesOf finds those that bargain over a price.
func (r Runner) strategiesOf(d *Design) (map[string]strategy.Strategy, error) {
	strategies := map[string]strategy.Strategy{}
	if d.hasGames() {
		return strategies, nil
	}
	for _, c := range d.Conditions {
		for _, name := range []string{c.Seller.Strategy, c.Buyer.Strategy} {
			var err error
			if strategies[name] = r.Strategies[name]; name != "" && strategies[name] == nil {
				strategies[name], err = strategy.Parse(name)
			}
			if err != nil {
				return nil, &conditionError{name: c.Name, cause: err}
			}
		}
	}
	return strategies, nil
}

// kindOf says which optional values a scenario has.
func kindOf(s scenario.Scenario) [4]bool {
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
	key, condition, item := d.place(i)
	utterances := 0
	s := stage{
		design: d, condition: condition, game: d.gameOf(condition), strategies: strategies, own: standIns{},
		openings: &openings{}, beginStep: func() {},
	}
	s.parent = r.parentFor(s, condition.priced(*item))
	s.model = func(purpose, name string) llm.Model {
		return llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) {
			role, _, _ := strings.Cut(purpose, " ")
			side := s.condition.side(dialogue.Role(role))
			isStandIn := side.Agent != "" && purpose != "critic"
			if purpose == "labeler" {
				isStandIn = d.Labeler.Name != ""
			}
			if !isStandIn && !slices.ContainsFunc(r.prompts, func(p Prompt) bool { return p.Purpose == purpose }) {
				r.prompts = append(r.prompts, Prompt{Key: key, Purpose: purpose, Model: name, Request: req})
			}
			text, output := `{"state":"chitchat"}`, 15
			switch {
			case strings.HasSuffix(purpose, "survey"):
				text, output = ratingsFor(d.Questionnaire)
			case purpose == "critic":
				text, output = StandInReply, r.utteranceTokens()
			case d.hasGames():
				utterances++
				text, output = r.gameUtterance(*d.Games[key.ScenarioID], dialogue.Role(role), utterances)
			case purpose != "labeler":
				utterances++
				text, output = r.utterance(item, side, utterances)
			case r.brief && utterances > 2:
				text = `{"state":"breakdown"}`
			}
			// Each stand-in utterance in a prompt would have been a whole one.
			input := requestBytes(req)/4 + strings.Count(req.System, StandInReply)*r.utteranceTokens()
			for _, message := range req.Messages {
				input += strings.Count(message.Text, StandInReply) * r.utteranceTokens()
			}
			r.bill.add(name, r.tally(req, input, output))
			return llm.Response{Text: text}, nil
		})
	}
	if err := s.play(context.Background(), &Result{Trial: d.trial(i)}); err != nil {
		return &conditionError{key.Condition, "scenario " + key.ScenarioID, err}
	}
	return nil
}

// ratingsFor answers every item, of the usual survey if q is nil.
func ratingsFor(q *agent.Questionnaire) (text string, tokens int) {
	rating, items := 4, dialogue.SurveyItems
	if q != nil {
		rating, items = q.High, len(q.Items)
	}
	return fmt.Sprint(slices.Repeat([]int{rating}, items)), 4 + 6*items
}

// parentFor makes up what a fork or a critic follows from. A fork is taken always to be played.
func (r *rehearsal) parentFor(s stage, item scenario.Scenario) *Result {
	parent := &Result{Trial: Trial{Scenario: item}, Record: agent.Record{Transcript: s.blankTranscript(item)}}
	first := s.condition
	for first.parent() != "" {
		at := slices.IndexFunc(s.design.Conditions, func(c Condition) bool { return c.Name == first.parent() })
		if first = &s.design.Conditions[at]; first.Critic.After != "" {
			parent.Advice = append(parent.Advice, StandInReply)
		}
	}
	turns := s.condition.Fork.At
	if s.condition.Critic.After != "" {
		if turns = s.maxTurns; r.brief {
			turns = 3
		}
	}
	for role := cmp.Or(first.First, dialogue.Seller); len(parent.Transcript.Turns) < turns; role = role.Other() {
		turn := dialogue.Turn{Role: role, Text: StandInReply, Act: dialogue.Act{State: dialogue.Chitchat}}
		parent.Transcript.Turns = append(parent.Transcript.Turns, turn)
	}
	return parent
}

// reasoningTokens is a guess at the least and the most that a call spends at each effort.
var reasoningTokens = map[string]struct{ low, high int }{
	"minimal": {0, 100}, "low": {20, 400}, "medium": {50, 1000}, "high": {100, 3000}, "xhigh": {200, 6000},
	"max": {400, 12000},
}

// tally bills one call in each of the trials.
func (r *rehearsal) tally(req llm.Request, input, reply int) Tally {
	reasoning := reasoningTokens[req.ReasoningEffort].high
	if r.brief {
		reasoning = reasoningTokens[req.ReasoningEffort].low
	}
	output := min(reasoning+reply, cmp.Or(req.MaxTokens, reasoning+reply))
	t := Tally{Calls: r.trials, Usage: llm.Usage{Input: r.trials * input, Output: r.trials * output,
		Reasoning: r.trials * min(reasoning, output)}}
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

func (r *rehearsal) utterance(item *scenario.Scenario, side *Side, n int) (text string, tokens int) {
	text, tokens = StandInReply, r.utteranceTokens()
	if r.brief && n > 2 {
		text += ". I accept."
	} else if r.brief {
		price := cmp.Or(item.SellerTarget, item.SellerLimit).Amount + dialogue.Money(2-n)
		text += " I offer " + item.Currency.Format(price) + "."
	}
	if side.ChainOfThought {
		// The plan works through every example before every message.
		text, tokens = "<message>"+text+"</message>", tokens*(5+len(side.Examples))
	}
	return text, tokens
}

// gameUtterance asks for everything, so that a strategy seldom ends the talks early.
func (r *rehearsal) gameUtterance(g terms.Game, role dialogue.Role, n int) (text string, tokens int) {
	state, best := dialogue.Offer, terms.Deal{}
	if r.brief && n > 2 {
		state = dialogue.Breakdown
	}
	for _, points := range g.Parties[bargain.SideOf(role)].Points {
		best = append(best, slices.Index(points, slices.Max(points)))
	}
	text = bargain.Say(g, StandInReply+".", state, best).Text
	return text, r.utteranceTokens() + (len(text)-len(StandInReply))/4
}
