// Package hosting joins a server to a run whose trials begin when a guest comes.
package hosting

import (
	"context"
	"errors"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/llm"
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
		if d.Kind == guest.Training {
			journal = inFileWithoutMoves{writer, h}
		}
	}
	_, err = runner.Record(ctx, d, journal)
	if errors.Is(err, context.Cause(ctx)) {
		return nil
	}
	return err
}

// Inspect hands look a stage on which to ask what a stored design's sides are told.
// No player is real, so it plays nothing.
func Inspect(ctx context.Context, d experiment.Design, look func(Stage) error) error {
	runner := experiment.Runner{
		Models: map[string]llm.Model{}, Strategies: map[string]strategy.Strategy{},
		Agents: map[string]func(experiment.Kit) (agent.Agent, error){},
	}
	d.RelabelOf, d.Labeler = "", experiment.Labeler{}
	for _, c := range d.Conditions {
		for _, side := range []experiment.Side{c.Seller, c.Buyer} {
			runner.Strategies[side.Strategy] = strategy.TimeDependent{}
			runner.Agents[side.Agent] = func(experiment.Kit) (agent.Agent, error) { return agent.LLM{}, nil }
		}
	}
	for _, name := range d.Models() {
		runner.Models[name] = llm.Retry{}
	}
	inspect := func(_ context.Context, run Run) error { return look(run.Stage) }
	_, err := runner.Record(ctx, d, inMemory{host: host{serve: inspect}})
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

// inFileWithoutMoves is for trainees. A game ends with its connection, so storing each move would only slow them.
type inFileWithoutMoves struct {
	callsAndResults
	host
}

type callsAndResults interface {
	experiment.Journal
	QueueCall(key experiment.Key, call experiment.Call) error
	Inherit(d experiment.Design) experiment.Design
	KeepBudget(dollars float64) (previous float64, err error)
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
