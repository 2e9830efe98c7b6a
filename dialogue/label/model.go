package label

import (
	"context"
	"encoding/json"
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
func (m Model) Label(ctx context.Context, history dialogue.Transcript, role dialogue.Role, text string) (Reading, error) {
	if m.Model == nil {
		return Reading{}, errors.New("label.Model has no Model; set one, or use label.Rules")
	}
	req, err := m.request(history, role, text)
	if err != nil {
		return Reading{}, err
	}
	for attempt := 1; ; attempt++ {
		resp, err := m.Model.Generate(ctx, req)
		if err == nil {
			resp, err = resp.Normalize()
		}
		if err != nil {
			return Reading{}, err
		}
		act, problem := checkAnswer(resp.Text, history, role, text)
		if problem == nil {
			return Reading{Act: act, Labeler: "model", Sure: true}, nil
		}
		if attempt == 2 {
			return Reading{}, fmt.Errorf("no usable label in two tries: %w", problem)
		}
		retry, err := m.Wording.Render("labeler_retry", prompt.Values{"PROBLEM": problem.Error()})
		if err != nil {
			return Reading{}, err
		}
		req.Messages = append(req.Messages, llm.Message{Role: llm.Assistant, Text: resp.Text}, llm.Message{Role: llm.User, Text: retry})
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
		"ASKING_PRICE": describe(history.Asking),
		"SELLER_OFFER": describe(history.LatestOffer(dialogue.Seller)), "BUYER_OFFER": describe(history.LatestOffer(dialogue.Buyer)),
	})
	return llm.Request{System: system, Messages: []llm.Message{{Role: llm.User, Text: input}}, Sampling: m.Sampling, Schema: readingSchema},
		errors.Join(err, inputErr)
}

func checkAnswer(reply string, history dialogue.Transcript, role dialogue.Role, text string) (dialogue.Act, error) {
	var answer struct {
		State string
		Price json.RawMessage
	}
	start := strings.Index(reply, "{")
	if start < 0 || json.NewDecoder(strings.NewReader(reply[start:])).Decode(&answer) != nil {
		return dialogue.Act{}, errors.New(`it is not a JSON object with "state" and "price"`)
	}
	act := dialogue.Act{State: dialogue.State(strings.ToLower(strings.TrimSpace(answer.State)))}
	if act.State != dialogue.Offer && act.State != dialogue.Accept {
		return act, act.Validate()
	}
	currency, standing := history.Currency, history.LatestOffer(role.Other())
	var number float64
	if json.Unmarshal(answer.Price, &number) == nil {
		amount, err := currency.FromMajor(number)
		act.Price = dialogue.Price{Amount: amount, Valid: err == nil && number != 0}
	} else if amounts := Amounts(string(answer.Price), currency); len(amounts) == 1 {
		act.Price = dialogue.PriceOf(amounts[0].Value)
	}
	if act.State == dialogue.Accept {
		if !act.Price.Valid || act.Price == standing {
			return dialogue.Act{State: dialogue.Accept, Price: standing}, nil
		}
		// By definition, a yes at another price is an offer.
		act.State = dialogue.Offer
	}
	if err := act.Validate(); err != nil {
		return act, err
	}
	if !grounded(currency.Major(act.Price.Amount), read(text, currency), newSituation(newPast(history), role)) {
		return act, fmt.Errorf("%s is not in the message and does not follow from the standing offers", currency.Format(act.Price.Amount))
	}
	return act, nil
}

// grounded reports whether a price is written in the utterance, is a standing
// price or their midpoint, or is a standing price changed by a written figure.
func grounded(price float64, u *utterance, s situation) bool {
	minor := 1 / float64(s.currency.Unit())
	near := func(value, slack float64) bool { return value > 0 && price > value-slack && price < value+slack }
	// A worked-out price may be rounded to the whole unit.
	if near(s.mine, minor/2) || near(s.theirs, minor/2) || near(s.asking, minor/2) || near(s.midpoint(), 0.51) {
		return true
	}
	for _, f := range u.figures {
		if f.currency != "" && f.currency.String() != s.currency.String() {
			continue
		}
		if !f.percent && (near(f.value, minor/2) || near(s.inScale(f, true), minor/2) || s.scale() == 0 && !f.scaled && near(f.value*1000, minor/2)) {
			return true
		}
		for _, base := range [...]float64{s.mine, s.theirs, s.asking} {
			change, slack := f.value, minor/2
			if f.percent {
				change, slack = base*f.value/100, 0.51
			}
			if base > 0 && (near(base-change, slack) || near(base+change, slack) || f.percent && near(change, slack)) {
				return true
			}
		}
	}
	return false
}
