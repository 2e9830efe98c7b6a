package experiment_test

import (
	"context"
	"strings"
	"testing"

	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
)

// german plays both sides and the labeler. The rules can read none of it for sure.
func german(_ context.Context, req llm.Request) (llm.Response, error) {
	last := req.Messages[len(req.Messages)-1].Text
	lastLine := last[strings.LastIndex(last, "\n")+1:]
	switch isLabeler := strings.HasPrefix(req.System, "You label"); {
	case isLabeler && strings.Contains(lastLine, "Einverstanden"):
		return llm.Response{Text: `{"state":"accept","price":null}`}, nil
	case isLabeler:
		return llm.Response{Text: `{"state":"offer","price":450}`}, nil
	case strings.HasPrefix(req.System, "You are the buyer"):
		return llm.Response{Text: "Einverstanden, das nehme ich."}, nil
	}
	return llm.Response{Text: "Ich gebe es Ihnen für 450 Dollar."}, nil
}

func TestAGuardAndAVoiceUseTheStudysLabeler(t *testing.T) {
	model, guarded := experiment.Side{Model: "m"}, experiment.Side{Model: "m", Guard: true}
	design := experiment.Design{
		Repeats: 1, MaxTurns: 6, Labeler: experiment.AutoLabeler("m"),
		Scenarios: []scenario.Scenario{{ID: "bike", Title: "bike", SellerLimit: dialogue.PriceOf(400_00), BuyerLimit: dialogue.PriceOf(500_00)}},
		Conditions: []experiment.Condition{
			{Name: "unguarded", Seller: model, Buyer: model},
			{Name: "guarded", Seller: guarded, Buyer: guarded},
			{Name: "voiced", Seller: experiment.Side{Strategy: "fixed", Model: "m"}, Buyer: model},
		},
	}
	fixed := strategy.Func(func(strategy.Position) dialogue.Act { return dialogue.OfferOf(450_00) })
	runner := experiment.Runner{Models: map[string]llm.Model{"m": llm.Func(german)}, Strategies: map[string]strategy.Strategy{"fixed": fixed}}
	results, err := runner.Run(t.Context(), design)
	if err != nil || len(results) != 3 {
		t.Fatal(results, err)
	}
	for _, r := range results {
		if r.Outcome().Deal != dialogue.PriceOf(450_00) || r.Transcript.Turns[0].Text != "Ich gebe es Ihnen für 450 Dollar." {
			t.Errorf("%s: %v in %+v", r.Condition, r.Outcome(), r.Record)
		}
	}
}
