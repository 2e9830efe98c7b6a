// Package guest is how a server puts a person or a trainee in a seat of a run.
//
// The trials of such a run begin when someone comes, so a runner does not play them in order.
// If its journal is a [Host], it hands that host a [Stage] instead.
//
// The types have a trial's key and result as parameters only because package experiment imports this one.
package guest

import (
	"context"
	"errors"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
)

// The kinds of design that are served, and the agent that stands for the guest in each.
const (
	Study  = "people"
	Person = "person"

	Training = "training"
	Trainee  = "trainee"
)

// MalformedPenalty puts a trainee's move that cannot be used below leaving, which it otherwise counts as.
const MalformedPenalty = -0.1

// ErrLeft is the fault of a trial that a guest did not finish.
var ErrLeft = errors.New("left before the end")

// IsServed reports whether a design of this kind has guests. It can have more repeats than it plans, and fewer.
func IsServed[Kind ~string](kind Kind) bool { return kind == Study || kind == Training }

// Sits reports whether a side's agent is a guest, in a design of this kind.
func Sits[Kind ~string](kind Kind, agent string) bool {
	return kind == Study && agent == Person || kind == Training && agent == Trainee
}

// Host is a journal that decides which trials are played, and when.
type Host[Key, Result any] interface {
	// Host serves until ctx is done.
	Host(ctx context.Context, stage Stage[Key, Result]) error
}

// Stage plays a run's trials under its budget, and stores them. It is safe for concurrent use on different trials.
type Stage[Key, Result any] interface {
	// Trial returns a trial that has no turns yet. The host may name its participant, or change its prices.
	Trial(key Key) (Result, error)
	// View returns all that a seat is told before the first turn.
	View(trial Result, role dialogue.Role) (agent.View, error)
	// Prompt returns what the model in a seat is sent at a view. Any other player is taken for a model that declares.
	Prompt(trial Result, view agent.View) (Prompt, error)
	// CostOfATurn returns what each turn of either side costs a seat.
	CostOfATurn(trial Result, role dialogue.Role) dialogue.Money
	// Advance plays a trial on from its stored moves. If a guest has yet to move, it returns engine.ErrLater.
	// Otherwise it stores and returns the result, with the cause if that is a fault.
	// The table may be nil for a trial with no guest.
	Advance(ctx context.Context, trial Result, table Table) (Result, error)
	// Spent returns the dollars that count against the budget, or false if a model has no price.
	Spent() (float64, bool)
}

// Prompt is a request, with the digest by which a stored call names it.
type Prompt struct {
	llm.Request
	Digest string
}

// Table is the guests of one trial.
type Table interface {
	// Agent gives the move of the guest whose turn it is, or engine.ErrLater. Any other error faults the trial.
	agent.Agent
	// Oversee returns the player of a seat that is no guest's, perhaps kept to rules of the host's own.
	Oversee(player agent.Agent) agent.Agent
	// Show is given the transcript once its stored moves are loaded, and again as soon as each new one is stored.
	Show(ctx context.Context, t dialogue.Transcript)
}

const toldPrefix = "told: "

// Telling returns the settings of a person's side, which say what they are told that the other side is.
func Telling(told string) (settings string) { return toldPrefix + told }

// Told is the inverse of [Telling]. It is empty for a person who is told the truth.
func Told(settings string) string { return strings.TrimPrefix(settings, toldPrefix) }
