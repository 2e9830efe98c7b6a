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

// CheckURL rejects a base URL that cannot work or that holds a secret.
func CheckURL(base string) error {
	u, err := url.Parse(base)
	switch {
	case err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "":
		return errors.New("the base URL must look like http://localhost:8080/v1")
	case u.User != nil || u.RawQuery != "":
		return errors.New("the base URL must hold no password or query; pass the key separately")
	}
	return nil
}

// Attempt gives one call its deadline, five minutes by default.
func Attempt(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, cmp.Or(timeout, 5*time.Minute))
}

const largestReply = 16 << 20

// ReadBody reads and closes a reply's body.
func ReadBody(resp *http.Response) ([]byte, error) {
	defer resp.Body.Close()
	body := bytes.NewBuffer(make([]byte, 0, bytes.MinRead+min(max(resp.ContentLength, 0), 1<<20)))
	_, err := body.ReadFrom(io.LimitReader(resp.Body, largestReply+1))
	if body.Len() > largestReply {
		return nil, fmt.Errorf("the reply is over %d MiB", largestReply>>20)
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
	if errors.Is(err, context.DeadlineExceeded) {
		return &llm.Error{Kind: llm.Unavailable, Message: "no reply within the timeout"}
	}
	failure := &llm.Error{Kind: llm.Unavailable, Message: Clean(err.Error(), secrets...)}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		failure.Err = network
	}
	return failure
}
