package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/haggle/haggle/internal/play/batch"
	"github.com/haggle/haggle/internal/play/budget"
	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

// This file sends a round's batches, and stores their results. No trial is in play meanwhile.

// batching is a run's state between its rounds.
type batching struct {
	round    round
	attempts map[requestKey]attempts
	// mostARound is set for a model whose provider would not queue a whole round.
	mostARound map[string]int
	// flush waits for the calls that have been saved without a wait.
	flush func() error
}

func (r *run) checkBatches() error {
	r.attempts, r.mostARound = map[requestKey]attempts{}, map[string]int{}
	r.round.filling, r.round.sizes = map[string]*sending{}, map[string]int{}
	hasBatches := func(model string) bool { _, has := r.batcher(model); return has }
	switch _, keepsNothing := r.journal.(*memory); {
	case r.Batch && keepsNothing:
		return errors.New("a batch can take a day, so it needs a run that is kept: use Record")
	case r.Batch && !slices.ContainsFunc(r.job.models, hasBatches):
		return errors.New("no model of this run has batches; they are for openai:, anthropic: and compat: models")
	}
	return nil
}

// playRound sends the calls that the trials wait for, and reports whether any trial can now go on.
func (r *run) playRound(ctx context.Context) bool {
	batches, trials := r.round.batches, r.round.trials
	r.round.batches, r.round.trials = nil, nil
	clear(r.round.filling)
	clear(r.round.sizes)
	for _, b := range batches {
		defer b.Discard()
	}
	if len(trials) == 0 || ctx.Err() != nil {
		return false
	}
	if len(batches) == 0 {
		r.stop(ErrBudget)
		return false
	}
	if r.round.isShortOfMoney {
		r.warnOnce("short", "the budget cannot hold a whole round at its worst case, so some trials wait, "+
			"and there will be more rounds; a larger budget would not make the run cost more")
	}
	r.update(func(p *Progress) { p.Round++ })
	for _, b := range batches {
		if ctx.Err() == nil {
			_ = r.stopOn(r.send(ctx, b))
		}
	}
	r.collect(ctx, batches)
	slices.Sort(trials)
	r.schedule.offerAgain(trials)
	return ctx.Err() == nil
}

// send stores each call before the batch is made, so that a resume knows to look for it.
func (r *run) send(ctx context.Context, b *sending) error {
	b.Time, b.Round = time.Now(), r.progress.Round
	for _, call := range b.waiting {
		r.addToBill(call.Model, budget.TallyOf(call.Response, call.Bound))
	}
	r.update(func(p *Progress) { p.InBatches += b.Size })
	if err := r.saveTickets(b); err != nil {
		return err
	}
	if err := b.Create(ctx); err != nil {
		return r.giveUp(b, err)
	}
	return r.saveTickets(b)
}

func (r *run) saveTickets(b *sending) error {
	for _, call := range b.waiting {
		call.Batch = batch.Ticket{Batch: b.Batch, Line: call.line, HasOurLimit: call.booking.HasOurLimit}.String()
		if err := r.saveSoon(call); err != nil {
			return err
		}
	}
	return r.flushCalls()
}

func (r *run) saveSoon(call *waitingCall) error {
	key, _, _ := r.design.place(call.trial)
	queue, canQueue := r.journal.(queuer)
	if !canQueue {
		return r.journal.SaveCall(key, call.Call)
	}
	r.flush = func() error { return r.journal.SaveCall(key, call.Call) }
	return queue.QueueCall(key, call.Call)
}

func (r *run) flushCalls() error {
	flush := r.flush
	r.flush = nil
	if flush == nil {
		return nil
	}
	return flush()
}

// collectEarlier waits for the batches that an earlier process left, with or without Batch, since they are paid for.
func (r *run) collectEarlier(ctx context.Context) error {
	byName := map[string]*sending{}
	mayHaveAny := r.progress.Bill.Total().Uncounted > 0
	for i := 0; mayHaveAny && i < r.schedule.size; i++ {
		key, _, _ := r.design.place(i)
		calls, _, err := r.journal.Load(key)
		if err != nil {
			return err
		}
		for _, call := range calls {
			ticket, isWaiting := batch.ReadTicket(call.Batch)
			if _, hasBatches := r.batcher(call.Model); !isWaiting || !hasBatches {
				continue
			}
			b := byName[ticket.Batch.Name]
			if b == nil {
				b = r.newSending(call.Model, ticket.Batch)
			}
			byName[b.Name], b.ID = b, cmp.Or(b.ID, ticket.Batch.ID)
			booking := r.servers[call.Model].meter.Rebook(call.Bound, ticket.HasOurLimit)
			b.waiting[b.LineID(ticket.Line)] = &waitingCall{Call: call, trial: i, line: ticket.Line, booking: booking}
			r.progress.Round, r.progress.InBatches = max(r.progress.Round, b.Round), r.progress.InBatches+1
		}
	}
	wasInBatches := len(byName) > 0 || r.progress.Bill.Total().Batch.Input > 0
	if wasInBatches && !r.Batch && r.progress.Done < r.progress.Planned {
		r.warnOnce("full price", "this run was played in batches, and now goes on directly, at the full price")
	}
	for _, b := range byName {
		r.warnOnce("earlier "+b.Name, fmt.Sprintf("picking up the batch %s, of %d calls, which is not paid for again",
			cmp.Or(b.ID, b.Name), b.Size))
	}
	r.collect(ctx, slices.Collect(maps.Values(byName)))
	return nil
}

