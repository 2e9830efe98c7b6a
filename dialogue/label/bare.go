package label

import (
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/haggle/haggle/dialogue"
)

// whyNoPrice says why a number is not money, and returns "" if it could be.
func (m *mention) whyNoPrice() string {
	switch {
	case m.percent:
		return "a percentage"
	case m.marked():
		return ""
	case m.startsAddress(): // "520 Oak St"
		return "an address"
	case m.isInCode(): // "555 0142", "34 by 30"
		return "part of a longer number"
	case m.answersAClock(): // "Not before 1800." "1800 then"
		return "a time"
	case m.s.isStanding(m.price) && (m.proposing() || m.words == 0 || m.value > 12):
		return ""
	case m.setsATime(): // "be there at 530"
		return "a time"
	case m.before.has(names) && !m.isThePriceAfterThe(): // "size 40", "the 256"
		return "a size or a name"
	case m.isSmallWord() && !m.isSmallOffer(): // "this one", "two owners"
		return "a count"
	case m.looksLikeAYear() && !m.proposing() && !m.standsAloneOnTable(): // "a 2015 Silverado"
		return "a year"
	case m.answersWhen(): // "When?" "How about 530?"
		return "a time"
	case m.s.heard().ofOtherNumbers && !m.fitsAsAnOffer() && !m.lead.has(spans): // "How wide is it?" "58"
		return "an answer about something else"
	case m.s.scale() == 0 && !m.couldOpen():
		return "a number, with no price yet to compare"
	case !m.plausible() && !m.isOddOffer():
		return "far from the prices discussed"
	case m.countsWhatFollows(): // "4 drawers"
		return "a count"
	case m.s.scale() > 0 && !m.proposing() && !m.onTable() && !m.standsAlone() && !m.lead.has(cites):
		return "outside the prices discussed"
	case m.isInQuestionOfItem(): // "is it the Ti 84?"
		return "part of a question about the item"
	}
	return ""
}

func (m *mention) isOutright() bool {
	return m.before.has(proposes) && !m.qualifies || m.after.has(proposed)
}
func (m *mention) standsAlone() bool { return m.words == 0 || m.words == 1 && !m.qualifies }

func (m *mention) standsAloneOnTable() bool { return (m.standsAlone() || m.first == 0) && m.onTable() }

func (m *mention) fitsAsAnOffer() bool {
	isInPlace := m.onTable() || m.s.scale() == 0 && m.isOutright()
	isTooLargeForMinutes := m.value > 45 && m.plausible()
	return m.proposing() && isInPlace || m.after.has(totals|proposed) && isTooLargeForMinutes
}

// isThePriceAfterThe reports "take the forty-five hundred".
func (m *mention) isThePriceAfterThe() bool {
	return m.fitsAsAnOffer() && m.previous.is(determiner) && (m.spelled || m.scaled || !m.qualifies && m.s.anyOffer())
}

// isOddOffer reports a lowball that is plainly meant: "I'll give you 5", or just "5".
func (m *mention) isOddOffer() bool {
	isAllThatIsSaid := len(m.u.tokens) <= 3 && m.words == 0 && !m.s.heard().quizzes
	return m.isOutright() && !m.looksLikeAYear() || isAllThatIsSaid
}

// couldOpen reports a bare number that may be the first price of all.
func (m *mention) couldOpen() bool {
	isProposed := m.proposing() && (!m.qualifies || m.value >= 20)
	isLedUpTo := m.before.has(leans) || m.lead.has(cites|spans|budgets) || m.s.heard().cues.has(asksPrice)
	return m.words == 0 || isProposed || isLedUpTo && !m.qualifies && m.value >= 10
}

func (m *mention) isSmallWord() bool {
	return m.spelled && !m.scaled && m.value < 10 && m.value == math.Trunc(m.value)
}

// isSmallOffer reports "would you take five?"
func (m *mention) isSmallOffer() bool {
	countsNothing := m.next.kind != wordToken || m.after.has(proposed|leans)
	return m.isOutright() && countsNothing && m.value > 1 && m.s.scale() > 0 && m.plausible()
}

