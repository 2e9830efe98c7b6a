package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// DamageError is a stored trial that cannot be read. The others are not affected,
// and resuming the run rebuilds it from its stored calls.
type DamageError struct {
	Key   experiment.Key
	cause error
}

func (e *DamageError) Error() string { return fmt.Sprintf("trial %s is damaged: %v", e.Key, e.cause) }

// Unwrap returns the cause.
func (e *DamageError) Unwrap() error { return e.cause }

// storedTrial is a row of the table of trials: a result, or why it has none.
type storedTrial struct {
	experiment.Result
	place place
	err   error
}

func decodeTrial(x index, p place, ending, data []byte) storedTrial {
	var row resultRow
	err := json.Unmarshal(data, &row)
	result := row.result(x, p)
	if err == nil {
		err = checkResult(x.design, result, dialogue.End(ending))
	}
	if err != nil {
		return storedTrial{place: p, err: &DamageError{x.key(p), err}}
	}
	return storedTrial{Result: result, place: p}
}

// checkResult finds damage that has left the JSON well formed.
func checkResult(d *experiment.Design, r experiment.Result, ending dialogue.End) error {
	needsTurns := r.Fault == "" && r.Stated.End == ""
	if r.Outcome().End != ending || needsTurns && len(r.Transcript.Turns) == 0 {
		return fmt.Errorf("its turns do not lead to its stored ending, %.20q", ending)
	}
	if err := r.Scenario.Validate(); err != nil && d.ImportOf == "" && r.Game == nil {
		return fmt.Errorf("its scenario: %w", err)
	}
	for i, turn := range r.Transcript.Turns {
		switch isProposal := r.Game != nil && turn.State == dialogue.Offer; {
		case isProposal != (turn.Terms != "") || isProposal && !r.Game.Allows(r.Proposals[i]):
			return fmt.Errorf("turn %d has no proposal that fits its state and the game", i+1)
		case turn.Validate() != nil || turn.Role != dialogue.Seller && turn.Role != dialogue.Buyer:
			return fmt.Errorf("turn %d has no valid role, state and price", i+1)
		}
	}
	for _, answers := range []*[dialogue.SurveyItems]int{r.SellerSurvey, r.BuyerSurvey} {
		if answers != nil && (slices.Min(answers[:]) < 0 || slices.Max(answers[:]) > 7) {
			return errors.New("a survey answer is off the scale")
		}
	}
	if !fits(d.Questionnaire, r.SellerAnswers) || !fits(d.Questionnaire, r.BuyerAnswers) {
		return errors.New("its answers do not fit the questionnaire")
	}
	return nil
}

func fits(q *agent.Questionnaire, answers []*int) bool {
	isOffScale := func(answer *int) bool { return answer != nil && (*answer < q.Low || *answer > q.High) }
	return answers == nil || q != nil && len(answers) == len(q.Items) && !slices.ContainsFunc(answers, isOffScale)
}

func readResult(db rundb.Querier, x index, key experiment.Key) (result experiment.Result, played bool, err error) {
	p, err := x.place(key)
	if err != nil {
		return result, false, err
	}
	t, played := readTrial(db, x, p)
	return t.Result, played && t.err == nil, t.err
}

func readTrial(db rundb.Querier, x index, p place) (_ storedTrial, played bool) {
	var ending, data []byte
	row := db.QueryRow("SELECT ending, result FROM trials WHERE "+atPlace, p.repeat, p.scenario, p.condition)
	err := row.Scan(&ending, &data)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return storedTrial{}, false
	case code(err) == sqlite3.SQLITE_CORRUPT:
		return storedTrial{place: p, err: &DamageError{x.key(p), err}}, true
	case err != nil:
		return storedTrial{place: p, err: err}, true
	}
	return decodeTrial(x, p, ending, data), true
}

// eachTrial visits the stored trials in order, for as long as visit says to. A
// row whose key is damaged is passed over, and its trial counts as not played.
func eachTrial(db rundb.Querier, x index, visit func(storedTrial) bool) error {
	enough, next := errors.New("enough"), 0
	err := rundb.Each(db, func(rows *sql.Rows) error {
		var p place
		var ending, data []byte
		if rows.Scan(&p.repeat, &p.scenario, &p.condition, &ending, &data) != nil || !x.holds(p) {
			return nil //nolint:nilerr // see above
		}
		next = x.ordinal(p) + 1
		if !visit(decodeTrial(x, p, ending, data)) {
			return enough
		}
		return nil
	}, "SELECT repeat, scenario, condition, ending, result FROM trials ORDER BY repeat, scenario, condition")
	if errors.Is(err, enough) {
		return nil
	} else if code(err) != sqlite3.SQLITE_CORRUPT {
		return err
	}
	// A damaged page ends a scan, but the rows on other pages can still be looked up.
	for ; next < x.size(); next++ {
		t, played := readTrial(db, x, x.at(next))
		if _, damaged := errors.AsType[*DamageError](t.err); t.err != nil && !damaged {
			return t.err
		}
		if played && !visit(t) {
			break
		}
	}
	return nil
}

// census is how a run stands.
type census struct {
	experiment.Progress
	faulted int
	// A begun trial has calls or moves but is not finished.
	finished, begun *marks
	// corruption is set if SQLite met a damaged page.
	corruption error
}

// takeCensus bills finished trials from their results, and the others from their calls.
func takeCensus(db rundb.Querier, x index) (census, error) {
	c := census{
		Progress: experiment.Progress{Planned: x.design.Planned(), Bill: experiment.Bill{}},
		finished: &marks{}, begun: &marks{},
	}
	if err := eachTrial(db, x, func(t storedTrial) bool { c.count(x, t); return true }); err != nil {
		return c, err
	}
	query := "SELECT repeat, scenario, condition FROM calls WHERE seq = 0"
	if hasMoves, _ := rundb.HasTable(db, "moves"); hasMoves { // the query fails if that did
		query += " UNION ALL SELECT DISTINCT repeat, scenario, condition FROM moves"
	}
	var begun []place
	err := rundb.Each(db, func(rows *sql.Rows) error {
		var p place
		isTrial := rows.Scan(&p.repeat, &p.scenario, &p.condition) == nil && x.holds(p)
		if isTrial && !c.finished.has(x.ordinal(p)) && !c.begun.has(x.ordinal(p)) {
			c.begun.set(x.ordinal(p), true)
			begun = append(begun, p)
		}
		return nil
	}, query)
	for _, p := range begun {
		calls, readErr := readCalls(db, p)
		c.Bill.Add(experiment.BillOf(calls...))
		err = cmp.Or(err, readErr)
	}
	if code(err) == sqlite3.SQLITE_CORRUPT {
		c.corruption, err = err, nil
	}
	return c, err
}

func (c *census) count(x index, t storedTrial) {
	switch {
	case t.err != nil:
		c.Damaged = append(c.Damaged, x.key(t.place))
		if code(t.err) == sqlite3.SQLITE_CORRUPT {
			c.corruption = errors.Unwrap(t.err)
		}
	case t.Fault != "":
		c.faulted++
	default:
		c.finished.set(x.ordinal(t.place), true)
		c.Done++
		if t.Outcome().End == dialogue.Agreed {
			c.Deals++
		}
		c.Bill.Add(t.Bill)
	}
}
