// Package batch takes one batch to its provider and back, so that it is paid for once however often it is stopped.
package batch

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/haggle/haggle/internal/play/budget"
	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

// Batch is some requests to one model. Its lines wait in a temporary file, and not in memory.
type Batch struct {
	wire.BatchMark
	// ID is the provider's, and is empty until that is known.
	ID    string
	Round int

	Server wire.Batcher
	// Pause is the first wait between two tries, or two looks at the batch. The longest is 30 times it.
	Pause time.Duration
	// Take is given each result, and reports whether it was to one of this batch's lines.
	Take func(wire.BatchResult) (isOurs bool, err error)
	// Warn is told of a failure that is being waited out.
	Warn func(error)

	spool *os.File
	bytes int64
}

// NewName returns a name for a batch's mark.
func NewName() string { return "haggle-" + rand.Text() }

// LineID returns the ID of a line, counted from 0.
func (b *Batch) LineID(line int) string { return fmt.Sprintf("%s-%d", b.Name, line) }

// HasRoomFor is always true of an empty batch: the provider will say if one line is too much.
func (b *Batch) HasRoomFor(line []byte) bool {
	form := b.Server.BatchForm()
	return b.Size == 0 || b.Size < form.Requests && b.bytes+1+int64(len(line)) <= form.Bytes
}

// Add appends a line.
func (b *Batch) Add(line []byte) (err error) {
	if b.spool == nil {
		b.spool, err = os.CreateTemp("", "haggle-batch")
		if err != nil {
			return err
		}
		_ = os.Remove(b.spool.Name()) // where an open file can be removed, even a kill leaves nothing
	} else {
		line = append([]byte{b.Server.BatchForm().Separator}, line...)
	}
	n, err := b.spool.Write(line)
	b.Size, b.bytes = b.Size+1, b.bytes+int64(n)
	return err
}

// Discard removes the temporary file.
func (b *Batch) Discard() {
	if b.spool != nil {
		_, _ = b.spool.Close(), os.Remove(b.spool.Name())
		b.spool = nil
	}
}

// ErrNotMade is the error of a batch that its provider knows nothing of.
var ErrNotMade = errors.New("it is not at the provider, so it was never made")

const (
	mostTries = 8
	// An upload or a download of 256 MB may take this long.
	longestTransfer = 30 * time.Minute
	// A batch that has just been sent may be missing from the list for this many pauses.
	listLag = 60
	// Providers keep results for this long.
	resultsKept = 29 * 24 * time.Hour
)

// Create sends the batch, and sets its ID. After a failure that may hide a success, it looks before it sends again.
func (b *Batch) Create(ctx context.Context) error {
	defer b.Discard()
	for try := 1; ; try++ {
		transfer, cancel := context.WithTimeout(ctx, longestTransfer)
		id, err := b.Server.CreateBatch(transfer, b.BatchMark, io.NewSectionReader(b.spool, 0, b.bytes))
		cancel()
		failure, _ := errors.AsType[*llm.Error](err)
		switch {
		case err == nil && id == "":
			return fmt.Errorf("%w: its answer has no ID, so it may have no batch API", wire.ErrBatchRefused)
		case err == nil:
			b.ID = id
			return nil
		case failure == nil && ctx.Err() != nil:
			return err
		case failure != nil && failure.Status == http.StatusRequestEntityTooLarge:
			return fmt.Errorf("%w: %w", wire.ErrBatchTooLarge, err)
		case failure != nil && !failure.Retryable(), try == mostTries && budget.IsUnbilled(err):
			return fmt.Errorf("%w: %w", wire.ErrBatchRefused, err)
		case try == mostTries:
			return err
		}
		if err := b.wait(ctx, try); err != nil {
			return err
		}
		sent := time.Now()
		if budget.IsUnbilled(err) { // it was most likely refused, so one look is enough
			sent = time.Time{}
		}
		if err := b.find(ctx, sent); !errors.Is(err, ErrNotMade) {
			return err
		}
	}
}

// Collect waits for the batch to end, and gives Take its results.
func (b *Batch) Collect(ctx context.Context) error {
	if b.ID == "" {
		return b.find(ctx, b.Time)
	}
	_, err := b.collect(ctx, b.ID)
	if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Status == http.StatusNotFound {
		if time.Since(b.Time) > resultsKept {
			return wire.ErrResultsGone
		}
		return fmt.Errorf("the batch %s is not there; use the server and the key that made it: %w", b.ID, err)
	}
	return err
}

// find collects a batch whose ID was lost, and that was last sent at the given time.
// Only its results can show that a batch is this one.
func (b *Batch) find(ctx context.Context, sent time.Time) error {
	isAnother := map[string]bool{}
	return b.persist(ctx, func(step context.Context) (bool, error) {
		isLastLook := time.Since(sent) > listLag*b.Pause
		ids, err := b.Server.FindBatches(step, b.BatchMark)
		for _, id := range ids {
			if isAnother[id] {
				continue
			}
			if isOurs, err := b.collect(ctx, id); isOurs || err != nil {
				b.ID = id
				return true, err
			}
			isAnother[id] = true
		}
		if err == nil && isLastLook {
			err = ErrNotMade
		}
		return false, err
	})
}

func (b *Batch) collect(ctx context.Context, id string) (isOurs bool, _ error) {
	take := func(result wire.BatchResult) error {
		isTaken, err := b.Take(result)
		isOurs = isOurs || isTaken
		return err
	}
	err := b.persist(ctx, func(ctx context.Context) (bool, error) { return b.Server.BatchResults(ctx, id, take) })
	return isOurs, err
}

// persist repeats a step until it is done, through any failure that may pass.
func (b *Batch) persist(ctx context.Context, step func(context.Context) (isDone bool, err error)) error {
	for try := 1; ; try++ {
		transfer, cancel := context.WithTimeout(ctx, longestTransfer)
		isDone, err := step(transfer)
		cancel()
		failure, _ := errors.AsType[*llm.Error](err)
		if mayPass := failure != nil && failure.Retryable() || errors.Is(err, context.DeadlineExceeded); mayPass {
			b.Warn(err)
		} else if isDone || err != nil {
			return err
		}
		if err := b.wait(ctx, try); err != nil {
			return err
		}
	}
}

func (b *Batch) wait(ctx context.Context, try int) error {
	select {
	case <-time.After(min(30*b.Pause, b.Pause<<min(try-1, 5))):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
