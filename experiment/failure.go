package experiment

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/haggle/haggle/llm"
)

// kindOfFailure is empty for an error that is not a model's.
func kindOfFailure(err error) llm.Kind {
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		return failure.Kind
	}
	return ""
}

const statusOverloaded = 529 // Anthropic's

// unbilled reports a failure that cost nothing beyond any usage that it gave.
// A timeout, a gateway's error or an unreadable success may hide a finished reply.
func unbilled(err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	switch {
	case neverSent(err):
		return true
	case !ok || failure.Kind == llm.OutOfRoom:
		return false
	case failure.Kind == llm.RateLimited || failure.Kind == llm.NoCapacity || failure.Fatal():
		return true
	}
	switch failure.Status {
	case http.StatusInternalServerError, http.StatusServiceUnavailable, statusOverloaded:
		return true
	case http.StatusRequestTimeout:
		return false
	}
	return failure.Status/100 == 4
}

func neverSent(err error) bool {
	network, ok := errors.AsType[*net.OpError](err)
	return ok && network.Op == "dial"
}

// This many requests in a row that fail for good, with no reply between, mean
// that the trouble is with the model and not with any one trial.
const hopeless = 10

// judge stops the run if a request's final error means that others will fail too.
func (s *trialRun) judge(call Call, err error) {
	if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Fatal() || neverSent(err) {
		s.stop(fmt.Errorf("%s: %w", call.Model, err))
	}
	declinedSurvey := strings.HasSuffix(call.Purpose, "survey") && kindOfFailure(err) == llm.Refused
	// Trials that always fail come first on a resume, and must not block the rest.
	if declinedSurvey || s.retried {
		return
	}
	if s.servers[call.Model].unanswered.Add(1) >= hopeless {
		s.stop(fmt.Errorf("%s: %d requests in a row failed, the last with: %w", call.Model, hopeless, err))
	}
}
