package command

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

const oneBike = "scenarios: [{title: bike, seller_target: 500, buyer_target: 300}]\n"

func TestALargerSampleExtendsARun(t *testing.T) {
	for name, fixture := range map[string]string{"a new run": "", "a run of the first release": "stopped-en.db"} {
		t.Run(name, func(t *testing.T) {
			s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
			if fixture != "" {
				data, err := os.ReadFile("testdata/" + fixture)
				if err != nil {
					t.Fatal(err)
				}
				s.write("run.db", string(data))
			}
			line := "run anchoring --repeats 1 --max-tokens 200 --model compat:m --out run.db --base-url " + server.URL
			s.run(line + " --sample 1")
			pilot, paid := s.run("export run.db"), len(server.Requests())
			s.run(line + " --sample 3")
			grown := s.run("export run.db")
			if n := len(server.Requests()) - paid; n != 2*3*8 || !strings.HasPrefix(grown, pilot) || strings.Count(grown, "\n") != 9 {
				t.Errorf("%d more calls, want 48; the export is now\n%.2000s", n, grown)
			}
			s.fails(line+" --sample 2", "scenarios: were 3, now 2")
		})
	}
}

func TestAForkIsAddedToAFinishedRun(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	study, line := oneBike+"conditions:\n- {name: base}\n", "run study.yaml --out run.db --model compat:m --base-url "+server.URL
	s.write("study.yaml", study)
	s.run(line)
	s.write("study.yaml", study+"- {name: 'at {fork.at}', fork: {from: base}, sweep: {fork.at: [3, 9]}}")
	s.contains(s.run(line), "unforked")
	var got []string
	for _, trial := range decodeLines[export.Trial](s, s.run("export run.db")) {
		got = append(got, fmt.Sprintf("%s: %s, %d calls, from %q", trial.Condition, trial.End, trial.Calls, trial.ForkedFrom))
	}
	want := []string{`base: agreed, 8 calls, from ""`, `at 3: agreed, 5 calls, from "base"`, `at 9: unforked, 0 calls, from "base"`}
	if diff := cmp.Diff(want, got); diff != "" || len(server.Requests()) != 13 {
		t.Errorf("%d calls: %s", len(server.Requests()), diff)
	}
}

func TestForksAndRoundsWaitForAFaultedParent(t *testing.T) {
	s := newShell(t)
	var refused atomic.Int64
	server := fakeserver.Start(t, func(n int, req fakeserver.Request) fakeserver.Reply {
		if n == 5 || n == 17 { // in the first round, and in the second
			refused.Add(1)
			return fakeserver.Reply{Status: 400, Body: `{"error":{"code":"content_filter","message":"filtered"}}`}
		}
		return fakeserver.Haggling(n, req)
	})
	s.write("study.yaml", oneBike+"conditions:\n- {name: base, critic: {advises: seller, rounds: 3}}\n- {name: fork, fork: {from: base, at: 3}}")
	line := "run study.yaml --out run.db --concurrency 1 --model compat:m --base-url " + server.URL
	if s.fails(line, "wait for it"); len(server.Requests()) != 6 {
		t.Errorf("%d calls while the parent was faulted", len(server.Requests()))
	}
	s.fails(line, "base/round2/")
	s.contains(s.run(line), "Price by round")
	// Three rounds of eight turns, two critics, and the fork's five turns.
	if n := len(server.Requests()) - int(refused.Load()); n != 3*8+2+5 {
		t.Errorf("%d replies were paid for, want 31", n)
	}
	if last := decodeLines[export.Trial](s, s.run("export run.db"))[2]; last.Round != 3 || last.Advice == "" {
		t.Errorf("%+v", last)
	}
}

func TestUtilityBearsTheCostOfDelay(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	s.write("study.yaml", oneBike+"conditions:\n- {name: base}\n- {name: costly, seller: {delay_cost: 7}}\n- {name: higher, seller: {target: +20%}}")
	out := s.run("run study.yaml --out run.db --model compat:m --base-url " + server.URL)
	s.contains(out, "net of its cost of delay", "different scales: the targets or limits in higher are not")
	// It closes at $500 after eight turns, on a scale from $360 to $500.
	seller := decodeLines[export.Trial](s, s.run("export run.db"))[1].Seller
	if seller.DelayCost != 56 || *seller.Utility != 0.6 {
		t.Errorf("cost %v, utility %v", seller.DelayCost, *seller.Utility)
	}
	s.contains(s.run("report run.db --only utility"), "0.60 n=1")
}

func TestResumeNeedsOnlyTheFile(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	s.env = []string{"OPENAI_API_KEY=provider-key", "HAGGLE_API_KEY=server-key"}
	s.fails("run anchoring --sample 2 --repeats 1 --model openai:m --price 100,100 --budget 0.5 --out run.db --base-url "+server.URL, "larger --budget")
	paid := len(server.Requests())
	s.fails("resume run.db", "a server of its own", "--base-url")
	s.fails("resume run.db --server openai:n="+server.URL, `no model "openai:n"`)
	if s.fails("resume run.db --base-url "+server.URL, "keeps its budget of $0.5"); paid == 0 || len(server.Requests()) >= 48 {
		t.Fatalf("%d calls, then %d", paid, len(server.Requests()))
	}
	moved := fakeserver.Start(t, fakeserver.Haggling)
	s.contains(s.run("resume run.db --budget 50 --server openai:m="+moved.URL), "seller_anchor")
	if sent := fmt.Sprint(moved.Requests()); strings.Contains(sent, "-key") || strings.Contains(fmt.Sprint(server.Requests()), "provider-key") {
		t.Errorf("a key went where it was not sent: %.500s", sent)
	}
	if n := len(server.Requests()) + len(moved.Requests()); n != 48 {
		t.Errorf("%d calls in all, want 48", n)
	}
}

