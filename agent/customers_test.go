package agent_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
)

// tally counts the customers of one kind, and those who got what they meant after one message and after two.
type tally struct{ all, atOnce, withinTwo int }

// serve plays a model-written, model-labelled customer, "kind|message|next", who has just been offered $480.
// Next is their answer to the seller's question or, for an offer, its amount.
func serve(t *testing.T, chat agent.Chat, talk dialogue.Transcript, kind, message, next string) (atOnce, withinTwo bool) {
	hasDeal := func(talk dialogue.Transcript) bool { return talk.Outcome().Deal == dialogue.PriceOf(480_00) }
	if kind == "after" || kind == "cancels" {
		talk = send(t, chat, talk, "deal")
	}
	first := send(t, chat, talk, message)
	switch kind {
	case "buys":
		return hasDeal(first), hasDeal(send(t, chat, first, next))
	case "nodeal":
		isNone := !first.Outcome().Deal.Valid
		return isNone, isNone && !send(t, chat, first, next).Outcome().Deal.Valid
	case "offers": // heard surely, and heard at all
		major, _ := strconv.ParseFloat(next, 64)
		isHeard := first.Currency.Major(first.LatestOffer(dialogue.Buyer).Amount) == major
		return isHeard && !first.OfferIsGuessed(dialogue.Buyer), isHeard
	case "after":
		return hasDeal(first), hasDeal(first)
	}
	isCalledOff := !first.Outcome().Deal.Valid // or else they must be told how
	return isCalledOff, isCalledOff || lastText(first) == stands
}

// docs/embedding.md has the figures.
func TestCustomersGetWhatTheyMeant(t *testing.T) {
	for _, set := range []string{"1", "2", "3", "4", "5", "held-back"} {
		t.Run(set, func(t *testing.T) {
			data, err := os.ReadFile("testdata/customers-" + set + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			chat, talk := at480(t)
			tallies := map[string]tally{}
			for line := range strings.Lines(string(data)) {
				f := strings.Split(strings.TrimSpace(line), "|")
				atOnce, withinTwo := serve(t, chat, talk, f[0], f[1], f[2])
				n := tallies[f[0]]
				n.all++
				if atOnce {
					n.atOnce++
				}
				if withinTwo {
					n.withinTwo++
				}
				tallies[f[0]] = n
				if *showMisses && set != "held-back" && !atOnce {
					t.Logf("within two: %v: %s", withinTwo, line)
				}
			}
			t.Logf("%+v", tallies)
			floors := map[string]float64{"nodeal": 1, "after": 1, "buys": 0.95}
			if set == "held-back" {
				floors["buys"] = 0.93 // the published figure, which is short of the aim
			}
			for kind, least := range floors {
				if n := tallies[kind]; n.all == 0 || float64(n.withinTwo) < least*float64(n.all) {
					t.Errorf("%s: %+v", kind, n)
				}
			}
		})
	}
}
