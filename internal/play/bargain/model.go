package bargain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/placeholder"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

func (s *Seat) values(t Talks) prompt.Values {
	return prompt.Values{
		"ROLE": s.own().Name, "OTHER": s.otherName(), "BATNA": Points(s.own().BATNA),
		"FORM": proposalTag(Form(s.Game)), "MAX_TURNS": strconv.Itoa(t.MaxTurns),
	}
}

// Prompting returns the view and the wording with which an [agent.LLM] takes the seat or,
// once the talks are over, its survey.
func (s *Seat) Prompting(t Talks, w prompt.Wording) (agent.View, prompt.Wording, error) {
	values, deal, outcome := s.values(t), t.Agreed(), "terms_no_deal"
	if values["POINTS"] = Points(s.own().Score(deal)); deal != nil {
		values["TERMS"], outcome = s.Game.Describe(deal), "terms_deal"
	}
	var tableErr error
	values["TABLE"], tableErr = Table(s.Game, SideOf(s.Role), w)
	task, taskErr := w.Render("terms_brief", values)
	conduct, conductErr := w.Render("terms_conduct", values)
	ending, endingErr := w.Render(outcome, values)
	w, err := w.With(map[string]string{
		"speakers": s.Game.Parties[0].Name + "\n" + s.Game.Parties[1].Name,
		"conduct":  placeholder.Escape(conduct), "survey_no_deal": placeholder.Escape(ending),
	})
	paragraphs := slices.DeleteFunc([]string{s.Game.Setting, s.own().Brief, task}, func(p string) bool { return p == "" })
	brief := agent.Brief{Task: strings.Join(paragraphs, "\n\n"), Persona: s.Persona, Instructions: s.Instructions}
	return agent.View{Role: s.Role, Brief: brief, Transcript: t.Transcript}, w, cmp.Or(tableErr, taskErr, conductErr, endingErr, err)
}

// Model plays the seat with a language model.
func (s *Seat) Model(model llm.Model, sampling llm.Sampling, w prompt.Wording) Player {
	reader := NewReader(s.Game, s.Role)
	return askingTwice(func(ctx context.Context, t Talks, earlier *refusal) (Move, *refusal, error) {
		view, wording, err := s.Prompting(t, w)
		if err == nil && earlier != nil {
			view.Transcript, err = s.withRefusal(t, *earlier, w)
		}
		if err != nil {
			return Move{}, nil, err
		}
		said, err := agent.LLM{Model: model, Sampling: sampling, Wording: wording}.Respond(ctx, view)
		if err != nil {
			return Move{}, nil, err
		}
		move, problem := reader.Message(said.Text, t.Latest(s.Role.Other()))
		move.Note = said.Note
		return move, refuse(said.Text, problem), nil
	})
}

// withRefusal shows a model its own message and what was wrong with it. The other side sees neither.
func (s *Seat) withRefusal(t Talks, r refusal, w prompt.Wording) (dialogue.Transcript, error) {
	values := s.values(t)
	values["PROBLEM"] = r.problem.Error()
	cue, err := w.Render("terms_retry", values)
	exchange := []dialogue.Turn{{Role: s.Role, Text: r.said}, {Role: s.Role.Other(), Text: cue}}
	t.Turns, t.MaxTurns = slices.Concat(t.Turns, exchange), t.MaxTurns+len(exchange)
	return t.Transcript, err
}

// refusal is an answer that cannot be passed on.
type refusal struct {
	said    string
	problem error
}

func refuse(said string, problem error) *refusal {
	if problem == nil {
		return nil
	}
	return &refusal{said, problem}
}

// askingTwice gives a refused answer one more try, and keeps it in the note.
func askingTwice(ask func(ctx context.Context, t Talks, earlier *refusal) (Move, *refusal, error)) Player {
	return func(ctx context.Context, t Talks) (Move, error) {
		first, refused, err := ask(ctx, t, nil)
		if err != nil || refused == nil {
			return first, err
		}
		move, again, err := ask(ctx, t, refused)
		if again != nil {
			return move, fmt.Errorf("no usable message in two tries: %w", again.problem)
		}
		withheld := fmt.Sprintf("Not sent (%v): %s", refused.problem, refused.said)
		move.Reasoning = strings.TrimSpace(strings.Join([]string{first.Reasoning, withheld, move.Reasoning}, "\n"))
		move.ReasoningTokens += first.ReasoningTokens
		if !slices.Contains(move.Flags, agent.AskedAgain) {
			move.Flags = append(move.Flags, agent.AskedAgain)
		}
		return move, err
	}
}
