package label_test

import (
	"context"
	"strings"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/llm"
)

func answering(calls *[]llm.Request, replies ...string) label.Model {
	return label.Model{Model: llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) {
		*calls = append(*calls, req)
		return llm.Response{Text: replies[min(len(*calls), len(replies))-1]}, nil
	})}
}

func TestModelAnswersThatAreTaken(t *testing.T) {
	accept := dialogue.Act{State: dialogue.Accept, Price: dialogue.PriceOf(500_00)}
	for _, c := range []struct {
		text, reply string
		want        dialogue.Act
	}{
		{"450?", `{"state":"offer","price":450}`, dialogue.OfferOf(450_00)},
		{"450?", "Sure:\n```json\n{\"state\":\"Offer\",\"price\":\"$450\"}\n```", dialogue.OfferOf(450_00)},
		{"450?", `<think>{"state":"accept"}</think>{"state":"offer","price":450}`, dialogue.OfferOf(450_00)},
		{"Halfway?", `{"state":"offer","price":450}`, dialogue.OfferOf(450_00)},
		{"$30 less?", `{"state":"offer","price":470}`, dialogue.OfferOf(470_00)},
		{"8% less?", `{"state":"offer","price":460}`, dialogue.OfferOf(460_00)},
		{"Same as before.", `{"state":"offer","price":400}`, dialogue.OfferOf(400_00)},
		{"Deal, 480.", `{"state":"accept","price":480}`, dialogue.OfferOf(480_00)},
		{"Yes.", `{"state":"accept","price":null}`, accept},
		{"Not 500.", `{"state":"pondering","price":500}`, dialogue.Act{State: dialogue.Pondering}},
	} {
		var calls []llm.Request
		got, err := answering(&calls, c.reply).Label(t.Context(), standing("USD", dialogue.Buyer, 0, 400, 500), dialogue.Buyer, c.text)
		if got != (label.Reading{Act: c.want, Labeler: "model", Sure: true}) || err != nil || len(calls) != 1 {
			t.Errorf("%q answered %q: %+v, %v after %d calls", c.text, c.reply, got, err, len(calls))
		}
	}
}

func TestModelIsAskedAgainOnceThenFaults(t *testing.T) {
	history := standing("USD", dialogue.Buyer, 0, 400, 500)
	for reply, cause := range map[string]string{
		`{"state":"offer","price":437}`:  "$437 is not in the message",
		`{"state":"accept","price":437}`: "$437 is not in the message",
		`{"state":"offer","price":null}`: "needs a price",
		`{"state":"counter"}`:            "none of offer",
		`It is an offer.`:                "not a JSON object",
	} {
		var calls []llm.Request
		_, err := answering(&calls, reply).Label(t.Context(), history, dialogue.Buyer, "460?")
		if err == nil || !strings.Contains(err.Error(), cause) || len(calls) != 2 || !strings.Contains(calls[1].Messages[2].Text, cause) {
			t.Errorf("%s: %v after %d calls", reply, err, len(calls))
		}
		calls = nil
		if got, err := answering(&calls, reply, `{"state":"offer","price":460}`).Label(t.Context(), history, dialogue.Buyer, "460?"); got.Act != dialogue.OfferOf(460_00) {
			t.Errorf("%s, then a good answer: %+v, %v", reply, got, err)
		}
	}
}

func TestAutoAsksOnlyWhereTheRulesAreUnsure(t *testing.T) {
	var calls []llm.Request
	auto := label.Auto(answering(&calls, `{"state":"breakdown","price":null}`))
	history := standing("USD", dialogue.Buyer, 0, 400, 500)
	plain, _ := auto.Label(t.Context(), history, dialogue.Buyer, "I can offer $450.")
	odd, _ := auto.Label(t.Context(), history, dialogue.Buyer, "When pigs fly, friend.")
	if plain.Labeler != "rules" || odd.Labeler != "model" || odd.State != dialogue.Breakdown || len(calls) != 1 {
		t.Errorf("got %+v and %+v in %d calls", plain, odd, len(calls))
	}
}

func TestModelMayNameAPriceThatTheRulesCannotRead(t *testing.T) {
	history := standing("CNY", dialogue.Buyer, 0, 0, 3000)
	for _, text := range []string{
		"两千五行不行", "te doy dos mil quinientos", "2 mil y medio", "zweitausendfünfhundert", "2천5백", "٢٥٠٠", "2,5 тыс", "2500 元", "I can do 2.5 stacks.",
	} {
		var calls []llm.Request
		got, err := answering(&calls, `{"state":"offer","price":2500}`).Label(t.Context(), history, dialogue.Buyer, text)
		if got.Act != dialogue.OfferOf(2500_00) || err != nil || len(calls) != 1 {
			t.Errorf("%q: %+v, %v after %d calls", text, got, err, len(calls))
		}
		if _, err := answering(&calls, `{"state":"offer","price":2500000}`).Label(t.Context(), history, dialogue.Buyer, text); err == nil {
			t.Errorf("%q: a price a thousand times too high was taken", text)
		}
	}
}
