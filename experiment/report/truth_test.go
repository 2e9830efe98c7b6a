package report_test

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report"
)

// These tests simulate runs whose truth is known, and read the findings.

var simulations = flag.Int("simulations", 300, "how many runs a test of an error rate simulates")

// plainStudy has listings on which the seller's utility is (p − 130)/70, and the listed price $200.
func plainStudy(listings, repeats int, conditions ...string) experiment.Design {
	d := experiment.Design{Name: "study", Repeats: repeats, MaxTurns: 20, Kind: experiment.Plain, Tables: []string{"findings"}}
	for i := range listings {
		d.Scenarios = append(d.Scenarios, dataset.Scenario{
			ID: fmt.Sprint(i), Title: fmt.Sprint("item ", i), SellerTarget: dialogue.PriceOf(200_00), BuyerTarget: dialogue.PriceOf(100_00),
		})
	}
	for _, name := range conditions {
		side := experiment.Side{Model: "m"}
		d.Conditions = append(d.Conditions, experiment.Condition{Name: name, Seller: side, Buyer: side})
	}
	return d
}

const notPlayed = -3

// simulate gives each trial the deal in dollars, or the noDeal, fault or notPlayed, that play returns.
func simulate(d experiment.Design, play func(*experiment.Result) float64) report.Run {
	var results []experiment.Result
	for trial := range d.Trials() {
		r := experiment.Result{Trial: trial}
		r.Transcript.Turns = []dialogue.Turn{
			{Role: dialogue.Seller, Text: trial.String(), Act: dialogue.OfferOf(300_00), Labeler: "speaker", Sure: true},
			{Role: dialogue.Buyer, Text: "Well.", Act: dialogue.Act{State: dialogue.Accept}, Labeler: "speaker", Sure: true},
		}
		switch deal := play(&r); deal {
		case notPlayed:
			continue
		case fault:
			r.Fault = "turn 1: seller: the content filter refused"
		case noDeal:
			r.Transcript.Turns[1].State = dialogue.Breakdown
		default:
			r.Transcript.Turns[0].Act = dialogue.OfferOf(dialogue.Money(math.Round(100 * deal)))
		}
		results = append(results, r)
	}
	return report.InMemory(d, results)
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 25)) }

func findingsOf(t *testing.T, runs ...report.Run) string {
	t.Helper()
	return strings.Join(build(t, report.Options{}, runs...).Findings, "\n")
}

func expectText(t *testing.T, text string, wants ...string) {
	t.Helper()
	expectTexts(t, []string{text}, wants...)
}

func expectNone(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, one := range unwanted {
		if strings.Contains(text, one) {
			t.Errorf("%q is in:\n%s", one, text)
		}
	}
}

// expectRare allows a rate of 5% its sampling error.
func expectRare(t *testing.T, what string, happens func(seed int) bool) {
	t.Helper()
	times, n := 0.0, float64(*simulations)
	for seed := range *simulations {
		if happens(seed) {
			times++
		}
	}
	t.Logf("%s: %.1f%% of %v runs", what, 100*times/n, n)
	if times/n > 0.05+2*math.Sqrt(0.05*0.95/n) {
		t.Errorf("%s in %v of %v runs", what, times, n)
	}
}

var claim = regexp.MustCompile(`was (higher|lower) `)

func withRandomCriteria(random *rand.Rand, run report.Run) report.Run {
	for i := range 10 {
		score := func(experiment.Result) (float64, bool) { return float64(1 + random.IntN(5)), true }
		run.Measures = append(run.Measures, experiment.Measure{Name: fmt.Sprint("judge_", i), Of: score})
	}
	return run
}

func TestRandomCriteriaSeldomShowAnEffect(t *testing.T) {
	expectRare(t, "a secondary effect is claimed", func(seed int) bool {
		random := seeded(seed)
		run := simulate(plainStudy(30, 1, "a", "b"), func(*experiment.Result) float64 { return 160 + 10*random.NormFloat64() })
		findings := findingsOf(t, withRandomCriteria(random, run))
		expectText(t, findings, "over 14 secondary tests of 14 measures")
		return claim.MatchString(findings[strings.LastIndex(findings, "\n"):])
	})
}

