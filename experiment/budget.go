package experiment

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/haggle/haggle/llm"
)

// ErrBudget stops a run whose budget cannot cover one more call.
var ErrBudget = errors.New("the budget cannot cover another call")

// budget holds back each call's worst-case cost until its real cost is known.
type budget struct {
	prices map[string]TokenPrice

	mu       sync.Mutex
	left     float64 // neither spent nor held
	inFlight int
	// waiting is in trial order, so that the last of the money finishes a few
	// trials and does not start many.
	waiting []*hold
	// hiddenInput is the most prompt tokens that a model has counted beyond what
	// the request's size explains, as from a hidden system prompt.
	hiddenInput map[string]int
	// markups has the most that a model's server has charged, over the standard price.
	markups map[string]float64
}

type hold struct {
	trial int
	model string
	size  int
	// shortest is the least reply that would be worth paying for.
	shortest int
	bound    llm.Usage
	dollars  float64
	// squeezed says that bound allows a shorter reply than was asked for.
	squeezed bool
	granted  chan bool
}

func newBudget(dollars float64, prices map[string]TokenPrice, spent Bill) *budget {
	certain, _ := spent.Cost(prices)
	b := &budget{prices: prices, left: dollars - certain - spent.Unaccounted(prices), hiddenInput: map[string]int{}, markups: map[string]float64{}}
	for model, tally := range spent {
		b.markups[model] = prices[model].markup(tally)
	}
	return b
}

func (b *budget) worstCase(model string, bound llm.Usage) float64 {
	return b.prices[model].atMost(bound) * max(1, b.markups[model])
}

// reserve waits until the call's bound can be paid for.
func (b *budget) reserve(ctx context.Context, trial int, call Call, shortest int) (*hold, error) {
	h := &hold{trial: trial, model: call.Model, size: call.Bound.Input, shortest: shortest, bound: call.Bound, granted: make(chan bool, 1)}
	b.mu.Lock()
	at, _ := slices.BinarySearchFunc(b.waiting, trial, func(h *hold, trial int) int { return h.trial - trial })
	b.waiting = slices.Insert(b.waiting, at, h)
	b.dispatch()
	b.mu.Unlock()
	// Every call in flight settles, so this wait ends even when ctx does.
	if !<-h.granted {
		return nil, ErrBudget
	}
	if ctx.Err() != nil {
		b.settle(h, Tally{})
		return nil, context.Cause(ctx)
	}
	return h, nil
}

// settle replaces a hold by what its call used, or may have.
func (b *budget) settle(h *hold, used Tally) {
	b.mu.Lock()
	defer b.mu.Unlock()
	price := b.prices[h.model]
	b.left += h.dollars - price.cost(used) - b.worstCase(h.model, used.Bound)
	b.hiddenInput[h.model] = max(b.hiddenInput[h.model], used.Input-h.size)
	b.markups[h.model] = max(b.markups[h.model], price.markup(used))
	b.inFlight--
	b.dispatch()
}

// refund takes back a part of a bound that has proved too large.
func (b *budget) refund(model string, excess llm.Usage) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.left += b.prices[model].atMost(excess)
}

func (b *budget) dispatch() {
	for len(b.waiting) > 0 {
		h := b.waiting[0]
		h.bound.Input = h.size + b.hiddenInput[h.model]
		h.bound.CacheWritten = h.bound.Input
		fits := b.worstCase(h.model, h.bound) <= b.left
		if !fits && b.inFlight > 0 {
			return
		}
		if perToken := b.worstCase(h.model, llm.Usage{Output: 1}); !fits && perToken > 0 {
			// Nothing more will come back, so allow the longest reply that can be paid for.
			h.bound.Output, h.squeezed = 0, true
			h.bound.Output = int((b.left - b.worstCase(h.model, h.bound)) / perToken)
			fits = h.bound.Output >= h.shortest
		}
		if fits {
			h.dollars = b.worstCase(h.model, h.bound)
			b.left -= h.dollars
			b.inFlight++
		}
		b.waiting = b.waiting[1:]
		h.granted <- fits
	}
}
