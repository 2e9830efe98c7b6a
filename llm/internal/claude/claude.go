// Package claude is an [llm.Model] on Anthropic's own SDK.
package claude

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/internal/anthropic"
)

type model struct {
	name, key string
	timeout   time.Duration
	client    sdk.Client
	refusals  wire.Refusals
	// ownLimit is the model's most output tokens, once the server has named it.
	ownLimit atomic.Int64
}

// New returns a model that makes one attempt a call. The base URL usually ends in /v1.
func New(name, key, baseURL string, timeout time.Duration, client *http.Client) llm.Model {
	// sdk.NewClient would take a key and an address from the environment.
	return &model{name: name, key: key, timeout: timeout, client: sdk.Client{Options: []option.RequestOption{
		option.WithBaseURL(baseURL + "/"), option.WithAPIKey(key), option.WithHTTPClient(client),
		option.WithMaxRetries(0), option.WithMiddleware(wire.Intercept),
	}}}
}

// The API demands a token limit. Every current model takes this one.
const roomyLimit = 64_000

func (m *model) withLimit(req llm.Request) llm.Request {
	req.MaxTokens = cmp.Or(req.MaxTokens, int(m.ownLimit.Load()), roomyLimit)
	return req
}

var namesOwnLimit = regexp.MustCompile(`max_tokens: \d+ > ([1-9]\d{0,8})`)

// learnLimit reports a failure that names the model's own limit, in a request that had none.
func (m *model) learnLimit(req llm.Request, err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok || failure.Kind != llm.BadRequest || req.MaxTokens > 0 {
		return false
	}
	match := namesOwnLimit.FindStringSubmatch(failure.Message)
	if match != nil {
		limit, _ := strconv.ParseInt(match[1], 10, 64) // it is all digits
		m.ownLimit.Store(limit)
	}
	return match != nil
}

// Generate implements [llm.Model].
func (m *model) Generate(ctx context.Context, req llm.Request) (llm.Response, error) {
	return m.refusals.Call(req, func(req llm.Request, _ bool) (llm.Response, error) {
		resp, err := m.send(ctx, m.withLimit(req))
		if m.learnLimit(req, err) {
			return m.send(ctx, m.withLimit(req))
		}
		return resp, err
	})
}

// The SDK allows this long for each token of a reply's limit.
const timeAToken = time.Hour / 128_000

// send streams a reply that the SDK says may take too long for an idle connection.
func (m *model) send(ctx context.Context, req llm.Request) (llm.Response, error) {
	usual, tooLong := sdk.CalculateNonStreamingTimeout(req.MaxTokens, m.name, nil)
	if tooLong != nil {
		usual = max(10*time.Minute, timeAToken*time.Duration(req.MaxTokens))
	}
	body, err := anthropic.Encode(m.name, req, tooLong != nil)
	if err != nil {
		return llm.Response{}, err
	}
	attempt, cancel := context.WithTimeout(ctx, cmp.Or(m.timeout, usual))
	defer cancel()
	var raw *http.Response
	err = m.client.Post(attempt, "messages", body, &raw)
	if err == nil && strings.HasPrefix(raw.Header.Get("Content-Type"), "text/event-stream") {
		return m.readStream(ctx, raw)
	}
	return wire.Receive(ctx, raw, err, m.key, anthropic.Read)
}

// An event takes over 100 bytes to bring a few, so a stream has more room than a whole reply.
const largestStream = 16 << 20

func (m *model) readStream(ctx context.Context, raw *http.Response) (llm.Response, error) {
	defer raw.Body.Close()
	secrets := append(wire.Secrets(raw.Request), m.key)
	raw.Body = http.MaxBytesReader(nil, raw.Body, largestStream)
	var message sdk.Message
	events := ssestream.NewDecoder(raw)
	for events.Next() {
		var event sdk.MessageStreamEventUnion
		data := events.Event().Data
		switch {
		case len(data) == 0:
		case event.UnmarshalJSON(data) != nil || message.Accumulate(event) != nil:
			return llm.Response{}, wire.Unreadable("an event of a message", data, secrets)
		case event.Type == "error": // It may have been billed, which no status must hide.
			failure := wire.Classify(http.StatusOK, raw.Header, data, secrets...)
			failure.Status = http.StatusOK
			return llm.Response{}, failure
		case event.Type == "message_stop":
			return anthropic.Read(raw.Header, []byte(message.RawJSON()), secrets)
		}
	}
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](events.Err()); isTooLarge {
		return llm.Response{}, &llm.Error{Kind: llm.Oversized, Message: "its stream is over the limit of 16 MiB"}
	}
	return llm.Response{}, wire.Unreachable(ctx, cmp.Or(events.Err(), errors.New("the reply was cut off")), secrets...)
}
