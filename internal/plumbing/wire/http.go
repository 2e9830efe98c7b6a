package wire

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/haggle/haggle/llm"
)

// NewClient returns a client that keeps a connection for every call in flight
// and follows no redirect, which could carry a key to another host.
func NewClient() *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
			TLSHandshakeTimeout: 30 * time.Second,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 1 << 14, // a ceiling only: the pool grows to the concurrency
			IdleConnTimeout:     90 * time.Second,
			WriteBufferSize:     16 << 10, // most requests then take one write
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

var apiVersion = regexp.MustCompile(`^api-version=[\w.-]+$`)

// CheckURL rejects a base URL that cannot work or that holds a secret.
func CheckURL(base string) error {
	u, err := url.Parse(base)
	switch {
	case err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "":
		return errors.New("the base URL must look like http://localhost:8080/v1")
	case u.User != nil || u.RawQuery != "" && !apiVersion.MatchString(u.RawQuery):
		return errors.New("the base URL must hold no password, and no query but Azure's api-version; pass the key separately")
	}
	return nil
}

// Attempt gives one call its deadline: by default five minutes, or 15 in the flex tier.
func Attempt(ctx context.Context, timeout time.Duration, req llm.Request) (context.Context, context.CancelFunc) {
	usual := 5 * time.Minute
	if req.ServiceTier == "flex" {
		usual = 15 * time.Minute
	}
	return context.WithTimeout(ctx, cmp.Or(timeout, usual))
}

// WithHeader returns a client that sets header on every request.
func WithHeader(base *http.Client, header http.Header) *http.Client {
	client := *base
	client.Transport = headerSetter{cmp.Or(base.Transport, http.DefaultTransport), header.Clone()}
	return &client
}

type headerSetter struct {
	next   http.RoundTripper
	header http.Header
}

func (h headerSetter) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	for name, values := range h.header {
		req.Header[http.CanonicalHeaderKey(name)] = values
	}
	return h.next.RoundTrip(req)
}

// Secrets returns what a server must not echo into a stored error: the value of
// every header that was sent, but for the routine ones.
func Secrets(sent *http.Request) (secrets []string) {
	if sent == nil {
		return nil
	}
	for name, values := range sent.Header {
		switch name {
		case "Accept", "Content-Type", "User-Agent", "Anthropic-Version":
		default:
			for _, value := range values {
				secrets = append(secrets, strings.TrimPrefix(value, "Bearer "))
			}
		}
	}
	return secrets
}

// The longest reasoning that a model is allowed takes under half of this.
const largestReply = 4 << 20

func tooLarge() error {
	return &llm.Error{Kind: llm.Oversized, Message: fmt.Sprintf("its body is over the limit of %d MiB", largestReply>>20)}
}

// ReadBody reads and closes a reply's body.
func ReadBody(resp *http.Response) ([]byte, error) {
	defer resp.Body.Close()
	body := bytes.NewBuffer(make([]byte, 0, bytes.MinRead+min(max(resp.ContentLength, 0), 1<<20)))
	_, err := body.ReadFrom(io.LimitReader(resp.Body, largestReply+1))
	if body.Len() > largestReply {
		return nil, tooLarge()
	}
	if err != nil {
		return nil, fmt.Errorf("the reply was cut off: %w", err)
	}
	return body.Bytes(), nil
}

// Unreachable describes a call that got no whole reply. ctx is the caller's:
// its end is passed on as it is, and is not the server's failure.
func Unreachable(ctx context.Context, err error, secrets ...string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		return failure
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return &llm.Error{Kind: llm.Unavailable, Message: "no reply within the timeout"}
	}
	failure := &llm.Error{Kind: llm.Unavailable, Message: Clean(err.Error(), secrets...)}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		failure.Err = network
	}
	return failure
}

// Reader turns the body of a successful HTTP reply into a model's.
type Reader func(header http.Header, body []byte, secrets []string) (llm.Response, error)

// Receive makes a model's reply of what came through [Intercept]. ctx is the caller's.
func Receive(ctx context.Context, raw *http.Response, sendErr error, key string, read Reader) (llm.Response, error) {
	if sendErr != nil || raw == nil {
		return llm.Response{}, Unreachable(ctx, cmp.Or(sendErr, errors.New("no reply")), key)
	}
	secrets := append(Secrets(raw.Request), key)
	body, err := ReadBody(raw)
	if err != nil {
		return llm.Response{}, Unreachable(ctx, err, secrets...)
	}
	return read(raw.Header, body, secrets)
}
