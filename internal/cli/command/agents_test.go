package command

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

func TestAnAgentOverHTTP(t *testing.T) {
	s := newShell(t)
	s.env = []string{"HAGGLE_API_KEY=a-secret-key"}
	model := fakeserver.Start(t, fakeserver.Haggling)
	// Its third turn is refused once, which faults the trial.
	own := fakeserver.Start(t, func(n int, _ fakeserver.Request) fakeserver.Reply {
		if n == 2 {
			return fakeserver.Reply{Status: 422, Body: "I am confused"}
		}
		return fakeserver.Reply{Body: `{"text":"I can do $470.","reasoning":"Hold."}`}
	})
	s.write("study.yaml", fmt.Sprintf(`
scenarios: [{title: bike, seller_target: 500, buyer_target: 361, seller_limit: 400, buyer_limit: 483}]
tables: [counts, method]
conditions: [{name: mine, seller: {agent: %q}}]`, own.URL))
	command := "run study.yaml --out run.db --price 1,1 --budget 1 --model compat:m --base-url " + model.URL
	s.contains(s.run(command+" --dry-run"), "buyer, compat:m")
	s.fails(command, "sends an agent's turns to", "I am confused")
	if out := s.run(command); !strings.Contains(out, "Method") || strings.Contains(out, "Utility") {
		t.Errorf("the study's own tables were not shown:\n%s", out)
	}
	trial := decodeLines[export.Trial](s, s.run("export run.db"))[0]
	if trial.Deal == nil || *trial.Deal != 470 || trial.Seller.Agent != own.URL || trial.Turns[0].Reasoning != "Hold." ||
		trial.Calls != len(model.Requests()) || trial.Cost == nil {
		t.Errorf("%+v", trial)
	}
	if asked := len(own.Requests()); asked != (len(trial.Turns)+1)/2+1 {
		t.Errorf("it was asked %d times in %d turns", asked, len(trial.Turns))
	}
	for _, req := range own.Requests() {
		if sent := fmt.Sprint(req.Header, req.Body); strings.Contains(sent, "a-secret-key") || strings.Contains(req.Body, "483") {
			t.Errorf("it was sent %s", sent)
		}
	}
}

func TestSlipsInAgentsAndTables(t *testing.T) {
	s := newShell(t)
	for study, want := range map[string]string{
		"conditions: [{name: a, seller: {agent: mine}}]":                    "line 1",
		"conditions: [{name: a, seller: {agent: 'http://u:p@127.0.0.1/'}}]": "no password",
		"tables: [efects]\nconditions: [{name: a}]":                         `did you mean "effects"?`,
		"players: [{strategy: linear}, {strategy: linear}]":                 "entered twice",
	} {
		s.write("study.yaml", study)
		s.fails("run study.yaml --dry-run", want)
	}
}

func TestOneModelUnderTwoPrompts(t *testing.T) {
	s := newShell(t)
	server := fakeserver.Start(t, fakeserver.Haggling)
	s.write("cup.yaml", `
name: spring cup
players:
  - {name: firm, instructions: Never budge.}
  - {name: kind, instructions: Be generous.}
  - {strategy: linear}`)
	out := s.run("run cup.yaml --sample 1 --out cup.db --model compat:m --base-url " + server.URL)
	s.contains(out, "Ranking", "firm", "kind", "linear")
	s.contains(fmt.Sprint(server.Requests()), "Never budge.", "Be generous.", "The least you can accept")
}

func TestATournamentOfStrategiesGainsAModel(t *testing.T) {
	s := newShell(t)
	server := fakeserver.Start(t, fakeserver.Haggling)
	s.run("tournament linear boulware --sample 1")
	s.contains(s.warnings("tournament linear boulware --sample 1 --model compat:m --base-url "+server.URL), "2 of 6 trials are already done")
}

func TestNothingHangsOnAStudysName(t *testing.T) {
	s := newShell(t)
	tables := func(name, study string) string {
		s.write(name+".yaml", study)
		s.run("run " + name + ".yaml --sample 2 --out " + name + ".db")
		out, _, _ := strings.Cut(s.run("report "+name+".db"), "\nMethod")
		return out
	}
	builtin := s.run("init anchoring")
	want := tables("a", builtin)
	if got := tables("b", strings.Replace(builtin, "name: anchoring", "name: tournament", 1)); got != want || !strings.Contains(got, "Table 2") {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestThePythonAgent(t *testing.T) {
	s := newShell(t)
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip(err)
	}
	python := exec.CommandContext(t.Context(), "python3", "-B", "../../../examples/python/agent.py", "0")
	out, err := python.StdoutPipe()
	if err != nil || python.Start() != nil {
		t.Fatal("it did not start: ", err)
	}
	t.Cleanup(func() { _ = python.Wait() }) // the test's end kills it
	url, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	s.contains(s.run("tournament --sample 3 linear "+url), "Ranking", strings.TrimSpace(url))
	for _, trial := range decodeLines[export.Trial](s, s.run("export tournament.db")) {
		if trial.End != "agreed" || trial.Seller.BeyondLimit || trial.Buyer.BeyondLimit {
			t.Errorf("%+v", trial)
		}
	}
}
