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
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/play/budget"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/terms"
)

// rehearsal plays one trial with stand-in models, and bills it as so many trials.
type rehearsal struct {
	trials  int
	brief   bool
	bill    Bill
	prompts []Prompt
	// utterances counts the turns that the stand-in models have spoken so far.
	utterances int
	// isBatched has the models whose every call takes a round, and rounds counts those calls.
	isBatched map[string]bool
	rounds    int
}

// unrecorded is a [recorder] that stores nothing, and answers every call itself.
type unrecorded func(purpose, model string, req llm.Request) (llm.Response, error)

func (answer unrecorded) model(purpose, name string) llm.Model {
	return llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) { return answer(purpose, name, req) })
}

func (unrecorded) agentAt(dialogue.Role, string) agent.Agent                { return nil }
func (unrecorded) wentOnUnlabelled() bool                                   { return false }
func (unrecorded) tellOutcome(context.Context, string, agent.View, float64) {}
func (unrecorded) beginStep()                                               {}
func (unrecorded) attach(*episode)                                          {}

func (r *rehearsal) play(d *Design, i int, strategies map[string]strategy.Strategy) error {
	key, condition, _ := d.place(i)
	trial := d.trial(i)
	s := stage{
		design: d, condition: condition, setup: d.setupOf(condition), strategies: strategies, own: standIns{},
		openings: &openings{},
	}
	s.parent = r.parentFor(s, trial)
	s.trial = unrecorded(func(purpose, name string, req llm.Request) (llm.Response, error) {
		role, _, _ := strings.Cut(purpose, " ")
		isStandIn := condition.side(dialogue.Role(role)).Agent != "" && purpose != "critic"
		if purpose == "labeler" {
			isStandIn = d.Labeler.Name != ""
		}
		if !isStandIn && !slices.ContainsFunc(r.prompts, func(p Prompt) bool { return p.Purpose == purpose }) {
			r.prompts = append(r.prompts, Prompt{Key: key, Purpose: purpose, Model: name, Request: req})
		}
		text, output := r.reply(s, i, purpose, dialogue.Role(role))
		// Each stand-in utterance in a prompt would have been a whole one.
		input := budget.RequestBytes(req)/4 + strings.Count(req.System, StandInReply)*r.utteranceTokens()
		for _, message := range req.Messages {
			input += strings.Count(message.Text, StandInReply) * r.utteranceTokens()
		}
		tally := r.tally(req, input, output)
		if r.isBatched[name] {
			tally.Batch, tally.Flex = tally.Usage, llm.Usage{}
			r.rounds++
		}
		r.bill.Add(Bill{name: tally})
		return llm.Response{Text: text}, nil
	})
	if err := s.play(context.Background(), &Result{Trial: trial}); err != nil {
		return &conditionError{key.Condition, "scenario " + key.ScenarioID, err}
	}
	return nil
}

// reply makes up what a model would say in trial i, and how many tokens that would take.
func (r *rehearsal) reply(s stage, i int, purpose string, role dialogue.Role) (text string, tokens int) {
	const labelTokens = 15
	switch {
	case strings.HasSuffix(purpose, "survey"):
		return ratingsFor(s.design.Questionnaire)
	case purpose == "critic":
		return StandInReply, r.utteranceTokens()
	case purpose == "labeler" && r.isEnding():
		return `{"state":"breakdown"}`, labelTokens
	case purpose == "labeler":
		return `{"state":"chitchat"}`, labelTokens
	}
	r.utterances++
	_, _, item := s.design.place(i)
	turn, form := r.priceUtterance(item), declared.Form{Transcript: dialogue.Transcript{Currency: item.Currency}}
	if game := s.design.Games[item.ID]; game != nil {
		turn, form.Seat = r.gameUtterance(*game, role), game.Seat(issues.SideOf(role))
	}
	side := s.condition.side(role)
	isDeclared := side.Moves == agent.Declared && purpose == string(role) && side.Agent == ""
	if text = turn.Text; isDeclared {
		text = form.Write(turn)
	}
	tokens = r.utteranceTokens()
	if isDeclared || form.Seat != nil { // the form or the tag comes on top of the words
		tokens += (len(text) - len(StandInReply)) / 4
	}
	if !side.ChainOfThought {
		return text, tokens
	}
	if !isDeclared {
		text = "<message>" + text + "</message>"
	}
	return text, tokens * (5 + len(side.Examples)) // the plan works through every example before every message
}

func (r *rehearsal) isEnding() bool { return r.brief && r.utterances > 2 }

// ratingsFor answers every item, of the usual survey if q is nil.
func ratingsFor(q *agent.Questionnaire) (text string, tokens int) {
	rating, items := 4, dialogue.SurveyItems
	if q != nil {
		rating, items = q.High, len(q.Items)
	}
	return fmt.Sprint(slices.Repeat([]int{rating}, items)), 4 + 6*items
}

// parentFor makes up what a fork or a critic follows from. A fork is taken always to be played.
func (r *rehearsal) parentFor(s stage, trial Trial) *Result {
	parent := &Result{Trial: trial, Record: agent.Record{Transcript: trial.rules().Start(s.maxTurns)}}
	first := s.condition
	for first.parent() != "" {
		at := slices.IndexFunc(s.design.Conditions, func(c Condition) bool { return c.Name == first.parent() })
		first = &s.design.Conditions[at]
		if first.Critic.After != "" {
			parent.Advice = append(parent.Advice, StandInReply)
		}
	}
	turns := s.condition.Fork.At
	if s.condition.Critic.After != "" {
		turns = s.maxTurns
		if r.brief {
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

func (r *rehearsal) priceUtterance(item *scenario.Scenario) dialogue.Turn {
	switch {
	case r.isEnding():
		return dialogue.Turn{Text: StandInReply + ". I accept.", Act: dialogue.Act{State: dialogue.Accept}}
	case r.brief:
		price := cmp.Or(item.SellerTarget, item.SellerLimit).Amount + dialogue.Money(2-r.utterances)
		text := StandInReply + " I offer " + item.Currency.Format(price) + "."
		return dialogue.Turn{Text: text, Act: dialogue.OfferOf(price)}
	}
	return dialogue.Turn{Text: StandInReply}
}

// gameUtterance asks for everything, so that a strategy seldom ends the talks early.
func (r *rehearsal) gameUtterance(g terms.Game, role dialogue.Role) dialogue.Turn {
	var best terms.Deal
	for _, points := range g.Parties[issues.SideOf(role)].Points {
		best = append(best, slices.Index(points, slices.Max(points)))
	}
	act := dialogue.ProposalOf(best)
	if r.isEnding() {
		act = dialogue.Act{State: dialogue.Breakdown}
	}
	return issues.Say(g, role, StandInReply+".", act)
}
