package store

import (
	"cmp"
	"database/sql"
	"errors"
	"runtime"
	"time"

	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// commits gathers the saves that are waiting into one transaction, so that the
// cost of a commit is shared while each save still waits for its own.
type commits struct {
	queue   chan write
	drained chan struct{}
}

type write struct {
	insert string
	args   []any
	// done is nil for a save that nobody waits for.
	done chan error
}

const largestBatch = 1024

// After a batch of busyBatch saves or more, the next waits a moment for others to share its commit.
const (
	busyBatch = 8
	linger    = 300 * time.Microsecond
)

const (
	// Nearly every call is saved twice, and an update leaves the index alone.
	insertCall  = "INSERT INTO calls VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET call = excluded.call"
	insertMove  = "INSERT OR REPLACE INTO moves VALUES (?, ?, ?, ?, ?)"
	insertTrial = "INSERT OR REPLACE INTO trials VALUES (?, ?, ?, ?, ?)"
)

func (c *commits) start(db *sql.DB, onNetworkDisk bool) error {
	c.stop()
	if err := rundb.StartWriting(db, onNetworkDisk); err != nil {
		return err
	}
	c.queue, c.drained = make(chan write, largestBatch), make(chan struct{})
	go c.drain(db)
	return nil
}

// stop waits for the queued saves, and reports whether the queue was open.
func (c *commits) stop() bool {
	if c.queue == nil {
		return false
	}
	close(c.queue)
	<-c.drained
	c.queue = nil
	return true
}

func (c *commits) commit(insert string, wait bool, args ...any) error {
	if c.queue == nil {
		return errors.New("the file is not open for a run")
	}
	if !wait {
		c.queue <- write{insert, args, nil}
		return nil
	}
	w := write{insert, args, make(chan error, 1)}
	c.queue <- w
	return <-w.done
}

func (c *commits) drain(db *sql.DB) {
	defer close(c.drained)
	var batch []write
	var lost error
	prepared := map[string]*sql.Stmt{}
	for first := range c.queue {
		if isBusy := len(batch) >= busyBatch && first.insert != insertTrial; isBusy {
			time.Sleep(linger)
		}
		batch = c.gather(append(batch[:0], first))
		err := writeBatch(db, prepared, batch)
		// If a save that nobody waited for is lost, every later one reports that.
		for _, w := range batch {
			if w.done == nil {
				lost = cmp.Or(lost, err)
			} else {
				w.done <- cmp.Or(err, lost)
			}
		}
	}
}

// writeBatch prepares each statement on first use, since a finished run of an old format has no table of moves.
func writeBatch(db *sql.DB, prepared map[string]*sql.Stmt, batch []write) (err error) {
	for _, w := range batch {
		if prepared[w.insert] == nil {
			prepared[w.insert], err = db.Prepare(w.insert)
		}
		if err != nil {
			return err
		}
	}
	return rundb.Transact(db, func(tx *sql.Tx) error {
		inTx := map[string]*sql.Stmt{}
		for _, w := range batch {
			if inTx[w.insert] == nil {
				inTx[w.insert] = tx.Stmt(prepared[w.insert])
			}
			if _, err := inTx[w.insert].Exec(w.args...); err != nil {
				return err
			}
		}
		return nil
	})
}

// gather adds the waiting saves, and lets trials that are about to save catch up.
func (c *commits) gather(batch []write) []write {
	for runtime.Gosched(); len(c.queue) > 0 && len(batch) < largestBatch; {
		batch = append(batch, <-c.queue)
		if len(c.queue) == 0 {
			runtime.Gosched()
		}
	}
	return batch
}
