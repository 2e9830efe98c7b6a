package experiment

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
)

// A fork and a round with a critic each follow from a parent: their pair in another condition.

// resultKeeper is a [Journal] that can give a parent back.
type resultKeeper interface {
	Result(key Key) (result Result, played bool, err error)
}

func (r *run) checkJournal() error {
	_, keepsResults := r.journal.(resultKeeper)
	if hasFollowers := slices.Max(r.schedule.parents) >= 0; hasFollowers && !keepsResults {
		return errors.New("a fork or a critic needs a journal with a Result method, such as a store.Writer")
	}
	return nil
}

func (r *run) parentOf(key Key, c *Condition) (Result, error) {
	if key.Condition = c.parent(); key.Condition == "" || r.design.RelabelOf != "" {
		return Result{}, nil
	}
	parent, played, err := r.journal.(resultKeeper).Result(key)
	if err == nil && !played {
		err = fmt.Errorf("the journal has lost the finished trial %s", key)
	}
	return parent, err
}

// branch starts a fork from its parent, and reports whether there is anything left to play.
func (s stage) branch(result *Result) (isOpen bool) {
	if result.Record, isOpen = s.fork(); isOpen {
		result.Proposals = proposalsBefore(s.condition.Fork.At, s.parent.Proposals)
	} else {
		result.Record, result.Proposals, result.Unforked = s.parent.Record, s.parent.Proposals, true
	}
	return isOpen
}

// fork returns the turns shared with the parent, or false if its dialogue had ended by then.
func (s stage) fork() (shared agent.Record, isOpen bool) {
	at, t := s.condition.Fork.At, s.parent.Transcript
	if len(t.Turns) < at {
		return shared, false
	}
	t.Turns, t.MaxTurns = slices.Clone(t.Turns[:at]), s.maxTurns
	shared = agent.Record{Transcript: t, Notes: maps.Clone(s.parent.Notes)}
	maps.DeleteFunc(shared.Notes, func(turn int, _ agent.Note) bool { return turn >= at })
	return shared, t.Outcome().End == dialogue.Open
}

// advice returns the parent's, and what the critic now adds.
func (s stage) advice(ctx context.Context) ([]string, error) {
	critic := s.condition.Critic
	if critic.After == "" {
		return nil, nil
	}
	req, err := s.criticRequest()
	if err != nil {
		return nil, err
	}
	s.beginStep()
	resp, err := s.model("critic", critic.Model).Generate(ctx, req)
	if err == nil {
		resp, err = resp.Normalize()
	}
	if err == nil && strings.TrimSpace(resp.Text) == "" {
		err = errors.New("the reply is blank")
	}
	if err != nil {
		return nil, fmt.Errorf("critic: %w", err)
	}
	return append(slices.Clip(s.parent.Advice), strings.TrimSpace(resp.Text)), nil
}

// criticRequest has the parent's public dialogue, and nothing private but the advised side's.
func (s stage) criticRequest() (llm.Request, error) {
	role, t := s.condition.Critic.Advises, s.parent.Transcript
	brief := s.parent.Scenario.Brief(role)
	w := s.textsFor(agent.View{Role: role, Brief: brief, Transcript: t})

	told := []string{string(role) + "_no_target"}
	if brief.Target.Valid {
		told[0] = string(role)
	}
	if strings.TrimSpace(brief.Description) != "" {
		told = append(told, "description")
	}
	if brief.Limit.Valid {
		told = append(told, string(role)+"_limit")
	}
	for i, name := range told {
		told[i] = w.text(name)
	}
	w.values["BRIEF"] = strings.Join(append(told, w.advice(s.parent.Advice)...), "\n")
	w.values["DIALOGUE"], w.values["OUTCOME"] = s.wording.Script(t.Turns), w.text("survey_no_deal")
	if deal := t.Outcome().Deal; deal.Valid {
		w.values["OUTCOME"] = w.withPrice("survey_deal", deal.Amount)
	}
	req := llm.Request{
		System: w.text("critic"), Messages: []llm.Message{{Role: llm.User, Text: w.text("critic_input")}},
		Sampling: s.condition.Critic.Sampling,
	}
	return req, w.err
}
