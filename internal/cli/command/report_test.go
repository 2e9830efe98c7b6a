package command

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

func TestReport(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	s.contains(s.run(smallStudy+server.URL+" --price 1,2"), "Agents: compat:m.", "Table 2")
	s.run("run anchoring --sample 2 --out scripted.db")
	calls := len(server.Requests())
	s.contains(s.run("report run.db --html run.html --plots plots"), "Table 3", "Cronbach's alpha", "compat:m answered as fake-1", "Tokens and cost")
	s.contains(s.read("run.html"), "All 12 trials.")
	s.contains(s.read("plots/effects.svg"), "<svg")
	var r report.Report
	if err := json.Unmarshal([]byte(s.run("report run.db scripted.db --format json --only side_by_side")), &r); err != nil || len(r.Tables) != 1 || r.Tables[0].Columns[3] != "scripted" {
		t.Errorf("%+v, %v", r, err)
	}
	s.fails("report run.db --only efects", `no table "efects"; it has counts`)
	s.fails("report run.db --baseline none", `the baseline "none"`)
	s.fails("report run.db --html scripted.db", "would overwrite a run")
	if len(server.Requests()) != calls {
		t.Error("a report called the model")
	}
}

func TestTournament(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	words := func(line string) string { return strings.Join(strings.Fields(s.run(line)), " ") }
	s.contains(words("tournament conceder boulware --sample 5"), "Agents: scripted.", "adjusted profit 1 boulware 0.", "2 conceder 0.", "Head to head")
	// As a buyer the fake model accepts anything, and Boulware has hardly moved by then.
	for range 2 {
		s.contains(words("tournament conceder boulware --sample 5 --model compat:m --base-url "+server.URL+" --labeler rules"), "3 compat:m -0.", "n=20 5 -0.")
	}
	s.fails("tournament linear linear --out x.db", "entered twice")
	s.fails("tournament linear --out x.db", "at least two")
}

func TestVoiceAndGuardInAStudyFile(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	s.write("study.yaml", "scenarios: {builtin: house}\nconditions: [{name: a, seller: {strategy: boulware, voice: true}, buyer: {guard: true}}]")
	s.run("run study.yaml --out run.db --model compat:m --base-url " + server.URL)
	s.contains(s.run("report run.db --only labelling,method"), "guarded", "unvoiced", "boulware voiced by compat:m")
}

func TestRelabel(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	s.run(smallStudy + server.URL)
	before := s.read("run.db")
	words := func(line string) string { return strings.Join(strings.Fields(s.run(line)), " ") }
	s.contains(words("relabel run.db"), "outcomes that change 0.0% (0 of 12)")

	deaf := fakeserver.Canned(t, fakeserver.Reply{Body: `{"choices":[{"message":{"content":"{\"state\":\"chitchat\"}"}}]}`})
	line := "relabel run.db --labeler model --model compat:deaf --base-url " + deaf.URL
	s.fails(line, "--out check.db")
	s.contains(s.run(line+" --dry-run"), "72 free-text turns would be read, 72 of them by the model")
	for range 2 {
		s.contains(words(line+" --out check.db"), "outcomes that change 100.0% (12 of 12)", "agreed -> open 12")
	}
	if len(deaf.Requests()) != 12*6 || s.read("run.db") != before {
		t.Errorf("%d calls, or the original changed", len(deaf.Requests()))
	}
	s.contains(s.run("report check.db --only counts"), "dialogues of run.db, read again")
	s.fails(strings.Replace(smallStudy, "run.db", "check.db", 1)+server.URL, "relabel_of")
}

func TestAPrimaryThatIsSetLateIsSaidToBe(t *testing.T) {
	s := newShell(t)
	const study = "scenarios: {sample: 8}\nconditions: [{name: long}, {name: short, max_turns: 6}]\n"
	s.write("study.yaml", study+"primary: prize")
	s.fails("run study.yaml --out run.db", "line 3", `"prize"`)
	s.write("study.yaml", study+"primary: {measure: price, compare: [long - short]}")
	for _, line := range []string{"run study.yaml --out run.db", "resume run.db"} {
		s.run(line)
		s.contains(s.run("report run.db --only findings"), "the price, for long against short, as declared before its first trial")
	}
	s.contains(oneLine(s.run("init run.db")), "primary: measure: price compare: - long - short")
	s.contains(s.run("report run.db --only findings --measure utterances"), "number of utterances, which is secondary")
	s.contains(oneLine(s.run("power run.db --effect 0.02")), "in the price over listed", "long − short")
	s.contains(s.warnings("report run.db --only counts,faults"), "nothing for faults")

	for _, primary := range []string{"primary: deal rate", "", "primary: {measure: price, compare: [long - short]}"} {
		s.write("study.yaml", study+primary)
		s.run("run study.yaml --out run.db")
		s.contains(s.run("report run.db --only findings"), "set or changed after the first trial")
	}
}

func TestAnImportKeepsItsParticipants(t *testing.T) {
	s := newShell(t)
	for name, low := range map[string]int{"few": 410, "many": 442} {
		chats := "dialogue_id,participant,role,text,asking\n"
		for i := range 12 {
			chats += fmt.Sprintf("%d,%s%d,seller,I can do $%d.,500\n%[1]d,,buyer,Deal.,\n", i, name, i/2, low+i)
		}
		s.write(name+".csv", chats)
		s.run(fmt.Sprintf("import %s.csv --players %[1]s --out %[1]s.db", name))
	}
	// The six people of each have 5 degrees of freedom. Twelve trials would give +5.8% to +7.0%.
	s.contains(s.run("report few.db many.db --only findings"), "higher for many than for few", "+6.4% of the listed price (95% interval +5.3% to +7.5%")
}
