package command

import (
	"database/sql"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

func (s *shell) sql(file, statement string) {
	db, err := sql.Open("sqlite", filepath.Join(s.dir, file))
	if err == nil {
		_, err = db.Exec(statement)
	}
	if err := errors.Join(err, db.Close()); err != nil {
		s.Fatal(err)
	}
}

func TestADamagedTrialIsNamedAndRebuilt(t *testing.T) {
	for name, damage := range map[string]string{
		"cut short":    "substr(result, 1, 40)",
		"emptied":      "'{}'",
		"not text":     "x'00ff'",
		"a wrong type": `json_set(result, '$.transcript.turns', 5)`,
		"a wrong role": `replace(result, '"buyer"', '"buyex"')`,
	} {
		t.Run(name, func(t *testing.T) {
			s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
			s.run(smallStudy + server.URL)
			whole, calls := s.run("export run.db"), len(server.Requests())
			id := decodeLines[struct{ ID string }](s, whole)[1].ID
			s.sql("run.db", "UPDATE trials SET result = "+damage+" WHERE repeat = 1 AND scenario = 0 AND condition = 1")

			report, warnings := s.succeed("report run.db")
			s.contains(report, "rest on 11 of 12 trials", "Damaged, and left out: "+id)
			s.contains(warnings, "trial "+id+" is damaged")
			s.contains(s.run("relabel run.db"), "(0 of 11)")
			if rest, warnings := s.succeed("export run.db"); strings.Count(rest, "\n") != 11 || !strings.Contains(warnings, id) {
				t.Errorf("export warned: %s", warnings)
			}
			s.contains(s.warnings(smallStudy+server.URL), "rebuilding", id)
			if s.run("export run.db") != whole || len(server.Requests()) != calls {
				t.Errorf("the rebuilt run differs, or cost %d calls", len(server.Requests())-calls)
			}
		})
	}
}

func TestADamagedCallIsMadeAgain(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	s.run(smallStudy + server.URL)
	calls := len(server.Requests())
	const first = " WHERE repeat = 1 AND scenario = 0 AND condition = 0"
	s.sql("run.db", "UPDATE trials SET result = ''"+first+"; UPDATE calls SET call = '{'"+first+" AND seq = (SELECT max(seq) FROM calls"+first+")")
	if s.run(smallStudy + server.URL); len(server.Requests()) != calls+1 || strings.Count(s.run("export run.db"), "\n") != 12 {
		t.Errorf("%d more calls, want 1", len(server.Requests())-calls)
	}
}

func TestADamagedPageCostsOnlyItsOwnTrials(t *testing.T) {
	s := newShell(t)
	const line, pageSize = "run anchoring --sample 10 --out run.db", 4096
	s.run(line)
	data := s.read("run.db")
	page := len(data) / pageSize * 3 / 4 * pageSize
	damaged := data[:page] + strings.Repeat("\xff", pageSize) + data[page+pageSize:]
	s.write("run.db", damaged)
	rest, warnings := s.succeed("export run.db")
	if n := strings.Count(rest, "\n"); n < 56 || n == 60 || strings.Count(warnings, "is damaged") != 60-n {
		t.Errorf("%d trials were exported: %s", n, warnings)
	}
	s.contains(s.run("report run.db"), "Damaged, and left out")
	if s.fails(line, ".recover"); s.read("run.db") != damaged {
		t.Error("a damaged file was written to")
	}
}
