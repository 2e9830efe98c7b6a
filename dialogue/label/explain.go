package label

import (
	"strings"

	"github.com/haggle/haggle/dialogue"
)

// Explain says what decided each turn of a transcript that [All] has labelled:
// the rule, what it made of each amount, and any reason that it was unsure. The
// words are for people, and may change.
func Explain(t dialogue.Transcript) []string {
	turns := t.Turns
	t.Turns = make([]dialogue.Turn, 0, len(turns))
	before, reasons := newPast(t), make([]string, len(turns))
	for i, turn := range turns {
		e := gather(read(turn.Text, t.Currency), newSituation(before, turn.Role))
		reading, why := decide(e)
		reasons[i] = why.describe(e, turn.Text)
		switch {
		case strings.TrimSpace(turn.Text) == "":
			reasons[i] = "a blank turn"
		case turn.Labeler != "rules":
			reasons[i] = "read by the " + turn.Labeler + ". The rules say " + string(reading.State) + ": " + reasons[i]
		case turn.Act != reading.Act:
			reasons[i] = "withdrawn, since they went on to agree another price. At the time: " + reasons[i]
			turn.Act, turn.Sure = reading.Act, reading.Sure
		}
		before.add(turn)
	}
	return reasons
}

func (v verdict) describe(e *evidence, text string) string {
	parts := []string{v.rule}
	for _, m := range e.mentions {
		parts = append(parts, text[m.start:m.end]+" is "+m.why)
	}
	if v.doubt != "" {
		parts = append(parts, "unsure, since "+v.doubt)
	}
	return strings.Join(parts, "; ")
}
