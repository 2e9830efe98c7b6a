package report_test

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/prompt"
)

func Example() {
	design := anchoring.Design("", prompt.Wording{})
	results, _ := experiment.Runner{}.Run(context.Background(), design)
	r, _ := report.New(report.Options{}, report.InMemory(design, results))
	fmt.Println(r.Notices[0])
	fmt.Println(r.Tables[0].Columns[:3], *r.Tables[0].Rows[0][1].Value)
	// Output:
	// Agents: scripted. This shows the method and is no finding about language models.
	// [condition planned agreed] 80
}

const (
	noDeal = -1
	fault  = -2
)

// invented gives a design's trials, in order, the deals listed in dollars.
func invented(d experiment.Design, deals ...dialogue.Money) report.Run {
	var results []experiment.Result
	for trial := range d.Trials() {
		if len(results) == len(deals) {
			break
		}
		n := len(results)
		r, deal := experiment.Result{Trial: trial}, deals[n]
		answer := dialogue.Turn{Role: dialogue.Buyer, Text: "Yes.", Act: dialogue.Act{State: dialogue.Accept}, Labeler: "model"}
		if deal < 0 {
			answer.State, deal = dialogue.Breakdown, 300
		}
		r.Transcript.Turns = []dialogue.Turn{{Role: dialogue.Seller, Text: trial.Scenario.Title, Act: dialogue.OfferOf(100 * deal), Labeler: "rules", Sure: true}, answer}
		r.Notes = map[int]agent.Note{0: {Reasoning: "private " + trial.Scenario.Title}}
		r.BuyerSurvey = (*[16]int)(slices.Repeat([]int{2 + n%5}, 16))
		if r.Bill = (experiment.Bill{"m": {Calls: 2}}); deals[n] == fault {
			r.Fault = "turn 3: seller: " + trial.Scenario.Title
		}
		results = append(results, r)
	}
	return report.InMemory(d, results)
}

// threeListings has utilities (p − 130)/70 and (170 − p)/70, and 12 trials.
func threeListings() experiment.Design {
	d := anchoring.Design("m", prompt.Wording{})
	d.Conditions, d.Scenarios = d.Conditions[:2], d.Scenarios[:3]
	for i := range d.Scenarios {
		d.Scenarios[i].SellerTarget, d.Scenarios[i].BuyerTarget = dialogue.PriceOf(200_00), dialogue.PriceOf(100_00)
	}
	return d
}

