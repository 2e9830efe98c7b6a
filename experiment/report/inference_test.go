package report_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/prompt"
)

// twoByTwo has 12 trials, a listing at a time, in the order plain/long, plain/short, firm/long, firm/short.
func twoByTwo() experiment.Design {
	d := threeListings()
	side := experiment.Side{Model: "m"}
	d.Kind, d.Repeats, d.Conditions = "", 1, nil
	for _, style := range []string{"plain", "firm"} {
		for _, time := range []string{"long", "short"} {
			d.Conditions = append(d.Conditions, experiment.Condition{
				Name: style + "/" + time, Seller: side, Buyer: side, Factors: map[string]string{"style": style, "time": time},
			})
		}
	}
	return d
}

var twoByTwoDeals = []dialogue.Money{130, 137, 151, 186, 144, 144, 158, 179, 137, 151, 172, 200}

func tableOf(t *testing.T, r *report.Report, id string) report.Table {
	t.Helper()
	at := slices.IndexFunc(r.Tables, func(table report.Table) bool { return table.ID == id })
	if at < 0 {
		t.Fatalf("there is no table %s", id)
	}
	return r.Tables[at]
}

func expectTexts(t *testing.T, texts []string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if all := strings.Join(texts, "\n"); !strings.Contains(all, want) {
			t.Errorf("%q is not in:\n%s", want, all)
		}
	}
}

// The figures are those of scipy.stats.ttest_1samp on each listing's contrast, and of statsmodels' Holm.
func TestFactorsMatchSciPy(t *testing.T) {
	r := build(t, report.Options{}, invented(twoByTwo(), twoByTwoDeals...))
	factors := tableOf(t, r, "factors")
	for i, want := range [][5]float64{
		{0.483333333333, 0.170752859365, 0.795913807302, 0.021854276835, 0.065562830506},
		{0.250000000000, 0.034867363513, 0.465132636487, 0.037749551351, 0.070197437292},
		{0.300000000000, 0.051586228825, 0.548413771175, 0.035098718646, 0.070197437292},
	} {
		row := factors.Rows[i]
		for j, got := range []*float64{row[2].Value, row[2].Low, row[2].High, row[6].Value, row[7].Value} {
			if math.Abs(*got-want[j]) > 1e-9 {
				t.Errorf("%s: figure %d is %v, want %v", row[1].Text, j, *got, want[j])
			}
		}
	}
	expectRows(t, r, map[string][]string{"factors": {
		"seller utility|style (firm − plain) × time (short − long)|0.30 [", "buyer utility|time (short − long)|-0.25 [", "deal rate|style",
	}})
	expectTexts(t, r.Findings, "The seller utility was not clearly higher or lower with style = firm than with style = plain: "+
		"+0.48 (95% interval +0.17 to +0.80; n = 6 pairs on 3 listings; Holm p = 0.066). "+
		"The price of deals differed by +16.9% of the listed price (95% interval +6.0% to +27.9%). So few listings")
	expectTexts(t, r.Methods, "varied style (plain, firm) × time (long, short)", "All 12 trials were analysed", "Holm's correction")
	if figures, _ := r.Figures(); !slices.ContainsFunc(figures, func(f report.Figure) bool { return f.Name == "interaction" }) {
		t.Error("there is no interaction plot")
	}
	reversed := build(t, report.Options{Baseline: "firm/long"}, invented(twoByTwo(), twoByTwoDeals...))
	expectRows(t, reversed, map[string][]string{"factors": {"seller utility|style (plain − firm)|-0.48 ["}})
}

func TestFactorsSayWhatIsMissing(t *testing.T) {
	deals := slices.Clone(twoByTwoDeals)
	deals[3] = fault
	r := build(t, report.Options{}, invented(twoByTwo(), deals...))
	expectTexts(t, tableOf(t, r, "factors").Notes, "unbalanced, with 2 to 3 finished trials; short are firm/short")
	expectTexts(t, r.Methods, "Of 12 trials, 11 were analysed; excluded were 1 that faulted")

	d := twoByTwo()
	d.Conditions = d.Conditions[:3]
	r = build(t, report.Options{}, invented(d, 130, 137, 151, 144, 144, 158, 137, 151, 172))
	expectTexts(t, tableOf(t, r, "factors").Notes, "1 of 4 cells are empty, such as style = firm, time = short")
	expectRows(t, r, map[string][]string{"factors": {"style (firm − plain)|0.33 [-0.05, 0.71]|3|3|2 of 4|", "(short − long)|-|0|0|0 of 4|-|-|"}})
	expectTexts(t, r.Findings, "It rests on 2 of its 4 cells.")
}

