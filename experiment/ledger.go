package experiment

import (
	"context"
	"errors"

	"github.com/haggle/haggle/llm"
)

// ask gets the reply to a request that the journal does not have. From the outside
// in, its layers are the retries, the wait for an outage, the throttle and the budget.
func (s *trialRun) ask(ctx context.Context, call Call, req llm.Request) (llm.Response, error) {
	server := s.servers[call.Model]
	paid := server.fitted(order{call: call, rank: s.index, ledger: s, lasting: s.lasting}, server.throttle.Wrap)
	retried := llm.Retry{Model: s.outlasting(call.Model, paid), Attempts: s.Attempts, Wait: s.RetryWait}
	resp, err := retried.Generate(ctx, req)
	if errors.Is(err, ErrBudget) {
		s.stop(ErrBudget)
	}
	return resp, err
}

// inFlight is the error stored before a call is made. It stays only if the process dies.
const inFlight = "the run ended while this call was in flight"

// begin implements ledger.
func (s *trialRun) begin(call *Call) error {
	if call.Seq, call.Error = s.nextSeq(), inFlight; call.isToAgent() {
		return nil // nothing is billed, so nothing is lost with it
	}
	return s.save(*call)
}

// end implements ledger.
func (s *trialRun) end(call Call, req llm.Request, failure error) error {
	s.servers[call.Model].note(call.Response, failure)
	if call.isToAgent() {
		call.Bound = llm.Usage{}
	}
	if err := s.account(call); err != nil || call.Discarded {
		return err
	}
	if failure == nil {
		s.step = append(s.step, call)
	}
	if !call.isToAgent() {
		s.notice(call, req, failure)
	}
	return nil
}

// queuer is a [Journal] that can store a call without a wait, as a store.Writer can.
type queuer interface {
	QueueCall(key Key, call Call) error
}

// saveSoon lets the trial go on while a reply is committed. Its next request to a
// model, or its result, is saved after that reply and is waited for.
func (s *trialRun) saveSoon(call Call) error {
	queue, ok := s.journal.(queuer)
	if !ok {
		return s.save(call)
	}
	err := queue.QueueCall(s.key, call)
	if s.hasQueued = true; err != nil {
		s.stop(err)
	}
	return err
}

// flush is for a trial that stops with no result to save.
func (s *trialRun) flush() error {
	if !s.hasQueued {
		return nil
	}
	return s.save(s.calls[len(s.calls)-1])
}

// account bills and stores a call.
func (s *trialRun) account(call Call) error {
	s.calls = append(s.calls, call)
	if !call.isToAgent() {
		s.addToBill(call.Model, tallyOf(call))
	}
	if err := s.saveSoon(call); err != nil || call.Response.Usage == nil {
		return err
	}
	// Lost attempts at this request had the same prompt, whose tokens are now known.
	for i := range s.calls {
		lost := &s.calls[i]
		excess := lost.Bound.Input - call.Response.Usage.Input
		if !lost.asksTheSameAs(call) || excess <= 0 {
			continue
		}
		written := min(excess, lost.Bound.CacheWritten)
		correction := llm.Usage{Input: -excess, CacheWritten: -written}
		lost.Bound = lost.Bound.Plus(correction)
		s.addToBill(call.Model, Tally{Bound: correction})
		if err := s.save(*lost); err != nil {
			return err
		}
		if server := s.servers[call.Model]; server.purse != nil {
			server.purse.refund(server.account, llm.Usage{Input: excess, CacheWritten: written})
		}
	}
	return nil
}

func (r *run) addToBill(model string, more Tally) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress.Bill.add(model, more)
}
