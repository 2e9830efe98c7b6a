package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// The temporary tables take a shard's places to the run's, and list the trials of which the run keeps its own.
const placesSchema = `
CREATE TEMP TABLE scenarios (theirs INTEGER PRIMARY KEY, ours INTEGER NOT NULL);
CREATE TEMP TABLE conditions (theirs INTEGER PRIMARY KEY, ours INTEGER NOT NULL);
CREATE TEMP TABLE kept (
	repeat INTEGER, scenario INTEGER, condition INTEGER, PRIMARY KEY (repeat, scenario, condition));
CREATE TEMP TABLE their_moves AS SELECT * FROM moves;`

// placed selects from a shard's table, with the run's places.
// A row with a damaged key is passed over, as a reader does.
func placed(table, columns string) string {
	return fmt.Sprintf(`SELECT r.repeat AS repeat, s.ours AS scenario, c.ours AS condition, %s FROM %s r
		CROSS JOIN scenarios s ON s.theirs = r.scenario CROSS JOIN conditions c ON c.theirs = r.condition
		WHERE r.repeat BETWEEN 1 AND ?1`, columns, table)
}

// theirRows selects a shard's rows for each of the run's tables.
var theirRows = map[string]string{
	"trials": placed("shard.trials", "ending, result"), "calls": placed("shard.calls", "seq, call"),
	"moves": placed("their_moves", "turn, move"),
}

// copyMoves gives a shard of any format a table of moves. It is small, since only unfinished trials have any.
func copyMoves(tx *sql.Tx) error {
	statement := "DELETE FROM their_moves"
	hasMoves, err := shardHas(tx, "moves")
	if hasMoves {
		statement += "; INSERT INTO their_moves SELECT * FROM shard.moves"
	}
	_, copyErr := tx.Exec(statement)
	return cmp.Or(err, copyErr)
}

func shardHas(tx *sql.Tx, table string) (exists bool, _ error) {
	err := tx.QueryRow("SELECT EXISTS (SELECT 1 FROM shard.sqlite_schema WHERE name = ?)", table).Scan(&exists)
	return exists, err
}

func (m *merger) add(ctx context.Context, s source) (err error) {
	design, err := s.design()
	address, addressErr := rundb.URI(s.readable, "mode=ro")
	if err := cmp.Or(err, addressErr); err != nil {
		return err
	}
	if _, err := m.db.Exec("ATTACH ? AS shard", address); err != nil {
		return err
	}
	defer func() {
		_, detachErr := m.db.Exec("DETACH shard")
		err = cmp.Or(err, detachErr)
	}()
	return rundb.Transact(m.db, func(tx *sql.Tx) error {
		if err := cmp.Or(m.mapPlaces(tx, newIndex(&design)), copyMoves(tx)); err != nil {
			return err
		}
		if err := m.settleOverlaps(tx); err != nil {
			return err
		}
		for table, rows := range theirRows {
			query := fmt.Sprintf(`INSERT INTO main.%s SELECT * FROM (%s) t WHERE NOT EXISTS (SELECT 1 FROM kept k
				WHERE (k.repeat, k.scenario, k.condition) = (t.repeat, t.scenario, t.condition))`, table, rows)
			if _, err := tx.ExecContext(ctx, query, m.design.Repeats); err != nil {
				return err
			}
		}
		return joinSideTables(tx)
	})
}

func (m *merger) mapPlaces(tx *sql.Tx, theirs index) error {
	if _, err := tx.Exec("DELETE FROM scenarios; DELETE FROM conditions; DELETE FROM kept"); err != nil {
		return err
	}
	return cmp.Or(mapNames(tx, "scenarios", theirs.scenarios, m.index.scenarios),
		mapNames(tx, "conditions", theirs.conditions, m.index.conditions))
}

func mapNames(tx *sql.Tx, table string, theirs, ours map[string]int) error {
	places := make([]int, len(theirs))
	for name, at := range theirs {
		places[at] = ours[name]
	}
	list, _ := json.Marshal(places) // numbers always encode
	_, err := tx.Exec("INSERT INTO "+table+" SELECT key, value FROM json_each(?)", string(list))
	return err
}

// record is one file's account of a trial.
type record struct {
	ending, result sql.NullString
	calls, moves   int
}

func (v record) isFinished() bool {
	return v.ending.Valid && v.ending.String != string(experiment.Faulted)
}

// isAheadOf prefers the record that has got further. A tie is broken so that the files' order does not matter.
func (v record) isAheadOf(other record) bool {
	if v.isFinished() != other.isFinished() {
		return v.isFinished()
	}
	return cmp.Or(v.calls-other.calls, v.moves-other.moves, cmp.Compare(v.result.String, other.result.String)) > 0
}

