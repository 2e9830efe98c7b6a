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
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: options + "&_pragma=busy_timeout(10000)",
	}
	db, err := sql.Open("sqlite", address.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

// ToRead is not mode=ro: that could neither recover from a crash nor tidy its log files away.
const ToRead = "mode=rw&_pragma=query_only(1)"

// StartLog lets the file be read while it is written.
func StartLog(db *sql.DB) error {
	_, err := db.Exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000")
	return err
}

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

// HasTable is for the tables that are made when first needed.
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