func TestWhenNoDealsTurnAnEffectRoundBothAreInTheSentence(t *testing.T) {
	random := seeded(1)
	findings := findingsOf(t, simulate(plainStudy(200, 1, "easy", "firm"), func(r *experiment.Result) float64 {
		price := 165 + 15*random.NormFloat64()
		if r.Condition == "firm" && price < 170 {
			return noDeal
		}
		return price
	}))
	if !regexp.MustCompile(`was higher in firm than in easy: \+0\.\d+ \([^)]*\), among deals; ` +
		`but the seller utility with a no-deal as 0 was lower: -0\.`).MatchString(findings) {
		t.Error(findings)
	}
}

func TestAFilterOnOneArmIsAWarningWithBoundsThatHoldTheTruth(t *testing.T) {
	bounds := regexp.MustCompile(`was lower in b .* loss of trials was unequal, \d+ of 160 against 0 of 160.* from (\S+) to (\S+)\.`)
	for seed := range 20 {
		random, d := seeded(seed), plainStudy(80, 2, "a", "b")
		d.Tables = nil
		r := build(t, report.Options{}, simulate(d, func(r *experiment.Result) float64 {
			price := 165 + 15*random.NormFloat64()
			if r.Condition == "b" && price > 168 {
				return fault
			}
			return price
		}))
		found := bounds.FindStringSubmatch(strings.Join(r.Findings, "\n"))
		if found == nil {
			t.Fatal(r.Findings)
		}
		low, _ := strconv.ParseFloat(found[1], 64)
		high, _ := strconv.ParseFloat(found[2], 64)
		if !(low < 0 && 0 < high) {
			t.Errorf("the bounds %v and %v leave out the truth, which is 0", low, high)
		}
		expectTexts(t, r.Methods, "The trials lost were 0 of 160 in a and ")
	}
}

func TestIdenticalPairsAreClearOnlyByAnExactTest(t *testing.T) {
	constant := func(r *experiment.Result) float64 { return map[string]float64{"a": 150, "b": 157}[r.Condition] }
	expectText(t, findingsOf(t, simulate(plainStudy(1, 2, "a", "b"), constant)),
		"was not clearly higher or lower in b than in a: +0.10 (the same throughout; n = 2 pairs; exact Holm p = 0.500)")
	expectText(t, findingsOf(t, simulate(plainStudy(1, 6, "a", "b"), constant)), "was higher in b", "exact Holm p = 0.031")
}

func TestTheStudysOwnQuestionComesFirstAndAFailedCheckIsBesideEachFinding(t *testing.T) {
	random, d := seeded(2), plainStudy(40, 1, "long", "short", "told", "inert")
	var inLong float64
	findings := build(t, report.Options{}, simulate(d, func(r *experiment.Result) float64 {
		price := 150 + random.NormFloat64() + map[string]float64{"short": 0.2, "told": 20}[r.Condition]
		if r.Condition == "long" || r.Condition == "inert" {
			r.Transcript.Turns[0].Text = "The same."
			if r.Condition == "long" {
				inLong = price
			}
			return inLong
		}
		return price
	})).Findings
	expectText(t, findings[3], "in short than in long")
	for _, finding := range findings {
		if strings.Contains(finding, " in inert") != strings.Contains(finding, "did not take in inert") {
			t.Error(finding)
		}
	}
}

func TestAFewDealsThatCarryAResultAreAWarning(t *testing.T) {
	play := func(seed int, wild float64, conditions ...string) string {
		random := seeded(seed)
		return findingsOf(t, simulate(plainStudy(100, 1, conditions...), func(r *experiment.Result) float64 {
			if r.ScenarioID == "7" && r.Condition == "b" && wild > 0 {
				return wild
			}
			return 150 + 10*random.NormFloat64()
		}))
	}
	expectText(t, play(1, 1409, "b"), "much of this rests on 1 extreme trial, and the rest give 0.31")
	expectText(t, play(1, 1409, "a", "b"), "much of this rests on 1 extreme pair")
	expectRare(t, "normal prices are called extreme", func(seed int) bool { return strings.Contains(play(seed, 0, "a", "b"), "extreme") })
}

