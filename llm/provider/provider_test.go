package provider_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/provider"
)

func ExampleOpen() {
	_, err := provider.Open("ollama:llama3.2", provider.Options{Getenv: os.Getenv})
	fmt.Println(err)
	_, err = provider.Open("openai:gpt-6-luna", provider.Options{Getenv: func(string) string { return "" }})
	fmt.Println(err)
	// Output:
	// <nil>
	// model "openai:gpt-6-luna" needs a key; set OPENAI_API_KEY
}

var hello = llm.Request{Messages: []llm.Message{{Role: llm.User, Text: "hi"}}, Sampling: llm.Sampling{MaxTokens: 5}}

func setKeys(t *testing.T) {
	for _, name := range []string{"OPENAI", "ANTHROPIC", "GEMINI", "OPENROUTER"} {
		t.Setenv(name+"_API_KEY", "secret-of-"+name)
	}
}

// recorder notes a request and sends it nowhere.
type recorder struct{ seen string }

func (r *recorder) RoundTrip(req *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(req.Body)
	r.seen = fmt.Sprint(req.URL, req.Header, string(body))
	return nil, errors.New("not sent")
}

func TestEachProviderGetsOnlyItsOwnKey(t *testing.T) {
	setKeys(t)
	for name, wants := range map[string][]string{
		"openai:m":     {"https://api.openai.com/v1/chat/completions", "secret-of-OPENAI", `"max_completion_tokens":5`},
		"anthropic:m":  {"https://api.anthropic.com/v1/messages", "secret-of-ANTHROPIC", `"max_tokens":5`},
		"gemini:m":     {"https://generativelanguage.googleapis.com/v1beta/openai/chat/completions", "secret-of-GEMINI"},
		"openrouter:m": {"https://openrouter.ai/api/v1/chat/completions", "secret-of-OPENROUTER"},
		"ollama:m:1b":  {"http://localhost:11434/v1/chat/completions", `"model":"m:1b"`, `"max_tokens":5`},
	} {
		var transport recorder
		model, err := provider.Open(name, provider.Options{Getenv: os.Getenv, HTTPClient: &http.Client{Transport: &transport}})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = model.Generate(t.Context(), hello)
		for _, want := range wants {
			if !strings.Contains(transport.seen, want) {
				t.Errorf("%s: %q is not in %s", name, want, transport.seen)
			}
		}
		if strings.Count(transport.seen, "secret-of") != strings.Count(strings.Join(wants, ""), "secret-of") || strings.Contains(transport.seen, "seed") {
			t.Errorf("%s sent more than it should: %s", name, transport.seen)
		}
	}
}

func TestAnotherServerGetsNoProvidersKey(t *testing.T) {
	setKeys(t)
	for _, name := range []string{"openai:m", "anthropic:m", "gemini:m", "openrouter:m", "ollama:m", "compat:m"} {
		for _, key := range []string{"", "its-own-key"} {
			server := fakeserver.Canned(t, fakeserver.Reply{Status: 500})
			model, err := provider.Open(name, provider.Options{Getenv: os.Getenv, BaseURL: server.URL, ServerKey: key})
			if err != nil {
				t.Fatal(err)
			}
			_, _ = model.Generate(t.Context(), hello)
			if seen := fmt.Sprint(server.Requests()[0]); strings.Contains(seen, "secret-of") || !strings.Contains(seen, key) {
				t.Errorf("%s with server key %q sent %s", name, key, seen)
			}
		}
	}
}

func TestOpenErrors(t *testing.T) {
	for _, c := range []struct{ name, url, want string }{
		{"gpt-6-luna", "", "PROVIDER:NAME"},
		{"opnai:gpt-6-luna", "", `unknown provider "opnai"`},
		{"openai:", "", "has no name"},
		{"anthropic:m", "", "set ANTHROPIC_API_KEY"},
		{"compat:m", "", "needs a base URL"},
		{"compat:m", "localhost:8080", "must look like"},
		{"compat:m", "http://me:pw@localhost", "no password"},
	} {
		if _, err := provider.Open(c.name, provider.Options{BaseURL: c.url}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Open(%q, %q) = %v, want an error with %q", c.name, c.url, err, c.want)
		}
	}
}
