package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/core/engine"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/llm"
)

// Runner plays designs. The zero Runner can play any scripted one.
//
// A failed call is retried; a whole negotiation never is, since that would
// select outcomes. A trial that still fails is recorded as faulted. The run
// itself stops, with an error, when its context is done, the budget is spent,
// the journal fails, or a model cannot be used at all.
type Runner struct {
	// Models has each model that the design names. The runner adds the retries.
	Models map[string]llm.Model
	// Strategies adds to the built-in strategies.
	Strategies map[string]strategy.Strategy
	// Agents and Labelers make your own, by the names that the design gives them.
	Agents   map[string]func(Kit) (agent.Agent, error)
	Labelers map[string]func(Kit) (label.Labeler, error)
	// AgentTimeout bounds one attempt at a turn of an agent at a URL. The default is five minutes.
	AgentTimeout time.Duration

	// Concurrency is the most trials in play at once. The default is 8. Calls
	// to a model are held below it for a while after a rate limit.
	Concurrency int
	// RequestsPerMinute and TokensPerMinute pace each model. Zero is no cap.
	RequestsPerMinute, TokensPerMinute int
	// Attempts and RetryWait configure an [llm.Retry]. Unless Attempts is set, an
	// outage is waited out for 3,600 times RetryWait, by default 15 minutes.
	Attempts  int
	RetryWait time.Duration
	// Budget caps the dollars spent by a run, however often it is resumed. Zero is no cap.
	// It needs a price for every model, and limits each reply where the design does
	// not. A reply that this limit cuts is asked for again with a higher one.
	Budget float64
	// Batch sends the calls to each model that has batches, as provider.Open's openai, anthropic and compat
	// models do, in rounds at half price. A round has every trial's next call, and can take a day.
	// An agent of your own is asked again for its turn once the reply has come, and must make the same request.
	Batch bool

	// Grace is how long calls in flight may still take after the run is stopped,
	// so that their replies, which are paid for, can be kept.
	Grace time.Duration

	// OnProgress is called at the start, after each trial and at the end, and OnWarning once
	// for each thing that the user should know. Neither is called concurrently.
	OnProgress func(Progress)
	OnWarning  func(message string)
}

// Run plays a design in memory and returns the results in the order of
// [Design.Trials]. With an error come the results of the trials that had ended.
func (r Runner) Run(ctx context.Context, d Design) ([]Result, error) {
	kept := &memory{results: map[Key]Result{}}
	_, err := r.Record(ctx, d, kept)
	results := make([]Result, 0, len(kept.results))
	for i := 0; len(results) < len(kept.results); i++ {
		key, _, _ := d.place(i)
		if result, ok := kept.results[key]; ok {
			results = append(results, result)
		}
	}
	return results, err
}

// Record plays whatever the journal does not hold yet. Memory does not grow with
// the number of trials.
func (r Runner) Record(ctx context.Context, d Design, journal Journal) (Progress, error) {
	if d.RelabelOf != "" {
		return Progress{}, errors.New("this design is a relabelling; clear RelabelOf to play it")
	}
	return r.record(ctx, d, journal, job{models: d.Models(), do: (*trialRun).play})
}

// run is a runner at work on a design, from one start until it stops.
type run struct {
	Runner
	design     Design
	journal    Journal
	job        job
	strategies map[string]strategy.Strategy
	servers    map[string]*server
	openings   openings
	schedule   *schedule
	batching
	// waiting has the [trialLog] of each suspended trial by its index, where the journal keeps no moves.
	waiting sync.Map
	// lasting outlives the run's context by the grace period.
	lasting context.Context
	stop    context.CancelCauseFunc

	mu       sync.Mutex
	progress Progress
	warned   map[string]bool
}

// job is what a run does with each trial.
type job struct {
	do playFunc
	// models names the models that the job calls.
	models []string
	// revisits says that the trials have been played, so that none waits for another.
	revisits bool
}

// playFunc fills in a trial's result.
type playFunc func(*trialRun, context.Context, *Result) error

func (r Runner) record(ctx context.Context, d Design, journal Journal, job job) (Progress, error) {
	run := &run{Runner: r, design: d, journal: journal, job: job, servers: map[string]*server{}, warned: map[string]bool{}}
	if err := run.prepare(); err != nil {
		return Progress{}, err
	}
	ctx, run.stop = context.WithCancelCause(ctx)
	lasting, abandon := context.WithCancel(context.WithoutCancel(ctx))
	run.lasting = lasting
	defer run.stop(nil)
	defer abandon()
	defer context.AfterFunc(ctx, func() {
		run.schedule.close()
		time.AfterFunc(r.Grace, abandon)
	})()

	run.update(func(*Progress) {})
	if host, isHosted := run.host(); isHosted {
		err := run.serve(ctx, host)
		return run.progress, cmp.Or(err, context.Cause(ctx))
	}
	_ = run.stopOn(run.collectEarlier(ctx))
	for goesOn := true; goesOn; goesOn = run.playRound(ctx) {
		var workers sync.WaitGroup
		for range min(run.Concurrency, d.Planned()) {
			workers.Go(func() { run.work(ctx) })
		}
		workers.Wait()
	}
	run.update(func(*Progress) {})
	if p := run.progress; p.Done+p.Faults == p.Planned {
		return p, nil
	}
	return run.progress, context.Cause(ctx)
}

