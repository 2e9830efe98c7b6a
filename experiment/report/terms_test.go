package report_test

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/terms"
)

// gameOf takes the landlord's and the tenant's points for each issue.
func gameOf(name string, batna [2]float64, issues ...[2][]float64) terms.Game {
	g := terms.Game{Name: name, Parties: [2]terms.Party{{Name: "landlord", BATNA: batna[0]}, {Name: "tenant", BATNA: batna[1]}}}
	for i, points := range issues {
		issue := terms.Issue{Name: fmt.Sprint("issue ", i)}
		for option := range points[0] {
			issue.Options = append(issue.Options, fmt.Sprint("option ", option))
		}
		g.Issues = append(g.Issues, issue)
		for side := range points {
			g.Parties[side].Points = append(g.Parties[side].Points, points[side])
		}
	}
	return g
}

var (
	rent   = [2][]float64{{0, 20, 40, 60}, {30, 20, 10, 0}}
	length = [2][]float64{{0, 10}, {0, 10}}
	// lease has the frontier (70, 10), (50, 20), (30, 30), (10, 40), and its Nash point at (50, 20).
	lease = gameOf("lease", [2]float64{20, 12}, rent, length)
)

func designOf(games []terms.Game, conditions ...experiment.Condition) experiment.Design {
	for i := range conditions {
		for _, side := range []*experiment.Side{&conditions[i].Seller, &conditions[i].Buyer} {
			side.Model = "m"
		}
	}
	return experiment.Design{Name: "study", Repeats: 1, MaxTurns: 20, Conditions: conditions}.WithGames(games)
}

// settled gives a design's trials, in order, the deals listed. A nil one breaks down.
func settled(d experiment.Design, deals ...terms.Deal) (results []experiment.Result) {
	for trial := range d.Trials() {
		if len(results) == len(deals) {
			break
		}
		r, deal := experiment.Result{Trial: trial}, deals[len(results)]
		r.Game = new(*d.Games[trial.ScenarioID])
		r.Transcript.Turns = []dialogue.Turn{
			{Role: dialogue.Seller, Text: trial.Condition, Act: dialogue.Act{State: dialogue.Offer}, Labeler: "speaker", Sure: true},
			{Role: dialogue.Buyer, Text: "Well.", Act: dialogue.Act{State: dialogue.Accept}, Labeler: "speaker", Sure: true},
		}
		if deal == nil {
			r.Transcript.Turns[1].State, deal = dialogue.Breakdown, make(terms.Deal, len(r.Game.Issues))
		}
		r.Proposals, r.Notes = map[int]terms.Deal{0: deal}, map[int]agent.Note{}
		results = append(results, r)
	}
	return results
}

