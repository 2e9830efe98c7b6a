package bikeshop

import (
	"log/slog"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
)

// Bike is all the stock there is. Its Limit must never reach a customer.
var Bike = agent.Brief{
	Item:        "road bike",
	Description: "Aluminium frame, 54 cm, with a new chain. Collect it from the shop, any day but Sunday.",
	Target:      dialogue.PriceOf(520_00),
	Limit:       dialogue.PriceOf(410_00),
}

// newSeller has a strategy decide. A model, if there is one, words its moves and
// reads what the rules cannot, and never learns the limit.
func newSeller(model llm.Model, logger *slog.Logger, earlier []dialogue.Money) agent.Chat {
	seller := agent.Chat{Agent: strategy.Agent{Strategy: remembering(earlier)}, Brief: Bike, Logger: logger}
	if model != nil {
		seller.Labeler = label.Auto(label.Model{Model: model})
		seller.Agent = agent.Voice{Agent: seller.Agent, Model: model, Labeler: seller.Labeler}
	}
	return seller
}

// remembering is a shopkeeper who knows a customer's offers from all of their
// chats. So a new chat opens at the price reached, and old moves earn nothing twice.
func remembering(earlier []dialogue.Money) strategy.Func {
	return func(p strategy.Position) dialogue.Act {
		standing := dialogue.Money(0) // what was offered in another chat cannot be accepted in this one
		if n := len(p.Theirs); n > 0 {
			standing = p.Theirs[n-1]
		}
		p.Theirs = append(slices.Clone(earlier), standing)
		return strategy.Shopkeeper{}.Decide(p)
	}
}
