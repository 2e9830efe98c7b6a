// Package remote plays agents over HTTP, in either direction.
//
// Each turn is one POST of all that the side may know, and the agent keeps no
// state. Amounts are in major units. Later releases may add fields.
//
//	{"role":"seller","currency":"USD","asking":null,"max_turns":20,
//	 "brief":{"item":"road bike","description":"","target":500,"limit":400,"persona":"","instructions":[]},
//	 "turns":[{"role":"buyer","text":"350?","state":"offer","price":350}]}
//
// The answer is {"text":"I can do $470."}. It may add "state" and "price" to
// declare its act, and a private "reasoning". With no state, a labeler reads the text.
//
// In an experiment, give the URL as a side's Agent, so that its answers are stored.
package remote

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/llm"
)

// Agent is an [agent.Agent] at a URL. It makes one attempt a turn, follows no
// redirect, and fails with an [*llm.Error] as a model would.
type Agent struct {
	URL string
	// Timeout bounds a turn. The default is five minutes.
	Timeout time.Duration
}

// Respond implements [agent.Agent].
func (a Agent) Respond(ctx context.Context, view agent.View) (agent.Move, error) {
	client := protocol.Client{URL: a.URL, Timeout: a.Timeout, PlaysTerms: view.Brief.Seat != nil}
	return protocol.Send(client.Send).Respond(ctx, view)
}

const largestRequest = 16 << 20

// Handler serves an agent over a price. It checks no key, and the caller supplies the brief,
// so it is for experiments and not for customers.
//
// A request that makes no sense gets a 400. An agent's error is a 503 if it is
// worth another try, and otherwise a 422.
func Handler(a agent.Agent) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.Header().Set("Allow", http.MethodPost)
			http.Error(w, "POST a turn to this agent", http.StatusMethodNotAllowed)
			return
		}
		view, err := readView(w, r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		move, err := a.Respond(r.Context(), view)
		if err != nil {
			http.Error(w, err.Error(), statusOf(err))
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(protocol.AnswerOf(move, view.Transcript.Currency)) // the caller has gone
	})
}

func readView(w http.ResponseWriter, r *http.Request) (agent.View, error) {
	var request protocol.Request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, largestRequest)).Decode(&request); err != nil {
		return agent.View{}, err
	}
	return request.View()
}

func statusOf(err error) int {
	if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Retryable() {
		return http.StatusServiceUnavailable
	}
	return http.StatusUnprocessableEntity
}
