package experiment

import (
	"context"
	"errors"
	"slices"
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

// forfeits reports whether an error is a benchmark player's own doing, and not its provider's.
func (d *Design) forfeits(err error) bool {
	playersOwn := []llm.Kind{llm.Malformed, llm.Oversized, llm.ToolCall, llm.OutOfRoom, llm.Refused}
	return d.Kind == bench.Kind && (errors.Is(err, declared.ErrUnusable) || slices.Contains(playersOwn, kindOfFailure(err)))
}

// forfeiting returns a player that leaves where its move is malformed, so that no such game is dropped.
func (d *Design) forfeiting(player agent.Agent) agent.Func {
	return func(ctx context.Context, view agent.View) (agent.Move, error) {
		move, err := player.Respond(ctx, view)
		switch {
		case err != nil && !d.forfeits(err):
			return move, err
		case err != nil:
		case move.Act == dialogue.Act{}:
			err = errors.New(`it has no "state", and the benchmark guesses at no move`)
		default:
			_, err = view.Transcript.Append(dialogue.Turn{Role: view.Role, Text: move.Text, Act: move.Act})
		}
		if err != nil {
			move.Text, move.Act = "(no usable move)", dialogue.Act{State: dialogue.Breakdown}
			move.Reasoning = strings.TrimSpace(move.Reasoning + "\nScored as leaving: " + err.Error())
			move.Flags = append(move.Flags, declared.Malformed)
		}
		return move, nil
	}
}
