// Package budget counts what calls to models cost, and holds them to a hard cap.
package budget

import (
	"maps"
	"slices"

	"github.com/haggle/haggle/llm"
)

// Tally sums the calls to one model.
type Tally struct {
	// Calls counts every attempt, failed ones too.
	Calls int `json:"calls"`
	llm.Usage
	// These are the parts of Usage that were served in those tiers. Priority is also called fast.
	Flex      llm.Usage `json:"flex,omitzero"`
	Priority  llm.Usage `json:"priority,omitzero"`
	Ultrafast llm.Usage `json:"ultrafast,omitzero"`
	Batch     llm.Usage `json:"batch,omitzero"`
	// Charged is the dollars that the server itself reported, and ChargedFor the
	// part of Usage that they cover. That part is in no tier.
	Charged    float64   `json:"charged,omitempty"`
	ChargedFor llm.Usage `json:"charged_for,omitzero"`
	// LongestReply is the most output tokens of any one call.
	LongestReply int `json:"longest_reply,omitempty"`
	// Uncounted is the calls that may have been billed but gave no usage, and
	// Bound the sum of the most that each could have used.
	Uncounted int       `json:"uncounted,omitempty"`
	Bound     llm.Usage `json:"bound,omitzero"`
	// Reported has the names that the server gave the model.
	Reported []string `json:"reported,omitempty"`
	// Dropped has the settings that the server refused.
	Dropped []string `json:"dropped,omitempty"`
}

// TallyOf returns the tally of one call. bound is zero unless the call's cost is in doubt.
func TallyOf(resp llm.Response, bound llm.Usage) Tally {
	t := Tally{Calls: 1, Bound: bound, Reported: []string{resp.Model}, Dropped: resp.Dropped}
	if resp.Usage != nil {
		t.Usage, t.LongestReply = *resp.Usage, resp.Usage.Output
	} else if bound != (llm.Usage{}) {
		t.Uncounted = 1
	}
	switch {
	case resp.Cost != nil:
		t.Charged, t.ChargedFor = *resp.Cost, t.Usage
	case resp.ServiceTier == "flex":
		t.Flex = t.Usage
	case resp.ServiceTier == "priority" || resp.ServiceTier == "fast":
		t.Priority = t.Usage
	case resp.ServiceTier == "ultrafast":
		t.Ultrafast = t.Usage
	case resp.ServiceTier == batchTier:
		t.Batch = t.Usage
	}
	return t
}

func (t Tally) plus(more Tally) Tally {
	return Tally{
		Calls:        t.Calls + more.Calls,
		Usage:        t.Plus(more.Usage),
		Flex:         t.Flex.Plus(more.Flex),
		Priority:     t.Priority.Plus(more.Priority),
		Ultrafast:    t.Ultrafast.Plus(more.Ultrafast),
		Batch:        t.Batch.Plus(more.Batch),
		Charged:      t.Charged + more.Charged,
		ChargedFor:   t.ChargedFor.Plus(more.ChargedFor),
		LongestReply: max(t.LongestReply, more.LongestReply),
		Uncounted:    t.Uncounted + more.Uncounted,
		Bound:        t.Bound.Plus(more.Bound),
		Reported:     union(t.Reported, more.Reported),
		Dropped:      union(t.Dropped, more.Dropped),
	}
}

func union(names, more []string) []string {
	const plenty = 20 // a server that renames every reply must not grow the list for ever
	for _, name := range more {
		if at, known := slices.BinarySearch(names, name); !known && name != "" && len(names) < plenty {
			names = slices.Insert(slices.Clip(names), at, name)
		}
	}
	return names
}

// Bill is a [Tally] for each model, by name.
type Bill map[string]Tally

// Add adds another bill to b.
func (b Bill) Add(more Bill) {
	for model, tally := range more {
		b[model] = b[model].plus(tally)
	}
}

// Total sums all models.
func (b Bill) Total() (total Tally) {
	for _, tally := range b {
		total = total.plus(tally)
	}
	return total
}

// Unaccounted returns what the calls with no usage may have cost, at their
// bounds. It is not in [Bill.Cost]. A budget counts it as spent.
func (b Bill) Unaccounted(prices map[string]TokenPrice) (dollars float64) {
	for _, model := range slices.Sorted(maps.Keys(b)) {
		dollars += prices[model].atMost(b[model].Bound) * prices[model].markup(b[model])
	}
	return dollars
}

// Cost returns the dollars that are certain: what servers said they charged, and
// for the other counted tokens, the price in the tier that served them. known is
// false if such tokens have no price, or a model gave no usage for any call.
func (b Bill) Cost(prices map[string]TokenPrice) (dollars float64, known bool) {
	known = true
	for _, model := range slices.Sorted(maps.Keys(b)) {
		price, priced := prices[model]
		tally := b[model]
		allCharged := tally.Input > 0 && tally.ChargedFor == tally.Usage
		neverCounted := tally.Input == 0 && tally.Uncounted > 0
		dollars, known = dollars+price.cost(tally), known && (priced || allCharged) && !neverCounted
	}
	return dollars, known
}
