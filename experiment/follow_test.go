package experiment_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
)

func TestAForkSharesItsFirstTurns(t *testing.T) {
	// The fork comes first, and so must wait.
	d := bikeSale(
		experiment.Condition{Name: "warned", Fork: experiment.Fork{From: "base", At: 3}, Buyer: experiment.Side{Instructions: []string{"Beware."}}},
		experiment.Condition{Name: "base"},
		experiment.Condition{Name: "late", Fork: experiment.Fork{From: "base", At: 8}},
	)
	calls := 0
	results, sent := overheard(t, d, func(_ llm.Request, resp *llm.Response) {
		calls++
		resp.Text += strings.Repeat("!", calls) // no two replies are alike
	})
	warned, base, late := results[0], results[1], results[2]
	if diff := cmp.Diff(base.Transcript.Turns[:3], warned.Transcript.Turns[:3]); diff != "" || base.Transcript.Turns[3] == warned.Transcript.Turns[3] {
		t.Errorf("it must share three turns and no more: %s", diff)
	}
	if got := fmt.Sprint(len(sent), base.Bill.Total().Calls, warned.Bill.Total().Calls, late.Bill.Total().Calls); got != "13 8 5 0" {
		t.Errorf("calls in all, and by trial: %s", got)
	}
	if strings.Contains(fmt.Sprint(sent[:8]), "Beware.") || !strings.Contains(sent[8].System, "Beware.") {
		t.Error("the warning must begin at the fork")
	}
	if outcome := late.Outcome(); outcome.End != experiment.Unforked || outcome.Deal.Valid {
		t.Errorf("a fork after the end has the outcome %+v", outcome)
	}
}

func TestAdviceIsPrivateAndAddsUp(t *testing.T) {
	d := bikeSale(experiment.Condition{Name: "c"}.Rounds(3, experiment.Critic{Advises: dialogue.Buyer, Model: "m"})...)
	var toCritic []llm.Request
	results, sent := overheard(t, d, func(req llm.Request, resp *llm.Response) {
		if strings.HasPrefix(req.System, "You coach the buyer") {
			toCritic = append(toCritic, req)
			resp.Text = fmt.Sprintf("Tip %d.", len(toCritic))
		}
	})
	if got := fmt.Sprint(results[0].Advice, results[1].Advice, results[2].Advice); got != "[] [Tip 1.] [Tip 1. Tip 2.]" {
		t.Fatal(got)
	}
	toBuyer := sentTo(dialogue.Buyer, sent)
	if last := toBuyer[len(toBuyer)-1].System; !strings.Contains(last, "Tip 1.") || !strings.Contains(last, "Tip 2.") {
		t.Errorf("the buyer was told: %s", last)
	}
	if strings.Contains(fmt.Sprint(sentTo(dialogue.Seller, sent)), "Tip") {
		t.Error("the seller heard the advice")
	}
	read := fmt.Sprint(toCritic[1])
	if !strings.Contains(read, "$448") || !strings.Contains(read, "Tip 1.") || !strings.Contains(read, "I accept") || strings.Contains(read, "$372") {
		t.Errorf("the critic must read the buyer's brief and the dialogue, and no more: %s", read)
	}
}
