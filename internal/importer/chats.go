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
	"github.com/haggle/haggle/internal/chats"
)

// fromFile is the labeler of a turn whose label came with it.
const fromFile = "file"

func (b *builder) readChats(ctx context.Context, source io.ReadSeeker) error {
	file, err := chats.Open(ctx, source, b.Options.Options)
	if err != nil {
		return err
	}
	stopped, err := file.Label(ctx, label.Rules{}, 4, func(chat chats.Labelled) error {
		r := experiment.Result{}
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

// withOwnLabels prefers the file's label of a turn to the rules', wherever it has a whole one.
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
