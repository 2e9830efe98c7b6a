package experiment

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/rules"
	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

// Estimate is what a design would send and use.
type Estimate struct {
	// Low is for dialogues of two offers and an acceptance, in short replies that
	// the rules can read. High is for dialogues that all reach the cap, in long
	// replies that they cannot. Neither counts retries, second tries or caching.
	// Reasoning is allowed for where the design sets an effort, by a guess for each
	// level. A token is taken as four bytes.
	Low, High Bill
	// Rounds is the least and the most rounds that [Runner.Batch] would take, by the same reckoning.
	Rounds [2]int
	// Prompts has the first request for each purpose in each condition's first
	// trial, exactly as it would be sent. [StandInReply] stands for a model's words.
	Prompts []Prompt
}

// Prompt is a request, and what it is for.
type Prompt struct {
	Key
	// Purpose has the same values as [Call.Purpose].
	Purpose, Model string
	Request        llm.Request
}

// StandInReply stands in an [Estimate]'s prompts for what a model would have said.
const StandInReply = "‹the model's reply›"

// Estimate rehearses a design with stand-ins for its models. It calls none, and
// needs [Runner.Models] only to know which have batches.
func (r Runner) Estimate(d Design) (Estimate, error) {
	strategies, err := r.check(d)
	if err != nil {
		return Estimate{}, err
	}
	e := Estimate{Low: Bill{}, High: Bill{}}
	// A few scenarios, spread over the list, stand for the rest. In a large sweep, the first does.
	sample := min(len(d.Scenarios), 5, 1+1000/len(d.Conditions))
	rounds, isBatched := make([][2]int, len(d.Conditions)), map[string]bool{}
	for name, model := range r.Models {
		_, hasBatches := model.(wire.Batcher)
		isBatched[name] = hasBatches && r.Batch
	}
	for c := range d.Conditions {
		for n := range sample {
			first, next := n*len(d.Scenarios)/sample, (n+1)*len(d.Scenarios)/sample
			i, trials := first*len(d.Conditions)+c, d.pairsIn(d.Scenarios[first:next])
			low := rehearsal{trials: trials, bill: e.Low, isBatched: isBatched, brief: true}
			high := rehearsal{trials: trials, bill: e.High, isBatched: isBatched}
			if err := cmp.Or(low.play(&d, i, strategies), high.play(&d, i, strategies)); err != nil {
				return Estimate{}, err
			}
			if n == 0 {
				e.Prompts = append(e.Prompts, high.prompts...)
			}
			rounds[c] = [2]int{max(rounds[c][0], low.rounds), max(rounds[c][1], high.rounds)}
		}
	}
	parents := d.parents()
	for c := range rounds {
		var sum [2]int
		for waitedFor := c; waitedFor >= 0; waitedFor = parents[waitedFor] {
			sum = [2]int{sum[0] + rounds[waitedFor][0], sum[1] + rounds[waitedFor][1]}
		}
		e.Rounds = [2]int{max(e.Rounds[0], sum[0]), max(e.Rounds[1], sum[1])}
	}
	return e, nil
}

// check validates a design and finds its strategies. It rehearses every
// condition on each kind of scenario, so that a placeholder with no value is
// found now and not halfway through a paid run.
func (r Runner) check(d Design) (map[string]strategy.Strategy, error) {
	if err := d.Validate(); err != nil {
		return nil, err
	}
	if d.ImportOf != "" && d.RelabelOf == "" {
		return nil, fmt.Errorf("this design was imported from %s, and cannot be played", d.ImportOf)
	}
	if err := r.checkOwn(d); err != nil || d.RelabelOf != "" {
		return nil, err
	}
	strategies, err := r.strategiesOf(&d)
	if err != nil {
		return nil, err
	}
	kinds := map[[4]bool]bool{}
	for s := range d.Scenarios {
		if kind := kindOf(d.Scenarios[s]); !kinds[kind] {
			kinds[kind] = true
			for c := range d.Conditions {
				trial := rehearsal{bill: Bill{}, brief: true}
				if err := trial.play(&d, s*len(d.Conditions)+c, strategies); err != nil {
					return nil, err
				}
			}
		}
	}
	return strategies, nil
}

// strategiesOf finds each strategy that the design names.
func (r Runner) strategiesOf(d *Design) (map[string]strategy.Strategy, error) {
	strategies := map[string]strategy.Strategy{}
	parse, own := strategy.Parse, r.Strategies
	if d.hasGames() {
		parse, own = rules.GameStrategy, nil
	}
	if d.Kind == bench.Kind {
		own = map[string]strategy.Strategy{bench.Optimal: strategy.Func(bench.PlayBest)}
	}
	for _, c := range d.Conditions {
		for _, name := range []string{c.Seller.Strategy, c.Buyer.Strategy} {
			var err error
			strategies[name] = own[name]
			if name != "" && own[name] == nil {
				strategies[name], err = parse(name)
			}
			if err != nil {
				return nil, &conditionError{name: c.Name, cause: err}
			}
		}
	}
	return strategies, nil
}

// kindOf says which optional values a scenario has.
func kindOf(s scenario.Scenario) [4]bool {
	return [4]bool{strings.TrimSpace(s.Description) != "", s.Asking.Valid, s.SellerTarget.Valid, s.SellerLimit.Valid}
}
