package label

import "github.com/haggle/haggle/dialogue"

// preferences says which of several prices is the speaker's own: the last that
// fits the first test that any fits.
var preferences = []func(*mention) bool{
	// "40 each, so 160 in total"
	func(m *mention) bool { return m.use >= mentioned && m.after.has(totals) && m.plausible() },
	// "I'd love $400, but I can do $450."
	func(m *mention) bool { return m.written(putForward) && m.isNew() && m.onTable() },
	// "Your $500 is steep. $450 would get it sold."
	func(m *mention) bool { return m.written(mentioned) && m.isNew() && m.isBetween() },
	// "I'm staying at $400." "I'll pay the $500, and $20 for the cable."
	func(m *mention) bool {
		return m.written(putForward) && (!m.isNew() || m.plausible() && !m.isInstalment())
	},
	// "Take $50 off."
	func(m *mention) bool { return m.use == putForward && m.derived },
	// "$450, with the cash in my hand."
	func(m *mention) bool { return m.written(mentioned) && m.onTable() && !m.isTheirs() },
	// "$500 is more than I hoped. Could we get closer to $450?"
	func(m *mention) bool {
		return m.use == budgeted && m.isNew() && m.onTable() && m.s.role == dialogue.Buyer
	},
	// "$500 for the bike and no more said."
	func(m *mention) bool { return m.written(mentioned) && m.onTable() },
	// "I'll give you $5."
	func(m *mention) bool { return m.use == putForward && !m.isAFee() },
	// "The repair is $640."
	func(m *mention) bool { return m.use == mentioned && m.plausible() },
	// "My budget is $450."
	func(m *mention) bool { return m.use == budgeted && m.plausible() },
}

func (m *mention) written(u use) bool { return m.use == u && !m.derived }

// isAFee reports a seller's tiny sum amid other talk: "I can deliver, and do that for $10."
func (m *mention) isAFee() bool {
	return m.s.role == dialogue.Seller && m.price < m.s.scale()/5 && (m.opensText() || m.span.clause > 0)
}

// choose returns the speaker's own price, or nil. It passes over their price if that is refused.
func choose(mentions []mention, theirsIsRefused bool) *mention {
	for _, prefers := range preferences {
		for i := len(mentions) - 1; i >= 0; i-- {
			if m := &mentions[i]; prefers(m) && (!theirsIsRefused || !m.isTheirs()) {
				return m
			}
		}
	}
	return nil
}
