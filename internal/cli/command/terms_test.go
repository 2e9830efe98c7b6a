package command

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/terms"
)

const picnic = `games:
  name: secret name
  parties: [ann, bob]
  briefs: [Ann is thirsty., Bob is hungry.]
  batna: [3, 4]
  issues:
    - {name: buns, units: 2, points: [1, 71]}
    - {name: tea, options: [weak, strong], points: [[0, 53], [2, 0]]}
`

// picnicker proposes from its own seat, and accepts at its second chance as bob.
func picnicker(req llm.Request) string {
	switch last := req.Messages[len(req.Messages)-1].Text; {
	case strings.Contains(last, "from 1 to 7"):
		return fakeserver.Haggle(req).Text
	case strings.Contains(req.System, "You are the ann"):
		return "For me, tea. <proposal>buns: I get 0, you get 2; tea: strong</proposal>"
	case len(req.Messages) == 1:
		return "<proposal>buns: I get 2, you get 0</proposal>"
	case strings.Contains(last, "leaves out tea"):
		return "Sorry. <proposal>buns: I get 2, you get 0; tea: weak</proposal>"
	}
	return "Fine.\n<accept/>"
}

func saying(text func(llm.Request) string) func(int, fakeserver.Request) fakeserver.Reply {
	return func(_ int, req fakeserver.Request) fakeserver.Reply {
		return fakeserver.Completion(llm.Response{Text: text(fakeserver.Chat(req.Body)), Usage: &llm.Usage{Input: 9, Output: 9}})
	}
}

func TestModelsPlayAGame(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, saying(picnicker))
	s.write("study.yaml", picnic+`survey: true
both: {persona: random}
conditions:
  - name: plain
    seller: {instructions: ["As $ROLE you have $TURNS_LEFT turns."]}
  - {name: forked, fork: {from: plain, at: 3}}`)
	line := "run study.yaml --model compat:m --out run.db --base-url " + server.URL
	s.contains(s.run(line+" --dry-run"), "<proposal>buns: ann NUMBER, bob NUMBER; tea: OPTION</proposal>")
	s.contains(s.run(line), "ann points", "Pareto-optimal rate")
	trials := decodeLines[export.Trial](s, s.run("export run.db"))
	for _, trial := range trials {
		want := export.Settlement{Terms: map[string]string{"buns": "ann 0, bob 2", "tea": "strong"}, Points: &[2]float64{53, 142}, ParetoOptimal: new(true), Game: trial.Game}
		if diff := cmp.Diff(&want, trial.Settlement); diff != "" || trial.End != dialogue.Agreed || trial.Buyer.Satisfaction == nil {
			t.Errorf("%s ended %s: %s", trial.ID, trial.End, diff)
		}
		s.contains(fmt.Sprint(trial.Turns[1]), "Sorry. <proposal>buns: ann 0, bob 2; tea: weak</proposal>", "asked_again", "Not sent")
	}
	for _, req := range server.Requests() {
		isAnn := strings.Contains(req.Body, "You are the ann")
		knows := [4]bool{strings.Contains(req.Body, "(points: 53)"), strings.Contains(req.Body, "thirsty"), !strings.Contains(req.Body, "adds 71 to their points"), !strings.Contains(req.Body, "hungry")}
		if knows != [4]bool{isAnn, isAnn, isAnn, isAnn} || strings.Contains(req.Body, "secret name") || isAnn && strings.Contains(req.Body, "leaves out") {
			t.Errorf("a side saw what it should not: %s", req.Body)
		}
	}
	s.contains(fmt.Sprint(server.Requests()), "As ann you have 10 turns", "Your personality", "That scores you 142")

	s.write("again.yaml", s.run("init run.db"))
	s.run(strings.Replace(line, "study.yaml", "again.yaml", 1))
	s.run("resume run.db --base-url " + server.URL)
	if n := len(server.Requests()); n != 5+2+1+2 || len(trials) != 2 {
		t.Errorf("%d calls for %d trials", n, len(trials))
	}
	s.write("again.yaml", strings.Replace(s.read("again.yaml"), "53", "54", 1))
	s.fails(strings.Replace(line, "study.yaml", "again.yaml", 1), "game secret name parties: was")
	s.fails("relabel run.db", "stated exactly")
}

