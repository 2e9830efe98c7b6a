package agent

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/haggle/haggle/llm"
)

var (
	messageTag = regexp.MustCompile(`(?i)</?message>`)
	// planWords belong to the chain of thought. No one says them across a table.
	planWords = regexp.MustCompile(
		`(?i)\bstep [0-3]\b|ステップ ?[0-3０-３]|\bZOPA\b|zone of possible agreement|private plan`)
	// Outside <message> tags, weaker signs are enough to mark a text as more planning.
	planHints = regexp.MustCompile(`(?i)\b(zone|true limit|my (target|share|gain|plan))\b|取り分|作戦`)
)

// extract finds the public message in a reply. The move's note is filled even
// when there is none. With needsTags, only text in <message> tags is public.
func (a LLM) extract(resp llm.Response, view View, needsTags bool) (Move, error) {
	move, text, whole := Move{Note: noteOn(resp)}, resp.Text, !resp.Truncated
	names := a.speakers(view)
	ranAhead := false
	if a.ChainOfThought {
		// A model may repeat "between <message> and </message>", which says nothing.
		_, echo, _ := splitMessage(strings.Join(a.Wording.Lines("thought_format"), " "), "")
		text, ranAhead = names.cutAfterMessage(withTagInMessage(text), echo)
		plan, message, closed := splitMessage(text, echo)
		if !needsTags && !messageTag.MatchString(text) && !planHints.MatchString(text) {
			plan, message = "", text
		}
		if message == "" || planWords.MatchString(message) {
			move.Reasoning = joinLines(move.Reasoning, text)
			return move, errors.New("the message cannot be told apart from the private plan")
		}
		move.Reasoning, text, whole = joinLines(move.Reasoning, plan), message, whole || closed
	}
	text, cut := names.ownLines(text)
	cut = cut || ranAhead
	switch {
	case cut:
		move.Flags = append(move.Flags, WroteOtherSide)
	case !whole:
		// "$1,2" must not be read as an offer.
		text, move.Flags = wholeSentences(text), append(move.Flags, Truncated)
	}
	move.Text = text
	switch {
	case text != "":
		return move, nil
	case cut:
		return move, errors.New("the model spoke only as the other side")
	case !whole:
		return move, errors.New("the token limit cut the first sentence; raise it")
	}
	return move, errors.New("the reply is blank")
}

func noteOn(resp llm.Response) Note {
	note := Note{Reasoning: resp.Reasoning, Usage: resp.Usage}
	if resp.Usage != nil {
		note.ReasoningTokens = resp.Usage.Reasoning
	}
	if resp.RanOn {
		note.Flags = []Flag{RanOn}
	}
	return note
}

// splitMessage returns the text of the last <message> element other than an echo, and all else.
func splitMessage(text, echo string) (plan, message string, closed bool) {
	tags := messageTag.FindAllStringIndex(text, -1)
	for i, tag := range slices.Backward(tags) {
		if text[tag[0]+1] == '/' {
			continue
		}
		end, rest := len(text), ""
		closed = i+1 < len(tags)
		if closed {
			end, rest = tags[i+1][0], text[tags[i+1][1]:]
		}
		message = strings.TrimSpace(text[tag[1]:end])
		if message != echo {
			return strings.TrimSpace(joinLines(text[:tag[0]], rest)), message, closed
		}
	}
	return text, "", false
}

func endsSentence(r rune) bool { return strings.ContainsRune(".!?。！？", r) }

func wholeSentences(text string) string {
	end, previous := 0, ' '
	for i, r := range text {
		if r == '\n' || endsSentence(previous) && (unicode.IsSpace(r) || previous >= utf8.RuneSelf) {
			end = i
		}
		previous = r
	}
	return withoutLooseEnd(strings.TrimSpace(text[:end]))
}

var (
	listMarker = regexp.MustCompile(`^[\s*_]*(\d{1,2}[.)]|[-*•])[\s*_]*$`)
	leadIn     = regexp.MustCompile(`[:：][*_]*$`)
)

// withoutLooseEnd drops a last line that only opens something, such as "3." or
// "My terms:". The other side's model would carry on from it.
func withoutLooseEnd(text string) string {
	for {
		lineStart := strings.LastIndexByte(text, '\n') + 1
		if last := text[lineStart:]; lineStart == 0 || !listMarker.MatchString(last) && !leadIn.MatchString(last) {
			return text
		}
		text = strings.TrimSpace(text[:lineStart])
	}
}
