package agent

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/issues"
)

// speakers has the names with which a model may head a turn, as in "Seller: …".
type speakers struct {
	// A name in own may open the reply. A name in others begins a turn that the model invented.
	own, others []string
}

func (a LLM) speakers(view View) speakers {
	own, other := view.Role, view.Role.Other()
	return speakers{
		own:    []string{string(own), a.speaker(view.Brief, own), "assistant"},
		others: []string{string(other), a.speaker(view.Brief, other), "user", "human", "assistant"},
	}
}

// speaker returns what a prompt calls a role.
func (a LLM) speaker(brief Brief, role dialogue.Role) string {
	if brief.Seat != nil {
		return brief.Seat.Game().Parties[issues.SideOf(role)].Name
	}
	return a.Wording.Speaker(role)
}

const (
	decoration  = "*_#>-[]()\"“”【】 \t"
	longestName = 64
)

// ownLines drops a leading name of one's own, and cuts where another opens a line or a sentence.
func (s speakers) ownLines(text string) (kept string, cut bool) {
	start := 0
	for colon, r := range text {
		if r != ':' && r != '：' {
			continue
		}
		head := text[start:colon]
		if before, named := cutName(head, s.own); named && strings.TrimSpace(before) == "" {
			start = len(text) - len(strings.TrimLeft(text[colon+utf8.RuneLen(r):], "*_ \t"))
		} else if before, named := cutName(head, s.others); named && atSentenceStart(before) {
			return strings.TrimSpace(before), true
		}
	}
	return strings.TrimSpace(text[start:]), false
}

// cutName returns what stands before a name that ends the text.
func cutName(text string, names []string) (before string, named bool) {
	from := max(0, len(text)-longestName)
	tail := strings.TrimRight(text[from:], decoration)
	i := slices.IndexFunc(names, func(name string) bool {
		return len(name) <= len(tail) && strings.EqualFold(tail[len(tail)-len(name):], name)
	})
	if i < 0 {
		return text, false
	}
	return strings.TrimRight(text[:from+len(tail)-len(names[i])], decoration), true
}

func atSentenceStart(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return before == "" || last == '\n' || endsSentence(last)
}

// cutAfterMessage drops turns invented after the first <message>, which may hold
// messages of their own. Before it, "Buyer:" is only a heading in the plan.
func (s speakers) cutAfterMessage(text, echo string) (kept string, cut bool) {
	tags := messageTag.FindAllStringIndex(text, -1)
	for i := 1; i < len(tags); i++ {
		open, end := tags[i-1], tags[i]
		isElement := text[open[0]+1] != '/' && text[end[0]+1] == '/'
		if !isElement || strings.TrimSpace(text[open[1]:end[0]]) == echo {
			continue
		}
		if rest, invented := (speakers{others: s.others}).ownLines(text[end[1]:]); invented {
			return text[:end[1]] + rest, true
		}
		break
	}
	return text, false
}
