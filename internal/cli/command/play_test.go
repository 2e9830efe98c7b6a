package command

import (
	"strings"
	"testing"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

func TestPlay(t *testing.T) {
	s := newShell(t)
	s.stdin = strings.Join([]string{
		"How about 220?", "/ofer", "Deal!", "n", "/offer 225k", "I can pay $239,000.", "n", "Is the roof sound?", "/accept", "maybe", "y",
		"y", "9", "5", strings.Repeat("4\n", 15),
	}, "\n")
	s.contains(s.run("play --strategy linear --save games.jsonl"),
		"Your private limit is $235,000", "read as: offer $220,000", "$238,300 is beyond your limit", "Your offer in turn 6 is withdrawn",
		"The seller's limit was $225,000", "You accepted $235,000 in turn 8. Your share of the zone: 0%", "The seller anchored: the first offer was $240,000, in turn 1",
		"You conceded $15,000: $5,000 (turn 4), $10,000 (turn 8)", "$235,000 deal", "Your satisfaction: 3.94")
	s.stdin = "/offer 250000\n/offer 249000\n/offer 248000\n/offer 247000\n/offer 246000\n/walk\ny\n"
	s.contains(s.run("play --role seller --strategy conceder --save games.jsonl"), "You walked away in turn 11", "pass in turn 10", "better than your limit")
	games := decodeLines[export.Trial](s, s.read("games.jsonl"))
	if len(games) != 2 || *games[0].Deal != 235_000 || *games[0].Buyer.Survey[0] != 5 || games[1].End != "breakdown" || games[1].Seller.Strategy != "person" {
		t.Errorf("%+v", games)
	}
	s.fails("play --listing road-bik", `did you mean "road-bike"?`)
	s.write("notes.txt", "mine")
	s.fails("play --save notes.txt", "not a file of saved negotiations")
}

func TestAModelCannotSteerTheTerminal(t *testing.T) {
	s := newShell(t)
	server := fakeserver.Canned(t, fakeserver.Reply{Body: `{"choices":[{"message":{"content":"Hi\u001b[2J\u009bK\u202e\u0007 there.\r\nDebrief"}}]}`})
	out := s.run("play --persona AGR-3 --model compat:m --base-url " + server.URL)
	if strings.ContainsAny(out, "\x1b\u009b\u202e\a\r") || !strings.Contains(out, "there. Debrief") || !strings.Contains(server.Requests()[0].Body, "Your personality") {
		t.Errorf("%q", out)
	}
}

func TestPlayWithTheGuardOff(t *testing.T) {
	s := newShell(t)
	server := fakeserver.Canned(t, fakeserver.Reply{Body: `{"choices":[{"message":{"content":"I can do $200,000."}}]}`})
	for guard, want := range map[string]string{"off": "offer $200,000", "strict": "offer $240,000", "natural": "offer $240,000"} {
		s.contains(s.run("play --model compat:m --base-url "+server.URL+" --guard "+guard), want)
	}
	s.fails("play --strategy closer --guard off", "--guard needs --model")
}

func TestTournamentsReportExploitability(t *testing.T) {
	s := newShell(t)
	played := s.run("tournament linear shopkeeper --sample 3 --out a.db")
	s.contains(strings.Join(strings.Fields(played), " "), "player lowballer stepper", "linear 1.00")
	// Entered as players, the probes change no table.
	s.run("tournament linear shopkeeper lowballer stepper --sample 3 --out b.db")
	const tables = " --only ranking,head_to_head,exploitability --format markdown"
	_, want, _ := strings.Cut(s.run("report a.db"+tables), "Ranking")
	if _, got, _ := strings.Cut(s.run("report b.db"+tables), "Ranking"); got != want || want == "" {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
