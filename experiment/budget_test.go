package experiment_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
)

func priced(listings int) experiment.Design {
	d := study(listings)
	d.Repeats, d.Prices = 1, map[string]experiment.TokenPrice{"m": {Input: 2.5, Output: 10}}
	return d
}

// till is a model that keeps its own account of what it has billed.
type till struct {
	// serve may change a reply, or fail. A reply with usage is billed either way.
	serve func(n int, req llm.Request, resp *llm.Response) error

	mu     sync.Mutex
	limits []int
	billed float64
}

func (m *till) Generate(_ context.Context, req llm.Request) (resp llm.Response, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.limits, resp = append(m.limits, req.MaxTokens), fakeserver.Haggle(req)
	if m.serve != nil {
		err = m.serve(len(m.limits), req, &resp)
	}
	if u := resp.Usage; resp.Cost != nil {
		m.billed += *resp.Cost
	} else if u != nil {
		m.billed += (2.5*(float64(u.Input)+0.25*float64(u.CacheWritten)) + 10*float64(u.Output)) / 1e6
	}
	if err != nil {
		return llm.Response{}, err
	}
	return resp, nil
}

func (m *till) run(t *testing.T, d experiment.Design, budget float64, concurrency int) ([]experiment.Result, experiment.Bill, error) {
	var bill experiment.Bill
	results, err := experiment.Runner{Models: map[string]llm.Model{"m": m}, Budget: budget, Concurrency: concurrency,
		RetryWait: time.Microsecond, OnProgress: func(p experiment.Progress) { bill = p.Bill }}.Run(t.Context(), d)
	return results, bill, err
}

func faulted(r experiment.Result) bool { return r.Fault != "" }

func TestARunWithFailuresFitsThreeTimesItsCost(t *testing.T) {
	var smooth till
	if _, _, err := smooth.run(t, priced(40), 0, 8); err != nil {
		t.Fatal(err)
	}
	failures := []*llm.Error{
		{Kind: llm.Unavailable, Status: 504}, {Kind: llm.Unavailable, Status: 200}, {Kind: llm.Unavailable},
		{Kind: llm.Unavailable, Status: 502}, {Kind: llm.RateLimited, Status: 429}, {Kind: llm.Unavailable, Status: 500},
	}
	m := till{serve: func(n int, _ llm.Request, resp *llm.Response) error {
		if n%7 != 0 {
			return nil
		}
		failure := failures[n/7%len(failures)]
		if failure.Status == 429 || failure.Status == 500 {
			resp.Usage = nil
		}
		return failure
	}}
	d := priced(40)
	results, bill, err := m.run(t, d, 3*smooth.billed, 60)
	certain, _ := bill.Cost(d.Prices)
	if err != nil || len(results) != 120 || slices.ContainsFunc(results, faulted) {
		t.Fatalf("%d trials: %v", len(results), err)
	}
	if math.Abs(certain-smooth.billed) > 1e-9 || m.billed <= certain || m.billed > certain+bill.Unaccounted(d.Prices) {
		t.Errorf("$%v billed; $%v shown, and $%v besides", m.billed, certain, bill.Unaccounted(d.Prices))
	}
}

func TestTheBillNeverPassesTheCap(t *testing.T) {
	for name, serve := range map[string]func(int, llm.Request, *llm.Response) error{
		"every prompt is written to the cache": func(_ int, _ llm.Request, resp *llm.Response) error {
			resp.Usage.Cached, resp.Usage.CacheWritten = 0, resp.Usage.Input
			return nil
		},
		"every reply fills its limit": func(_ int, req llm.Request, resp *llm.Response) error {
			resp.Usage.Output, resp.Truncated = req.MaxTokens, true
			return nil
		},
		"the server charges ten times the price": func(_ int, _ llm.Request, resp *llm.Response) error {
			resp.Cost = new((25*float64(resp.Usage.Input) + 100*float64(resp.Usage.Output)) / 1e6)
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			const budget = 0.3
			m, d := till{serve: serve}, priced(40)
			_, bill, err := m.run(t, d, budget, 60)
			if shown, _ := bill.Cost(d.Prices); !errors.Is(err, experiment.ErrBudget) || m.billed > budget || math.Abs(shown-m.billed) > 1e-9 {
				t.Errorf("$%v billed and $%v shown: %v", m.billed, shown, err)
			}
		})
	}
}

