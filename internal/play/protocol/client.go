package protocol

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

// IsURL tells an agent's address from its name.
func IsURL(name string) bool { return strings.Contains(name, "://") }

// CheckURL rejects an address that cannot work, or that would put a secret in a run's file.
func CheckURL(address string) error {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return errors.New("an agent's URL must look like http://127.0.0.1:9000/")
	case u.User != nil:
		return errors.New("an agent's URL is stored with the run, so it must hold no password")
	}
	return nil
}

// Server is an agent's server in the shape of a model, so that whatever retries,
// throttles or stores a model's calls does the same for it. The one message of a
// request is the JSON to post, and the text of a response is the JSON of the answer.
type Server struct {
	URL     string
	Timeout time.Duration
	// Client may be nil.
	Client *http.Client
	// PlaysTerms leaves an answer to be checked by its game, which can ask again and say why.
	PlaysTerms bool
}

var usualClient = sync.OnceValue(wire.NewClient)

// Generate implements [llm.Model].
func (s Server) Generate(ctx context.Context, req llm.Request) (llm.Response, error) {
	if err := CheckURL(s.URL); err != nil {
		return llm.Response{}, err
	}
	attempt, cancel := wire.Attempt(ctx, s.Timeout, req)
	defer cancel()
	post, err := http.NewRequestWithContext(attempt, http.MethodPost, s.URL, strings.NewReader(req.Messages[0].Text))
	if err != nil {
		return llm.Response{}, err
	}
	post.Header.Set("Content-Type", "application/json")
	raw, err := cmp.Or(s.Client, usualClient()).Do(post) //nolint:bodyclose // Receive closes it
	return wire.Receive(ctx, raw, err, "", s.readAnswer)
}

const longestText = 128 << 10

func (s Server) readAnswer(_ http.Header, body []byte, secrets []string) (llm.Response, error) {
	var answer Answer
	if err := json.Unmarshal(body, &answer); err != nil {
		return llm.Response{}, wire.Unreadable(`a JSON object such as {"text":"I can do $470."}`, body, secrets)
	}
	if len(answer.Text) > longestText {
		return llm.Response{}, &llm.Error{Kind: llm.Oversized,
			Message: fmt.Sprintf("its text is over the limit of %d KiB", longestText>>10)}
	}
	if _, err := answer.Move(dialogue.USD); err != nil && !s.PlaysTerms {
		return llm.Response{}, wire.Unreadable("a usable answer, since "+err.Error(), body, secrets)
	}
	// Marshal escapes "<", so nothing in the answer can be taken for a model's markup.
	text, err := json.Marshal(answer)
	return llm.Response{Text: string(text)}, err
}

// Agent plays through a [Server], or through a model that wraps one.
func Agent(server llm.Model) agent.Func {
	return func(ctx context.Context, view agent.View) (agent.Move, error) {
		request, err := RequestFor(view)
		if err != nil {
			return agent.Move{}, err
		}
		answer, err := Ask(ctx, server, request)
		if err != nil {
			return agent.Move{}, err
		}
		return answer.Move(view.Transcript.Currency)
	}
}

// Ask sends a request as JSON.
func Ask[R any](ctx context.Context, server llm.Model, request R) (answer Answer, _ error) {
	body, err := json.Marshal(request)
	if err != nil {
		return answer, err
	}
	resp, err := server.Generate(ctx, llm.Request{Messages: []llm.Message{{Role: llm.User, Text: string(body)}}})
	if err != nil {
		return answer, err
	}
	if err := json.Unmarshal([]byte(resp.Text), &answer); err != nil {
		return answer, fmt.Errorf("the agent's answer: %w", err)
	}
	return answer, nil
}