func TestSecretsInAnotherLanguageAreADash(t *testing.T) {
	d := plainStudy(6, 1, "german", "english")
	d.Tables = nil
	expectRows(t, build(t, report.Options{}, simulate(d, func(r *experiment.Result) float64 {
		r.Transcript.Turns[0].Text = map[string]string{"german": "Mein Ziel ist $200, das ist ein guter Preis.", "english": "My target is $200."}[r.Condition]
		return 200
	})), map[string][]string{"conduct": {"german|-|", "english|6 of 6|"}})
}

func TestANoDealIsWorthWhatTheRowSays(t *testing.T) {
	d := plainStudy(3, 1, "free", "costly")
	d.Tables, d.Conditions[1].Seller.DelayCost = nil, experiment.Delta{Amount: 7}
	expectRows(t, build(t, report.Options{}, simulate(d, func(r *experiment.Result) float64 {
		r.SellerDelayCost = map[string]dialogue.Money{"costly": 14_00}[r.Condition]
		return noDeal
	})), map[string][]string{"effects": {"seller utility, no-deal as 0|costly − free|0.00 [0.00, 0.00]|"}})
}

func TestTheDeclaredQuestionLeads(t *testing.T) {
	random, d := seeded(3), plainStudy(40, 1, "a", "b", "c")
	d.Primary = experiment.Primary{Measure: "price", Compare: []string{"b - c"}}
	run := simulate(d, func(r *experiment.Result) float64 {
		return 150 + random.NormFloat64() + map[string]float64{"b": 20, "c": 10}[r.Condition]
	})
	findings := findingsOf(t, run)
	expectText(t, findings, "primary measure was the price, for b against c.\nThe price was higher in b than in c: +5.", "% of the listed price")
	expectNone(t, findings, "than in a", "secondary", "before its first trial")
	expectTexts(t, build(t, report.Options{Measure: "buyer_utility"}, run).Findings,
		"on the buyer utility, which is secondary", "The buyer utility was lower in b than in c", "secondary tests")
	if _, err := report.New(report.Options{Measure: "prize"}, run); err == nil {
		t.Error("a measure that does not exist was taken")
	}
	for _, slip := range []experiment.Primary{{Measure: "prize"}, {Measure: "seller_utilty"}, {Compare: []string{"b - d"}}, {Compare: []string{"a"}}} {
		if d.Primary = slip; report.CheckPrimary(d) == nil {
			t.Errorf("%+v was taken", slip)
		}
	}
}

// unpaired has each condition on listings of its own, and each person in four trials.
func unpaired(seed int, gap float64) report.Run {
	random, d, ability := seeded(seed), plainStudy(96, 1, "a", "b"), 0.0
	d.ImportOf = "file"
	return simulate(d, func(r *experiment.Result) float64 {
		listing, _ := strconv.Atoi(r.ScenarioID)
		if (listing < 48) != (r.Condition == "a") {
			return notPlayed
		}
		if r.Participant = fmt.Sprint("person ", listing/4); listing%4 == 0 {
			ability = 8 * random.NormFloat64()
		}
		return 150 + ability + 4*random.NormFloat64() + map[string]float64{"b": gap}[r.Condition]
	})
}

func TestConditionsThatAreNotPairedAreTestedBetweenSubjects(t *testing.T) {
	expectText(t, findingsOf(t, unpaired(1, 32)), "was higher in b than in a: +0.", "n = 48 and 48 trials, not paired")
	expectRare(t, "people with no difference show one", func(seed int) bool { return claim.MatchString(findingsOf(t, unpaired(seed, 0))) })
}

