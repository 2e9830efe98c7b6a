package budget

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/haggle/haggle/llm"
)

// ErrSpent stops a run whose budget cannot cover one more call.
var ErrSpent = errors.New("the budget cannot cover another call")

// Purse holds back each call's worst-case cost until its real cost is known.
type Purse struct {
	mu       sync.Mutex
	left     float64 // neither spent nor held
	inFlight int
	// waiting is in order of rank, so that the last of a run's money finishes a
	// few trials and does not start many.
	waiting []*hold
}

// account is what a purse has learnt of one model. The purse's lock guards it.
type account struct {
	price TokenPrice
	// hiddenInput is the most prompt tokens that the model has counted beyond what
	// a request's size explains, as from a hidden system prompt.
	hiddenInput int
	// markup is the most that its server has charged, over the standard price.
	markup float64
}

func (a *account) worstCase(bound llm.Usage) float64 { return a.price.atMost(bound) * max(1, a.markup) }

type hold struct {
	*account
	rank, size int
	// shortest is the least reply that would be worth paying for.
	shortest int
	bound    llm.Usage
	dollars  float64
	// squeezed says that bound allows a shorter reply than was asked for.
	squeezed bool
	granted  chan bool
}

// NewPurse returns a purse with so many dollars.
func NewPurse(dollars float64) *Purse { return &Purse{left: dollars} }

func (p *Purse) balance() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.left
}

// reserve waits until a call's bound can be paid for.
func (p *Purse) reserve(ctx context.Context, rank int, a *account, bound llm.Usage, shortest int) (*hold, error) {
	h := &hold{account: a, rank: rank, size: bound.Input, shortest: shortest, bound: bound, granted: make(chan bool, 1)}
	p.mu.Lock()
	// It goes behind those of its own rank.
	at, _ := slices.BinarySearchFunc(p.waiting, rank+1, func(h *hold, rank int) int { return h.rank - rank })
	p.waiting = slices.Insert(p.waiting, at, h)
	p.dispatch()
	p.mu.Unlock()
	select {
	case granted := <-h.granted:
		if !granted {
			return nil, ErrSpent
		} else if ctx.Err() == nil {
			return h, nil
		}
		p.settle(h, Tally{})
	case <-ctx.Done():
		p.abandon(h)
	}
	return nil, context.Cause(ctx)
}

// abandon gives up a hold, whether or not it has just been granted.
func (p *Purse) abandon(h *hold) {
	p.mu.Lock()
	at := slices.Index(p.waiting, h)
	if at >= 0 {
		p.waiting = slices.Delete(p.waiting, at, at+1)
		p.dispatch()
	}
	p.mu.Unlock()
	if at < 0 && <-h.granted {
		p.settle(h, Tally{})
	}
}

// settle replaces a hold by what its call used, or may have.
func (p *Purse) settle(h *hold, used Tally) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.charge(h, used)
	p.inFlight--
	p.dispatch()
}

func (p *Purse) charge(h *hold, used Tally) {
	p.left += h.dollars - h.price.cost(used) - h.worstCase(used.Bound)
	h.hiddenInput = max(h.hiddenInput, used.Input-h.size)
	h.markup = max(h.markup, h.price.markup(used))
}

// refund takes back a part of a bound that has proved too large.
func (p *Purse) refund(a *account, excess llm.Usage) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.left += a.price.atMost(excess)
}

func (p *Purse) dispatch() {
	for len(p.waiting) > 0 {
		h := p.waiting[0]
		h.bound.Input = h.size + h.hiddenInput
		h.bound.CacheWritten = h.bound.Input
		fits := h.worstCase(h.bound) <= p.left
		if !fits && p.inFlight > 0 {
			return
		}
		if perToken := h.worstCase(llm.Usage{Output: 1}); !fits && perToken > 0 {
			// Nothing more will come back, so allow the longest reply that can be paid for.
			h.bound.Output, h.squeezed = 0, true
			h.bound.Output = int((p.left - h.worstCase(h.bound)) / perToken)
			fits = h.bound.Output >= h.shortest
		}
		if fits {
			h.dollars = h.worstCase(h.bound)
			p.left -= h.dollars
			p.inFlight++
		}
		p.waiting = p.waiting[1:]
		h.granted <- fits
	}
}
