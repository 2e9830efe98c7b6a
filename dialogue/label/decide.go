package label

import (
	"cmp"

	"github.com/haggle/haggle/dialogue"
)

// rule is one way to read a turn. The first in rules that applies decides.
type rule struct {
	name string
	// examples are dialogues, begun by the seller, whose last turn this rule decides. A test holds
	// it to that. Those that begin with "Hello." have an asking price of $550.
	examples []string
	applies  func(*evidence) bool
	act      func(*evidence) dialogue.Act
	// doubt says why the reading is a guess, or returns "". A rule without it always guesses.
	doubt func(*evidence) string
}

// verdict is what decided a turn.
type verdict struct{ rule, doubt string }

func decide(e *evidence) (Reading, verdict) {
	r := &rules[0]
	for i := 1; !r.applies(e); i++ {
		r = &rules[i]
	}
	act, v := r.act(e), verdict{r.name, "this rule only guesses"}
	if r.doubt != nil {
		v.doubt = cmp.Or(r.doubt(e), doubtOfScale(e))
	}
	if act.Validate() != nil {
		act, v.doubt = dialogue.Act{State: dialogue.Pondering}, "the price is out of range"
	}
	return Reading{Act: act, Labeler: "rules", Sure: v.doubt == ""}, v
}

func chat(*evidence) dialogue.Act   { return dialogue.Act{State: dialogue.Chitchat} }
func ponder(*evidence) dialogue.Act { return dialogue.Act{State: dialogue.Pondering} }
func leave(*evidence) dialogue.Act  { return dialogue.Act{State: dialogue.Breakdown} }
func accept(e *evidence) dialogue.Act {
	return dialogue.Act{State: dialogue.Accept, Price: e.theirOffer.Price}
}

func offerOwn(e *evidence) dialogue.Act    { return e.offer(e.own.price) }
func offerHalf(e *evidence) dialogue.Act   { return e.offer(e.theirs / 2) }
func offerTheirs(e *evidence) dialogue.Act { return e.offer(e.theirs) }

func (e *evidence) offer(price float64) dialogue.Act {
	amount, _ := e.currency.FromMajor(price) // too large is 0, which is no valid offer
	return dialogue.OfferOf(amount)
}
