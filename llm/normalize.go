package llm

import (
	"regexp"
	"strings"
)

var thoughtTag = regexp.MustCompile(`(?i)<(/?)(?:think|thinking|thought|reasoning)>`)

// Normalize moves thinking out of Text and into Reasoning, and returns an
// [*Error] if no text is left. Thinking is whatever stands inside <think>,
// <thinking>, <thought> or <reasoning> tags, after one that never closes, or
// before a closing tag that never opened.
//
// Backends call it last. haggle's agents and labelers call it as well, so one
// that does not still leaks nothing.
func (r Response) Normalize() (Response, error) {
	if strings.Contains(r.Text, "<") {
		r.Text, r.Reasoning = splitThoughts(r.Text, r.Reasoning)
	}
	r.Text = strings.TrimSpace(strings.ToValidUTF8(r.Text, "\uFFFD"))
	switch {
	case r.Text != "":
		return r, nil
	case r.Truncated:
		return r, &Error{Kind: OutOfRoom, Message: "raise the limit on output tokens; a reasoning model spends them on thinking first"}
	}
	return r, &Error{Kind: Unavailable, Message: "the reply has no text; a content filter can cause this"}
}

func splitThoughts(text, known string) (public, private string) {
	var said, thought []string
	depth, end := 0, 0
	keep := func(piece string) {
		if piece = strings.TrimSpace(piece); piece != "" && depth > 0 {
			thought = append(thought, piece)
		} else if piece != "" {
			said = append(said, piece)
		}
	}
	if known != "" {
		thought = append(thought, known)
	}
	for _, tag := range thoughtTag.FindAllStringSubmatchIndex(text, -1) {
		keep(text[end:tag[0]])
		end = tag[1]
		switch closing := tag[3] > tag[2]; {
		case !closing:
			depth++
		case depth > 0:
			depth--
		default:
			thought, said = append(thought, said...), nil
		}
	}
	keep(text[end:])
	return strings.Join(said, " "), strings.Join(thought, "\n")
}
