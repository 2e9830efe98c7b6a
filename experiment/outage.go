package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/haggle/haggle/internal/play/budget"
	"github.com/haggle/haggle/llm"
)

// This many failures of one request, with no reply to any other, begin an outage.
const silentFailures = 4

// The waits of an outage are multiples of RetryWait: by default one second
// at first, ten at most, and 15 minutes in all.
const (
	usualRetryWait = 250 * time.Millisecond
	firstPause     = 4
	longestPause   = 40
	patience       = 3600
)

// isDown reports whether a failure is the server's fault, whatever was asked of it. An
// address that has never answered is more likely mistyped.
func (m *server) isDown(err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok || failure.Kind != llm.Unavailable {
		return false
	}
	switch failure.Status {
	case http.StatusBadGateway, http.StatusServiceUnavailable, budget.StatusOverloaded:
		return true
	}
	return budget.NeverSent(err) && m.replies.Load() > 0
}

// waitingOutOutages wraps the attempts at one request, so that an outage does not use them up.
func (r *run) waitingOutOutages(name string, model llm.Model) llm.Func {
	attempt := model.Generate
	if r.Attempts > 0 {
		return attempt
	}
	m, failures, repliesSeen := r.servers[name], 0, int64(0)
	return func(ctx context.Context, req llm.Request) (llm.Response, error) {
		resp, err := attempt(ctx, req)
		if !m.isDown(err) {
			return resp, err
		}
		if replies := m.replies.Load(); replies != repliesSeen {
			failures, repliesSeen = 0, replies
		}
		failures++
		if failures < silentFailures {
			return resp, err
		}
		// One trial tries the server now and then. The others wait for its news.
		select {
		case m.lookout <- struct{}{}:
		case <-ctx.Done():
			return llm.Response{}, ctx.Err()
		}
		if m.replies.Load() != repliesSeen {
			<-m.lookout
			return attempt(ctx, req)
		}
		defer func() { <-m.lookout }()
		return r.watch(ctx, name, err, func() (llm.Response, error) { return attempt(ctx, req) })
	}
}

// watch tries a server that is down until it answers anyone, or stops the run.
func (r *run) watch(
	ctx context.Context, name string, down error, try func() (llm.Response, error),
) (llm.Response, error) {
	m, unit := r.servers[name], cmp.Or(max(r.RetryWait, 0), usualRetryWait)
	began, repliesSeen := time.Now(), m.replies.Load()
	for pause := firstPause * unit; time.Since(began) < patience*unit; pause = min(2*pause, longestPause*unit) {
		wait := pause/2 + rand.N(pause/2+1)
		if failure, ok := errors.AsType[*llm.Error](down); ok {
			wait = max(wait, min(failure.RetryAfter, patience*unit))
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return llm.Response{}, ctx.Err()
		}
		resp, err := try()
		if !m.isDown(err) || m.replies.Load() != repliesSeen {
			return resp, err
		}
		down = err
		r.warnOnce(fmt.Sprint(name, " outage ", repliesSeen), fmt.Sprintf(
			"%s is down; waiting up to %v for it to come back, and no trial faults meanwhile: %v", name, patience*unit, err))
	}
	r.stop(fmt.Errorf("%s has been down for %v: %w", name, patience*unit, down))
	return llm.Response{}, context.Cause(ctx)
}
