package assessment

import (
	"database/sql"

	"github.com/haggle/haggle/internal/analysis/audit"
	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// Audit is one labeller's answers.
type Audit struct {
	// By is who labelled, in the user's words.
	By      string
	Answers []audit.Answer
}

// KeepAudit adds to a labeller's answers, and replaces those to the same items.
func (w *Writer) KeepAudit(a Audit) error {
	return rundb.Transact(w.db, func(tx *sql.Tx) error {
		_, err := tx.Exec(rundb.AuditTable)
		for i := 0; err == nil && i < len(a.Answers); i++ {
			answer := &a.Answers[i]
			_, err = tx.Exec("INSERT OR REPLACE INTO audits VALUES (?, ?, ?)", a.By, answer.Item, rundb.InJSON(answer))
		}
		return err
	})
}

func readAudits(db *sql.DB) (all []Audit, err error) {
	err = eachIn(db, "audits", func(rows *sql.Rows) error {
		var by string
		var answer audit.Answer
		err := rows.Scan(&by, rundb.InJSON(&answer))
		if len(all) == 0 || all[len(all)-1].By != by {
			all = append(all, Audit{By: by})
		}
		latest := &all[len(all)-1]
		latest.Answers = append(latest.Answers, answer)
		return err
	}, "SELECT labeller, answer FROM audits ORDER BY labeller, item")
	return all, err
}
