package agent

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/prompt"
)

// wordingOf returns the given wording or, if that is zero, the agent's own. It looks
// for the field by name, since a strategy.Agent is of a package that this one cannot import.
func wordingOf(given prompt.Wording, a Agent) prompt.Wording {
	fields := reflect.Indirect(reflect.ValueOf(a))
	if !reflect.ValueOf(given).IsZero() || fields.Kind() != reflect.Struct {
		return given
	}
	for field, value := range fields.Fields() {
		if field.Name == "Wording" && field.Type == reflect.TypeOf(given) {
			given, _ = reflect.TypeAssert[prompt.Wording](value)
		}
	}
	if decider, voice := withoutVoice(a); voice != nil {
		return wordingOf(given, decider)
	}
	return given
}

// lacksNewSentences reports a translation that has say_confirm but not say_listed. Rather
// than mix languages, the chat then makes do with the sentences of a strategy.
func (c Chat) lacksNewSentences() bool {
	isEnglish := func(name string) bool { return slices.Equal(c.Wording.Lines(name), prompt.Wording{}.Lines(name)) }
	return isEnglish("say_listed") && !isEnglish("say_confirm") && len(c.Wording.Lines("say_confirm")) > 0
}

// say returns one of the chat's own sentences.
func (c Chat) say(name string, t dialogue.Transcript, price dialogue.Price) (string, error) {
	if c.lacksNewSentences() {
		standIns := map[string]string{"say_deal": "say_accept", "say_off": "say_breakdown", "say_cancel": "say_breakdown"}
		name = cmp.Or(standIns[name], name)
	}
	return c.Wording.Render(name, prompt.Values{"PRICE": t.Format(price.Amount)})
}

// joinSentences leaves out the space after a Japanese full stop.
func joinSentences(sentences ...string) string {
	return strings.ReplaceAll(strings.Join(slices.DeleteFunc(sentences, isBlank), " "), "。 ", "。")
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
