// Package assessment keeps, in a run's file, what is said of its trials afterwards: a
// judge's scores and an audit's answers. Its tables are made when first needed. No
// release plays by them, so they need no new format.
package assessment

import (
	"database/sql"
	"errors"
	"fmt"

	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// Set is all the assessments that a run's file has.
type Set struct {
	Judges []*Judge
	Audits []Audit
}

// Read reads the assessments of an open run.
func Read(run *store.Reader) (a Set, err error) {
	db, err := rundb.Connect(run.Path(), rundb.ToRead)
	if err != nil {
		return a, err
	}
	defer db.Close()
	a.Judges, err = readJudges(db)
	if err == nil {
		a.Audits, err = readAudits(db)
	}
	if err != nil {
		return a, fmt.Errorf("%s: its scores or audits cannot be read: %w", run.Path(), err)
	}
	return a, nil
}

// Writer adds assessments, and keeps other writers out of the run meanwhile.
type Writer struct {
	// Run reads the trials.
	Run  *store.Reader
	lock *store.Writer
	db   *sql.DB
}

// Open opens a run that exists.
func Open(path string, onNetworkDisk bool) (_ *Writer, err error) {
	probe, err := store.OpenReader(path)
	if err == nil {
		err = probe.Close()
	}
	if err != nil {
		return nil, err
	}
	w := &Writer{}
	w.lock, err = store.OpenWriter(path)
	if err != nil {
		return nil, err
	}
	w.db, err = rundb.Connect(path, "mode=rw&_txlock=immediate")
	if err != nil {
		return nil, errors.Join(err, w.lock.Close())
	}
	err = rundb.StartWriting(w.db, onNetworkDisk)
	if err != nil {
		err = fmt.Errorf("%s cannot be written: %w", path, err)
	} else {
		w.Run, err = w.lock.Reader()
	}
	if err != nil {
		return nil, errors.Join(err, w.db.Close(), w.lock.Close())
	}
	return w, nil
}

// Close releases the file.
func (w *Writer) Close() error {
	err := w.Run.Close()
	rundb.FoldLog(w.db)
	return errors.Join(err, w.db.Close(), w.lock.Close())
}

// eachIn is [rundb.Each] for a table that may not be there.
func eachIn(db *sql.DB, table string, visit func(*sql.Rows) error, query string) error {
	if exists, err := rundb.HasTable(db, table); !exists {
		return err
	}
	return rundb.Each(db, visit, query)
}
