package experiment

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
)

// trialRun makes one trial's calls. It answers from the journal for as long as
// the journal has the same requests, which is all there is to resuming.
type trialRun struct {
	*run
	index     int
	key       Key
	condition *Condition
	parent    Result
	// calling is for a user's agent that calls from several goroutines.
	calling sync.Mutex
	// calls has every attempt, in this sitting and before.
	calls []Call
	// stored is the earlier sittings' calls, of which the first replayed have been.
	stored   []Call
	replayed int
	// retried says that the trial had failed calls in an earlier sitting.
	retried bool
	// hasQueued says that some call was saved without a wait.
	hasQueued bool
	// step has the replies used since the current utterance, label or survey
	// began. It is emptied when a call fails, for then no reply is to blame.
	step []Call
	// latest has each speaker's last prompt size, to notice silent truncation.
	latest map[string]promptSize
}

func newTrialRun(r *run, index int, key Key, condition *Condition, stored []Call) *trialRun {
	failed := func(c Call) bool { return c.Error != "" && c.Error != inFlight && !c.Discarded }
	return &trialRun{run: r, index: index, key: key, condition: condition, calls: slices.Clone(stored),
		stored:  slices.Clone(stored),
		retried: slices.ContainsFunc(stored, failed), latest: map[string]promptSize{}}
}

func (s *trialRun) nextSeq() int {
	if len(s.calls) == 0 {
		return 0
	}
	return s.calls[len(s.calls)-1].Seq + 1
}

func (s *trialRun) stage() stage {
	return stage{
		design: &s.design, condition: s.condition, game: s.design.gameOf(s.condition), parent: &s.parent,
		strategies: s.strategies, own: registered{&s.Runner},
		openings: &s.openings, model: s.model, beginStep: func() { s.step = s.step[:0] },
	}
}

func (s *trialRun) play(ctx context.Context, result *Result) error {
	stage := s.stage()
	stage.kept = s.recoverReadings(ctx, result.Trial)
	return stage.play(ctx, result)
}

func (s *trialRun) model(purpose, name string) llm.Model {
	return llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		s.calling.Lock()
		defer s.calling.Unlock()
		call := Call{Purpose: purpose, Model: name, Request: digest(req)}
		if resp, found, err := s.replay(call); found || err != nil {
			return resp, err
		}
		resp, err := s.ask(ctx, call, req)
		if err != nil {
			s.step = s.step[:0]
			s.judge(call, err)
		}
		return resp, err
	})
}

func digest(req llm.Request) string {
	data := make([]byte, 0, 4096)
	add := func(text string) { data = append(append(strconv.AppendInt(data, int64(len(text)), 10), ' '), text...) }
	add(req.System)
	for _, message := range req.Messages {
		add(message.Text)
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

func (c Call) asksTheSameAs(other Call) bool {
	return c.Request == other.Request && c.Purpose == other.Purpose
}
func (c Call) usable() bool { return c.Error == "" && !c.Discarded }

// findCall returns the index of the next usable call from an index on, if it is the
// one wanted, or else of a failure of the one wanted that the trial went on without.
func findCall(stored []Call, from int, wanted Call) (at int, found bool) {
	next := from + slices.IndexFunc(stored[from:], Call.usable)
	for at = next; at >= from; at-- {
		if stored[at].asksTheSameAs(wanted) && !stored[at].Discarded {
			return at, true
		}
	}
	return 0, false
}

// replay answers a request from the journal, if it can.
func (s *trialRun) replay(wanted Call) (resp llm.Response, found bool, err error) {
	if s.mayCallInAnyOrder(wanted.Purpose) && !s.bringForward(wanted) {
		return llm.Response{}, false, nil
	}
	at, found := findCall(s.stored, s.replayed, wanted)
	switch {
	case found && s.stored[at].usable():
		s.replayed, s.step = at+1, append(s.step, s.stored[at])
		return s.stored[at].Response, true, nil
	case found:
		return llm.Response{}, true, replayedFailure(s.stored[at].Error)
	}
	next := slices.IndexFunc(s.stored[s.replayed:], Call.usable)
	if next < 0 {
		return llm.Response{}, false, nil
	}
	stale := s.stored[s.replayed+next:]
	s.replayed = len(s.stored)
	s.warnOnce("stale", fmt.Sprintf("a stored reply of trial %s is damaged, "+
		"or this haggle reads it otherwise than the one that stored it, "+
		"so the turns after it are played again", s.key))
	return llm.Response{}, false, s.discard(stale)
}

// mayCallInAnyOrder holds for a user's Go agent or labeler.
func (s *trialRun) mayCallInAnyOrder(purpose string) bool {
	if purpose == "labeler" {
		return s.design.Labeler.Name != ""
	}
	side := s.condition.side(dialogue.Role(purpose))
	isATurn := purpose == string(dialogue.Seller) || purpose == string(dialogue.Buyer)
	return isATurn && side.Agent != "" && side.Model != ""
}

// bringForward makes the reply to a request the next to replay, if it is among
// those of the same turn. It reports false if that turn has only other replies left.
func (s *trialRun) bringForward(wanted Call) bool {
	left := s.stored[s.replayed:]
	end := slices.IndexFunc(left, func(c Call) bool { return c.usable() && c.Purpose != wanted.Purpose })
	if end >= 0 {
		left = left[:end]
	}
	next := slices.IndexFunc(left, Call.usable)
	at := slices.IndexFunc(left, func(c Call) bool { return c.usable() && c.asksTheSameAs(wanted) })
	if at >= 0 {
		left[next], left[at] = left[at], left[next]
	}
	return at >= 0 || next < 0 || end >= 0
}

// replayedFailure reads as the failure did, and is a refusal, which a survey or a voice goes on from.
type replayedFailure string

func (f replayedFailure) Error() string { return string(f) }
func (f replayedFailure) Unwrap() error { return &llm.Error{Kind: llm.Refused, Message: string(f)} }

// discardUnusable drops the replies that caused a fault, or a resume would only replay it.
func (s *trialRun) discardUnusable() error { return s.discard(s.step) }

func (s *trialRun) discard(calls []Call) error {
	for i := range s.calls {
		if call := &s.calls[i]; slices.ContainsFunc(calls, func(c Call) bool { return c.Seq == call.Seq }) {
			call.Discarded = true
			if err := s.save(*call); err != nil {
				return err
			}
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
