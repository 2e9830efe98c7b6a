package command

import (
	"strings"
	"testing"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

const twoChats = `{"id":"a1","currency":"USD","asking":1200,"deal":1050,"turns":[{"role":"seller","text":"$1,050, final.","state":"offer","price":1050},{"role":"Buyer","text":"Fine.","state":"breakdown","price":"x"}]}

{"id":7,"turns":[{"role":"buyer","text":"23万円でどうですか"}]}
`

func TestLabel(t *testing.T) {
	s := newShell(t)
	s.stdin = twoChats
	want := `{"id":"a1","currency":"USD","asking":1200,"end":"agreed","deal":1050,"turns":[` +
		`{"role":"seller","text":"$1,050, final.","state":"offer","price":1050,"sure":true,"labeler":"rules"},` +
		`{"role":"buyer","text":"Fine.","state":"accept","price":1050,"sure":false,"labeler":"rules"}]}` + "\n" +
		`{"id":"7","currency":"JPY","end":"open","deal":null,"turns":[{"role":"buyer","text":"23万円でどうですか","state":"offer","price":230000,"sure":true,"labeler":"rules"}]}` + "\n"
	if got := s.run("label -"); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	s.contains(strings.Join(strings.Fields(s.run("label - --compare")), " "), "same state and price 50.0% (1 of 2)", "breakdown 0 1 0 0 0")

	server := fakeserver.Start(t, fakeserver.Haggling)
	auto := decodeLines[export.Dialogue](s, s.run("label - --model compat:m --base-url "+server.URL))
	if turns := auto[0].Turns; turns[0].Labeler != "rules" || turns[1].Labeler != "model" || len(server.Requests()) != 1 {
		t.Errorf("%+v", turns)
	}
	useless := fakeserver.Canned(t, fakeserver.Reply{Body: `{"choices":[{"message":{"content":"?"}}]}`})
	faulted := decodeLines[export.Dialogue](s, s.fails("label - --model compat:m --base-url "+useless.URL, "1 of 2 dialogues could not be labelled"))
	if faulted[0].End != "fault" || faulted[0].Turns[1].State != "" || faulted[1].End != "open" {
		t.Errorf("%+v", faulted)
	}

	s.stdin = twoChats + `{"turns":[{"role":"agent","text":"hi"}]}`
	s.fails("label -", `line 4: turn 1: role "agent"`)
}

func TestListingsAndExamples(t *testing.T) {
	s := newShell(t)
	s.stdin = "Title;Seller Target;Buyer Target\nSofa;1.250,50;900\n"
	s.contains(s.run("listings -"), `{"id":"1","title":"Sofa","description":"","seller_target":1250.5,"buyer_target":900,"currency":"USD"}`)
	for name, deal := range map[string]string{"ao/1.jsonl": "231000", "ao/2.jsonl": "230000"} {
		s.write(name, `{"role":"seller","message":`+deal+"}\n"+`{"role":"buyer","message":`+deal+"}")
	}
	if got, want := s.run("examples ao --closed-at 230000 --setting varied_ratio_varied_zopa"),
		"2: limits $98 and $105, closed at $101.50\nSeller: $101.50\nBuyer: I accept $101.50.\n\n"; got != want {
		t.Errorf("got %q", got)
	}
	s.fails("examples ao --closed-at 5", "none of the 2 example dialogues closed at 5")
}

func TestLabelExplains(t *testing.T) {
	s := newShell(t)
	s.stdin = "role,text\nseller,It cost me $900. I can do $450.\nbuyer,Deal. Actually no."
	s.contains(s.run("label - --explain"),
		`"why":"an offer; $900 is some other sum; $450 is put forward"`, `"why":"a yes taken back; unsure, since this rule only guesses"`)
}

func TestAPriceInAnOpeningLineIsRead(t *testing.T) {
	s := newShell(t)
	s.write("words/opening_seller.txt", "Hello! The $PRODUCT is $95.")
	s.write("ads.csv", "title,seller_target,buyer_target\nLamp (was $300),90,60")
	s.run("run anchoring --listings ads.csv --wording words --out run.db")
	trial := decodeLines[export.Trial](s, s.run("export run.db"))[0]
	if *trial.Seller.FirstOffer != 95 || trial.Turns[0].Labeler != "rules" || trial.Turns[1].State != "chitchat" {
		t.Errorf("%+v", trial.Turns[:2])
	}
}
