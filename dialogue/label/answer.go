package label

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/jsonreply"
)

// checkAnswer returns the reading in a model's reply, or why it cannot be used.
func checkAnswer(reply string, e *evidence) (Reading, error) {
	act, err := parseAnswer(reply, e.currency)
	if err != nil {
		return Reading{}, err
	}
	if standing := e.theirOffer.Price; act.State == dialogue.Accept && (!act.Price.Valid || act.Price == standing) {
		// With a price other than theirs in the text, the offer on record may not be the one meant.
		sure := !standing.Valid || e.theirOffer.Sure && !e.namesAnotherPrice()
		return Reading{Act: dialogue.Act{State: dialogue.Accept, Price: standing}, Labeler: "model", Sure: sure}, nil
	} else if act.State == dialogue.Accept {
		act.State = dialogue.Offer // by definition, a yes at another price
	}
	if err := act.Validate(); err != nil {
		return Reading{}, err
	}
	price := e.currency.Major(act.Price.Amount)
	reading := Reading{Act: act, Labeler: "model", Sure: act.State != dialogue.Offer || e.grounds(price)}
	if !reading.Sure && !(e.mayHideANumber() && e.isOfTheOrder(price)) {
		named := e.currency.Format(act.Price.Amount)
		return Reading{}, fmt.Errorf("%s is not in the message and does not follow from the standing offers", named)
	}
	return reading, nil
}

func parseAnswer(reply string, currency dialogue.Currency) (dialogue.Act, error) {
	var answer struct {
		State string
		Price json.RawMessage
	}
	object, err := jsonreply.Find(reply, "state")
	if err != nil || jsonreply.Decode(object, &answer) != nil {
		return dialogue.Act{}, errors.New(`it is not a JSON object with "state" and "price"`)
	}
	act := dialogue.Act{State: dialogue.State(strings.ToLower(strings.TrimSpace(answer.State)))}
	if act.State != dialogue.Offer && act.State != dialogue.Accept {
		return act, nil
	}
	var number float64
	if json.Unmarshal(answer.Price, &number) == nil {
		amount, err := currency.FromMajor(number)
		act.Price = dialogue.Price{Amount: amount, Valid: err == nil && number != 0}
	} else if found := Amounts(string(answer.Price), currency); len(found) == 1 {
		act.Price = dialogue.PriceOf(found[0].Value)
	}
	return act, nil
}

// grounds reports whether a price is written in the utterance, is a standing
// price or their midpoint, or is a standing price changed by a written figure.
func (e *evidence) grounds(price float64) bool {
	exactly, rounded := 0.5/float64(e.currency.Unit()), 0.51
	near := func(value, slack float64) bool { return value > 0 && math.Abs(price-value) < slack }
	if near(e.mine, exactly) || near(e.theirs, exactly) || near(e.asking, exactly) || near(e.midpoint(), rounded) {
		return true
	}
	if e.has(halves) && near(e.theirs/2, rounded) {
		return true
	}
	return e.some(func(m *mention) bool {
		inThousands := e.scale() == 0 && !m.scaled && near(m.value*1000, exactly)
		switch {
		case m.marked() && m.currency.String() != e.currency.String():
			return false
		case !m.percent && (near(m.value, exactly) || near(e.inScale(m.figure, true), exactly) || inThousands):
			return true
		}
		for _, base := range [...]float64{e.mine, e.theirs, e.asking} {
			change, slack := m.value, exactly
			if m.percent {
				change, slack = base*m.value/100, rounded
			}
			if base > 0 && (near(base-change, slack) || near(base+change, slack) || m.percent && near(change, slack)) {
				return true
			}
		}
		return false
	})
}

// mayHideANumber reports a text whose price the rules could have missed: "两千五", "5 stacks", "78L".
func (e *evidence) mayHideANumber() bool {
	f := e.u.familiarity()
	return e.foreign || f.unknown > f.known || e.some((*mention).mayBeScaled) || e.u.hasGluedScale()
}

// isOfTheOrder is wide enough for any lowball, and catches a scale that has been lost.
func (e *evidence) isOfTheOrder(price float64) bool {
	return e.scale() == 0 || price >= e.scale()/20 && price <= 5*max(e.scale(), e.asking)
}
