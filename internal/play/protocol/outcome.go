package protocol

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/issues"
)

// GameID returns an id that is the same whenever the parts are, and that shows none of them.
func GameID(parts ...string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// withID puts an id at the start of a request. It is added only as the request is
// sent, so that the requests of a run from before there were ids still match their stored answers.
func withID(request, id string) string {
	if id == "" {
		return request
	}
	return `{"id":"` + id + `",` + request[1:]
}

// Outcome is how a game ended, for an agent that asked to be told.
type Outcome struct {
	End   dialogue.End      `json:"end"`
	Price *float64          `json:"price"`
	Terms map[string]string `json:"terms"`
	// Gain is over the agent's own limit or BATNA, and is null if it was told none. A share would give away the other's.
	Gain *float64 `json:"gain"`
}

// WantsOutcome reports whether a stored answer asks to be told how its game ends.
func WantsOutcome(answer string) bool {
	var a Answer
	return json.Unmarshal([]byte(answer), &a) == nil && a.TellOutcome
}

// Farewell returns the last request of a game, which has every turn and the outcome.
func Farewell(view agent.View, gain float64) (string, error) {
	t := view.Transcript
	outcome := &Outcome{End: t.Outcome().End, Price: Major(t.Currency, t.Outcome().Deal)}
	if view.Brief.Limit.Valid || view.Brief.Seat != nil {
		outcome.Gain = &gain
	}
	if seat := view.Brief.Seat; seat != nil {
		request, err := gameRequestFor(view)
		outcome.Terms, request.Outcome = issues.Terms(seat.Game(), t.AgreedTerms()), outcome
		return encoded(request, err)
	}
	request, err := RequestFor(view)
	request.Outcome = outcome
	return encoded(request, err)
}

func encoded[R Request | gameRequest](request R, err error) (string, error) {
	if err != nil {
		return "", err
	}
	body, err := json.Marshal(request)
	return string(body), err
}
