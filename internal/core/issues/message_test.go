package issues

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/terms"
)

func TestAShareIsNeverSwapped(t *testing.T) {
	const refused = -1
	// What the north camper gets, if it is the speaker and if the south camper is.
	for text, want := range map[string][2]int{
		"north camper 2, south camper 1":           {2, 2},
		"South Camper: 1 / North Camper: 2":        {2, 2},
		"2 for north and 1 for the south camper.":  {2, 2},
		"**north 2 packs**, south 1 pack":          {2, 2},
		"I get 2, you get 1":                       {2, 1},
		"you 3, me 0":                              {0, 3},
		"me 2, south 1":                            {2, refused},
		"2":                                        {refused, refused},
		"2, 1":                                     {refused, refused},
		"north camper 2":                           {refused, refused},
		"camper 2, camper 1":                       {refused, refused},
		"I give 2, you give 1":                     {refused, refused},
		"I give you 2, you give me 1":              {refused, refused},
		"north 2, south 2":                         {refused, refused},
		"north 4, south -1":                        {refused, refused},
		"north 1.5, south 1.5":                     {refused, refused},
		"north 2 or 3, south 1":                    {refused, refused},
		"north camper 2, south camper 1 if I must": {refused, refused},
	} {
		for side, role := range Roles {
			got, err := NewReader(terms.Campsite()[0], role).Option(0, text)
			if err != nil {
				got = refused
			}
			if got != want[side] {
				t.Errorf("%q from the %s: got %d (%v), want %d", text, role, got, err, want[side])
			}
		}
	}
}

func TestNoWordOfANameIsTakenForAPronounOrAShare(t *testing.T) {
	for _, names := range [][2]string{
		{"Firm I", "Firm II"}, {"Player 1", "Player 2"}, {"Smith and Sons", "Acme"}, {"the landlord", "tenant"},
		{"team", "team lead"}, {"A", "B"}, {"Acme Inc.", "You Ltd"}, {"大家", "借り手"},
	} {
		g := terms.Campsite()[0]
		g.Parties[0].Name, g.Parties[1].Name = names[0], names[1]
		reader := NewReader(g, dialogue.Buyer)
		for _, form := range []string{"%[2]s 1, %[1]s 2", "%[1]s: 2 and %[2]s: 1", "1 for the %[2]s, 2 for the %[1]s", "%[1]s 2, me 1"} {
			text := fmt.Sprintf(form, names[0], names[1])
			if got, err := reader.Option(0, text); err != nil || got != 2 {
				t.Errorf("%q: got %d, %v", text, got, err)
			}
		}
		if got, err := reader.Option(0, names[0]+" 3, you 0"); err == nil {
			t.Errorf("%s was given two shares, and got %d", names[0], got)
		}
	}
}

