package experiment

import (
	"maps"
	"slices"

	"github.com/haggle/haggle/llm"
)

// TokenPrice is a model's price in dollars per million tokens.
type TokenPrice struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	// CachedInput is the price of a token read from the cache. Zero means Input.
	CachedInput float64 `json:"cached_input,omitempty"`
}

// Anthropic, the one provider that reports cache writes, charges a quarter more for them.
const cacheWriteSurcharge = 0.25

func (p TokenPrice) of(u llm.Usage) float64 {
	cached := p.Input
	if p.CachedInput > 0 {
		cached = p.CachedInput
	}
	fresh := float64(u.Input-u.Cached) + cacheWriteSurcharge*float64(u.CacheWritten)
	return (fresh*p.Input + float64(u.Cached)*cached + float64(u.Output)*p.Output) / 1e6
}

// Tally sums the calls to one model.
type Tally struct {
	// Calls counts every attempt, failed ones too.
	Calls int `json:"calls"`
	llm.Usage
	// Uncounted is the calls that may have been billed but gave no usage, and
	// Bound the most that they could have used.
	Uncounted int       `json:"uncounted,omitempty"`
	Bound     llm.Usage `json:"bound,omitzero"`
	// Reported has the names that the server gave the model.
	Reported []string `json:"reported,omitempty"`
	// Dropped has the settings that the server refused.
	Dropped []string `json:"dropped,omitempty"`
}

func (t Tally) plus(more Tally) Tally {
	sum := func(a, b llm.Usage) llm.Usage {
		return llm.Usage{Input: a.Input + b.Input, Cached: a.Cached + b.Cached, CacheWritten: a.CacheWritten + b.CacheWritten, Output: a.Output + b.Output}
	}
	union := func(names, more []string) []string {
		const plenty = 20 // a server that renames every reply must not grow the list for ever
		for _, name := range more {
			if at, known := slices.BinarySearch(names, name); !known && name != "" && len(names) < plenty {
				names = slices.Insert(slices.Clip(names), at, name)
			}
		}
		return names
	}
	return Tally{Calls: t.Calls + more.Calls, Usage: sum(t.Usage, more.Usage), Uncounted: t.Uncounted + more.Uncounted,
		Bound: sum(t.Bound, more.Bound), Reported: union(t.Reported, more.Reported), Dropped: union(t.Dropped, more.Dropped)}
}

// Bill is a [Tally] for each model, by name.
type Bill map[string]Tally

// Add adds another bill to b.
func (b Bill) Add(more Bill) {
	for model, tally := range more {
		b[model] = b[model].plus(tally)
	}
}

// BillOf returns the bill for some calls.
func BillOf(calls ...Call) Bill {
	b := Bill{}
	for _, call := range calls {
		b.addCall(call)
	}
	return b
}

func (b Bill) addCall(c Call) {
	tally := Tally{Calls: 1, Bound: c.Bound, Reported: []string{c.Response.Model}, Dropped: c.Response.Dropped}
	if c.Response.Usage != nil {
		tally.Usage = *c.Response.Usage
	} else if c.Bound != (llm.Usage{}) {
		tally.Uncounted = 1
	}
	b[c.Model] = b[c.Model].plus(tally)
}

// Total sums all models.
func (b Bill) Total() (total Tally) {
	for _, tally := range b {
		total = total.plus(tally)
	}
	return total
}

// Unaccounted returns the most that the calls with no usage could have cost. A budget counts it as spent.
func (b Bill) Unaccounted(prices map[string]TokenPrice) (dollars float64) {
	for model, tally := range b {
		dollars += prices[model].of(tally.Bound)
	}
	return dollars
}

// Cost returns the dollars that the counted tokens cost. known is false if a
// model has no price, or gave no usage for any call.
func (b Bill) Cost(prices map[string]TokenPrice) (dollars float64, known bool) {
	known = true
	for _, model := range slices.Sorted(maps.Keys(b)) {
		price, priced := prices[model]
		tally := b[model]
		dollars, known = dollars+price.of(tally.Usage), known && priced && (tally.Input > 0 || tally.Uncounted == 0)
	}
	return dollars, known
}
