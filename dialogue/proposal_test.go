package dialogue_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/terms"
)

func TestAnAcceptanceTakesTheOtherSidesLatestProposal(t *testing.T) {
	var talks dialogue.Transcript
	propose := func(option int) dialogue.Act { return dialogue.ProposalOf(terms.Deal{option, 10}) }
	for i, act := range []dialogue.Act{
		propose(1), propose(2), propose(3), propose(4), {State: dialogue.Pondering}, {State: dialogue.Accept},
	} {
		if talks.AgreedTerms() != nil {
			t.Fatalf("agreed before turn %d", i+1)
		}
		var err error
		if talks, err = talks.Append(dialogue.Turn{Role: talks.Next(), Text: "So.", Act: act}); err != nil {
			t.Fatal(err)
		}
	}
	var stored dialogue.Transcript
	data, err := json.Marshal(talks)
	if err := errors.Join(err, json.Unmarshal(data, &stored), stored.Validate()); err != nil {
		t.Fatal(err)
	}
	if got := stored.AgreedTerms(); !slices.Equal(got, terms.Deal{3, 10}) {
		t.Errorf("agreed on %v", got)
	}
	if got := stored.Outcome(); got != (dialogue.Outcome{End: dialogue.Agreed}) || stored.Offers(dialogue.Seller) != nil {
		t.Errorf("the outcome is %v, and the prices offered %v", got, stored.Offers(dialogue.Seller))
	}
}

func TestOnlyAnOfferWithNoPriceTakesTerms(t *testing.T) {
	for name, act := range map[string]dialogue.Act{
		"with a price": {State: dialogue.Offer, Terms: "1", Price: dialogue.PriceOf(5)},
		"accepted":     {State: dialogue.Accept, Terms: "1"},
		"in words":     {State: dialogue.Offer, Terms: "rent"},
		"negative":     dialogue.ProposalOf(terms.Deal{-1}),
		"of nothing":   dialogue.ProposalOf(nil),
	} {
		if act.Validate() == nil {
			t.Errorf("terms %s are valid", name)
		}
	}
}
