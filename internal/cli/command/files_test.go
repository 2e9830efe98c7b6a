package command

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

func TestOutputSparesOtherFiles(t *testing.T) {
	s := newShell(t)
	s.run("run anchoring --sample 2 --out run.db")
	mine := []string{"ads.csv", "plots/effects.svg", "words/seller.txt", "poetry.lock", "trip-journal", "a-shm"}
	for _, name := range mine {
		s.write(name, "mine")
	}
	s.write("ads.jsonl", `{"title":"Sofa","seller_target":90,"buyer_target":60}`)
	s.fails("report run.db --html ads.csv", "not a page that haggle wrote", "--force")
	s.fails("report run.db --html run.html --plots plots", "not a plot that haggle wrote")
	s.fails("report run.db --html run.db-wal --force", "belongs to the run run.db")
	s.fails("wording words", "is already there")
	s.fails("play --save ads.jsonl", "not a file of saved negotiations")
	s.fails("play --listings ads.jsonl --save ads.jsonl --force", "this command's inputs")
	s.fails("run anchoring --out poetry", "needs the name poetry.lock")
	s.fails("run anchoring --out trip", "needs the name trip-journal")
	s.fails("run anchoring --out a", "needs the name a-shm")
	s.write("turns.jsonl", s.run("export run.db --by turn"))
	s.fails("play --save turns.jsonl", "not a file of saved negotiations")
	s.fails("run anchoring --out run.db-wal", "belongs to the run run.db")
	for _, name := range mine {
		if s.read(name) != "mine" {
			t.Errorf("%s was changed", name)
		}
	}
	s.run("wording words --force")
	s.run("report run.db --html ads.csv --plots plots --force")
	s.run("report run.db --html ads.csv --plots plots")
	s.contains(s.read("ads.csv"), "haggle report")
}

func TestLabelReadsItsOwnExports(t *testing.T) {
	s := newShell(t)
	s.write("ads.csv", "id,title,currency,seller_target,buyer_target\n-a,Sofa,EUR,1200,800\nb,Lamp,ZUP,90,60\nc,Desk,JPY,9000,6000")
	s.run("run anchoring --listings ads.csv --out run.db")
	deals := func(text string) (found []string) {
		trials, err := export.Read(strings.NewReader(text))
		for _, trial := range trials {
			if trial.Deal != nil {
				found = append(found, fmt.Sprint(trial.ID, *trial.Deal, trial.Currency, len(trial.Turns)))
			}
		}
		if len(found) < 6 || err != nil {
			t.Fatalf("%d deals, %v", len(found), err)
		}
		return found
	}
	want := deals(s.run("export run.db"))
	for _, form := range []string{"", "--by turn", "--by turn --format csv"} {
		s.stdin = s.run("export run.db " + form)
		if diff := cmp.Diff(want, deals(s.run("label -"))); diff != "" {
			t.Errorf("export %s:\n%s", form, diff)
		}
	}
}

