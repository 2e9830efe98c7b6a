package budget

import (
	"cmp"
	"context"
	"errors"

	"github.com/haggle/haggle/llm"
)

// Meter makes one model's calls, and pays for them from a purse if it has one.
type Meter struct {
	model   llm.Model
	purse   *Purse
	account *account
	lengths replyLengths
}

// NewMeter carries on from the model's earlier calls in the same run. With a nil purse there is no cap.
func NewMeter(model llm.Model, purse *Purse, price TokenPrice, earlier Tally) *Meter {
	m := &Meter{model: model, purse: purse, account: &account{price: price, markup: price.markup(earlier)}}
	m.lengths.recall(earlier)
	return m
}

// Order is how one request is to be made.
type Order struct {
	// Rank orders those that wait for money, the lowest first.
	Rank   int
	Ledger Ledger
	// Throttle may be nil.
	Throttle *llm.Throttle
	// Lasting is the context of a call that has been sent.
	Lasting context.Context
}

// Ledger is told of each attempt, before it is sent and once it has ended.
type Ledger interface {
	Begin(bound llm.Usage) error
	End(Attempt) error
}

// Attempt is one call that has ended.
type Attempt struct {
	Request  llm.Request
	Response llm.Response
	Err      error
	// Bound is the most that the call could have used, and is zero unless its cost is in doubt.
	Bound llm.Usage
	// IsCut says that the budget's own token limit spoiled the reply, which will not be used.
	IsCut bool
}

// For returns the model for one request. It repeats an attempt for as long as our own token limit spoils it.
func (m *Meter) For(order Order) llm.Func {
	var limit Limit
	var attempt llm.Model = llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		return m.attempt(ctx, order, req, &limit)
	})
	if order.Throttle != nil {
		attempt = order.Throttle.Wrap(attempt)
	}
	return func(ctx context.Context, req llm.Request) (llm.Response, error) {
		for {
			if resp, err := attempt.Generate(ctx, req); !errors.Is(err, errLimitInTheWay) {
				return resp, err
			}
		}
	}
}

// Refund takes back a part of a call's bound that has proved too large.
func (m *Meter) Refund(excess llm.Usage) {
	if m.purse != nil {
		m.purse.refund(m.account, excess)
	}
}

// attempt makes one paid call, having reserved its worst case.
func (m *Meter) attempt(ctx context.Context, order Order, req llm.Request, limit *Limit) (llm.Response, error) {
	longest, _ := m.lengths.expect()
	call := Attempt{Request: req, Bound: m.boundOf(req, *limit)}
	hasOurLimit, isSqueezed := false, false
	if m.purse != nil {
		held, err := m.purse.reserve(ctx, order.Rank, m.account, call.Bound, max(shortestUsefulReply, longest))
		if err != nil {
			return llm.Response{}, err
		}
		defer func() { m.purse.settle(held, TallyOf(call.Response, call.Bound)) }()
		call.Bound, isSqueezed = held.bound, held.squeezed
		hasOurLimit = req.MaxTokens == 0 && (limit.refused == 0 || isSqueezed)
		if hasOurLimit || isSqueezed {
			call.Request.MaxTokens = call.Bound.Output
		}
	}
	if err := order.Ledger.Begin(call.Bound); err != nil {
		return llm.Response{}, err
	}
	resp, err := m.model.Generate(order.Lasting, call.Request)
	m.record(&call, resp, err)
	isOutOfMoney := isSqueezed && ranOutOfRoom(call.Response, call.Err)
	call.IsCut = isOutOfMoney || hasOurLimit && limit.giveWay(call.Request.MaxTokens, call.Response, call.Err)
	switch err := order.Ledger.End(call); {
	case err != nil:
		return llm.Response{}, err
	case isOutOfMoney:
		return llm.Response{Usage: call.Response.Usage}, ErrSpent
	case call.IsCut:
		return llm.Response{Usage: call.Response.Usage}, errLimitInTheWay
	}
	return call.Response, call.Err
}

func (m *Meter) boundOf(req llm.Request, limit Limit) llm.Usage {
	size := RequestBytes(req) // no token is shorter than a byte
	_, usual := m.lengths.expect()
	output := cmp.Or(req.MaxTokens, limit.refused, max(usual, limit.atLeast))
	return llm.Usage{Input: size, CacheWritten: size, Output: output}
}

// record gives a call its reply, and clears its bound if its cost is known.
func (m *Meter) record(call *Attempt, resp llm.Response, err error) {
	if err == nil {
		resp, err = resp.Normalize()
	}
	if err == nil || resp.Usage != nil {
		m.lengths.add(lengthOf(resp))
	}
	call.Response, call.Err = resp, err
	if isCostKnown := resp.Usage != nil || resp.Cost != nil || IsUnbilled(err); isCostKnown {
		call.Bound = llm.Usage{}
	}
}

// RequestBytes allows for the tokens that a chat template puts round each message.
func RequestBytes(req llm.Request) int {
	const perMessage = 8
	size := len(req.System) + len(req.Schema) + 2*perMessage
	for _, message := range req.Messages {
		size += len(message.Text) + perMessage
	}
	return size
}
