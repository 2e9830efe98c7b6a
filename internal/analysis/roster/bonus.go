package roster

import (
	"database/sql"
	"slices"

	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// NewBonusList makes a list of those who have finished with a bonus, and are on no list yet.
// It returns the number of the latest list, from 1, which is an earlier one's if nobody is due.
func (r *Roster) NewBonusList() (latest int, due []Person, err error) {
	err = rundb.Transact(r.db, func(tx *sql.Tx) error {
		if err := tx.QueryRow("SELECT coalesce(max(list), 0) FROM bonuses").Scan(&latest); err != nil {
			return err
		}
		due, err = queryPeople(tx, "WHERE name NOT IN (SELECT name FROM bonuses) ORDER BY rowid")
		due = slices.DeleteFunc(due, func(p Person) bool { return p.Stage != Done || p.Bonus <= 0 })
		if len(due) > 0 {
			latest++
		}
		for i := 0; err == nil && i < len(due); i++ {
			_, err = tx.Exec("INSERT INTO bonuses VALUES (?, ?)", due[i].Name, latest)
		}
		return err
	})
	return latest, due, err
}

// BonusList returns the people on an earlier list.
func (r *Roster) BonusList(number int) ([]Person, error) {
	return queryPeople(r.db, "WHERE name IN (SELECT name FROM bonuses WHERE list = ?) ORDER BY rowid", number)
}
