package experiment

import (
	"cmp"
	"context"
	"errors"

	"github.com/haggle/haggle/llm"
)

// Budget is a hard cap on what some models may cost together, for a program with no [Runner].
// It holds as [Runner.Budget] does. Put an [llm.Retry] outside the models that it wraps.
type Budget struct {
	dollars float64
	purse   *purse
}

// NewBudget returns a budget of so many dollars.
func NewBudget(dollars float64) *Budget {
	return &Budget{dollars: dollars, purse: newPurse(dollars)}
}

// Wrap returns a model that fails with [ErrBudget] rather than pass the cap. A
// request with no token limit is given one, and is made again with more room if
// that cuts its reply.
func (b *Budget) Wrap(model llm.Model, price TokenPrice) llm.Model {
	p := &payer{Model: model, purse: b.purse, account: &account{price: price}}
	return llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		if !price.valid() {
			return llm.Response{}, errors.New("a budget's prices must be dollars per million tokens, and not negative")
		}
		return p.fitted(order{ledger: noLedger{}, lasting: ctx}).Generate(ctx, req)
	})
}

// Spent returns the dollars that are gone, may have been billed, or are held for calls in flight.
func (b *Budget) Spent() float64 { return b.dollars - b.purse.balance() }

// payer makes one model's calls within a budget, if there is one.
type payer struct {
	llm.Model
	// purse and account are nil with no budget.
	purse   *purse
	account *account
	lengths replyLengths
}

// order is one request's way through a payer.
type order struct {
	// call has what is known before any attempt, and rank orders those that wait for money.
	call   Call
	rank   int
	ledger ledger
	// lasting is the context of a call that has been sent.
	lasting context.Context
}

// ledger is told of each attempt, before it is sent and once it has ended.
type ledger interface {
	begin(call *Call) error
	end(call Call, req llm.Request, failure error) error
}

type noLedger struct{}

func (noLedger) begin(*Call) error                  { return nil }
func (noLedger) end(Call, llm.Request, error) error { return nil }

// fitted returns a model that repeats an attempt for as long as our own token limit spoils it.
func (p *payer) fitted(o order, wrappers ...func(llm.Model) llm.Model) llm.Func {
	var limit replyLimit
	var attempt llm.Model = llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		return p.attempt(ctx, o, req, &limit)
	})
	for _, wrap := range wrappers {
		attempt = wrap(attempt)
	}
	return func(ctx context.Context, req llm.Request) (llm.Response, error) {
		for {
			if resp, err := attempt.Generate(ctx, req); !errors.Is(err, errLimitInTheWay) {
				return resp, err
			}
		}
	}
}

// attempt makes one paid call, having reserved its worst case.
func (p *payer) attempt(ctx context.Context, o order, req llm.Request, limit *replyLimit) (llm.Response, error) {
	call, size := o.call, requestBytes(req)
	longest, usual := p.lengths.expect()
	// No token is shorter than a byte.
	call.Bound = llm.Usage{Input: size, CacheWritten: size,
		Output: cmp.Or(req.MaxTokens, limit.refused, max(usual, limit.atLeast))}
	ownLimit, squeezed := false, false
	if p.purse != nil {
		held, err := p.purse.reserve(ctx, o.rank, p.account, call.Bound, max(shortestUsefulReply, longest))
		if err != nil {
			return llm.Response{}, err
		}
		defer func() { p.purse.settle(held, tallyOf(call)) }()
		call.Bound, squeezed = held.bound, held.squeezed
		if ownLimit = req.MaxTokens == 0 && (limit.refused == 0 || squeezed); ownLimit || squeezed {
			req.MaxTokens = call.Bound.Output
		}
	}
	if err := o.ledger.begin(&call); err != nil {
		return llm.Response{}, err
	}
	resp, err := p.Generate(o.lasting, req)
	if err == nil {
		resp, err = resp.Normalize()
	}
	if err == nil || resp.Usage != nil {
		p.lengths.add(lengthOf(resp))
	}
	call.conclude(resp, err)
	// A reply that our limit cut short is not the model's own.
	outOfMoney := squeezed && ranOutOfRoom(resp, err)
	call.Discarded = outOfMoney || ownLimit && limit.giveWay(req.MaxTokens, resp, err)
	if err := o.ledger.end(call, req, err); err != nil {
		return llm.Response{}, err
	}
	switch {
	case outOfMoney:
		return llm.Response{Usage: resp.Usage}, ErrBudget
	case call.Discarded:
		return llm.Response{Usage: resp.Usage}, errLimitInTheWay
	}
	return resp, err
}

// conclude fills in how a call ended. It keeps its bound only if its cost is in doubt.
func (c *Call) conclude(resp llm.Response, err error) {
	if c.Response, c.Error = resp, ""; err != nil {
		c.Error = cmp.Or(err.Error(), "failed")
	}
	if resp.Usage != nil || resp.Cost != nil || unbilled(err) {
		c.Bound = llm.Usage{}
	}
}

// requestBytes allows for the tokens that a chat template puts round each message.
func requestBytes(req llm.Request) int {
	const perMessage = 8
	size := len(req.System) + len(req.Schema) + 2*perMessage
	for _, message := range req.Messages {
		size += len(message.Text) + perMessage
	}
	return size
}