func TestLabelReadsTables(t *testing.T) {
	s := newShell(t)
	s.stdin = `{"id":"a","turns":[{"role":"seller","text":"$90, \"firm\""},{"role":"buyer","text":"Deal."}]}
{"id":"b","turns":[{"role":"buyer","text":"$55"},{"role":"seller","text":"Deal."}]}`
	want := s.run("label -")
	book := excelize.NewFile()
	dollars, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(`"$"0`)})
	for i, row := range [][]any{{"Chats"}, {"Chat", "Speaker", "Message"}, {"a", "Seller", `$90, "firm"`}, {nil, "Buyer", "Deal."}, {"b", "Buyer", 55}, {nil, "Seller", "Deal."}} {
		err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	var sheet bytes.Buffer
	if err := errors.Join(err, book.SetCellStyle("Sheet1", "C5", "C5", dollars), book.Write(&sheet)); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"interleaved": "id;conversation_id;role;text\n1;a;seller;$90, \"firm\"\n2;b;buyer;$55\n3;b;seller;Deal.\n4;a;buyer;Deal.",
		"sorted":      "id,turn,role,text\na,2,buyer,Deal.\nb,1,buyer,$55\na,1,seller,\"$90, \"\"firm\"\"\"\nb,2,seller,Deal.",
		"JSON": `{"dialogue_id":"a","role":"seller","text":"$90, \"firm\""}` + "\n" + `{"dialogue_id":"a","role":"buyer","text":"Deal."}` + "\n" +
			`{"dialogue_id":"b","role":"buyer","text":"$55"}` + "\n" + `{"dialogue_id":"b","role":"seller","text":"Deal."}`,
		"a sheet": sheet.String(),
	} {
		if s.stdin = text; s.run("label -") != want {
			t.Errorf("%s: %s", name, s.run("label -"))
		}
	}
	s.stdin = "ticket,role,text\n1,buyer,Hi\n2,buyer,Hi"
	s.contains(s.warnings("label -"), "2 rows have no dialogue_id")
	server := fakeserver.Start(t, fakeserver.Haggling)
	for want, text := range map[string]string{
		`line 3: role "agent" is neither`:           "id,role,text\na,buyer,Hi\nb,agent,Hi",
		"already has the buyer's turn 1, on line 2": "turn,role,text\n1,buyer,Hi\n1,buyer,Hi",
		"line 2: a quoted cell is not closed":       "role,text\nbuyer,\"Fine\" deal\n",
		"no column for role":                        "who,text\nbuyer,Hi",
	} {
		s.stdin = text
		if out := s.fails("label - --labeler model --model compat:m --base-url "+server.URL, want); out != "" || len(server.Requests()) > 0 {
			t.Errorf("a slip was found only after labelling began: %s", out)
		}
	}
}

func TestLabelRefusesAHugeFileUnread(t *testing.T) {
	s := newShell(t)
	s.write("huge.jsonl", "{")
	if err := os.Truncate(filepath.Join(s.dir, "huge.jsonl"), 1<<30+1); err != nil {
		t.Fatal(err)
	}
	s.fails("label huge.jsonl", "over the limit of 1024 MiB")
}

func TestEveryReaderWarnsOfAGuessAndTakesAnEncoding(t *testing.T) {
	s := newShell(t)
	const russian, dryRun = "Вы продаёте", " --model ollama:m --dry-run"
	for name, text := range map[string]string{
		"words/seller.txt": russian,
		"study.yaml":       "conditions: [{name: a, seller: {instructions: " + russian + "}}]",
		"ads.csv":          "title,seller_target,buyer_target\n" + russian + ",90,60",
		"chats.csv":        "role,text\nseller," + russian,
		"examples.jsonl":   `{"seller_limit":90,"buyer_limit":110,"deal":100,"turns":[{"role":"seller","text":"` + russian + `"}]}`,
	} {
		encoded, _ := charmap.Windows1251.NewEncoder().String(text)
		s.write(name, encoded)
	}
	for _, line := range []string{
		"run anchoring --wording words" + dryRun, "run study.yaml" + dryRun, "listings ads.csv", "label chats.csv", "examples examples.jsonl",
	} {
		if warnings := s.warnings(line); strings.Count(warnings, "read as Windows-1252") != 1 || !strings.Contains(warnings, "--encoding") {
			t.Errorf("%s warned: %s", line, warnings)
		}
		stdout, stderr := s.succeed(line + " --encoding windows-1251")
		if s.contains(stdout, russian); strings.Contains(stderr, "UTF-8") {
			t.Errorf("%s warned: %s", line, stderr)
		}
	}
	s.write("words/buyer.txt", "Купите это")
	s.contains(s.run("run anchoring --wording words --encoding windows-1251"+dryRun), russian, "Купите это")
	s.fails("examples examples.jsonl --encoding russian", `encoding "russian" is unknown`)
	s.write("words/buyer.txt", `{\rtf1\ansi Buy it}`)
	s.fails("run anchoring --wording words"+dryRun, "buyer.txt: this is RTF")
}

