package experiment

import (
	"context"
	"errors"
	"fmt"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
)

// Relabel reads a played run's dialogues again with d's labeler, and records
// them in a new journal. No agent is called and the source is not changed. Like
// [Runner.Record], it resumes and keeps to a budget.
//
// d is the source's design with another Labeler, and with RelabelOf set. source
// returns a trial and whether it was played, as a store.Reader's Result does.
// Trials that faulted are left out, and acts that a speaker declared are kept.
// A dialogue whose ending the new labeler does not see is left open.
func (r Runner) Relabel(
	ctx context.Context, d Design, source func(Key) (Result, bool, error), journal Journal,
) (Progress, error) {
	return r.revisit(ctx, d, source, journal, func(s *trialRun, ctx context.Context, result *Result) error {
		labeler, err := s.stage().labeler()
		if err != nil {
			return err
		}
		read := result.Transcript
		read.Turns = make([]dialogue.Turn, 0, len(read.Turns))
		for i, turn := range result.Transcript.Turns {
			if turn.Labeler != "speaker" {
				reading, err := labeler.Label(ctx, read, turn.Role, turn.Text)
				if err != nil {
					return fmt.Errorf("turn %d: labeler: %w", i+1, err)
				}
				turn = reading.Turn(turn.Role, turn.Text)
			}
			read.Turns = append(read.Turns, turn)
		}
		result.Transcript = read
		return nil
	})
}

// Review is [Runner.Relabel] for any other use of a model on played trials, such as
// scoring them. review is given each trial and the model of d's Labeler, and keeps
// what it finds itself. Its error faults that trial, and drops the last reply.
func (r Runner) Review(
	ctx context.Context, d Design, source func(Key) (Result, bool, error), journal Journal,
	review func(context.Context, llm.Model, Result) error,
) (Progress, error) {
	if !d.Labeler.usesModel() {
		return Progress{}, errors.New("name the reviewing model in the design's Labeler")
	}
	return r.revisit(ctx, d, source, journal, func(s *trialRun, ctx context.Context, result *Result) error {
		stage, model := s.stage(), s.model("review", d.Labeler.Model)
		return review(ctx, llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
			stage.beginStep()
			return model.Generate(ctx, req)
		}), *result)
	})
}

// revisit hands work each trial of source that has an outcome.
func (r Runner) revisit(
	ctx context.Context, d Design, source func(Key) (Result, bool, error), journal Journal, work playFunc,
) (Progress, error) {
	if d.RelabelOf == "" {
		return Progress{}, errors.New("set the design's RelabelOf to the name of the run being read again")
	}
	return r.record(ctx, d, journal, func(s *trialRun, ctx context.Context, result *Result) error {
		original, played, err := source(s.key)
		if err != nil {
			s.stop(err)
		}
		if !played || original.Fault != "" {
			return errNotPlayed
		}
		if *result = original; original.Unforked {
			return nil
		}
		return work(s, ctx, result)
	})
}