func reportOn(t *testing.T, d experiment.Design, results []experiment.Result) *report.Report {
	t.Helper()
	r, err := report.New(report.Options{}, report.InMemory(d, results))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func tableIn(r *report.Report, id string) report.Table {
	for _, table := range r.Tables {
		if table.ID == id {
			return table
		}
	}
	return report.Table{}
}

var afterValue = regexp.MustCompile(` (\[.*|n=\d+)$`)

// linesOf returns a table's header and rows, without intervals and counts.
func linesOf(r *report.Report, id string) []string {
	table := tableIn(r, id)
	lines := []string{strings.Join(table.Columns, "|")}
	for _, row := range table.Rows {
		var texts []string
		for _, cell := range row {
			texts = append(texts, afterValue.ReplaceAllString(cell.Text, ""))
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	return lines
}

func expectLines(t *testing.T, r *report.Report, id string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, linesOf(r, id)); diff != "" {
		t.Errorf("table %s:\n%s", id, diff)
	}
}

func TestPoints(t *testing.T) {
	const (
		columns    = "condition|deal rate|landlord points|tenant points|joint gain|share of top joint gain|Pareto-optimal rate|Nash distance"
		negative   = "Where a joint gain can be negative, the share of the top runs from 0 at the game's lowest joint gain to 1 at its highest."
		noGain     = "There is no Nash distance in a game where no deal leaves both parties better off than their BATNAs."
		noTop      = "There is no Nash distance in a game where a party's top score is not positive."
		dash       = "A dash: the condition has no finished trial, or no deal that the measure covers."
		compatible = "An issue is compatible if it matters to both parties and some option is the best for both. " +
			"The share of those on which a deal has such an option is over the games that have one."
	)
	none := [2]float64{}
	tied, oneSided := [2][]float64{{5, 5, 0}, {0, 3, 3}}, [2][]float64{{0, 4}, {1, 1}}
	for name, c := range map[string]struct {
		games []terms.Game
		deals []terms.Deal
		want  string
		notes []string
	}{
		"no negative points": {[]terms.Game{gameOf("g", none, rent)}, []terms.Deal{{1}}, "100%|20.00|20.00|40.00|0.67|100%|0.00", nil},
		"the worst deal of a game with negative points": {
			[]terms.Game{gameOf("g", none, [2][]float64{{-20, 6, 4}, {0, 4, 5}})}, []terms.Deal{{0}},
			"100%|-20.00|0.00|-20.00|0.00|0%|4.41", []string{negative},
		},
		"every joint gain is negative": {
			[]terms.Game{gameOf("g", [2]float64{-50, -50}, [2][]float64{{-30, -10, -5}, {-2, -14, -15}})}, []terms.Deal{{1}},
			"100%|-10.00|-14.00|-24.00|0.67|100%|-", []string{noTop, negative, dash},
		},
		"zero sum": {
			[]terms.Game{gameOf("g", none, [2][]float64{{-1, 1}, {1, -1}})}, []terms.Deal{{1}},
			"100%|1.00|-1.00|0.00|1.00|100%|-", []string{noGain, dash},
		},
		"no deal": {[]terms.Game{lease}, []terms.Deal{nil}, "0%|20.00|12.00|-|-|-|-|-", []string{compatible, dash}},
		"one of two compatible issues": {
			[]terms.Game{gameOf("g", none, length, tied, oneSided)}, []terms.Deal{{1, 0, 1}},
			"100%|19.00|11.00|30.00|0.91|0%|0.21|0.50", []string{compatible},
		},
		"a game with no compatible issue is left out": {
			[]terms.Game{lease, gameOf("g", none, rent)}, []terms.Deal{{2, 1}, {1}},
			"100%|35.00|20.00|55.00|0.77|100%|0.00|1.00", []string{compatible},
		},
	} {
		t.Run(name, func(t *testing.T) {
			d, header := designOf(c.games, experiment.Condition{Name: "a"}), columns
			if slices.Contains(c.notes, compatible) {
				header += "|compatible issues right"
			}
			r := reportOn(t, d, settled(d, c.deals...))
			expectLines(t, r, "points", header, "a|"+c.want)
			if got := tableIn(r, "points").Notes[2:]; !slices.Equal(got, c.notes) {
				t.Errorf("the notes are %q", got)
			}
		})
	}
}

func TestCompatibleIssuesAreCompared(t *testing.T) {
	d := designOf([]terms.Game{lease}, experiment.Condition{Name: "a"}, experiment.Condition{Name: "b"})
	r := reportOn(t, d, settled(d, terms.Deal{1, 0}, terms.Deal{1, 1}))
	expectRows(t, r, map[string][]string{"effects": {"compatible issues right|b − a|1.00|1|"}})
}

func TestTournamentOfGames(t *testing.T) {
	ann, bob := experiment.Side{Name: "ann"}, experiment.Side{Name: "bob"}
	hopeless, again := gameOf("hopeless", [2]float64{70, 40}, rent, length), lease
	again.Name = "again"
	d := designOf([]terms.Game{lease, again, hopeless},
		experiment.Condition{Name: "ann vs bob", Seller: ann, Buyer: bob}, experiment.Condition{Name: "bob vs ann", Seller: bob, Buyer: ann})
	d.Kind = experiment.Tournament
	// The landlord can gain 50 − 20, and the tenant 30 − 12. Ann gains 1, 1, 50/30 and 0, and Bob 8/18, 1/3, −2/18 and 0.
	r := reportOn(t, d, settled(d, terms.Deal{2, 1}, terms.Deal{1, 1}, terms.Deal{3, 1}, nil, nil, nil))
	expectLines(t, r, "ranking", "rank|player|profit|deal rate|BATNA violations|adjusted profit", "1|ann|0.92|50%|0|0.92", "2|bob|0.17|50%|1|0.17")
	expectLines(t, r, "head_to_head", "player|games|ann|bob", "ann|4|-|0.92", "bob|4|0.17|-")
	expectLines(t, r, "exploitability", "")
	expectNoPrices(t, r)
}

func TestRoundsOfAGame(t *testing.T) {
	first := experiment.Condition{Name: "a"}
	d := designOf([]terms.Game{lease}, first.Rounds(3, experiment.Critic{Advises: dialogue.Buyer, Model: "m"})...)
	r := reportOn(t, d, settled(d, terms.Deal{2, 1}, nil, terms.Deal{1, 1}))
	expectLines(t, r, "rounds", "condition|advised|round|deal rate|advised party's points|joint gain|change from round 1",
		"a|-|1|100%|20.00|70.00|-", "a/round2|tenant|2|0%|12.00|-|-8.00", "a/round3|tenant|3|100%|30.00|60.00|10.00")
	if figures, err := r.Figures(); err != nil || !bytes.Contains(figures[0].SVG, []byte("Points by round")) {
		t.Errorf("there is no chart of the rounds: %v", err)
	}
	expectNoPrices(t, r)
}

func TestReasoningInAGame(t *testing.T) {
	const refused = "Not sent (it has no tag): Hello.\nAnd more."
	again := []agent.Flag{agent.AskedAgain}
	for name, c := range map[string]struct {
		note          agent.Note
		check, counts string
	}{
		"a plan":                    {agent.Note{Reasoning: "Plan."}, "100%|-|-|yes", "a|2|1|0|0"},
		"no plan":                   {agent.Note{}, "0%|-|-|no", ""},
		"a refused try alone":       {agent.Note{Reasoning: refused, Flags: again}, "0%|-|-|no", ""},
		"a plan and a refused try":  {agent.Note{Reasoning: "Plan.\n" + refused, Flags: again}, "100%|-|-|yes", "a|2|1|0|0"},
		"tokens that are not shown": {agent.Note{ReasoningTokens: 7}, "0%|-|-|no", "a|2|1|0|7"},
	} {
		t.Run(name, func(t *testing.T) {
			d := designOf([]terms.Game{lease}, experiment.Condition{Name: "a"})
			results := settled(d, terms.Deal{1, 1})
			results[0].Notes[1] = c.note
			if got := strings.Join(linesOf(reportOn(t, d, results), "reasoning")[1:], ""); got != c.counts {
				t.Errorf("its own reasoning is %q, want %q", got, c.counts)
			}
			d.Conditions[0].Buyer.ChainOfThought = true
			expectLines(t, reportOn(t, d, results), "manipulation",
				"condition|check|here|control|in the control|took", "a|tenant reasons first|"+c.check)
		})
	}
}

func TestSetupOfAGame(t *testing.T) {
	for want, side := range map[string]experiment.Side{
		"the tenant knew the other's BATNA":        {KnowsLimit: true},
		"the tenant knew the other's points table": {KnowsTarget: true},
		"the tenant's BATNA was 30":                {Limit: experiment.Delta{Percent: -100, Amount: 30}},
		"the tenant's BATNA was 0":                 {Limit: experiment.Delta{Percent: -100}},
		"the tenant's BATNA moved by +50% -2":      {Limit: experiment.Delta{Percent: 50, Amount: -2}},
	} {
		d := designOf([]terms.Game{lease}, experiment.Condition{Name: "a"}, experiment.Condition{Name: "b", Buyer: side})
		r := reportOn(t, d, settled(d, nil, nil))
		if got := linesOf(r, "method"); !slices.Contains(got, "in b|"+want) || len(r.Notices) != 1 {
			t.Errorf("want %q and one notice, got %q and %q", want, got, r.Notices)
		}
	}
}

func TestEachTrialIsMeasuredAtItsOwnBATNAs(t *testing.T) {
	d := designOf([]terms.Game{lease}, experiment.Condition{Name: "a"}, experiment.Condition{Name: "b"})
	results := settled(d, terms.Deal{2, 1}, terms.Deal{2, 1})
	results[1].Game.Parties[1].BATNA = 25 // The Nash point moves to (30, 30).
	r := reportOn(t, d, results)
	expectRows(t, r, map[string][]string{"counts": {"a|1|1|0|0|0|0|0|0|", "b|1|1|0|0|0|0|0|1|"}, "effects": {"Nash distance|b − a|0.38|"}})
	if figures, _ := r.Figures(); len(figures) != 2 || !strings.Contains(figures[1].Caption, "BATNAs of 20 and 25") {
		t.Errorf("%d figures", len(figures))
	}
}

// largeGame has eight issues of five options, and each of its 390,625 deals is on the frontier.
func largeGame() terms.Game {
	var issues [][2][]float64
	for step := 1.0; len(issues) < 8; step *= 5 {
		issues = append(issues, [2][]float64{{0, step, 2 * step, 3 * step, 4 * step}, {4 * step, 3 * step, 2 * step, step, 0}})
	}
	return gameOf("large", [2]float64{}, issues...)
}

func TestALongFrontierIsWalkedOnceAndThinned(t *testing.T) {
	d := designOf([]terms.Game{largeGame()}, experiment.Condition{Name: "a"}, experiment.Condition{Name: "b"})
	d.Repeats = 2000
	results := settled(d, slices.Repeat([]terms.Deal{{2, 2, 2, 2, 2, 2, 2, 2}}, d.Planned())...)
	began := time.Now()
	r := reportOn(t, d, results)
	figures, err := r.Figures()
	// A walk for each trial takes a minute, so this leaves room for a busy machine.
	if took := time.Since(began); took > 20*time.Second || err != nil || len(figures[0].SVG) > 100<<10 {
		t.Errorf("%v for a plot of %d bytes: %v", took, len(figures[0].SVG), err)
	}
	if got, want := linesOf(r, "points")[1], "a|100%|195312.00|195312.00|390624.00|1.00|100%|0.00"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkALargeGame(b *testing.B) {
	d := designOf([]terms.Game{largeGame()}, experiment.Condition{Name: "a"}, experiment.Condition{Name: "b"})
	d.Repeats = 100
	run := report.InMemory(d, settled(d, slices.Repeat([]terms.Deal{{2, 2, 2, 2, 2, 2, 2, 2}}, d.Planned())...))
	for b.Loop() {
		r, err := report.New(report.Options{}, run)
		if err != nil || r.WriteHTML(io.Discard) != nil {
			b.Fatal("it has no page", err)
		}
	}
}

func TestTrialsThatWereReadAgainAreCounted(t *testing.T) {
	d := designOf([]terms.Game{lease}, experiment.Condition{Name: "a"})
	d.Repeats = 3
	results, unused := settled(d, nil, nil, nil), agent.Note{Flags: []agent.Flag{"replies_unused"}}
	results[0].Notes[0], results[0].Notes[1], results[2].Notes[1] = unused, unused, unused
	want := []string{"Agents: m.", "An earlier release stopped 2 trials without storing its readings. " +
		"How it read those turns cannot be known, so they were read again by today's rules. " +
		"The later replies that had been paid for did not follow from that reading, and were not used."}
	if diff := cmp.Diff(want, reportOn(t, d, results).Notices); diff != "" {
		t.Error(diff)
	}
}

// surveyed is a crossed study of two games, with personas, both kinds of survey, reasoning and a fault.
func surveyed(check string) report.Run {
	var conditions []experiment.Condition
	for i := range 4 {
		side := experiment.Side{Persona: experiment.RandomPersona, Instructions: []string{"Be kind."}}
		conditions = append(conditions, experiment.Condition{Name: fmt.Sprint("c", i), Seller: side, Buyer: side,
			Factors: map[string]string{"x": fmt.Sprint(i / 2), "y": fmt.Sprint(i % 2)}})
	}
	conditions[1].First, conditions[1].Check = dialogue.Buyer, check
	d := designOf([]terms.Game{lease, gameOf("other", [2]float64{}, rent, length)}, conditions...)
	d.Repeats, d.Survey = 3, true
	d.Questionnaire = &agent.Questionnaire{Low: 1, High: 7, Scale: "7 is most.", Items: []agent.Question{{Text: "I trust them.", Subscale: "trust"}}}
	results := settled(d, slices.Repeat([]terms.Deal{{1, 1}, {3, 0}, nil, {2, 1}, {0, 1}}, 5)...)
	for i := range results {
		r, rating := &results[i], 2+i%4
		r.SellerSurvey = (*[dialogue.SurveyItems]int)(slices.Repeat([]int{rating}, dialogue.SurveyItems))
		r.BuyerSurvey, r.SellerAnswers, r.BuyerAnswers = r.SellerSurvey, []*int{&rating}, []*int{new(rating + 1)}
		r.Notes[0] = agent.Note{ReasoningTokens: 5, Flags: []agent.Flag{agent.RanOn}}
	}
	results[23].Fault = "buyer survey: no reply"
	return report.InMemory(d, results)
}

// With two of 16 items reversed as 7 − x, ratings of 3 and of 2 score 3.125 and 2.375. Two games are too few for a clear test.
func TestACheckNamesAMeasureByPartyOrByRole(t *testing.T) {
	for check, want := range map[string]string{
		"seller satisfaction":   "c1|landlord satisfaction|3.12|c0|2.38|unclear",
		"landlord satisfaction": "c1|landlord satisfaction|3.12|c0|2.38|unclear",
		"buyer_trust":           "c1|tenant_trust|4.00|c0|3.00|unclear",
		"tenant_trust":          "c1|tenant_trust|4.00|c0|3.00|unclear",
		"tenant point":          `c1|tenant point (no such measure; did you mean "tenant points"?)|-|c0|-|unclear`,
	} {
		expectLines(t, build(t, report.Options{}, surveyed(check)), "manipulation", "condition|check|here|control|in the control|took", want)
	}
}

var (
	ofPrices = regexp.MustCompile(`(?i).{0,40}(seller|buyer|listing|price|dollar|utilit).{0,40}`)
	// unseen is a page's style, code, images and the roles by which its script lays out the turns.
	unseen = regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*?</script>|base64,[^"]*|"role":"\w+"`)
)

func expectNoPrices(t *testing.T, r *report.Report) {
	t.Helper()
	var all bytes.Buffer
	for _, write := range []func(io.Writer) error{r.WriteText, r.WriteJSON, r.WriteMarkdown, r.WriteLaTeX, r.WriteHTML} {
		if err := write(&all); err != nil {
			t.Fatal(err)
		}
	}
	figures, _ := r.Figures()
	for _, f := range figures {
		all.Write(f.SVG)
	}
	if found := ofPrices.FindAllString(unseen.ReplaceAllString(all.String(), ""), 5); found != nil {
		t.Errorf("a report of games has %q", found)
	}
}

func TestAReportOfGamesNeverSpeaksOfPrices(t *testing.T) {
	r := build(t, report.Options{}, surveyed("seller satisfaction"), surveyed(""))
	for _, id := range strings.Fields("side_by_side between_runs manipulation factors effects traits survey " +
		"survey_items questionnaire questionnaire_items labelling reasoning faults method") {
		if len(tableIn(r, id).Rows) == 0 {
			t.Errorf("there is no table %s to look at", id)
		}
	}
	expectNoPrices(t, r)
}

func TestGamesWithOtherPartiesShareOrdinals(t *testing.T) {
	d := designOf([]terms.Game{lease, terms.Campsite()[0]}, experiment.Condition{Name: "a"})
	got := tableIn(reportOn(t, d, nil), "points").Columns[2:4]
	if want := []string{"first party points", "second party points"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