func (m *mention) countsWhatFollows() bool {
	wasRescaled := m.price != m.value && !m.spelled
	return (m.value < 13 || wasRescaled) && m.qualifies && !m.proposing()
}

func (m *mention) isInQuestionOfItem() bool {
	isAsked := m.sentence().cues.has(inquires) && (m.asked || m.u.clauses[0].question)
	return m.s.mine == 0 && isAsked && (!m.proposing() || m.previous.is(determiner))
}

func (m *mention) looksLikeAYear() bool {
	return !m.scaled && !m.spelled && m.end-m.start == 4 && m.value >= 1950 && m.value <= 2040
}

// looksLikeATime reports "at 5", "in 20" and "by 1130".
func (f figure) looksLikeATime() bool {
	hours, minutes := int(f.value)/100, int(f.value)%100
	isAWait := f.value <= 45 && minutes%5 == 0
	isAQuarterHour := hours >= 1 && hours <= 23 && minutes%15 == 0 && minutes < 60
	return !f.scaled && f.currency == "" && (f.value <= 12 || isAWait || isAQuarterHour)
}

func (f figure) looksLikeAClock() bool { return f.value > 100 && f.looksLikeATime() }

func (m *mention) setsATime() bool {
	inArrangement := m.looksLikeATime() && m.previous.is(ofTime) && m.sentence().cues.has(arranges)
	forAVisit := m.looksLikeAClock() && m.u.cues.has(visits) && !m.before.has(leans) && !m.after.has(leans)
	meetsOnPrice := m.isBetween() && m.proposing() // "could we meet at 2200?"
	return (inArrangement || forAVisit) && !meetsOnPrice
}

func (m *mention) answersAClock() bool {
	return m.looksLikeAClock() && m.s.theirTurn.State == dialogue.Chitchat && m.s.heard().hasClock && !m.after.has(leans)
}

func (m *mention) answersWhen() bool {
	return m.looksLikeATime() && m.s.heard().ofOtherNumbers && m.s.heard().ofTimes() && !m.after.has(leans)
}

func (m *mention) startsAddress() bool {
	second, third := m.u.token(m.last+2), m.u.token(m.last+3)
	return m.qualifies && (second.is(street) || second.kind == wordToken && third.is(street))
}

// isInCode reports a group of a telephone number, or one side of a size.
func (m *mention) isInCode() bool {
	joins := func(word, beyond token) bool {
		return (word.text == "by" || word.text == "x") && beyond.kind == digitsToken
	}
	u := m.u
	digits, beforePrevious, afterNext := u.tokens[m.first].text, u.token(m.first-2), u.token(m.last+2)
	leadingZero := len(digits) > 1 && digits[0] == '0' && digits[1] != '.'
	hyphenedGroupsFollow := m.next.text == "-" && len(afterNext.text) == 3 && u.token(m.last+3).text == "-"
	spacedGroupsFollow := m.next.kind == digitsToken && (len(m.next.text) == 4 || afterNext.kind == digitsToken)
	followsGroup := m.previous.text == "-" && beforePrevious.kind == digitsToken
	isLaterGroup := followsGroup && (u.token(m.first-3).text == "-" || m.next.text == "-")
	isASide := joins(m.previous, beforePrevious) || joins(m.next, afterNext)
	return leadingZero || hyphenedGroupsFollow || spacedGroupsFollow || isLaterGroup || isASide
}

// mayBeScaled reports a word after the number that could multiply it: "5 stacks", "$2B".
func (m *mention) mayBeScaled() bool {
	first, _ := utf8.DecodeRuneInString(m.next.text)
	strange := m.next.entry == nil && !unicode.Is(unicode.Hiragana, first) || len(m.next.text) == 1 && !m.next.spaced
	return m.next.is(vagueScale) || m.next.kind == wordToken && strange && !m.closed
}

// hasGluedScale reports a number such as "78L", which is no figure because it could be a model's name.
func (u *utterance) hasGluedScale() bool {
	for i, t := range u.tokens {
		if next := u.token(i + 1); t.kind == digitsToken && t.spaced && next.is(vagueScale) && !next.spaced {
			return true
		}
	}
	return false
}
