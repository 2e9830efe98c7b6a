package experiment

import (
	"fmt"
	"sync/atomic"

	"github.com/haggle/haggle/internal/play/budget"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/llm"
)

// server is one of a run's models, or an agent at a URL, and what all its trials know of it.
type server struct {
	// meter is nil for an agent, which costs nothing.
	meter    *budget.Meter
	throttle *llm.Throttle
	replies  atomic.Int64
	// unanswered counts the requests that failed for good since the last reply.
	unanswered atomic.Int64
	// lookout is held by the one trial that tries the server during an outage.
	lookout chan struct{}
}

func newServer(meter *budget.Meter, throttle *llm.Throttle) *server {
	return &server{meter: meter, throttle: throttle, lookout: make(chan struct{}, 1)}
}

func (r *run) checkModels() error {
	for _, name := range r.job.models {
		if r.Models[name] == nil {
			return fmt.Errorf("the design uses the model %q; add it to Runner.Models", name)
		}
		if _, priced := r.design.Prices[name]; r.Budget > 0 && !priced {
			return fmt.Errorf("a budget needs the price of %s; add it to Design.Prices", name)
		}
	}
	return nil
}

// openServers carries on from what the run has seen and spent so far.
func (r *run) openServers() {
	prices, spent := r.design.Prices, r.progress.Bill
	var purse *budget.Purse
	if r.Budget > 0 {
		certain, _ := spent.Cost(prices)
		purse = budget.NewPurse(r.Budget - certain - spent.Unaccounted(prices))
	}
	for _, name := range r.job.models {
		meter := budget.NewMeter(r.Models[name], purse, prices[name], spent[name])
		r.servers[name] = newServer(meter, llm.NewThrottle(r.Concurrency, r.RequestsPerMinute, r.TokensPerMinute))
	}
	for _, c := range r.design.Conditions {
		for _, url := range []string{c.Seller.Agent, c.Buyer.Agent} {
			if protocol.IsURL(url) && r.servers[url] == nil {
				r.servers[url] = newServer(nil, llm.NewThrottle(r.Concurrency, 0, 0))
			}
		}
	}
}

// note records whether the server replied to an attempt.
func (m *server) note(resp llm.Response, err error) {
	if err == nil || resp.Usage != nil {
		m.replies.Add(1)
	}
	if err == nil {
		m.unanswered.Store(0)
	}
}
