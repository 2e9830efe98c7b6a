package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/haggle/haggle/internal/play/batch"
	"github.com/haggle/haggle/internal/play/budget"
	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

// This file gathers a round's calls. A trial that needs one stops where it is, and
// in the next round goes on from its stored moves and the stored reply, as after any resume.

// errNextRound leaves a trial until the next round.
var errNextRound = errors.New("waiting for the next round of batches")

// round is the calls that go out together, and the trials that wait for them.
type round struct {
	mu      sync.Mutex
	batches []*sending
	trials  []int
	// filling has each model's latest batch, and sizes its calls in all of them.
	filling        map[string]*sending
	sizes          map[string]int
	isShortOfMoney bool
}

// sending is a batch, with its calls that have no result yet by the ID of their line.
type sending struct {
	batch.Batch
	model   string
	waiting map[string]*waitingCall
}

type waitingCall struct {
	Call
	trial, line int
	booking     budget.Booking
	// settings is the request without its texts. It is nil if another process sent the call.
	settings *llm.Request
}

// requestKey identifies a request over its attempts.
type requestKey struct {
	trial           int
	purpose, digest string
}

// attempts is what has been learnt of a request that has had no usable reply.
type attempts struct {
	limit budget.Limit
	// lessons counts the failures that changed how it is sent, and failures the others.
	lessons, failures int
	// final is the failure that the trial is to be given.
	final error
}

func (r *run) batcher(model string) (server wire.Batcher, hasBatches bool) {
	server, hasBatches = r.Models[model].(wire.Batcher)
	return server, hasBatches
}

func (r *run) newSending(model string, b batch.Batch) *sending {
	s := &sending{Batch: b, model: model, waiting: map[string]*waitingCall{}}
	s.Server, _ = r.batcher(model)
	s.Pause = firstPause * cmp.Or(max(r.RetryWait, 0), usualRetryWait)
	s.Warn = func(err error) {
		r.warnOnce(model+" batch",
			fmt.Sprintf("%s does not answer about its batch, and is being asked again: %v", model, err))
	}
	s.Take = func(result wire.BatchResult) (bool, error) {
		call := s.waiting[result.ID]
		if call == nil {
			return strings.HasPrefix(result.ID, s.Name), nil
		}
		delete(s.waiting, result.ID)
		return true, r.deliver(call, result.Response, result.Err)
	}
	return s
}

// queue adds a request to the round, unless it has failed for good,
// or the budget or the provider has no room for it yet.
func (s *trialRun) queue(call Call, req llm.Request) error {
	s.round.mu.Lock()
	defer s.round.mu.Unlock()
	return s.book(call, req)
}

func (s *trialRun) book(call Call, req llm.Request) error {
	next, meter, key := &s.round, s.servers[call.Model].meter, requestKey{s.index, call.Purpose, call.Request}
	earlier := s.attempts[key]
	if earlier.final != nil {
		return earlier.final
	}
	if s.hasUnusedReplies(call.Purpose) {
		return errors.New("its request changes each time that it is made, so no reply from a batch ever fits it")
	}
	if most := s.mostARound[call.Model]; most > 0 && next.sizes[call.Model] >= most {
		return errNextRound
	}
	booking, isCovered := meter.Book(req, earlier.limit)
	if !isCovered {
		next.isShortOfMoney = true
		return errNextRound
	}
	limited := req
	if booking.HasOurLimit {
		limited.MaxTokens = booking.Bound.Output
	}
	b, dropped, err := s.addLine(call.Model, limited)
	if err != nil && meter.Close(booking, &earlier.limit, llm.Response{Cost: new(0.0)}, err).IsCut {
		s.attempts[key] = earlier
		return s.book(call, req) // our own token limit was the trouble
	} else if err != nil {
		return err
	}
	settings := &llm.Request{Sampling: limited.Sampling}
	if req.Schema != "" {
		settings.Schema = "{}"
	}
	call.Seq, call.Bound, call.Error, call.Response.Dropped = s.nextSeq(), booking.Bound, inBatch, dropped
	b.waiting[b.LineID(b.Size-1)] = &waitingCall{call, s.index, b.Size - 1, booking, settings}
	next.sizes[call.Model]++
	return errNextRound
}

// hasUnusedReplies reports that a trial keeps asking something new, and leaves what it has been sent.
// A few such replies may be from before a resume, or to calls that are made in any order.
func (s *trialRun) hasUnusedReplies(purpose string) bool {
	const few = 8
	isUnused := func(c Call) bool { return c.usable() && c.Purpose == purpose && c.Response.ServiceTier == "batch" }
	return len(slices.DeleteFunc(slices.Clone(s.unused), func(c Call) bool { return !isUnused(c) })) > few
}

// inBatch is the error stored for a call until its result comes.
const inBatch = "the call is waiting in a batch"

// addLine returns the batch that a request has gone into.
func (r *run) addLine(model string, req llm.Request) (_ *sending, dropped []string, _ error) {
	next := &r.round
	for {
		b := next.filling[model]
		if b == nil {
			b = r.newSending(model, batch.Batch{BatchMark: wire.BatchMark{Name: batch.NewName()}})
			next.filling[model] = b
		}
		line, dropped, err := b.Server.BatchLine(b.LineID(b.Size), req)
		switch {
		case err != nil:
			return nil, nil, err
		case !b.HasRoomFor(line):
			delete(next.filling, model)
			continue
		case b.Size == 0:
			next.batches = append(next.batches, b)
		}
		return b, dropped, r.stopOn(b.Add(line))
	}
}

// hasCalls reports whether money is being held for the round.
func (r *round) hasCalls() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.batches) > 0
}

func (r *round) add(trial int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trials = append(r.trials, trial)
}
