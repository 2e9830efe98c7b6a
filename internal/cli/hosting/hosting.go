// Package hosting joins a server to a run whose trials begin when a guest comes.
package hosting

import (
	"context"
	"errors"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/play/guest"
)

// Stage plays the trials.
type Stage = guest.Stage[experiment.Key, experiment.Result]

// Run is what a server has to work with.
type Run struct {
	Stage
	Results
	Design experiment.Design
	// Path is the run's file, and is empty if nothing is stored.
	Path string
	// Budget is in dollars, and 0 if there is none.
	Budget float64
}

// Results are the trials that have ended, which a server may add to.
type Results interface {
	Result(key experiment.Key) (result experiment.Result, played bool, err error)
	SaveResult(result experiment.Result) error
}

// Server serves a run until ctx is done. It returns only when it has stopped using the run.
type Server func(ctx context.Context, run Run) error

// Play opens a run, or with no path begins one that is not stored, and hands it to a server.
// For a server, being told to stop is no error.
func Play(ctx context.Context, runner experiment.Runner, d experiment.Design, path string, serve Server) (err error) {
	h := host{Run{Results: unstored{}, Design: d, Path: path, Budget: runner.Budget}, serve}
	var journal experiment.Journal = inMemory{host: h}
	if path != "" {
		writer, openErr := store.OpenWriter(path)
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, writer.Close()) }()
		h.run.Results = writer
		journal = inFile{writer, h}
	}
	_, err = runner.Record(ctx, d, journal)
	if errors.Is(err, context.Cause(ctx)) {
		return nil
	}
	return err
}

type host struct {
	run   Run
	serve Server
}

func (h host) Host(ctx context.Context, stage Stage) error {
	h.run.Stage = stage
	return h.serve(ctx, h.run)
}

type inFile struct {
	*store.Writer
	host
}

type inMemory struct {
	unstored
	host
}

// unstored is a journal that keeps nothing.
type unstored struct{}

func (unstored) Begin(experiment.Design) (experiment.Progress, error) {
	return experiment.Progress{}, nil
}

func (unstored) Load(experiment.Key) ([]experiment.Call, bool, error) { return nil, false, nil }
func (unstored) SaveCall(experiment.Key, experiment.Call) error       { return nil }
func (unstored) SaveResult(experiment.Result) error                   { return nil }

func (unstored) Result(experiment.Key) (experiment.Result, bool, error) {
	return experiment.Result{}, false, nil
}