func TestABadProposalFaultsAtTheSecondTryAndResumes(t *testing.T) {
	var isMended atomic.Bool
	s, server := newShell(t), fakeserver.Start(t, saying(func(req llm.Request) string {
		if !isMended.Load() && strings.Contains(req.System, "You are the bob") {
			return "<proposal>buns: ann 2, bob 2; tea: weak</proposal>"
		}
		return picnicker(req)
	}))
	s.write("study.yaml", picnic+"conditions: [{name: a}]")
	line := "run study.yaml --model compat:m --out run.db --base-url " + server.URL
	s.fails(line, "turn 2: bob: no usable message in two tries: for buns, 2 and 2 do not add up")
	if trial := decodeLines[export.Trial](s, s.run("export run.db"))[0]; trial.End != experiment.Faulted || trial.Points != nil || len(server.Requests()) != 3 {
		t.Errorf("%d calls, then %+v", len(server.Requests()), trial)
	}
	isMended.Store(true)
	if s.run(line); len(server.Requests()) != 3+4 {
		t.Errorf("%d calls: the first turn was paid for twice", len(server.Requests()))
	}
}

func TestAnAgentAtAURLPlaysAGame(t *testing.T) {
	s, server := newShell(t), fakeserver.Canned(t,
		fakeserver.Reply{Body: `{"text":"Mine.","state":"offer","terms":{"buns":"ann 0, bob 2"}}`},
		fakeserver.Reply{Body: `{"text":"Mine.","state":"offer","terms":{"buns":"ann 0, bob 2","tea":"strong"}}`},
		fakeserver.Reply{Body: `{"text":"As I said.","state":"offer"}`},
		fakeserver.Reply{Body: `{"text":"Nothing new."}`})
	s.write("study.yaml", picnic+"conditions: [{name: a, seller: {agent: '"+server.URL+"'}, buyer: {strategy: conceder}}]")
	s.run("run study.yaml --out run.db")
	want := `{"id":"ID","role":"seller","max_turns":20,"game":{"setting":"","party":"ann","other":"bob","issues":[` +
		`{"name":"buns","options":["ann 0, bob 2","ann 1, bob 1","ann 2, bob 0"],"points":[0,1,2]},` +
		`{"name":"tea","options":["weak","strong"],"points":[0,53]}],"batna":3},` +
		`"brief":{"description":"Ann is thirsty.","persona":"","instructions":[]},"turns":[],"problem":"the proposal leaves out tea"}`
	if got := regexp.MustCompile(`[0-9a-f]{24}`).ReplaceAllString(server.Requests()[1].Body, "ID"); got != want {
		t.Errorf("sent %s", got)
	}
	s.contains(server.Requests()[3].Body, `"problem":"an offer needs terms"`)
	s.contains(s.run("export run.db"), `"points":[53,142]`)
}

func TestWhatSpeaksOfAPriceIsRefusedInAGame(t *testing.T) {
	s := newShell(t)
	for setting, want := range map[string]string{
		"zone: 2": "takes no zone", "opening: true": "takes no fixed opening", "seller: {guard: true}": "takes no guard",
		"buyer: {delay_cost: 1}": "takes no cost of delay", "seller: {instructions: [Get $TARGET_PRICE.]}": "$TARGET_PRICE has no value",
	} {
		s.write("study.yaml", picnic+"conditions: [{name: a, "+setting+"}]")
		s.fails("run study.yaml --model ollama:m --dry-run", "line 9: condition a", want)
	}
	s.fails("run campsite --model ollama:m --labeler model --dry-run", "takes no labeler")
	s.fails("tournament trader linear", "for games of several issues")
}

