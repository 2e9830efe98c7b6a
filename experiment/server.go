package experiment

import (
	"fmt"
	"sync/atomic"

	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/llm"
)

// server is one of a run's models, or an agent at a URL, and what all its trials know of it.
type server struct {
	payer
	throttle *llm.Throttle
	replies  atomic.Int64
	// unanswered counts the requests that failed for good since the last reply.
	unanswered atomic.Int64
	// lookout is held by the one trial that tries the server during an outage.
	lookout chan struct{}
}

func newServer(model llm.Model, throttle *llm.Throttle) *server {
	return &server{payer: payer{Model: model}, throttle: throttle, lookout: make(chan struct{}, 1)}
}

func (r *run) openServers() error {
	for _, name := range r.design.Models() {
		if r.Models[name] == nil {
			return fmt.Errorf("the design uses the model %q; add it to Runner.Models", name)
		}
		if _, priced := r.design.Prices[name]; r.Budget > 0 && !priced {
			return fmt.Errorf("a budget needs the price of %s; add it to Design.Prices", name)
		}
		r.servers[name] = newServer(r.Models[name],
			llm.NewThrottle(r.Concurrency, r.RequestsPerMinute, r.TokensPerMinute))
	}
	for _, c := range r.design.Conditions {
		for _, url := range []string{c.Seller.Agent, c.Buyer.Agent} {
			if protocol.IsURL(url) && r.servers[url] == nil {
				r.servers[url] = newServer(protocol.Server{URL: url, Timeout: r.AgentTimeout, PlaysTerms: len(r.design.Games) > 0},
					llm.NewThrottle(r.Concurrency, 0, 0))
			}
		}
	}
	return nil
}

// fundServers carries on from what earlier sittings saw and spent.
func (r *run) fundServers() {
	prices, spent := r.design.Prices, r.progress.Bill
	certain, _ := spent.Cost(prices)
	shared := newPurse(r.Budget - certain - spent.Unaccounted(prices))
	for _, name := range r.design.Models() {
		s := r.servers[name]
		if s.lengths.recall(spent[name]); r.Budget > 0 {
			s.purse, s.account = shared, &account{price: prices[name], markup: prices[name].markup(spent[name])}
		}
	}
}

// note learns from an attempt.
func (m *server) note(resp llm.Response, err error) {
	if err == nil || resp.Usage != nil {
		m.replies.Add(1)
	}
	if err == nil {
		m.unanswered.Store(0)
	}
}
