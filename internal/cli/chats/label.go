package chats

import (
	"context"
	"errors"
	"net"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
)

// Labelled is a dialogue with its new reading, or why it has none.
type Labelled struct {
	Chat
	Read dialogue.Transcript
	Err  error
}

// These limit what may be read ahead of the dialogue that is being waited for.
const (
	dialoguesAhead = 1024
	bytesAhead     = 8 << 20
)

func (c Chat) size() int64 {
	const perTurn = 200
	size := 0
	for _, turn := range c.Transcript.Turns {
		size += perTurn + len(turn.Text)
	}
	return int64(min(size, bytesAhead))
}

// Label labels so many dialogues at once, and hands each to use in the file's order.
//
// stopped is what ended the labelling early: ctx, or a model that cannot be used.
// The dialogues after that still reach use, each with it as their Err.
func (f *File) Label(
	ctx context.Context, labeler label.Labeler, concurrency int, use func(Labelled) error,
) (stopped, err error) {
	labelling, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// Only a failure to read or to write ends these.
	stages, flowing := errgroup.WithContext(context.WithoutCancel(ctx))
	defer context.AfterFunc(flowing, func() { stop(nil) })()
	inOrder, room := make(chan chan Labelled, max(dialoguesAhead, concurrency)), semaphore.NewWeighted(bytesAhead)

	stages.Go(func() error {
		defer close(inOrder)
		var workers errgroup.Group
		workers.SetLimit(concurrency)
		defer workers.Wait() //nolint:errcheck // they return none
		for chat, err := range f.all() {
			if err == nil {
				err = room.Acquire(flowing, chat.size())
			}
			if err != nil {
				return err
			}
			result := make(chan Labelled, 1)
			select {
			case inOrder <- result:
			case <-flowing.Done():
				return nil
			}
			workers.Go(func() error { result <- labelOne(labelling, stop, labeler, chat); return nil })
		}
		return nil
	})
	stages.Go(func() error {
		for result := range inOrder {
			r := <-result
			stopped = context.Cause(labelling)
			if err := use(r); err != nil {
				return err
			}
			room.Release(r.size())
		}
		return nil
	})
	err = stages.Wait()
	return stopped, err
}

func labelOne(ctx context.Context, stop context.CancelCauseFunc, labeler label.Labeler, chat Chat) Labelled {
	r := Labelled{Chat: chat, Err: context.Cause(ctx)}
	if r.Err == nil {
		r.Read, r.Err = label.All(ctx, labeler, chat.Transcript)
	}
	_, offline := errors.AsType[*net.OpError](r.Err)
	if failure, ok := errors.AsType[*llm.Error](r.Err); ok && failure.Fatal() || offline {
		stop(r.Err)
	}
	return r
}
