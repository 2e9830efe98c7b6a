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

func (w *writer) text(name string) string { return w.checked(w.wording.Render(name, w.values)) }

func (w *writer) checked(text string, err error) string {
	w.err = cmp.Or(w.err, err)
	return text
}

func (w *writer) textIf(wanted bool, name string) string {
	if !wanted {
		return ""
	}
	return w.text(name)
}

func (w *writer) system(brief Brief, subject subject, thinking bool) string {
	parts := []string{subject.task(w), w.persona(brief.Persona.Adjectives)}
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
	parts = append(parts, w.examples(brief.Examples))
	if thinking {
		parts = append(parts, subject.thought(w))
	}
	return joinParagraphs(append(parts, subject.conduct(w))...)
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
		w.values["EXAMPLE_LIMIT"] = example.Currency.Format(example.Limit)
		w.values["EXAMPLE_DEAL"] = example.Currency.Format(example.Deal)
		texts[i] = w.text("example")
	}
	w.values["EXAMPLES"] = joinParagraphs(texts...)
	return w.text("examples")
}
