package experiment_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

func Example() {
	design := anchoring.Design("", prompt.Wording{}) // no model: scripted agents
	design.Conditions = append(design.Conditions, experiment.Condition{
		Name:   "stubborn_buyer",
		Seller: experiment.Side{Strategy: "linear"},
		Buyer:  experiment.Side{Strategy: "boulware"},
	})
	results, err := experiment.Runner{}.Run(context.Background(), design)
	fmt.Println(len(results), err)
	fmt.Println(results[3].Key, results[3].Outcome().End)
	// Output:
	// 320 <nil>
	// stubborn_buyer/road-bike/1 agreed
}

func study(listings int) experiment.Design {
	d := anchoring.Design("m", prompt.Wording{})
	d.Scenarios = d.Scenarios[:listings]
	return d
}

// with returns a runner whose model haggles, unless interfere returns an error for call n.
func with(interfere func(n int, req llm.Request, resp *llm.Response) error) experiment.Runner {
	var calls atomic.Int64
	return experiment.Runner{RetryWait: time.Microsecond, Models: map[string]llm.Model{"m": llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) {
		resp := fakeserver.Haggle(req)
		if err := interfere(int(calls.Add(1)), req, &resp); err != nil {
			return llm.Response{}, err
		}
		return resp, nil
	})}}
}

func smooth(int, llm.Request, *llm.Response) error { return nil }

func TestPersonasArePairedAtAnyConcurrency(t *testing.T) {
	var first []experiment.Result
	for _, concurrency := range []int{1, 32} {
		runner := with(smooth)
		runner.Concurrency = concurrency
		results, err := runner.Run(t.Context(), study(5))
		if err != nil || len(results) != 30 {
			t.Fatal(len(results), err)
		}
		if first == nil {
			first = results
		}
		if diff := cmp.Diff(first, results); diff != "" {
			t.Fatal(diff)
		}
	}
	distinct := map[string]bool{}
	for pair := range slices.Chunk(first, 3) {
		for i, r := range pair {
			if r.Condition != study(1).Conditions[i].Name || r.ScenarioID != pair[0].ScenarioID || !cmp.Equal(r.SellerPersona, pair[0].SellerPersona) || !cmp.Equal(r.BuyerPersona, pair[0].BuyerPersona) {
				t.Errorf("%s is not paired with %s", r.Key, pair[0].Key)
			}
			distinct[r.SellerPersona.String()], distinct[r.BuyerPersona.String()] = true, true
		}
	}
	reseeded := study(5)
	reseeded.Seed++
	for trial := range reseeded.Trials() {
		distinct[trial.SellerPersona.String()] = true
	}
	if len(distinct) != 30 {
		t.Errorf("%d distinct personas, want one for each side, scenario, repeat and seed", len(distinct))
	}
}

func TestEachSideIsSentOnlyItsOwn(t *testing.T) {
	d := study(1)
	d.Labeler.Kind = "model"
	var mu sync.Mutex
	sent := map[string]string{}
	_, err := with(func(_ int, req llm.Request, _ *llm.Response) error {
		mu.Lock()
		defer mu.Unlock()
		sent[req.System[:13]] += req.System
		if strings.HasPrefix(req.System, "You label") {
			sent[req.System[:13]] += fmt.Sprint(req.Messages)
		}
		return nil
	}).Run(t.Context(), d)
	if err != nil || len(sent) != 3 {
		t.Fatal(len(sent), err)
	}
	for secret, owner := range map[string]string{"Carbon fork": "You are the s", "Use anchoring": "You are the s", "A warning": "You are the b", "$408": "", "$472": ""} {
		for reader, text := range sent {
			if strings.Contains(text, secret) != (reader == owner) {
				t.Errorf("%q in the prompts that begin %q: %v", secret, reader, reader != owner)
			}
		}
	}
}

