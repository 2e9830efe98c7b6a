// Package openai is an [llm.Model] on openai-go, for OpenAI and any server that
// speaks its chat completions API: Ollama, llama.cpp, vLLM, OpenRouter, Gemini.
//
// It takes nothing from OPENAI_* variables: the key and the address are those in
// [Config]. It makes one attempt a call; wrap it in [llm.Retry].
package openai

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/internal/chat"
)

const official = "https://api.openai.com/v1"

// Config says which model to call, and where.
type Config struct {
	Model string
	// APIKey may be empty for a server that needs none.
	APIKey string
	// BaseURL defaults to OpenAI's. It usually ends in /v1, and may have Azure's ?api-version=.
	BaseURL string
	// Timeout bounds one attempt. The default is five minutes, or 15 in the flex tier.
	Timeout time.Duration
	// HTTPClient defaults to one with a connection for every call in flight.
	HTTPClient *http.Client
}

// New returns a model. It makes no call.
func New(config Config) (llm.Model, error) {
	config.BaseURL = strings.TrimRight(cmp.Or(config.BaseURL, official), "/")
	switch {
	case config.Model == "":
		return nil, errors.New("openai: Config.Model is empty; name a model, such as gpt-6-luna")
	case config.APIKey == "" && config.BaseURL == official:
		return nil, errors.New("openai: Config.APIKey is empty; give a key, or the BaseURL of a server that needs none")
	}
	if err := wire.CheckURL(config.BaseURL); err != nil {
		return nil, err
	}
	base, apiVersion, _ := strings.Cut(config.BaseURL, "?api-version=")
	// sdk.NewClient would send the environment's key to whatever address it has.
	options := []option.RequestOption{
		option.WithBaseURL(strings.TrimRight(base, "/") + "/"),
		option.WithHTTPClient(cmp.Or(config.HTTPClient, wire.NewClient())),
		option.WithMaxRetries(0),
		option.WithMiddleware(wire.Intercept),
	}
	if config.APIKey != "" {
		options = append(options, option.WithAPIKey(config.APIKey))
	}
	if apiVersion != "" {
		options = append(options, option.WithQuery("api-version", apiVersion))
	}
	return &model{Config: config, client: sdk.Client{Options: options}}, nil
}

type model struct {
	Config
	client   sdk.Client
	refusals wire.Refusals
}

// Generate passes raw bytes both ways. The SDK's typed values cost twice the CPU,
// and lose the fields that other servers add.
func (m *model) Generate(ctx context.Context, req llm.Request) (llm.Response, error) {
	return m.refusals.Call(req, func(req llm.Request, otherTokenField bool) (llm.Response, error) {
		body, err := m.encode(req, otherTokenField)
		if err != nil {
			return llm.Response{}, err
		}
		attempt, cancel := wire.Attempt(ctx, m.Timeout, req)
		defer cancel()
		var raw *http.Response
		err = m.client.Post(attempt, "chat/completions", body, &raw)
		return wire.Receive(ctx, raw, err, m.APIKey, chat.Read)
	})
}

// OpenAI's reasoning models take only the new name for the token limit, and Ollama heeds only the old.
func (m *model) encode(req llm.Request, otherTokenField bool) ([]byte, error) {
	return chat.Encode(m.Model, req, (m.BaseURL == official) != otherTokenField)
}
