package experiment

import (
	"sync/atomic"

	"github.com/haggle/haggle/llm"
)

// server is one of a run's models, and what all its trials know of it.
type server struct {
	llm.Model
	throttle *throttle
	lengths  replyLengths
	replies  atomic.Int64
	// unanswered counts the requests that failed for good since the last reply.
	unanswered atomic.Int64
	// lookout is held by the one trial that tries the server during an outage.
	lookout chan struct{}
}

func (r Runner) newServer(model llm.Model) *server {
	return &server{Model: model, throttle: newThrottle(r.Concurrency, r.RequestsPerMinute, r.TokensPerMinute), lookout: make(chan struct{}, 1)}
}

// note learns from an attempt.
func (m *server) note(resp llm.Response, err error) {
	if err == nil || resp.Usage != nil {
		m.replies.Add(1)
		m.lengths.add(lengthOf(resp))
	}
	if err == nil {
		m.unanswered.Store(0)
	}
}