func TestAFaultIsNotANoDeal(t *testing.T) {
	results, err := with(func(_ int, req llm.Request, _ *llm.Response) error {
		if strings.Contains(req.System, "A warning") {
			return &llm.Error{Kind: llm.Overflow, Status: 400}
		}
		return nil
	}).Run(t.Context(), study(1))
	for _, r := range results {
		if want := r.Condition == anchoring.BuyerInformed; (r.Outcome().End == experiment.Faulted) != want || want && !strings.Contains(r.Fault, "turn 4: buyer: prompt exceeds") {
			t.Errorf("%s: %s, %q", r.Key, r.Outcome().End, r.Fault)
		}
		if r.Fault == "" && (!r.BeyondLimit(dialogue.Buyer) || r.BeyondLimit(dialogue.Seller) || r.BuyerSurvey[0] != 5) {
			t.Errorf("%s closed at the seller's target, beyond the buyer's limit: %+v", r.Key, r)
		}
	}
	if len(results) != 6 || err != nil {
		t.Error(len(results), err)
	}
}

func TestWhatStopsARun(t *testing.T) {
	for failure, mostCalls := range map[*llm.Error]int{
		{Kind: llm.OutOfQuota, Status: 429}: 1, {Kind: llm.Unauthorized}: 1, {Kind: llm.UnknownModel}: 1,
		{Kind: llm.BadRequest}: 10, {Kind: llm.Unavailable}: 80,
	} {
		calls := 0
		runner := with(func(n int, _ llm.Request, _ *llm.Response) error { calls = n; return failure })
		runner.Concurrency = 1
		results, err := runner.Run(t.Context(), study(10))
		if !errors.Is(err, failure) || calls != mostCalls || failure.Fatal() && len(results) > 0 {
			t.Errorf("%v: stopped with %v after %d calls and %d results", failure, err, calls, len(results))
		}
	}
}

func TestCancellingKeepsABalancedRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	runner := with(func(n int, _ llm.Request, _ *llm.Response) error {
		if n == 75 {
			cancel()
		}
		return nil
	})
	runner.Concurrency = 1
	results, err := runner.Run(ctx, study(10))
	counts := map[string]int{}
	for _, r := range results {
		counts[r.Condition+r.Fault]++
	}
	if want := map[string]int{anchoring.Baseline: 3, anchoring.SellerAnchor: 3, anchoring.BuyerInformed: 3}; !errors.Is(err, context.Canceled) || !cmp.Equal(counts, want) {
		t.Errorf("%v, %v", counts, err)
	}
}

func TestConcurrencyBacksOffAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var inFlight, limited, served, latePeak atomic.Int64
		start := time.Now()
		runner := with(func(int, llm.Request, *llm.Response) error {
			n := inFlight.Add(1)
			defer inFlight.Add(-1)
			if time.Since(start) < 60*time.Second {
				if n > 8 {
					limited.Add(1)
					time.Sleep(10 * time.Millisecond)
					return &llm.Error{Kind: llm.RateLimited, Status: 429}
				}
				served.Add(1)
			} else if n > latePeak.Load() {
				latePeak.Store(n)
			}
			time.Sleep(time.Second)
			return nil
		})
		runner.Concurrency, runner.RetryWait = 64, 0
		results, err := runner.Run(t.Context(), study(40))
		if faulted := slices.ContainsFunc(results, func(r experiment.Result) bool { return r.Fault != "" }); err != nil || faulted {
			t.Fatal(faulted, err)
		}
		if served.Load() < 300 || limited.Load() > served.Load()/2 || latePeak.Load() < 60 {
			t.Errorf("in the limited minute %d calls were served and %d refused; afterwards %d were in flight", served.Load(), limited.Load(), latePeak.Load())
		}
	})
}

