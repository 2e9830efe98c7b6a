package command

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

func TestAnExportComesBackAsTheSameResults(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	s.run(smallStudy + server.URL)
	const tables = " --only utility,survey,traits,first_offers"
	_, want, _ := strings.Cut(s.run("report run.db"+tables), "\n\n")
	for name, flags := range map[string]string{"trials.jsonl": "", "turns.csv": " --format csv --by turn"} {
		s.write(name, s.run("export run.db"+flags))
		s.run("import " + name + " --out " + name + ".db")
		notices, got, _ := strings.Cut(s.run("report "+name+".db"+tables), "\n\n")
		if diff := cmp.Diff(want, got); diff != "" || !strings.Contains(notices, "imported from "+name) {
			t.Error(name, notices, diff)
		}
	}
	s.write("saved.csv", "My trials\n\n"+s.read("turns.csv"))
	s.contains(s.warnings("import saved.csv --out saved.db"), "another program has saved again")
	s.fails("import trials.jsonl --out run.db", "is there already")
	s.fails("resume trials.jsonl.db", "nothing left to play")
	s.write("trials.csv", s.run("export run.db --format csv"))
	s.fails("import trials.csv --out x.db", "--by turn")
}

// bargains is model-written, in the form of CraigslistBargain. The words of the first say $80, and its button $75.
const bargains = `[
{"uuid":"a","scenario":{"kbs":[
 {"personal":{"Role":"buyer","Target":60},"item":{"Title":"Lamp","Price":100,"Description":["Brass."]}},
 {"personal":{"Role":"seller","Target":100},"item":{"Title":"Lamp","Price":100,"Description":["Brass."]}}]},
 "events":[{"agent":0,"action":"message","data":"Would you take $80?"},{"agent":1,"action":"message","data":"Deal."},
 {"agent":0,"action":"offer","data":{"price":75.0}},{"agent":1,"action":"accept","data":null}]},
{"uuid":"b","scenario":{"kbs":[
 {"personal":{"Role":"seller","Target":50},"item":{"Title":"Rug","Price":50}},
 {"personal":{"Role":"buyer","Target":30},"item":{"Title":"Rug","Price":50}}]},
 "events":[{"agent":1,"action":"message","data":"Hello?"},{"agent":1,"action":"quit","data":null}]}]`

func TestPeopleStandBesideModels(t *testing.T) {
	s := newShell(t)
	s.write("dev.json", bargains)
	s.run("import dev.json --out people.db")
	trials := decodeLines[export.Trial](s, s.run("export people.db"))
	if *trials[0].Deal != 75 || trials[0].Turns[0].Role != "buyer" || trials[1].End != "breakdown" || trials[0].Cost != nil {
		t.Errorf("%+v", trials)
	}
	s.run("run anchoring --sample 2 --out run.db")
	s.contains(oneLine(s.run("report people.db run.db --html both.html")), "measure condition people scripted deal rate baseline 50% [",
		"price over listed baseline 0.75 n=1 0.")
}

func TestWhatAnImportDoesNotSayStaysUnknown(t *testing.T) {
	s := newShell(t)
	s.write("chats.csv", "dialogue_id,role,text\n1,seller,It is $90.\n1,buyer,I accept your offer.\n2,seller,It is $40.\n2,buyer,Hm.\n")
	s.run("import chats.csv --out run.db")
	report := oneLine(s.run("report run.db --html run.html"))
	s.contains(report, "Agents: unknown players.", "in no rate or mean: 1 dialogue.", "between 50% and 100%", "chats 2 1 0 0 0 0 1 0 - 100%")
	for _, invented := range []string{"Utility of deals", "Unfinished", "seed", "scripted", "NaN"} {
		if strings.Contains(report, invented) {
			t.Errorf("the report has %q", invented)
		}
	}
	if trial := decodeLines[export.Trial](s, s.run("export run.db"))[0]; trial.Seller.Utility != nil || trial.Seller.Target != nil {
		t.Errorf("%+v", trial.Seller)
	}
	s.write("broken.jsonl", `{"turns":[{"role":"seller","text":"Hi"}]}`+"\n{")
	s.fails("import broken.jsonl --out broken.db", "line 2")
	s.fails("report broken.db", "there is no run")
}

func TestSavedGamesAreImported(t *testing.T) {
	s := newShell(t)
	s.stdin = "/offer 220000\n/accept\ny\ny\nn\n"
	for range 2 {
		s.run("play --strategy conceder --save games.jsonl")
		s.stdin = "/walk\ny\nn\n"
	}
	s.contains(oneLine(s.run("import games.jsonl --out games.db")), "Agents: person, and scripted", "conceder vs person 2 1 1")
}

func TestTwoArmsOfPeopleAreCompared(t *testing.T) {
	s, file := newShell(t), "dialogue_id,condition,participant_id,title,seller_target,buyer_target,role,text,deal\n"
	for i := range 8 {
		row := fmt.Sprintf("%d,%s,p%[1]d,Lamp %[3]d,600,400,", i, []string{"control", "anchor"}[i/4], i%2)
		file += fmt.Sprintf("%sseller,I can do $%d.,1\n%[1]sbuyer,I accept your offer.,1\n", row, 460+10*i)
	}
	s.write("chats.csv", file)
	s.run("import chats.csv --out run.db")
	s.contains(oneLine(s.run("report run.db")), "Differences between conditions measure comparison difference pairs participants",
		"seller utility anchor − control 0.29 [", "rests on only 8 participants")
}
