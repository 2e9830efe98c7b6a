package experiment

import (
	"cmp"
	"context"
	"errors"

	"github.com/haggle/haggle/llm"
)

// inFlight is the error stored before a call is made. It stays only if the process dies.
const inFlight = "the run ended while this call was in flight"

// ask gets the reply to a request that the journal does not have.
func (s *trialRun) ask(ctx context.Context, call Call, req llm.Request) (llm.Response, error) {
	var limit replyLimit
	fitted := func(ctx context.Context, req llm.Request) (llm.Response, error) {
		for {
			if resp, err := s.attempt(ctx, call, req, &limit); !errors.Is(err, errLimitInTheWay) {
				return resp, err
			}
		}
	}
	return llm.Retry{Model: s.outlasting(call.Model, fitted), Attempts: s.Attempts, Wait: s.RetryWait}.Generate(ctx, req)
}

// attempt makes one paid call: it waits its turn, reserves its cost, and stores its reply.
func (s *trialRun) attempt(ctx context.Context, call Call, req llm.Request, limit *replyLimit) (llm.Response, error) {
	server, size := s.servers[call.Model], requestBytes(req)
	ticket, err := server.throttle.enter(ctx, size)
	if err != nil {
		return llm.Response{}, err
	}
	defer ticket.leave()

	longest, usual := server.lengths.expect()
	// No token is shorter than a byte.
	call.Bound = llm.Usage{Input: size, CacheWritten: size, Output: cmp.Or(req.MaxTokens, limit.refused, max(usual, limit.atLeast))}
	ownLimit, squeezed := false, false
	if s.budget != nil {
		held, err := s.budget.reserve(ctx, s.index, call, max(shortestUsefulReply, longest))
		if err != nil {
			s.stop(err)
			return llm.Response{}, err
		}
		defer func() { s.budget.settle(held, tallyOf(call)) }()
		call.Bound, squeezed = held.bound, held.squeezed
		if ownLimit = req.MaxTokens == 0 && (limit.refused == 0 || squeezed); ownLimit || squeezed {
			req.MaxTokens = call.Bound.Output
		}
	}
	call.Seq, call.Error = s.nextSeq(), inFlight
	if err := s.save(call); err != nil {
		return llm.Response{}, err
	}

	resp, err := server.Generate(s.lasting, req)
	if err == nil {
		resp, err = resp.Normalize()
	}
	ticket.report(resp.Usage, err)
	server.note(resp, err)
	call.conclude(resp, err)
	// A reply that our limit cut short is not the model's own.
	outOfMoney := squeezed && ranOutOfRoom(resp, err)
	call.Discarded = outOfMoney || ownLimit && limit.giveWay(req.MaxTokens, resp, err)
	if err := s.account(call); err != nil {
		return llm.Response{}, err
	}
	switch {
	case outOfMoney:
		s.stop(ErrBudget)
		return llm.Response{}, ErrBudget
	case call.Discarded:
		return llm.Response{}, errLimitInTheWay
	case err == nil:
		s.step = append(s.step, call)
	}
	s.notice(call, req, err)
	return resp, err
}

// conclude fills in how a call ended. It keeps its bound only if its cost is in doubt.
func (c *Call) conclude(resp llm.Response, err error) {
	if c.Response, c.Error = resp, ""; err != nil {
		c.Error = cmp.Or(err.Error(), "failed")
	}
	if resp.Usage != nil || resp.Cost != nil || unbilled(err) {
		c.Bound = llm.Usage{}
	}
}

// account bills and stores a call.
func (s *trialRun) account(call Call) error {
	s.calls = append(s.calls, call)
	s.addToBill(call.Model, tallyOf(call))
	if err := s.save(call); err != nil || call.Response.Usage == nil {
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
		if s.budget != nil {
			s.budget.refund(call.Model, llm.Usage{Input: excess, CacheWritten: written})
		}
	}
	return nil
}

func (r *run) addToBill(model string, more Tally) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress.Bill.add(model, more)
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
