package study

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/haggle/haggle/terms"
)

const jobOffer = `conditions: [{name: a}]
games:
  - name: job
    parties: [employer, candidate]
    batna: {candidate: 25, employer: 20}
    issues:
      - name: salary
        options: [50k, 55k, 60k]
        points:
          employer: [40, 20, 0]
          candidate: {60k: 30, 55k: 15, 50k: 0}
      - name: days
        units: 2
        points: [4, [0, 9, 10]]
`

func TestAGameIsReadAndWrittenBack(t *testing.T) {
	want := terms.Game{
		Name: "job", Issues: []terms.Issue{{Name: "salary", Options: []string{"50k", "55k", "60k"}}, {Name: "days", Units: 2}},
		Parties: [2]terms.Party{
			{Name: "employer", BATNA: 20, Points: [][]float64{{40, 20, 0}, {0, 4, 8}}},
			{Name: "candidate", BATNA: 25, Points: [][]float64{{0, 15, 30}, {10, 9, 0}}},
		},
	}
	for text, pass := jobOffer, 0; pass < 2; pass++ {
		s, err := loadText(t, text)
		if err != nil {
			t.Fatal(err)
		}
		written, err := Write(s.Design, "")
		if diff := cmp.Diff(&want, s.Games["job"]); diff != "" || err != nil {
			t.Fatalf("%v %s", err, diff)
		}
		text = string(written)
	}
}

func TestABadGameIsRefusedWithItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"[40, 20, 0]", "[40, 20]", "line 10: there are 3 options and points for 2"},
		{"55k: 15, ", "", `line 11: nothing is given for the option "55k"`},
		{"55k: 15", "56k: 15", `line 11: unknown option "56k"`},
		{"          employer: [40, 20, 0]\n", "", `line 10: nothing is given for the party "employer"`},
		{"[50k, 55k, 60k]", "[$900, $1,000]", "line 8: a comma has split $1,000"},
		{"[40, 20, 0]", "[40, .nan, 0]", "line 10: expected a number"},
		{"name: days", "name: Salary", `line 12: issue Salary: the issue "Salary" is there twice`},
		{"{name: a}", "{name: a, both: {batna: 5, limit: +10%}}", `limit: this side has both "batna"`},
		{"{name: a}", "{name: a, both: {limit: +10%}, employer: {batna: 5}}", `batna: this side has both "batna"`},
		{"{name: a}", "{name: a, both: {batna: +5}}", `line 1: batna: expected the points for no deal`},
		{"{name: a}", "{name: a, both: {strategy: closer}}", `line 1: strategy: in a game of several issues: unknown strategy "closer"`},
		{"games:", "labeler: auto\ngames:", `line 2: a study with "games" takes no`},
	} {
		if _, err := loadText(t, strings.Replace(jobOffer, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
}

// lamenIssue writes a file in LAMEN's form, with the tables of a built-in issue.
func lamenIssue(g terms.Game, issue int) string {
	labels := `["` + strings.Join(g.Issues[issue].Options, `", "`) + `"]`
	text := fmt.Sprintf("name: %s\nissue_type: any\ndescriptions: [For one., For the other.]\npayoff_labels:\n  - %s\n  - %[2]s\npayoffs:\n", g.Issues[issue].Name, labels)
	for _, party := range g.Parties {
		if party.Points[issue][0] == 0 {
			text += "  - [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10]\n"
		} else {
			text += "  - [10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]\n"
		}
	}
	return text
}

func TestLAMENFiles(t *testing.T) {
	want, dir := terms.Rental()[1], t.TempDir()
	load := func(rent string) (Study, error) {
		for name, text := range map[string]string{
			"rent.yaml": rent, "sublet.yaml": lamenIssue(want, 1),
			"flat.yaml": "name: trade-off\ndescription: A flat.\nsides: [Own it., Rent it.]\nparties: [landlord, tenant]",
			"study.yaml": "conditions: [{name: a}]\ngames:\n  file: flat.yaml\n  issues:\n" +
				"    - {file: rent.yaml, weights: [2, 1]}\n    - {file: sublet.yaml, weights: {tenant: 2, landlord: 1}}",
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return Load(filepath.Join(dir, "study.yaml"), Overrides{}, quiet)
	}
	s, err := load(lamenIssue(want, 0))
	want.Setting, want.Parties[0].Brief, want.Parties[1].Brief = "A flat.", "Own it.\nFor one.\nFor one.", "Rent it.\nFor the other.\nFor the other."
	if diff := cmp.Diff(&want, s.Games["trade-off"], cmpopts.EquateApprox(0, 1e-9)); diff != "" || err != nil {
		t.Errorf("%v %s", err, diff)
	}
	nested, err := load(strings.ReplaceAll(lamenIssue(want, 0), "  - [", "  - - ["))
	if diff := cmp.Diff(s.Games, nested.Games); diff != "" || err != nil {
		t.Errorf("with stray nested lists: %v %s", err, diff)
	}
	for _, c := range [][3]string{
		{"[10, 9, ", "[9, ", "line 5: rent.yaml: line 9: there are 11 options and points for 10"},
		{`"$500"`, `"$400"`, "line 5: rent.yaml: line 6: the two sides' labels differ"},
	} {
		if _, err := load(strings.Replace(lamenIssue(want, 0), c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
}
