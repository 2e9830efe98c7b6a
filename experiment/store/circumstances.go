package store

import (
	"cmp"
	"database/sql"
	"slices"
	"time"

	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// What a run was last played with is kept in tables that are made when first
// needed. No release plays by them, so they need no new format.

// Sitting is the circumstances in which a run was last played: what a resume should not lose,
// though it is no part of the design.
type Sitting struct {
	// Budget is in dollars, and 0 for a run that never had one.
	Budget float64
	// OwnServers has, for each server that was not a provider's own, the names of its models.
	OwnServers [][]string
	// FirstDay and LastDay are the UTC dates on which trials ended, such as "2026-12-31".
	// Each is empty if it was not recorded.
	FirstDay, LastDay string
}

// Sitting returns what [Writer.KeepBudget] and [Writer.KeepOwnServers] last recorded.
func (r *Reader) Sitting() (s Sitting, err error) {
	var budgetErr, serversErr error
	s.Budget, budgetErr = readBudget(r.view)
	s.OwnServers, serversErr = readOwnServers(r.view)
	s.FirstDay, s.LastDay, err = readDays(r.view)
	return s, explain(r.path, cmp.Or(budgetErr, serversErr, err))
}

// KeepBudget records the run's budget in dollars, unless it is 0, and returns the
// one recorded before. A runner calls it after Begin, to notice a dropped budget.
func (w *Writer) KeepBudget(dollars float64) (previous float64, err error) {
	err = rundb.Transact(w.db, func(tx *sql.Tx) error {
		previous, err = readBudget(tx)
		if err != nil || dollars == 0 || dollars == previous {
			return err
		}
		return writeBudget(tx, dollars)
	})
	return previous, explain(w.path, err)
}

func writeBudget(tx *sql.Tx, dollars float64) error {
	_, err := tx.Exec(`CREATE TABLE IF NOT EXISTS budget (dollars REAL NOT NULL);
		DELETE FROM budget; INSERT INTO budget VALUES (?)`, dollars)
	return err
}

// KeepOwnServers records, after Begin, which models share a server that is not
// their provider's. Its address is never stored.
func (w *Writer) KeepOwnServers(models [][]string) error {
	return explain(w.path, rundb.Transact(w.db, func(tx *sql.Tx) error {
		kept, err := readOwnServers(tx)
		if err != nil || slices.EqualFunc(kept, models, slices.Equal) {
			return err
		}
		return writeOwnServers(tx, models)
	}))
}

func writeOwnServers(tx *sql.Tx, models [][]string) error {
	_, err := tx.Exec(`CREATE TABLE IF NOT EXISTS own_servers (server INTEGER NOT NULL, model TEXT NOT NULL);
		DELETE FROM own_servers`)
	for server, names := range models {
		for i := 0; err == nil && i < len(names); i++ {
			_, err = tx.Exec("INSERT INTO own_servers VALUES (?, ?)", server, names[i])
		}
	}
	return err
}

// keepDay records that a trial was played today.
func (w *Writer) keepDay() error {
	today := time.Now().UTC().Format(time.DateOnly)
	if d := w.index.design; d.ImportOf != "" || d.RelabelOf != "" || w.day.Swap(today) == today {
		return nil
	}
	return rundb.Transact(w.db, func(tx *sql.Tx) error {
		dated, err := rundb.HasTable(tx, "days")
		if err == nil && !dated {
			// An empty day stands for trials that were played before any was recorded.
			_, err = tx.Exec(rundb.DayTable+"; INSERT INTO days SELECT '' WHERE ?", w.census.Done > 0)
		}
		if err == nil {
			_, err = tx.Exec("INSERT OR IGNORE INTO days VALUES (?)", today)
		}
		return err
	})
}

func readDays(db rundb.Querier) (first, last string, err error) {
	exists, err := rundb.HasTable(db, "days")
	if exists {
		err = db.QueryRow("SELECT coalesce(min(day), ''), coalesce(max(day), '') FROM days").Scan(&first, &last)
	}
	return first, last, err
}

func readBudget(db rundb.Querier) (dollars float64, err error) {
	exists, err := rundb.HasTable(db, "budget")
	if exists {
		err = db.QueryRow("SELECT coalesce(max(dollars), 0) FROM budget").Scan(&dollars)
	}
	return dollars, err
}

func readOwnServers(db rundb.Querier) (models [][]string, err error) {
	if exists, err := rundb.HasTable(db, "own_servers"); !exists {
		return nil, err
	}
	latest := 0
	err = rundb.Each(db, func(rows *sql.Rows) error {
		var server int
		var name string
		err := rows.Scan(&server, &name)
		if models == nil || server != latest {
			models, latest = append(models, nil), server
		}
		models[len(models)-1] = append(models[len(models)-1], name)
		return err
	}, "SELECT server, model FROM own_servers ORDER BY rowid")
	return models, err
}
