package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/survey"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

// analysis is one run and its numbers. Its methods lay out the tables.
type analysis struct {
	Run
	Options
	*measured
	vocabulary
	scoring
	kind  experiment.Kind
	label string
	// plannedEach counts the trials of one condition.
	plannedEach int

	factorials []*factorial
	checks     []check
	// primary is the study's own measure, and leading the one that the findings are on.
	primary, leading namedMeasure
	// compared and factored are the rows of the tables "effects" and "factors".
	compared, factored []effect
	// ranked is a tournament's ranking, which its tables, finding and chart share.
	ranked func() ([]*standing, []effect)
	// playerNames leaves out the strategies.
	playerNames []string
	hasStrategy bool
}

type (
	measured = measure.Run
	group    = measure.Group
)

func analyse(run Run, options Options, runs int) (*analysis, error) {
	d := run.Design
	run.Measures = slices.Concat(run.Measures, run.assessments.Measures(), survey.Measures(d.Questionnaire))
	if err := cmp.Or(d.Validate(), CheckTables(d.Tables), checkMeasures(run.Measures)); err != nil {
		return nil, err
	}
	if run.Results == nil {
		return nil, errors.New("it has no Results")
	}
	var names []string
	for _, c := range d.Conditions {
		names = append(names, c.Name)
	}
	options.Baseline = cmp.Or(options.Baseline, names[0])
	if !slices.Contains(names, options.Baseline) {
		return nil, fmt.Errorf("the baseline %q is not one of its conditions; did you mean %q?",
			options.Baseline, suggest.Nearest(options.Baseline, names))
	}
	numbers, err := measure.Read(d, run.Results, run.Measures, runs)
	if err != nil {
		return nil, err
	}
	a := &analysis{Run: run, Options: options, measured: numbers, plannedEach: d.Planned() / len(names)}
	a.vocabulary, a.scoring = vocabularyOf(d)
	a.kind = a.kindOf()
	if a.Bill == nil {
		a.Bill = experiment.Bill{}
		for _, g := range a.Groups {
			a.Bill.Add(g.Bill)
		}
	}
	a.playerNames, a.hasStrategy = a.players()
	if isBench(run) { // its players are compared, and not its conditions
		return a, nil
	}
	a.factorials = a.findFactorials()
	a.checks = a.checkTreatments()
	if err := a.chooseMeasures(); err != nil {
		return nil, err
	}
	a.testAll()
	a.ranked = sync.OnceValues(a.rank)
	return a, nil
}

func (a *analysis) isImport() bool { return a.Design.ImportOf != "" }

// hasNoPlan holds where the trials are those that came, and none can be called missing.
func (a *analysis) hasNoPlan() bool { return a.isImport() || guest.IsServed(a.Design.Kind) }

// sample is values that can be written as a cell.
type sample struct{ measure.Sample }

func (a *analysis) collect(g *group, m measure.Func) sample { return sample{a.Collect(g, m)} }

func (a *analysis) collectPairs(treated, control *group, m func(treated, control *measure.Observation) float64) sample {
	return sample{a.CollectPairs(treated, control, m)}
}

// players returns the sides' models and the user's own agents, and whether any side is scripted.
func (a *analysis) players() (names []string, scripted bool) {
	for _, g := range a.Groups {
		for _, side := range []experiment.Side{g.Seller, g.Buyer} {
			if side.Agent == bench.Opponent && (isBench(a.Run) || a.Design.Kind == guest.Training) {
				continue
			}
			name := side.Model
			if isNamedOnly := side.Model == "" && side.Strategy == ""; side.Agent != "" || isNamedOnly {
				name = cmp.Or(side.Player(), "unknown players")
			}
			scripted = scripted || side.Strategy != ""
			if name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names, scripted
}

func (a *analysis) isScripted() bool { return len(a.playerNames) == 0 }

func (a *analysis) playerLabel() string {
	return cmp.Or(strings.Join(a.playerNames, " and "), "scripted")
}
