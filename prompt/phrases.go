package prompt

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/haggle/haggle/dialogue"
)

// Speaker returns what the wording calls a role: "Seller" or "Buyer" in English.
func (w Wording) Speaker(role dialogue.Role) string {
	if role == dialogue.Seller {
		return w.Lines("speakers")[0]
	}
	return w.Lines("speakers")[1]
}

// Script writes turns as "Seller: text", one line each. Line breaks inside a
// turn become spaces, so that no speaker can forge the other's line.
func (w Wording) Script(turns []dialogue.Turn) string {
	lines := make([]string, len(turns))
	for i, turn := range turns {
		lines[i] = w.Speaker(turn.Role) + ": " + strings.Join(strings.Fields(turn.Text), " ")
	}
	return strings.Join(lines, "\n")
}

// Adjectives writes a persona's adjectives as a list. The "persona_words" text
// translates them: each of its lines is "word = replacement", for an adjective,
// a modifier, or the comma between them.
func (w Wording) Adjectives(adjectives []string) string {
	glossary := map[string]string{}
	for _, line := range w.Lines("persona_words") {
		word, replacement, _ := strings.Cut(line, "=")
		word, replacement = strings.TrimSpace(word), strings.TrimSpace(replacement)
		if word != replacement {
			glossary[word] = replacement
		}
	}
	if len(glossary) == 0 {
		return strings.Join(adjectives, ", ")
	}
	var list strings.Builder
	list.Grow(20 * len(adjectives))
	comma := spaced(cmp.Or(glossary[","], ","))
	for i, adjective := range adjectives {
		if i > 0 {
			list.WriteString(comma)
		}
		if space := strings.LastIndexByte(adjective, ' '); space >= 0 {
			modifier := adjective[:space]
			list.WriteString(spaced(cmp.Or(glossary[modifier], modifier)))
			adjective = adjective[space+1:]
		}
		list.WriteString(cmp.Or(glossary[adjective], adjective))
	}
	return list.String()
}

// spaced adds a space, except after a script that is written without them.
func spaced(word string) string {
	last, _ := utf8.DecodeLastRuneInString(word)
	if last == '、' || last >= utf8.RuneSelf && unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana) {
		return word
	}
	return word + " "
}

// Say puts role's next act into a plain sentence. An offer of the very price that
// the other side was only guessed to have offered is put as a question.
func (w Wording) Say(history dialogue.Transcript, role dialogue.Role, act dialogue.Act) (string, error) {
	if err := act.Validate(); err != nil {
		return "", err
	}
	name := "say_" + string(act.State)
	isTheirGuessedPrice := history.OfferIsGuessed(role.Other()) && act.Price == history.LatestOffer(role.Other())
	switch {
	case act.State != dialogue.Offer:
	case isTheirGuessedPrice && len(w.Lines("say_confirm")) > 0:
		name = "say_confirm"
	case act.Price == history.LatestOffer(role):
		name = "say_hold"
	}
	if !act.Price.Valid {
		return w.Render(name, nil)
	}
	return w.Render(name, Values{"PRICE": history.Format(act.Price.Amount)})
}
