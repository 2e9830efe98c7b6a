// Package anthropic is an [llm.Model] on Anthropic's Messages API.
//
// It is one POST on net/http. langchaingo cannot send a schema or an effort, and
// Anthropic's own SDK would bring 66 modules into every program that opens a model.
package anthropic

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

// Model makes one attempt a call. Every exported field but Timeout is needed.
type Model struct {
	Name, Key, BaseURL string
	Timeout            time.Duration
	Client             *http.Client

	refusals wire.Refusals
	// ownLimit is the model's most output tokens, once the server has named it.
	ownLimit atomic.Int64
}

// The API demands a token limit. Every current model takes this one.
const roomyLimit = 64_000

var namesOwnLimit = regexp.MustCompile(`max_tokens: \d+ > ([1-9]\d{0,8})`)

// Generate implements [llm.Model].
func (m *Model) Generate(ctx context.Context, req llm.Request) (llm.Response, error) {
	return m.refusals.Call(req, func(req llm.Request, _ bool) (llm.Response, error) {
		if req.MaxTokens > 0 {
			return m.send(ctx, req)
		}
		req.MaxTokens = cmp.Or(int(m.ownLimit.Load()), roomyLimit)
		resp, err := m.send(ctx, req)
		req.MaxTokens = limitNamedIn(err)
		if req.MaxTokens > 0 {
			m.ownLimit.Store(int64(req.MaxTokens))
			return m.send(ctx, req)
		}
		return resp, err
	})
}

func limitNamedIn(err error) (limit int) {
	if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Kind == llm.BadRequest {
		if match := namesOwnLimit.FindStringSubmatch(failure.Message); match != nil {
			limit, _ = strconv.Atoi(match[1])
		}
	}
	return limit
}

func (m *Model) send(ctx context.Context, req llm.Request) (llm.Response, error) {
	body, err := encode(m.Name, req)
	if err != nil {
		return llm.Response{}, err
	}
	attempt, cancel := wire.Attempt(ctx, m.Timeout, req)
	defer cancel()
	post, err := http.NewRequestWithContext(attempt, http.MethodPost, m.BaseURL+"/messages", bytes.NewReader(body))
	if err != nil {
		return llm.Response{}, err
	}
	post.Header = http.Header{"Content-Type": {"application/json"}, "Anthropic-Version": {"2023-06-01"}}
	post.Header.Set("X-Api-Key", m.Key)
	raw, err := m.Client.Do(post) //nolint:bodyclose // Receive closes it
	return wire.Receive(ctx, raw, err, m.Key, Read)
}
