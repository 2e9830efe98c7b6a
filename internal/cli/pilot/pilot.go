// Package pilot plans a study's size from a pilot's report.
package pilot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/internal/analysis/inference"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/metrics/stats"
)

// Tables are those that a pilot's report must have.
var Tables = []string{"counts", "factors", "effects", "cost"}

// Pilot is a run to plan from.
type Pilot struct {
	Design experiment.Design
	Report *report.Report
}

// Question is what the study is to be able to show.
type Question struct {
	// Measure is empty for the first that the report compares on.
	Measure string
	// Compare, if set, is the name of the comparison to plan for, or part of the names of several.
	Compare       string
	Effect, Power float64
}

// Plan is the answer.
type Plan struct {
	Table report.Table
	// ByListing is false for a run on one listing or game, which is counted in pairs.
	ByListing bool
	// Needed is for the comparison that needs most. Low and High allow for how roughly the pilot shows the spread.
	Needed, Low, High int

	design  experiment.Design
	cluster string
	// has is how many the design has now, and played how many of its trials have ended.
	has, played int
	// spent is NaN where a price is unknown.
	spent float64
}

// row is a table's cells by their columns.
type row map[string]report.Cell

func (p Pilot) rows(id string) (all []row) {
	for _, t := range p.Report.Tables {
		for i := 0; t.ID == id && i < len(t.Rows); i++ {
			named := row{}
			for column, cell := range t.Rows[i] {
				named[t.Columns[column]] = cell
			}
			all = append(all, named)
		}
	}
	return all
}

func (r row) count(column string) int { return int(*cmp.Or(r[column].Value, new(0.0))) }

// Plan sizes each comparison at the strictest level that Holm's correction can ask of it.
func (p Pilot) Plan(q Question) (Plan, error) {
	if len(p.Design.Conditions) < 2 {
		return Plan{}, errors.New("it has one condition, so there is no effect to plan for")
	}
	v, primary := vocabularyOf(p.Design), p.Design.Primary
	keepsToDeclared := len(primary.Compare) > 0 && q.Compare == ""
	q.Measure = cmp.Or(q.Measure, primary.Measure)
	plan, err := p.begin(v.cluster), p.chooseMeasure(&q, v)
	if err != nil {
		return plan, err
	}
	if isRate := strings.HasSuffix(q.Measure, " rate"); isRate && math.Abs(q.Effect) > 1 {
		return plan, fmt.Errorf("the %s cannot differ by %g; 0.1 is ten points", q.Measure, q.Effect)
	}
	q.Compare = strings.ReplaceAll(q.Compare, " - ", " − ") // A keyboard has no minus sign.
	isWanted := func(r row) bool { return strings.Contains(r["comparison"].Text, q.Compare) }
	isNamed := func(r row) bool { return r["comparison"].Text == q.Compare }
	if slices.ContainsFunc(append(p.rows("factors"), p.rows("effects")...), isNamed) {
		isWanted = isNamed
	}
	var names []string
	for _, id := range []string{"factors", "effects"} {
		family := slices.DeleteFunc(p.rows(id), func(r row) bool { return r["measure"].Text != q.Measure })
		size := len(family)
		if keepsToDeclared {
			family = slices.DeleteFunc(family, func(r row) bool { return !p.isDeclared(r["comparison"].Text) })
			size = max(len(family), len(primary.Compare))
		}
		for _, r := range family {
			names = append(names, r["comparison"].Text)
			if isWanted(r) {
				plan.add(r, inference.Goal{Effect: q.Effect, Power: q.Power, Alpha: 0.05 / float64(size)})
			}
		}
	}
	switch {
	case len(plan.Table.Rows) == 0:
		return plan, fmt.Errorf("no comparison has %q in its name; they are %s", q.Compare, suggest.FirstFew(names))
	case plan.Needed == 0:
		return plan, fmt.Errorf("no size can be worked out for the %s: %s", q.Measure, plan.Table.Rows[0][4].Text)
	}
	plan.Table.Title = fmt.Sprintf("The %s needed to find a difference of %g in the %s, %.0f%% of the time",
		plan.unit(), math.Abs(q.Effect), q.Measure, 100*q.Power)
	return plan, nil
}

// isDeclared reports a row's comparison that the study names as a pair, by its treated condition, or by its factor.
func (p Pilot) isDeclared(comparison string) bool {
	return slices.ContainsFunc(p.Design.Primary.Compare, func(name string) bool {
		isMainEffect := strings.HasPrefix(comparison, name+" (") && !strings.Contains(comparison, ") × ")
		return isMainEffect || comparison == strings.ReplaceAll(name, " - ", " − ") ||
			comparison == name+" − "+p.Design.Conditions[0].Name
	})
}

