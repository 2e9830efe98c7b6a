package experiment_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
)

// The check of the API does not look behind an alias, so this test uses every released field and method of these.
func TestTheBudgetsTypesKeepTheirReleasedNames(t *testing.T) {
	million := llm.Usage{Output: 1e6}
	tier := experiment.TierPrice{Input: 0.5, Output: 0.5, CachedInput: 0.5, CacheWrite: 0.5}
	price := experiment.TokenPrice{Input: 1.5, Output: 2.5, CachedInput: 0.5, CacheWrite: 1.5, Flex: tier, Priority: tier}
	tally := experiment.Tally{
		Calls: 5, Usage: llm.Usage{Output: 4e6}, Flex: million, Priority: million, Charged: 0.25, ChargedFor: million,
		LongestReply: 9, Uncounted: 1, Bound: million, Reported: []string{"a"}, Dropped: []string{"top_p"},
	}
	tally.Input = 1e6
	bill, prices := experiment.Bill{}, map[string]experiment.TokenPrice{"m": price}
	bill.Add(map[string]experiment.Tally{"m": tally})
	if diff := cmp.Diff(tally, bill.Total()); diff != "" {
		t.Error(diff)
	}
	if cost, known := bill.Cost(prices); cost != 1.5+2.5+0.5+0.5+0.25 || !known || bill.Unaccounted(prices) != 2.5 {
		t.Errorf("$%v is certain, and $%v possible", cost, bill.Unaccounted(prices))
	}
	budget := experiment.NewBudget(1)
	if budget.Wrap(llm.Func(nil), price) == nil || budget.Spent() != 0 {
		t.Errorf("$%v is spent", budget.Spent())
	}
}
