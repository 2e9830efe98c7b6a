// Package agenttest helps to test code that is built on haggle: a scripted model
// to stand in for a real one, and checks of your own agent or backend against
// the contracts of [agent.Agent] and [llm.Model].
package agenttest

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/haggle/haggle/llm"
)

// Model is an [llm.Model] that gives its replies in order, and the last one from then on.
type Model struct {
	mu       sync.Mutex
	replies  []string
	requests []llm.Request
}

// NewModel returns a model with the given replies.
func NewModel(replies ...string) *Model { return &Model{replies: replies} }

// Generate implements [llm.Model].
func (m *Model) Generate(ctx context.Context, req llm.Request) (llm.Response, error) {
	if err := ctx.Err(); err != nil {
		return llm.Response{}, err
	}
	if len(m.replies) == 0 {
		return llm.Response{}, errors.New("agenttest.NewModel was given no replies")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	req.Messages = slices.Clone(req.Messages)
	m.requests = append(m.requests, req)
	return llm.Response{Text: m.replies[min(len(m.requests), len(m.replies))-1], Model: "scripted"}, nil
}

// Requests returns the requests so far.
func (m *Model) Requests() []llm.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}
