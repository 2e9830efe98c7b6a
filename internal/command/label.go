package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/launch"
	"github.com/haggle/haggle/internal/load"
	"github.com/haggle/haggle/internal/record"
	"github.com/haggle/haggle/llm"
)

type labelCommand struct {
	File        string  `arg:"" name:"FILE.jsonl" help:"One dialogue a line, or - for standard input."`
	Labeler     *string `enum:"rules,model,auto" placeholder:"rules|model|auto" help:"The default is auto with --model, and rules without."`
	Compare     bool    `help:"Print agreement with the labels in the file, in place of the dialogues."`
	Concurrency int     `default:"8" help:"Dialogues labelled at once."`
	launch.ModelFlags
	launch.WordingFlag
}

func (*labelCommand) Help() string {
	return "A line needs only its turns:\n\n" +
		`    {"turns":[{"role":"seller","text":"$90."},{"role":"buyer","text":"Deal."}]}` + "\n\n" +
		example("haggle label chats.jsonl > labelled.jsonl")
}

func (c *labelCommand) labeler() (label.Labeler, error) {
	kind := *cmp.Or(c.Labeler, new(""))
	switch {
	case kind == "rules" || kind == "" && c.Model == "":
		return label.Rules{}, nil
	case c.Model == "":
		return nil, fmt.Errorf("the %s labeler needs --model", kind)
	}
	model, err := c.Open()
	if err != nil {
		return nil, err
	}
	wording, err := c.LoadWording()
	byModel := label.Model{Model: llm.Retry{Model: model}, Sampling: c.Sampling(experiment.AutoLabeler(c.Model).Sampling), Wording: wording}
	if kind == "model" {
		return byModel, err
	}
	return label.Auto(byModel), err
}

// labelled is a dialogue's new reading, or why it has none.
type labelled struct {
	dialogue.Transcript
	err error
}

func (c *labelCommand) Run(ctx context.Context) error {
	if c.Concurrency < 1 {
		return errors.New("--concurrency must be at least 1")
	}
	labeler, err := c.labeler()
	if err != nil {
		return err
	}
	file, err := load.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	given, err := record.Read(file)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if c.Compare && !hasLabels(given) {
		return fmt.Errorf(`%s has no "state" or "deal" to compare with`, c.File)
	}
	read, stopped := labelAll(ctx, labeler, given, c.Concurrency)
	// What was labelled before a stop was paid for, so it is written all the same.
	err = toStdout(func(out io.Writer) error {
		if c.Compare {
			return printAgreement(out, given, read)
		}
		return writeLabelled(out, given, read)
	})
	var faults []error
	guessed := 0
	for i, r := range read {
		if end := slices.IndexFunc(r.Turns, func(t dialogue.Turn) bool { return t.State == dialogue.Accept || t.State == dialogue.Breakdown }); end >= 0 && !r.Turns[end].Sure {
			guessed++
		}
		if r.err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", given[i].ID, r.err))
		}
	}
	if guessed > 0 {
		launch.Warn(`%d of %d endings rest on a turn marked "sure":false; with --model, a model reads those`, guessed, len(given))
	}
	if len(faults) > 0 {
		return errors.Join(err, fmt.Errorf("%d of %d dialogues could not be labelled: %w", len(faults), len(given), cmp.Or(stopped, faults[0])))
	}
	return err
}

func labelAll(ctx context.Context, labeler label.Labeler, given []record.Given, concurrency int) ([]labelled, error) {
	read := make([]labelled, len(given))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i, g := range given {
		group.Go(func() error {
			r := &read[i]
			if r.err = context.Cause(ctx); r.err == nil {
				r.Transcript, r.err = label.All(ctx, labeler, g.Transcript)
			}
			_, offline := errors.AsType[*net.OpError](r.err)
			if failure, ok := errors.AsType[*llm.Error](r.err); ok && failure.Fatal() || offline {
				return r.err
			}
			return nil
		})
	}
	return read, group.Wait()
}

func writeLabelled(out io.Writer, given []record.Given, read []labelled) error {
	lines := record.NewEncoder(out)
	for i, r := range read {
		fault := ""
		if r.err != nil {
			r.Transcript, fault = given[i].Transcript, r.err.Error()
			for j := range r.Turns {
				r.Turns[j].Act = dialogue.Act{}
			}
		}
		if err := lines.Encode(record.FromRecord(given[i].ID, agent.Record{Transcript: r.Transcript}, fault)); err != nil {
			return err
		}
	}
	return nil
}
