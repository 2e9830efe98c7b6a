package importer

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/chats"
	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// fromFile is the labeler of a turn whose label came with it.
const fromFile = "file"

// exportLayout is a table's header, as far as it shows an export.
type exportLayout []string

func asExport(header []string) (exportLayout, error) { return header, nil }

// Missing implements [table.Layout].
func (l exportLayout) Missing() []string {
	return slices.DeleteFunc([]string{"condition", "scenario", "seller_target"}, func(column string) bool {
		return slices.ContainsFunc(l, func(heading string) bool { return table.Simplify(heading) == table.Simplify(column) })
	})
}

// Uses implements [table.Layout].
func (exportLayout) Uses(int) bool { return false }

func (b *builder) readChats(ctx context.Context, source io.ReadSeeker) error {
	quietly := textfile.Options{Limit: MaxFile, Encoding: b.Encoding, Warn: func(string) {}}
	if _, err := table.Open(source, quietly, asExport); err == nil {
		b.Warn("this looks like an export that another program has saved again, so only its dialogues are read; " +
			"for its conditions and targets too, import it as haggle wrote it")
	}
	if _, err := source.Seek(0, io.SeekStart); err != nil {
		return err
	}
	file, err := chats.Open(ctx, source, b.Options.Options)
	if err != nil {
		return err
	}
	stopped, err := file.Label(ctx, label.Rules{}, 4, func(chat chats.Labelled) error {
		r := experiment.Result{Participant: chat.Participant}
		r.Transcript = withOwnLabels(chat.Read, chat.Transcript)
		r.Scenario = scenario.Scenario{ID: chat.ID, Currency: chat.Read.Currency, Asking: chat.Read.Asking}
		r.Stated = statedBy(chat.Chat, r.Transcript.Outcome())
		if chat.Err == nil {
			b.addAlone(b.soleCondition(""), r)
		}
		return chat.Err
	})
	return cmp.Or(stopped, err)
}

// withOwnLabels uses the file's label for a turn in place of the rules' reading, if that label is complete.
func withOwnLabels(read, given dialogue.Transcript) dialogue.Transcript {
	read.Turns = slices.Clone(read.Turns)
	for i := range read.Turns {
		act := given.Turns[i].Act
		if act.State != dialogue.Offer && act.State != dialogue.Accept {
			act.Price = dialogue.Price{}
		}
		if act.Validate() == nil {
			read.Turns[i].Act, read.Turns[i].Labeler, read.Turns[i].Sure = act, fromFile, true
		}
	}
	return read
}

// statedBy returns the file's word on a deal. Where it says only that there was none,
// the turns may show how it ended.
func statedBy(chat chats.Chat, read dialogue.Outcome) dialogue.Outcome {
	switch {
	case chat.Deal.Valid:
		return dialogue.Outcome{End: dialogue.Agreed, Deal: chat.Deal}
	case !chat.HasDeal || read.End == dialogue.BrokeDown:
		return dialogue.Outcome{}
	}
	return dialogue.Outcome{End: dialogue.Unclear}
}
