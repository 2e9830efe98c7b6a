package experiment

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/haggle/haggle/llm"
)

// throttle limits the calls to one model. The number allowed in flight falls
// after a rate limit and climbs back with each reply.
type throttle struct {
	mu       sync.Mutex
	freed    sync.Cond
	most     float64
	allowed  float64
	inFlight int
	// epoch counts cuts, so that one burst of rate limits causes one.
	epoch            int
	requests, tokens pacer
	// turnstile admits one call at a time to the pacers, in order of arrival.
	turnstile chan struct{}
}

const (
	cutOnRateLimit = 0.6
	gainPerReply   = 0.25
)

// pacer spreads use evenly over time. Unlike x/time/rate, it can be refunded
// when a call turns out to have used fewer tokens than was guessed.
type pacer struct {
	perMinute int
	next      time.Time
}

func (p *pacer) charge(units int) {
	if p.perMinute > 0 {
		p.next = p.next.Add(time.Duration(float64(units) / float64(p.perMinute) * float64(time.Minute)))
	}
}

// pace waits until both caps allow a call, and charges it to them.
func (t *throttle) pace(ctx context.Context, tokens int) {
	if t.requests.perMinute+t.tokens.perMinute == 0 {
		return
	}
	select {
	case t.turnstile <- struct{}{}:
		defer func() { <-t.turnstile }()
	case <-ctx.Done():
	}
	for ctx.Err() == nil {
		t.mu.Lock()
		wait := max(time.Until(t.requests.next), time.Until(t.tokens.next))
		if wait <= 0 {
			t.requests.next, t.tokens.next = time.Now(), time.Now()
			t.requests.charge(1)
			t.tokens.charge(tokens)
			t.mu.Unlock()
			return
		}
		t.mu.Unlock()
		// A refund may shorten the wait, so look again soon.
		time.Sleep(min(wait, 50*time.Millisecond))
	}
}

func newThrottle(concurrency, requestsPerMinute, tokensPerMinute int) *throttle {
	t := &throttle{most: float64(concurrency), allowed: float64(concurrency), turnstile: make(chan struct{}, 1),
		requests: pacer{perMinute: requestsPerMinute}, tokens: pacer{perMinute: tokensPerMinute}}
	t.freed.L = &t.mu
	return t
}

type ticket struct {
	*throttle
	issued, guess int
}

func (t *throttle) enter(ctx context.Context, requestBytes int) (ticket, error) {
	t.mu.Lock()
	// Every call in flight leaves, so this wait ends even when ctx does.
	for t.inFlight >= int(t.allowed) {
		t.freed.Wait()
	}
	t.inFlight++
	// A high guess: English has about four bytes a token, and replies are short.
	entered := ticket{throttle: t, issued: t.epoch, guess: requestBytes/3 + 200}
	t.mu.Unlock()
	t.pace(ctx, entered.guess)
	if ctx.Err() != nil {
		entered.leave()
		return ticket{}, ctx.Err()
	}
	return entered, nil
}

func (t ticket) report(usage *llm.Usage, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if usage != nil {
		t.tokens.charge(usage.Input + usage.Output - t.guess)
	}
	if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Kind == llm.RateLimited && t.issued == t.epoch {
		t.allowed, t.epoch = max(1, cutOnRateLimit*min(t.allowed, float64(t.inFlight))), t.epoch+1
	} else if err == nil {
		t.allowed = min(t.most, t.allowed+gainPerReply)
	}
}

func (t ticket) leave() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.inFlight--
	for range min(int(t.allowed)-t.inFlight, 2) {
		t.freed.Signal()
	}
}
