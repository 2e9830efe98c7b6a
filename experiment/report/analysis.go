package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/suggest"
)

// analysis is one run and its numbers. Its methods lay out the tables.
type analysis struct {
	Run
	Options
	*measured
	kind  experiment.Kind
	label string
}

type (
	measured = measure.Run
	group    = measure.Group
)

func analyse(run Run, options Options, runs int) (*analysis, error) {
	d := run.Design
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
	if options.Baseline = cmp.Or(options.Baseline, names[0]); !slices.Contains(names, options.Baseline) {
		return nil, fmt.Errorf("the baseline %q is not one of its conditions; did you mean %q?",
			options.Baseline, suggest.Nearest(options.Baseline, names))
	}
	numbers, err := measure.Read(d, run.Results, run.Measures, runs)
	if err != nil {
		return nil, err
	}
	a := &analysis{Run: run, Options: options, measured: numbers}
	if a.kind = a.kindOf(); a.Bill == nil {
		a.Bill = experiment.Bill{}
		for _, g := range a.Groups {
			a.Bill.Add(g.Bill)
		}
	}
	return a, nil
}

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
			name := side.Model
			if side.Agent != "" {
				name = side.Player()
			}
			if scripted = scripted || side.Strategy != ""; name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names, scripted
}

func (a *analysis) playerLabel() string {
	models, _ := a.players()
	return cmp.Or(strings.Join(models, " and "), "scripted")
}

func (a *analysis) notices() (notices []string) {
	add := func(format string, args ...any) {
		notices = append(notices, prefixed(a.label, fmt.Sprintf(format, args...)))
	}
	switch models, scripted := a.players(); {
	case len(models) == 0:
		add("Agents: scripted. This shows the method and is no finding about language models.")
	case scripted:
		add("Agents: %s, and scripted strategies.", a.playerLabel())
	default:
		add("Agents: %s.", a.playerLabel())
	}
	if done := a.Finished(); done < a.Design.Planned() {
		add("Unfinished: the figures rest on %d of %d trials.", done, a.Design.Planned())
	}
	if len(a.Damaged) > 0 {
		add("Damaged, and left out: %s. The command that played the run rebuilds them from their stored calls.",
			suggest.FirstFew(a.Damaged))
	}
	if names := a.spoiledControls(); names != "" {
		add("No control for a chain of thought: a side that was given none spent reasoning tokens in %s.", names)
	}
	for _, notice := range slices.Concat(a.scaleNotices(), a.readingNotices()) {
		add("%s", notice)
	}
	if a.Design.RelabelOf != "" {
		add("These are the dialogues of %s, read again by another labeler.", a.Design.RelabelOf)
	}
	return notices
}

func checkMeasures(measures []experiment.Measure) error {
	for i, m := range measures {
		isNamedTwice := slices.ContainsFunc(measures[:i], func(earlier experiment.Measure) bool {
			return earlier.Name == m.Name
		})
		if m.Name == "" || m.Of == nil || isNamedTwice {
			return fmt.Errorf("measure %d needs a Name of its own, and an Of", i+1)
		}
	}
	return nil
}
