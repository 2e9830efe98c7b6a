package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

// Retry is a [Model] that repeats calls whose [*Error] is retryable. Waits
// double, are jittered, and are never shorter than the server's Retry-After.
// The reply's usage and cost include what failed attempts reported.
type Retry struct {
	Model Model
	// Attempts bounds the failures of one call. The default is 8. A rate limit
	// counts as half of one, so that a limit by the minute has time to lift.
	// [NoCapacity] does not count: only the context ends that wait.
	Attempts int
	// Wait is the longest first wait, 250 ms by default. None exceeds 64 times it.
	Wait time.Duration
}

// A server that asks for a longer wait than this has a daily limit, in effect a quota.
const longestRetryAfter = 5 * time.Minute

// Generate implements [Model].
func (r Retry) Generate(ctx context.Context, req Request) (Response, error) {
	halvesLeft, wait := 2*cmp.Or(r.Attempts, 8), cmp.Or(max(r.Wait, 0), 250*time.Millisecond)
	var resp Response
	for attempt := 1; ; attempt++ {
		latest, err := r.Model.Generate(ctx, req)
		resp = latest.billedWith(resp)
		failure, ok := errors.AsType[*Error](err)
		switch {
		case !ok || !failure.Retryable():
			return resp, err
		case failure.Kind == NoCapacity:
		case failure.RetryAfter > longestRetryAfter:
			why := fmt.Sprintf("the server asks for a wait of %v: %s", failure.RetryAfter.Round(time.Second), failure.Message)
			return resp, &Error{Kind: OutOfQuota, Status: failure.Status, RetryAfter: failure.RetryAfter, Message: why}
		case failure.Kind == RateLimited:
			halvesLeft--
		default:
			halvesLeft -= 2
		}
		if halvesLeft <= 0 {
			return resp, fmt.Errorf("after %d attempts: %w", attempt, err)
		}
		half := wait << min(attempt-1, 6) / 2
		select {
		case <-time.After(max(half, failure.RetryAfter) + rand.N(half+1)):
		case <-ctx.Done():
			return Response{}.billedWith(resp), ctx.Err()
		}
	}
}

// billedWith adds the usage and cost of earlier attempts.
func (r Response) billedWith(earlier Response) Response {
	if earlier.Usage != nil {
		r.Usage = new(cmp.Or(r.Usage, &Usage{}).Plus(*earlier.Usage))
	}
	if earlier.Cost != nil {
		r.Cost = new(*cmp.Or(r.Cost, new(0.0)) + *earlier.Cost)
	}
	return r
}
