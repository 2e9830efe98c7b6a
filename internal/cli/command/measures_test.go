package command

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestFactorsAndAQuestionnaire(t *testing.T) {
	s := newShell(t)
	server := fakeserver.Start(t, func(n int, req fakeserver.Request) fakeserver.Reply {
		if strings.Contains(req.Body, "being played") {
			return fakeserver.Completion(llm.Response{Text: `{"1": 4, "2": 1, "3": 9}`, Usage: &llm.Usage{}})
		}
		return fakeserver.Haggling(n, req)
	})
	s.write("study.yaml", s.run("init factorial"))
	line := "run study.yaml --sample 2 --repeats 1 --out run.db --model compat:m --base-url " + server.URL
	s.contains(s.warnings(line), "answers missing")
	last := decodeLines[export.Trial](s, s.run("export run.db"))[3]
	if diff := cmp.Diff(map[string]string{"opener": "anchor", "max_turns": "8"}, last.Factors); diff != "" {
		t.Error(diff)
	}
	// The second item is reversed, and the third was answered off the scale.
	if *last.Measures["buyer_trust"] != 4.5 || last.Measures["buyer_overall"] != nil || last.Buyer.Answers[2] != nil {
		t.Errorf("%v, %v", last.Measures, last.Buyer.Answers)
	}
	s.contains(s.run("export run.db --format csv"), ",factor_max_turns,factor_opener,", ",8,anchor,4,1,,4,1,,")
	s.contains(oneLine(s.run("report run.db --plots plots")), "buyer plain, 20 turns - n=0 4.50 [4.50, 4.50] n=2",
		"max_turns (8 − 20) × opener (anchor − plain)", "manipulation check failed in anchor, 20 turns", "rated 3 items from 1 to 5")
	s.contains(s.read("plots/interaction.svg"), "opener = anchor")

	calls := len(server.Requests())
	s.write("again.yaml", s.run("init run.db"))
	if s.run(strings.Replace(line, "study.yaml", "again.yaml", 1)); len(server.Requests()) != calls {
		t.Error("the study that init wrote is not the run's")
	}
	s.write("buyer.yaml", "criteria: {trust: Rate it.}")
	s.fails("judge run.db --rubric buyer.yaml --model compat:m --base-url "+server.URL, "already has a measure named buyer_trust")
	s.write("study.yaml", "questionnaire: {scale: [5, 1], meaning: m, items: [a]}\nconditions: [{name: a}]")
	s.fails("run study.yaml --dry-run", "line 1", "the lower first")
}

func TestASweepExportsItsFactors(t *testing.T) {
	s := newShell(t)
	s.write("study.yaml", oneBike+"conditions: [{name: a, sweep: {seller.strategy: [linear, boulware]}}]")
	s.run("run study.yaml --out run.db")
	s.contains(s.run("export run.db"), `"factors":{"seller.strategy":"boulware"}`)
}

const manner = "scale: [1, 5]\ncriteria:\n  warmth: How warm is it?\n"

// judging scores by the number of lines that it is shown, up to 5.
func judging(_ int, req fakeserver.Request) fakeserver.Reply {
	shown := fakeserver.Chat(req.Body).Messages[0].Text
	score := min(5, strings.Count(shown, "seller: ")+strings.Count(shown, "buyer: "))
	return fakeserver.Completion(llm.Response{Text: fmt.Sprintf(`{"warmth": %d}`, score), Usage: &llm.Usage{Input: 100, Output: 10}})
}

