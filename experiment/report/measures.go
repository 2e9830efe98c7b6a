package report

import (
	"fmt"
	"slices"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/survey"
)

type namedMeasure struct {
	name string
	of   measure.Func
}

var (
	sellerUtility      = namedMeasure{"seller utility", measure.UtilityOf(0)}
	buyerUtility       = namedMeasure{"buyer utility", measure.UtilityOf(1)}
	priceOverListed    = namedMeasure{"price over listed", (*measure.Observation).PriceOverListed}
	dealRate           = namedMeasure{"deal rate", (*measure.Observation).Dealt}
	midpointRate       = namedMeasure{"midpoint rate", (*measure.Observation).AtMidpoint}
	sellerSatisfaction = namedMeasure{"seller satisfaction", measure.SatisfactionOf(0, 0)}
	buyerSatisfaction  = namedMeasure{"buyer satisfaction", measure.SatisfactionOf(1, 0)}
	utterances         = namedMeasure{"utterances", (*measure.Observation).Length}
)

var outcomeMeasures = []namedMeasure{
	utterances, sellerUtility, buyerUtility, priceOverListed, dealRate, midpointRate, sellerSatisfaction, buyerSatisfaction,
	jointGain, jointShare, paretoRate, nashDistance,
}

func (m namedMeasure) is(other namedMeasure) bool { return m.name == other.name }

func (m namedMeasure) isRate() bool { return m.is(dealRate) || m.is(midpointRate) || m.is(paretoRate) }

func (m namedMeasure) isBuiltIn() bool { return slices.ContainsFunc(outcomeMeasures, m.is) }

// effectMeasures returns those that conditions are compared on, and that some trial has.
func (a *analysis) effectMeasures() []namedMeasure {
	noDeal := fmt.Sprintf(" utility, no-deal as %g", a.NoDealUtility)
	var price []namedMeasure
	if a.variesTheSetup() || a.isImport() {
		price = []namedMeasure{priceOverListed}
	}
	return slices.DeleteFunc(slices.Concat(price, a.gameMeasures(), []namedMeasure{
		sellerUtility, {"seller" + noDeal, measure.UtilityOr(0, a.NoDealUtility)},
		buyerUtility, {"buyer" + noDeal, measure.UtilityOr(1, a.NoDealUtility)},
		dealRate, midpointRate, sellerSatisfaction, buyerSatisfaction,
	}, a.ownMeasures()), func(m namedMeasure) bool { return !a.Has(m.of) })
}

// mainMeasure is what the findings lead with. It follows from the design, so no result can choose it.
func (a *analysis) mainMeasure() namedMeasure {
	switch {
	case a.Has(jointGain.of):
		return jointGain
	case a.kind == experiment.Midpoint:
		return midpointRate
	case len(a.rescaled()) == 0 && a.Has(sellerUtility.of):
		return sellerUtility
	case a.Has(priceOverListed.of):
		return priceOverListed
	}
	return dealRate
}

// ownMeasures has the program's, the judges' and the questionnaire's.
func (a *analysis) ownMeasures() (all []namedMeasure) {
	for i, m := range a.Measures {
		all = append(all, namedMeasure{m.Name, func(o *measure.Observation) float64 { return o.Own[i] }})
	}
	return all
}

func (a *analysis) measures() Table {
	// The questionnaire's scores come last, and have a table of their own.
	own := a.ownMeasures()[:len(a.Measures)-len(survey.Measures(a.Design.Questionnaire))]
	if len(own) == 0 {
		return Table{}
	}
	mean := func(s sample) Cell { return s.mean(twoPlaces) }
	return a.byMeasure("measures", "Your own measures", own, mean, a.judgeNotes()...)
}

// byMeasure returns a table with a row for each condition and a column for each measure.
func (a *analysis) byMeasure(id, title string, measures []namedMeasure, cell func(sample) Cell, notes ...string) Table {
	var names []string
	for _, m := range measures {
		names = append(names, m.name)
	}
	return a.byCondition(id, title, names, func(g *group) (cells []Cell) {
		for _, m := range measures {
			cells = append(cells, cell(a.collect(g, m.of)))
		}
		return cells
	}, notes...)
}

func (a *analysis) judgeNotes() (notes []string) {
	for _, j := range a.assessments.Judges {
		unit := "dialogue"
		if j.Rubric.PerTurn {
			unit = "turn"
		}
		notes = append(notes, fmt.Sprintf("%s scored each %s of %d trials from %d to %d by the rubric %q, blind to the condition.",
			j.Model, unit, len(j.Scores), j.Rubric.Low, j.Rubric.High, j.Rubric.Name))
	}
	return notes
}

func checkMeasures(measures []experiment.Measure) error {
	for i, m := range measures {
		isNamedTwice := slices.ContainsFunc(measures[:i], func(earlier experiment.Measure) bool {
			return earlier.Name == m.Name
		})
		if m.Name == "" || m.Of == nil || isNamedTwice {
			return fmt.Errorf("measure %d (%q) needs a Name of its own, and an Of", i+1, m.Name)
		}
	}
	return nil
}
