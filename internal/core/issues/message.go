package issues

import (
	"errors"
	"fmt"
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

// Say returns a turn whose text is the talk and then the act's tag.
func Say(g terms.Game, role dialogue.Role, talk string, act dialogue.Act) dialogue.Turn {
	text := strings.TrimSpace(strings.TrimSpace(talk) + " " + tagOf(g, act))
	return dialogue.Turn{Role: role, Text: text, Act: act, Labeler: "speaker", Sure: true}
}

func tagOf(g terms.Game, act dialogue.Act) string {
	switch act.State {
	case dialogue.Offer:
		return proposalTag(g.Describe(act.Terms.Deal()))
	case dialogue.Accept:
		return acceptTag
	case dialogue.Breakdown:
		return leaveTag
	}
	return ""
}

// Tagged returns a turn's text with the tag of its act, which a turn that a program made may lack.
func Tagged(g terms.Game, turn dialogue.Turn) string {
	if strings.HasSuffix(turn.Text, tagOf(g, turn.Act)) {
		return turn.Text
	}
	return Say(g, turn.Role, Talk(turn.Text), turn.Act).Text
}

// Declare returns the turn for an act that is known apart from the talk, in which no tag then counts.
// theirs is the other side's latest proposal, or nil.
func Declare(
	g terms.Game, role dialogue.Role, talk string, act dialogue.Act, theirs terms.Deal,
) (dialogue.Turn, error) {
	if err := CheckAct(g, act, theirs); err != nil {
		return dialogue.Turn{}, err
	}
	turn := Say(g, role, Talk(talk), act)
	if turn.Text == "" {
		return turn, errors.New("it says nothing")
	}
	return turn, nil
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
func (r Reader) Message(text string, theirs terms.Deal) (dialogue.Turn, error) {
	text = r.withFullTags(text)
	deal, err := r.proposalIn(text)
	if err != nil {
		return dialogue.Turn{}, err
	}
	if deal == nil && r.listsOtherTerms(text, theirs) {
		return dialogue.Turn{}, errors.New("it lists a whole deal that is not between <proposal> and </proposal>")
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
	acts = slices.Compact(acts)
	switch {
	case isCounter:
		return r.declared(talk, dialogue.Offer, deal, theirs)
	case len(acts) > 1:
		return dialogue.Turn{}, errors.New("it both accepts and leaves")
	case len(acts) == 1 && acts[0] == "accept":
		return r.declared(talk, dialogue.Accept, deal, theirs)
	case len(acts) == 1:
		return r.declared(talk, dialogue.Breakdown, deal, theirs)
	case deal != nil:
		// As in "answer <accept/> if that suits you". The other side must not take it for an act.
		talk = endingTag.ReplaceAllString(headingTag.ReplaceAllString(talk, ""), "$1")
		return Say(r.game, r.role, Talk(talk), dialogue.ProposalOf(deal)), nil
	case len(mentions) > 0:
		return dialogue.Turn{}, fmt.Errorf("<%s/> has other words beside or after it; "+
			"leave it out or, if you mean it, put it alone on the last line", mentions[0])
	}
	return Say(r.game, r.role, talk, dialogue.Act{State: dialogue.Pondering}), nil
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

// listsOtherTerms reports talk that the other side would take for a proposal.
// Its yes would then close on an older one.
func (r Reader) listsOtherTerms(talk string, theirs terms.Deal) bool {
	listed := r.untagged(talk)
	return listed != nil && !slices.Equal(listed, theirs)
}

// Talk returns a message without its tags and proposals.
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

// declared is [Declare] for a state, and for a deal that may stand beside any state.
func (r Reader) declared(talk string, state dialogue.State, deal, theirs terms.Deal) (dialogue.Turn, error) {
	act := dialogue.Act{State: state}
	switch {
	case deal == nil:
	case state == dialogue.Offer:
		act = dialogue.ProposalOf(deal)
	case state != dialogue.Accept:
		return dialogue.Turn{}, errProposesAndDoesNot
	case theirs != nil && !slices.Equal(deal, theirs):
		return dialogue.Turn{}, errAcceptsOtherTerms
	}
	return Declare(r.game, r.role, talk, act, theirs)
}

var (
	errProposesAndDoesNot = errors.New("it makes a proposal, and also leaves or says that it makes none; " +
		"do one or the other")
	errAcceptsOtherTerms = errors.New("it accepts, but with terms that are not the other side's latest proposal; " +
		"do one or the other")
)

// Answer reads a message whose state is given apart from its text, as the options by issue may be.
func (r Reader) Answer(
	text string, state dialogue.State, byIssue map[string]string, theirs terms.Deal,
) (dialogue.Turn, error) {
	text = r.withFullTags(text)
	deal, err := r.proposalIn(text)
	if err == nil && byIssue != nil {
		inText := deal
		deal, err = r.Terms(byIssue)
		if err == nil && inText != nil && !slices.Equal(deal, inText) {
			err = errors.New(`the proposal in its text is not the one in its "terms"`)
		}
	}
	if err != nil {
		return dialogue.Turn{}, err
	}
	return r.declared(text, state, deal, theirs)
}

// Listed returns the whole deal that some talk spells out, in a proposal's tag or its form, or nil.
func (r Reader) Listed(talk string) terms.Deal {
	if deal, _ := r.proposalIn(r.withFullTags(talk)); deal != nil {
		return deal
	}
	return r.untagged(talk)
}
