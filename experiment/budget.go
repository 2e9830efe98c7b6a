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
	// What servers have shown: the longest reply, and the most prompt tokens
	// beyond what the request's size explains, as from a hidden system prompt.
	longestReply, hiddenInput map[string]int
}

type hold struct {
	trial int
	model string
	size  int
	bound llm.Usage
	// squeezed says that bound allows a shorter reply than was asked for.
	squeezed bool
	granted  chan bool
}

// A reply limited to fewer tokens than this would only be cut off and thrown away.
const shortestUsefulReply = 64

func newBudget(dollars float64, prices map[string]TokenPrice, spent Bill) *budget {
	b := &budget{prices: prices, left: dollars, longestReply: map[string]int{}, hiddenInput: map[string]int{}}
	for model, tally := range spent {
		b.left -= prices[model].of(tally.Usage) + prices[model].of(tally.Bound)
		b.longestReply[model] = tally.Output / max(1, tally.Calls)
	}
	return b
}

func (b *budget) reserve(ctx context.Context, trial int, model string, bound llm.Usage) (*hold, error) {
	h := &hold{trial: trial, model: model, size: bound.Input, bound: bound, granted: make(chan bool, 1)}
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
		b.settle(h, Call{})
		return nil, context.Cause(ctx)
	}
	return h, nil
}

func (b *budget) settle(h *hold, call Call) {
	b.mu.Lock()
	defer b.mu.Unlock()
	price := b.prices[h.model]
	b.left += price.of(h.bound) - price.of(call.Bound)
	if usage := call.Response.Usage; usage != nil {
		b.left -= price.of(*usage)
		b.longestReply[h.model] = max(b.longestReply[h.model], usage.Output)
		b.hiddenInput[h.model] = max(b.hiddenInput[h.model], usage.Input-h.size)
	}
	b.inFlight--
	b.dispatch()
}

func (b *budget) dispatch() {
	for len(b.waiting) > 0 {
		h := b.waiting[0]
		price := b.prices[h.model]
		h.bound.Input = h.size + b.hiddenInput[h.model]
		fits := price.of(h.bound) <= b.left
		if !fits && b.inFlight > 0 {
			return
		}
		if !fits && price.Output > 0 {
			// Nothing more will come back, so allow the longest reply that can be paid for.
			h.bound.Output, h.squeezed = 0, true
			h.bound.Output = int((b.left - price.of(h.bound)) * 1e6 / price.Output)
			fits = h.bound.Output >= max(shortestUsefulReply, b.longestReply[h.model])
		}
		if fits {
			b.left -= price.of(h.bound)
			b.inFlight++
		}
		b.waiting = b.waiting[1:]
		h.granted <- fits
	}
}
