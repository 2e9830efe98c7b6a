package bargain

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/terms"
)

// A message is free talk. Only its tags act.
const (
	acceptTag = "<accept/>"
	leaveTag  = "<leave/>"
)

func proposalTag(body string) string { return "<proposal>" + body + "</proposal>" }

// Say returns a move whose text is the talk and then the act's tag.
func Say(g terms.Game, talk string, state dialogue.State, deal terms.Deal) Move {
	tag := ""
	switch state {
	case dialogue.Offer:
		tag = proposalTag(g.Describe(deal))
	case dialogue.Accept:
		tag, deal = acceptTag, nil
	case dialogue.Breakdown:
		tag = leaveTag
	}
	return Move{Text: strings.TrimSpace(strings.TrimSpace(talk) + " " + tag), State: state, Deal: deal}
}

var (
	proposalElement = regexp.MustCompile(`(?is)<\s*proposal\s*>(.*?)<\s*/\s*proposal\s*>`)
	looseProposal   = regexp.MustCompile(`(?i)<\s*/?\s*propos(?:al|e)`)
	endingTag       = regexp.MustCompile(`(?i)<\s*(accept|leave)\s*/?\s*>(?:\s*<\s*/\s*(?:accept|leave)\s*>)?`)
	acceptElement   = regexp.MustCompile(`(?i)<\s*accept\s*>([^<>]+)<\s*/\s*accept\s*>`)
	anyTag          = regexp.MustCompile(`(?i)<[\s/]*(?:accept|leave|proposal)[\s/]*>`)
	sentenceIsOver  = regexp.MustCompile(`(?:^|[\n.!。！>])[\s*"'”」)` + "`" + `]*$`)
	headingTag      = regexp.MustCompile(`(?im)^[ \t*]*<[\s/]*(?:accept|leave)[\s/]*>[ \t*\r]*$`)
)

// Message reads what the reader's role has said. theirs is the other side's latest proposal, or nil.
func (r Reader) Message(text string, theirs terms.Deal) (Move, error) {
	text = r.withFullTags(text)
	deal, err := r.proposalIn(text)
	if err != nil {
		return Move{}, err
	}
	if deal == nil && r.listsOtherTerms(text, theirs) {
		return Move{}, errors.New("it lists a whole deal that is not between <proposal> and </proposal>")
	}
	var acts, mentions []string
	for _, at := range endingTag.FindAllStringSubmatchIndex(text, -1) {
		name := strings.ToLower(text[at[2]:at[3]])
		// Small models open with a tag, as a heading, and then bargain on.
		if isLastWord(text[:at[0]], text[at[1]:]) {
			acts = append(acts, name)
		} else {
			mentions = append(mentions, name)
		}
	}
	talk := proposalElement.ReplaceAllString(text, "")
	// As with a price, a yes on other terms is an offer.
	isCounter := deal != nil && !slices.Equal(deal, theirs) && slices.Contains(acts, "accept")
	switch acts = slices.Compact(acts); {
	case isCounter:
		return r.Declared(talk, dialogue.Offer, deal, theirs)
	case len(acts) > 1:
		return Move{}, errors.New("it both accepts and leaves")
	case len(acts) == 1 && acts[0] == "accept":
		return r.Declared(talk, dialogue.Accept, deal, theirs)
	case len(acts) == 1:
		return r.Declared(talk, dialogue.Breakdown, deal, theirs)
	case deal != nil:
		// As in "answer <accept/> if that suits you". The other side must not take it for an act.
		talk = endingTag.ReplaceAllString(headingTag.ReplaceAllString(talk, ""), "$1")
		return Say(r.game, Talk(talk), dialogue.Offer, deal), nil
	case len(mentions) > 0:
		return Move{}, errors.New("<" + mentions[0] + "/> has other words beside or after it; leave it out or, if you mean it, put it alone on the last line")
	}
	return Say(r.game, talk, dialogue.Pondering, nil), nil
}

// isLastWord is true of a tag that is a sentence of its own, with no talk after it.
func isLastWord(before, after string) bool {
	return sentenceIsOver.MatchString(before) && !hasTalk(after)
}

// withFullTags writes out small models' short forms: "<rent: $900>", and a closing "<accept>rent: $900</accept>".
func (r Reader) withFullTags(text string) string {
	if at := acceptElement.FindStringSubmatchIndex(text); at != nil {
		before, body, after := text[:at[0]], text[at[2]:at[3]], text[at[1]:]
		if r.heading.MatchString(body) && isLastWord(before, after) {
			text = before + acceptTag + proposalTag(body) + after
		}
	}
	return r.bracketed.ReplaceAllString(text, proposalTag("$1"))
}

// listsOtherTerms is true of talk that the other side would take for a proposal. Its yes would then close on an older one.
func (r Reader) listsOtherTerms(talk string, theirs terms.Deal) bool {
	listed := r.untagged(talk)
	return listed != nil && !slices.Equal(listed, theirs)
}

// Talk is a message without its tags and proposals.
func Talk(text string) string {
	return anyTag.ReplaceAllString(proposalElement.ReplaceAllString(text, ""), "")
}

func hasTalk(text string) bool { return strings.Trim(Talk(text), decoration+".!。！") != "" }

// proposalIn returns nil for a text with none.
func (r Reader) proposalIn(text string) (deal terms.Deal, _ error) {
	if looseProposal.MatchString(proposalElement.ReplaceAllString(text, "")) {
		return nil, errors.New("a proposal needs both <proposal> and </proposal>")
	}
	for _, element := range proposalElement.FindAllStringSubmatch(text, -1) {
		next, err := r.Proposal(element[1])
		if err != nil {
			return nil, err
		}
		if deal != nil && !slices.Equal(deal, next) {
			return nil, errors.New("it has two different proposals; make one")
		}
		deal = next
	}
	return deal, nil
}

// Declared checks an act that is known apart from the talk, in which no tag then counts.
func (r Reader) Declared(talk string, state dialogue.State, deal, theirs terms.Deal) (Move, error) {
	switch {
	case state == dialogue.Accept && theirs == nil:
		return Move{}, errors.New("the other side has made no proposal to accept; write the terms as a proposal of your own")
	case state == dialogue.Accept && deal != nil && !slices.Equal(deal, theirs):
		return Move{}, errors.New("it accepts, but with terms that are not the other side's latest proposal; do one or the other")
	case state == dialogue.Offer && deal == nil:
		return Move{}, errors.New("an offer needs terms")
	case state != dialogue.Offer && state != dialogue.Accept && deal != nil:
		return Move{}, errors.New("it makes a proposal, and also leaves or says that it makes none; do one or the other")
	}
	move := Say(r.game, Talk(talk), state, deal)
	if move.Text == "" {
		return move, errors.New("it says nothing")
	}
	return move, nil
}
