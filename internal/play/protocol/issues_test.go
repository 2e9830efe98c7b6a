package protocol

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/terms"
)

func TestADeclaredActIsHeldToItsText(t *testing.T) {
	const tag = "<proposal>rent: $1000; subletting: 1 day</proposal>"
	view := agent.View{Role: dialogue.Buyer, Brief: agent.Brief{Seat: terms.Rental()[0].Seat(1)}}
	view.Transcript.Turns = []dialogue.Turn{{Role: dialogue.Seller, Act: dialogue.ProposalOf(terms.Deal{9, 0})}}
	for body, want := range map[string]string{
		`{"text":"So.","state":"offer","terms":{"rent":1000,"subletting":1}}`:        "So. " + tag,
		`{"text":"So. ` + tag + `","state":"offer"}`:                                 "So. " + tag,
		`{"text":"So. <rent: 1000; subletting: 1>","state":"offer"}`:                 "So. " + tag,
		`{"text":"So.","state":"offer"}`:                                             "an offer needs terms",
		`{"text":"So.","state":"agree"}`:                                             `its state is "agree"`,
		`{"text":"Only if ` + tag + `","state":"accept"}`:                            "not the other side's latest",
		`{"text":"` + tag + `","state":"offer","terms":{"rent":900,"subletting":1}}`: "not the one in its",
	} {
		var answer Answer
		if err := json.Unmarshal([]byte(body), &answer); err != nil {
			t.Fatal(err)
		}
		move, err := answer.turnIn(view)
		if move.Text != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v", body, move.Text, err)
		}
	}
}