func (r *run) collect(ctx context.Context, batches []*sending) {
	for _, b := range batches {
		if len(b.waiting) > 0 && ctx.Err() == nil {
			_ = r.stopOn(r.giveUp(b, b.Collect(ctx)))
		}
	}
	_ = r.stopOn(r.flushCalls())
}

// giveUp ends the calls that a batch will never answer, given how it ended. It returns any error that must
// stop the run. After any other than those that it knows, the calls go on waiting for a resume.
func (r *run) giveUp(b *sending, ending error) error {
	failure, isFatal := wire.NotRun(fmt.Sprint(ending)), false
	noResult := &llm.Error{Kind: llm.Unavailable, Message: "its batch has no result for it"}
	switch {
	case ending == nil:
		failure = noResult
	case errors.Is(ending, wire.ErrResultsGone):
		failure = noResult
		fallthrough
	case errors.Is(ending, batch.ErrNotMade):
		r.warnOnce(b.Name, fmt.Sprintf("the calls of a batch of %d go again: %v", b.Size, ending))
	case errors.Is(ending, wire.ErrBatchTooLarge) && b.Size > 1:
		r.mostARound[b.model] = b.Size / 2
		r.warnOnce(b.model+" large", fmt.Sprintf("%s: %v; the rounds will be smaller", b.model, ending))
	case errors.Is(ending, wire.ErrBatchTooLarge), errors.Is(ending, wire.ErrBatchRefused):
		isFatal = true
	default:
		return fmt.Errorf("%s: %w", b.model, ending)
	}
	for id, call := range b.waiting {
		if ending != nil {
			call.settings = nil // The failure is the batch's, so it does not count against the request.
		}
		delete(b.waiting, id)
		if err := r.deliver(call, llm.Response{}, failure); err != nil {
			return err
		}
	}
	if isFatal {
		return fmt.Errorf("%s: %w", b.model, ending)
	}
	return nil
}

// Each try at a request in a batch takes a round, so it gets fewer than a direct one.
const triesInBatches = 4

// deliver stores a call's result, for its trial to find in the next round.
func (r *run) deliver(call *waitingCall, resp llm.Response, failure error) error {
	key, server := requestKey{call.trial, call.Purpose, call.Request}, r.servers[call.Model]
	tried := r.attempts[key]
	resp.Dropped = call.Response.Dropped
	attempt := server.meter.Close(call.booking, &tried.limit, resp, failure)
	r.addToBill(call.Model, Tally{Calls: -1, Uncounted: -1, Bound: negated(call.Bound)})
	r.addToBill(call.Model, budget.TallyOf(attempt.Response, attempt.Bound))
	r.update(func(p *Progress) { p.InBatches-- })
	server.note(attempt.Response, attempt.Err)

	call.Response, call.Bound, call.Discarded = attempt.Response, attempt.Bound, attempt.IsCut
	call.Batch, call.Error = "", ""
	if attempt.Err != nil {
		call.Error = attempt.Err.Error()
	}
	if attempt.Err != nil && !attempt.IsCut && call.settings != nil {
		r.judgeFailure(call, attempt.Err, &tried)
	}
	r.attempts[key] = tried
	if call.usable() {
		delete(r.attempts, key)
		newTrialRun(r, call.trial, trialLog{}).notice(call.Call, llm.Request{}, nil)
	}
	return r.saveSoon(call)
}

// judgeFailure makes a failure final, unless the request is worth another round.
func (r *run) judgeFailure(call *waitingCall, err error, tried *attempts) {
	server, _ := r.batcher(call.Model)
	failure, _ := errors.AsType[*llm.Error](err)
	switch {
	case server.Learn(*call.settings, err) && tried.lessons < triesInBatches:
		tried.lessons++
	case failure == nil || !failure.Retryable():
		tried.final = err
	case tried.failures+1 >= cmp.Or(r.Attempts, triesInBatches):
		tried.final = fmt.Errorf("it failed in %d batches, the last time with: %s", tried.failures+1, failure.Message)
	default:
		tried.failures++
		topic := fmt.Sprint("again ", r.progress.Round)
		r.warnOnce(topic, fmt.Sprintf("some calls of round %d go again: %s", r.progress.Round, failure.Message))
	}
}

func negated(u llm.Usage) llm.Usage {
	return llm.Usage{Input: -u.Input, CacheWritten: -u.CacheWritten, Output: -u.Output}
}
