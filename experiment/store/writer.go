package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/plumbing/rundb"
	"github.com/haggle/haggle/internal/plumbing/version"
)

// Writer is an [experiment.Journal] on a run file. A file has one at a time.
//
// Every save is committed before it returns, so killing the process loses only
// the calls in flight. A power cut may lose the last moments too, and leaves the
// file sound.
type Writer struct {
	// NetworkDisk, if set before Begin, keeps no write-ahead log, which is unsafe on NFS or
	// Lustre. Saves are slower, and wait for readers. The file remembers it, and a shard has it always.
	NetworkDisk bool

	path   string
	unlock func() error
	db     *sql.DB
	index  index
	census census
	// day is the latest that has been recorded.
	day atomic.Value
	commits
}

var _ experiment.Journal = (*Writer)(nil)

// OpenWriter opens a run file, which is created when a design is first recorded.
// It refuses, without changing it, a file that is being written, is of a newer
// format, or is not a run file.
func OpenWriter(path string) (*Writer, error) {
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s: there is no folder %s; create it first", path, filepath.Dir(path))
	}
	if err := checkNeighbours(path); err != nil {
		return nil, err
	}
	unlock, err := lock(path)
	if err != nil {
		return nil, err
	}
	w := &Writer{path: path, unlock: unlock}
	if _, err = inspect(path); err == nil {
		w.db, err = rundb.Connect(path, "_txlock=immediate")
	}
	if err != nil {
		return nil, errors.Join(err, unlock())
	}
	return w, nil
}

// Begin implements [experiment.Journal]. A design may add repeats, conditions or
// scenarios to the stored one, and change prices and service tiers. Any other
// difference is a [*DesignError], unless nothing has been played or paid for yet.
func (w *Writer) Begin(d experiment.Design) (experiment.Progress, error) {
	holdsRun, err := checkFormat(w.db, w.path)
	if err != nil {
		return experiment.Progress{}, err
	}
	if holdsRun {
		stored, _, err := readDesign(w.db)
		if err != nil {
			return experiment.Progress{}, explain(w.path, err)
		}
		if extended, err := extend(w.path, stored, d); err == nil {
			d = extended
		} else if !w.clearIfWorthless() {
			return experiment.Progress{}, err
		}
	}
	w.index = newIndex(&d)
	if err = w.saveDesign(d, holdsRun); err == nil {
		w.census, err = takeCensus(w.db, w.index)
		// Writing to a file whose pages are damaged could lose more.
		err = cmp.Or(err, w.census.corruption)
	}
	if err == nil {
		err = w.start(w.db, w.NetworkDisk || d.Shard.Of > 0)
	}
	return w.census.Progress, explain(w.path, err)
}

// clearIfWorthless empties a run that has no finished trial and nothing paid for,
// as after a mistyped model name, and reports whether it did.
func (w *Writer) clearIfWorthless() bool {
	return rundb.Transact(w.db, func(tx *sql.Tx) error {
		var worth bool
		if err := tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM trials WHERE ending != 'fault') OR EXISTS (SELECT 1 FROM calls
			WHERE call -> 'error' IS NULL OR call -> 'bound' IS NOT NULL OR call -> '$.response.usage' IS NOT NULL)`).Scan(&worth); err != nil || worth {
			return errors.Join(err, errors.New("it holds work"))
		}
		_, err := tx.Exec("DELETE FROM trials; DELETE FROM calls")
		return err
	}) == nil
}

// saveDesign creates a file whole or not at all, and before the switch to a
// write-ahead log, so that the file alone shows whose it is.
func (w *Writer) saveDesign(d experiment.Design, exists bool) error {
	data, err := encodeDesign(d)
	if err != nil {
		return err
	}
	return rundb.Transact(w.db, func(tx *sql.Tx) error {
		if err := setFormat(tx, formatOf(data)); err != nil {
			return err
		}
		if exists {
			_, err := tx.Exec("UPDATE run SET design = ?1 WHERE design != ?1", string(data))
			return err
		}
		if _, err := tx.Exec(fmt.Sprintf("PRAGMA application_id = %d; %s", applicationID, schema)); err != nil {
			return err
		}
		_, err := tx.Exec("INSERT INTO run VALUES (?, ?)", string(data), version.String())
		return err
	})
}

// Load implements [experiment.Journal].
func (w *Writer) Load(key experiment.Key) (calls []experiment.Call, finished bool, err error) {
	p, err := w.index.place(key)
	if err != nil {
		return nil, false, err
	}
	if n := w.index.ordinal(p); !w.census.begun[n] {
		return nil, w.census.finished[n], nil
	}
	calls, err = readCalls(w.db, p)
	return calls, false, explain(w.path, err)
}

// SaveCall implements [experiment.Journal].
func (w *Writer) SaveCall(key experiment.Key, call experiment.Call) error {
	return w.save(key, w.insertCall, true, call.Seq, callRow(call))
}

// QueueCall is SaveCall without the wait. The call is committed at once, and no
// later than the next save, which reports any failure. A runner stores a reply
// so, since it saves the next request before it sends it.
func (w *Writer) QueueCall(key experiment.Key, call experiment.Call) error {
	return w.save(key, w.insertCall, false, call.Seq, callRow(call))
}

// SaveResult implements [experiment.Journal].
func (w *Writer) SaveResult(r experiment.Result) error {
	p, err := w.index.place(r.Key)
	if err != nil {
		return err
	}
	if err := w.keepDay(); err != nil {
		return explain(w.path, err)
	}
	return w.save(r.Key, w.insertTrial, true, string(r.Outcome().End), rowOf(r, w.index.design.Scenarios[p.scenario]))
}

// Result is that of a [Reader]. A runner calls it for the trial that a fork or a critic follows from.
func (w *Writer) Result(key experiment.Key) (result experiment.Result, played bool, err error) {
	result, played, err = readResult(w.db, w.index, key)
	return result, played, explain(w.path, err)
}

func (w *Writer) save(key experiment.Key, insert *sql.Stmt, wait bool, column, row any) error {
	p, err := w.index.place(key)
	if err != nil {
		return err
	}
	data, err := json.Marshal(row)
	if err == nil {
		err = w.commit(insert, wait, p.repeat, p.scenario, p.condition, column, string(data))
	}
	return explain(w.path, err)
}

// Close folds the write-ahead log into the file, and lets another writer in.
func (w *Writer) Close() error {
	if w.unlock == nil {
		return nil
	}
	if w.stop() {
		rundb.FoldLog(w.db)
	}
	err := errors.Join(explain(w.path, w.db.Close()), w.unlock())
	w.unlock = nil
	return err
}