func TestAPriceReadsTheSameInEveryFile(t *testing.T) {
	for written, want := range map[string]string{"1.200": "1,200", "1,200": "1,200", "225000": "225,000", "1.200,50 €": "1,200.50", "1.5k": "1,500"} {
		t.Run(written, func(t *testing.T) {
			s := newShell(t)
			s.write("ads.csv", "title;currency;seller_target;buyer_target\nSofa;EUR;"+written+";900")
			s.write("study.yaml", "conditions: [{name: a}]\nscenarios:\n- title: Sofa\n  buyer_target: 900\n  currency: EUR\n  seller_target: "+written)
			s.write("examples.jsonl", `{"currency":"EUR","seller_limit":"900","buyer_limit":"`+written+`","deal":"`+written+`","turns":[{"role":"buyer","text":"Hi"}]}`)
			s.stdin = `{"currency":"EUR","asking":"` + written + `","turns":[]}`
			s.contains(s.run("run anchoring --listings ads.csv --model ollama:m --dry-run"), "€"+want+".")
			s.contains(s.run("run study.yaml --model ollama:m --dry-run"), "€"+want+".")
			s.contains(s.run("examples examples.jsonl --closed-at "+strings.TrimSuffix(written, " €")), "closed at €"+want+"\n")
			s.contains(s.run("label -"), `"asking":`+strings.TrimSuffix(strings.ReplaceAll(want, ",", ""), ".50"))
		})
	}
}

func TestSlipsGetASuggestion(t *testing.T) {
	s := newShell(t)
	s.write("ads.csv", "title,seller_target,buyer_target\nSofa,90,60")
	s.write("pilot.yaml", "conditions: [{name: a}]\nscenarios: {file: ads.csv, currency: ERU}")
	s.run("run anchoring --listings ads.csv --currency ZUP --out run.db")
	for line, want := range map[string]string{
		"listings ads.csv --currency UDS":         "did you mean USD?",
		"listings ads.csv --currency yen":         "did you mean JPY?",
		"run pilot.yaml --dry-run":                `line 2: currency: currency "ERU" looks like a slip; did you mean EUR?`,
		"run ancoring":                            `did you mean "anchoring"?`,
		"run pilot.yml":                           `did you mean "pilot.yaml"?`,
		"run no-zone":                             "haggle init no-zone",
		"report run.db --only efects":             `did you mean "effects"?`,
		"report run.db --baseline basline":        `did you mean "baseline"?`,
		"play --strategy bolware":                 `did you mean "boulware"?`,
		"tournament linear anchr:conceder":        `did you mean "anchor:conceder"?`,
		"run anchoring --dry-run --show baselien": `did you mean "baseline"?`,
	} {
		s.fails(line, want)
	}
	for _, code := range []string{"ZUP", "ECU", "GEM", "GOLD", "BTC", "USDT", "UZS", "points"} {
		s.run("listings ads.csv --currency " + code)
	}
	// A run that has such a currency must still resume.
	s.write("slip.csv", "title,currency,seller_target,buyer_target\nSofa,UDS,90,60")
	s.contains(s.warnings("run anchoring --listings slip.csv --out slip.db"), "did you mean USD?")
	s.run("run anchoring --listings ads.csv --currency UDS --out slip.db")
}

func TestADryRunOfASweepShowsOneCondition(t *testing.T) {
	s := newShell(t)
	study := "scenarios: {builtin: house}\nconditions:\n"
	for i := range 61 {
		study += fmt.Sprintf("- {name: c%d, seller: {instructions: Rule %[1]d.}}\n", i)
	}
	s.write("study.yaml", study)
	for flags, want := range map[string]string{"": "Rule 0.", "--show c7": "Rule 7."} {
		out := s.run("run study.yaml --model ollama:m --dry-run " + flags)
		if s.contains(out, want, "61 conditions", "--show"); strings.Count(out, "Rule ") != 1 {
			t.Errorf("more than one condition was shown:\n%s", out)
		}
	}
}

func TestAHugeReplyFaultsByName(t *testing.T) {
	for size, want := range map[int]string{128<<10 + 1: "its text is over the limit of 128 KiB", 4 << 20: "its body is over the limit of 4 MiB"} {
		t.Run(want, func(t *testing.T) {
			s := newShell(t)
			server := fakeserver.Canned(t, fakeserver.Reply{Body: `{"choices":[{"message":{"content":"` + strings.Repeat("a", size) + `"}}]}`})
			s.fails("run anchoring --sample 1 --repeats 1 --out run.db --model compat:m --base-url "+server.URL, "reply too large", want, "3 of 3 trials faulted")
			if len(server.Requests()) != 3 {
				t.Errorf("%d calls; a reply that is too large is not worth another", len(server.Requests()))
			}
		})
	}
}