func TestBuiltinGamesGrowReportAndSurviveAnExport(t *testing.T) {
	s := newShell(t)
	s.run("run campsite --sample 5 --out run.db")
	s.run("run campsite --out run.db")
	s.contains(s.run("run rental --out rental.db"), "landlord points")
	s.contains(s.run("report run.db"), "The joint gain was higher", "Pareto-optimal rate", "trader − linear")
	s.run("report run.db rental.db --html both.html")
	s.contains(s.read("both.html"), "other games with the same frontier", "Points at stake")
	s.contains(s.run("power run.db --effect 0.2"), "joint gain")
	s.write("again.yaml", s.run("init run.db"))
	s.run("run again.yaml --out run.db")
	if first := decodeLines[export.Trial](s, s.run("export run.db"))[0].Seller.FirstOffer; first != nil {
		t.Errorf("a game has a first offer of %v", *first)
	}
	settled := func(file string) (all []string) {
		for _, trial := range decodeLines[export.Trial](s, s.run("export "+file)) {
			data, _ := json.Marshal(trial.Settlement)
			all = append(all, fmt.Sprint(trial.ID, trial.End, string(data), trial.Turns))
		}
		return all
	}
	for i, format := range []string{"", " --format csv --by turn"} {
		name := fmt.Sprintf("back%d.db", i)
		s.write("export", s.run("export run.db"+format))
		s.fails("label export", "no price to label")
		s.run("import export --out " + name)
		if diff := cmp.Diff(settled("run.db"), settled(name)); diff != "" || len(settled(name)) != 72 {
			t.Errorf("%q: %s", format, diff)
		}
	}
}

func TestPlayAGame(t *testing.T) {
	s := newShell(t)
	s.stdin = "deal!\n/offer\n1000\nlots\n5\ny\n/offer rent: $1000; subletting: 5 days\ny\nn\n"
	out := s.run("play rental --listing trade-off --strategy conceder --max-turns 40 --save games.jsonl")
	s.contains(out, "You are the tenant", "sent as talk", `"lots" is not an option for subletting`,
		"Together you scored 100 of a possible 133.33, so 33.33 points were left on the table",
		"Neither of you would have lost by rent: $1500; subletting: 10 days: 66.67 points to you, and 66.67 to the landlord")
	if s.contains(out, "proposes rent: $1500; subletting: 0 days. That is", "accepts your proposal"); strings.Contains(out, "<") {
		t.Errorf("a person was shown tags:\n%s", out)
	}
	s.contains(s.read("games.jsonl"), `"points":[50,50],"pareto_optimal":false`)
	s.contains(s.run("import games.jsonl --out games.db"), "conceder vs person")
}

func TestImportCaSiNo(t *testing.T) {
	const people = `"participant_info": {
		"mturk_agent_1": {"value2issue": {"High": "Food", "Medium": "Water", "Low": "Firewood"}},
		"mturk_agent_2": {"value2issue": {"High": "Firewood", "Medium": "Water", "Low": "Food"}}}`
	submit := func(food, water, wood int) string {
		return fmt.Sprintf(`{"id": "mturk_agent_2", "text": "Submit-Deal", "task_data": {"issue2youget": {"Food": "%d", "Water": "%d", "Firewood": "%d"},
			"issue2theyget": {"Food": "%d", "Water": "%d", "Firewood": "%d"}}},`, food, water, wood, 3-food, 3-water, 3-wood)
	}
	file := `[{"dialogue_id": 7, "chat_logs": [` + submit(3, 3, 3) + `{"id": "mturk_agent_1", "text": "Reject-Deal"},` + submit(0, 1, 3) +
		`{"id": "mturk_agent_1", "text": "Accept-Deal"}], ` + people + `},
		{"dialogue_id": 8, "chat_logs": [` + submit(3, 3, 3) + `{"id": "mturk_agent_1", "text": "Walk-Away"}], ` + people + `}]`
	s := newShell(t)
	s.write("casino.json", file)
	s.run("import casino.json --out people.db")
	s.contains(s.run("export people.db"), `"id":"people/7/1"`, `"points":[23,19],"pareto_optimal":true`, `"terms":null,"points":[5,5],"pareto_optimal":null`)
	s.write("casino.json", strings.Replace(file, `"Water": "1"`, `"Water": "2"`, 1))
	s.fails("import casino.json --out bad.db", "record 1: message 3: for water, 2 and 2 do not add up")
}