func TestAStrangersRunGetsNoKey(t *testing.T) {
	s := newShell(t)
	theirs := fakeserver.Canned(t, fakeserver.Reply{Status: 422, Body: "not yet"}, fakeserver.Reply{Body: `{"text":"I can do $310."}`})
	s.write("study.yaml", oneBike+fmt.Sprintf("conditions: [{name: a, seller: {agent: %q}}]", theirs.URL))
	s.fails("run study.yaml --out run.db")
	s.env = []string{"OPENAI_API_KEY=provider-key", "HAGGLE_API_KEY=server-key"}
	s.contains(s.warnings("resume run.db"), "sends an agent's turns to "+theirs.URL)
	if sent := fmt.Sprint(theirs.Requests()); strings.Contains(sent, "-key") {
		t.Error(sent)
	}
}

func TestInitPrintsTheStudyThatMadeARun(t *testing.T) {
	const own = `
wording: {from: ja, conduct: "Say \"hello\": twice."}
scenarios:
- {title: "Lamp #1", currency: KWD, seller_target: "12.5", buyer_target: 8, columns: {Year built: 1974}}
- {title: 着物, currency: JPY, seller_target: 3万円, buyer_target: 20000, columns: {Year built: 昭和}}
labeler: rules
both: {temperature: 0, extra_body: {top_k: 4}}
conditions:
- {name: "yes", zone: 0.5, wording: en, seller: {instructions: From $YEAR_BUILT., target: x1.5, knows: both}, buyer: {strategy: boulware, voice: true}}`
	lines := []string{"anchoring --sample 2 --repeats 1", "zopa --setting varied_ratio_varied_zopa --shots 2 --repeats 1", "own.yaml"}
	for _, name := range []string{"deadline", "first-mover", "disclosure", "fork", "critic"} {
		lines = append(lines, name+".yaml --sample 1 --repeats 1")
	}
	for _, line := range lines {
		t.Run(line, func(t *testing.T) {
			s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
			if name, _, isFile := strings.Cut(line, ".yaml"); name == "own" {
				s.write("own.yaml", own)
			} else if isFile {
				s.write(name+".yaml", s.run("init "+name))
				s.contains(s.run("run "+line+" --out scripted.db"), "Agents: scripted")
			}
			model := " --model compat:m --base-url " + server.URL
			s.run("run " + line + " --out run.db" + model)
			s.write("elsewhere/again.yaml", s.run("init run.db"))
			if strings.Contains(s.read("elsewhere/again.yaml"), "\n  critic_input:") {
				t.Error("an unused text is printed as if it had been changed")
			}
			first := bodies(server)
			s.run("run elsewhere/again.yaml --out run.db" + model) // a resume refuses any other design
			s.run("run elsewhere/again.yaml --out again.db" + model)
			if both := bodies(server); len(both) != 2*len(first) || !slices.Equal(slices.Compact(both), slices.Compact(first)) {
				t.Errorf("the replica made other requests:\n%s", s.read("elsewhere/again.yaml"))
			}
		})
	}
}

func bodies(server *fakeserver.Server) (sorted []string) {
	for _, req := range server.Requests() {
		sorted = append(sorted, req.Body)
	}
	slices.Sort(sorted)
	return sorted
}

func TestSlipsInAGameAreReportedWithTheirLine(t *testing.T) {
	s := newShell(t)
	for condition, want := range map[string]string{
		"first: byer":                               `did you mean "buyer"?`,
		"max_turns: 1":                              "from 2",
		"fork: {from: bsae, at: 3}":                 `did you mean "base"?`,
		"fork: {from: b, at: 3}":                    "in a circle",
		"fork: {from: base, at: 20}":                "use 1 to 19",
		"fork: base":                                "{from: CONDITION, at: TURNS}",
		"critic: {advises: seller}":                 `needs "advises"`,
		"seller: {knows: limit}":                    "a zone of 1",
		"seller: {knows: limt}":                     `did you mean "limit"?`,
		"seller: {target: 10%}":                     "+10%",
		"buyer: {target: +100%}":                    "buyer's target $600",
		"buyer: {delay_cost: soon}":                 "delay_cost",
		"buyer: {instructions: It is from $YEAR.}":  "$YEAR is not one of",
		"wording: {conduct: You have $TURN_LEFT.}":  "$TURN_LEFT",
		"sweep: {zone: [1, wide]}":                  "zone",
		"opening: true, sweep: {max_turns: [2, 9]}": "opening",
	} {
		s.write("study.yaml", oneBike+"conditions:\n- {name: base}\n- {name: b, "+condition+"}")
		s.fails("run study.yaml --dry-run --model ollama:m", "study.yaml: line 4", want)
	}
}

func TestExamplesAreNotSaidToBeAtOtherPrices(t *testing.T) {
	s := newShell(t)
	out := s.run("run zopa --model ollama:m --setting same_band --shots 1 --dry-run")
	if s.contains(out, "Here are earlier negotiations"); strings.Contains(out, "not today's") {
		t.Error("in same_band the examples' prices are today's")
	}
}
