package llm

import (
	"fmt"
	"regexp"
	"strings"
)

// Normalize moves thinking out of Text and into Reasoning, cuts Text at a leaked
// end-of-turn token such as <eos>, and returns an [*Error] if no text is left,
// or more than 128 KiB.
//
// Thinking is whatever stands inside <think>, <thinking>, <thought> or <reasoning>
// tags or Gemma's thought channel, after one that never closes, or before a
// closing tag that never opened. So is every channel of gpt-oss but the final
// one, with or without its markers.
//
// Backends call it last. haggle's agents and labelers call it as well, so one
// that does not still leaks nothing.
func (r Response) Normalize() (Response, error) {
	var inChannels, inTags string
	r.Text, inChannels = splitChannels(strings.TrimSpace(r.Text), r.Truncated)
	if strings.Contains(r.Text, "<") {
		if text, cut := cutAtEndToken(r.Text); cut {
			r.Text, r.RanOn, r.Truncated = text, true, false
		}
		r.Text, inTags = splitThoughts(ownHeader.ReplaceAllString(r.Text, ""))
	}
	for _, thought := range []string{strings.TrimSpace(inChannels), inTags} {
		if thought != "" {
			r.Reasoning = strings.TrimPrefix(r.Reasoning+"\n"+thought, "\n")
		}
	}
	r.Text = strings.TrimSpace(strings.ToValidUTF8(r.Text, "\uFFFD"))
	switch {
	case len(r.Text) > longestText:
		r.Text, r.Reasoning = "", ""
		return r, &Error{Kind: Oversized, Message: fmt.Sprintf("its text is over the limit of %d KiB", longestText>>10)}
	case r.Text != "":
		return r, nil
	case r.Truncated:
		const remedy = "raise the limit on output tokens; a reasoning model spends them on thinking first"
		return r, &Error{Kind: OutOfRoom, Message: remedy}
	}
	return r, &Error{Kind: Unavailable, Message: "the reply has no text; a content filter can cause this"}
}

// Every later request of a dialogue repeats a reply. This is about 30,000 tokens.
const longestText = 128 << 10

var (
	finalChannel  = regexp.MustCompile(`(?:<\|channel\|>|assistant)final(?: ?<\|constrain\|>\w+)?(?:<\|message\|>)?`)
	channelMarker = regexp.MustCompile(`^analysis|<\|channel\|>\w*|<\|start\|>\w*|` +
		`<\|(?:message|end|return|call|constrain)\|>`)
	// With its markers stripped, a channel's name runs into a sentence: "analysisWe need…".
	bareAnalysis = regexp.MustCompile(`^analysis\s*[\p{Lu}"]`)
	bareFinal    = regexp.MustCompile(`^final[\p{Lu}{]`)
	closingToken = regexp.MustCompile(`<\|(?:return|end)\|>$`)
)

// splitChannels separates gpt-oss's final channel from the others.
func splitChannels(text string, truncated bool) (public, private string) {
	unmarked := func(text string) string { return channelMarker.ReplaceAllString(text, " ") }
	marked := strings.Contains(text, "<|channel|>")
	if marked || strings.Contains(text, "assistantfinal") {
		if final := finalChannel.FindStringIndex(text); final != nil {
			return closingToken.ReplaceAllString(text[final[1]:], ""), unmarked(text[:final[0]])
		}
	}
	switch {
	case marked, strings.HasPrefix(text, "analysis") && (truncated || bareAnalysis.MatchString(text)):
		return "", unmarked(text)
	case strings.HasPrefix(text, "final") && bareFinal.MatchString(text):
		return strings.TrimPrefix(text, "final"), ""
	}
	return text, ""
}

var (
	// A token that ends a turn, or begins the next, in one of the common chat templates.
	endToken = regexp.MustCompile(`<eos>|</s>|<(?:end|start)_of_turn>|<turn\|>|<\|turn>|<｜(?:end▁of▁sentence|User)｜>|` +
		`<\|(?:im_end|im_start|eot|eot_id|eom_id|start_header_id|start_of_role|` +
		`endoftext|end_of_text|end|start|channel|return|user)\|>`)
	ownHeader = regexp.MustCompile(`^(?:<bos>|<\|im_start\|>assistant|<start_of_turn>model|<\|turn>model)+`)
)

func cutAtEndToken(text string) (kept string, cut bool) {
	header := len(ownHeader.FindString(text))
	struckOut := strings.Contains(text, "<s>") // "<s>$600</s> $500" is HTML
	for _, token := range endToken.FindAllStringIndex(text, -1) {
		if token[0] >= header && (!struckOut || text[token[0]:token[1]] != "</s>") {
			return text[:token[0]], true
		}
	}
	return text, false
}

// The first group matches a closing tag.
var thoughtTag = regexp.MustCompile(`(?i)(</(?:think|thinking|thought|reasoning)>|<channel\|>)|` +
	`<(?:think|thinking|thought|reasoning)>|<\|channel>(?:thought)?`)

func splitThoughts(text string) (public, private string) {
	var said, thought []string
	depth, end := 0, 0
	keep := func(piece string) {
		piece = strings.TrimSpace(piece)
		if piece != "" && depth > 0 {
			thought = append(thought, piece)
		} else if piece != "" {
			said = append(said, piece)
		}
	}
	for _, tag := range thoughtTag.FindAllStringSubmatchIndex(text, -1) {
		keep(text[end:tag[0]])
		end = tag[1]
		switch closing := tag[2] >= 0; {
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
