// Package rundb is the SQLite plumbing that a run file's tables share.
package rundb

import (
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// Connect opens a file on one connection. options is a URL's query.
func Connect(path, options string) (*sql.DB, error) {
	address, err := URI(path, options+"&_pragma=busy_timeout(10000)")
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", address)
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// URI names a file to SQLite.
func URI(path, options string) (string, error) {
	absolute, err := filepath.Abs(path)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: options}
	return address.String(), err
}

// ToRead has the options for a reader. With mode=ro, it could neither recover from a crash nor tidy its logs away.
const ToRead = "mode=rw&_pragma=query_only(1)"

// StartWriting lets the file be read while it is written, unless it is or ever was
// on a network disk. A write-ahead log needs memory that all users of the file share,
// so there each commit goes through a rollback journal, is synced, and waits for any reader.
func StartWriting(db *sql.DB, onNetworkDisk bool) error {
	wasThere, err := HasTable(db, "network_disk")
	switch {
	case err != nil:
	case onNetworkDisk || wasThere:
		const journalled = "PRAGMA journal_mode = DELETE; PRAGMA synchronous = EXTRA; PRAGMA busy_timeout = 900000; "
		_, err = db.Exec(journalled + MarkNetworkDisk)
	default:
		_, err = db.Exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000")
	}
	return err
}

// MarkNetworkDisk makes the table whose presence says that the file has been on a network disk.
const MarkNetworkDisk = "CREATE TABLE IF NOT EXISTS network_disk (unused)"

// FoldLog makes the file readable even from a read-only folder. It fails while a
// reader has the file open or the disk is full, and then loses nothing.
func FoldLog(db *sql.DB) {
	_, _ = db.Exec("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
}

// Querier is a database or a transaction.
type Querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
	QueryRow(query string, args ...any) *sql.Row
}

// Each runs a query and calls visit on every row.
func Each(db Querier, visit func(*sql.Rows) error, query string, args ...any) error {
	rows, err := db.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// HasTable reports whether a table exists. Some are made only when first needed.
func HasTable(db Querier, name string) (exists bool, err error) {
	err = db.QueryRow("SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?)", name).Scan(&exists)
	return exists, err
}

// Transact commits all of work, or none.
func Transact(db *sql.DB, work func(*sql.Tx) error) error {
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
