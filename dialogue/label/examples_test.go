package label

import (
	"strings"
	"testing"

	"github.com/haggle/haggle/dialogue"
)

func TestEachRuleDecidesItsExamples(t *testing.T) {
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			if len(r.examples) == 0 {
				t.Error("it has no example")
			}
			for _, example := range r.examples {
				var chat dialogue.Transcript
				if strings.HasPrefix(example, "Hello. /") {
					chat.Asking = dialogue.PriceOf(550_00)
				}
				for text := range strings.SplitSeq(example, " / ") {
					chat.Turns = append(chat.Turns, dialogue.Turn{Role: chat.Next(), Text: text})
				}
				read, _ := All(t.Context(), nil, chat)
				if why := Explain(read)[len(read.Turns)-1]; !strings.HasPrefix(why+";", r.name+";") {
					t.Errorf("%s: %s", example, why)
				}
			}
		})
	}
}

func BenchmarkLexicon(b *testing.B) {
	for b.Loop() {
		newLexicon(english, japanese)
	}
}
