package assessment

import (
	"database/sql"
	"fmt"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/rubric"
	"github.com/haggle/haggle/internal/plumbing/rundb"
	"github.com/haggle/haggle/llm"
)

// Judge is a model with a rubric, and the scores that it gave.
type Judge struct {
	Rubric   rubric.Rubric `json:"rubric"`
	Model    string        `json:"model"`
	Sampling llm.Sampling  `json:"sampling"`

	Scores map[experiment.Key]rubric.Scores `json:"-"`
}

func readJudges(db *sql.DB) (judges []*Judge, err error) {
	byName := map[string]*Judge{}
	err = eachIn(db, "judges", func(rows *sql.Rows) error {
		j := &Judge{Scores: map[experiment.Key]rubric.Scores{}}
		err := rows.Scan(rundb.InJSON(j))
		byName[j.Rubric.Name], judges = j, append(judges, j)
		return err
	}, "SELECT judge FROM judges ORDER BY rowid")
	if err != nil {
		return nil, err
	}
	return judges, eachIn(db, "scores", func(rows *sql.Rows) error {
		var name string
		var key experiment.Key
		var scores rubric.Scores
		if err := rows.Scan(&name, &key.Condition, &key.ScenarioID, &key.Repeat, rundb.InJSON(&scores)); err != nil {
			return err
		}
		if j := byName[name]; j == nil || !j.Rubric.Fits(scores) {
			return fmt.Errorf("the scores of trial %s do not fit the rubric %q", key, name)
		}
		byName[name].Scores[key] = scores
		return nil
	}, "SELECT judge, condition, scenario, repeat, scores FROM scores")
}

// Measures returns one for each criterion, named as in "manner_warmth". Where turns
// were scored it has each side's mean instead, as in "manner_warmth_buyer".
func (a Set) Measures() (all []experiment.Measure) {
	for _, j := range a.Judges {
		all = append(all, j.measures()...)
	}
	return all
}

func (j *Judge) measures() (all []experiment.Measure) {
	for c, name := range j.Rubric.ScoreNames() {
		if !j.Rubric.PerTurn {
			all = append(all, experiment.Measure{Name: name, Of: j.ofDialogue(c)})
			continue
		}
		for _, role := range []dialogue.Role{dialogue.Seller, dialogue.Buyer} {
			all = append(all, experiment.Measure{Name: name + "_" + string(role), Of: j.ofTurns(c, role)})
		}
	}
	return all
}

func (j *Judge) ofDialogue(criterion int) func(experiment.Result) (float64, bool) {
	return func(r experiment.Result) (float64, bool) {
		if scores := j.Scores[r.Key]; len(scores) == 1 {
			return float64(scores[0][criterion]), true
		}
		return 0, false
	}
}

func (j *Judge) ofTurns(criterion int, role dialogue.Role) func(experiment.Result) (float64, bool) {
	return func(r experiment.Result) (float64, bool) {
		sum, n, turns := 0, 0, r.Transcript.Turns
		for i, scores := range j.Scores[r.Key] {
			if i < len(turns) && turns[i].Role == role {
				sum, n = sum+scores[criterion], n+1
			}
		}
		return float64(sum) / float64(n), n > 0
	}
}

// TurnScores returns those of one turn by name, with nil for any that it lacks.
func (a Set) TurnScores(key experiment.Key, turn int) (byName map[string]*float64) {
	for _, j := range a.Judges {
		if !j.Rubric.PerTurn {
			continue
		}
		if byName == nil {
			byName = map[string]*float64{}
		}
		for c, name := range j.Rubric.ScoreNames() {
			byName[name] = nil
			if turn < len(j.Scores[key]) {
				byName[name] = new(float64(j.Scores[key][turn][c]))
			}
		}
	}
	return byName
}
