package label

import (
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
)

// hearing is the other side's last turn, taken apart. Few readings need it.
type hearing struct {
	*utterance
	// quizzes says that it ends in a question about something other than the deal.
	quizzes bool
	// hasClock says that it has a number such as 530.
	hasClock bool
	// ofOtherNumbers says that it is small talk of times, places or sizes, which a number may well answer.
	ofOtherNumbers bool
}

func (s *situation) heard() *hearing {
	if s.hearing != nil {
		return s.hearing
	}
	h := &hearing{utterance: read(s.theirTurn.Text, s.currency)}
	h.quizzes = h.endsInOtherQuestion(s.theirTurn.State == dialogue.Offer)
	h.hasClock = slices.ContainsFunc(h.figures, figure.looksLikeAClock)
	isSmallTalk := s.theirTurn.State == dialogue.Chitchat && !h.cues.has(asksPrice|bargains)
	hasNumber := !s.anyOffer() && strings.ContainsAny(s.theirTurn.Text, "0123456789")
	invitesNumber := h.cues.has(inquires|arranges|visits) || h.quizzes && !h.cues.has(greets)
	h.ofOtherNumbers = isSmallTalk && (invitesNumber || hasNumber)
	s.hearing = h
	return h
}

func (u *utterance) endsInOtherQuestion(isOffer bool) bool {
	const mostTrailingMarks = 4
	for i, c := range slices.Backward(u.clauses) {
		hasFigure := slices.ContainsFunc(u.spans, func(sp span) bool {
			return sp.figure >= 0 && (sp.clause == i || sp.clause == i-1 && c.joined)
		})
		if isEmpty := c.words == 0 && c.cues == 0 && !hasFigure; isEmpty && i >= len(u.clauses)-mostTrailingMarks {
			continue
		}
		putsTheOffer := isOffer && (hasFigure || c.words == 0)
		asksForAYes := c.sentence.cues.has(agrees | agreesSolo | approves | praises | splits | refersBack)
		return c.question && !putsTheOffer && !asksForAYes
	}
	return false
}

func (h *hearing) ofTimes() bool { return h.cues.has(arranges|visits) || h.hasClock }

func (h *hearing) hasPrice() bool {
	return slices.ContainsFunc(h.figures, func(f figure) bool { return f.currency != "" || f.percent })
}

// mayHaveHeard reports that their last turn had this price, or one that has to be worked out.
func (s *situation) mayHaveHeard(price float64) bool {
	missedASplit := s.heard().cues.has(splits|halves) && s.theirTurn.State != dialogue.Offer
	isIt := func(f figure) bool { return same(s.inScale(f, true), price) }
	return missedASplit || slices.ContainsFunc(s.heard().figures, isIt)
}

// missedPrice returns an amount on the table in their last turn, if that was not read as an offer, or 0.
func (s *situation) missedPrice() float64 {
	if s.theirTurn.State != dialogue.Pondering || s.theirTurn.Sure {
		return 0
	}
	for _, f := range slices.Backward(s.heard().figures) {
		if !f.percent && !s.isStanding(f.value) && s.onTable(f.value) {
			return f.value
		}
	}
	return 0
}
