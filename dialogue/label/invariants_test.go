package label_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
)

const tries = 2000

func pick(rng *rand.Rand, choices string) string {
	all := strings.Split(choices, "|")
	return all[rng.IntN(len(all))]
}

func TestASureAcceptanceTakesASureOfferAndNamesNoOtherPrice(t *testing.T) {
	rng, sure := rand.New(rand.NewPCG(1, 1)), 0
	var calls []llm.Request
	for range tries {
		history := standing("USD", dialogue.Buyer, 550, 400, 500)
		offerIsSure, other := rng.IntN(2) == 0, ""
		history.Turns[1].Sure = offerIsSure
		if rng.IntN(2) == 0 {
			other = fmt.Sprintf(pick(rng, " It was $%d new.| I had $%d in mind.| $%d it is.| Your $%d is fine.| Not $%d.| (It cost you $%d.)"), 1+rng.IntN(499))
		}
		text := pick(rng, "|Fine. |Thanks! |OK, ") + pick(rng, "Deal.|I accept.|I accept your offer of $500.|$500 works for me.|Sold!") + other
		for _, labeler := range []label.Labeler{label.Rules{}, answering(&calls, `{"state":"accept","price":null}`)} {
			reading, _ := labeler.Label(t.Context(), history, dialogue.Buyer, text)
			if reading.State != dialogue.Accept || !reading.Sure {
				continue
			}
			if sure++; !offerIsSure || other != "" {
				t.Fatalf("%q is a sure acceptance by the %s, of an offer that is sure: %v", text, reading.Labeler, offerIsSure)
			}
		}
	}
	if sure < tries/4 {
		t.Errorf("only %d acceptances were sure", sure)
	}
}

func TestAnAmountBesideAnUnknownScaleIsNeverSure(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range tries {
		scale := pick(rng, " stacks| large| arab| trillion| squillion| miljoen| milhões|B|L| T| bill| dozen| big ones| thou| тыс|亿| lucas| g's")
		amount := pick(rng, "$|") + pick(rng, "5|1.2|450|500|45") + scale
		text := fmt.Sprintf(pick(rng, "%s|I can do %s.|How about %s?|The price is %s, and that is final.|I accept your offer of %s.|%s is too much."), amount)
		history := standing("USD", dialogue.Buyer, 0, dialogue.Money(400*rng.IntN(2)), dialogue.Money(500*rng.IntN(2)))
		if reading, _ := (label.Rules{}).Label(t.Context(), history, dialogue.Buyer, text); reading.Sure {
			t.Fatalf("%q is a sure %+v", text, reading.Act)
		}
	}
}

// Real turns are given what might pass for an English yes, no or offer.
func TestAnotherLanguageIsNeverSureAndNeverEnds(t *testing.T) {
	rng, samples := rand.New(rand.NewPCG(3, 3)), inEnglish(chats(t, "1", "2", "3", "4"), false)
	for range tries {
		chat := samples[rng.IntN(len(samples))].transcript()
		last := &chat.Turns[len(chat.Turns)-1]
		last.Text = pick(rng, "|ok |ok deal, |Deal! |no deal, |sorry ") + last.Text + pick(rng, "| ok|, deal| bye| 👍| $450")
		read, _ := label.All(t.Context(), nil, chat)
		if got := read.Turns[len(read.Turns)-1]; got.Sure || got.State == dialogue.Accept || got.State == dialogue.Breakdown {
			t.Fatalf("%q is %s, and sure: %v", got.Text, got.State, got.Sure)
		}
	}
}
