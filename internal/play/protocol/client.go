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
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/internal/core/issues"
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

// Send takes a request's JSON to an agent, and returns its answer's.
type Send func(ctx context.Context, request string) (answer string, _ error)

// IsSecondTry reports a request that says why the answer before it was refused.
func IsSecondTry(request string) bool { return strings.Contains(request, `],"problem":`) }

// Client is the way to an agent's server.
type Client struct {
	URL     string
	Timeout time.Duration
	// GameID, if set, goes in every request.
	GameID string
	// PlaysTerms leaves an answer to be checked by its game, which can ask again and say why.
	PlaysTerms bool
}

var usualClient = sync.OnceValue(wire.NewClient)

// Send makes one attempt. It fails with an [*llm.Error], so that a failure is judged as a model's is.
func (c Client) Send(ctx context.Context, request string) (string, error) {
	return c.post(ctx, request, c.readAnswer)
}

// Tell makes one attempt at a request that needs no answer.
func (c Client) Tell(ctx context.Context, request string) error {
	ignoreAnswer := func(http.Header, []byte, []string) (llm.Response, error) { return llm.Response{}, nil }
	_, err := c.post(ctx, request, ignoreAnswer)
	return err
}

func (c Client) post(
	ctx context.Context, request string, read func(http.Header, []byte, []string) (llm.Response, error),
) (string, error) {
	if err := CheckURL(c.URL); err != nil {
		return "", err
	}
	attempt, cancel := wire.Attempt(ctx, c.Timeout, llm.Request{})
	defer cancel()
	post, err := http.NewRequestWithContext(attempt, http.MethodPost, c.URL, strings.NewReader(withID(request, c.GameID)))
	if err != nil {
		return "", err
	}
	post.Header.Set("Content-Type", "application/json")
	raw, err := wire.Intercept(post, usualClient().Do) //nolint:bodyclose // Receive closes it
	answer, err := wire.Receive(ctx, raw, err, "", read)
	return answer.Text, err
}

const longestText = 128 << 10

func (c Client) readAnswer(_ http.Header, body []byte, secrets []string) (llm.Response, error) {
	var answer Answer
	err := json.Unmarshal(body, &answer)
	if misfit, isMisfit := errors.AsType[*json.UnmarshalTypeError](err); isMisfit && misfit.Field != "" {
		return llm.Response{}, malformed(fmt.Sprintf("its %q cannot be a JSON %s", misfit.Field, misfit.Value), body, secrets)
	} else if err != nil {
		return llm.Response{}, malformed(`it is not a JSON object such as {"text":"I can do $470."}`, body, secrets)
	}
	if len(answer.Text) > longestText {
		return llm.Response{}, &llm.Error{Kind: llm.Oversized,
			Message: fmt.Sprintf("its text is over the limit of %d KiB", longestText>>10)}
	}
	if _, err := answer.Move(dialogue.USD); err != nil && !c.PlaysTerms {
		return llm.Response{}, malformed(err.Error(), body, secrets)
	}
	// Marshal escapes "<", so nothing in the answer can be taken for a model's markup.
	text, err := json.Marshal(answer)
	return llm.Response{Text: string(text)}, err
}

// malformed is not worth another attempt, since the same program would answer the same.
func malformed(why string, body []byte, secrets []string) *llm.Error {
	sent := wire.Clean(cmp.Or(string(body), "(empty)"), secrets...)
	return &llm.Error{Kind: llm.Malformed, Message: why + "; the agent sent " + sent}
}

// Respond implements [agent.Agent]. An answer whose words surely disagree with its state
// or price is asked for once more, with the reason. After that the state and the price count.
func (send Send) Respond(ctx context.Context, view agent.View) (agent.Move, error) {
	if view.Brief.Seat != nil {
		return send.propose(ctx, view)
	}
	request, err := RequestFor(view)
	if err != nil {
		return agent.Move{}, err
	}
	first, problem, err := send.offer(ctx, view, request)
	if err != nil || problem == "" {
		return first, err
	}
	request.Problem = problem
	second, stillWrong, err := send.offer(ctx, view, request)
	withheld := issues.Withheld(first.Text, errors.New(problem))
	second.Reasoning = strings.TrimSpace(strings.Join([]string{first.Reasoning, withheld, second.Reasoning}, "\n"))
	second.Flags = []agent.Flag{agent.AskedAgain}
	if stillWrong != "" {
		second.Flags = append(second.Flags, agent.WordsDisagree)
	}
	return second, err
}

// offer asks for a move over a price, and says how its words disagree with its act, if they do.
func (send Send) offer(ctx context.Context, view agent.View, request Request) (agent.Move, string, error) {
	answer, err := ask(ctx, send, request)
	if err != nil {
		return agent.Move{}, "", err
	}
	move, err := answer.Move(view.Transcript.Currency)
	if err != nil || move.Act == (dialogue.Act{}) {
		return move, "", err
	}
	form := declared.Form{Transcript: view.Transcript, Role: view.Role}
	return move, form.Disagreement(ctx, move.Text, move.Act), nil
}

func ask[R Request | gameRequest](ctx context.Context, send Send, request R) (answer Answer, _ error) {
	body, err := encoded(request, nil)
	if err != nil {
		return answer, err
	}
	text, err := send(ctx, body)
	if err != nil {
		return answer, err
	}
	if err := json.Unmarshal([]byte(text), &answer); err != nil {
		return answer, fmt.Errorf("the agent's answer: %w", err)
	}
	return answer, nil
}