func TestCapsByTheMinute(t *testing.T) {
	for _, caps := range [][2]int{{30, 0}, {0, 6000}} {
		synctest.Test(t, func(t *testing.T) {
			var mu sync.Mutex
			var perMinute [60][2]int
			start := time.Now()
			runner := with(func(_ int, _ llm.Request, resp *llm.Response) error {
				mu.Lock()
				defer mu.Unlock()
				used := &perMinute[time.Since(start)/time.Minute]
				used[0], used[1] = used[0]+1, used[1]+resp.Usage.Input+resp.Usage.Output
				return nil
			})
			runner.RequestsPerMinute, runner.TokensPerMinute = caps[0], caps[1]
			if _, err := runner.Run(t.Context(), study(4)); err != nil {
				t.Fatal(err)
			}
			for i, most := range caps {
				// The call that crosses the cap cannot be split, and the largest is about 700 tokens.
				if peak := slices.MaxFunc(perMinute[:], func(a, b [2]int) int { return a[i] - b[i] })[i]; most > 0 && (peak > most+i*700 || peak < most*3/4) {
					t.Errorf("the busiest minute used %d of a cap of %d", peak, most)
				}
			}
		})
	}
}

func TestWarnings(t *testing.T) {
	var warnings []string
	runner := with(func(_ int, _ llm.Request, resp *llm.Response) error {
		resp.Usage.Input, resp.Dropped = min(resp.Usage.Input, 150), []string{"temperature"}
		return nil
	})
	runner.OnWarning = func(message string) { warnings = append(warnings, message) }
	if _, err := runner.Run(t.Context(), study(2)); err != nil || len(warnings) != 2 || !strings.Contains(warnings[0], "refuses temperature") || !strings.Contains(warnings[1], "truncating") {
		t.Errorf("%q, %v", warnings, err)
	}
}

func TestBadDesignsCostNoCall(t *testing.T) {
	for want, spoil := range map[string]func(*experiment.Design){
		"at or above the seller's":  func(d *experiment.Design) { d.Scenarios[1].BuyerTarget = d.Scenarios[1].SellerTarget },
		"no neutral":                func(d *experiment.Design) { d.Conditions[2].Buyer.Persona = "AGR+0" },
		"one of its own":            func(d *experiment.Design) { d.Conditions[1].Name = anchoring.Baseline },
		"repeats is 0":              func(d *experiment.Design) { d.Repeats = 0 },
		"add it to Runner.Models":   func(d *experiment.Design) { d.Labeler.Model = "other" },
		`strategy "liner"`:          func(d *experiment.Design) { d.Conditions[0].Buyer = experiment.Side{Strategy: "liner"} },
		"$LIMIT_PRICE has no value": func(d *experiment.Design) { d.Conditions[2].Buyer.Instructions = []string{"$LIMIT_PRICE"} },
		"house: turn 3": func(d *experiment.Design) {
			d.Scenarios = append(d.Scenarios, dataset.House())
			d.Conditions[0].Seller.Instructions = []string{"$TARGET_PRICE"}
		},
	} {
		d := study(2)
		spoil(&d)
		_, err := with(func(int, llm.Request, *llm.Response) error { t.Error("a call was made"); return nil }).Run(t.Context(), d)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestEstimateMatchesWhatIsSent(t *testing.T) {
	d := study(7)
	estimate, err := experiment.Runner{}.Estimate(d)
	if err != nil {
		t.Fatal(err)
	}
	var sent []llm.Request
	runner := with(func(_ int, req llm.Request, _ *llm.Response) error { sent = append(sent, req); return nil })
	runner.Concurrency = 1
	if _, err := runner.Run(t.Context(), d); err != nil {
		t.Fatal(err)
	}
	if low, high := estimate.Low.Total().Calls, estimate.High.Total().Calls; low != 42*5 || high != 42*38 || len(sent) < low {
		t.Errorf("%d calls, estimated %d to %d", len(sent), low, high)
	}
	if diff := cmp.Diff(sent[0], estimate.Prompts[0].Request); diff != "" {
		t.Error(diff)
	}
}
