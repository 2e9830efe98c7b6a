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
	"github.com/haggle/haggle/internal/play/movelog"
	"github.com/haggle/haggle/internal/plumbing/rundb"
	"github.com/haggle/haggle/internal/plumbing/version"
)

// Writer is an [experiment.Journal] on a run file. A file has one writer at a time.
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
	// day is the latest day of play that has been recorded.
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
	_, err = inspect(path)
	if err == nil {
		w.db, err = rundb.Connect(path, "_txlock=immediate")
	}
	if err != nil {
		return nil, errors.Join(err, unlock())
	}
	return w, nil
}

// Begin implements [experiment.Journal]. A design may add repeats, conditions or
// scenarios to the stored one, and change its name, prices and service tiers. Any other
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
		extended, err := extend(w.path, stored, d)
		switch mayStartAfresh := err != nil || extended.Primary.Late; {
		case mayStartAfresh && w.clearIfWorthless():
		case err != nil:
			return experiment.Progress{}, err
		default:
			d = extended
		}
	}
	w.index = newIndex(&d)
	err = w.prepare(d, holdsRun)
	return w.census.Progress, explain(w.path, err)
}

func (w *Writer) prepare(d experiment.Design, holdsRun bool) (err error) {
	if err := w.saveDesign(d, holdsRun); err != nil {
		return err
	}
	w.census, err = takeCensus(w.db, w.index)
	// Writing to a file whose pages are damaged could lose more.
	if err := cmp.Or(err, w.census.corruption); err != nil {
		return err
	}
	if w.census.Done < w.census.Planned {
		if err := rundb.Transact(w.db, upgrade); err != nil {
			return err
		}
	}
	return w.start(w.db, w.NetworkDisk || d.Shard.Of > 0)
}

// clearIfWorthless empties a run that has no finished trial and nothing paid for,
// as after a mistyped model name, and reports whether it did.
func (w *Writer) clearIfWorthless() bool {
	return rundb.Transact(w.db, func(tx *sql.Tx) error {
		var worth bool
		const holdsWork = `SELECT EXISTS (SELECT 1 FROM trials WHERE ending != 'fault') OR EXISTS (SELECT 1 FROM calls
			WHERE call -> 'error' IS NULL OR call -> 'bound' IS NOT NULL OR call -> '$.response.usage' IS NOT NULL)`
		if err := tx.QueryRow(holdsWork).Scan(&worth); err != nil || worth {
			return errors.Join(err, errors.New("it holds work"))
		}
		if hasPeople, err := rundb.HasPeople(tx); err != nil || hasPeople {
			return errors.Join(err, errors.New("people have taken part"))
		}
		if err := upgrade(tx); err != nil {
			return err
		}
		_, err := tx.Exec("DELETE FROM trials; DELETE FROM calls; DELETE FROM moves")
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
		if exists {
			_, err := tx.Exec("UPDATE run SET design = ?1 WHERE design != ?1", string(data))
			return err
		}
		if _, err := tx.Exec(fmt.Sprintf("PRAGMA application_id = %d; %s", applicationID, schema)); err != nil {
			return err
		}
		_, err := tx.Exec("INSERT INTO run VALUES (?, ?)", string(data), version.String())
		return cmp.Or(err, upgrade(tx))
	})
}

// Load implements [experiment.Journal].
func (w *Writer) Load(key experiment.Key) (calls []experiment.Call, finished bool, err error) {
	p, err := w.index.place(key)
	if err != nil {
		return nil, false, err
	}
	if n := w.index.ordinal(p); !w.census.begun.has(n) {
		return nil, w.census.finished.has(n), nil
	}
	calls, err = readCalls(w.db, p)
	return calls, false, explain(w.path, err)
}

// SaveCall implements [experiment.Journal].
func (w *Writer) SaveCall(key experiment.Key, call experiment.Call) error {
	return w.save(key, insertCall, true, call.Seq, callRow(call))
}

// QueueCall is SaveCall without the wait. The call is committed at once, and no
// later than the next save, which reports any failure. A runner stores a reply
// so, since it saves the next request before it sends it.
func (w *Writer) QueueCall(key experiment.Key, call experiment.Call) error {
	return w.save(key, insertCall, false, call.Seq, callRow(call))
}

// SaveMove is for a runner, which stores each move of a trial as it is made.
// Unless it is told to wait, it commits the move as [Writer.QueueCall] does a call.
func (w *Writer) SaveMove(key experiment.Key, entry movelog.Entry, wait bool) error {
	return w.save(key, insertMove, wait, entry.Index, entry)
}

// LoadMoves is for a runner. It returns an unfinished trial's moves in order, less any that cannot be read.
func (w *Writer) LoadMoves(key experiment.Key) (moves []movelog.Entry, _ error) {
	p, err := w.index.place(key)
	if err != nil || !w.census.begun.has(w.index.ordinal(p)) {
		return nil, err
	}
	err = rundb.Each(w.db, func(rows *sql.Rows) error {
		var entry movelog.Entry
		var data []byte
		if rows.Scan(&entry.Index, &data) == nil && json.Unmarshal(data, &entry) == nil {
			moves = append(moves, entry)
		}
		return nil
	}, "SELECT turn, move FROM moves WHERE "+atPlace+" ORDER BY turn", p.repeat, p.scenario, p.condition)
	return moves, explain(w.path, err)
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
	return w.save(r.Key, insertTrial, true, string(r.Outcome().End), rowOf(r, w.index, p))
}

// Result is like [Reader.Result]. A runner calls it for the trial that a fork or a critic follows from.
func (w *Writer) Result(key experiment.Key) (result experiment.Result, played bool, err error) {
	result, played, err = readResult(w.db, w.index, key)
	return result, played, explain(w.path, err)
}

func (w *Writer) save(key experiment.Key, insert string, wait bool, column, row any) error {
	p, err := w.index.place(key)
	if err != nil {
		return err
	}
	w.census.begun.set(w.index.ordinal(p), insert != insertTrial)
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
