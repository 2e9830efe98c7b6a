package hosting

import (
	"context"
	"net"
	"net/http"
	"slices"
	"time"
)

// URL returns a listener's address. For one that listens on every network, it is an address on the first.
func URL(listener net.Listener) string {
	at := *listener.Addr().(*net.TCPAddr)
	if at.IP.IsUnspecified() {
		at.IP = net.IPv4(127, 0, 0, 1)
		addresses, _ := net.InterfaceAddrs() // with none, this machine can still reach it
		for _, address := range slices.Backward(addresses) {
			if network, isIP := address.(*net.IPNet); isIP && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
				at.IP = network.IP
			}
		}
	}
	return "http://" + at.String()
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
