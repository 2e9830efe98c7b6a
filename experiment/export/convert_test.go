package export_test

import (
	"bytes"
	"testing"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/prompt"
)

func TestMeasuresComeBackFromEveryForm(t *testing.T) {
	d := midpoint.Scripted(prompt.Wording{})
	d.Conditions[0].Seller.Name = "ours"
	played, err := experiment.Runner{}.Run(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	results := func(yield func(experiment.Result, error) bool) {
		for i := 0; i < len(played) && yield(played[i], nil); {
			i++
		}
	}
	length := experiment.Measure{Name: "length", Of: func(r experiment.Result) (float64, bool) {
		return float64(len(r.Transcript.Turns)), r.Repeat > 1
	}}
	for _, format := range []export.Format{{}, {ByTurn: true}, {CSV: true}, {CSV: true, ByTurn: true}} {
		var file bytes.Buffer
		if err := export.Write(&file, format, export.Trials(d, results, length)); err != nil {
			t.Fatal(err)
		}
		trials, err := export.Read(&file)
		if err != nil || len(trials) != len(played) || trials[0].Seller.Name != "ours" {
			t.Fatalf("%+v: %d trials, %v", format, len(trials), err)
		}
		for i, trial := range trials {
			value, has := trial.Measures["length"]
			if !has || (value != nil) != (trial.Repeat > 1) || value != nil && *value != float64(len(played[i].Transcript.Turns)) {
				t.Errorf("%+v: %s has %v", format, trial.ID, trial.Measures)
			}
		}
	}
}
