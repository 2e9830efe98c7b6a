package command

import (
	"encoding/csv"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

// A trial with the fake model is six utterances and two surveys, and this study has 12 trials.
const (
	smallStudy = "run anchoring --sample 2 --out run.db --model compat:m --base-url "
	smallCalls = 12 * 8
)

func TestStoppingAndResuming(t *testing.T) {
	for _, signal := range []os.Signal{os.Kill, os.Interrupt} {
		t.Run(signal.String(), func(t *testing.T) {
			if runtime.GOOS == "windows" && signal == os.Interrupt {
				t.Skip("Windows cannot send an interrupt")
			}
			s, started := newShell(t), make(chan *os.Process, 1)
			s.env = []string{"HAGGLE_API_KEY=the-secret-key"}
			server := fakeserver.Start(t, func(n int, req fakeserver.Request) fakeserver.Reply {
				if n == 40 {
					_ = (<-started).Signal(signal)
				}
				return fakeserver.Haggling(n, req)
			})
			line := smallStudy + server.URL + " --concurrency 4"
			cmd, _, stderr := s.command(line)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			if started <- cmd.Process; cmd.Wait() == nil {
				t.Fatal("a stopped run exited with 0")
			}
			paidTwice := 4
			if signal == os.Interrupt {
				paidTwice = 0
				s.contains(stderr.String(), "interrupted", "Run the same command to go on")
			}
			s.run("export run.db")
			s.run(line)
			calls := len(server.Requests())
			s.run(line)
			if calls < smallCalls || calls > smallCalls+paidTwice || len(server.Requests()) != calls {
				t.Errorf("%d calls, then %d; want %d and at most %d more", calls, len(server.Requests()), smallCalls, paidTwice)
			}
			if files, _ := os.ReadDir(s.dir); len(files) != 1 || strings.Contains(s.read("run.db"), "the-secret-key") {
				t.Errorf("the run is not one file with no key: %v", files)
			}
			s.contains(fmt.Sprint(server.Requests()[0].Header), "Bearer the-secret-key")
			s.fails(line+" --seed 2", "different design", "seed: was 1, now 2")
		})
	}
}

func TestOneCallInSevenFails(t *testing.T) {
	s := newShell(t)
	failures := []fakeserver.Reply{
		{Status: 429, Header: map[string]string{"Retry-After-Ms": "5"}}, {Status: 500}, {Status: 503, Body: `{"error":"busy"}`},
		{Body: `{"choi`, CutOff: true}, {Body: `{"error":{"code":502,"message":"upstream"}}`}, {Body: "null"}, {Body: `{"choices":[{"message":{"content":""}}]}`},
	}
	server := fakeserver.Start(t, func(n int, req fakeserver.Request) fakeserver.Reply {
		if n%7 == 6 {
			return failures[n/7%len(failures)]
		}
		return fakeserver.Haggling(n, req)
	})
	s.run(smallStudy + server.URL)
	trials := decodeLines[export.Trial](s, s.run("export run.db"))
	if len(trials) != 12 || slices.ContainsFunc(trials, func(t export.Trial) bool { return t.End != "agreed" || t.Buyer.Satisfaction == nil }) {
		t.Errorf("%+v", trials)
	}
}

func TestMoney(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	line := smallStudy + server.URL
	s.fails(line+" --budget 1", "--budget needs --price")
	dry := s.run(line + " --price 2.5,10 --dry-run")
	s.contains(dry, "trials  12 = ", "calls   60 to 456", "cost    $")
	if files, _ := os.ReadDir(s.dir); len(files)+len(server.Requests()) > 0 {
		t.Fatalf("a refusal or a dry run wrote %v, or called", files)
	}
	s.fails(line+" --price 2.5,10 --budget 0.03 --concurrency 1", "the budget cannot cover", "larger --budget")
	s.contains(dry, fakeserver.Chat(server.Requests()[0].Body).System)
	s.fails(line+" --price 5,10 --budget 0.01", "was 2.5,10 and is now 5,10")
	s.fails(line+" --price 2.5,10 --budget 0.01", fmt.Sprintf("; %d calls", len(server.Requests())))
	s.run(line + " --budget 1")
	var billed, cached float64
	for _, req := range server.Requests() {
		usage := fakeserver.Haggle(fakeserver.Chat(req.Body)).Usage
		billed, cached = billed+(2.5*float64(usage.Input)+10*float64(usage.Output))/1e6, cached+float64(usage.Cached)
	}
	for _, trial := range decodeLines[export.Trial](s, s.run("export run.db")) {
		billed, cached = billed-*trial.Cost, cached-float64(trial.CachedTokens)
	}
	if billed*billed > 1e-18 || cached != 0 || len(server.Requests()) != smallCalls {
		t.Errorf("the export is $%v and %v cached tokens off, after %d calls", billed, cached, len(server.Requests()))
	}
}

func TestASpentQuotaStopsAtOnce(t *testing.T) {
	s := newShell(t)
	server := fakeserver.Canned(t, fakeserver.Reply{Status: 429, Body: `{"error":{"code":"insufficient_quota","message":"See billing."}}`})
	s.fails(smallStudy+server.URL+" --concurrency 1", "quota or credit used up (HTTP 429): See billing.", "run the same command")
	if n := len(server.Requests()); n != 1 {
		t.Errorf("%d calls", n)
	}
	// Nothing was paid for, so the file takes another design.
	s.run(smallStudy + fakeserver.Start(t, fakeserver.Haggling).URL + " --seed 2")
}

func TestAStudyFileGetsNoKey(t *testing.T) {
	s := newShell(t)
	mine, strangers := fakeserver.Start(t, fakeserver.Haggling), fakeserver.Start(t, fakeserver.Haggling)
	s.env = []string{"OPENAI_API_KEY=secret-1", "HAGGLE_API_KEY=secret-2", "LENT=lent-key"}
	s.write("study.yaml", "scenarios: {sample: 1}\nconditions: [{name: a, buyer: {base_url: '"+strangers.URL+"'}}]\n")
	line := "run study.yaml --model openai:m --base-url " + mine.URL
	s.run(line + " --out a.db")
	if seen := fmt.Sprint(strangers.Requests()); len(strangers.Requests()) != 4 || strings.Contains(seen, "secret") {
		t.Errorf("the file's server saw %s", seen)
	}
	s.contains(fmt.Sprint(mine.Requests()), "secret-2")
	s.run(line + " --out b.db --server-key " + strangers.URL + "=LENT")
	s.contains(fmt.Sprint(strangers.Requests()), "lent-key")
}

func TestWordingIsSentByteForByte(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	s.run("wording words")
	s.fails("wording words", "is already there")
	s.write("words/seller.txt", "\ufeffSell the “$PRODUCT”  at \\$TARGET\\_PRICE {ok} $A - B$.\r\n\r\n1. 二行目\r\n")
	s.write("ads.csv", "title,seller_price,buyer_price\n=$TARGET_PRICE {{.X}},90,60\n")
	s.run("run anchoring --listings ads.csv --repeats 1 --wording words --out run.db --concurrency 1 --model compat:m --base-url " + server.URL)
	s.contains(fakeserver.Chat(server.Requests()[0].Body).System, "Sell the “=$TARGET_PRICE {{.X}}”  at $90 {ok} $A - B$.\n\n1. 二行目\n\n")
	s.run("wording used --from run.db")
	s.contains(s.read("used/seller.txt"), "1. 二行目")
	s.write("words/seler.txt", "x")
	s.fails("run anchoring --wording words --dry-run", `did you mean "seller"?`)
	s.contains(s.run("run anchoring --wording ja --model ollama:m --dry-run"), "あなたの性格：", "とても", "アンカリング")
}

func TestCSVExport(t *testing.T) {
	s := newShell(t)
	s.write("ads.csv", "title,seller_price,buyer_price\n\"=SUM(A1),\n\"\"x\"\"\",100,90\n")
	s.run("run anchoring --listings ads.csv --repeats 1 --out run.db")
	for by, wantRows := range map[string]int{"trial": 3, "turn": 0} {
		rows, err := csv.NewReader(strings.NewReader(s.run("export run.db --format csv --by " + by))).ReadAll()
		for _, trial := range decodeLines[export.Trial](s, s.run("export run.db")) {
			if by == "turn" {
				wantRows += len(trial.Turns)
			}
		}
		if err != nil || len(rows) != 1+wantRows || strings.Count(s.run("export run.db --by "+by), "\n") != wantRows {
			t.Fatalf("by %s: %d rows, %v", by, len(rows), err)
		}
		cell := func(row int, name string) string { return rows[row][slices.Index(rows[0], name)] }
		if by == "trial" && (cell(2, "title") != "'=SUM(A1),\n\"x\"" || !strings.HasPrefix(cell(2, "buyer_utility"), "-") || cell(2, "seller_survey_1") != "" || cell(2, "floor") != "93") {
			t.Errorf("%q", rows[:3])
		}
	}
}

func TestBadInput(t *testing.T) {
	s := newShell(t)
	s.write("notes.txt", "not a run")
	for line, want := range map[string]string{
		"run anchoring":                                    "--out run.db",
		"run ancoring --out r.db":                          "anchoring, zopa, campsite, rental or a YAML file",
		"run anchoring --out r.db --model openai:gpt-4o":   "set OPENAI_API_KEY",
		"run anchoring --out r.db --model acme:x":          `unknown provider "acme"`,
		"run anchoring --out r.db --base-url http://x":     "--base-url needs --model",
		"run anchoring --out r.db --sample 99":             "99 of 40",
		"run anchoring --out r.db --repeats 0":             "repeats is 0",
		"run anchoring --out r.db --labeler model":         "needs a model",
		"run anchoring --out r.db --price 3":               "such as 2.5,10",
		"run anchoring --out r.db --shots 1":               "belong to the zopa study",
		"run anchoring --out missing/r.db":                 "no folder",
		"run anchoring --out notes.txt":                    "not a haggle run file",
		"run zopa --out r.db --model ollama:m --shots 6":   "outside 1 to 5",
		"run zopa --out r.db --model ollama:m --setting x": "none of same_band",
		"run anchoring --reasoning-effort hi":              "none of none, minimal, low",
		"run anchoring --extra-body [1]":                   "not a JSON object",
		"run anchoring --header A:b":                       "--header needs --model",
		"run anchoring --model ollama:m --header A":        "a name, a colon and a value",
		"export r.db": "no run at",
		"init zopas":  `did you mean "zopa"?`,
	} {
		s.fails(line, want)
	}
	if files, _ := os.ReadDir(s.dir); len(files) != 1 {
		t.Errorf("files left: %v", files)
	}
}
