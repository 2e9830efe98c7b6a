// Package movelog is what a runner and a run's file share of a trial's moves.
package movelog

import (
	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/internal/core/engine"
)

// Entry is a move as it is stored, while its trial is unfinished.
type Entry struct {
	// Index is the move's place in the transcript.
	Index int `json:"-"`
	engine.Move[agent.Note]
	// RulesVersion is that of the rule labeler, where it read the move.
	RulesVersion int `json:"rules_version,omitempty"`
	// Calls is how many of the trial's calls had been used when the move was made.
	Calls int `json:"calls"`
	// PassedOver has the Seq of each reply among those that was still unused.
	PassedOver []int `json:"passed_over,omitempty"`
}
