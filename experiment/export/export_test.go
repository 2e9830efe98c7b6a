package export_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/persona"
)

func ExampleRead() {
	trials, err := export.Read(strings.NewReader("id,condition,end,deal,seller_utility\nbase/sofa/1,base,agreed,1050,0.4\n"))
	fmt.Println(trials[0].Condition, *trials[0].Deal, *trials[0].Seller.Utility, err)
	// Output: base 1050 0.4 <nil>
}

func sample() []export.Trial {
	survey := make([]*int, 16)
	survey[0], survey[15] = new(7), new(1)
	side := export.Side{Model: "m", Strategy: "s", Target: new(5.0), Limit: new(4.0), FirstOffer: new(6.5), Utility: new(-0.25), BeyondLimit: true,
		Persona: persona.Levels{persona.Traits()[1]: -3}, Adjectives: []string{"very bold", "shy"}, Survey: survey, Satisfaction: new(4.5)}
	note := agent.Note{Reasoning: "'=so", ReasoningTokens: 9, Flags: []agent.Flag{agent.RanOn, agent.Guarded}}
	return []export.Trial{{
		Dialogue: export.Dialogue{ID: "a/1/1", Currency: "EUR", Asking: new(7.0), End: "agreed", Deal: new(6.5), Turns: []export.Turn{
			{Role: "seller", Text: "- \"6,50\",\nfinal", State: "offer", Price: new(6.5), Sure: true, Labeler: "rules", Note: note},
			{Role: "buyer", Text: "はい", State: "accept", Price: new(6.5), Labeler: "model"},
		}},
		Condition: "a", Scenario: "1", Repeat: 1, Title: "=Sofa", Floor: 4, Ceiling: 4.5, Seller: side, Calls: 1, InputTokens: 2, CachedTokens: 3,
		OutputTokens: 4, Cost: new(0.0), ReasoningTokens: 5, CacheWriteTokens: 6, UncountedCost: new(0.5),
	}, {
		Dialogue: export.Dialogue{ID: "b/1/1", Currency: "USD", End: "fault", Fault: "no reply", Turns: []export.Turn{{Role: "seller", Text: "Hi"}}},
	}}
}

func write(t *testing.T, format export.Format, trials []export.Trial) string {
	var file bytes.Buffer
	if err := export.Write(&file, format, func(yield func(export.Trial, error) bool) {
		for i := 0; i < len(trials) && yield(trials[i], nil); i++ {
			continue
		}
	}); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestEveryFormatReadsBack(t *testing.T) {
	for _, format := range []export.Format{{}, {ByTurn: true}, {CSV: true}, {CSV: true, ByTurn: true}} {
		t.Run(fmt.Sprintf("%+v", format), func(t *testing.T) {
			want := sample()
			got, err := export.Read(strings.NewReader(write(t, format, want)))
			if format == (export.Format{CSV: true}) {
				want[0].Turns, want[1].Turns = nil, nil
			}
			if diff := cmp.Diff(want, got); diff != "" || err != nil {
				t.Error(diff, err)
			}
			if none, err := export.Read(strings.NewReader(write(t, format, nil))); len(none) > 0 || err != nil {
				t.Errorf("a run with no trials: %v, %v", none, err)
			}
		})
	}
}

func TestReadRefusesWhatItWouldGetWrong(t *testing.T) {
	lines := slices.Collect(strings.Lines(write(t, export.Format{ByTurn: true}, sample())))
	for want, text := range map[string]string{
		"line 3: turn 2 of a/1/1 does not follow": lines[0] + lines[2] + lines[1],
		`line 2: deal cannot be "lots"`:           "id,end,deal\na,agreed,lots",
		`it has no column "end"`:                  "title,price\nSofa,5",
		"line 1: this is not an export":           `{"id":"1","title":"Sofa"}`,
	} {
		if _, err := export.Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
