package label

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// Model labels by asking a language model. An answer that is malformed, or
// whose price is neither in the text nor follows from the standing offers, is
// refused. The model is asked once more, and a second refusal is an error.
//
// Where the rules cannot read the text's numbers, as in another language, any
// price of the right order is taken, and is not sure.
type Model struct {
	Model llm.Model
	// Sampling is sent as it is. A temperature of 0 is the usual choice.
	Sampling llm.Sampling
	Wording  prompt.Wording
}

const readingSchema = `{"type":"object","properties":{` +
	`"state":{"type":"string","enum":["offer","accept","breakdown","pondering","chitchat"]},` +
	`"price":{"type":["number","null"]}},"required":["state","price"],"additionalProperties":false}`

// Label implements [Labeler].
func (m Model) Label(ctx context.Context, t dialogue.Transcript, role dialogue.Role, text string) (Reading, error) {
	if m.Model == nil {
		return Reading{}, errors.New("label.Model has no Model; set one, or use label.Rules")
	}
	req, err := m.request(t, role, text)
	if err != nil {
		return Reading{}, err
	}
	var spent *llm.Usage
	for attempt := 1; ; attempt++ {
		resp, err := m.Model.Generate(ctx, req)
		if resp.Usage != nil {
			spent = new(resp.Usage.Plus(*cmp.Or(spent, &llm.Usage{})))
		}
		if err == nil {
			resp, err = resp.Normalize()
		}
		if err != nil {
			return Reading{Usage: spent}, err
		}
		reading, problem := checkAnswer(resp.Text, gather(read(text, t.Currency), newSituation(newPast(t), role)))
		if problem == nil {
			reading.Usage = spent
			return reading, nil
		}
		if attempt == 2 {
			return Reading{Usage: spent}, fmt.Errorf("no usable label in two tries: %w", problem)
		}
		retry, err := m.Wording.Render("labeler_retry", prompt.Values{"PROBLEM": problem.Error()})
		if err != nil {
			return Reading{}, err
		}
		rejected := llm.Message{Role: llm.Assistant, Text: resp.Text}
		req.Messages = append(req.Messages, rejected, llm.Message{Role: llm.User, Text: retry})
	}
}

// The standing offers are spelled out, so only the latest turns are needed, and
// the cost of a label does not grow with the dialogue.
const turnsShown = 4

func (m Model) request(history dialogue.Transcript, role dialogue.Role, text string) (llm.Request, error) {
	describe := func(p dialogue.Price) string {
		if !p.Valid {
			return "-"
		}
		return history.Currency.Format(p.Amount)
	}
	script := "-"
	if n := len(history.Turns); n > 0 {
		script = m.Wording.Script(history.Turns[max(0, n-turnsShown):])
	}
	system, err := m.Wording.Render("labeler", nil)
	input, inputErr := m.Wording.Render("labeler_input", prompt.Values{
		"DIALOGUE": script, "ROLE": m.Wording.Speaker(role), "MESSAGE": strings.Join(strings.Fields(text), " "),
		"ASKING_PRICE": describe(history.Asking), "SELLER_OFFER": describe(history.LatestOffer(dialogue.Seller)),
		"BUYER_OFFER": describe(history.LatestOffer(dialogue.Buyer)),
	})
	req := llm.Request{System: system, Sampling: m.Sampling, Schema: readingSchema}
	req.Messages = []llm.Message{{Role: llm.User, Text: input}}
	return req, errors.Join(err, inputErr)
}