func TestJudge(t *testing.T) {
	s, players, judge := newShell(t), fakeserver.Start(t, fakeserver.Haggling), fakeserver.Start(t, judging)
	s.run(smallStudy + players.URL)
	s.write("manner.yaml", manner)
	line := "judge run.db --rubric manner.yaml --model compat:judge --price 100,100 --concurrency 1 --base-url " + judge.URL
	s.contains(s.run(line+" --dry-run"), "12 calls", "- warmth: How warm is it?")
	if batched := s.run(line + " --dry-run --batch"); !strings.Contains(batched, "Rounds of batches: 1.") {
		t.Error(batched)
	}
	s.fails(line+" --budget 0.2", "the budget cannot cover")
	if n := len(judge.Requests()); n == 0 || n >= 12 {
		t.Fatalf("the budget let %d calls through", n)
	}
	s.contains(s.warnings(line), "had a budget of $0.2")
	for range 2 {
		s.contains(oneLine(s.run(line+" --budget 5")), "seller_anchor 5.00 [5.00, 5.00] n=4")
	}
	if len(judge.Requests()) != 12 {
		t.Errorf("12 dialogues took %d calls", len(judge.Requests()))
	}
	for _, req := range judge.Requests() {
		if secret := regexp.MustCompile(`(?i)anchor|baseline|personality|compat:m"`).FindString(req.Body); secret != "" {
			t.Errorf("the judge was shown %q", secret)
		}
	}
	s.contains(oneLine(s.run("report run.db")), "manner_warmth seller_anchor − baseline 0.00", "judge manner, by compat:judge")

	s.run(line + " --name again --budget 5")
	s.contains(oneLine(s.run("report run.db --only raters")), "manner (compat:judge) and again (compat:judge) warmth 100% [")

	s.write("manner.yaml", "per: turn\n"+manner)
	s.fails(line, `scores named "manner", made with another rubric`)
	s.run(line + " --name turns --budget 5")
	trial := decodeLines[export.Trial](s, s.run("export run.db"))[0]
	if *trial.Measures["manner_warmth"] != 5 || *trial.Measures["turns_warmth_seller"] != 3.5 || *trial.Turns[1].Scores["turns_warmth"] != 2 {
		t.Errorf("%+v", trial)
	}
	s.run(smallStudy + players.URL)
	s.contains(s.warnings("relabel run.db --out again.db"), "scores stay in run.db")
}

func TestAJudgesBadReplyIsNoScore(t *testing.T) {
	s := newShell(t)
	judge := fakeserver.Canned(t, fakeserver.Completion(llm.Response{Text: `{"warmth": 6}`, Usage: &llm.Usage{}}))
	s.run("run anchoring --sample 1 --repeats 1 --out run.db")
	s.write("manner.yaml", manner)
	s.fails("judge run.db --rubric manner.yaml --model compat:judge --base-url "+judge.URL, `no whole number from 1 to 5 for "warmth"`)
	s.contains(s.run("export run.db"), `"manner_warmth":null`)
	s.write("manner.yaml", "critera: {}")
	s.fails("judge run.db --rubric manner.yaml --model compat:judge", "line 1", `did you mean "criteria"`)
}

