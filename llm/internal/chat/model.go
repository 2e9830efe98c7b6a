package chat

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

// Official is OpenAI's own server.
const Official = "https://api.openai.com/v1"

// Model makes one attempt a call.
type Model struct {
	Name, Key, BaseURL string
	Timeout            time.Duration
	Post               Post

	refusals wire.Refusals
}

// Post sends a request's body to the chat completions route.
type Post func(ctx context.Context, body []byte) (*http.Response, error)

// Generate implements [llm.Model].
func (m *Model) Generate(ctx context.Context, req llm.Request) (llm.Response, error) {
	return m.refusals.Call(req, func(req llm.Request, otherTokenField bool) (llm.Response, error) {
		// OpenAI's reasoning models take only the new name; Ollama heeds only the old.
		body, err := Encode(m.Name, req, (m.BaseURL == Official) != otherTokenField)
		if err != nil {
			return llm.Response{}, err
		}
		attempt, cancel := wire.Attempt(ctx, m.Timeout, req)
		defer cancel()
		raw, err := m.Post(attempt, body) //nolint:bodyclose // Receive closes it
		return wire.Receive(ctx, raw, err, m.Key, Read)
	})
}

// Direct posts with net/http alone. The base URL may end in Azure's query.
func Direct(client *http.Client, baseURL, key string) Post {
	base, query, hasQuery := strings.Cut(baseURL, "?")
	url := strings.TrimRight(base, "/") + "/chat/completions"
	if hasQuery {
		url += "?" + query
	}
	return func(ctx context.Context, body []byte) (*http.Response, error) {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		req.Header["Content-Type"] = []string{"application/json"}
		if key != "" {
			req.Header["Authorization"] = []string{"Bearer " + key}
		}
		return client.Do(req)
	}
}
