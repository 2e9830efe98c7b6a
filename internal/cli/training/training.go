// Package training writes a run as files to train a model on, in the forms that TRL reads.
package training

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/analysis/sides"
	"github.com/haggle/haggle/internal/cli/hosting"
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/play/rules"
	"github.com/haggle/haggle/internal/play/split"
	"github.com/haggle/haggle/internal/plumbing/textfile"
	"github.com/haggle/haggle/llm"
)

// Options choose what is written.
type Options struct {
	Role dialogue.Role
	// MinShare is the least share of the surplus that a dialogue, or the better reply of a pair, must have gained.
	MinShare float64
	// Split is empty for every listing.
	Split string
}

// Counts says what became of a run's trials.
type Counts struct {
	Written int
	// Recast counts those written for a side that was no model, as a declaring model would have been prompted.
	Recast int
	// Unmatched counts those left out because the run has no call with the prompt that they would be written with.
	Unmatched int
	// Flawed counts the dialogues, or the replies for pairs, that were left out because [isFlawed] is true of a turn.
	Flawed int
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// writer turns one side's turns back into the chats that its model saw.
type writer struct {
	Options
	Counts
	run        *store.Reader
	stage      hosting.Stage
	conditions map[string]experiment.Condition
	out        io.Writer
}

// Write writes a run in the format "sft" or "dpo". It calls no model.
func (o Options) Write(
	ctx context.Context, out io.Writer, format string, run *store.Reader, results iter.Seq2[experiment.Result, error],
) (Counts, error) {
	design := run.Design()
	if design.ImportOf != "" {
		return Counts{}, fmt.Errorf("%s was imported, so its prompts are not known", run.Path())
	}
	w := &writer{Options: o, run: run, conditions: map[string]experiment.Condition{}, out: out}
	for _, c := range design.Conditions {
		w.conditions[c.Name] = c
	}
	write := map[string]func(iter.Seq2[experiment.Result, error]) error{"sft": w.dialogues, "dpo": w.pairs}[format]
	err := hosting.Inspect(ctx, design, func(stage hosting.Stage) error {
		w.stage = stage
		return write(w.chosen(design, results))
	})
	return w.Counts, err
}

// chosen yields the trials of the split that have an outcome, except where the side was the benchmark's
// counterpart.
func (w *writer) chosen(
	d experiment.Design, results iter.Seq2[experiment.Result, error],
) iter.Seq2[experiment.Result, error] {
	scenarios := d.Scenarios
	if w.Split != "" {
		scenarios = split.Of(d.Scenarios)[w.Split]
	}
	isInSplit := map[string]bool{}
	for _, s := range scenarios {
		isInSplit[s.ID] = true
	}
	return func(yield func(experiment.Result, error) bool) {
		for r, err := range results {
			isChosen := isInSplit[r.ScenarioID] && r.Fault == "" && !r.Unforked && w.isLearner(d, r.Condition)
			if (isChosen || err != nil) && !yield(r, err) {
				return
			}
		}
	}
}

// isLearner is false of a trainee's opponents, and of the benchmark's counterpart.
func (w *writer) isLearner(d experiment.Design, condition string) bool {
	side := w.side(condition, w.Role)
	if d.Kind == guest.Training {
		return side.Agent == guest.Trainee
	}
	return d.Kind != bench.Kind || side.Agent != bench.Opponent
}

func (w *writer) side(condition string, role dialogue.Role) experiment.Side {
	return *sides.Of(new(w.conditions[condition]), role)
}

func (w *writer) isModel(trial experiment.Key) bool {
	return sides.IsModel(w.side(trial.Condition, w.Role))
}

func (w *writer) share(r experiment.Result) float64 {
	_, share := rules.Share(rules.Of(r.Scenario, r.Game), w.Role, r.Transcript, w.stage.CostOfATurn(r, w.Role))
	return share
}

// ownTurns returns the index of each turn that the side made in this trial, and not in one that it was forked from.
func (w *writer) ownTurns(r experiment.Result) (own []int) {
	for i, turn := range r.Transcript.Turns {
		if turn.Role == w.Role && i >= w.conditions[r.Condition].Fork.At {
			own = append(own, i)
		}
	}
	return own
}

func isMalformed(note agent.Note) bool { return slices.Contains(note.Flags, declared.Malformed) }

// isFlawed is true of a turn that would teach a model to break the form, or to say one thing and do another.
func isFlawed(note agent.Note) bool {
	return isMalformed(note) || slices.Contains(note.Flags, agent.WordsDisagree)
}

// promptAt returns the request for a turn.
func (w *writer) promptAt(r experiment.Result, turn int) (guest.Prompt, error) {
	view, err := w.stage.View(r, w.Role)
	if err != nil {
		return guest.Prompt{}, err
	}
	view.Transcript.Turns = r.Transcript.Turns[:turn]
	return w.stage.Prompt(r, view)
}

func messagesOf(prompt guest.Prompt) []message {
	messages := []message{{"system", prompt.System}}
	for _, m := range prompt.Messages {
		messages = append(messages, message{string(m.Role), m.Text})
	}
	return messages
}

var errUnmatched = errors.New("no stored call has that prompt")

// exchangeAt returns a turn's prompt and its reply. That is the model's own reply where
// it was used as it came, and otherwise the turn as later prompts show it.
func (w *writer) exchangeAt(r experiment.Result, turn int) (prompt guest.Prompt, reply message, err error) {
	prompt, err = w.promptAt(r, turn)
	later, laterErr := w.promptAt(r, turn+1)
	if err := cmp.Or(err, laterErr); err != nil {
		return prompt, reply, fmt.Errorf("trial %s: %w", r.Key, err)
	}
	for _, m := range messagesOf(later) {
		if m.Role == string(llm.Assistant) {
			reply = m
		}
	}
	if !w.isModel(r.Key) {
		return prompt, reply, nil
	}
	calls, err := w.run.Calls(r.Key)
	at := slices.IndexFunc(calls, func(c experiment.Call) bool {
		return c.Request == prompt.Digest && c.Purpose == string(w.Role) && c.Error == "" && !c.Discarded
	})
	if at < 0 {
		return prompt, reply, cmp.Or(err, errUnmatched)
	}
	if len(r.Notes[turn].Flags) == 0 {
		own, _ := calls[at].Response.Normalize() // it was usable then
		reply.Content = own.Text
	}
	return prompt, reply, nil
}

// dialogues writes the prompt of the side's last turn, which has all the earlier ones, and its reply.
func (w *writer) dialogues(results iter.Seq2[experiment.Result, error]) error {
	encoder := textfile.NewEncoder(w.out)
	for r, err := range results {
		if err != nil {
			return err
		}
		turns := w.ownTurns(r)
		if len(turns) == 0 || w.share(r) < w.MinShare {
			continue
		}
		if slices.ContainsFunc(turns, func(turn int) bool { return isFlawed(r.Notes[turn]) }) {
			w.Flawed++
			continue
		}
		prompt, reply, err := w.exchangeAt(r, turns[len(turns)-1])
		if errors.Is(err, errUnmatched) {
			w.Unmatched++
			continue
		} else if err != nil {
			return err
		}
		w.count(r.Key)
		if err := encoder.Encode(map[string][]message{"messages": append(messagesOf(prompt), reply)}); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) count(trial experiment.Key) {
	w.Written++
	if !w.isModel(trial) {
		w.Recast++
	}
}
