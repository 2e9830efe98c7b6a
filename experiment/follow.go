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
	"github.com/haggle/haggle/internal/play/rules"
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
	key.Condition = c.parent()
	if key.Condition == "" || r.job.revisits {
		return Result{}, nil
	}
	parent, played, err := r.journal.(resultKeeper).Result(key)
	if err == nil && !played {
		err = fmt.Errorf("the journal has lost the finished trial %s", key)
	}
	parent.Transcript = parent.transcript()
	return parent, err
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

// advice returns the parent trial's advice, followed by what the critic now adds.
func (s stage) advice(ctx context.Context) ([]string, error) {
	critic := s.condition.Critic
	if critic.After == "" {
		return nil, nil
	}
	req, err := s.criticRequest()
	if err != nil {
		return nil, err
	}
	s.trial.beginStep()
	resp, err := s.trial.model("critic", critic.Model).Generate(ctx, req)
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

// criticRequest shows the critic the parent's public dialogue, and only the advised side's brief.
func (s stage) criticRequest() (llm.Request, error) {
	played := s.parent.rules()
	w := rules.NewWriter(played, s.wording, s.condition.Critic.Advises, s.parent.Transcript)
	instructions, briefing, outcome := played.Coaching(w)
	w.Values["BRIEF"] = strings.Join(append([]string{briefing}, adviceTexts(w, s.parent.Advice)...), "\n")
	w.Values["DIALOGUE"], w.Values["OUTCOME"] = w.Script(), outcome
	req := llm.Request{
		System: instructions, Messages: []llm.Message{{Role: llm.User, Text: w.Text("critic_input")}},
		Sampling: s.condition.Critic.Sampling,
	}
	return req, w.Err
}