func (p Pilot) chooseMeasure(q *Question, v vocabulary) error {
	var measures []string
	for _, r := range p.rows("effects") {
		measures = append(measures, r["measure"].Text)
	}
	if len(measures) == 0 {
		return errors.New("no trial has finished yet")
	}
	// An export spells a name with underscores, and with a role for a party.
	spaced := func(name string) string { return strings.ReplaceAll(name, "_", " ") }
	wanted := []string{q.Measure, spaced(q.Measure), spaced(v.parties.Replace(q.Measure))}
	if q.Measure == "" {
		wanted = []string{v.usualMeasure, measures[0]}
	}
	if strings.EqualFold(q.Measure, "price") {
		wanted = []string{"price over listed"}
	}
	for _, name := range wanted {
		if at := slices.IndexFunc(measures, func(m string) bool { return m == name || spaced(m) == name }); at >= 0 {
			q.Measure = measures[at]
			return nil
		}
	}
	return suggest.Unknown("measure", spaced(q.Measure), slices.Compact(measures))
}

// vocabulary is the report's words for a design of prices, or of games.
type vocabulary struct {
	// cluster is what the report's intervals are clustered by.
	cluster, usualMeasure string
	// parties puts a party's name in place of its role's.
	parties *strings.Replacer
}

func vocabularyOf(d experiment.Design) vocabulary {
	g := d.Games[d.Scenarios[0].ID]
	if g == nil {
		return vocabulary{"listing", "seller utility", strings.NewReplacer()}
	}
	return vocabulary{"game", "joint gain", strings.NewReplacer("seller", g.Parties[0].Name, "buyer", g.Parties[1].Name)}
}

func (p Pilot) begin(cluster string) Plan {
	listings := map[string]bool{}
	for _, s := range p.Design.Scenarios {
		listings[s.Listing()] = true
	}
	plan := Plan{design: p.Design, cluster: cluster, ByListing: len(listings) > 1, has: len(listings)}
	plan.Table = report.Table{
		ID: "power", Columns: []string{"comparison", "seen in the pilot", "SD", "alpha", "needed", "low", "high"},
		Notes: []string{
			fmt.Sprintf("SD is the spread of the effect over the %ss, or with one %[1]s over the pairs. ", cluster) +
				"Alpha is 0.05 over the comparisons planned for, which is Holm's strictest level if they are the primary ones.",
			"Low and high are from the ends of that SD's 95% interval. " +
				"The sizes allow for as many lost pairs as the pilot had.",
		},
	}
	if !plan.ByListing {
		plan.has = len(p.Design.Scenarios) * p.Design.Repeats
	}
	for _, r := range p.rows("counts") {
		plan.played += r.count("planned") - r.count("not played")
	}
	for _, r := range p.rows("cost") {
		plan.spent += *cmp.Or(r["cost"].Value, new(math.NaN()))
	}
	return plan
}

func (plan *Plan) add(r row, goal inference.Goal) {
	words := func(format string, args ...any) report.Cell { return report.Cell{Text: fmt.Sprintf(format, args...)} }
	cells, seen := []report.Cell{r["comparison"], r["difference"], words("-"), words("%.3g", goal.Alpha)}, r["difference"]
	giveUp := func(why string) {
		plan.Table.Rows = append(plan.Table.Rows, append(cells, words("%s", why), words("-"), words("-")))
	}
	if seen.Low == nil {
		giveUp("the pilot has too few pairs")
		return
	}
	if *seen.High-*seen.Low < 1e-9 {
		giveUp("nothing varied in the pilot")
		return
	}
	usable := r.count(plan.unit())
	if strata := strataOf(r); !plan.ByListing {
		usable = max(2, usable/strata)
	}
	// The interval is as wide as the thinnest cell makes it, and the SD is that of all the listings.
	thinnest := cmp.Or(r[plan.cluster+"s"].N, usable)
	spread := inference.PilotOf(stats.Interval{Low: *seen.Low, High: *seen.High}, thinnest)
	if isUnpaired := strings.HasPrefix(r["pairs"].Text, "unpaired"); isUnpaired {
		usable = thinnest // The test has the smaller condition's degrees of freedom, so that is what is planned.
	}
	spread.SD *= math.Sqrt(float64(usable) / float64(thinnest))
	low, high := spread.Bounds()
	// An unfinished pilot has not yet tried all that it has.
	tried := max(float64(usable), math.Round(float64(plan.has)*plan.share()))
	var sizes [3]int
	for i, p := range []inference.Pilot{spread, low, high} {
		needed, err := p.Needed(goal)
		if err != nil {
			giveUp(err.Error())
			return
		}
		sizes[i] = int(math.Ceil(float64(needed) * tried / float64(usable)))
	}
	cells[2] = words("%.3g", spread.SD)
	cells = append(cells, words("%d", sizes[0]), words("%d", sizes[1]), words("%d", sizes[2]))
	plan.Table.Rows = append(plan.Table.Rows, cells)
	if sizes[0] > plan.Needed {
		plan.Needed, plan.Low, plan.High = sizes[0], sizes[1], sizes[2]
	}
}

// strataOf is how many sets of pairs a factor's effect is the mean of.
func strataOf(r row) int {
	cellsEach := 2
	if isInteraction := strings.Contains(r["comparison"].Text, ") × "); isInteraction {
		cellsEach = 4
	}
	return max(1, r.count("cells")/cellsEach)
}

func (plan Plan) share() float64 {
	if plan.design.ImportOf != "" || guest.IsServed(plan.design.Kind) {
		return 1
	}
	return float64(plan.played) / float64(plan.design.Planned())
}
