package importer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/chats"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

// fromFile is the labeler of a turn whose label came with it.
const fromFile = "file"

func (b *builder) readChats(ctx context.Context, source io.ReadSeeker) error {
	file, err := chats.Open(ctx, source, b.Options.Options)
	if err != nil {
		return err
	}
	if len(file.LeftOut) > 0 {
		b.Warn("these columns are not imported: " + strings.Join(file.LeftOut, ", "))
	}
	if slices.Contains(file.LeftOut, "scenario") && slices.Contains(file.LeftOut, "repeat") {
		b.Warn("this looks like an export that another program has saved again; " +
			"for its pairs, personas and survey too, import it as haggle wrote it")
	}
	stopped, err := file.Label(ctx, label.Rules{}, 4, func(chat chats.Labelled) error {
		if chat.Err != nil {
			return chat.Err
		}
		return b.addChat(chat)
	})
	if len(b.unpriced) > 0 {
		b.Warn(fmt.Sprintf(`%d of the dialogues (%s) are deals by the column "deal", but their turns agree on no price, `+
			"so they are not counted as deals; put the price in that column", len(b.unpriced), suggest.FirstFew(b.unpriced)))
	}
	return cmp.Or(stopped, err)
}

func (b *builder) addChat(chat chats.Labelled) error {
	given, condition := chat.Design, b.soleCondition("")
	if given.Clash != nil {
		return fmt.Errorf("dialogue %q has rows of the conditions %q and %q; give each dialogue an id of its own",
			chat.ID, given.Clash[0], given.Clash[1])
	}
	condition.Name = cmp.Or(given.Condition, condition.Name)
	r := experiment.Result{Participant: chat.Participant}
	r.Transcript = withOwnLabels(chat.Read, chat.Transcript)
	r.Scenario = b.usable(scenario.Scenario{
		ID: chat.ID, Title: given.Title, Currency: chat.Read.Currency, Asking: chat.Read.Asking,
		SellerTarget: given.SellerTarget, BuyerTarget: given.BuyerTarget,
		SellerLimit: given.SellerLimit, BuyerLimit: given.BuyerLimit,
	})
	if given.HasUnreadPrice {
		b.note("have a target or a limit that is no price, and is left out")
	}
	read := r.Transcript.Outcome()
	r.Stated = statedBy(chat.Chat, read)
	if chat.IsDealAtUnsaidPrice && read.End != dialogue.Agreed {
		b.unpriced = append(b.unpriced, chat.ID)
	}
	b.addAlone(condition, r)
	return nil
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
