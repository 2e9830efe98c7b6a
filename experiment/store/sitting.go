package store

import (
	"database/sql"
	"slices"
)

// What a run was last played with is kept in tables that are made when first
// needed. No release plays by them, so they need no new format.

// Sitting is what a resume should not lose, though it is no part of the design.
type Sitting struct {
	// Budget is in dollars, and 0 for a run that never had one.
	Budget float64
	// OwnServers has, for each server that was not a provider's own, the names of its models.
	OwnServers [][]string
}

// Sitting returns what [Writer.KeepBudget] and [Writer.KeepOwnServers] last recorded.
func (r *Reader) Sitting() (s Sitting, err error) {
	if s.Budget, err = readBudget(r.view); err == nil {
		s.OwnServers, err = readOwnServers(r.view)
	}
	return s, explain(r.path, err)
}

// KeepBudget records the run's budget in dollars, unless it is 0, and returns the
// one recorded before. A runner calls it after Begin, to notice a dropped budget.
func (w *Writer) KeepBudget(dollars float64) (previous float64, err error) {
	err = transact(w.db, func(tx *sql.Tx) error {
		if previous, err = readBudget(tx); err != nil || dollars == 0 || dollars == previous {
			return err
		}
		_, err = tx.Exec(`CREATE TABLE IF NOT EXISTS budget (dollars REAL NOT NULL);
			DELETE FROM budget; INSERT INTO budget VALUES (?)`, dollars)
		return err
	})
	return previous, explain(w.path, err)
}

// KeepOwnServers records, after Begin, which models share a server that is not
// their provider's. Its address is never stored.
func (w *Writer) KeepOwnServers(models [][]string) error {
	return explain(w.path, transact(w.db, func(tx *sql.Tx) error {
		kept, err := readOwnServers(tx)
		if err != nil || slices.EqualFunc(kept, models, slices.Equal) {
			return err
		}
		_, err = tx.Exec(`CREATE TABLE IF NOT EXISTS own_servers (server INTEGER NOT NULL, model TEXT NOT NULL);
			DELETE FROM own_servers`)
		for server, names := range models {
			for i := 0; err == nil && i < len(names); i++ {
				_, err = tx.Exec("INSERT INTO own_servers VALUES (?, ?)", server, names[i])
			}
		}
		return err
	}))
}

func hasTable(db querier, name string) (exists bool, err error) {
	err = db.QueryRow("SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?)", name).Scan(&exists)
	return exists, err
}

func readBudget(db querier) (dollars float64, err error) {
	exists, err := hasTable(db, "budget")
	if exists {
		err = db.QueryRow("SELECT coalesce(max(dollars), 0) FROM budget").Scan(&dollars)
	}
	return dollars, err
}

func readOwnServers(db querier) (models [][]string, err error) {
	if exists, err := hasTable(db, "own_servers"); !exists {
		return nil, err
	}
	latest := 0
	err = each(db, func(rows *sql.Rows) error {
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
