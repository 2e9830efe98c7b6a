// Package engine is the one turn loop. A negotiation is rules, seats and a log of moves.
//
// The engine knows nothing of prices, issues, models or files. Its types take the private note of a
// move as a parameter only because package agent, which defines that note, plays on this engine.
package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/haggle/haggle/dialogue"
)

// Rules say which acts fit what is negotiated. The transcript itself holds the order of turns and the ending.
type Rules interface {
	Check(t dialogue.Transcript, turn dialogue.Turn) error
}

// Move is a turn with its private note, which is nil if there is nothing to note.
type Move[Note any] struct {
	dialogue.Turn
	Note *Note `json:"note,omitempty"`
}

// Player answers the public transcript with a move, or with [ErrLater] if the move is still to come.
type Player[Note any] func(context.Context, dialogue.Transcript) (Move[Note], error)

// Seat is a place at the table.
type Seat[Note any] struct {
	Role   dialogue.Role
	Player Player[Note]
}

// ErrLater is the error of a player that cannot move yet. The episode is left as it was.
var ErrLater = errors.New("the move comes later")

// Episode is one negotiation. It is no more than its moves, so one that waits can be dropped, and
// made again by submitting them.
type Episode[Note any] struct {
	// Rules may be nil where the players check their own moves.
	Rules Rules
	// Seats are in the order in which they speak.
	Seats      []Seat[Note]
	Transcript dialogue.Transcript
	// Notes are by index into the turns.
	Notes map[int]Note
	// Keep, if set, is given each legal move before it counts. Its error leaves the move unmade.
	Keep func(index int, move Move[Note]) error
	// Show, if set, is given the transcript when Play begins, and after each move that it makes.
	Show func(context.Context, dialogue.Transcript)
}

// Due returns the seat whose turn it is, or false if the negotiation is over.
func (e *Episode[Note]) Due() (_ Seat[Note], isOpen bool) {
	next := 0
	if turns := e.Transcript.Turns; len(turns) > 0 {
		spokeLast := func(s Seat[Note]) bool { return s.Role == turns[len(turns)-1].Role }
		next = (slices.IndexFunc(e.Seats, spokeLast) + 1) % len(e.Seats)
	}
	return e.Seats[next], e.Transcript.Outcome().End == dialogue.Open
}

// Submit adds the move of the seat that is due. On an error the episode is left as it was.
func (e *Episode[Note]) Submit(move Move[Note]) error {
	index := len(e.Transcript.Turns)
	next, err := e.Transcript.Append(move.Turn)
	if err != nil {
		return err
	}
	if due, _ := e.Due(); move.Role != due.Role {
		return fmt.Errorf("turn %d: it is the %s's turn, not the %s's", index+1, due.Role, move.Role)
	}
	if e.Rules != nil {
		if err := e.Rules.Check(e.Transcript, move.Turn); err != nil {
			return fmt.Errorf("turn %d: %w", index+1, err)
		}
	}
	if e.Keep != nil {
		if err := e.Keep(index, move); err != nil {
			return err
		}
	}
	e.Transcript = next
	if move.Note != nil {
		if e.Notes == nil {
			e.Notes = map[int]Note{}
		}
		e.Notes[index] = *move.Note
	}
	return nil
}

// Play asks each seat in turn until the negotiation ends, or a player fails or has to wait.
// After an error it can be called again.
func (e *Episode[Note]) Play(ctx context.Context) error {
	for {
		if e.Show != nil {
			e.Show(ctx, e.Transcript)
		}
		seat, isOpen := e.Due()
		if !isOpen {
			return nil
		}
		move, err := seat.Player(ctx, e.Transcript)
		if err != nil {
			return fmt.Errorf("turn %d: %w", len(e.Transcript.Turns)+1, err)
		}
		if err := e.Submit(move); err != nil {
			return err
		}
	}
}
