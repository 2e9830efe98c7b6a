// Package provider opens a model by a name such as "openai:gpt-6-luna".
//
//	provider     key                  server
//	openai       OPENAI_API_KEY       api.openai.com
//	anthropic    ANTHROPIC_API_KEY    api.anthropic.com
//	gemini       GEMINI_API_KEY       generativelanguage.googleapis.com
//	openrouter   OPENROUTER_API_KEY   openrouter.ai
//	ollama       none                 localhost:11434
//	compat       Options.ServerKey    Options.BaseURL
//
// A provider's key goes to that provider's own server and nowhere else. Any
// other BaseURL gets [Options.ServerKey], or no key.
package provider

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/internal/claude"
	"github.com/haggle/haggle/llm/openai"
)

var servers = map[string]struct{ url, keyVariable string }{
	"openai":     {"https://api.openai.com/v1", "OPENAI_API_KEY"},
	"anthropic":  {"https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"},
	"gemini":     {"https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"},
	"openrouter": {"https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
	"ollama":     {"http://localhost:11434/v1", ""},
	"compat":     {},
}

// Options says where a model is and how to find its key.
type Options struct {
	// Getenv looks up a provider's key by the variable's name. Pass os.Getenv.
	Getenv func(name string) string
	// BaseURL replaces the provider's own server.
	BaseURL string
	// ServerKey is the key for a BaseURL that is not the provider's own.
	ServerKey string
	// Header is added to every request. A value that the server echoes in an error is blanked.
	Header http.Header
	// Timeout bounds one attempt. The default is five minutes, 15 in the flex tier, and for Anthropic as its SDK advises.
	Timeout time.Duration
	// HTTPClient defaults to one with a connection for every call in flight.
	HTTPClient *http.Client
}

// Open returns the model named PROVIDER:NAME. Opening makes no call. The model
// makes one attempt a call: an experiment adds its own retries, and other
// callers wrap it in [llm.Retry].
func Open(name string, options Options) (llm.Model, error) {
	provider, model, _ := strings.Cut(name, ":")
	server, known := servers[provider]
	switch {
	case !known:
		return nil, fmt.Errorf("model %q: unknown provider %q; "+
			"write PROVIDER:NAME with openai, anthropic, gemini, openrouter, ollama or compat", name, provider)
	case strings.TrimSpace(model) == "":
		return nil, fmt.Errorf("model %q has no name; write %s:NAME", name, provider)
	case server.url == "" && options.BaseURL == "":
		return nil, fmt.Errorf("model %q needs a base URL (--base-url in the command), "+
			"such as http://localhost:8080/v1", name)
	}
	base, key := strings.TrimRight(cmp.Or(options.BaseURL, server.url), "/"), options.ServerKey
	if err := wire.CheckURL(base); err != nil {
		return nil, fmt.Errorf("model %q: %w", name, err)
	}
	if provider == "ollama" && strings.Count(base, "/") == 2 {
		base += "/v1"
	}
	if server.keyVariable != "" && origin(base) == origin(server.url) {
		key = ""
		if options.Getenv != nil {
			key = options.Getenv(server.keyVariable)
		}
		if strings.TrimSpace(key) == "" {
			return nil, fmt.Errorf("model %q needs a key; set %s", name, server.keyVariable)
		}
	}
	key = strings.TrimSpace(key)
	if strings.ContainsFunc(key, unicode.IsControl) {
		return nil, fmt.Errorf("model %q: its key holds a line break or control character; paste it again", name)
	}
	client := cmp.Or(options.HTTPClient, wire.NewClient())
	if len(options.Header) > 0 {
		client = wire.WithHeader(client, options.Header)
	}
	if provider == "anthropic" {
		key = cmp.Or(key, "none") // a server that checks no key may still want the header
		return claude.New(model, key, base, options.Timeout, client), nil
	}
	config := openai.Config{Model: model, APIKey: key, BaseURL: base, Timeout: options.Timeout, HTTPClient: client}
	opened, err := openai.New(config)
	if hasBatches := provider == "openai" || provider == "compat"; err == nil && !hasBatches {
		return llm.Func(opened.Generate), nil
	}
	return opened, err
}

func origin(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Scheme + "://" + u.Host)
}
