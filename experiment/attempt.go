package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/haggle/haggle/llm"
)

// defaultReplyCap is the output limit that a budget sets where the design has none.
const defaultReplyCap = 4096

// inFlight is the error stored with a reservation. It stays only if the process dies.
const inFlight = "the run ended while this call was in flight"

// attempt makes one paid call: it waits its turn, reserves its cost, and stores its reply.
func (s *trialRun) attempt(ctx context.Context, call Call, req llm.Request) (llm.Response, error) {
	size := requestBytes(req)
	ticket, err := s.throttles[call.Model].enter(ctx, size)
	if err != nil {
		return llm.Response{}, err
	}
	defer ticket.leave()

	call.Seq = s.nextSeq
	// No token is shorter than a byte.
	call.Bound = llm.Usage{Input: size, CacheWritten: size, Output: cmp.Or(req.MaxTokens, defaultReplyCap)}
	var held *hold
	if s.budget != nil {
		if held, err = s.budget.reserve(ctx, s.index, call.Model, call.Bound); err != nil {
			s.stop(err)
			return llm.Response{}, err
		}
		defer func() { s.budget.settle(held, call) }()
		call.Bound, call.Error, req.MaxTokens = held.bound, inFlight, held.bound.Output
		if err := s.save(call); err != nil {
			return llm.Response{}, err
		}
	}
	s.nextSeq++

	resp, err := s.Models[call.Model].Generate(s.lasting, req)
	if err == nil {
		resp, err = resp.Normalize()
	}
	ticket.report(resp.Usage, err)
	if call.Response, call.Error = resp, ""; err != nil {
		call.Error = cmp.Or(err.Error(), "failed")
	}
	if resp.Usage != nil || unbilled(err) {
		call.Bound = llm.Usage{}
	}
	// A reply that the last of the budget cut short is not the model's own.
	call.Discarded = held != nil && held.squeezed && resp.Truncated
	if names := s.account(call); len(names) > 1 {
		s.warnOnce(call.Model+" names", fmt.Sprintf("%s has answered under more than one name: %s", call.Model, strings.Join(names, ", ")))
	}
	if err := s.save(call); err != nil {
		return llm.Response{}, err
	}
	if call.Discarded {
		s.stop(ErrBudget)
		return llm.Response{}, ErrBudget
	}
	if err == nil {
		s.step = append(s.step, call)
		s.notice(call, req)
	}
	return resp, err
}

// account bills a call, and returns every name that the server has given its model.
func (s *trialRun) account(call Call) []string {
	s.bill.addCall(call)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.progress.Bill.addCall(call); call.Error == "" {
		s.unanswered[call.Model] = 0
	}
	return s.progress.Bill[call.Model].Reported
}

// requestBytes allows for the tokens that a chat template puts round each message.
func requestBytes(req llm.Request) int {
	const perMessage = 8
	size := len(req.System) + len(req.Schema) + 2*perMessage
	for _, message := range req.Messages {
		size += len(message.Text) + perMessage
	}
	return size
}

// unbilled reports a failure that the server answered in full, and so cost
// nothing beyond any usage that it gave. A timeout or a cut-off reply may have.
func unbilled(err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	return ok && (failure.Status != 0 || failure.Kind == llm.RateLimited || failure.Fatal()) || neverSent(err)
}

func neverSent(err error) bool {
	network, ok := errors.AsType[*net.OpError](err)
	return ok && network.Op == "dial"
}
