package issues

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

// Text renders one of the wording's "terms_" texts for a seat. more has any further placeholders.
func Text(w prompt.Wording, name string, seat *terms.Seat, t dialogue.Transcript, more prompt.Values) (string, error) {
	values := prompt.Values{
		"ROLE": seat.Name, "OTHER": seat.Other, "BATNA": Points(seat.BATNA),
		"FORM": proposalTag(form(seat.Game())), "MAX_TURNS": strconv.Itoa(Deadline(t)),
	}
	maps.Copy(values, more)
	return w.Render(name, values)
}

// Task tells a seat the setting, its own brief and its points, a paragraph each.
func Task(w prompt.Wording, seat *terms.Seat, t dialogue.Transcript) (string, error) {
	table, err := Table(w, seat)
	if err != nil {
		return "", err
	}
	task, err := Text(w, "terms_brief", seat, t, prompt.Values{"TABLE": table})
	paragraphs := slices.DeleteFunc([]string{seat.Setting, seat.Brief, task}, func(p string) bool { return p == "" })
	return strings.Join(paragraphs, "\n\n"), err
}

// Outcome tells a seat how the talks ended, and what that scores it.
func Outcome(w prompt.Wording, seat *terms.Seat, t dialogue.Transcript) (string, error) {
	deal, name := t.AgreedTerms(), "terms_no_deal"
	if deal != nil {
		name = "terms_deal"
	}
	return Text(w, name, seat, t, prompt.Values{"TERMS": seat.Game().Describe(deal), "POINTS": Points(seat.Score(deal))})
}

// Withheld notes an answer that was refused, and so never reached the other side.
func Withheld(said string, problem error) string {
	return fmt.Sprintf("Not sent (%v): %s", problem, said)
}

// Deadline returns the cap on turns. With none, a party plans for the usual 20, and past that for one more exchange.
func Deadline(t dialogue.Transcript) int { return cmp.Or(t.MaxTurns, max(20, len(t.Turns)+2)) }