// settleOverlaps chooses between two records of each trial that the shard and the run have both begun.
func (m *merger) settleOverlaps(tx *sql.Tx) error {
	type overlap struct{ ours, theirs place }
	var overlaps []overlap
	isOurs := func(table string) string {
		return "EXISTS (SELECT 1 FROM main." + table +
			" o WHERE (o.repeat, o.scenario, o.condition) = (r.repeat, s.ours, c.ours))"
	}
	const keys = "SELECT repeat, scenario, condition FROM "
	const begun = "(" + keys + "shard.trials UNION " + keys + "shard.calls UNION " + keys + "their_moves)"
	err := rundb.Each(tx, func(rows *sql.Rows) error {
		var o overlap
		err := rows.Scan(&o.ours.repeat, &o.ours.scenario, &o.ours.condition, &o.theirs.scenario, &o.theirs.condition)
		o.theirs.repeat = o.ours.repeat
		overlaps = append(overlaps, o)
		return err
	}, `SELECT r.repeat, s.ours, c.ours, r.scenario, r.condition FROM `+begun+` r
		CROSS JOIN scenarios s ON s.theirs = r.scenario CROSS JOIN conditions c ON c.theirs = r.condition
		WHERE `+isOurs("trials")+" OR "+isOurs("calls")+" OR "+isOurs("moves"))
	for i := 0; err == nil && i < len(overlaps); i++ {
		err = m.settle(tx, overlaps[i].ours, overlaps[i].theirs)
	}
	return err
}

func (m *merger) settle(tx *sql.Tx, at, theirPlace place) error {
	ours, ourErr := readRecord(tx, "main", "main.moves", at)
	theirs, theirErr := readRecord(tx, "shard", "their_moves", theirPlace)
	statement := "INSERT INTO kept VALUES (?1, ?2, ?3)"
	switch {
	case ourErr != nil || theirErr != nil:
		return cmp.Or(ourErr, theirErr)
	case ours.isFinished() && theirs.isFinished() && ours.result != theirs.result:
		var d diff
		d.compareJSON("", []byte(ours.result.String), []byte(theirs.result.String))
		return fmt.Errorf("it has a second result for trial %s, so its shard was played twice; leave one of the two out. "+
			"From the other to this:\n  %s", m.index.key(at), d.firstFew())
	case theirs.isAheadOf(ours):
		statement = ""
		for table := range theirRows {
			statement += "DELETE FROM main." + table + " WHERE " + atNumberedPlace + ";"
		}
	}
	_, err := tx.Exec(statement, at.repeat, at.scenario, at.condition)
	return err
}

const atNumberedPlace = "repeat = ?1 AND scenario = ?2 AND condition = ?3"

func readRecord(tx *sql.Tx, file, moves string, p place) (v record, _ error) {
	query := fmt.Sprintf(`SELECT ending, result, n, m FROM (SELECT count(*) AS n FROM %[1]s.calls WHERE %[2]s),
		(SELECT count(*) AS m FROM %[3]s WHERE %[2]s) LEFT JOIN %[1]s.trials ON %[2]s`, file, atNumberedPlace, moves)
	err := tx.QueryRow(query, p.repeat, p.scenario, p.condition).Scan(&v.ending, &v.result, &v.calls, &v.moves)
	return v, err
}

// A judge may have had another budget in each shard.
var sideTables = []struct{ name, schema, mustAgree string }{
	{"days", rundb.DayTable, "*"}, {"audits", rundb.AuditTable, "*"},
	{"judges", rundb.JudgeTables, "name, judge"}, {"scores", rundb.JudgeTables, "*"},
	{"judge_calls", rundb.JudgeTables, "*"},
}

// joinSideTables adds the rows that the run lacks, and refuses a row that differs from the run's.
func joinSideTables(tx *sql.Tx) error {
	for _, table := range sideTables {
		exists, err := shardHas(tx, table.name)
		if err == nil && !exists {
			continue
		}
		const copyRows = "%s; INSERT OR IGNORE INTO main.%s SELECT * FROM shard.%[2]s"
		const allAgree = `SELECT (SELECT count(*) FROM shard.%s) =
			(SELECT count(*) FROM (SELECT %s FROM shard.%[1]s) NATURAL CROSS JOIN main.%[1]s)`
		var agrees bool
		_, copyErr := tx.Exec(fmt.Sprintf(copyRows, table.schema, table.name))
		checkErr := tx.QueryRow(fmt.Sprintf(allAgree, table.name, table.mustAgree)).Scan(&agrees)
		if err := cmp.Or(err, copyErr, checkErr); err != nil {
			return err
		}
		if !agrees {
			return fmt.Errorf("its %s differ from another shard's under the same name", table.name)
		}
	}
	return nil
}
