package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/terminal"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/cli/chats"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/plumbing/textfile"
	"github.com/haggle/haggle/llm"
)

type labelCommand struct {
	File        string  `arg:"" name:"FILE" help:"JSON with one dialogue a line, or CSV or .xlsx with one turn a row; - for standard input."`
	Labeler     *string `enum:"rules,model,auto" placeholder:"rules|model|auto" help:"The default is auto with --model, and rules without."`
	Compare     bool    `xor:"output" help:"Print agreement with the labels in the file, in place of the dialogues."`
	Explain     bool    `xor:"output" help:"Add to each turn a \"why\": the rule that decided it, and what it made of each amount."`
	Concurrency int     `default:"8" help:"Dialogues labelled at once."`
	Currency    string  `group:"Files" placeholder:"CODE" help:"Currency of dialogues that give none (default: the one that their texts name, or USD)."`
	Sheet       string  `group:"Files" placeholder:"NAME" help:"Sheet of a workbook (default: the first that has the columns)."`
	inputs.FileFlags
	launch.ModelFlags
	inputs.WordingFlag
}

func (*labelCommand) Help() string {
	return "A table needs the columns id, role and text. A line of JSON needs only its turns:\n\n" +
		`    {"turns":[{"role":"seller","text":"$90."},{"role":"buyer","text":"Deal."}]}` + "\n\n" +
		example("haggle label chats.csv > labelled.jsonl")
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
	wording, err := c.Files().Wording(c.Wording)
	sampling := c.Sampling(experiment.AutoLabeler(c.Model).Sampling)
	byModel := label.Model{Model: llm.Retry{Model: model}, Sampling: sampling, Wording: wording}
	if kind == "model" {
		return byModel, err
	}
	return label.Auto(byModel), err
}

func (c *labelCommand) Run(ctx context.Context) error {
	if c.Concurrency < 1 {
		return errors.New("--concurrency must be at least 1")
	}
	labeler, err := c.labeler()
	currency, currencyErr := c.Files().Currency(c.Currency)
	if err := cmp.Or(err, currencyErr); err != nil {
		return err
	}
	source, done, err := load.Rewindable(c.File, chats.MaxFile)
	if err != nil {
		return err
	}
	defer done()
	if isStdout(source) {
		return fmt.Errorf("%s is also where the output goes; send that to another file", c.File)
	}
	options := chats.Options{Encoding: c.Encoding, Sheet: c.Sheet, Currency: currency, Warn: c.Files().WarnOf(c.File)}
	file, err := chats.Open(ctx, source, options)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if c.Compare && !file.HasLabels {
		return fmt.Errorf(`%s has no "state" or "deal" to compare with`, c.File)
	}
	return toStdout(func(out io.Writer) error { return c.label(ctx, file, labeler, out) })
}

func isStdout(file *os.File) bool {
	in, inErr := file.Stat()
	out, outErr := os.Stdout.Stat()
	return inErr == nil && outErr == nil && os.SameFile(in, out)
}

// label writes every dialogue even after a stop, since those labelled were paid for.
func (c *labelCommand) label(ctx context.Context, file *chats.File, labeler label.Labeler, out io.Writer) error {
	var compared agreement
	var firstFault error
	lines, faults, guessed := textfile.NewEncoder(out), 0, 0
	stopped, err := file.Label(ctx, labeler, c.Concurrency, func(r chats.Labelled) error {
		if r.Err != nil {
			faults, firstFault = faults+1, cmp.Or(firstFault, fmt.Errorf("%s: %w", r.ID, r.Err))
		} else if endsOnAGuess(r.Read) {
			guessed++
		}
		if c.Compare {
			compared.add(r)
			return nil
		}
		if c.Explain && r.Err == nil {
			return lines.Encode(explained(r))
		}
		return lines.Encode(asRecord(r))
	})
	if err == nil && c.Compare {
		err = compared.print(out)
	}
	if guessed > 0 {
		terminal.Warn(`%d of %d endings rest on a turn marked "sure":false; with --model, a model reads those`,
			guessed, file.Count)
	}
	if faults > 0 {
		cause := cmp.Or(stopped, firstFault)
		return errors.Join(err, fmt.Errorf("%d of %d dialogues could not be labelled: %w", faults, file.Count, cause))
	}
	return err
}

func endsOnAGuess(t dialogue.Transcript) bool {
	ends := func(t dialogue.Turn) bool { return t.State == dialogue.Accept || t.State == dialogue.Breakdown }
	end := slices.IndexFunc(t.Turns, ends)
	return end >= 0 && !t.Turns[end].Sure
}

type explainedTurn struct {
	export.Turn
	Why string `json:"why"`
}

type explainedDialogue struct {
	export.Dialogue
	Turns []explainedTurn `json:"turns"`
}

func explained(r chats.Labelled) explainedDialogue {
	d := explainedDialogue{Dialogue: asRecord(r), Turns: []explainedTurn{}}
	for i, why := range label.Explain(r.Read) {
		d.Turns = append(d.Turns, explainedTurn{d.Dialogue.Turns[i], why})
	}
	return d
}

func asRecord(r chats.Labelled) export.Dialogue {
	if r.Err == nil {
		return export.DialogueOf(r.ID, agent.Record{Transcript: r.Read})
	}
	for i := range r.Transcript.Turns {
		r.Transcript.Turns[i].Act = dialogue.Act{}
	}
	unread := export.DialogueOf(r.ID, agent.Record{Transcript: r.Transcript})
	unread.End, unread.Deal, unread.Fault = experiment.Faulted, nil, r.Err.Error()
	return unread
}
