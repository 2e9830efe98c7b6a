package roster

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/play/movelog"
	"github.com/haggle/haggle/internal/plumbing/rundb"
	"github.com/haggle/haggle/llm"
)

// Erased is the fault of a trial whose person has been erased. Only its cost is left, so that the budget holds.
const Erased = "erased at a participant's request"

// Erase removes the people with these ids or names, and their negotiations. It returns those that it does not know.
// The run must exist, and nothing else may have it open. If it is stopped, running it again finishes the job.
func Erase(run experiment.Design, path string, ids []string) (unknown []string, err error) {
	writer, err := store.OpenWriter(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, writer.Close()) }()
	if _, err := writer.Begin(run); err != nil {
		return nil, err
	}
	r, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	people, err := r.People()
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		isKnown := false
		for _, p := range people {
			if strings.EqualFold(id, p.ID) || id == p.Name {
				isKnown, err = true, cmp.Or(err, r.erase(writer, p))
			}
		}
		if !isKnown {
			unknown = append(unknown, id)
		}
	}
	return unknown, cmp.Or(err, r.scrub())
}

func (r *Roster) erase(writer *store.Writer, p Person) error {
	if p.Trial != (experiment.Key{}) {
		if err := cmp.Or(blankTrial(writer, p.Trial), r.forgetAssessments(p.Trial)); err != nil {
			return err
		}
	}
	return rundb.Transact(r.db, func(tx *sql.Tx) error {
		_, err := tx.Exec("DELETE FROM people WHERE name = ?1; DELETE FROM bonuses WHERE name = ?1", p.Name)
		return err
	})
}

// blankTrial takes out every word of a trial, the partner's and the models' too.
func blankTrial(writer *store.Writer, key experiment.Key) error {
	reader, err := writer.Reader()
	if err != nil {
		return err
	}
	defer reader.Close()
	calls, callsErr := reader.Calls(key)
	moves, movesErr := writer.LoadMoves(key)
	err = cmp.Or(callsErr, movesErr)
	for _, call := range calls {
		call.Request, call.Error, call.Discarded = "", Erased, true
		call.Response = costOf(call.Response)
		err = cmp.Or(err, writer.SaveCall(key, call))
	}
	for _, move := range moves {
		err = cmp.Or(err, writer.SaveMove(key, movelog.Entry{Index: move.Index}, true))
	}
	blank := experiment.Result{Trial: experiment.Trial{Key: key}, Fault: Erased, Bill: experiment.BillOf(calls...)}
	return cmp.Or(err, writer.SaveResult(blank))
}

func costOf(response llm.Response) llm.Response {
	response.Text, response.Reasoning = "", ""
	return response
}

// forgetAssessments drops what judges and audits said of a trial, since a judge's reply may quote it.
func (r *Roster) forgetAssessments(key experiment.Key) error {
	const ofTrial = " WHERE condition = ?1 AND scenario = ?2 AND repeat = ?3"
	deletions := map[string]string{
		"scores": ofTrial, "judge_calls": ofTrial,
		"audits": ` WHERE answer ->> '$.trial.Condition' = ?1 AND answer ->> '$.trial.ScenarioID' = ?2
			AND answer ->> '$.trial.Repeat' = ?3`,
	}
	for table, where := range deletions {
		exists, err := rundb.HasTable(r.db, table)
		if exists {
			_, err = r.db.Exec("DELETE FROM "+table+where, key.Condition, key.ScenarioID, key.Repeat)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// scrub writes the file afresh and empties its log, since SQLite leaves deleted rows in both.
func (r *Roster) scrub() error {
	if _, err := r.db.Exec("VACUUM"); err != nil {
		return fmt.Errorf("the file could not be written afresh, and may still hold what was erased: %w", err)
	}
	var isBusy bool
	err := r.db.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&isBusy, new(int), new(int))
	if isBusy {
		return errors.New("another program is reading the run, so its log still holds what was erased; try again")
	}
	return err
}
