// Package fakeserver stands in for model servers in tests and benchmarks.
package fakeserver

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
)

// Reply is a canned HTTP reply.
type Reply struct {
	Status int // 200 by default
	Header map[string]string
	Body   string
	// CutOff promises more bytes than are sent.
	CutOff bool
}

// Write sends the reply.
func (r Reply) Write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	for name, value := range r.Header {
		w.Header().Set(name, value)
	}
	if r.CutOff {
		w.Header().Set("Content-Length", strconv.Itoa(len(r.Body)+100))
	}
	w.WriteHeader(max(r.Status, http.StatusOK))
	_, _ = io.WriteString(w, r.Body)
}

// Request is what a server received.
type Request struct {
	Path   string
	Query  string
	Header http.Header
	Body   string
}

// Server is a loopback server that records its requests.
type Server struct {
	URL string

	mu       sync.Mutex
	requests []Request
}

// Start serves until the test ends. answer is given each request and its number, from 0.
func Start(t testing.TB, answer func(n int, req Request) Reply) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		req := Request{Path: r.URL.Path, Query: r.URL.RawQuery, Header: r.Header, Body: string(body)}
		s.mu.Lock()
		n := len(s.requests)
		s.requests = append(s.requests, req)
		s.mu.Unlock()
		answer(n, req).Write(w)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Canned serves the replies in order, and the last from then on.
func Canned(t testing.TB, replies ...Reply) *Server {
	return Start(t, func(n int, _ Request) Reply { return replies[min(n, len(replies)-1)] })
}

// Requests returns what has been received so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}
