package hosting

import (
	"context"
	"net"
	"net/http"
	"strconv"
	"time"
)

// URL returns the address at which a listener is reached from this machine.
func URL(listener net.Listener) string {
	if at, isTCP := listener.Addr().(*net.TCPAddr); isTCP && at.IP.IsUnspecified() {
		return "http://localhost:" + strconv.Itoa(at.Port)
	}
	return "http://" + listener.Addr().String()
}

// LargestRequest caps a request's headers, and its body, in bytes.
const LargestRequest = 64 << 10

// Serve answers requests until ctx is done, and refuses the forms of other sites. A request's context ends with ctx.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:     http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(handler, LargestRequest)),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ReadTimeout: 30 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: LargestRequest,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = server.Shutdown(grace) // Close ends whatever is left
	return server.Close()
}
