package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/engine"
)

type move = engine.Move[string]

func offer(role dialogue.Role, price dialogue.Money) move {
	return move{Turn: dialogue.Turn{Role: role, Text: "So.", Act: dialogue.OfferOf(price)}}
}

type atMost dialogue.Money

func (most atMost) Check(_ dialogue.Transcript, turn dialogue.Turn) error {
	if turn.Price.Amount > dialogue.Money(most) {
		return errors.New("too dear")
	}
	return nil
}

// newEpisode seats a buyer who speaks first and whose moves come later, and a seller who accepts at once.
func newEpisode() *engine.Episode[string] {
	later := func(context.Context, dialogue.Transcript) (move, error) { return move{}, engine.ErrLater }
	accept := func(context.Context, dialogue.Transcript) (move, error) {
		turn := dialogue.Turn{Role: dialogue.Seller, Text: "Yes.", Act: dialogue.Act{State: dialogue.Accept}}
		return move{Turn: turn, Note: new("gladly")}, nil
	}
	seats := []engine.Seat[string]{{Role: dialogue.Buyer, Player: later}, {Role: dialogue.Seller, Player: accept}}
	return &engine.Episode[string]{Rules: atMost(100), Seats: seats}
}

func TestAnEpisodeWaitsAndIsMadeAgainFromItsMoves(t *testing.T) {
	e := newEpisode()
	var log []move
	e.Keep = func(_ int, m move) error { log = append(log, m); return nil }
	if !errors.Is(e.Play(t.Context()), engine.ErrLater) {
		t.Fatal("it did not wait for the buyer")
	}
	if err := errors.Join(e.Submit(offer(dialogue.Buyer, 90)), e.Play(t.Context())); err != nil {
		t.Fatal(err)
	}
	again := newEpisode()
	for _, m := range log {
		if err := again.Submit(m); err != nil {
			t.Fatal(err)
		}
	}
	want := dialogue.Outcome{End: dialogue.Agreed, Deal: dialogue.PriceOf(90)}
	if _, isOpen := again.Due(); isOpen || again.Transcript.Outcome() != want || again.Notes[1] != "gladly" {
		t.Errorf("got %+v", again)
	}
}

func TestARefusedMoveChangesNothing(t *testing.T) {
	for want, m := range map[string]move{
		"it is the buyer's turn": offer(dialogue.Seller, 90),
		"too dear":               offer(dialogue.Buyer, 101),
		"outside 1 to":           offer(dialogue.Buyer, 0),
		"the disk is full":       offer(dialogue.Buyer, 90),
	} {
		e := newEpisode()
		e.Keep = func(int, move) error { return errors.New("the disk is full") }
		if err := e.Submit(m); !strings.Contains(fmt.Sprint(err), want) || len(e.Transcript.Turns) > 0 {
			t.Errorf("got %v and %d turns, want %q", err, len(e.Transcript.Turns), want)
		}
	}
}
