package experiment

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/haggle/haggle/llm"
)

// trialRun makes one trial's calls. It answers from the journal for as long as
// the journal has the same requests, which is all there is to resuming.
type trialRun struct {
	*run
	index     int
	key       Key
	condition *Condition
	stored    []Call // not replayed yet
	nextSeq   int
	bill      Bill
	// retried says that the trial had failed calls in an earlier sitting.
	retried bool
	// step has the replies used since the current utterance, label or survey
	// began. It is emptied when a call fails, for then no reply is to blame.
	step []Call
	// latest has each speaker's last prompt size, to notice silent truncation.
	latest map[string]promptSize
}

type promptSize struct{ bytes, tokens int }

func newTrialRun(r *run, index int, key Key, condition *Condition, stored []Call) *trialRun {
	s := &trialRun{run: r, index: index, key: key, condition: condition, stored: stored, bill: BillOf(stored...), latest: map[string]promptSize{}}
	for _, call := range stored {
		s.nextSeq, s.retried = call.Seq+1, s.retried || call.Error != ""
	}
	return s
}

func (s *trialRun) stage() stage {
	return stage{design: &s.design, condition: s.condition, strategies: s.strategies, model: s.model, beginStep: func() { s.step = s.step[:0] }}
}

func (s *trialRun) play(ctx context.Context, result *Result) error {
	return s.stage().play(ctx, result)
}

func (s *trialRun) model(purpose, name string) llm.Model {
	return llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		call := Call{Purpose: purpose, Model: name, Request: digest(req)}
		if resp, found, err := s.replay(call); found || err != nil {
			return resp, err
		}
		resp, err := llm.Retry{Attempts: s.Attempts, Wait: s.RetryWait,
			Model: llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) { return s.attempt(ctx, call, req) }),
		}.Generate(ctx, req)
		if err != nil {
			s.step = s.step[:0]
			s.judge(name, err)
		}
		return resp, err
	})
}

func digest(req llm.Request) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%d %s", len(req.System), req.System)
	for _, message := range req.Messages {
		fmt.Fprintf(hash, "%d %s", len(message.Text), message.Text)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func (s *trialRun) replay(wanted Call) (resp llm.Response, found bool, err error) {
	same := func(c Call) bool { return c.Request == wanted.Request && c.Purpose == wanted.Purpose }
	failure := ""
	for i, call := range s.stored {
		switch {
		case call.Discarded:
		case call.Error != "":
			if same(call) {
				failure = call.Error
			}
		case same(call):
			s.stored, s.step = s.stored[i+1:], append(s.step, call)
			return call.Response, true, nil
		case failure != "":
			// The trial went on without this reply, so it must do so again.
			s.stored = s.stored[i:]
			return llm.Response{}, true, &llm.Error{Kind: llm.Refused, Message: failure}
		default:
			// Another version of haggle asked something else from here on.
			stale := s.stored[i:]
			s.stored = nil
			return llm.Response{}, false, s.discard(stale)
		}
	}
	s.stored = nil
	return llm.Response{}, false, nil
}

// discardUnusable drops the replies that caused a fault, or a resume would only replay it.
func (s *trialRun) discardUnusable() error { return s.discard(s.step) }

func (s *trialRun) discard(calls []Call) error {
	for _, call := range calls {
		call.Discarded = true
		if err := s.save(call); err != nil {
			return err
		}
	}
	return nil
}

func (s *trialRun) save(call Call) error {
	err := s.journal.SaveCall(s.key, call)
	if err != nil {
		s.stop(err)
	}
	return err
}

// This many requests in a row that fail for good, with no reply between, mean
// that the trouble is with the model and not with any one trial.
const hopeless = 10

// judge stops the run if a request's final error means that others will fail too.
func (s *trialRun) judge(model string, err error) {
	if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Fatal() || neverSent(err) {
		s.stop(fmt.Errorf("%s: %w", model, err))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// Trials that always fail come first on a resume, and must not block the rest.
	if !s.retried {
		s.unanswered[model]++
	}
	if s.unanswered[model] >= hopeless {
		s.stop(fmt.Errorf("%s: %d requests in a row failed, the last with: %w", model, hopeless, err))
	}
}

// notice warns of what a reply shows about the server.
func (s *trialRun) notice(call Call, req llm.Request) {
	resp := call.Response
	if len(resp.Dropped) > 0 {
		dropped := strings.Join(resp.Dropped, " and ")
		s.warnOnce(call.Model+dropped, fmt.Sprintf("%s refuses %s, so calls go without", call.Model, dropped))
	}
	if resp.Usage == nil {
		s.warnOnce(call.Model+" usage", call.Model+" reports no token usage, so its cost is unknown")
		return
	}
	if call.Purpose != "seller" && call.Purpose != "buyer" {
		return
	}
	// A second try is longer than the turn after it, so compare only prompts that grew.
	size, before := promptSize{requestBytes(req), resp.Usage.Input}, s.latest[call.Purpose]
	if size.bytes > before.bytes+100 && size.tokens <= before.tokens {
		s.warnOnce(call.Model+" context", fmt.Sprintf("%s counted %d prompt tokens after %d although the prompt grew: "+
			"the server may be truncating it (for Ollama, raise OLLAMA_CONTEXT_LENGTH)", call.Model, size.tokens, before.tokens))
	}
	s.latest[call.Purpose] = size
}