func TestOnlyTagsAct(t *testing.T) {
	const mine = "<proposal>rent: $1000; subletting: 1 day</proposal>"
	theirs := terms.Deal{9, 0}
	for _, c := range []struct {
		text    string
		state   dialogue.State
		problem string
	}{
		{text: "How about this? " + mine, state: dialogue.Offer},
		{text: "<Proposal>\n- **Subletting**: 1 Day\n- Rent = $1,000.\n</Proposal>", state: dialogue.Offer},
		{text: "<proposal>rent: $1,000, subletting: 1 day</proposal>" + mine, state: dialogue.Offer},
		{text: mine + " Answer <accept/> if that suits you, or else <leave/>.", state: dialogue.Offer},
		{text: "<proposal>rent: 1000; subletting: 1</proposal>", state: dialogue.Offer},
		{text: "<proposal>rent: €1000; subletting: 1 week</proposal>", problem: `"1 week" is not an option`},
		{text: "Try this.\n\n<Rent: $1000; subletting: 1 day>", state: dialogue.Offer},
		{text: "<propose><rent>1000</rent><subletting>1</subletting></propose>", problem: "needs both <proposal>"},
		{text: "<rent: $1000>", problem: "leaves out subletting"},
		{text: "Mine stands: <rent: $1000; subletting: 1 day>. <leave/>", problem: "one or the other"},
		{text: "Try this:\n- Rent: $1000\n- Subletting: 1 day\nWell?", problem: "not between <proposal>"},
		{text: "Agreed. Rent: $1000; subletting: 1 day.\n<accept/>", problem: "not between <proposal>"},
		{text: "Agreed. Rent: $1400; subletting: 0 days.\n<accept/>", state: dialogue.Accept},
		{text: "Rent: it matters most.\nSubletting: I hardly care.", state: dialogue.Pondering},
		{text: "I accept! It's a deal at $1400.", state: dialogue.Pondering},
		{text: "Done.\n<accept/>", state: dialogue.Accept},
		{text: "Thank you.\n**<ACCEPT></ACCEPT>**", state: dialogue.Accept},
		{text: "<accept/>\n<proposal>rent: $1400; subletting: 0 days</proposal>", state: dialogue.Accept},
		{text: "Done. <accept>rent: $1400; subletting: 0 days</accept>", state: dialogue.Accept},
		{text: "<accept>rent: $1000; subletting: 1 day</accept>", state: dialogue.Offer},
		{text: "<accept>rent: $1400</accept>", problem: "leaves out subletting"},
		{text: "I cannot <accept>rent: $1400; subletting: 0 days</accept>", problem: "beside or after"},
		{text: "<accept>rent: $1400; subletting: 0 days</accept> if you paint it.", problem: "beside or after"},
		{text: "<accept>Only if you paint it.</accept>", problem: "beside or after"},
		{text: "<accept>\nThat is a start, but could the rent come down?", problem: "beside or after"},
		{text: "<leave>\nLet us talk about the rent first.", problem: "beside or after"},
		{text: "<leave>\nLet us try this.\n" + mine + "\n</leave>", state: dialogue.Offer},
		{text: "<proposal>rent: $1400; subletting: 0 days</proposal> <accept/>", state: dialogue.Accept},
		{text: "Goodbye. <leave/>", state: dialogue.Breakdown},
		{text: mine + "\n<accept/>", state: dialogue.Offer},
		{text: mine + "\n<accept/>\n<leave/>", state: dialogue.Offer},
		{text: "<proposal>rent: $1</proposal>", problem: "$1500; the proposal leaves out subletting"},
		{text: mine + "\n<leave/>", problem: "one or the other"},
		{text: "<accept/>\n<leave/>", problem: "both accepts and leaves"},
		{text: "<leave>I have a thought. What about the rent?</leave>", problem: "other words beside"},
		{text: "I will not <accept/>", problem: "other words beside"},
		{text: "<accept/> if you drop the rent", problem: "other words beside"},
		{text: "<proposal>rent: $1000</proposal>", problem: "leaves out subletting"},
		{text: "<proposal>rent: $1050; subletting: 1 day</proposal>", problem: `"$1050" is not an option for rent`},
		{text: "<proposal>rent: $1000; subletting: 1 day; pets: yes</proposal>", problem: "not an option for subletting"},
		{text: "<proposal>rent: $1000; rent: $900; subletting: 1 day</proposal>", problem: "rent twice"},
		{text: "<proposal>rent: $1000; subletting: 1 day", problem: "</proposal>"},
		{text: mine + " or <proposal>rent: $900; subletting: 1 day</proposal>", problem: "two different"},
	} {
		reader := NewReader(terms.Rental()[0], dialogue.Buyer)
		move, err := reader.Message(c.text, theirs)
		if (err != nil) != (c.problem != "") || err != nil && !strings.Contains(err.Error(), c.problem) || err == nil && move.State != c.state {
			t.Errorf("%q: got %s, %v", c.text, move.State, err)
		}
		if c.state == dialogue.Offer && (!slices.Equal(move.Terms.Deal(), terms.Deal{5, 1}) || !strings.HasSuffix(move.Text, mine) || strings.Count(move.Text, "<") != 2) {
			t.Errorf("%q became %+v", c.text, move)
		}
	}
	if _, err := NewReader(terms.Rental()[0], dialogue.Buyer).Message("<accept/>", nil); err == nil {
		t.Error("an acceptance of nothing was let through")
	}
}

func TestEveryDealReadsBackFromEitherSeat(t *testing.T) {
	for _, g := range []terms.Game{terms.Campsite()[7], terms.Rental()[4]} {
		for _, role := range Roles {
			reader := NewReader(g, role)
			for deal := range g.Deals() {
				if move, err := reader.Message(Say(g, role, "Well.", dialogue.ProposalOf(deal)).Text, nil); err != nil || !slices.Equal(move.Terms.Deal(), deal) {
					t.Fatalf("%v came back as %v, %v", deal, move.Terms.Deal(), err)
				}
			}
		}
	}
}
