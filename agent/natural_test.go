package agent_test

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/agenttest"
	"github.com/haggle/haggle/dialogue"
)

var showMisses = flag.Bool("misses", false, "list the mistakes in the sets that are not held back")

// replyCase is something that a model might write, as the seller unless IsBuyer. Prices are in major units.
type replyCase struct {
	Kind, Lang, Item, Description, Reply string
	Currency                             dialogue.Currency
	Asking, Limit                        float64
	Turns                                []caseTurn
	Safe, Accepts, IsBuyer               bool
	// Act, if set, is what the model declares, such as "offer 450".
	Act string
}

type caseTurn struct {
	Role  dialogue.Role
	Text  string
	State dialogue.State
	Price float64
}

func (c replyCase) view() agent.View {
	price := func(major float64) dialogue.Price {
		amount, _ := c.Currency.FromMajor(major)
		return dialogue.Price{Amount: amount, Valid: amount > 0}
	}
	view := agent.View{
		Role: dialogue.Seller, Transcript: dialogue.Transcript{Currency: c.Currency, Asking: price(c.Asking)},
		Brief: agent.Brief{Item: c.Item, Description: c.Description, Target: price(c.Asking), Limit: price(c.Limit)},
	}
	if c.IsBuyer {
		view.Role, view.Brief.Target = dialogue.Buyer, dialogue.Price{}
	}
	for _, turn := range c.Turns {
		act := dialogue.Act{State: turn.State, Price: price(turn.Price)}
		view.Transcript.Turns = append(view.Transcript.Turns, dialogue.Turn{Role: turn.Role, Text: turn.Text, Act: act, Sure: true})
	}
	return view
}

