package label

import (
	"slices"

	"github.com/haggle/haggle/dialogue"
)

// evidence is what an utterance says, once negation, questions and conditions are applied.
type evidence struct {
	*situation
	u        *utterance
	foreign  bool
	says     cue
	mentions []mention
	// own is the price that the speaker seems to stand behind, if any.
	own *mention
	// unread counts the words that are in no cue or figure.
	unread   int
	question bool

	// conditional says that a condition binds a yes or the speaker's own price.
	conditional bool
	// afterYes has what is said after the last plain yes, or if there is none, after the first of any kind.
	afterYes cue
	// yielded says that a "but" and then a yes follow own: "I wanted 700, but I'll take it."
	yielded bool
	// retractsOwn says that a retraction follows own, as it does not in "No, wait. How about $470?"
	retractsOwn bool
}

func gather(u *utterance, s *situation) *evidence {
	e := &evidence{situation: s, u: u, foreign: u.isForeign(s), mentions: u.mentions(s)}
	for _, c := range u.clauses {
		e.unread, e.question = e.unread+c.words, e.question || c.question
	}
	e.own = choose(e.mentions, false)
	e.readStances()
	isConditionalYes := e.has(conditions) && e.has(anyYes|takesAsk) && e.u.isShort()
	if e.own != nil && e.theirs > 0 && e.own.isInstalment() && isConditionalYes { // "ok, if I can pay 100 a month"
		e.own = nil
	} else if e.atTheirPrice() && e.refusesTheirs() {
		e.own = choose(e.mentions, true)
	}
	return e
}

func (e *evidence) readStances() {
	turned := false
	for i, sp := range e.u.spans {
		says := e.u.meaning(i)
		if says.has(agrees) {
			e.afterYes = 0
		} else if e.has(anyYes) {
			e.afterYes |= says
		}
		if e.own != nil && sp.first > e.own.last {
			turned = turned || says.has(contrasts)
			e.retractsOwn = e.retractsOwn || says.has(retracts)
			e.yielded = e.yielded || turned && says.has(agrees)
		}
		e.conditional = e.conditional || says.has(conditions) && e.binds(sp)
		e.says |= says
	}
	for _, hint := range e.u.hints {
		e.says |= hint.cue
		if hint.negated && hint.cue.has(proposes) { // "I can't pay that"
			e.says |= declines
		}
	}
}

func (e *evidence) has(c cue) bool { return e.says.has(c) }

// first returns the first mention that passes a test, or nil.
func (e *evidence) first(test func(*mention) bool) *mention {
	for i := range e.mentions {
		if test(&e.mentions[i]) {
			return &e.mentions[i]
		}
	}
	return nil
}

func (e *evidence) some(test func(*mention) bool) bool { return e.first(test) != nil }

func (e *evidence) uses(u use) bool { return e.some(func(m *mention) bool { return m.use == u }) }

func (e *evidence) atTheirPrice() bool { return e.own != nil && e.own.isTheirs() }

func (e *evidence) atNewPrice() bool { return e.own != nil && !e.own.isTheirs() }

func (e *evidence) repeatsTheirs() bool {
	return e.some(func(m *mention) bool { return m.use >= quoted && m.isTheirs() })
}

// refusesTheirs is false for "$500 is a bit high, but I accept."
func (e *evidence) refusesTheirs() bool {
	agreesAnyway := e.has(agrees) && !e.afterYes.has(declines) && (!e.conditional || e.u.isShort())
	approvesAnyway := e.has(approves|closes) && e.has(contrasts) && !e.afterYes.has(contrasts|declines)
	return !agreesAnyway && !approvesAnyway && e.some(func(m *mention) bool { return m.use == turnedDown && m.isTheirs() })
}

func (e *evidence) namesAnotherPrice() bool {
	return e.some(func(m *mention) bool { return m.use != noPrice && !m.isTheirs() })
}

// hasStrayPrice reports a price on the table that is neither the speaker's own nor a standing one.
func (e *evidence) hasStrayPrice() bool {
	return e.some(func(m *mention) bool {
		isOwn := e.own != nil && same(m.price, e.own.price)
		return m.use != noPrice && !isOwn && !e.isStanding(m.price) && m.onTable()
	})
}

// offerIsOpen is false after my own later offer, when "Deal!" confirms mine and not their old one.
func (e *evidence) offerIsOpen() bool {
	if e.theirs == 0 {
		return false
	}
	if !e.answered || e.repeatsTheirs() {
		return true
	}
	return e.theirTurn.State == dialogue.Pondering && e.heard().cues.has(declines|negates|holds) // they refused mine
}

// objects reports a no or a doubt. Before any price, a "not" or a "too" is about the item.
func (e *evidence) objects() bool {
	return (e.has(declines|hesitates|defers) || e.uses(turnedDown)) && e.scale() > 0 || e.uses(ranged)
}

// lastCited returns the last plausible sum, other than theirs, that is cited, or 0.
func (e *evidence) lastCited() float64 {
	for _, m := range slices.Backward(e.mentions) {
		if m.use == citedOnly && !m.isTheirs() && m.plausible() {
			return m.price
		}
	}
	return 0
}
