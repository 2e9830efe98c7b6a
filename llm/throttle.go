package llm

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"
)

// Throttle holds calls back so that they keep within a provider's rate limits. The
// number allowed in flight falls after a rate limit, and climbs back with each reply.
// The models that one Throttle wraps share its caps. Put a [Retry] outside it.
type Throttle struct {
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

// NewThrottle returns a throttle with the given caps. A cap of 0 is no cap. Tokens
// are known only after a call, so a minute can run over by about one call.
func NewThrottle(inFlight, requestsPerMinute, tokensPerMinute int) *Throttle {
	if inFlight <= 0 {
		inFlight = math.MaxInt32
	}
	t := &Throttle{
		most: float64(inFlight), allowed: float64(inFlight), turnstile: make(chan struct{}, 1),
		requests: pacer{perMinute: max(0, requestsPerMinute)}, tokens: pacer{perMinute: max(0, tokensPerMinute)},
	}
	t.freed.L = &t.mu
	return t
}

// Wrap returns a model whose calls wait their turn.
func (t *Throttle) Wrap(model Model) Model {
	return Func(func(ctx context.Context, req Request) (Response, error) {
		ticket, err := t.enter(ctx, req)
		if err != nil {
			return Response{}, err
		}
		defer ticket.leave()
		resp, err := model.Generate(ctx, req)
		ticket.report(resp.Usage, err)
		return resp, err
	})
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
func (t *Throttle) pace(ctx context.Context, tokens int) {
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

type ticket struct {
	*Throttle
	issued, guess int
}

// guessTokens is high: English has about four bytes a token, and replies are short.
func guessTokens(req Request) int {
	size := len(req.System) + len(req.Schema)
	for _, message := range req.Messages {
		size += len(message.Text)
	}
	return size/3 + 3*len(req.Messages) + 200
}

func (t *Throttle) enter(ctx context.Context, req Request) (ticket, error) {
	t.mu.Lock()
	if !t.awaitRoom(ctx) {
		t.mu.Unlock()
		return ticket{}, ctx.Err()
	}
	t.inFlight++
	entered := ticket{Throttle: t, issued: t.epoch, guess: guessTokens(req)}
	t.mu.Unlock()
	t.pace(ctx, entered.guess)
	if ctx.Err() != nil {
		entered.leave()
		return ticket{}, ctx.Err()
	}
	return entered, nil
}

// awaitRoom is called with the lock held. It reports false if ctx ended first.
func (t *Throttle) awaitRoom(ctx context.Context) bool {
	isFull := func() bool { return t.inFlight >= int(t.allowed) }
	if isFull() {
		defer context.AfterFunc(ctx, func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			t.freed.Broadcast()
		})()
	}
	for isFull() && ctx.Err() == nil {
		t.freed.Wait()
	}
	return !isFull()
}

func (t ticket) report(usage *Usage, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if usage != nil {
		t.tokens.charge(usage.Input + usage.Output - t.guess)
	}
	if failure, ok := errors.AsType[*Error](err); ok && failure.Kind == RateLimited && t.issued == t.epoch {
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
