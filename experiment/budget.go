package experiment

import (
	"github.com/haggle/haggle/internal/play/budget"
	"github.com/haggle/haggle/internal/play/protocol"
)

// TokenPrice is a model's price in dollars per million tokens: Input and Output, and optionally
// CachedInput, CacheWrite, and a [TierPrice] each for Flex, Priority and Ultrafast. With no price of its own, a
// cached token costs as Input does, a cache write a quarter more, and a tier as the standard one.
type TokenPrice = budget.TokenPrice

// TierPrice is the Input, Output, CachedInput and CacheWrite of a [TokenPrice] in one service tier.
type TierPrice = budget.TierPrice

// Tally sums the calls to one model. Calls counts every attempt, and the embedded [llm.Usage] their
// tokens. Charged is the dollars that the server itself reported. Uncounted is the calls that may
// have been billed but gave no usage, and Bound is the sum of their [Call.Bound].
type Tally = budget.Tally

// Bill is a [Tally] for each model, by name. Its Total sums them. Given prices, its Cost is the
// dollars that are certain, and its Unaccounted is what the calls with no usage may have cost besides.
type Bill = budget.Bill

// Budget is a hard cap on what some models may cost together, for a program with no [Runner]. It holds as
// [Runner.Budget] does. Its Wrap(model, price) returns a model that fails with [ErrBudget] rather
// than pass the cap, and its Spent returns the dollars gone. Put an [llm.Retry] outside a wrapped model.
type Budget = budget.Budget

// ErrBudget stops a run whose budget cannot cover one more call.
var ErrBudget = budget.ErrSpent

// NewBudget returns a budget of so many dollars.
func NewBudget(dollars float64) *Budget { return budget.New(dollars) }

// BillOf returns the bill for some calls. The answers of an agent at a URL are in no bill.
func BillOf(calls ...Call) Bill {
	bill := Bill{}
	for _, call := range calls {
		if !protocol.IsURL(call.Model) {
			bill.Add(Bill{call.Model: budget.TallyOf(call.Response, call.Bound)})
		}
	}
	return bill
}