// prepare finds every fault that can be found before anything is stored or paid.
func (r *run) prepare() (err error) {
	if r.Concurrency < 0 || r.RequestsPerMinute < 0 || r.TokensPerMinute < 0 || r.Attempts < 0 || !(r.Budget >= 0) {
		return errors.New("concurrency, attempts, caps by the minute and the budget cannot be negative")
	}
	r.Concurrency = cmp.Or(r.Concurrency, 8)
	r.inheritWording()
	if r.job.revisits {
		err = r.design.Validate()
	} else {
		r.strategies, err = r.check(r.design)
	}
	if err != nil {
		return err
	}
	r.design.Columns, r.design.Games = r.design.usedColumns(), r.design.usedGames()
	r.schedule = newSchedule(&r.design, !r.job.revisits)
	if err := cmp.Or(r.checkHost(), r.checkJournal(), r.checkModels(), r.checkBatches()); err != nil {
		return err
	}
	r.progress, err = r.journal.Begin(r.design)
	if err != nil {
		return err
	}
	r.progress.Planned = r.design.Planned()
	if r.progress.Bill == nil {
		r.progress.Bill = Bill{}
	}
	if damaged := r.progress.Damaged; len(damaged) > 0 {
		r.warnOnce("damaged", "rebuilding from their stored calls the trials that are damaged: "+suggest.FirstFew(damaged))
	}
	r.warnOfCrossedParties()
	r.openServers()
	return r.keepBudget()
}

// work attends to trials until none is left.
func (r *run) work(ctx context.Context) {
	for {
		i, ok := r.schedule.take()
		if !ok || ctx.Err() != nil {
			return
		}
		finished, err := r.attend(ctx, i)
		r.schedule.giveBack(i, r.stopOn(err) == nil && finished)
	}
}

// attend works on trial i unless it is finished, and reports whether it now is. An error stops the run.
func (r *run) attend(ctx context.Context, i int) (finished bool, _ error) {
	stored, finished, err := r.load(i)
	if finished || err != nil {
		return finished, err
	}
	s := newTrialRun(r, i, stored)
	s.parent, err = r.parentOf(s.key, s.condition)
	if err != nil {
		return false, err
	}
	cause, err := s.settle(ctx, &Result{Trial: r.design.trial(i)})
	return cause == nil, err
}

// settle does the job and stores what comes of it. The cause is why the trial
// is not finished, if it is not. The other error is the journal's.
func (s *trialRun) settle(ctx context.Context, result *Result) (cause, _ error) {
	cause = s.do(ctx, result)
	switch {
	case cause == nil:
	case errors.Is(cause, errNextRound):
		s.round.add(s.index)
		return cause, s.flush()
	case ctx.Err() != nil || errors.Is(cause, errNotPlayed):
		return cause, s.flush() // being interrupted is no fault
	case errors.Is(cause, engine.ErrLater):
		return cause, s.suspend()
	default:
		result.Fault = cause.Error()
		if err := s.discardStep(); err != nil {
			return cause, err
		}
		s.warnOfFault(cause)
	}
	result.Bill, result.RulesVersion = BillOf(s.calls...), label.RulesVersion
	return cause, s.keep(*result)
}

func (s *trialRun) warnOfFault(cause error) {
	if errors.Is(cause, guest.ErrLeft) {
		return
	}
	s.warnOnce("fault", fmt.Sprintf("trial %s faulted: %v", s.key, cause))
	if s.schedule.hasFollowers(s.index) {
		s.warnOnce("waiting", fmt.Sprintf("the forks and later rounds of a faulted trial, such as %s, wait for it", s.key))
	}
}

// keep stores and counts a result.
func (r *run) keep(result Result) error {
	if result.lacksAnswers() && !r.job.revisits {
		r.warnOnce("survey", fmt.Sprintf("trial %s has survey answers missing after a second try; "+
			"the report counts all such", result.Key))
	}
	if err := r.journal.SaveResult(result); err != nil {
		return err
	}
	r.update(func(p *Progress) {
		if result.Fault != "" {
			p.Faults++
			return
		}
		p.Done++
		if result.Outcome().End == dialogue.Agreed {
			p.Deals++
		}
	})
	return nil
}

// errNotPlayed leaves a trial with no result and no fault.
var errNotPlayed = errors.New("not played")

func (r *run) update(change func(*Progress)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.progress)
	if r.OnProgress != nil {
		snapshot := r.progress
		snapshot.Bill = maps.Clone(snapshot.Bill)
		r.OnProgress(snapshot)
	}
}

func (r *run) warnOnce(topic, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.OnWarning != nil && !r.warned[topic] {
		r.warned[topic] = true
		r.OnWarning(message)
	}
}
