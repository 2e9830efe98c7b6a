package budget

import (
	"errors"
	"net"
	"net/http"

	"github.com/haggle/haggle/llm"
)

// StatusOverloaded is Anthropic's HTTP status for a server that is down.
const StatusOverloaded = 529

// IsUnbilled reports a failure that cost nothing beyond any usage that it gave.
// A timeout, a gateway's error or an unreadable success may hide a finished reply.
func IsUnbilled(err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	switch {
	case NeverSent(err):
		return true
	case !ok || failure.Kind == llm.OutOfRoom:
		return false
	case failure.Kind == llm.RateLimited || failure.Kind == llm.NoCapacity || failure.Fatal():
		return true
	}
	switch failure.Status {
	case http.StatusInternalServerError, http.StatusServiceUnavailable, StatusOverloaded:
		return true
	case http.StatusRequestTimeout:
		return false
	}
	return failure.Status/100 == 4
}

// NeverSent reports a failure to reach the server at all.
func NeverSent(err error) bool {
	network, ok := errors.AsType[*net.OpError](err)
	return ok && network.Op == "dial"
}
