// Package store keeps a run in one SQLite file, which needs no set-up.
//
// The file holds the design with its seed and wording, every call's reply and
// usage, each move as it is made, and every trial's result.
// It never holds a key or a server's address.
// A [Writer] is the [experiment.Journal] that fills it and resumes from it. A
// [Reader] reads it back, even while it is being written.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/haggle/haggle/internal/plumbing/rundb"
)

const applicationID = 0x68616767 // "hagg"

// Trials and calls refer to a scenario and a condition by index into the stored
// design, whose lists only ever grow at the end.
const schema = `
CREATE TABLE run (
	design  TEXT NOT NULL, -- JSON
	version TEXT NOT NULL  -- of haggle, when the run began
);
CREATE TABLE trials (
	repeat INTEGER NOT NULL, scenario INTEGER NOT NULL, condition INTEGER NOT NULL,
	ending TEXT NOT NULL,
	result TEXT NOT NULL,  -- JSON
	PRIMARY KEY (repeat, scenario, condition)
);
CREATE TABLE calls (
	repeat INTEGER NOT NULL, scenario INTEGER NOT NULL, condition INTEGER NOT NULL,
	seq    INTEGER NOT NULL,
	call   TEXT NOT NULL,  -- JSON
	PRIMARY KEY (repeat, scenario, condition, seq)
);`

// inspect makes sure, without touching it, that a file is a run we can read. It
// reports whether there is one: a missing or empty file is not a run, and not an error.
func inspect(path string) (exists bool, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	case !info.Mode().IsRegular():
		return false, fmt.Errorf("%s is not a file; name one, such as run.db", path)
	case info.Size() == 0:
		return false, nil
	}
	// SQLite must do the reading: closing the file ourselves would drop this process's locks on it.
	db, err := rundb.Connect(path, "mode=ro&immutable=1")
	if err != nil {
		return false, err
	}
	defer db.Close()
	// Mid-checkpoint, or after a crash, the file can look damaged without its log. The real connection decides.
	_, err = checkFormat(db, path)
	if code(err) == sqlite3.SQLITE_CORRUPT && hasLog(path) {
		return true, nil
	}
	return true, err
}

func hasLog(path string) bool { return fileExists(path+"-wal") || fileExists(path+"-journal") }

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// checkFormat reports whether a database holds a run, or is blank.
func checkFormat(db *sql.DB, path string) (holdsRun bool, err error) {
	var id, version, pages int
	for pragma, into := range map[string]*int{"application_id": &id, "user_version": &version, "page_count": &pages} {
		if err == nil {
			err = db.QueryRow("PRAGMA " + pragma).Scan(into)
		}
	}
	switch {
	case code(err) == sqlite3.SQLITE_NOTADB, err == nil && id != applicationID && (pages > 0 || !isEmpty(path)):
		return false, fmt.Errorf("%s is not a haggle run file; it was left as it is", path)
	case err != nil:
		return false, explain(path, err)
	case version > newestFormat:
		return false, fmt.Errorf("%s was written by a newer haggle: it has run format %d, "+
			"and this one reads up to %d; upgrade haggle", path, version, newestFormat)
	}
	return pages > 0, nil
}

func isEmpty(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() == 0
}

func code(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code() & 0xff
	}
	return 0
}

func explain(path string, err error) error {
	if _, ofOneTrial := errors.AsType[*DamageError](err); ofOneTrial {
		return fmt.Errorf("%s: %w", path, err)
	}
	switch code(err) {
	case sqlite3.SQLITE_FULL:
		return fmt.Errorf("%s: the disk is full; free some space, and the run will resume: %w", path, err)
	case sqlite3.SQLITE_IOERR:
		return fmt.Errorf("%s: the disk refused a read or write, and may be full or over quota; "+
			"mend that, and the run will resume: %w", path, err)
	case sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("%s is damaged, or an incomplete copy; "+
			"the sqlite3 program's .recover may save most of it: %w", path, err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
