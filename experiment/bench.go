package experiment

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/llm"
)

// isCounterpart reports whether a side is the benchmark's, which a trainee can play against too.
func (d *Design) isCounterpart(side *Side) bool {
	return side.Agent == bench.Opponent && (d.Kind == bench.Kind || d.Kind == guest.Training)
}

func (d *Design) validateVersion() error {
	for _, c := range d.Conditions {
		for _, side := range []*Side{&c.Seller, &c.Buyer} {
			if err := bench.CheckVersion(side.Settings); err != nil && d.isCounterpart(side) {
				return err
			}
		}
	}
	return nil
}

// forfeits reports whether an error is a benchmark player's own doing, and not its provider's. An agent's
// server is the player itself. A filter that turns a prompt away is not, since the model never saw it.
func (d *Design) forfeits(err error, isAgent bool) bool {
	failure, isCall := errors.AsType[*llm.Error](err)
	switch {
	case d.Kind != bench.Kind:
		return false
	case !isCall:
		return errors.Is(err, declared.ErrUnusable)
	case isAgent:
		return !failure.Retryable() && !failure.Fatal()
	}
	return failure.Kind == llm.Oversized || failure.Kind == llm.Refused && failure.Status < http.StatusBadRequest
}

// forfeiting returns a player that leaves where its move is malformed, so that no such game is dropped.
func (d *Design) forfeiting(player agent.Agent, isAgent bool) agent.Func {
	return func(ctx context.Context, view agent.View) (agent.Move, error) {
		move, err := player.Respond(ctx, view)
		switch {
		case err != nil && !d.forfeits(err, isAgent):
			return move, err
		case err != nil:
		case move.Act == dialogue.Act{}:
			err = errors.New(`it has no "state", and the benchmark guesses at no move`)
		default:
			_, err = view.Transcript.Append(dialogue.Turn{Role: view.Role, Text: move.Text, Act: move.Act})
		}
		if err != nil {
			move.Text, move.Act = declared.NoMove, dialogue.Act{State: dialogue.Breakdown}
			move.Reasoning = strings.TrimSpace(move.Reasoning + "\n" + declared.Forfeit + err.Error())
			move.Flags = append(move.Flags, declared.Malformed)
		}
		return move, nil
	}
}
