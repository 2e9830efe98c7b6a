// Package langchain adapts any langchaingo model to an [llm.Model].
//
// langchaingo reports failures as bare strings, and sends an unset temperature
// as 0. Give its constructor [HTTPClient] and both are mended: errors are typed
// from the real status and body, and an unset temperature is left out. With a
// server of OpenAI's, Anthropic's or Ollama's kind, that client also adds the
// request's schema, reasoning effort, service tier and extra body.
//
//	backend, err := ollama.New(ollama.WithModel("llama3"), ollama.WithHTTPClient(langchain.HTTPClient(nil)))
//	model := langchain.New(backend, langchain.Options{})
//
// Without that client, errors are typed from their text, and an unset
// temperature is sent as 1, so that repeats are still separate samples. No schema
// is sent, and the other three settings are reported as dropped.
//
// langchaingo limits Anthropic's replies to 2,048 tokens unless the request has a
// limit of its own. Package provider's "anthropic:" does not.
package langchain

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/tmc/langchaingo/llms"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

// Options adjusts the adapter. The zero value suits any model.
type Options struct {
	// Timeout bounds one attempt. The default is five minutes, or 15 in the flex tier.
	Timeout time.Duration
	// MarkCache marks each request for Anthropic's prompt cache, which is not
	// automatic. Other langchaingo backends reject the mark.
	MarkCache bool
}

type model struct {
	Options
	backend  llms.Model
	refusals wire.Refusals
}

// New adapts a langchaingo model. It makes one attempt a call; wrap it in
// [llm.Retry].
func New(backend llms.Model, options Options) llm.Model {
	return &model{Options: options, backend: backend}
}

func (m *model) Generate(ctx context.Context, req llm.Request) (llm.Response, error) {
	return m.refusals.Call(req, func(req llm.Request, _ bool) (llm.Response, error) { return m.send(ctx, req) })
}

func (m *model) send(ctx context.Context, req llm.Request) (llm.Response, error) {
	seen := &exchange{request: req}
	attempt, cancel := wire.Attempt(context.WithValue(ctx, exchangeKey{}, seen), m.Timeout, req)
	defer cancel()
	content, err := m.call(attempt, req)
	resp, readErr := seen.ownReading()
	switch {
	case seen.failure != nil:
		return resp, seen.failure
	case attempt.Err() != nil && (err != nil || content == nil):
		return llm.Response{}, wire.Unreachable(ctx, attempt.Err())
	case seen.broken != nil:
		return llm.Response{}, wire.Unreachable(ctx, seen.broken, seen.secrets...)
	case seen.dialect.read != nil && (err != nil || readErr != nil):
		// langchaingo fails on a redacted thought, and loses the usage of an empty reply.
		return resp, readErr
	case err != nil && seen.StopReason == "":
		return llm.Response{}, fromText(err, seen.secrets)
	}
	return read(content, seen, resp)
}

func (m *model) call(ctx context.Context, req llm.Request) (content *llms.ContentResponse, err error) {
	// Some backends dereference a reply that never came.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("langchaingo could not read the reply: %v", cause)
		}
	}()
	var messages []llms.MessageContent
	if req.System != "" {
		messages = append(messages, llms.TextParts(llms.ChatMessageTypeSystem, req.System))
	}
	for i, message := range req.Messages {
		part := llms.TextParts(llms.ChatMessageTypeHuman, message.Text)
		// The last may end in a note for this turn alone, which the next request will not repeat.
		isOfLastTwoUserMessages := i >= len(req.Messages)-3
		if message.Role == llm.Assistant {
			part.Role = llms.ChatMessageTypeAI
		} else if m.MarkCache && isOfLastTwoUserMessages {
			part.Parts[0] = llms.WithCacheControl(part.Parts[0], &llms.CacheControl{Type: "ephemeral"})
		}
		messages = append(messages, part)
	}
	options := []llms.CallOption{llms.WithTemperature(1)}
	if req.Temperature != nil {
		options[0] = llms.WithTemperature(*req.Temperature)
	}
	if req.TopP != nil {
		options = append(options, llms.WithTopP(*req.TopP))
	}
	if req.MaxTokens > 0 {
		options = append(options, llms.WithMaxTokens(req.MaxTokens))
	}
	return m.backend.GenerateContent(ctx, messages, options...)
}

var statusInText = regexp.MustCompile(`(?i)(?:^|status code:? |status |error )([345]\d\d)\b`)

func fromText(err error, secrets []string) error {
	status := 0
	if match := statusInText.FindStringSubmatch(err.Error()); match != nil {
		status, _ = strconv.Atoi(match[1])
	}
	return wire.Classify(status, nil, []byte(err.Error()), secrets...)
}
