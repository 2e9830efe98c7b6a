package experiment_test

import (
	"errors"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
)

func TestWaitingCostsNothingAndFaultsNothing(t *testing.T) {
	for name, c := range map[string]struct {
		failure *llm.Error
		lasts   time.Duration
		says    string
	}{
		"an outage":    {&llm.Error{Kind: llm.Unavailable, Status: 503}, 2 * time.Minute, "is down; waiting up to 15m"},
		"a restart":    {&llm.Error{Kind: llm.Unavailable, Err: &net.OpError{Op: "dial", Err: errors.New("refused")}}, 5 * time.Minute, "is down"},
		"flex is full": {&llm.Error{Kind: llm.NoCapacity, Status: 429, RetryAfter: 5 * time.Minute}, 5 * time.Hour, "no capacity"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				runner := with(func(n int, _ llm.Request, _ *llm.Response) error {
					if n > 30 && time.Since(start) < c.lasts {
						return c.failure
					}
					return nil
				})
				var warnings []string
				var bill experiment.Bill
				runner.RetryWait, runner.Budget = 0, 1
				runner.OnWarning = func(message string) { warnings = append(warnings, message) }
				runner.OnProgress = func(p experiment.Progress) { bill = p.Bill }
				results, err := runner.Run(t.Context(), priced(5))
				if err != nil || len(results) != 15 || slices.ContainsFunc(results, faulted) || bill.Total().Uncounted > 0 {
					t.Errorf("%d trials, %+v: %v", len(results), bill, err)
				}
				if len(warnings) != 1 || !strings.Contains(warnings[0], c.says) {
					t.Errorf("%q", warnings)
				}
			})
		})
	}
}

func TestAnOutageThatLastsStopsTheRunWithNoFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := with(func(int, llm.Request, *llm.Response) error { return &llm.Error{Kind: llm.Unavailable, Status: 503} })
		runner.RetryWait = 0
		if results, err := runner.Run(t.Context(), study(5)); len(results) > 0 || err == nil || !strings.Contains(err.Error(), "down for 15m") {
			t.Errorf("%d results, %v", len(results), err)
		}
	})
}

func TestRefusedSurveysStopNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := with(func(_ int, req llm.Request, _ *llm.Response) error {
			if time.Sleep(time.Second); req.Schema != "" {
				return &llm.Error{Kind: llm.Refused}
			}
			return nil
		})
		results, err := runner.Run(t.Context(), study(5))
		if err != nil || len(results) != 30 || slices.ContainsFunc(results, faulted) || *results[0].BuyerSurvey != [16]int{} {
			t.Errorf("%d results, %v", len(results), err)
		}
	})
}
