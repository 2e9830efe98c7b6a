package experiment

import (
	"cmp"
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

// bareWords are all that can be said, besides a price, in a condition of prices only.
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

// stripping returns a player whose moves are heard as their act alone. Any other words go to the note.
func (w bareWords) stripping(speaker player) player {
	return func(ctx context.Context, t dialogue.Transcript) (move, error) {
		m, err := speaker(ctx, t)
		if err != nil {
			return m, err
		}
		said := m.Text
		m.Text = w.say(t, m.Act)
		isBare := strings.EqualFold(undecorated(said), m.Text) || isOnlyAnAmount(undecorated(said), t.Currency)
		if isDeclared := m.Labeler == "speaker"; !isBare && !isDeclared {
			m.Note = cmp.Or(m.Note, &agent.Note{})
			m.Note.Flags = append(m.Note.Flags, WordsRemoved)
			m.Note.Reasoning = strings.TrimSpace(m.Note.Reasoning + "\n" + said)
		}
		return m, nil
	}
}

func isOnlyAnAmount(text string, currency dialogue.Currency) bool {
	amounts := label.Amounts(text, currency)
	return len(amounts) == 1 && amounts[0].Start == 0 && amounts[0].End == len(text)
}
