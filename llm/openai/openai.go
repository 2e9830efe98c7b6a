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
	"maps"
	"net/http"
	"strings"
	"time"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/internal/chat"
)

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
	config.BaseURL = strings.TrimRight(cmp.Or(config.BaseURL, chat.Official), "/")
	switch {
	case config.Model == "":
		return nil, errors.New("openai: Config.Model is empty; name a model, such as gpt-6-luna")
	case config.APIKey == "" && config.BaseURL == chat.Official:
		return nil, errors.New("openai: Config.APIKey is empty; give a key, or the BaseURL of a server that needs none")
	}
	if err := wire.CheckURL(config.BaseURL); err != nil {
		return nil, err
	}
	base, apiVersion, _ := strings.Cut(config.BaseURL, "?api-version=")
	// sdk.NewClient would send the environment's key to whatever address it has.
	options := []option.RequestOption{
		option.WithBaseURL(base),
		option.WithHTTPClient(cmp.Or(config.HTTPClient, wire.NewClient())),
		option.WithMaxRetries(0),
		option.WithMiddleware(lighten),
	}
	if config.APIKey != "" {
		options = append(options, option.WithAPIKey(config.APIKey))
	}
	if apiVersion != "" {
		options = append(options, option.WithQuery("api-version", apiVersion))
	}
	client := sdk.Client{Options: options}
	// Raw bytes pass both ways. The SDK's typed values cost twice the CPU, and lose
	// the server's message and the fields that other servers add.
	post := func(ctx context.Context, body []byte) (raw *http.Response, err error) {
		err = client.Post(ctx, "chat/completions", body, &raw)
		return raw, err
	}
	return &chat.Model{Name: config.Model, Key: config.APIKey, BaseURL: config.BaseURL, Timeout: config.Timeout,
		Post: post}, nil
}

// lighten saves a fifth of a call's CPU. The SDK wraps the body in a type that
// net/http does not know to be in memory, which costs a second write, and adds
// telemetry headers that are then copied at every layer.
func lighten(req *http.Request, next option.MiddlewareNext) (_ *http.Response, err error) {
	maps.DeleteFunc(req.Header, func(name string, _ []string) bool { return strings.HasPrefix(name, "X-Stainless-") })
	if req.GetBody != nil {
		req.Body, err = req.GetBody()
		if err != nil {
			return nil, err
		}
	}
	return next(req)
}
