package agent

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/haggle/haggle/prompt"
)

// writer renders texts with one side's values, and keeps the first error.
type writer struct {
	wording prompt.Wording
	values  prompt.Values
	err     error
	// notes are the instructions that change with each turn, which system leaves out.
	notes []string
}

func (w *writer) text(name string) string {
	text, err := w.wording.Render(name, w.values)
	w.err = cmp.Or(w.err, err)
	return text
}

func (w *writer) textIf(wanted bool, name string) string {
	if !wanted {
		return ""
	}
	return w.text(name)
}

func (w *writer) system(view View, thinking bool) string {
	brief := view.Brief
	parts := append(w.task(view), w.persona(brief.Persona.Adjectives))
	for i, instruction := range brief.Instructions {
		text, err := prompt.Expand(instruction, w.values)
		if err != nil {
			w.err = cmp.Or(w.err, fmt.Errorf("instruction %d: %w", i+1, err))
		}
		if w.changesEachTurn(instruction) {
			w.notes = append(w.notes, text)
		} else {
			parts = append(parts, text)
		}
	}
	return joinParagraphs(append(parts,
		w.examples(brief.Examples),
		w.textIf(thinking && len(brief.Examples) > 0, "chain_of_thought"),
		w.textIf(thinking && len(brief.Examples) == 0, "chain_of_thought_no_examples"),
		w.text("conduct"),
		w.textIf(thinking, "thought_format"))...)
}

func (w *writer) task(view View) []string {
	brief, role, parts := view.Brief, string(view.Role), make([]string, 0, 12)
	if brief.Task != "" {
		return append(parts, brief.Task)
	}
	return append(parts,
		w.textIf(brief.Target.Valid, role),
		w.textIf(!brief.Target.Valid, role+"_no_target"),
		w.textIf(strings.TrimSpace(brief.Description) != "", "description"),
		w.textIf(view.Transcript.Asking.Valid, "asking"),
		w.textIf(brief.Limit.Valid, role+"_limit"))
}

func (w *writer) changesEachTurn(instruction string) bool {
	if !strings.Contains(instruction, "$TURNS") {
		return false
	}
	lasting := maps.Clone(w.values)
	delete(lasting, turnsLeft)
	_, err := prompt.Expand(instruction, lasting)
	return err != nil
}

func (w *writer) persona(adjectives []string) string {
	if len(adjectives) == 0 {
		return ""
	}
	w.values["ADJECTIVES"] = w.wording.Adjectives(adjectives)
	return w.text("persona")
}

func (w *writer) examples(examples []Example) string {
	if len(examples) == 0 {
		return ""
	}
	texts := make([]string, len(examples))
	for i, example := range examples {
		w.values["NUMBER"], w.values["DIALOGUE"] = strconv.Itoa(i+1), w.wording.Script(example.Turns)
		w.values["EXAMPLE_LIMIT"], w.values["EXAMPLE_DEAL"] = example.Currency.Format(example.Limit), example.Currency.Format(example.Deal)
		texts[i] = w.text("example")
	}
	w.values["EXAMPLES"] = joinParagraphs(texts...)
	return w.text("examples")
}
