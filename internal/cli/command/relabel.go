package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/analysis/assessment"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/terminal"
	"github.com/haggle/haggle/internal/play/guest"
)

type relabelCommand struct {
	File    string  `arg:"" name:"RUN.db" help:"The run to read again. It is not changed."`
	Labeler *string `enum:"rules,model,auto" placeholder:"rules|model|auto" help:"The default is auto with --model, and rules without."`
	launch.RunFlags
}

func (*relabelCommand) Help() string {
	about := "No dialogue is replayed. With --out the new labels are kept as a run of their own, to report on or resume."
	return about + "\n\n" + example("haggle relabel run.db --labeler rules",
		"haggle relabel run.db --labeler model --model openai:gpt-6-luna --out check.db")
}

func (c *relabelCommand) Run(ctx context.Context) error {
	source, err := store.OpenReader(c.File)
	if err != nil {
		return err
	}
	defer source.Close()
	design := source.Design()
	if err := checkIsLabelled(c.File, design); err != nil {
		return err
	}
	design.RelabelOf, design.Labeler = filepath.Base(c.File), experiment.Labeler{}
	if kind := *cmp.Or(c.Labeler, new("")); kind != "rules" && kind+c.Model != "" {
		design.Labeler = experiment.AutoLabeler(c.Model)
		design.Labeler.Kind = cmp.Or(kind, "auto")
		design.Labeler.Sampling = c.Sampling(design.Labeler.Sampling)
	}
	isKept := c.Out != ""
	switch {
	case c.DryRun:
		return previewRelabel(ctx, source, design.Labeler.Kind)
	case c.Out == "" && design.Labeler.Model != "":
		return errors.New("a model's labels are paid for, so name a file to keep them in, such as --out check.db")
	case c.Out == "":
		dir, err := os.MkdirTemp("", "haggle")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		c.Out = filepath.Join(dir, "labels.db")
	}
	if isAllDeclared(design) {
		return fmt.Errorf(`every move in %s was declared, so nothing is left to read again. `+
			`To compare the words with the acts, export it and use "haggle label --compare"`, c.File)
	}
	if isKept {
		warnOfAssessments(source)
	}
	progress, err := c.Watch(ctx, &design, func(runner experiment.Runner) error {
		return c.WithJournal(func(journal experiment.Journal) error {
			_, err := runner.Relabel(ctx, design, readable(source), journal)
			return err
		})
	})
	if progress.Done == 0 {
		return cmp.Or(err, fmt.Errorf("%s has no finished trial to read again", c.File))
	}
	return errors.Join(toStdout(func(out io.Writer) error { return printChanges(ctx, out, source, c.Out) }), err)
}

// warnOfAssessments says what the new run lacks. An audit checks the old readings, so it would not hold there.
func warnOfAssessments(source *store.Reader) {
	found, err := assessment.Read(source)
	if err != nil {
		terminal.Warn("%v", err)
	}
	if len(found.Judges) > 0 {
		terminal.Warn(`a judge's scores stay in %s, and are not copied; report on them there, or judge the new run`,
			source.Path())
	}
	if len(found.Audits) > 0 {
		terminal.Warn(`audits stay in %s, and are not copied; to check the new labels, `+
			`read the same sheet into the new run with "haggle audit --read"`, source.Path())
	}
}

// readable looks trials up, and treats a damaged trial as not played.
func readable(source *store.Reader) func(experiment.Key) (experiment.Result, bool, error) {
	return func(key experiment.Key) (experiment.Result, bool, error) {
		result, played, err := source.Result(key)
		if _, damaged := errors.AsType[*store.DamageError](err); damaged {
			terminal.Warn("%v", err)
			return result, false, nil
		}
		return result, played, err
	}
}

func previewRelabel(ctx context.Context, source *store.Reader, kind string) error {
	var asked share
	for r, err := range launch.Results(ctx, source) {
		if err != nil {
			return err
		}
		for i, turn := range r.Transcript.Turns {
			if history := r.Transcript; turn.Labeler != "speaker" && r.Fault == "" {
				history.Turns = history.Turns[:i]
				reading, _ := label.Rules{}.Label(ctx, history, turn.Role, turn.Text)
				asked.count(kind == "model" || kind == "auto" && !reading.Sure)
			}
		}
	}
	const preview = "Dry run: %d free-text turns would be read, %d of them by the model, in one call each or two at most."
	_, err := fmt.Printf(preview+"\n", asked.of, asked.n)
	return err
}

func printChanges(ctx context.Context, out io.Writer, source *store.Reader, path string) error {
	relabelled, err := store.OpenReader(path)
	if err != nil {
		return err
	}
	defer relabelled.Close()
	var turns, outcomes share
	changes := map[string][]string{}
	for now, err := range launch.Results(context.WithoutCancel(ctx), relabelled) {
		if err != nil {
			return err
		}
		was, _, err := source.Result(now.Key)
		if _, damaged := errors.AsType[*store.DamageError](err); damaged {
			continue
		} else if err != nil {
			return err
		}
		sameText := func(a, b dialogue.Turn) bool { return a.Text == b.Text }
		if !slices.EqualFunc(was.Transcript.Turns, now.Transcript.Turns, sameText) {
			return fmt.Errorf("%s holds the labels of another run with the same name and design; name a new file", path)
		}
		if now.Fault != "" {
			continue
		}
		for i, turn := range now.Transcript.Turns {
			if turn.Labeler != "speaker" {
				turns.count(turn.Act != was.Transcript.Turns[i].Act)
			}
		}
		before, after := was.Outcome(), now.Outcome()
		outcomes.count(before != after)
		if before != after {
			change := fmt.Sprintf("%s -> %s", before.End, after.End)
			if before.End == after.End {
				change += " at another price"
			}
			changes[change] = append(changes[change], now.String())
		}
	}
	turns.print(out, "free-text turns read differently")
	outcomes.print(out, "outcomes that change")
	for _, change := range slices.Sorted(maps.Keys(changes)) {
		fmt.Fprintf(out, "  %-36s %6d  such as %s\n", change, len(changes[change]), terminal.Printable(changes[change][0]))
	}
	return nil
}

func checkIsLabelled(path string, d experiment.Design) error {
	if guest.IsServed(d.Kind) {
		return fmt.Errorf("%s was made by a server, whose guests declare their moves, so no label is a reading", path)
	}
	if len(d.Games) > 0 {
		return fmt.Errorf("%s has games of several issues, whose proposals are stated exactly, "+
			"so no label is a reading to check", path)
	}
	return nil
}

// isAllDeclared reports a run with models that declare, and with no side that may speak prose.
func isAllDeclared(d experiment.Design) (declares bool) {
	for _, c := range d.Conditions {
		for _, side := range []experiment.Side{c.Seller, c.Buyer} {
			if side.Moves != agent.Declared && side.Strategy == "" {
				return false
			}
			declares = declares || side.Moves == agent.Declared
		}
	}
	return declares
}
