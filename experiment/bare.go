package experiment

import (
	"context"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/prompt"
)

// WordsRemoved flags a turn that said more than [Condition.PricesOnly] allows.
// The other side heard its act alone, and the note's reasoning has the original.
const WordsRemoved agent.Flag = "words_removed"

// bareWords are all that can be said, besides a price, in a game of prices only.
type bareWords struct{ accept, quit, pass string }

func bareWordsOf(w prompt.Wording) bareWords {
	lines := w.Lines("bare_words")
	return bareWords{lines[0], lines[1], lines[2]}
}

func undecorated(text string) string { return strings.Trim(text, " \t\r\n.!*`\"'。「」") }

// readFirst reads the words exactly, and leaves any other text to the usual labeler.
func (w bareWords) readFirst(usual label.Labeler) label.Func {
	return func(ctx context.Context, history dialogue.Transcript, role dialogue.Role, text string) (label.Reading, error) {
		is := func(word string) bool { return strings.EqualFold(undecorated(text), undecorated(word)) }
		reading := label.Reading{Labeler: "rules", Sure: true}
		switch {
		case is(w.accept):
			reading.Act = dialogue.Act{State: dialogue.Accept, Price: history.LatestOffer(role.Other())}
		case is(w.quit):
			reading.State = dialogue.Breakdown
		case is(w.pass):
			reading.State = dialogue.Pondering
		default:
			return usual.Label(ctx, history, role, text)
		}
		return reading, nil
	}
}

func (w bareWords) say(t dialogue.Transcript, act dialogue.Act) string {
	switch act.State {
	case dialogue.Offer:
		return t.Format(act.Price.Amount)
	case dialogue.Accept:
		return w.accept
	case dialogue.Breakdown:
		return w.quit
	}
	return w.pass
}

// strip leaves the latest turn its act alone, and moves any other words to its note.
func (w bareWords) strip(t dialogue.Transcript, note *agent.Note) {
	turn := &t.Turns[len(t.Turns)-1]
	said := turn.Text
	turn.Text = w.say(t, turn.Act)
	isBare := strings.EqualFold(undecorated(said), turn.Text) || isOnlyAnAmount(undecorated(said), t.Currency)
	if declared := turn.Labeler == "speaker"; !isBare && !declared {
		note.Flags = append(note.Flags, WordsRemoved)
		note.Reasoning = strings.TrimSpace(note.Reasoning + "\n" + said)
	}
}

func isOnlyAnAmount(text string, currency dialogue.Currency) bool {
	amounts := label.Amounts(text, currency)
	return len(amounts) == 1 && amounts[0].Start == 0 && amounts[0].End == len(text)
}
