package budget

import (
	"cmp"
	"context"
	"errors"

	"github.com/haggle/haggle/llm"
)

// Budget is a hard cap on what some models may cost together.
type Budget struct {
	dollars float64
	purse   *Purse
}

// New returns a budget of so many dollars.
func New(dollars float64) *Budget { return &Budget{dollars: dollars, purse: NewPurse(dollars)} }

// Wrap returns a model that fails rather than pass the cap. A request with no token limit is given
// one, and is made again with more room if that cuts its reply. The usage and the cost of the
// response cover every such attempt.
func (b *Budget) Wrap(model llm.Model, price TokenPrice) llm.Model {
	meter := NewMeter(model, b.purse, price, Tally{})
	return llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		if !IsValid(price) {
			return llm.Response{}, errors.New("a budget's prices must be dollars per million tokens, and not negative")
		}
		var billed attempts
		resp, err := meter.For(Order{Ledger: &billed, Lasting: ctx}).Generate(ctx, req)
		resp.Usage, resp.Cost = billed.usage, billed.cost
		return resp, err
	})
}

// Spent returns the dollars that are gone, may have been billed, or are held for calls in flight.
func (b *Budget) Spent() float64 { return b.dollars - b.purse.balance() }

// attempts is a [Ledger] that sums what they report.
type attempts struct {
	usage *llm.Usage
	cost  *float64
}

func (*attempts) Begin(llm.Usage) error { return nil }

func (a *attempts) End(attempt Attempt) error {
	if used := attempt.Response.Usage; used != nil {
		a.usage = new(cmp.Or(a.usage, &llm.Usage{}).Plus(*used))
	}
	if charged := attempt.Response.Cost; charged != nil {
		a.cost = new(*cmp.Or(a.cost, new(0.0)) + *charged)
	}
	return nil
}