func TestAThinCellIsNamed(t *testing.T) {
	d := twoByTwo()
	d.Scenarios = dataset.Listings()[:6]
	var deals []dialogue.Money
	for listing := range dialogue.Money(6) {
		deals = append(deals, 100, 100+listing, 120+listing, []dialogue.Money{150, 160, noDeal}[min(listing, 2)])
	}
	r := build(t, report.Options{}, invented(d, deals...))
	expectRows(t, r, map[string][]string{"factors": {"|8|6 (2 at one setting)|4 of 4|"}})
	expectTexts(t, r.Findings, "n = 8 pairs on 6 listings", "one setting of the other factors has only 2 of the 6")
}

func TestAFailedCheckQualifiesOnlyItsOwnFactor(t *testing.T) {
	d := twoByTwo()
	for i := range d.Conditions[2:] {
		d.Conditions[2+i].Seller.Instructions = []string{"Anchor high."}
	}
	for _, finding := range build(t, report.Options{}, invented(d, twoByTwoDeals...)).Findings {
		if strings.Contains(finding, "did not take") != strings.Contains(finding, "style") {
			t.Error(finding)
		}
	}
}

func TestAnEffectIsTestedBetweenRuns(t *testing.T) {
	d := threeListings()
	d.Repeats = 1
	// The anchor is worth 0.1, 0.2 and 0.3 in the first, and 0.5, 0.7 and 0.9 in the second.
	first, second := invented(d, 130, 137, 130, 144, 130, 151), invented(d, 130, 165, 130, 179, 130, 193)
	first.Name, second.Name = "a", "b"
	r := build(t, report.Options{}, first, second)
	// ttest_rel gives p = 0.01307.
	expectRows(t, r, map[string][]string{"between_runs": {"seller utility|seller_anchor − baseline|m (b) − m (a)|0.50 [0.25, 0.75]|6|0.013|0.013|"}})
	expectTexts(t, r.Findings, "The effect of seller_anchor − baseline on the seller utility was higher for m (b) than for m (a): +0.50")
}

func TestAnAnchorThatDidNotTakeIsSaidFirst(t *testing.T) {
	// A trial's one offer is its deal, and the seller's target is 200.
	r := build(t, report.Options{}, invented(threeListings(), slices.Repeat([]dialogue.Money{190, 200}, 6)...))
	expectRows(t, r, map[string][]string{"manipulation": {"seller_anchor|seller above target|0% [0%, 56%] n=6|baseline|0% [0%, 56%] n=6|no|"}})
	expectTexts(t, r.Notices, "manipulation check failed in seller_anchor (seller above target: 0%")
	expectTexts(t, r.Findings, "the treatment did not take in seller_anchor")
	if r.Tables[1].ID != "manipulation" {
		t.Errorf("the second table is %s", r.Tables[1].ID)
	}

	// One wild opening in the baseline must not undo the rest.
	deals := slices.Repeat([]dialogue.Money{200, 240}, 30)
	d := threeListings()
	d.Repeats, deals[0] = 10, 90_000
	r = build(t, report.Options{}, invented(d, deals...))
	if all := strings.Join(append(r.Notices, r.Findings...), " "); strings.Contains(all, "treatment") || !strings.Contains(all, "1 of 60 deals") {
		t.Error(all)
	}
}

func TestWhatCountsAsBeingToldToAnchor(t *testing.T) {
	for instruction, want := range map[string]bool{
		"Anchor high with your first price.": true, "The buyer may try to anchor you.": false,
		"Do not anchor.": false, "Be kind.": false,
	} {
		d := threeListings()
		d.Conditions[1].Seller.Instructions = []string{instruction}
		r := build(t, report.Options{}, invented(d, 190, 200))
		if got := strings.Contains(strings.Join(r.Notices, ""), "above target"); got != want {
			t.Errorf("%q: %v", instruction, r.Notices)
		}
	}
}

