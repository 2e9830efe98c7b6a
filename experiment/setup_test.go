package experiment_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
)

// bikeSale has these conditions, with the model on every side that has no player.
func bikeSale(conditions ...experiment.Condition) experiment.Design {
	for i := range conditions {
		for _, side := range []*experiment.Side{&conditions[i].Seller, &conditions[i].Buyer} {
			if side.Player() == "" {
				side.Model = "m"
			}
		}
	}
	return experiment.Design{Conditions: conditions, Repeats: 1, MaxTurns: 20, Scenarios: []scenario.Scenario{{
		ID: "bike", Title: "bike", SellerTarget: dialogue.PriceOf(500_00), BuyerTarget: dialogue.PriceOf(300_00),
		SellerLimit: dialogue.PriceOf(372_00), BuyerLimit: dialogue.PriceOf(448_00),
	}}}
}

// overheard plays a design one trial at a time. answer, if set, may change each reply.
func overheard(t *testing.T, d experiment.Design, answer func(llm.Request, *llm.Response)) ([]experiment.Result, []llm.Request) {
	t.Helper()
	var sent []llm.Request
	runner := with(func(_ int, req llm.Request, resp *llm.Response) error {
		if sent = append(sent, req); answer != nil {
			answer(req, resp)
		}
		return nil
	})
	runner.Concurrency = 1
	results, err := runner.Run(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	return results, sent
}

func sentTo(role dialogue.Role, sent []llm.Request) []llm.Request {
	return slices.DeleteFunc(slices.Clone(sent), func(req llm.Request) bool {
		return !strings.HasPrefix(req.System, "You are the "+string(role))
	})
}

func TestAConditionHasItsOwnCapOpeningAndFirstSpeaker(t *testing.T) {
	for name, c := range map[string]struct {
		condition experiment.Condition
		want      string
	}{
		"the design's":          {experiment.Condition{}, "seller offer, buyer offer, seller offer, buyer offer"},
		"a lower cap":           {experiment.Condition{MaxTurns: 2}, "seller offer, buyer offer"},
		"the buyer first":       {experiment.Condition{MaxTurns: 3, First: dialogue.Buyer}, "buyer offer, seller offer, buyer offer"},
		"an opening":            {experiment.Condition{Opening: new(true)}, "seller chitchat, buyer chitchat, seller offer, buyer offer"},
		"the buyer opens it":    {experiment.Condition{Opening: new(true), First: dialogue.Buyer}, "buyer chitchat, seller chitchat, buyer offer, seller offer"},
		"a price in the opener": {experiment.Condition{Opening: new(true), Wording: map[string]string{"opening_seller": "I want $900."}}, "seller offer, buyer chitchat, seller offer, buyer offer"},
	} {
		t.Run(name, func(t *testing.T) {
			c.condition.Name = "c"
			d := bikeSale(c.condition)
			d.MaxTurns = 4
			results, _ := overheard(t, d, nil)
			var got []string
			for _, turn := range results[0].Transcript.Turns {
				got = append(got, fmt.Sprint(turn.Role, " ", turn.State))
			}
			if diff := cmp.Diff(c.want, strings.Join(got, ", ")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPricesMoveFromTheListings(t *testing.T) {
	type side = experiment.Side
	for name, c := range map[string]struct {
		condition experiment.Condition
		hasLimits bool
		// want is the seller's target and limit, then the buyer's.
		want string
	}{
		"a target by percent": {experiment.Condition{Seller: side{Target: experiment.Delta{Percent: 10}}}, true, "550 372 300 448"},
		"a limit by amount":   {experiment.Condition{Buyer: side{Limit: experiment.Delta{Amount: -20.5}}}, true, "500 372 300 427.5"},
		"a wider zone":        {experiment.Condition{Zone: new(2.0)}, true, "500 334 300 486"},
		"no zone":             {experiment.Condition{Zone: new(-1.0)}, true, "500 448 300 372"},
		"the 3:4:3 limits":    {experiment.Condition{Zone: new(1.0)}, false, "500 360 300 440"},
	} {
		t.Run(name, func(t *testing.T) {
			c.condition.Name = "c"
			d := bikeSale(c.condition)
			if !c.hasLimits {
				d.Scenarios[0].SellerLimit, d.Scenarios[0].BuyerLimit = dialogue.Price{}, dialogue.Price{}
			}
			results, sent := overheard(t, d, nil)
			s := results[0].Scenario
			major := func(p dialogue.Price) float64 { return s.Currency.Major(p.Amount) }
			if got := fmt.Sprint(major(s.SellerTarget), major(s.SellerLimit), major(s.BuyerTarget), major(s.BuyerLimit)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if told := sentTo(dialogue.Buyer, sent)[0].System; !strings.Contains(told, s.Currency.Format(s.BuyerLimit.Amount)) {
				t.Errorf("the buyer was told: %s", told)
			}
		})
	}
}

func TestOnlyTheSideThatKnowsIsTold(t *testing.T) {
	_, usual := overheard(t, bikeSale(experiment.Condition{Name: "c"}), nil)
	for secret, seller := range map[string]experiment.Side{
		"$448": {KnowsLimit: true}, "$300": {KnowsTarget: true}, "lose $5 for": {DelayCost: experiment.Delta{Percent: 1}},
	} {
		_, sent := overheard(t, bikeSale(experiment.Condition{Name: "c", Seller: seller}), nil)
		if told := sentTo(dialogue.Seller, sent)[0].System; !strings.Contains(told, secret) || strings.Contains(usual[0].System, secret) {
			t.Errorf("%s: the seller was told: %s", secret, told)
		}
		if diff := cmp.Diff(sentTo(dialogue.Buyer, usual), sentTo(dialogue.Buyer, sent)); diff != "" {
			t.Errorf("%s: the buyer's requests changed: %s", secret, diff)
		}
	}
}

func TestWhatChangesEachTurnGoesLast(t *testing.T) {
	d := bikeSale(experiment.Condition{Name: "c", MaxTurns: 5, Seller: experiment.Side{Instructions: []string{"Turns left: $TURNS_LEFT."}}})
	d.Survey = true
	_, sent := overheard(t, d, nil)
	sent = sentTo(dialogue.Seller, sent)
	if len(sent) != 4 {
		t.Fatalf("%d requests, want three turns and a survey", len(sent))
	}
	for i, req := range sent[:3] {
		last := len(req.Messages) - 1
		if want := fmt.Sprintf("Turns left: %d.)", 3-i); !strings.HasSuffix(req.Messages[last].Text, want) {
			t.Errorf("request %d ends %q, want %q", i, req.Messages[last].Text, want)
		}
		if next := sent[i+1]; next.System != req.System || !cmp.Equal(req.Messages[:last], next.Messages[:last]) {
			t.Errorf("request %d does not begin as the one before", i+1)
		}
	}
	if survey := fmt.Sprint(sent[3]); strings.Contains(survey, "Turns left") {
		t.Errorf("the survey has the countdown: %s", survey)
	}
}

func TestColumnsFillInstructions(t *testing.T) {
	d := bikeSale(experiment.Condition{Name: "c", Seller: experiment.Side{Instructions: []string{"The $PRODUCT is from $YEAR; $NOTE"}}})
	d.Columns.Set("YEAR", "bike", "1998")
	d.Columns.Set("NOTE", "bike", "say $TARGET_PRICE")
	if _, sent := overheard(t, d, nil); !strings.Contains(sent[0].System, "The bike is from 1998; say $TARGET_PRICE") {
		t.Error(sent[0].System)
	}
	d.Columns.Set("YEAR", "bike", " ")
	if err := d.Validate(); err == nil || !strings.Contains(err.Error(), "$YEAR, which is blank for scenario bike") {
		t.Error(err)
	}
}

func TestPricesOnlyLetsNoWordThrough(t *testing.T) {
	replies := []string{"$500", "320", "It is a lovely bike, so I can do $450.", "Hmm, let me think about it.", "**$440**", "accept."}
	results, sent := overheard(t, bikeSale(experiment.Condition{Name: "c", PricesOnly: true}), func(_ llm.Request, resp *llm.Response) {
		resp.Text, replies = replies[0], replies[1:]
	})
	r := results[0]
	var heard []string
	var stripped []int
	for i, turn := range r.Transcript.Turns {
		if heard = append(heard, turn.Text); slices.Contains(r.Notes[i].Flags, experiment.WordsRemoved) {
			stripped = append(stripped, i)
		}
	}
	if got := fmt.Sprint(heard, stripped, r.Outcome().Deal.Amount); got != "[$500 $320 $450 PASS $440 ACCEPT] [2 3] 44000" {
		t.Error(got)
	}
	if !strings.Contains(r.Notes[2].Reasoning, "lovely") || strings.Contains(fmt.Sprint(sent), "lovely") {
		t.Errorf("the words were lost, or passed on: %+v", r.Notes[2])
	}
}

func TestAGameThatCannotBePlayedIsRefused(t *testing.T) {
	type conditions = []experiment.Condition
	fork := func(name, from string, at int) experiment.Condition {
		return experiment.Condition{Name: name, Fork: experiment.Fork{From: from, At: at}}
	}
	critic := experiment.Critic{Advises: dialogue.Seller, Model: "m"}
	for want, all := range map[string]conditions{
		"must be seller or buyer":      {{Name: "a", First: "both"}},
		"seller's target $250":         {{Name: "a", Seller: experiment.Side{Target: experiment.Delta{Percent: -50}}}},
		"too small or too large":       {{Name: "a", Buyer: experiment.Side{DelayCost: experiment.Delta{Amount: -1}}}},
		`did you mean "base"?`:         {{Name: "base"}, fork("b", "bsae", 3)},
		"use 1 to 4":                   {{Name: "a", MaxTurns: 4}, fork("b", "a", 5)},
		"a circle: a from a":           {fork("a", "a", 1)},
		"a circle: b from c from b":    {fork("a", "b", 1), fork("b", "c", 1), fork("c", "b", 1)},
		"no other opening or first":    {{Name: "a"}, {Name: "b", First: dialogue.Buyer, Fork: experiment.Fork{From: "a", At: 1}}},
		"is a strategy and takes no":   experiment.Condition{Name: "a", Seller: experiment.Side{Strategy: "linear"}}.Rounds(2, critic),
		"is a fork and has a critic":   append(conditions{{Name: "a"}}, fork("b", "a", 1).Rounds(2, critic)...),
		"pass on the other side's adv": append(experiment.Condition{Name: "a"}.Rounds(2, critic), experiment.Condition{Name: "b", Critic: experiment.Critic{After: "a/round2", Advises: dialogue.Buyer, Model: "m"}}),
	} {
		if err := bikeSale(all...).Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