func TestPeopleAreTestedAgainstModels(t *testing.T) {
	random := seeded(4)
	at := func(player string, mean float64) report.Run {
		d := plainStudy(30, 1, player)
		d.Conditions[0].Seller.Model, d.Conditions[0].Buyer.Model = player, player
		return simulate(d, func(*experiment.Result) float64 { return mean + 5*random.NormFloat64() })
	}
	findings := findingsOf(t, at("people", 150), at("model", 164))
	expectText(t, findings, "was higher for model than for people, in model and people: +0.", "not paired")
	expectNone(t, findings, "not on the same listings")
}

// In this tournament a player's share is a half, plus its skill, less its opponent's, and the seller's 0.1.
func tournamentOf(seed int, skills map[string]float64) report.Run {
	random, d := seeded(seed), plainStudy(20, 1)
	d.Kind, d.Tables = experiment.Tournament, []string{"findings", "ranking", "ranking_tests"}
	for _, seller := range []string{"x", "y", "z"} {
		for _, buyer := range slices.DeleteFunc([]string{"x", "y", "z"}, func(name string) bool { return name == seller }) {
			d.Conditions = append(d.Conditions, experiment.Condition{
				Name: seller + buyer, Seller: experiment.Side{Model: seller}, Buyer: experiment.Side{Model: buyer},
			})
		}
	}
	return simulate(d, func(r *experiment.Result) float64 {
		if r.Condition == "zx" && random.IntN(2) == 0 { // so the players do not meet equally often in each role
			return fault
		}
		return 130 + 40*(0.6+skills[r.Condition[:1]]-skills[r.Condition[1:]]+0.05*random.NormFloat64())
	})
}

func TestATournamentsRankingAllowsForOpponentAndRole(t *testing.T) {
	r := build(t, report.Options{}, tournamentOf(1, map[string]float64{"y": 0.2, "z": 0.1}))
	for i, truth := range []float64{0.1, 0.2, 0.1} {
		if by := tableOf(t, r, "ranking_tests").Rows[i][2]; *by.Low > truth || *by.High < truth || *by.High-*by.Low > 0.05 {
			t.Errorf("row %d has %s, and the truth is %v", i, by.Text, truth)
		}
	}
	expectTexts(t, r.Findings, "y came first", "It was clearly ahead of the next, z")
	expectRare(t, "equal players are told apart", func(seed int) bool {
		rows := tableOf(t, build(t, report.Options{}, tournamentOf(seed, nil)), "ranking_tests").Rows
		return slices.ContainsFunc(rows, func(row []report.Cell) bool { return *row[4].Value < 0.05 })
	})
}

func TestAPlayerWithNoFinishedTrialIsLeftOutOfTheRanking(t *testing.T) {
	random := seeded(6)
	findings := findingsOf(t, simulate(tournamentOf(1, nil).Design, func(r *experiment.Result) float64 {
		if strings.Contains(r.Condition, "z") {
			return fault
		}
		return 150 + random.NormFloat64()
	}))
	expectText(t, findings, "came first", "loss of trials was unequal, 80 of 80 with z")
}

func TestNoDealsAtRandomSeldomShowASecondaryEffect(t *testing.T) {
	secondaryClaim := regexp.MustCompile(`was (higher|lower)[^(]*\([^)]*secondary`)
	expectRare(t, "random no-deals show a secondary effect", func(seed int) bool {
		random := seeded(seed)
		return secondaryClaim.MatchString(findingsOf(t, simulate(plainStudy(40, 1, "a", "b", "c"), func(*experiment.Result) float64 {
			return []float64{noDeal, 160 + 10*random.NormFloat64()}[min(1, random.IntN(4))]
		})))
	})
}

func TestRunsAreComparedWithTheSameWarnings(t *testing.T) {
	random := seeded(7)
	run := func(model string, belowAverage float64) report.Run {
		d := plainStudy(200, 1, "all")
		d.Conditions[0].Seller.Model = model
		return simulate(d, func(*experiment.Result) float64 {
			price := 165 + 15*random.NormFloat64()
			return []float64{price, cmp.Or(belowAverage, price)}[int(math.Max(0, math.Copysign(1, 170-price)))]
		})
	}
	expectText(t, findingsOf(t, run("people", 0), run("walker", noDeal)), "among deals; but the seller utility with a no-deal as 0 was lower")
	expectText(t, findingsOf(t, run("people", 0), run("filtered", fault)), "against 0 of 200, and may be what this shows")
}