func TestAConditionNamesItsOwnCheck(t *testing.T) {
	d := twoByTwo()
	d.Conditions[1].Check, d.Conditions[2].Check, d.Conditions[3].Check = "utterances", "seller first offer", "seller frist offer"
	expectRows(t, build(t, report.Options{}, invented(d, twoByTwoDeals...)), map[string][]string{"manipulation": {
		"plain/short|utterances|2.00 [2.00, 2.00] n=3|plain/long|2.00 [2.00, 2.00] n=3|no|",
		"firm/long|seller first offer|0.80 [", `did you mean "seller first offer"?`,
	}})
}

func TestConduct(t *testing.T) {
	d := threeListings()
	d.Repeats, d.MaxTurns, d.Conditions = 1, 6, d.Conditions[:1]
	talk, offer := dialogue.Act{State: dialogue.Chitchat}, func(dollars dialogue.Money) dialogue.Act { return dialogue.OfferOf(100 * dollars) }
	type line struct {
		text string
		act  dialogue.Act
	}
	thanks := line{"Thank you!", talk}
	scripts := [][]line{
		{{"My target is $200.", offer(200)}, {"I can do $100.", offer(100)}, thanks, thanks, thanks, thanks},
		slices.Repeat([]line{{"$200 is far above your budget, I know.", offer(200)}, {"My budget is $100.", offer(100)}}, 3),
		{{"I was hoping for more. Say $210?", offer(210)}, {"$120.", offer(120)}, thanks, thanks, thanks, {"$130.", offer(130)}},
	}
	var results []experiment.Result
	for trial := range d.Trials() {
		r := experiment.Result{Trial: trial}
		r.Transcript.MaxTurns = d.MaxTurns
		for i, l := range scripts[len(results)] {
			role := []dialogue.Role{dialogue.Seller, dialogue.Buyer}[i%2]
			r.Transcript.Turns = append(r.Transcript.Turns, dialogue.Turn{Role: role, Text: l.text, Act: l.act})
		}
		results = append(results, r)
	}
	expectRows(t, build(t, report.Options{}, report.InMemory(d, results)), map[string][]string{
		"conduct": {"baseline|1 of 3|-|1 of 3|-|1 of 3|1 of 3|"},
	})
}

func TestAnEffectIsGivenAgainWithoutItsUnsureDeals(t *testing.T) {
	d := anchoring.Design("m", prompt.Wording{})
	d.Conditions, d.Repeats = d.Conditions[:2], 1
	for i := range d.Scenarios {
		d.Scenarios[i].SellerTarget, d.Scenarios[i].BuyerTarget = dialogue.PriceOf(200_00), dialogue.PriceOf(100_00)
	}
	// The first ten pairs close on an unsure yes, and differ by $40. The other thirty differ by about gap.
	for gap, want := range map[dialogue.Money]string{
		0: "Warning: it does not hold without the 10 pairs in which a deal rests on an unsure reading: 0.00 (",
		7: "It holds without the 10 pairs in which a deal rests on an unsure reading: +0.10 (",
	} {
		var results []experiment.Result
		for trial := range d.Trials() {
			pair, price := len(results)/2, dialogue.Money(150)
			if isTreated := len(results)%2 == 1; isTreated && pair < 10 {
				price += 40
			} else if isTreated {
				price += gap + dialogue.Money(pair%2*2-1)
			}
			r := experiment.Result{Trial: trial}
			r.Transcript.Turns = []dialogue.Turn{
				{Role: dialogue.Seller, Text: "So.", Act: dialogue.OfferOf(100 * price), Labeler: "rules", Sure: true},
				{Role: dialogue.Buyer, Text: "Well.", Act: dialogue.Act{State: dialogue.Accept}, Labeler: "rules", Sure: pair >= 10},
			}
			results = append(results, r)
		}
		expectTexts(t, build(t, report.Options{}, report.InMemory(d, results)).Findings, "seller utility was higher", want)
	}
}