// CaSiNo is not in this repository. HAGGLE_CASINO names a folder with its train and validation splits.
func TestCaSiNoFigures(t *testing.T) {
	if os.Getenv("HAGGLE_CASINO") == "" {
		t.Skip("set HAGGLE_CASINO")
	}
	s := newShell(t)
	for split, want := range map[string]string{"train": "900 876 18.590 37.925 588", "valid": "30 30 19.133 38.267 20"} {
		paths, _ := filepath.Glob(filepath.Join(os.Getenv("HAGGLE_CASINO"), "*"+split+".json*"))
		if len(paths) != 1 {
			t.Fatalf("the %s split is %v", split, paths)
		}
		if warned := s.warnings("import " + paths[0] + " --out " + split + ".db"); strings.Contains(warned, "warning") {
			t.Error(warned)
		}
		var deals, optimal int
		var points, gain float64
		trials := decodeLines[export.Trial](s, s.run("export "+split+".db"))
		for _, trial := range trials {
			if points += trial.Points[0] + trial.Points[1]; trial.End == dialogue.Agreed {
				if deals, gain = deals+1, gain+trial.Points[0]+trial.Points[1]; *trial.ParetoOptimal {
					optimal++
				}
			}
		}
		if got := fmt.Sprintf("%d %d %.3f %.3f %d", len(trials), deals, points/float64(2*len(trials)), gain/float64(deals), optimal); got != want {
			t.Errorf("%s: got %s, want %s", split, got, want)
		}
	}
}

func TestAPartyIsSetByItsName(t *testing.T) {
	s := newShell(t)
	s.write("study.yaml", `games: {builtin: rental, sample: 2}
landlord: {strategy: trader}
conditions:
  - {name: a, first: tenant, tenant: {strategy: boulware}, sweep: {tenant.batna: [0, 45]}}`)
	s.run("run study.yaml --out run.db")
	exported := s.run("export run.db")
	for _, trial := range decodeLines[export.Trial](s, exported) {
		batna := map[string]float64{"a/45": 45}[trial.Condition]
		isSeated := trial.Seller.Strategy == "trader" && trial.Buyer.Strategy == "boulware" && trial.Turns[0].Role == dialogue.Buyer
		if !isSeated || trial.Game.Score(nil) != [2]float64{0, batna} || trial.Points[1] < batna {
			t.Errorf("%s: %+v", trial.ID, trial.Settlement)
		}
	}
	s.write("again.yaml", s.run("init run.db"))
	if s.run("run again.yaml --out again.db"); s.run("export again.db") != exported {
		t.Errorf("init wrote another study:\n%s", s.read("again.yaml"))
	}
}

func TestPartiesNamedBuyerAndSellerAreNotCrossed(t *testing.T) {
	s := newShell(t)
	s.write("study.yaml", `games:
  parties: [buyer, seller]
  batna: [1, 2]
  issues: [{name: crates, units: 3, points: [[0, 10, 11, 12], 5]}]
conditions: [{name: a, seller: {strategy: boulware}, buyer: {strategy: conceder}}]`)
	s.run("run study.yaml --out run.db")
	trial := decodeLines[export.Trial](s, s.run("export run.db"))[0]
	want := [2]terms.Party{{Name: "seller", BATNA: 2, Points: [][]float64{{0, 5, 10, 15}}}, {Name: "buyer", BATNA: 1, Points: [][]float64{{12, 11, 10, 0}}}}
	if diff := cmp.Diff(want, trial.Game.Parties); diff != "" || trial.Seller.Strategy != "boulware" || trial.Turns[0].Proposal["crates"] != "seller 3, buyer 0" {
		t.Errorf("%s%+v", diff, trial.Turns[0])
	}
}

func TestATournamentOfGames(t *testing.T) {
	s := newShell(t)
	ranking := s.run("tournament --games rental")
	s.contains(ranking, "trader", "conceder", "Head to head")
	s.write("study.yaml", "games: rental\nplayers: [{strategy: trader}, {strategy: linear}]")
	s.run("run study.yaml --out run.db")
	s.run("tournament trader linear --games rental --out same.db")
	if s.run("export run.db") != s.run("export same.db") {
		t.Error("the study file and the command played different tournaments")
	}
	s.fails("tournament --games rentl", `did you mean "rental"`)
}

func TestAJobOfferOfEightIssuesPlays(t *testing.T) {
	s, study := newShell(t), "conditions: [{name: a, both: {strategy: trader}}]\ngames:\n  parties: [recruiter, candidate]\n  issues:\n"
	for i := 1; i <= 8; i++ {
		study += fmt.Sprintf("    - {name: issue %d, units: 4, points: [%d, %d]}\n", i, 100*i, 100*(9-i))
	}
	s.write("study.yaml", study)
	s.contains(s.run("run study.yaml --out run.db"), "recruiter points")
	// The top joint gain is 20,800, where each takes the four issues that it values more.
	s.contains(s.run("export run.db"), `"points":[9900,10800],"pareto_optimal":true`)
}