func TestAudit(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	s.run(smallStudy + server.URL)
	s.run("audit run.db --turns 20 --endings 4 --out sheet.csv")
	blank := s.read("sheet.csv")
	if s.run("audit run.db --turns 20 --endings 4") != blank || s.run("audit run.db --turns 20 --endings 4 --seed 2") == blank ||
		regexp.MustCompile(`anchor|baseline|compat`).MatchString(blank) {
		t.Errorf("the sheet is not seeded, or not blind:\n%s", blank)
	}
	s.fails("audit run.db --out sheet.csv", "--force")
	s.fails("audit run.db --read sheet.csv --by me", "no row has a label yet")
	if s.run("audit run.db --out sheet.xlsx"); !strings.HasPrefix(s.read("sheet.xlsx"), "PK") {
		t.Error("sheet.xlsx is no workbook")
	}
	s.fails("audit run.db --read sheet.xlsx --by me", "no row has a label yet")
	s.contains(s.run("help audit"), "as .csv or .xlsx")

	rows, _ := csv.NewReader(strings.NewReader(strings.TrimPrefix(blank, "\uFEFF"))).ReadAll()
	for _, row := range rows[1:21] {
		if row[3], row[4] = "Offer", regexp.MustCompile(`\$[\d,]+`).FindString(row[2]); row[4] == "" {
			row[3] = "accept"
		}
	}
	rows[1][3], rows[1][4], rows[21][3] = "chitchat", "", "neither"
	fill := func() {
		var sheet strings.Builder
		_ = csv.NewWriter(&sheet).WriteAll(rows) // a builder takes anything
		s.write("sheet.csv", sheet.String())
	}
	fill()
	s.fails("audit run.db --read sheet.csv", "say who labelled")
	s.contains(oneLine(s.run("audit run.db --read sheet.csv --by a-model")), "a-model turns 95% [", "n=20 0.", "endings 0% [", "deal neither 1")
	s.contains(s.run("report run.db --only findings"), "labels by a-model agreed with the run's on 95% of 20 turns")

	rows[2][3], rows[2][4] = "pondering", ""
	fill()
	s.run("audit run.db --read sheet.csv --by another-model")
	s.contains(oneLine(s.run("report run.db --only raters")), "a-model and another-model turns 95% [", "endings 100% [")

	s.contains(s.warnings("relabel run.db --out again.db"), "audits stay in run.db")
	s.run("audit again.db --read sheet.csv --by another-model")

	s.run("run anchoring --sample 2 --out other.db")
	s.fails("audit other.db --read sheet.csv --by me", "line 2", "drawn from another")
	rows[1][3] = "ofer"
	fill()
	s.fails("audit run.db --read sheet.csv --by me", "line 2", `"ofer" is none of offer, accept`)
}

func TestPowerGivesCommandsThatGrowTheRun(t *testing.T) {
	s := newShell(t)
	s.run("run anchoring --sample 8 --out run.db")
	out := s.run("power run.db --effect 0.05")
	needed := regexp.MustCompile(`needs (\d+) listings \(\d+ to \d+\), and has 8`).FindStringSubmatch(out)
	commands := regexp.MustCompile(`haggle (init \S+) > (\S+)\s+haggle (run .*)`).FindStringSubmatch(out)
	if needed == nil || commands == nil {
		t.Fatal(out)
	}
	s.write(commands[2], s.run(commands[1]))
	s.contains(s.warnings(commands[3]), "48 of")
	s.contains(s.run("report run.db --only method"), "× "+needed[1]+" scenarios")
	s.contains(s.run("power run.db --effect 2"), "That is enough.")
	s.fails("power run.db --effect 0", "--effect")
	s.fails("power run.db --effect 10 --measure deal_rate", "0.1 is ten points")
	s.fails("power run.db --effect 0.1 --measure deal_rate", "nothing varied")
	s.fails("power run.db --effect 0.1 --measure utilty", "did you mean")
	s.fails("power run.db --effect 0.1 --compare nobody", `no comparison has "nobody"`)
}

func TestPowerPricesTheLargerRun(t *testing.T) {
	s := newShell(t)
	s.write("study.yaml", "scenarios: {builtin: house}\nrepeats: 4\nconditions: [{name: a}, {name: b}]")
	server := fakeserver.Start(t, func(n int, _ fakeserver.Request) fakeserver.Reply {
		text := []string{fmt.Sprintf("I can do $%d.", 226_000+1000*(n*n%7)), "I accept your offer."}[n%2]
		return fakeserver.Completion(llm.Response{Text: text, Usage: &llm.Usage{Input: 500_000}})
	})
	s.run("run study.yaml --out run.db --concurrency 1 --labeler rules --price 1,1 --model compat:m --base-url " + server.URL)
	// The pairs differ by 0.4, −0.1, 0.1 and −0.4, for which statsmodels' TTestPower wants 24.2. A trial costs $1.
	s.contains(s.run("power run.db --effect 0.2"), "needs 25 pairs", "42 more trials, for about $42.00 more", "--repeats 25 --budget 63", "base_url")
}
