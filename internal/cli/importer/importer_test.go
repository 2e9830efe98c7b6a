package importer

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/cli/chats"
)

// imported is what a file gave, but for its turns.
type imported struct {
	Trials   []trial
	Messages []string
}

type trial struct {
	Condition, Participant string
	Scenario               scenario.Scenario
	Outcome                dialogue.Outcome
}

func importText(ctx context.Context, file string) (got imported) {
	tell := func(message string) { got.Messages = append(got.Messages, message) }
	_, results, err := Read(ctx, strings.NewReader(file), Options{Name: "file", Options: chats.Options{Warn: tell}})
	if err != nil {
		tell(err.Error())
		return got
	}
	for _, r := range results {
		got.Trials = append(got.Trials, trial{r.Condition, r.Participant, r.Scenario, r.Outcome()})
	}
	return got
}

func price(dollars dialogue.Money) dialogue.Price { return dialogue.PriceOf(100 * dollars) }

func agreed(dollars dialogue.Money) dialogue.Outcome {
	return dialogue.Outcome{End: dialogue.Agreed, Deal: price(dollars)}
}

func untitled(id string, outcome dialogue.Outcome) trial {
	return trial{Condition: "file", Scenario: scenario.Scenario{ID: id, Title: "dialogue " + id, Currency: "USD"}, Outcome: outcome}
}

// withDeals returns a dialogue that agrees on $500 and one that stops, with the given cells for their deals.
func withDeals(first, second string) string {
	return fmt.Sprintf("id,role,text,deal\n1,seller,I can do $500.,%s\n1,buyer,I accept your offer.,%[1]s\n"+
		"2,seller,It is $40.,%s\n2,buyer,Hm.,\n", first, second)
}

const (
	twoArms = "conversation_id,arm,participant_id,title,seller_target,buyer_target,role,text,Age\n" +
		"1,anchor,p1,Lamp,600,400,seller,I can do $500.,31\n1,,,,,,buyer,I accept your offer.,\n" +
		"2,none,p2,Lamp,600,400,seller,I can do $450.,40\n2,none,p2,Lamp,600,400,buyer,I accept your offer.,40\n"
	earlyAccept = `[{"uuid":"a","scenario":{"kbs":[{"personal":{"Role":"buyer","Target":400},"item":{"Title":"Lamp"}},` +
		`{"personal":{"Role":"seller","Target":600},"item":{"Title":"Lamp"}}]},"events":[{"action":"message","data":"Hi."},` +
		`{"agent":1,"action":"accept"},{"agent":0,"action":"offer","data":{"price":475}}]}]`
)

func TestImports(t *testing.T) {
	lamp := func(id string) scenario.Scenario {
		return scenario.Scenario{ID: id, Title: "Lamp", Currency: "USD", SellerTarget: price(600), BuyerTarget: price(400)}
	}
	oneDeal := imported{Trials: []trial{untitled("1", agreed(500)), untitled("2", dialogue.Outcome{End: dialogue.Unclear})}}
	for file, want := range map[string]imported{
		withDeals("1", "0"): oneDeal, withDeals("1.0", "0.0"): oneDeal, withDeals("Yes", "no"): oneDeal,
		withDeals("TRUE", "FALSE"): oneDeal, withDeals("500", ""): oneDeal,
		withDeals("1", "."): oneDeal, strings.Replace(withDeals("1", "0"), ",1\n", ",0\n", 1): oneDeal,
		withDeals("1", "35"): {Trials: []trial{untitled("1", agreed(500)), untitled("2", agreed(35))}},
		withDeals("1", "maybe"): {
			Trials: oneDeal.Trials, Messages: []string{`line 4: "deal" is "maybe", which is no price, yes or no; all such count as no deal`},
		},
		"id,role,text,deal,final_price\n1,buyer,Hm.,yes,500\n2,buyer,Hm.,no,450\n2,seller,Hm.,no,450\n": oneDeal,
		"role,text,condition,deal,id\nbuyer,Hm.,calm,500,1\nseller,Hm.,angry,,1\nbuyer,Hm.,NA,,1\n": {
			Trials: []trial{{"angry vs calm", "", oneDeal.Trials[0].Scenario, agreed(500)}},
		},
		withDeals("1", "1"): {
			Trials: []trial{untitled("1", agreed(500)), untitled("2", dialogue.Outcome{End: dialogue.Open})},
			Messages: []string{`1 of the dialogues (2) are deals by the column "deal", but their turns agree on no price, ` +
				"so they are not counted as deals; put the price in that column"},
		},
		twoArms: {
			Trials:   []trial{{"anchor", "p1", lamp("1"), agreed(500)}, {"none", "p2", lamp("2"), agreed(450)}},
			Messages: []string{"these columns are not imported: Age"},
		},
		strings.ReplaceAll(twoArms, "2,none", "1,none"): {Messages: []string{"these columns are not imported: Age",
			`dialogue "1" has rows of the conditions "anchor" and "none"; give each dialogue an id of its own`}},
		`{"condition":"a","title":"Lamp","seller_target":600,"buyer_target":"$400","deal":450,"age":31,"turns":[]}`: {
			Trials: []trial{{"a", "", lamp("1"), agreed(450)}}, Messages: []string{"these columns are not imported: age"},
		},
		"role,text,participant,participant,deal\nbuyer,Hm.,p1,p2,500\n": {
			Trials:   []trial{{"file", "p1", oneDeal.Trials[0].Scenario, agreed(500)}},
			Messages: []string{"these columns are not imported: participant"},
		},
		earlyAccept: {Trials: []trial{{"people", "", lamp("a"), agreed(475)}}},
	} {
		if diff := cmp.Diff(want, importText(t.Context(), file)); diff != "" {
			t.Errorf("%s\n%s", file, diff)
		}
	}
}

// A file gives trials or a reason, and only a deal has a price.
func FuzzImport(f *testing.F) {
	for _, seed := range []string{
		withDeals("1", "0"), twoArms, earlyAccept, gameLine("a", "", 5, 2),
		`{"agent_info":{"Role":["buyer","seller"]},"agent_turn":[0],"utterance":["Hi."],"dialogue_acts":{"intent":["intro"]}}`,
		`{"chat_logs":[{"text":"Walk-Away","id":"mturk_agent_1"}],"participant_info":{"mturk_agent_1":{"value2issue":` +
			`{"High":"Food","Medium":"Water","Low":"Firewood"}},"mturk_agent_2":{"value2issue":` +
			`{"High":"Food","Medium":"Water","Low":"Firewood"}}}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		got := importText(t.Context(), file)
		if len(got.Trials)+len(got.Messages) == 0 {
			t.Fatal("it gave nothing, and no reason")
		}
		for _, trial := range got.Trials {
			if deal := trial.Outcome.Deal; deal.Valid && (deal.Amount <= 0 || trial.Outcome.End != dialogue.Agreed) {
				t.Fatalf("got %+v", trial)
			}
		}
	})
}
