package budget

import (
	"github.com/haggle/haggle/llm"
)

// A batch costs this share of the standard price, at OpenAI and at Anthropic.
const (
	batchTier  = "batch"
	batchShare = 0.5
)

// Booking is the money that is held for a call in a batch. Unlike a direct call, it never waits for money.
type Booking struct {
	Bound llm.Usage
	// HasOurLimit says that the request was given Bound.Output as its token limit.
	HasOurLimit bool
	dollars     float64
}

// Book holds a request's worst case, if the purse covers it.
func (m *Meter) Book(req llm.Request, limit Limit) (b Booking, isCovered bool) {
	b.Bound = m.boundOf(req, limit)
	if m.purse == nil {
		return b, true
	}
	b.HasOurLimit = req.MaxTokens == 0 && limit.refused == 0
	m.purse.mu.Lock()
	defer m.purse.mu.Unlock()
	b.Bound.Input += m.account.hiddenInput
	b.Bound.CacheWritten = b.Bound.Input
	b.dollars = batchShare * m.account.worstCase(b.Bound)
	if b.dollars > m.purse.left {
		return Booking{}, false
	}
	m.purse.left -= b.dollars
	return b, true
}

// Rebook is for a call that was in a batch when the run was resumed, and so is counted as spent already.
// It must come before any booking is closed.
func (m *Meter) Rebook(bound llm.Usage, hasOurLimit bool) Booking {
	return Booking{Bound: bound, HasOurLimit: hasOurLimit, dollars: m.account.worstCase(bound)}
}

// Close replaces a booking by what its call used. If our own limit spoiled the reply, it raises that.
func (m *Meter) Close(b Booking, limit *Limit, resp llm.Response, err error) Attempt {
	if resp.Usage != nil {
		resp.ServiceTier = batchTier
	}
	call := Attempt{Bound: b.Bound}
	m.record(&call, resp, err)
	call.IsCut = b.HasOurLimit && limit.giveWay(b.Bound.Output, call.Response, call.Err)
	if m.purse != nil {
		m.purse.mu.Lock()
		defer m.purse.mu.Unlock()
		size := b.Bound.Input - m.account.hiddenInput
		m.purse.charge(&hold{account: m.account, size: size, dollars: b.dollars}, TallyOf(call.Response, call.Bound))
	}
	return call
}