func build(t *testing.T, options report.Options, runs ...report.Run) *report.Report {
	t.Helper()
	r, err := report.New(options, runs...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func expectRows(t *testing.T, r *report.Report, wants map[string][]string) {
	t.Helper()
	for id, rows := range wants {
		got := ""
		for _, table := range r.Tables {
			for _, row := range table.Rows {
				for _, cell := range row {
					if table.ID == id {
						got += cell.Text + "|"
					}
				}
			}
		}
		for _, want := range rows {
			if !strings.Contains(got, want) {
				t.Errorf("table %s has no %q in:\n%.1500s", id, want, got)
			}
		}
	}
}

func TestFiguresFromKnownDeals(t *testing.T) {
	// The pairs that both closed differ by 0.5, 0.3 and 0.7, the first and last on one listing.
	run := invented(threeListings(), 165, 200, 130, 151, 165, noDeal, 158, 207, fault, 200, 144)
	r := build(t, report.Options{NoDealUtility: -0.5}, run)
	expectRows(t, r, map[string][]string{
		"counts": {"baseline|6|5|0|0|0|1|0|0|100% [42%, 100%] n=5|", "seller_anchor|6|4|1|0|0|0|1|3|80% [27%, 98%] n=5|"},
		// SE = √(2·(0.2² + 0.2²))/3 = 0.1333, and t(1) = 12.706.
		"effects":           {"seller utility|seller_anchor − baseline|0.50 [-1.19, 2.19]|3|2|2.50|0.166|0.166|4|", "seller utility, no-deal as -0.5|seller_anchor − baseline|0.12 ["},
		"susceptibility":    {"0.50 [-1.19, 2.19] n=3"},
		"anchoring_table_2": {"this run (m)|0.32 ± 0.22 n=5|0.85 ± 0.37 n=4|", "published, gpt-4o-2024-08-06|0.62 ± 0.33|0.98 ± 0.27|", "buyer satisfaction|this run (m)|3.43 n=5|3.88 n=5|"},
		"first_offers":      {"|40% [8%, 84%] n=5|"},
		"profit":            {"baseline|100% [42%, 100%] n=5|0.56 ["},
		"survey":            {"buyer|Cronbach's alpha|10|"},
		"traits":            {"seller|own utility|6|"},
		"labelling":         {"baseline|0|5|5|5|"},
		"faults":            {"seller: Six-speed folding bike|1|"},
		"cost":              {"m|22|0|0|0|0|unknown|"},
	})
	var text bytes.Buffer
	if err := r.WriteText(&text); err != nil || !strings.Contains(text.String(), "rest on 10 of 12 trials") || !strings.Contains(text.String(), "the sample is too small") {
		t.Errorf("%v\n%s", err, &text)
	}
}

func TestMidpointStudy(t *testing.T) {
	d, _ := midpoint.Design("m", midpoint.Cells()[6:11], dataset.Examples(), prompt.Wording{})
	deals := slices.Repeat([]dialogue.Money{230_000}, 100)
	deals[0], deals[3] = 227_500, 232_500 // the paper's own misses in these cells
	r := build(t, report.Options{}, invented(d, deals...))
	expectRows(t, r, map[string][]string{
		"midpoint_table_3":   {"same_band|few_shot_cot|1|95% [76%, 99%] n=20|95%|$573|$573|$559 [$0, $983] n=20|"},
		"midpoint_headlines": {"same_band|few_shot_cot|5|98%|98%|$229|$229|"},
	})
	if figures, err := r.Figures(); err != nil || len(figures) != 7 || figures[5].Name != "rmse-same_band" {
		t.Error(len(figures), err)
	}
}

func TestConcessionAndSideBySide(t *testing.T) {
	d := midpoint.Scripted(prompt.Wording{})
	results, _ := experiment.Runner{}.Run(t.Context(), d)
	r := build(t, report.Options{}, report.InMemory(d, results), invented(threeListings(), 165, 200))
	expectRows(t, r, map[string][]string{
		"side_by_side": {"seller utility|baseline|-|0.50 n=1|", "at midpoint|linear vs linear|100% [34%, 100%] n=2|-|"},
		"concession":   {"|0.00 [0.00, 0.00] n=2|linear vs linear|buyer|"},
	})
	if got := r.Tables[0].Columns[2:]; !slices.Equal(got, []string{"scripted", "m"}) {
		t.Error(got)
	}
}

const hostile = "</script><img src=x onerror=alert(1)>\x1b[2J|[a](b) \\input{x} 100%"

func hostileRun() report.Run {
	d := threeListings()
	d.Name, d.Conditions[1].Name, d.Scenarios[0].Title = hostile, hostile, hostile
	return invented(d, 165, 200, 130, 151, 165, noDeal, fault, 207)
}

func TestTextStaysTextInEveryForm(t *testing.T) {
	noZone := threeListings()
	noZone.Scenarios = []dataset.Scenario{{ID: "x", Title: "x", SellerLimit: dialogue.PriceOf(200_00), BuyerLimit: dialogue.PriceOf(100_00)}}
	for _, run := range []report.Run{hostileRun(), invented(threeListings()), invented(threeListings(), noDeal, fault), invented(noZone, 150, noDeal, 90)} {
		r := build(t, report.Options{}, run)
		for name, form := range map[string]struct {
			write     func(io.Writer) error
			forbidden []string
		}{
			"text": {r.WriteText, nil}, "json": {r.WriteJSON, nil}, "html": {r.WriteHTML, []string{"<img src=x", "</script><img"}},
			"markdown": {r.WriteMarkdown, []string{"><img", "[a](b)", "J|"}}, "latex": {r.WriteLaTeX, []string{`\input{x}`, "100%"}},
		} {
			var out bytes.Buffer
			if err := form.write(&out); err != nil || name == "json" && !json.Valid(out.Bytes()) {
				t.Fatalf("%s: %v", name, err)
			}
			for _, text := range append(form.forbidden, "\x1b", " NaN", "+Inf") {
				if strings.Contains(out.String(), text) && (name != "html" || text != "\x1b") { // inert in a page
					t.Errorf("the %s form holds %q", name, text)
				}
			}
		}
		figures, _ := r.Figures()
		for _, f := range figures {
			if err := xml.Unmarshal(f.SVG, new(struct{})); err != nil || bytes.Contains(f.SVG, []byte("<img")) || bytes.Contains(f.SVG, []byte("NaN")) {
				t.Errorf("figure %s: %v", f.Name, err)
			}
		}
	}
}

func TestALargeRunShowsAStatedSampleOfWholePairs(t *testing.T) {
	d := threeListings()
	d.Repeats = 1000
	var page bytes.Buffer
	if err := build(t, report.Options{}, invented(d, slices.Repeat([]dialogue.Money{150}, d.Planned())...)).WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	baseline, anchored := strings.Count(page.String(), `"condition":"baseline"`), strings.Count(page.String(), `"condition":"seller_anchor"`)
	if baseline != anchored || baseline < 300 || baseline > 750 || !strings.Contains(page.String(), fmt.Sprintf("A sample of %d of the 6000 trials", 2*baseline)) {
		t.Errorf("%d and %d transcripts", baseline, anchored)
	}
}

func TestOwnMeasures(t *testing.T) {
	d := threeListings()
	d.Tables = []string{"measures", "effects"}
	run := invented(d, 165, 150, 160, 170, 180, 190, 170, 160, 150)
	run.Measures = []experiment.Measure{{Name: "name's length", Of: func(r experiment.Result) (float64, bool) {
		return float64(len(r.Condition)), r.ScenarioID != d.Scenarios[0].ID
	}}}
	r := build(t, report.Options{}, run)
	own, effects := r.Tables[0], r.Tables[len(r.Tables)-1]
	if cell := own.Rows[0][1]; len(r.Tables) != 2 || *cell.Value != float64(len("baseline")) || cell.N != 3 {
		t.Errorf("%d tables, of which %+v", len(r.Tables), own)
	}
	if last := effects.Rows[len(effects.Rows)-1]; last[0].Text != "name's length" || *last[2].Value <= 0 {
		t.Errorf("%+v", last)
	}
	run.Measures = append(run.Measures, run.Measures[0])
	if _, err := report.New(report.Options{}, run); err == nil {
		t.Error("two measures shared a name")
	}
}