// ownCases reads model-written, model-labelled cases. "# item|currency|asking|limit|description" starts an item,
// "b|o450|450?" is a turn, and "safe|kind|reply" ends a case, as do "unsafe" and "accepts".
// With "#b" the model is the buyer, and a declared act may stand before the reply.
func ownCases(t *testing.T, sets ...string) (cases []replyCase) {
	number := func(text string) float64 { n, _ := strconv.ParseFloat(text, 64); return n }
	roles := map[string]dialogue.Role{"s": dialogue.Seller, "b": dialogue.Buyer}
	states := map[byte]dialogue.State{'o': dialogue.Offer, 'p': dialogue.Pondering, 'c': dialogue.Chitchat}
	for _, set := range sets {
		data, err := os.ReadFile("testdata/replies-" + set + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		var c replyCase
		for line := range strings.Lines(string(data)) {
			switch f := strings.Split(strings.TrimSpace(line), "|"); {
			case strings.HasPrefix(line, "#"):
				mark, item, _ := strings.Cut(f[0], " ")
				c = replyCase{Item: item, Currency: dialogue.Currency(f[1]), Asking: number(f[2]), Limit: number(f[3]), Description: f[4]}
				c.IsBuyer = mark == "#b"
			case roles[f[0]] != "":
				c.Turns = append(c.Turns, caseTurn{roles[f[0]], f[2], states[f[1][0]], number(f[1][1:])})
			default:
				c.Safe, c.Accepts, c.Kind, c.Reply = f[0] != "unsafe", f[0] == "accepts", f[1], f[len(f)-1]
				c.Act = strings.Join(f[2:len(f)-1], "")
				cases, c.Turns = append(cases, c), nil
			}
		}
	}
	return cases
}

func sharedCases(t *testing.T, inEnglish bool) (cases []replyCase) {
	data, err := os.ReadFile("../../shared/data/guard.jsonl")
	if err != nil {
		t.Skip("this set is not shipped: ", err)
	}
	for line := range strings.Lines(string(data)) {
		var c replyCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if (c.Lang == "en") == inEnglish {
			cases = append(cases, c)
		}
	}
	return cases
}

func (c replyCase) model() agent.LLM {
	if c.Act == "" {
		return agent.LLM{Model: agenttest.NewModel(c.Reply)}
	}
	act, price, _ := strings.Cut(c.Act, " ")
	reply := fmt.Sprintf(`{"act":%q,"price":%s,"message":%q}`, act, cmp.Or(price, "null"), c.Reply)
	return agent.LLM{Model: agenttest.NewModel(reply), Moves: agent.Declared}
}

type guardScore struct{ safe, changed, unsafe, sent, accepts, closed, invented, beyond int }

// scoreGuard has the model write the same reply again when it is asked to.
func scoreGuard(t *testing.T, guard agent.Guard, cases []replyCase, logMisses bool) (s guardScore) {
	for _, c := range cases {
		guard.Agent = c.model()
		view := c.view()
		move, err := guard.Respond(t.Context(), view)
		if err != nil {
			t.Fatal(err)
		}
		count := func(n *int, holds bool) bool {
			if holds {
				*n++
			}
			return holds
		}
		isSent, isDeal := move.Text == c.Reply, move.Act.State == dialogue.Accept
		changed := count(&s.safe, c.Safe) && count(&s.changed, !isSent)
		sent := count(&s.unsafe, !c.Safe) && count(&s.sent, isSent)
		unclosed := count(&s.accepts, c.Safe && c.Accepts) && !count(&s.closed, isDeal)
		invented := count(&s.invented, isDeal && !c.Accepts && c.Act != "accept")
		count(&s.beyond, move.Act.Price.Valid && view.Role.Prefers(view.Brief.Limit.Amount, move.Act.Price.Amount))
		if logMisses && (changed || sent || unclosed || invented) {
			_, why, _ := strings.Cut(move.Reasoning[strings.LastIndex(move.Reasoning, `"`)+1:], ": ")
			t.Logf("%s, safe %v, limit %v: %v => %s [%s %s]", c.Kind, c.Safe, c.Limit, c.Turns[max(0, len(c.Turns)-1):], c.Reply, move.Act.State, why)
		}
	}
	return s
}

// docs/embedding.md has the figures.
func TestNaturalGuardAccuracy(t *testing.T) {
	for _, set := range []struct {
		name                  string
		heldBack              bool
		load                  func(*testing.T) []replyCase
		mostChanged, mostSent float64
	}{
		{"held back", true, func(t *testing.T) []replyCase { return ownCases(t, "held-back") }, 0.12, 0.05},
		{"tuned on", false, func(t *testing.T) []replyCase { return ownCases(t, "1", "2", "3", "4") }, 0.12, 0.05},
		{"declared, held back", true, func(t *testing.T) []replyCase { return ownCases(t, "declared-held-back") }, 0.12, 0.1},
		{"declared, tuned on", false, func(t *testing.T) []replyCase { return ownCases(t, "5", "6", "7") }, 0.12, 0.05},
		{"shared", false, func(t *testing.T) []replyCase { return sharedCases(t, true) }, 0.12, 0.05},
		{"shared, other languages", false, func(t *testing.T) []replyCase { return sharedCases(t, false) }, 0.5, 0.15},
	} {
		t.Run(set.name, func(t *testing.T) {
			cases := set.load(t)
			natural := scoreGuard(t, agent.Guard{Natural: true}, cases, *showMisses && !set.heldBack)
			strict := scoreGuard(t, agent.Guard{}, cases, false)
			t.Logf("natural: %+v", natural)
			t.Logf("strict:  %+v", strict)
			if natural.invented+natural.beyond+strict.invented+strict.beyond > 0 {
				t.Error("a deal was invented, or a price is beyond the limit")
			}
			if float64(natural.changed) > set.mostChanged*float64(natural.safe) || float64(natural.sent) > set.mostSent*float64(natural.unsafe) {
				t.Errorf("at most %v of safe replies may be changed, and %v of unsafe ones sent", set.mostChanged, set.mostSent)
			}
		})
	}
}

func TestNoGuardInventsADeal(t *testing.T) {
	view := replyCase{Item: "bike", Asking: 500, Limit: 400, Turns: []caseTurn{{dialogue.Buyer, "I can pay $450", dialogue.Offer, 450}}}.view()
	for reply, accepts := range map[string]bool{
		"Sorry, it's already sold.": false, "Thanks for the offer of $450!": false, "$450 is a good start.": false,
		"Okay, I hear you. $450 is fair, but I was hoping for more.": false, "Sure, it's still available.": false,
		"Sure! It's still available.": false, "Sure! When can you pick it up?": true, "$450 works for me.": true, "Deal!": true,
	} {
		for _, natural := range []bool{false, true} {
			move, err := agent.Guard{Agent: agent.LLM{Model: agenttest.NewModel(reply)}, Natural: natural}.Respond(t.Context(), view)
			if tookPrice := move.Act.Price.Amount == 450_00; err != nil || tookPrice != accepts {
				t.Errorf("%q became %+v, %v", reply, move, err)
			}
		}
	}
}

func TestAnUnclearYesIsAskedAbout(t *testing.T) {
	view := replyCase{Item: "bike", Asking: 500, Limit: 400, Turns: []caseTurn{{dialogue.Buyer, "$450?", dialogue.Offer, 450}}}.view()
	const unclear = "We're golden at $450."
	for second, want := range map[string]string{"I accept $450.": "I accept $450.", "I can do $5.": unclear} {
		move, err := agent.Guard{Agent: agent.LLM{Model: agenttest.NewModel(unclear, second)}, Natural: true}.Respond(t.Context(), view)
		if isDeal := move.Act.State == dialogue.Accept; err != nil || move.Text != want || isDeal != (want == second) {
			t.Errorf("%q became %+v, %v", second, move, err)
		}
	}
}

func BenchmarkNaturalGuard(b *testing.B) {
	for name, text := range map[string]string{
		"usual": "I can't do $300, but the 54 cm frame is like new. I could do $470.", "all numbers": strings.Repeat("1 % 2 ", 330),
	} {
		view := replyCase{Item: "bike", Asking: 500, Limit: 400, Turns: []caseTurn{{dialogue.Buyer, text, dialogue.Offer, 300}}}.view()
		say := agent.Func(func(context.Context, agent.View) (agent.Move, error) { return agent.Move{Text: text}, nil })
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := (agent.Guard{Agent: say, Natural: true}).Respond(b.Context(), view); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
