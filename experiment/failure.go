package experiment

import (
	"errors"
	"fmt"
	"strings"

	"github.com/haggle/haggle/internal/play/budget"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/llm"
)

// kindOfFailure returns the kind of a model's error, or "" for any other error.
func kindOfFailure(err error) llm.Kind {
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		return failure.Kind
	}
	return ""
}

// This many requests in a row that fail for good, with no reply between, mean
// that the trouble is with the model and not with any one trial.
const hopeless = 10

// stopIfHopeless stops the run if a request's final error means that others will fail too.
func (s *trialRun) stopIfHopeless(call Call, err error) {
	failure, ok := errors.AsType[*llm.Error](err)
	if ok && failure.Fatal() || budget.NeverSent(err) {
		s.giveUp(fmt.Errorf("%s: %w", call.Model, err))
	}
	declinedSurvey := strings.HasSuffix(call.Purpose, "survey") && kindOfFailure(err) == llm.Refused
	// Trials that always fail come first on a resume, and must not block the rest.
	if declinedSurvey || s.failedBefore || s.design.forfeits(err, protocol.IsURL(call.Model)) {
		return
	}
	if s.servers[call.Model].unanswered.Add(1) >= hopeless {
		s.giveUp(fmt.Errorf("%s: %d requests in a row failed, the last with: %w", call.Model, hopeless, err))
	}
}
