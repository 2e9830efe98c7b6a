package store

import (
	"database/sql"
	"errors"
	"fmt"
	"iter"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// Reader reads a run file as it stood when it was opened. It changes nothing.
type Reader struct {
	path string
	db   *sql.DB
	// view is a transaction, unless the reader belongs to a [Writer].
	view    rundb.Querier
	index   index
	version string
}

// OpenReader opens a run file, finished or not.
func OpenReader(path string) (*Reader, error) { return openReader(path, true) }

// Reader opens a reader that sees the file as it changes, and so never holds up a save.
func (w *Writer) Reader() (*Reader, error) { return openReader(w.path, false) }

func openReader(path string, asItStands bool) (*Reader, error) {
	exists, err := inspect(path)
	if err != nil {
		return nil, err
	}
	if !exists {
		return nil, fmt.Errorf("there is no run at %s", path)
	}
	r := &Reader{path: path}
	r.db, err = rundb.Connect(path, rundb.ToRead)
	if err != nil {
		return nil, err
	}
	if _, err := checkFormat(r.db, path); err != nil {
		return nil, errors.Join(err, r.db.Close())
	}
	if asItStands {
		r.view, err = r.db.Begin()
	} else {
		r.view = r.db
		r.db.SetMaxOpenConns(0) // Calls may be asked for in the midst of Results
	}
	if err != nil {
		return nil, errors.Join(explain(path, err), r.db.Close())
	}
	design, version, err := readDesign(r.view)
	if err != nil {
		return nil, errors.Join(explain(path, err), r.Close())
	}
	r.index, r.version = newIndex(&design), version
	return r, nil
}

// Design returns the stored design.
func (r *Reader) Design() experiment.Design { return *r.index.design }

// Path returns the path by which the file was opened.
func (r *Reader) Path() string { return r.path }

// Version returns the version of haggle that began the run.
func (r *Reader) Version() string { return r.version }

// Progress returns how the run stands. Its bill includes unfinished and damaged trials.
func (r *Reader) Progress() (experiment.Progress, error) {
	c, err := takeCensus(r.view, r.index)
	c.Faults = c.faulted
	return c.Progress, explain(r.path, err)
}

// Results yields the finished and the faulted trials one at a time, by repeat,
// then scenario, then condition. After a [*DamageError] it goes on to the next
// trial. Any other error ends the sequence.
func (r *Reader) Results() iter.Seq2[experiment.Result, error] {
	return func(yield func(experiment.Result, error) bool) {
		err := eachTrial(r.view, r.index, func(t storedTrial) bool { return yield(t.Result, explain(r.path, t.err)) })
		if err != nil {
			yield(experiment.Result{}, explain(r.path, err))
		}
	}
}

// Result returns one trial, and whether it has been played. It is safe for concurrent use.
func (r *Reader) Result(key experiment.Key) (result experiment.Result, played bool, err error) {
	result, played, err = readResult(r.view, r.index, key)
	return result, played, explain(r.path, err)
}

// Calls returns every attempt made for a trial, in order.
func (r *Reader) Calls(key experiment.Key) ([]experiment.Call, error) {
	p, err := r.index.place(key)
	if err != nil {
		return nil, err
	}
	calls, err := readCalls(r.view, p)
	return calls, explain(r.path, err)
}

// Close releases the file.
func (r *Reader) Close() error {
	if tx, isOne := r.view.(*sql.Tx); isOne {
		_ = tx.Rollback() // nothing was written
	}
	return r.db.Close()
}