// needing makes a reply take so many tokens, and cuts it at a lower limit.
func needing(tokens int, req llm.Request, resp *llm.Response) {
	if resp.Usage.Output = tokens; req.MaxTokens > 0 && req.MaxTokens < tokens {
		resp.Text, resp.Usage.Output, resp.Truncated = "Hello. I can do $1", req.MaxTokens, true
	}
}

func TestABudgetChangesNoResult(t *testing.T) {
	for name, serve := range map[string]func(int, llm.Request, *llm.Response) error{
		"long reasoning": func(_ int, req llm.Request, resp *llm.Response) error {
			if needing(6000, req, resp); resp.Truncated {
				resp.Text = ""
			}
			return nil
		},
		"one long reply in each trial": func(_ int, req llm.Request, resp *llm.Response) error {
			if len(req.Messages) == 5 {
				needing(3*len(req.System), req, resp)
			}
			return nil
		},
		"OpenAI's 400 for a spent limit": func(_ int, req llm.Request, resp *llm.Response) error {
			if needing(1500, req, resp); resp.Truncated {
				return &llm.Error{Kind: llm.OutOfRoom, Status: 400}
			}
			return nil
		},
		"a context that counts the limit": func(_ int, req llm.Request, resp *llm.Response) error {
			if needing(700, req, resp); resp.Usage.Input+req.MaxTokens > 1500 {
				resp.Usage = nil
				return &llm.Error{Kind: llm.Overflow, Status: 400}
			}
			return nil
		},
		"a model with a low limit": func(_ int, req llm.Request, resp *llm.Response) error {
			if req.MaxTokens > 512 {
				resp.Usage = nil
				return &llm.Error{Kind: llm.BadRequest, Status: 400, Message: "max_tokens is too large: this model supports at most 512"}
			}
			return nil
		},
		"a server that cuts replies itself": func(_ int, req llm.Request, resp *llm.Response) error {
			if req.Schema == "" {
				resp.Text, resp.Usage.Output, resp.Truncated = resp.Text+" And so", 100, true
			}
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			want, _, err := (&till{serve: serve}).run(t, priced(3), 0, 4)
			got, _, budgetErr := (&till{serve: serve}).run(t, priced(3), 100, 4)
			if err != nil || budgetErr != nil || slices.ContainsFunc(want, faulted) {
				t.Fatal(err, budgetErr, want[0].Fault)
			}
			if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(experiment.Result{}, "Bill")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// Providers count a request's limit against their caps on tokens a minute.
func TestOurLimitFollowsTheReplies(t *testing.T) {
	var capped, free till
	_, _, err := capped.run(t, priced(3), 100, 1)
	_, _, freeErr := free.run(t, priced(3), 0, 1)
	if err != nil || freeErr != nil || capped.limits[0] != 1024 || slices.Max(capped.limits[20:]) != 128 || slices.Max(free.limits) != 0 {
		t.Error(err, freeErr, capped.limits, free.limits)
	}
}

func TestCostFollowsTheReply(t *testing.T) {
	price := experiment.TokenPrice{Input: 2, CachedInput: 0.1, CacheWrite: 3, Output: 10,
		Flex: experiment.TierPrice{Input: 1, CachedInput: 0.05, Output: 5}, Priority: experiment.TierPrice{Input: 4, Output: 20}}
	usage := &llm.Usage{Input: 6e6, Cached: 2e6, CacheWritten: 1e6, Output: 1e6, Reasoning: 5e5}
	for name, c := range map[string]struct {
		resp llm.Response
		want float64
	}{
		"standard":         {llm.Response{}, 3*2 + 2*0.1 + 3 + 10},
		"flex":             {llm.Response{ServiceTier: "flex"}, 3*1 + 2*0.05 + 1.25 + 5},
		"priority":         {llm.Response{ServiceTier: "priority"}, 5*4 + 5 + 20},
		"the server's own": {llm.Response{ServiceTier: "flex", Cost: new(7.0)}, 7},
	} {
		c.resp.Usage = usage
		bill := experiment.BillOf(experiment.Call{Model: "m", Response: c.resp})
		if got, known := bill.Cost(map[string]experiment.TokenPrice{"m": price}); !known || math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: $%v, want $%v", name, got, c.want)
		}
		if _, known := bill.Cost(nil); known != (c.resp.Cost != nil) {
			t.Errorf("%s: with no price, known is %v", name, known)
		}
	}
}
