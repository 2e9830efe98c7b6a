package assessment

import (
	"database/sql"
	"fmt"
	"reflect"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/analysis/rubric"
	"github.com/haggle/haggle/internal/analysis/survey"
	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// Journal is the [experiment.Journal] of one judge's work.
type Journal struct {
	db    *sql.DB
	run   *store.Reader
	name  string
	judge Judge
	// scored has the trials that were scored before the judge was last stopped.
	scored map[experiment.Key]rubric.Scores
	// isReplacement is for a changed judge that had scored nothing, as after a mistyped model.
	isReplacement bool
}

// Journal refuses a judge that differs from the one whose scores stand under its name.
func (w *Writer) Journal(j Judge) (*Journal, error) {
	judges, err := readJudges(w.db)
	if err != nil {
		return nil, err
	}
	journal := &Journal{db: w.db, run: w.Run, name: j.Rubric.Name, judge: j}
	taken := survey.Measures(w.Run.Design().Questionnaire)
	for _, stored := range judges {
		if stored.Rubric.Name != j.Rubric.Name {
			taken = append(taken, stored.measures()...)
			continue
		}
		difference := stored.differenceFrom(j)
		if difference != "" && len(stored.Scores) > 0 {
			return nil, fmt.Errorf("the run has scores named %q, made with another %s; undo the change, "+
				"or keep both by giving these another --name", j.Rubric.Name, difference)
		}
		journal.scored, journal.isReplacement = stored.Scores, difference != ""
	}
	for _, m := range j.measures() {
		if slices.ContainsFunc(taken, func(other experiment.Measure) bool { return other.Name == m.Name }) {
			return nil, fmt.Errorf("the run already has a measure named %s; give these scores another --name", m.Name)
		}
	}
	return journal, nil
}

func (j *Judge) differenceFrom(other Judge) string {
	other.Sampling.ServiceTier = j.Sampling.ServiceTier
	switch {
	case !reflect.DeepEqual(j.Rubric, other.Rubric):
		return "rubric"
	case j.Model != other.Model:
		return "model, " + j.Model
	case !reflect.DeepEqual(j.Sampling, other.Sampling):
		return "setting of its model"
	}
	return ""
}

// Begin implements [experiment.Journal].
func (j *Journal) Begin(experiment.Design) (experiment.Progress, error) {
	progress := experiment.Progress{Done: len(j.scored), Bill: experiment.Bill{}}
	for key := range j.scored {
		if r, _, err := j.run.Result(key); err == nil && r.Outcome().End == dialogue.Agreed {
			progress.Deals++
		}
	}
	return progress, rundb.Transact(j.db, func(tx *sql.Tx) error {
		_, err := tx.Exec(rundb.JudgeTables)
		if err == nil && j.isReplacement {
			_, err = tx.Exec("DELETE FROM judge_calls WHERE judge = ?", j.name)
		}
		if err == nil {
			_, err = tx.Exec("INSERT INTO judges (name, judge) VALUES (?, ?) ON CONFLICT DO UPDATE SET judge = excluded.judge",
				j.name, rundb.InJSON(&j.judge))
		}
		if err != nil {
			return err
		}
		return rundb.Each(tx, func(rows *sql.Rows) error {
			var call experiment.Call
			err := rows.Scan(rundb.InJSON(&call))
			progress.Bill.Add(experiment.BillOf(call))
			return err
		}, "SELECT call FROM judge_calls WHERE judge = ?", j.name)
	})
}

// Load implements [experiment.Journal].
func (j *Journal) Load(key experiment.Key) (calls []experiment.Call, finished bool, err error) {
	if _, isScored := j.scored[key]; isScored {
		return nil, true, nil
	}
	err = rundb.Each(j.db, func(rows *sql.Rows) error {
		calls = append(calls, experiment.Call{})
		return rows.Scan(rundb.InJSON(&calls[len(calls)-1]))
	}, "SELECT call FROM judge_calls WHERE judge = ? AND condition = ? AND scenario = ? AND repeat = ? ORDER BY seq",
		j.name, key.Condition, key.ScenarioID, key.Repeat)
	return calls, false, err
}

// SaveCall implements [experiment.Journal].
func (j *Journal) SaveCall(key experiment.Key, call experiment.Call) error {
	_, err := j.db.Exec("INSERT OR REPLACE INTO judge_calls VALUES (?, ?, ?, ?, ?, ?)",
		j.name, key.Condition, key.ScenarioID, key.Repeat, call.Seq, rundb.InJSON(&call))
	return err
}

// SaveResult implements [experiment.Journal]. The trial itself is in the run already.
func (*Journal) SaveResult(experiment.Result) error { return nil }

// SaveScores finishes a trial.
func (j *Journal) SaveScores(key experiment.Key, scores rubric.Scores) error {
	_, err := j.db.Exec("INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?, ?)",
		j.name, key.Condition, key.ScenarioID, key.Repeat, rundb.InJSON(&scores))
	return err
}

// KeepBudget is that of a [store.Writer], for this judge.
func (j *Journal) KeepBudget(dollars float64) (previous float64, err error) {
	err = j.db.QueryRow("SELECT budget FROM judges WHERE name = ?", j.name).Scan(&previous)
	if err == nil && dollars > 0 {
		_, err = j.db.Exec("UPDATE judges SET budget = ? WHERE name = ?", dollars, j.name)
	}
	return previous, err
}
