package experiment

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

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
	if d.RelabelOf == "" {
		return Progress{}, errors.New("set the design's RelabelOf to the name of the run being read again")
	}
	if err := r.checkOwn(d); err != nil {
		return Progress{}, err
	}
	relabel := func(s *trialRun, ctx context.Context, result *Result) error {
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
	}
	return r.record(ctx, d, journal, revisit(source, d.Models(), relabel))
}

// Review has a model go over played trials, as a judge who scores them does. It resumes and keeps to a
// budget as [Runner.Relabel] does. review is given each trial and the model, and keeps what it finds
// itself. Its error faults that trial, and drops the last reply. The model is safe for concurrent use.
//
// d is the source's design, and the reviewer is the runner's only model.
// If d has a RelabelOf, the reviewer is instead the model of its Labeler.
func (r Runner) Review(
	ctx context.Context, d Design, source func(Key) (Result, bool, error), journal Journal,
	review func(context.Context, llm.Model, Result) error,
) (Progress, error) {
	reviewers := slices.Collect(maps.Keys(r.Models))
	if d.RelabelOf != "" {
		reviewers = d.Models()
	}
	if len(reviewers) != 1 {
		return Progress{}, errors.New("make the reviewer the runner's only model, or name it in the Labeler of a relabelling")
	}
	work := func(s *trialRun, ctx context.Context, result *Result) error {
		model := s.model("review", reviewers[0])
		return review(ctx, llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
			s.beginStep()
			return model.Generate(ctx, req)
		}), *result)
	}
	return r.record(ctx, d, journal, revisit(source, reviewers, work))
}

// revisit returns the job that hands work each trial of source that has an outcome.
func revisit(source func(Key) (Result, bool, error), models []string, work playFunc) job {
	return job{revisits: true, models: models, do: func(s *trialRun, ctx context.Context, result *Result) error {
		original, played, err := source(s.key)
		if s.stopOn(err) != nil || !played || original.Fault != "" {
			return errNotPlayed
		}
		*result = original
		if original.Unforked {
			return nil
		}
		return work(s, ctx, result)
	}}
}
