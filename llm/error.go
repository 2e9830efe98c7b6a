package llm

import (
	"fmt"
	"time"
)

// Kind says why a call failed, and so what to do about it.
type Kind string

// The kinds of failure.
const (
	// Another attempt may succeed.
	RateLimited Kind = "rate limited"
	Unavailable Kind = "server unavailable"               // network, timeout, 5xx or a malformed reply
	NoCapacity  Kind = "no capacity in this service tier" // unbilled, and worth any wait

	// This request will not succeed, though others may.
	Overflow   Kind = "prompt exceeds the context window"
	Refused    Kind = "refused by the model or a content filter"
	OutOfRoom  Kind = "token limit reached before any reply"
	BadRequest Kind = "request rejected"
	Oversized  Kind = "reply too large"
	ToolCall   Kind = "the reply calls a tool"
	Malformed  Kind = "malformed answer" // from an agent over HTTP

	// No request will succeed until a person acts.
	Unauthorized Kind = "key missing or rejected"
	OutOfQuota   Kind = "quota or credit used up"
	UnknownModel Kind = "unknown model or wrong address"
	BadSetting   Kind = "reasoning effort or service tier rejected"
)

// Error is a failed call. It never holds a key.
type Error struct {
	Kind Kind
	// Status is the HTTP status that the failure had or stood for, or 0.
	Status int
	// Message is the cause, in the server's words where it gave any.
	Message string
	// RetryAfter is the wait that the server asked for, or 0.
	RetryAfter time.Duration
	// Err is the underlying network error, if any.
	Err error
}

func (e *Error) Error() string {
	text := string(e.Kind)
	if e.Status != 0 {
		text += fmt.Sprintf(" (HTTP %d)", e.Status)
	}
	if e.Message != "" {
		text += ": " + e.Message
	}
	return text
}

// Unwrap returns the underlying error.
func (e *Error) Unwrap() error { return e.Err }

// Retryable reports whether the same request may succeed on another attempt.
func (e *Error) Retryable() bool {
	return e.Kind == RateLimited || e.Kind == Unavailable || e.Kind == NoCapacity
}

// Fatal reports whether every other request to this model will fail too.
func (e *Error) Fatal() bool {
	return e.Kind == Unauthorized || e.Kind == OutOfQuota || e.Kind == UnknownModel || e.Kind == BadSetting
}
