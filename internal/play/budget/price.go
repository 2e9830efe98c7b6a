package budget

import (
	"cmp"

	"github.com/haggle/haggle/llm"
)

// TokenPrice is a model's price in dollars per million tokens.
type TokenPrice struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
	// CachedInput is the price of a token read from the cache. Zero means Input.
	CachedInput float64 `json:"cached_input,omitempty"`
	// CacheWrite is the price of a token written to the cache. Zero means a
	// quarter more than Input, which is what OpenAI and Anthropic charge.
	CacheWrite float64 `json:"cache_write,omitempty"`
	// These are for replies that say they were served in those tiers. Zero means
	// the standard price. A batch is always at half of that.
	Flex      TierPrice `json:"flex,omitzero"`
	Priority  TierPrice `json:"priority,omitzero"`
	Ultrafast TierPrice `json:"ultrafast,omitzero"`
}

// TierPrice is the price in one service tier. Its fields are those of [TokenPrice].
type TierPrice struct {
	Input       float64 `json:"input"`
	Output      float64 `json:"output"`
	CachedInput float64 `json:"cached_input,omitempty"`
	CacheWrite  float64 `json:"cache_write,omitempty"`
}

func (p TokenPrice) standard() TierPrice {
	return TierPrice{Input: p.Input, Output: p.Output, CachedInput: p.CachedInput, CacheWrite: p.CacheWrite}
}

func (p TierPrice) of(u llm.Usage) float64 {
	const usualWriteFactor = 1.25
	fresh := float64(u.Input-u.Cached-u.CacheWritten) * p.Input
	cached := float64(u.Cached) * cmp.Or(p.CachedInput, p.Input)
	written := float64(u.CacheWritten) * cmp.Or(p.CacheWrite, usualWriteFactor*p.Input)
	return (fresh + cached + written + float64(u.Output)*p.Output) / 1e6
}

// cost prices every counted token at the standard rate, and then corrects the parts that had another.
func (p TokenPrice) cost(t Tally) float64 {
	standard := p.standard()
	dollars := standard.of(t.Usage) - standard.of(t.ChargedFor) + t.Charged
	dollars += cmp.Or(p.Flex, standard).of(t.Flex) - standard.of(t.Flex)
	dollars += cmp.Or(p.Priority, standard).of(t.Priority) - standard.of(t.Priority)
	dollars += cmp.Or(p.Ultrafast, standard).of(t.Ultrafast) - standard.of(t.Ultrafast)
	return dollars - (1-batchShare)*standard.of(t.Batch)
}

// atMost prices a call's bound, whose prompt may or may not have been written to the cache.
func (p TokenPrice) atMost(bound llm.Usage) float64 {
	return max(p.standard().of(bound), p.standard().of(llm.Usage{Input: bound.Input, Output: bound.Output}))
}

// markup is how many times the standard price a server has been charging, and at least 1.
func (p TokenPrice) markup(t Tally) float64 {
	if listed := p.standard().of(t.Usage); listed > 0 {
		return max(1, p.cost(t)/listed)
	}
	return 1
}

// IsValid reports whether every rate of a price is a number of dollars that is not negative.
func IsValid(p TokenPrice) bool {
	for _, tier := range []TierPrice{p.standard(), p.Flex, p.Priority, p.Ultrafast} {
		for _, rate := range []float64{tier.Input, tier.Output, tier.CachedInput, tier.CacheWrite} {
			if !(rate >= 0 && rate < 1e9) {
				return false
			}
		}
	}
	return true
}
