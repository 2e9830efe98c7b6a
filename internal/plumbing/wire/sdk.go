package wire

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"strings"
)

// These are middleware for OpenAI's SDK and for Anthropic's, which have the same form.

type (
	// Send is the rest of an SDK's way to the server.
	Send = func(*http.Request) (*http.Response, error)
	// Middleware stands between an SDK and its client.
	Middleware = func(*http.Request, Send) (*http.Response, error)
)

// Intercept makes an [llm.Error] of a failed reply. An SDK would read a body of any size, and lose its message.
//
// It also saves a fifth of a call's CPU. An SDK wraps the body in a type that net/http does not know to
// be in memory, which costs a second write, and adds telemetry headers that are copied at every layer.
func Intercept(req *http.Request, next Send) (raw *http.Response, err error) {
	maps.DeleteFunc(req.Header, func(name string, _ []string) bool { return strings.HasPrefix(name, "X-Stainless-") })
	if req.GetBody != nil {
		req.Body, err = req.GetBody()
	}
	if err == nil {
		raw, err = next(req)
	}
	if err != nil || raw.StatusCode < 300 {
		return raw, err
	}
	body, _ := ReadBody(raw) // the status is enough
	return nil, Classify(raw.StatusCode, raw.Header, body, append(Secrets(req), Secrets(raw.Request)...)...)
}

// LimitBody holds a reply that the SDK itself decodes to the size of any other.
func LimitBody(req *http.Request, next Send) (*http.Response, error) {
	raw, err := next(req)
	if err != nil {
		return nil, err
	}
	body, err := ReadBody(raw)
	raw.Body = io.NopCloser(bytes.NewReader(body))
	return raw, err
}

// Between returns a body that has lines between two texts, and middleware that states its length.
func Between(before string, lines *io.SectionReader, after string) (io.Reader, Middleware) {
	body := io.MultiReader(strings.NewReader(before), lines, strings.NewReader(after))
	return body, func(req *http.Request, next Send) (*http.Response, error) {
		req.ContentLength = int64(len(before)+len(after)) + lines.Size()
		return next(req)
	}
}
