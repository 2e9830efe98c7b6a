package store

import (
	"database/sql"
	"errors"
	"runtime"
)

// commits gathers the saves that are waiting into one transaction, so that the
// cost of a commit is shared while each save still waits for its own.
type commits struct {
	insertCall, insertTrial *sql.Stmt
	queue                   chan write
	drained                 chan struct{}
}

type write struct {
	insert *sql.Stmt
	args   []any
	done   chan error
}

const largestBatch = 1024

func (c *commits) start(db *sql.DB) (err error) {
	c.stop()
	if _, err = db.Exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000"); err != nil {
		return err
	}
	if c.insertCall, err = db.Prepare("INSERT OR REPLACE INTO calls VALUES (?, ?, ?, ?, ?)"); err != nil {
		return err
	}
	if c.insertTrial, err = db.Prepare("INSERT OR REPLACE INTO trials VALUES (?, ?, ?, ?, ?)"); err != nil {
		return err
	}
	c.queue, c.drained = make(chan write, largestBatch), make(chan struct{})
	go c.drain(db)
	return nil
}

// stop reports whether there was anything to stop.
func (c *commits) stop() bool {
	if c.queue == nil {
		return false
	}
	close(c.queue)
	<-c.drained
	c.queue = nil
	return true
}

func (c *commits) commit(insert *sql.Stmt, args ...any) error {
	if c.queue == nil {
		return errors.New("the file is not open for a run")
	}
	w := write{insert, args, make(chan error, 1)}
	c.queue <- w
	return <-w.done
}

func (c *commits) drain(db *sql.DB) {
	defer close(c.drained)
	var batch []write
	for first := range c.queue {
		batch = c.gather(append(batch[:0], first))
		err := transact(db, func(tx *sql.Tx) error {
			for _, w := range batch {
				if _, err := tx.Stmt(w.insert).Exec(w.args...); err != nil {
					return err
				}
			}
			return nil
		})
		for _, w := range batch {
			w.done <- err
		}
	}
}

// gather adds the waiting saves, and lets trials that are about to save catch up.
func (c *commits) gather(batch []write) []write {
	for runtime.Gosched(); len(c.queue) > 0 && len(batch) < largestBatch; {
		if batch = append(batch, <-c.queue); len(c.queue) == 0 {
			runtime.Gosched()
		}
	}
	return batch
}

func transact(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // SQLite has often done so itself, and err is the cause
		return err
	}
	return tx.Commit()
}
