package experiment

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"sync"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/llm"
)

// trialRun is the work on one trial, from what the journal has of it until it ends, stops or has to wait.
type trialRun struct {
	*run
	trialLog
	index     int
	key       Key
	condition *Condition
	parent    Result
	// guests is nil unless a person or a trainee has a seat.
	guests guest.Table
	// calling is held during a call, since a user's code may call its model from several goroutines.
	calling sync.Mutex

	// unused has the stored calls that no move, advice or survey has used yet.
	unused []Call
	// used is one more than the Seq of the latest reply that has been used.
	used int
	// step has the Seq of each reply used since the current utterance, label or survey
	// began. It is emptied when a call fails, for then no reply is to blame.
	step []int
	// failedBefore says that the trial had failed calls before the run was resumed.
	failedBefore bool
	// wasReadAgain says that some turn's reply was stored, and that how it had been read was not.
	wasReadAgain bool
	// hasDiverged says that a speaker has been asked something new, though stored replies were left.
	hasDiverged bool
	// putOff stops the trial until the next round, and isPutOff says that it has.
	putOff   context.CancelCauseFunc
	isPutOff bool
	// flush waits for whatever has been saved without a wait.
	flush func() error
	// latest has each speaker's last prompt size, to notice silent truncation.
	latest map[string]promptSize
}

func newTrialRun(r *run, index int, stored trialLog) *trialRun {
	key, condition, _ := r.design.place(index)
	hasFailed := func(c Call) bool { return c.Error != "" && c.Error != inFlight && c.Batch == "" && !c.Discarded }
	return &trialRun{
		run: r, index: index, key: key, condition: condition, flush: func() error { return nil },
		trialLog: trialLog{calls: slices.Clone(stored.calls), moves: stored.moves}, unused: slices.Clone(stored.calls),
		failedBefore: slices.ContainsFunc(stored.calls, hasFailed), latest: map[string]promptSize{},
	}
}

func (s *trialRun) stage() stage {
	return stage{
		design: &s.design, condition: s.condition, setup: s.design.setupOf(s.condition), parent: &s.parent,
		strategies: s.strategies, own: registered{&s.Runner}, openings: &s.openings, trial: s,
		guests: s.guests,
	}
}

// do runs the job. Once the trial is put off, nothing that it does counts,
// for an agent may take that error for a failure and go on, as a voice does.
func (s *trialRun) do(ctx context.Context, result *Result) error {
	ctx, s.putOff = context.WithCancelCause(ctx)
	defer s.putOff(nil)
	err := s.job.do(s, ctx, result)
	if s.isPutOff {
		return errNextRound
	}
	return err
}

func (s *trialRun) play(ctx context.Context, result *Result) error {
	if err := s.stage().play(ctx, result); err != nil {
		return err
	}
	if !s.isPutOff {
		s.noteUnusedReplies(result)
	}
	return nil
}

func (s *trialRun) beginStep() {
	s.calling.Lock()
	defer s.calling.Unlock()
	s.step = s.step[:0]
}

func (s *trialRun) nextSeq() int {
	if len(s.calls) == 0 {
		return 0
	}
	return s.calls[len(s.calls)-1].Seq + 1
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

func (s *trialRun) use(call Call) { s.step, s.used = append(s.step, call.Seq), max(s.used, call.Seq+1) }

// replay answers a request from the stored calls, if it can: with a reply to that very
// request, or else with a failure of it that the trial went on from.
func (s *trialRun) replay(wanted Call) (_ llm.Response, found bool, _ error) {
	if at := slices.IndexFunc(s.unused, func(c Call) bool { return c.usable() && c.asksTheSameAs(wanted) }); at >= 0 {
		call := s.unused[at]
		s.unused = slices.Delete(s.unused, at, at+1)
		s.use(call)
		return call.Response, true, nil
	}
	next := slices.IndexFunc(s.unused, Call.usable)
	if next < 0 || s.mayCallInAnyOrder(wanted.Purpose) && s.unused[next].Purpose == wanted.Purpose {
		return llm.Response{}, false, nil
	}
	for _, call := range slices.Backward(s.unused[:next]) {
		if call.asksTheSameAs(wanted) && !call.Discarded {
			return llm.Response{}, true, replayedFailure(call.Error)
		}
	}
	s.hasDiverged = s.hasDiverged || wanted.Purpose != "labeler"
	return llm.Response{}, false, nil
}

// wentOnUnlabelled reports that the stored calls go on from here with no call to the labeler, not even a failed one.
func (s *trialRun) wentOnUnlabelled() bool {
	next := slices.IndexFunc(s.unused, Call.usable)
	if next < 0 || s.hasDiverged || s.unused[next].Purpose == "labeler" {
		return false
	}
	isNewLabel := func(c Call) bool { return c.Purpose == "labeler" && c.Seq >= s.used }
	return !slices.ContainsFunc(s.unused[:next], isNewLabel)
}

// wentOnWithout reports that there are stored replies still to follow, and that a call was never made.
func (s *trialRun) wentOnWithout(call Call) bool {
	isFollowing := !s.hasDiverged && slices.ContainsFunc(s.unused, Call.usable)
	return isFollowing && !slices.ContainsFunc(s.unused, call.asksTheSameAs)
}

// mayCallInAnyOrder is true of a user's own code, where a later reply does not show that a failure was accepted.
func (s *trialRun) mayCallInAnyOrder(purpose string) bool {
	switch role := dialogue.Role(purpose); role {
	case dialogue.Seller, dialogue.Buyer:
		return s.condition.side(role).Agent != ""
	case "labeler":
		return s.design.Labeler.Name != ""
	}
	return purpose == "review"
}

// replayedFailure reads as the failure did, and is a refusal, which a survey or a voice goes on from.
type replayedFailure string

func (f replayedFailure) Error() string { return string(f) }
func (f replayedFailure) Unwrap() error { return &llm.Error{Kind: llm.Refused, Message: string(f)} }

// discardStep drops the replies that caused a fault, or a resume would only replay it.
func (s *trialRun) discardStep() error {
	for i := range s.calls {
		if call := &s.calls[i]; slices.Contains(s.step, call.Seq) {
			call.Discarded = true
			if err := s.save(*call); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *trialRun) save(call Call) error { return s.stopOn(s.journal.SaveCall(s.key, call)) }

// stopOn stops the run if the journal has failed.
func (r *run) stopOn(err error) error {
	if err != nil {
		r.stop(err)
	}
	return err
}
