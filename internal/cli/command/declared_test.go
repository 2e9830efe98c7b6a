package command

import (
	"strings"
	"testing"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
)

func TestMovesIsAnAxisAndAFlag(t *testing.T) {
	s := newShell(t)
	server := fakeserver.Start(t, fakeserver.Haggling)
	model := " --sample 1 --labeler model --model compat:m --base-url " + server.URL
	s.write("study.yaml", `conditions: [{name: a, sweep: {both.moves: [prose, declared]}}]`)
	s.run("run study.yaml --out run.db" + model)
	for _, trial := range decodeLines[export.Trial](s, s.run("export run.db")) {
		want := map[string]string{"a/prose": "model", "a/declared": "speaker"}[trial.Condition]
		if trial.Deal == nil || trial.Turns[0].Labeler != want || want == "speaker" && trial.Calls != len(trial.Turns) {
			t.Errorf("%+v", trial)
		}
	}
	s.contains(s.run("init run.db"), "moves: declared")
	s.fails("run study.yaml --moves prose --dry-run"+model, "--moves would undo")
	s.write("bare.yaml", `conditions: [{name: a, prices_only: true, both: {moves: declared}}]`)
	s.fails("run bare.yaml --dry-run"+model, "a form of its own")

	s.run("run anchoring --repeats 1 --moves declared --out paper.db" + model)
	s.contains(s.run("report paper.db --only method"), "declaring its moves", "none: every move was declared")
	s.fails("relabel paper.db", "nothing is left to read again")
	s.fails("run anchoring --repeats 1 --out paper.db"+model, "moves")
	s.write("slip.yaml", `conditions: [{name: a, both: {moves: declare}}]`)
	s.fails("run slip.yaml --dry-run", `did you mean "declared"?`)
}

func TestOnlyThePapersAndTheNamedGamesKeepProse(t *testing.T) {
	s := newShell(t)
	const dryRun = " --dry-run --sample 1 --model compat:m --base-url http://127.0.0.1:1/v1"
	declares := func(study string) bool { return strings.Contains(s.run("run "+study+dryRun), `"act":"ACT"`) }
	for _, name := range studyNames() {
		s.write("study.yaml", s.run("init "+name))
		if isPaper := name == "anchoring" || name == "zopa"; declares("study.yaml") == isPaper {
			t.Errorf("the file of %s is in the wrong form", name)
		}
	}
	if declares("campsite") || !declares("campsite --moves declared") {
		t.Error("campsite by name must declare only when told to")
	}
}

func TestAReportCountsWordsThatDisagree(t *testing.T) {
	s := newShell(t)
	server := fakeserver.Start(t, func(int, fakeserver.Request) fakeserver.Reply {
		const slip = `{"act":"offer","price":5,"message":"I can do $470."}`
		return fakeserver.Completion(llm.Response{Text: slip, Usage: &llm.Usage{Input: 300, Output: 20}})
	})
	s.write("study.yaml", `
scenarios: [{title: bike, seller_target: 500, buyer_target: 360}]
conditions: [{name: slips, seller: {moves: declared}, buyer: {strategy: linear}}]`)
	s.run("run study.yaml --out run.db --model compat:m --base-url " + server.URL)
	s.contains(strings.Join(strings.Fields(s.run("report run.db")), " "), "even after a second try: 1 turn in slips", "words_disagree")
}
