package store

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/prompt"
)

// Format 3 adds the table of moves, and has the terms of an offer in its turn.
// Formats 1 and 2 are read as they are, and become format 3 when there is more to play.
const newestFormat = 3

// The trigger drops a trial's moves once its result has them all.
const movesSchema = `
CREATE TABLE IF NOT EXISTS moves (
	repeat INTEGER NOT NULL, scenario INTEGER NOT NULL, condition INTEGER NOT NULL,
	turn INTEGER NOT NULL,
	move TEXT NOT NULL,    -- JSON
	PRIMARY KEY (repeat, scenario, condition, turn)
) WITHOUT ROWID;
CREATE TRIGGER IF NOT EXISTS finish_trial AFTER INSERT ON trials WHEN NEW.ending != 'fault' BEGIN
	DELETE FROM moves WHERE repeat = NEW.repeat AND scenario = NEW.scenario AND condition = NEW.condition;
END;`

// upgrade gives a file with the tables of format 1 or 2 the newest format.
func upgrade(tx *sql.Tx) error {
	var format int
	if err := tx.QueryRow("PRAGMA user_version").Scan(&format); err != nil || format == newestFormat {
		return err
	}
	_, err := tx.Exec(fmt.Sprintf("%s PRAGMA user_version = %d", movesSchema, newestFormat))
	return err
}

// decodeDesign never ignores a key: that would play another experiment under this one's name.
func decodeDesign(data []byte) (d experiment.Design, err error) {
	stored := storedDesign{Design: &d}
	err = decodeStrictly(data, &stored)
	// encoding/json has no type for this error.
	if key, unknown := strings.CutPrefix(fmt.Sprint(err), "json: unknown field "); unknown {
		return d, fmt.Errorf("it was written by a newer haggle: its design has %s, which this one does not know; "+
			"upgrade haggle", key)
	}
	known := prompt.Wording{}.Texts()
	names := slices.Collect(maps.Keys(stored.Wording))
	for _, c := range d.Conditions {
		names = slices.AppendSeq(names, maps.Keys(c.Wording))
	}
	for _, name := range names {
		if _, ok := known[name]; !ok {
			return d, fmt.Errorf("it was written by a newer haggle: its wording has %q, "+
				"which this one does not know; upgrade haggle", name)
		}
	}
	if err == nil {
		d.Wording, err = stored.wording()
	}
	if err == nil {
		err = d.Validate()
	}
	if err != nil && !errors.Is(err, bench.ErrVersion) {
		return d, fmt.Errorf("the stored design is damaged: %w", err)
	}
	return d, err
}

func decodeStrictly[T any](data []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