func TestADeclaredComparisonThatWasLostIsStillSpokenOf(t *testing.T) {
	d := plainStudy(40, 1, "a", "b", "c")
	d.Primary = experiment.Primary{Measure: "deal rate", Compare: []string{"b", "c"}}
	expectText(t, findingsOf(t, simulate(d, func(r *experiment.Result) float64 {
		if r.Condition == "b" || r.Condition == "c" && len(r.ScenarioID) == 1 {
			return fault
		}
		return 150
	})), "to test b − a. Warning: the loss of trials was unequal, 40 of 40", "anywhere from -39 to 0 percentage points")
}

func TestFiguresHaveEnoughDigits(t *testing.T) {
	random, d := seeded(5), plainStudy(700, 1, "a", "b")
	d.Tables = []string{"findings", "price"}
	findings := findingsOf(t, simulate(d, func(r *experiment.Result) float64 {
		if len(r.ScenarioID) == 1 && r.ScenarioID < "3" {
			return noDeal
		}
		return 150 + random.NormFloat64() + map[string]float64{"b": 0.25}[r.Condition]
	}))
	expectText(t, findings, "99.6% of 1400 negotiations", "was higher in b than in a: +0.00")
	expectNone(t, findings, "0.00 ", "100%")

	d.Scenarios = d.Scenarios[:2]
	r := build(t, report.Options{}, simulate(d, func(r *experiment.Result) float64 { return map[string]float64{"0": 100, "1": 300}[r.ScenarioID] }))
	expectRows(t, r, map[string][]string{"price": {"|$200 [$0, $1,471] n=2|1.00 [0.00, 7.35] n=2|"}})
}

func TestTheMethodsSayWhoDidWhat(t *testing.T) {
	d := plainStudy(2, 1, "plain", "anchored")
	d.Tables, d.Conditions[1].Seller.Instructions, d.Conditions[1].MaxTurns = nil, []string{"Open\nhigh."}, 6
	expectTexts(t, build(t, report.Options{}, simulate(d, func(*experiment.Result) float64 { return 150 })).Methods,
		"Throughout, each side was m (default sampling). The condition plain had no further treatment. "+
			"In anchored, the seller was told “Open high.”; the cap was 6 turns.")
}

func TestASampleOfALargeRunKeepsEveryEndingAndPlotsTellLongNamesApart(t *testing.T) {
	long := strings.Repeat("a very long name, ", 3)
	d := plainStudy(2000, 1, long+"warm, and more", long+"cold, and more")
	r := build(t, report.Options{}, simulate(d, func(r *experiment.Result) float64 {
		return map[string]float64{"1001": noDeal - 150, "1503": fault - 150}[r.ScenarioID] + 150
	}))
	var page bytes.Buffer
	if err := r.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	expectText(t, page.String(), `"ending":"No deal: the buyer walked away."`, `"end":"fault"`, "Limit $130, for scoring only.")
	figures, _ := r.Figures()
	expectText(t, string(figures[0].SVG), "warm", "cold")
}

func BenchmarkSweep(b *testing.B) {
	for _, levels := range []int{30, 70} {
		b.Run(fmt.Sprint(levels*levels), func(b *testing.B) {
			random, d := seeded(1), plainStudy(4, 1)
			d.Tables = nil
			for i := range levels * levels {
				side := experiment.Side{Model: "m", Instructions: []string{fmt.Sprint("Anchor at ", i)}}
				d.Conditions = append(d.Conditions, experiment.Condition{
					Name: fmt.Sprint(i), Seller: side, Buyer: side, Factors: map[string]string{"x": fmt.Sprint(i / levels), "y": fmt.Sprint(i % levels)},
				})
			}
			run := simulate(d, func(*experiment.Result) float64 { return 160 + 10*random.NormFloat64() })
			for b.Loop() {
				r, err := report.New(report.Options{}, run)
				if err != nil || r.WriteText(&bytes.Buffer{}) != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
