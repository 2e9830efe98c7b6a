package langchain

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

// HTTPClient returns a client to give a langchaingo constructor, through which
// the adapter sees what the server really said. It sends through base, or with
// nil through a client that keeps a connection for every call in flight.
func HTTPClient(base *http.Client) *http.Client {
	if base == nil {
		base = wire.NewClient()
	}
	client := *base
	client.Transport = observer{cmp.Or(base.Transport, http.DefaultTransport)}
	return &client
}

type exchangeKey struct{}

// exchange travels with one call, to carry what langchaingo does not.
type exchange struct {
	request llm.Request
	dialect dialect
	secrets []string
	// failure is the server's refusal, or our own refusal to send. broken is a failure of the network.
	failure, broken error
	header          http.Header
	body            []byte

	Model      string          `json:"model"`
	StopReason string          `json:"stop_reason"`
	DoneReason string          `json:"done_reason"`
	Error      json.RawMessage `json:"error"`
}

type observer struct{ next http.RoundTripper }

func (o observer) RoundTrip(req *http.Request) (*http.Response, error) {
	seen, ours := req.Context().Value(exchangeKey{}).(*exchange)
	if !ours {
		return o.next.RoundTrip(req)
	}
	seen.failure, seen.broken = nil, nil
	seen.dialect, seen.secrets = dialectOf(req.URL.Path), wire.Secrets(req)
	if req.Body != nil {
		body, err := io.ReadAll(req.Body)
		if err := errors.Join(err, req.Body.Close()); err != nil {
			return nil, err
		}
		body, seen.failure = seen.amend(body)
		if seen.failure != nil {
			return nil, seen.failure
		}
		req = req.Clone(req.Context())
		req.Body, req.ContentLength, req.GetBody = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	}
	resp, err := o.next.RoundTrip(req)
	if err != nil {
		seen.broken = err
		return nil, err
	}
	body, err := wire.ReadBody(resp)
	seen.header, seen.body, resp.Body = resp.Header, body, io.NopCloser(bytes.NewReader(body))
	// Ollama's body is a series of values, of which the last says how it ended.
	var end error
	for decoder := json.NewDecoder(bytes.NewReader(body)); end == nil; {
		end = decoder.Decode(seen)
	}
	if err == nil && errors.Is(end, io.ErrUnexpectedEOF) {
		err = errors.New("the reply was cut off")
	}
	if resp.StatusCode >= 300 || wire.Present(seen.Error) {
		seen.failure = wire.Classify(resp.StatusCode, resp.Header, body, seen.secrets...)
		return resp, nil
	}
	if err != nil {
		seen.broken = err
		return nil, err
	}
	return resp, nil
}

// amend makes langchaingo's body say what the request does.
func (e *exchange) amend(body []byte) ([]byte, error) {
	if e.request.Temperature == nil {
		body = withoutTemperature(body)
	}
	if e.dialect.additions == nil {
		return body, nil
	}
	var sent struct {
		Model     string `json:"model"`
		MaxTokens int    `json:"max_tokens"`
	}
	_ = json.Unmarshal(body, &sent) // Merge reports a body that is not JSON
	req := e.request
	req.MaxTokens = cmp.Or(req.MaxTokens, sent.MaxTokens)
	additions, err := e.dialect.additions(sent.Model, req)
	if err != nil {
		return nil, err
	}
	return wire.Merge(body, additions)
}

// withoutTemperature removes the field from a JSON body, and from Ollama's "options".
func withoutTemperature(body []byte) []byte {
	var fields map[string]json.RawMessage
	if json.Unmarshal(body, &fields) != nil {
		return body
	}
	delete(fields, "temperature")
	if options, ok := fields["options"]; ok {
		fields["options"] = withoutTemperature(options)
	}
	if edited, err := json.Marshal(fields); err == nil {
		return edited
	}
	return body
}
