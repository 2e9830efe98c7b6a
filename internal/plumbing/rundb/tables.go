package rundb

// These tables are made when first needed. They go by names, and not by places in the
// design, so a merge joins them as they are.

// JudgeTables creates the tables judges, scores and judge_calls.
const JudgeTables = `
CREATE TABLE IF NOT EXISTS judges (
	name   TEXT PRIMARY KEY,
	judge  TEXT NOT NULL, -- JSON
	budget REAL NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS scores (
	judge TEXT NOT NULL, condition TEXT NOT NULL, scenario TEXT NOT NULL, repeat INTEGER NOT NULL,
	scores TEXT NOT NULL, -- JSON
	PRIMARY KEY (judge, condition, scenario, repeat)
);
CREATE TABLE IF NOT EXISTS judge_calls (
	judge TEXT NOT NULL, condition TEXT NOT NULL, scenario TEXT NOT NULL, repeat INTEGER NOT NULL,
	seq  INTEGER NOT NULL,
	call TEXT NOT NULL,   -- JSON
	PRIMARY KEY (judge, condition, scenario, repeat, seq)
);`

// AuditTable creates the table audits.
const AuditTable = `
CREATE TABLE IF NOT EXISTS audits (
	labeller TEXT NOT NULL, item TEXT NOT NULL,
	answer TEXT NOT NULL, -- JSON
	PRIMARY KEY (labeller, item)
)`

// DayTable creates the table days.
const DayTable = "CREATE TABLE IF NOT EXISTS days (day TEXT PRIMARY KEY)"

// PeopleTables creates the tables of a study with people.
const PeopleTables = `
CREATE TABLE IF NOT EXISTS people (
	name   TEXT PRIMARY KEY,
	person TEXT NOT NULL -- JSON
);
CREATE TABLE IF NOT EXISTS venue (venue TEXT NOT NULL); -- JSON
CREATE TABLE IF NOT EXISTS bonuses (name TEXT PRIMARY KEY, list INTEGER NOT NULL)`

// HasPeople reports whether anyone has been assigned to a condition of a run.
func HasPeople(db Querier) (has bool, err error) {
	has, err = HasTable(db, "people")
	if has {
		err = db.QueryRow("SELECT EXISTS (SELECT 1 FROM people WHERE person -> 'condition' IS NOT NULL)").Scan(&has)
	}
	return has, err
}

// LastRepeat returns the highest repeat of which a run has anything, or 0.
func LastRepeat(path string) (last int, err error) {
	db, err := Connect(path, ToRead)
	if err != nil {
		return 0, err
	}
	defer db.Close()
	const query = `SELECT max(coalesce((SELECT max(repeat) FROM trials), 0), coalesce((SELECT max(repeat) FROM calls), 0))`
	err = db.QueryRow(query).Scan(&last)
	return last, err
}
