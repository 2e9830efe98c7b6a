package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/play/budget"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/llm"
)

// model returns the named model for one purpose. From the outside in, its layers are the stored
// replies, the retries, the wait for an outage, the throttle and the budget.
func (s *trialRun) model(purpose, name string) llm.Model {
	return llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		call, server := Call{Purpose: purpose, Model: name, Request: digest(req)}, s.servers[name]
		order := budget.Order{Rank: s.index, Ledger: &ledger{s, call}, Throttle: server.throttle, Lasting: s.lasting}
		return s.reply(ctx, call, server.meter.For(order), req)
	})
}

// agentAt returns the player at a URL. Its attempts are retried and paced as a model's are.
// They cost nothing, so none is stored until it has ended.
func (s *trialRun) agentAt(role dialogue.Role, url string) agent.Agent {
	client := s.clientFor(role, url)
	var latest string
	return protocol.Send(func(ctx context.Context, request string) (string, error) {
		req := llm.Request{Messages: []llm.Message{{Text: request}}}
		call := Call{Purpose: string(role), Model: url, Request: digest(req)}
		if protocol.IsSecondTry(request) && s.wentOnWithout(call) {
			return latest, nil // a release that made no second try stored the replies to this answer
		}
		attempt := llm.Func(func(context.Context, llm.Request) (llm.Response, error) {
			answer, err := client.Send(s.lasting, request)
			call.Seq, call.Response.Text = s.nextSeq(), answer
			return call.Response, cmp.Or(s.conclude(call, err), err)
		})
		resp, err := s.reply(ctx, call, s.servers[url].throttle.Wrap(attempt), req)
		latest = resp.Text
		return resp.Text, err
	})
}

func (s *trialRun) clientFor(role dialogue.Role, url string) protocol.Client {
	id := protocol.GameID(s.design.Name, fmt.Sprint(s.design.Seed), s.key.String(), string(role))
	return protocol.Client{URL: url, Timeout: s.AgentTimeout, PlaysTerms: s.design.hasGames(), GameID: id}
}

// tellOutcome tells the agent at a URL how its game ended, if any of its answers asked. A failure changes no result.
func (s *trialRun) tellOutcome(ctx context.Context, url string, view agent.View, gain float64) {
	hasAsked := func(c Call) bool {
		return c.Purpose == string(view.Role) && c.usable() && protocol.WantsOutcome(c.Response.Text)
	}
	if !slices.ContainsFunc(s.calls, hasAsked) {
		return
	}
	request, err := protocol.Farewell(view, gain)
	if err == nil {
		err = s.clientFor(view.Role, url).Tell(s.lasting, request)
	}
	if err != nil && ctx.Err() == nil {
		s.warnOnce("outcome "+url, fmt.Sprintf("%s could not be told the outcome of trial %s: %v", url, s.key, err))
	}
}

// reply returns the stored reply to a call, or else makes attempts at it.
func (s *trialRun) reply(ctx context.Context, call Call, attempt llm.Model, req llm.Request) (llm.Response, error) {
	s.calling.Lock()
	defer s.calling.Unlock()
	if s.isPutOff {
		return llm.Response{}, errNextRound
	}
	resp, found, err := s.replay(call)
	if found {
		return resp, err
	}
	if _, hasBatches := s.batcher(call.Model); hasBatches && s.Batch {
		err = s.queue(call, req)
	} else {
		retried := llm.Retry{Model: s.waitingOutOutages(call.Model, attempt), Attempts: s.Attempts, Wait: s.RetryWait}
		resp, err = retried.Generate(ctx, req)
	}
	// Some of the money that a round holds will come back.
	if errors.Is(err, errNextRound) || errors.Is(err, ErrBudget) && s.round.hasCalls() {
		s.isPutOff = true
		s.putOff(errNextRound)
		return resp, errNextRound
	}
	if errors.Is(err, ErrBudget) {
		s.giveUp(ErrBudget)
	}
	if err != nil {
		s.step = s.step[:0]
		s.stopIfHopeless(call, err)
	}
	return resp, err
}

// conclude stores an attempt that has ended. The trial goes on while that is committed.
func (s *trialRun) conclude(call Call, failure error) error {
	s.servers[call.Model].note(call.Response, failure)
	call.Error = ""
	if failure != nil {
		call.Error = cmp.Or(failure.Error(), "failed")
	}
	s.calls = append(s.calls, call)
	if call.usable() {
		s.use(call)
	}
	queue, canQueue := s.journal.(queuer)
	if !canQueue {
		return s.save(call)
	}
	s.flush = func() error { return s.save(s.calls[len(s.calls)-1]) }
	return s.stopOn(queue.QueueCall(s.key, call))
}

// queuer is a [Journal] that can store a call without a wait, as a store.Writer can.
// The trial's next request to a model, or its result, is saved after that call and is waited for.
type queuer interface {
	QueueCall(key Key, call Call) error
}

// ledger stores and bills the attempts at one request to a model.
type ledger struct {
	*trialRun
	call Call
}

// inFlight is the error stored before a call is made. It stays only if the process dies.
const inFlight = "the run ended while this call was in flight"

// Begin implements [budget.Ledger].
func (l *ledger) Begin(bound llm.Usage) error {
	l.call.Seq, l.call.Bound, l.call.Error = l.nextSeq(), bound, inFlight
	return l.save(l.call)
}

// End implements [budget.Ledger].
func (l *ledger) End(attempt budget.Attempt) error {
	call := l.call
	call.Response, call.Bound, call.Discarded = attempt.Response, attempt.Bound, attempt.IsCut
	l.addToBill(call.Model, budget.TallyOf(call.Response, call.Bound))
	if err := l.conclude(call, attempt.Err); err != nil {
		return err
	}
	if !call.Discarded {
		l.notice(call, attempt.Request, attempt.Err)
	}
	return l.tightenBounds(call)
}

// tightenBounds corrects the lost attempts at a request, which had the same prompt, once its tokens are known.
func (s *trialRun) tightenBounds(call Call) error {
	if call.Response.Usage == nil {
		return nil
	}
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
		s.servers[call.Model].meter.Refund(llm.Usage{Input: excess, CacheWritten: written})
	}
	return nil
}

func (r *run) addToBill(model string, more Tally) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress.Bill.Add(Bill{model: more})
}
